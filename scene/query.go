package scene

import (
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/pool"
)

// Querier finds the objects of a pool by where they are now, in the space of the world. A query allocates nothing
// and is over when it returns, so the caller may move or release what it has found.
//
// Queries follow every move but one kind. If you keep an *Entity or a node's *core.Node over more than four queries
// outside its own task or loop body, or a slice from Rows over a query and another call of Rows, then fetch it again
// before you write to it, or the move may go unseen until the next Update or frame.
type Querier interface {
	// Raycast returns where a ray first meets the triangles of a visible object.
	Raycast(Ray) (Hit, bool)
	// AppendInSphere and AppendInBox append the objects whose positions are within a volume.
	AppendInSphere(dst []pool.Handle, centre math32.Vector3, radius float32) []pool.Handle
	AppendInBox(dst []pool.Handle, box math32.Box3) []pool.Handle
	// Nearest returns the object whose position is nearest to a point.
	Nearest(point math32.Vector3, radius float32, ignore pool.Handle) (h pool.Handle, distance float32, ok bool)
	// WithSnapshot has the queries answer for one moment, on any goroutine, while fn runs.
	WithSnapshot(fn func())
}

// AppendInSphere appends the objects whose positions are at most radius from centre, hidden ones too, in no
// particular order. See [Querier].
func (p *modelPool[T]) AppendInSphere(dst []pool.Handle, centre math32.Vector3, radius float32) []pool.Handle {
	p.currentIndex().InSphere(centre, radius, func(slot int32) {
		if h, ok := p.lifeAt(slot); ok {
			dst = append(dst, h)
		}
	})
	return dst
}

// AppendInBox is like AppendInSphere, for the positions in a box or on its faces.
func (p *modelPool[T]) AppendInBox(dst []pool.Handle, box math32.Box3) []pool.Handle {
	p.currentIndex().InBox(geom.Box(box), func(slot int32) {
		if h, ok := p.lifeAt(slot); ok {
			dst = append(dst, h)
		}
	})
	return dst
}

// Nearest returns the object whose position is nearest to point, and at most radius from it, which may be
// [math32.Infinity]. It passes over ignore: the one that asks, or the zero Handle. See [Querier].
func (p *modelPool[T]) Nearest(point math32.Vector3, radius float32, ignore pool.Handle) (h pool.Handle, distance float32, ok bool) {
	p.currentIndex().Nearest(point, radius, func(slot int32, d float32) bool {
		found, live := p.lifeAt(slot)
		if !live || found == ignore {
			return false
		}
		h, distance, ok = found, d, true
		return true
	})
	return h, distance, ok
}

// A snapshot is one object as it was when WithSnapshot began.
type snapshot struct {
	handle  pool.Handle
	world   math32.Matrix4
	visible bool
}

// WithSnapshot calls fn, during which the pool's queries answer for where its objects were at the start, less those
// released since. Several goroutines may then ask at once while none spawns or releases, so this is how to ask from
// inside [EntityPool.Parallel].
func (p *modelPool[T]) WithSnapshot(fn func()) {
	q := &p.queries
	if !q.frozen {
		if p.currentIndex(); !p.moves.sorted {
			p.sortIndex()
			p.moves.sorted = false // the queries that follow still have their scans to make
		}
		q.index.MakeBoxes()
		q.snapshots = slices.Grow(q.snapshots[:0], p.objects.Slots())[:p.objects.Slots()]
		clear(q.snapshots)
		for span := range p.objects.Spans() {
			for slot := span.From; slot < span.To; slot++ {
				s := &q.snapshots[slot]
				s.handle, s.visible = p.objects.HandleAt(slot), q.locator.placement(slot, &s.world)
			}
		}
		q.frozen = true
		defer func() { q.frozen = false }()
	}
	fn()
}

// lifeAt returns the life that the index knows in a slot, unless that is over. The index hears of spawns and not of releases.
func (p *modelPool[T]) lifeAt(slot int32) (pool.Handle, bool) {
	if q := &p.queries; q.frozen {
		h := q.snapshots[slot].handle
		return h, h.Alive()
	}
	h := p.objects.HandleAt(int(slot))
	return h, h != pool.Handle{}
}
