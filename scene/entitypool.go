package scene

import (
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
)

// EntityPool is a pool of rows in flat arrays that show one model, and is itself a node to add to
// the scene. An entity has no node, so it is smaller and quicker to update than a [Node]: change
// [pool.Flat.Rows] in one loop, over [pool.Pool.Spans] or in [EntityPool.Parallel].
type EntityPool struct {
	crowd
	*pool.Flat[Entity]
	standIns   []*standIn
	visit      func(pool.Span) // of the Parallel under way
	visitPages workers.Job
}

// A standIn is what g3n draws for an entity when instancing is off.
type standIn struct {
	*Node
	tint tint
}

// NewEntityPool returns a pool of entities that show m.
func NewEntityPool(m *Model, opts pool.Options) (*EntityPool, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	rows, err := pool.NewFlat[Entity](opts)
	if err != nil {
		return nil, err
	}
	p := &EntityPool{Flat: rows}
	p.init(p, m)
	p.visitPages = func(_, lo, hi int) {
		for span := range p.SpansIn(slotsOf(lo, hi)) {
			p.visit(span)
		}
	}
	return p, nil
}

// Spawn shows an entity at a pose. See [pool.Pool.Spawn].
func (p *EntityPool) Spawn(at Pose) (pool.Handle, *Entity, error) {
	return p.SpawnWith(func(_ pool.Handle, e *Entity) { e.Pose = at.orUnrotated() })
}

// SpawnWith hands place a white entity of scale 1 at the origin. See [pool.Pool.SpawnWith].
func (p *EntityPool) SpawnWith(place func(pool.Handle, *Entity)) (pool.Handle, *Entity, error) {
	return p.Pool.SpawnWith(func(h pool.Handle, e *Entity) {
		e.Rotation.W, e.Scale, e.Color = 1, math32.Vector3{X: 1, Y: 1, Z: 1}, White
		if place != nil {
			place(h, e)
		}
	})
}

// Parallel calls visit for each span of live entities, and returns when all are done. In a large
// pool several calls run at once, so visit may change only the rows and components of its own span,
// and must not spawn or release. Nothing is allocated unless visit is a new closure.
func (p *EntityPool) Parallel(visit func(pool.Span)) {
	p.visit = visit
	p.share(p.pages(), p.visitPages)
}

// SetInstancing chooses between one draw call for each part of the model, which is the default,
// and a g3n mesh for each part of each entity.
func (p *EntityPool) SetInstancing(on bool) {
	if p.instanced = on; on {
		for _, n := range p.standIns {
			p.shelf.detach(n.Node, n.place)
		}
		p.standIns = nil
	}
}

// Remember notes where the entities are. To draw between fixed steps, call it before the last step
// of a frame, and SetBlend before drawing.
func (p *EntityPool) Remember() { p.share(p.pages(), remembering(&p.history, p.Pool, p)) }

func (p *EntityPool) poses(s pool.Span, into []Pose) {
	rows := p.Rows(s)
	for i := range into {
		into[i] = rows[i].Pose
	}
}

// Close ends the entities and takes the pool out of the scene. The model's GL objects are freed
// with its last pool.
func (p *EntityPool) Close() {
	p.Pool.Close()
	p.close()
}

// Dispose is Close, under the name by which g3n calls it.
func (p *EntityPool) Dispose() { p.Close() }

func (p *EntityPool) pick() {
	if p.instanced {
		return
	}
	for len(p.standIns) < p.Len() {
		n := &standIn{Node: new(Node).shelve(&p.shelf)}
		n.SetVisible(true)
		n.dress(&p.crowd, &n.tint)
		p.standIns = append(p.standIns, n)
	}
	for span := range p.Spans() {
		for i, e := range p.Rows(span) {
			if e.Scale == (math32.Vector3{}) {
				continue
			}
			n := p.standIns[len(p.shelf.shown)]
			n.Place(e.Position, e.Rotation)
			n.SetScaleVec(&e.Scale)
			n.tint = tintOf(e.Color)
			p.shelf.show(n.Node, p.earlierPose(span.From+i), p.blend)
		}
	}
}

func (p *EntityPool) gather(into *page, from, to int) {
	for span := range p.SpansIn(from, to) {
		into.add(span, p.Rows(span), false)
	}
}
