package rigid

import (
	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// Both are shares of the smaller body's scale.
const (
	// contactMargin is the gap within which two still bodies have a contact. Moving ones add what
	// they can close in a step, so the solver stops them as they arrive and nothing tunnels.
	contactMargin = 0.02
	// recycleDrift is how far two bodies may shift against each other before their points are found anew.
	recycleDrift = 0.02
)

// contact is where a body B touches a body A, or is about to. A is the static one, or else the larger.
type contact struct {
	// B's pose in A's frame when the points were found.
	pos  vec.V
	turn vec.Quat

	normal vec.V // from A to B, in A's frame
	points [convex.MaxPoints]contactPoint
	count  uint8

	touched bool // the bodies have pushed each other

	// The impulses of the last substep, from which the solver starts.
	friction vec.V // in the world's frame
	twist    float32
}

type contactPoint struct {
	onB     vec.V   // in B's frame
	level   float32 // of A's surface under it, along the normal
	impulse float32
}

// comesFirst reports whether a is the A of its contact with b. The answer holds for their lives.
func comesFirst(a, b *body) bool {
	if a.static() != b.static() {
		return a.static()
	}
	if a.shape.scale != b.shape.scale {
		return a.shape.scale > b.shape.scale
	}
	return a.serial < b.serial
}

// update sets c to the contact between a and b and reports whether they have one. Old is the one
// they had in the last step, or nil. Gravity moves a body by up to drop in a step.
func (c *contact) update(old *contact, a, b *body, drop float32, collider *convex.Collider) bool {
	if old != nil && a.asleep && b.asleep {
		*c = *old
		return true
	}
	pos, turn := a.axes.Dots(b.pos.Sub(a.pos)), a.turn.Inverse().Mul(b.turn)
	travel := a.axes.Dots(b.velocity.Sub(a.velocity)).Scale(dt)
	sweep := a.sweep() + b.sweep()
	if old != nil && old.holds(a, b, pos, turn, travel.Len()+sweep) {
		*c = *old
		return true
	}

	margin := b.margin() + sweep + drop
	collider.Place(&a.shape.solid, &b.shape.solid, pos, turn)
	normal, gap := collider.Separate(margin + travel.Len())
	if margin += vec.Positive(-travel.Dot(normal)); gap >= margin {
		return false
	}
	points := collider.Points(margin)
	if len(points) == 0 {
		return false
	}
	*c = contact{pos: pos, turn: turn, normal: normal, count: uint8(len(points))}
	for i, p := range points {
		c.points[i].onB = b.axes.Dots(a.axes.Mul(p.At.Sub(pos)))
		c.points[i].level = p.At.Dot(normal) - p.Gap
	}
	if old != nil {
		c.inherit(old)
	}
	return true
}

// holds reports whether the points are still good for B at this pose, with some motion yet to come.
func (c *contact) holds(a, b *body, pos vec.V, turn vec.Quat, motion float32) bool {
	if a.shape.solid.Kind == convex.Sphere || b.shape.solid.Kind == convex.Sphere {
		return false // the point of a rolling sphere is not fixed to it, and is cheap to find
	}
	drift := pos.Sub(c.pos).Len() + 2*vec.Sqrt(turn.Sub(c.turn).Len2())*b.shape.solid.Radius
	return drift+motion < recycleDrift*b.shape.scale
}

// inherit hands each old point's impulse to the nearest new point.
func (c *contact) inherit(old *contact) {
	c.touched = old.touched
	if c.normal.Dot(old.normal) < 0.9 {
		return
	}
	c.friction, c.twist = old.friction, old.twist
	for _, from := range old.points[:old.count] {
		nearest, least := 0, c.points[0].onB.Sub(from.onB).Len2()
		for i := 1; i < int(c.count); i++ {
			if d := c.points[i].onB.Sub(from.onB).Len2(); d < least {
				nearest, least = i, d
			}
		}
		c.points[nearest].impulse += from.impulse
	}
}
