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

// contact is where a body B touches a body A, or is about to. A is the obstacle, or else the larger.
type contact struct {
	// B's pose in A's frame when the points were found, and how far it may drift while they are reused.
	pose   pose
	leeway float32

	normal vec.V   // from A to B, in A's frame
	share  float32 // of the step, after which they meet
	points [convex.MaxPoints]contactPoint
	count  uint8

	deep     bool // they overlap by more than any collision causes
	touched  bool // the bodies have pushed each other
	loaded   bool // they did so as the last step ended
	reported bool // the event of their first push is queued

	// The impulses of the last substep, from which the solver starts.
	friction, torque vec.V // in the world's frame
}

type contactPoint struct {
	onB     vec.V   // in B's frame
	level   float32 // of A's surface under it, along the normal
	impulse float32
}

// comesFirst reports whether a is the A of its contact with b. The answer holds for their lives.
func comesFirst(a, b *body) bool {
	if a.shape.scale != b.shape.scale {
		return a.shape.scale > b.shape.scale
	}
	return a.serial < b.serial
}

// set makes c a new contact at a patch.
func (c *contact) set(e *encounter, p *patch) {
	a, b := e.a, e.b
	*c = contact{}
	c.pose, c.leeway = e.pose, leeway(a, b, p.partial)
	c.normal, c.share, c.count, c.deep = p.normal, p.share, uint8(p.count), p.gap < -b.shape.solid.Depth/4
	if p.share > 0 {
		c.leeway = 0
	}
	for i, q := range p.points[:p.count] {
		c.points[i].onB, c.points[i].level = b.axes.Dots(a.axes.Mul(q.At.Sub(e.pos))), q.At.Dot(p.normal)-q.Gap
	}
}

// leeway returns how far B may drift before the points are found anew.
func leeway(a, b *body, partial bool) float32 {
	switch {
	case a.shape.solid.Kind == convex.Sphere || b.shape.solid.Kind == convex.Sphere:
		return 0 // the point of a rolling sphere is not fixed to it, and is cheap to find
	case partial && b.slow < trembleSteps/4:
		// A point that was left out may soon be the one that counts. But new points in every step would
		// keep a body that has settled rocking.
		return recycleDepth * b.shape.solid.Depth / 10
	}
	return b.margin() + recycleDepth*b.shape.solid.Depth
}

// handDown lets the new contacts of two bodies go on from one of their earlier ones. The likest inherits.
func handDown(old *contact, made []contact) {
	if len(made) == 0 {
		return
	}
	heir := &made[0]
	for i := range made {
		c := &made[i]
		if c.touched = c.touched || old.touched; c.normal.Dot(old.normal) > heir.normal.Dot(old.normal) {
			heir = c
		}
	}
	heir.inherit(old)
}

// inherit hands each old point's impulse to the nearest new point.
func (c *contact) inherit(old *contact) {
	c.touched, c.loaded = c.touched || old.touched, c.loaded || old.loaded
	if c.normal.Dot(old.normal) < 0.9 {
		return
	}
	c.friction, c.torque = c.friction.Add(old.friction), c.torque.Add(old.torque)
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
	c.friction, c.torque = vec.V{}, vec.V{}
	for i := range c.points {
		c.points[i].impulse = 0
	}
}
