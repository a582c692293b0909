package scene

import (
	"iter"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
)

// Pool is a node pool or an entity pool, as its [Set] chooses, in which each object has a D of your own.
// Objects are known by their handles alone, so code that uses it is the same for both kinds.
type Pool[D any] struct {
	Drawable // the *NodePool or the *EntityPool
	lives
	data *pool.Component[D]

	nodes    *NodePool // one of the two is nil
	entities *EntityPool
}

// lives is what a [pool.Pool] does whatever its objects are.
type lives interface {
	Len() int
	Stats() pool.Stats
	Slots() int
	Release(pool.Handle) error
	ReleaseAfter(pool.Handle, time.Duration) error
	ReleaseAll()
}

// NewPool adds a pool of objects that show m to a set. Len, Stats, Slots, Release, ReleaseAfter and
// ReleaseAll are those of [pool.Pool].
func NewPool[D any](s *Set, name string, m *Model, opts pool.Options) (_ *Pool[D], err error) {
	p := new(Pool[D])
	var member Member
	if opts.Unpooled = opts.Unpooled || s.opts.Unpooled; s.opts.Entities {
		if p.entities, err = NewEntityPool(m, opts); err != nil {
			return nil, err
		}
		member, p.Drawable, p.lives, p.data = p.entities, p.entities, p.entities, pool.Attach[D](p.entities.Pool)
	} else {
		if p.nodes, err = NewNodePool(m, opts); err != nil {
			return nil, err
		}
		member, p.Drawable, p.lives, p.data = p.nodes, p.nodes, p.nodes, pool.Attach[D](p.nodes.Pool)
	}
	if err := s.Add(name, member); err != nil {
		member.Close()
		return nil, err
	}
	if s.opts.Workers != nil {
		p.SetWorkers(s.opts.Workers)
	}
	return p, nil
}

// Spawn shows an object, which has its transform and its data before any hook runs. If the pool
// refuses, it returns the zero Handle and the reason, as [pool.Pool.Spawn] does.
func (p *Pool[D]) Spawn(at Transform, data D) (h pool.Handle, err error) {
	at.Pose = at.orUnrotated()
	if p.nodes != nil {
		h, _, err = p.nodes.SpawnWith(func(h pool.Handle, n *Node) { setTransform(&n.Node, &at); *p.data.Of(h) = data })
	} else {
		h, _, err = p.entities.SpawnWith(func(h pool.Handle, e *Entity) { e.Pose, e.Scale, *p.data.Of(h) = at.Pose, at.Scale, data })
	}
	return h, err
}

// Get returns an object's data, or nil if h is stale.
func (p *Pool[D]) Get(h pool.Handle) *D { return p.data.Of(h) }

// All ranges over the live objects and their data, oldest first. See [pool.Pool.All].
func (p *Pool[D]) All() iter.Seq2[pool.Handle, *D] {
	return func(yield func(pool.Handle, *D) bool) { p.each(yield) }
}

// each goes through no interface, which would move the body of the caller's loop to the heap.
func (p *Pool[D]) each(yield func(pool.Handle, *D) bool) {
	if p.nodes != nil {
		p.nodes.All()(func(h pool.Handle, _ *Node) bool { return yield(h, p.data.Of(h)) })
	} else {
		p.entities.All()(func(h pool.Handle, _ *Entity) bool { return yield(h, p.data.Of(h)) })
	}
}

// OnSpawn adds a hook that runs at the start of each life.
func (p *Pool[D]) OnSpawn(fn func(pool.Handle, *D)) { p.data.OnSpawn(fn) }

// OnDespawn adds a hook that runs at the end of each life.
func (p *Pool[D]) OnDespawn(fn func(pool.Handle, *D)) { p.data.OnDespawn(fn) }

// PositionOf returns where an object is, or the origin if h is stale.
func (p *Pool[D]) PositionOf(h pool.Handle) (at math32.Vector3) {
	if p.Get(h) != nil {
		at, _ = p.PoseAt(h.Slot())
	}
	return at
}

// Move shifts an object and returns where it is then. It does nothing if h is stale.
func (p *Pool[D]) Move(h pool.Handle, by math32.Vector3) math32.Vector3 {
	if p.Get(h) == nil {
		return math32.Vector3{}
	}
	at, rotation := p.PoseAt(h.Slot())
	p.PlaceAt(h.Slot(), *at.Add(&by), rotation)
	return at
}
