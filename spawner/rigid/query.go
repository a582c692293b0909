package rigid

import (
	"cmp"
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// Ray is a ray in the world's frame. A scene.Ray converts to it.
type Ray struct {
	Origin    math32.Vector3
	Direction math32.Vector3 // of any length but 0
	Length    float32        // how far it reaches; 0 is without end
	Ignore    pool.Handle    // a body that it passes through, such as the one that shoots
}

// Hit is where a ray meets a body.
type Hit struct {
	Handle   pool.Handle // the zero Handle for the ground
	Point    math32.Vector3
	Normal   math32.Vector3 // of the surface, on the side that the ray came from
	Distance float32        // from the ray's origin
}

// farthest is more than the distance between any two bodies.
const farthest = 100 * maxDistance

// Raycast returns where a ray first meets a body or the ground. It passes out of a solid that it starts in.
//
// Like the other queries, it is exact to the shapes and answers for where bodies are now. It does not see
// sensors, allocates nothing, and is over when it returns, so the caller may release what it has found.
func (w *World) Raycast(r Ray) (hit Hit, ok bool) {
	from, dir := vec.V(r.Origin), vec.V(r.Direction)
	dir = dir.Div(vec.Splat(dir.Abs().Greatest())) // so that no length overflows
	if !shorter(from, farthest) || !shorter(dir, 2) || !(r.Length >= 0) {
		return Hit{}, false
	}
	dir, hit.Distance = dir.Unit(), min(cmp.Or(r.Length, farthest), farthest)
	if t := -from.Y / dir.Y; w.ground && dir.Y < 0 && within(t, 0, hit.Distance) {
		hit.Distance, hit.Normal, ok = t, math32.Vector3{Y: 1}, true
	}
	try := func(b *body) float32 {
		if b.findable() && b.name != r.Ignore {
			if t, normal, found := b.shape.raycast(b.axes.Dots(from.Sub(b.pos)), b.axes.Dots(dir), hit.Distance); found {
				hit.Handle, hit.Distance, hit.Normal, ok = b.name, t, math32.Vector3(b.axes.Mul(normal)), true
			}
		}
		return hit.Distance
	}
	ray := geom.NewRay(r.Origin, math32.Vector3(dir))
	bySlot := func(slot int32, _ float32) float32 { return try(w.body(slot)) }
	w.obstacles.Cast(&ray, hit.Distance, bySlot)
	w.sleepers.tree.Cast(&ray, hit.Distance, bySlot)
	w.index.cast(&w.list, &ray, hit.Distance, try)
	if !ok {
		return Hit{}, false
	}
	hit.Point = math32.Vector3(from.AddScaled(dir, hit.Distance))
	return hit, true
}

// AppendInSphere appends the bodies that have any part within a sphere.
func (w *World) AppendInSphere(dst []pool.Handle, centre math32.Vector3, radius float32) []pool.Handle {
	if !shorter(vec.V(centre), farthest) || !(radius >= 0) {
		return dst
	}
	s, radius := w.contacts.scratch[0], min(radius, 2*farthest)
	w.eachNear(around(vec.V(centre), radius), func(b *body) {
		if s.distance(b, vec.V(centre), radius, radius) <= radius {
			dst = append(dst, b.name)
		}
	})
	return dst
}

// AppendInBox appends the bodies that have any part within a box.
func (w *World) AppendInBox(dst []pool.Handle, box math32.Box3) []pool.Handle {
	s, within := w.contacts.scratch[0], bounds{vec.V(box.Min), vec.V(box.Max)}
	w.eachNear(within, func(b *body) {
		// Only the part of the box that is near the body matters, and its numbers are of the body's size.
		own := b.bounds().grown(b.margin())
		lo, hi := own.lo.Max(within.lo), own.hi.Min(within.hi)
		half := hi.Sub(lo).Scale(0.5)
		if !(half.Least() >= 0) {
			return
		}
		if w.index.box.SetBox(half); s.near(b, w.index.box, lo.Add(half), vec.Quat{W: 1}, 0) {
			dst = append(dst, b.name)
		}
	})
	return dst
}

// Nearest returns the body whose surface is nearest to a point, and at most radius from it, which may be
// [math32.Infinity]. It passes over ignore: the one that asks, or the zero Handle. Inside a solid the distance is 0.
func (w *World) Nearest(point math32.Vector3, radius float32, ignore pool.Handle) (h pool.Handle, distance float32, ok bool) {
	if !shorter(vec.V(point), farthest) || !(radius >= 0) {
		return pool.Handle{}, 0, false
	}
	s, radius := w.contacts.scratch[0], min(radius, 2*farthest)
	for reach := float32(0.5); ; reach *= 2 {
		distance = min(reach, radius)
		w.eachNear(around(vec.V(point), distance), func(b *body) {
			if b.name == ignore {
				return
			}
			if d := s.distance(b, vec.V(point), 0, distance); d <= distance {
				h, distance, ok = b.name, d, true
			}
		})
		if ok {
			return h, distance, true
		}
		if reach >= radius {
			return pool.Handle{}, 0, false
		}
	}
}

// findable reports whether a query may return the body. An object's despawn hooks may ask before its body is gone.
func (b *body) findable() bool { return b.binding == nil || b.name.Alive() }

// eachNear visits the bodies that may reach into a box.
func (w *World) eachNear(within bounds, visit func(*body)) {
	x, box := &w.index, within.box()
	x.found = x.appendSlots(x.found[:0], &w.list, box)
	x.found = w.sleepers.tree.AppendOverlapping(w.obstacles.AppendOverlapping(x.found, box), box)
	for _, slot := range x.found {
		if b := w.body(slot); b.findable() {
			visit(b)
		}
	}
}

// distance returns how far a point is from a body. It may return any that is under enough, or over limit.
func (s *scratch) distance(b *body, point vec.V, enough, limit float32) float32 {
	point, least := b.axes.Dots(point.Sub(b.pos)), float32(math.MaxFloat32)
	for piece := range s.pieces.of(b.shape, around(point, limit)) {
		_, d := piece.Toward(point)
		if least = min(least, max(d, 0)); least <= enough {
			break
		}
	}
	return least
}
