package rigid

import (
	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

const (
	// contactMargin is the gap within which two still bodies have a contact, as a share of the smaller
	// one's scale. Moving ones add what they can close in a step, so the solver stops them as they
	// arrive and nothing tunnels.
	contactMargin = 0.02
	// recycleDepth is how deep a corner may sink unnoticed while points are reused, as a share of the
	// way to the body's centre.
	recycleDepth = 0.06
)

// contact is where a body B touches a body A, or is about to. A is the static one, or else the larger.
type contact struct {
	// B's pose in A's frame when the points were found, and how far it may drift while they are reused.
	pos    vec.V
	turn   vec.Quat
	leeway float32

	normal vec.V // from A to B, in A's frame
	points [convex.MaxPoints]contactPoint
	count  uint8

	deep    bool // they overlap by more than any collision causes
	touched bool // the bodies have pushed each other
	loaded  bool // they did so as the last step ended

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
	// B's pose in A's frame, and how that is set to change in this step.
	offset := b.pos.Sub(a.pos)
	pos, turn := a.axes.Dots(offset), a.turn.Inverse().Mul(b.turn)
	travel := a.axes.Dots(b.velocity.Sub(a.velocity).Sub(a.spin.Cross(offset))).Scale(dt)
	turning := b.spin.Sub(a.spin).Scale(dt)
	sweep := b.sweep(turning)
	motion := travel.Len() + sweep
	if old != nil && old.drift(pos, turn, b.shape.solid.Radius)+motion < old.leeway {
		*c = *old
		return true
	}

	margin := b.margin() + drop
	collider.Place(&a.shape.solid, &b.shape.solid, pos, turn)
	normal, gap := collider.Separate(margin + motion)
	if margin -= min(travel.Dot(normal), 0); gap >= margin+sweep {
		return false
	}
	turning = a.axes.Dots(turning)
	points, partial := collider.Points(margin+sweep, turning)

	*c = contact{}
	slope := turning.Cross(normal) // how much turning closes a gap, for each metre from B's centre
	for _, p := range points {
		if arm := p.At.Sub(pos); p.Gap < margin+max(arm.Dot(slope), 0) {
			to := &c.points[c.count]
			to.onB, to.level = b.axes.Dots(a.axes.Mul(arm)), p.At.Dot(normal)-p.Gap
			c.count++
		}
	}
	if c.count == 0 {
		return false
	}
	c.pos, c.turn, c.leeway = pos, turn, leeway(a, b, partial)
	c.normal, c.deep = normal, gap < -b.shape.solid.Depth/4
	if old != nil {
		c.inherit(old)
	}
	return true
}

// leeway returns how far B may drift before the points are found anew.
func leeway(a, b *body, partial bool) float32 {
	switch {
	case a.shape.solid.Kind == convex.Sphere || b.shape.solid.Kind == convex.Sphere:
		return 0 // the point of a rolling sphere is not fixed to it, and is cheap to find
	case partial: // a point that was left out may soon be the one that counts
		return recycleDepth * b.shape.solid.Depth / 10
	}
	return b.margin() + recycleDepth*b.shape.solid.Depth
}

// drift returns at least how far any point of B has moved against A since the points were found.
func (c *contact) drift(pos vec.V, turn vec.Quat, radius float32) float32 {
	return pos.Sub(c.pos).Len() + 2*vec.Sqrt(turn.Sub(c.turn).Len2())*radius
}

// inherit hands each old point's impulse to the nearest new point.
func (c *contact) inherit(old *contact) {
	c.touched, c.loaded = old.touched, old.loaded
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

// forget drops the impulses.
func (c *contact) forget() {
	c.friction, c.twist = vec.V{}, 0
	for i := range c.points {
		c.points[i].impulse = 0
	}
}
