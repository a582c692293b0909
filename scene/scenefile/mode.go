package scenefile

import (
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

// newPool is the one place where it is chosen what an object is.
func newPool(entities bool, model *scene.Model, opts pool.Options, b behavior) (*Pool, error) {
	if entities {
		return newEntityPool(model, opts, b)
	}
	return newNodePool(model, opts, b)
}

// newNodePool gives each object a task of its own that moves it, unless a body does.
func newNodePool(model *scene.Model, opts pool.Options, b behavior) (*Pool, error) {
	nodes, err := scene.NewNodePool(model, opts)
	if err != nil {
		return nil, err
	}
	p, err := wrapPool(nodes, nodes.Pool, b, opts)
	if err != nil {
		return nil, err
	}

	var move pool.Task[scene.Node]
	ground, motions := b.ground, p.motions
	switch b.movement {
	case ballistic:
		move = func(h pool.Handle, n *scene.Node, _ float32) bool {
			n.Place(motions.Of(h).Fly(n.Position(), n.Quaternion(), ground))
			return true
		}
		if b.keepsOrigin {
			move = func(h pool.Handle, n *scene.Node, _ float32) bool {
				n.Place(p.flyOffCentre(motions.Of(h), n.Position(), n.Quaternion()))
				return true
			}
		}
	case walking:
		move = func(h pool.Handle, n *scene.Node, _ float32) bool {
			at := walk(n.Position(), motions.Of(h))
			n.SetPositionVec(&at)
			return true
		}
	case still, dynamic:
	}
	p.create = func(at scene.Pose, c scene.Color) (pool.Handle, error) {
		h, _, err := nodes.Spawn(at)
		if err == nil {
			err = nodes.SetColor(h, c)
		}
		if err == nil && move != nil {
			err = nodes.Every(h, move)
		}
		return h, err
	}
	return p, nil
}

// newEntityPool moves all objects in one loop over their rows.
func newEntityPool(model *scene.Model, opts pool.Options, b behavior) (*Pool, error) {
	entities, err := scene.NewEntityPool(model, opts)
	if err != nil {
		return nil, err
	}
	p, err := wrapPool(entities, entities.Pool, b, opts)
	if err != nil {
		return nil, err
	}

	var move func(pool.Span)
	switch b.movement {
	case ballistic:
		move = func(span pool.Span) {
			rows, motions, ground := entities.Rows(span), p.motions.Rows(span), p.ground
			for i := range rows {
				e := &rows[i]
				e.Position, e.Rotation = motions[i].Fly(e.Position, e.Rotation, ground)
			}
		}
		if b.keepsOrigin {
			move = func(span pool.Span) {
				rows, motions := entities.Rows(span), p.motions.Rows(span)
				for i := range rows {
					e := &rows[i]
					e.Position, e.Rotation = p.flyOffCentre(&motions[i], e.Position, e.Rotation)
				}
			}
		}
	case walking:
		move = func(span pool.Span) {
			rows, motions := entities.Rows(span), p.motions.Rows(span)
			for i := range rows {
				rows[i].Position = walk(rows[i].Position, &motions[i])
			}
		}
	case still, dynamic:
	}
	if move != nil {
		p.moveAll = func() { entities.Parallel(move) }
	}
	p.create = func(at scene.Pose, c scene.Color) (pool.Handle, error) {
		h, e, err := entities.Spawn(at)
		if err == nil {
			e.Color = c
		}
		return h, err
	}
	return p, nil
}
