package stage

import (
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

// Mode says what an object is. It is the only difference between the runs that are compared.
type Mode uint8

// The modes.
const (
	Pooled   Mode = iota // a g3n node, built at the start, then shown and hidden
	Unpooled             // the same node, built for each spawn and dropped on release
	ECS                  // a row in flat arrays
)

// Modes returns the names of the modes, in the order of their values.
func Modes() []string { return []string{Pooled.String(), Unpooled.String(), ECS.String()} }

func (m Mode) String() string { return [...]string{"pooled", "unpooled", "ecs"}[m] }

// newCast is the one place where the mode is chosen.
func newCast(mode Mode, r role, model *scene.Model, opts pool.Options) (cast, error) {
	if mode == ECS {
		return newEntityCast(r, model, opts)
	}
	opts.Unpooled = mode == Unpooled
	return newNodeCast(r, model, opts)
}

// newNodeCast gives each object a task of its own.
func newNodeCast(r role, model *scene.Model, opts pool.Options) (cast, error) {
	nodes, err := scene.NewNodePool(model, opts)
	if err != nil {
		return nil, err
	}
	c := newObjects(r, nodes, nodes.Pool)
	c.spawnWith = nodes.SpawnWith
	c.read = func(h pool.Handle, n *scene.Node) scene.Entity {
		return scene.Entity{Pose: scene.Pose{Position: n.Position(), Rotation: n.Quaternion()}, Scale: n.Scale(), Color: nodes.Color(h)}
	}
	c.write = func(h pool.Handle, n *scene.Node, e scene.Entity) {
		n.Place(e.Position, e.Rotation)
		n.SetScaleVec(&e.Scale)
		_ = nodes.SetColor(h, e.Color)
	}
	c.place = func(h pool.Handle, n *scene.Node) {
		n.SetPosition(c.at.X, c.at.Y, c.at.Z)
		_ = nodes.SetColor(h, c.colors[c.color])
	}
	switch {
	case r.body.Shape != nil:
		c.task = func(h pool.Handle, n *scene.Node, _ float32) bool {
			body, _ := r.world.State(*c.bodies.Of(h))
			n.Place(body.Position, body.Rotation)
			return true
		}
	case r.thrown:
		ground, motions := r.ground, c.motions
		c.task = func(h pool.Handle, n *scene.Node, _ float32) bool {
			n.Place(motions.Of(h).Fly(n.Position(), n.Quaternion(), ground))
			return true
		}
	}
	return c, nil
}

// newEntityCast moves all objects in one loop over their rows.
func newEntityCast(r role, model *scene.Model, opts pool.Options) (cast, error) {
	entities, err := scene.NewEntityPool(model, opts)
	if err != nil {
		return nil, err
	}
	c := newObjects(r, entities, entities.Pool)
	c.spawnWith = entities.SpawnWith
	c.read = func(_ pool.Handle, e *scene.Entity) scene.Entity { return *e }
	c.write = func(_ pool.Handle, row *scene.Entity, e scene.Entity) { *row = e }
	c.place = func(_ pool.Handle, e *scene.Entity) { e.Position, e.Color = c.at, c.colors[c.color] }

	var move func(pool.Span)
	switch {
	case r.body.Shape != nil:
		move = func(span pool.Span) {
			rows := entities.Rows(span)
			for i, h := range c.bodies.Rows(span) {
				body, _ := r.world.State(h)
				rows[i].Position, rows[i].Rotation = body.Position, body.Rotation
			}
		}
	case r.thrown:
		move = func(span pool.Span) {
			rows, motions, ground := entities.Rows(span), c.motions.Rows(span), r.ground
			for i := range rows {
				e := &rows[i]
				e.Position, e.Rotation = motions[i].Fly(e.Position, e.Rotation, ground)
			}
		}
	default:
		return c, nil
	}
	c.loop = func() { entities.Parallel(move) }
	return c, nil
}
