package rigid

import (
	"math"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// finish moves bodies, and their objects, to where the solver took them.
func (w *World) finish(s *scratch, lo, hi int32) {
	// Slower than gravity makes a body in a third of a step, so that a falling one is never still.
	stillSpeed, drop := w.gravity.Len()*dt/3, w.drop()
	for rank := max(lo, groundRank+1); rank < hi; rank++ {
		b, m := w.list.bodies[rank], &w.solver.motions[rank]
		if b.rank = rank; !m.moves {
			continue
		}
		// Masses and sizes many powers of ten apart can be too much for float32. Such a body stops.
		if !m.velocity.finite() || !m.shift.finite() {
			m.velocity, m.shift = screw{}, screw{}
		}
		m.shift = screw{w.confine(s, b, m.shift.linear.Limit(2*maxSpeed*dt)), m.shift.angular.Limit(maxSpin * dt)}
		b.pos = b.pos.Add(m.shift.linear)
		b.setVelocity(m.velocity.linear.Scale(1/(1+b.damping*dt)), m.velocity.angular.Scale(1/(1+b.spinDamping*dt)))
		b.turnBy(m.shift.angular)
		w.list.bounds[rank] = b.reach(drop)

		if b.rest = 0; b.still(m.shift, m.velocity != m.free, stillSpeed) {
			b.rest = w.islands.nodes[rank].rest + 1
		}
	}
	// In a short loop of their own, the objects' cache misses overlap.
	for rank := max(lo, groundRank+1); rank < hi && len(w.bindings) > 0; rank++ {
		if w.islands.moves(rank) {
			w.placeObject(w.list.bodies[rank])
		}
	}
}

// confine returns as much of a shift as leaves a body's centre above the ground and outside every obstacle.
func (w *World) confine(s *scratch, b *body, shift vec.V) vec.V {
	depth := b.shape.solid.Depth
	if w.obstacles.Len() > 0 && (shift.Len() >= w.contacts.clearances[b.rank]-depth/4 || !w.list.bounds[b.rank].holds(b.pos.Add(shift))) {
		shift = w.keepOut(s, b, shift)
	}
	if w.ground && b.meets(w.list.bodies[groundRank]) {
		shift.Y = max(shift.Y, min(depth/2-b.pos.Y, 0))
	}
	return shift
}

// keepOut cuts short a shift that would take a body's centre through an obstacle. Contacts alone let
// that happen to a body that an impact turns aside or sets spinning, or that a heavy one presses.
func (w *World) keepOut(s *scratch, b *body, shift vec.V) vec.V {
	const rounds = 4
	standOff := b.shape.solid.Depth / 2
	for range rounds {
		var normal vec.V
		var depth float32
		soonest := float32(math.MaxFloat32)
		s.found = w.obstacles.AppendOverlapping(s.found[:0], around(b.pos, standOff).swept(shift).box())
		for _, slot := range s.found {
			a := w.body(slot)
			offset := b.pos.Sub(a.pos)
			path := a.axes.Dots(shift.AddScaled(a.velocity.Add(a.spin.Cross(offset)), -dt))
			if !a.meets(b) || path == (vec.V{}) {
				continue
			}
			// Looking a little further keeps the centre clear of where rounding decides its side.
			if t, n, hit := a.shape.raycast(a.axes.Dots(offset), path, min(1+standOff/2/path.Len(), soonest)); hit {
				soonest, normal, depth = t, a.axes.Mul(n), (t-1)*path.Dot(n)
			}
		}
		if soonest == math.MaxFloat32 {
			return shift
		}
		shift = shift.AddScaled(normal, depth+standOff)
	}
	return vec.V{}
}
