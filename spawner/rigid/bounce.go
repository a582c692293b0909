package rigid

import "github.com/respawn/respawn/spawner/rigid/internal/vec"

const (
	bounceSpeed  = 1  // m/s, under which nothing bounces
	bounceRounds = 12 // enough that a box landing flat leaves flat
)

// bounce sends the contacts that struck in this step back at their share of the speed they came with.
//
// It solves for the whole step's impulses anew, and may take back what the substeps gave. Then no point
// that has pushed leaves faster than that share, and so the impact adds no energy.
func (w *World) bounce(lo, hi int32) {
	s, first := &w.solver, int32(none)
	for i := hi - 1; i >= lo; i-- {
		if c := s.constraints.at(i); c.restitution > 0 {
			l := &w.contacts.now.links[w.slabs.order[i]]
			if c.startBounce(c.approach(w.bodyA(l), w.list.bodies[l.b])) {
				c.next, first = first, i
				l.contact.forget() // the bodies are parting: these impulses are no guess for the next step's
			}
		}
	}
	for range bounceRounds {
		for i := first; i != none; i = s.constraints.at(i).next {
			c := s.constraints.at(i)
			c.bounce(&s.motions[c.a], &s.motions[c.b])
		}
	}
	for i := first; i != none; i = s.constraints.at(i).next {
		c, l := s.constraints.at(i), &w.contacts.now.links[w.slabs.order[i]]
		c.shedGain(w.bodyA(l), w.list.bodies[l.b], &s.motions[c.a], &s.motions[c.b])
	}
}

// startBounce reports whether any point struck, given the opening speed with which the step began.
func (c *constraint) startBounce(before vec.V) (struck bool) {
	for i := range c.points[:c.count] {
		p := &c.points[i]
		p.impulse, p.closing = p.total, c.restitution*p.of(before)
		struck = struck || p.total > 0 && p.of(before) < -bounceSpeed
	}
	return struck
}

func (c *constraint) bounce(a, b *motion) {
	speed := c.opening(&a.velocity, &b.velocity)
	var load vec.V
	for i := range c.points[:c.count] {
		if p := &c.points[i]; p.total > 0 {
			speed, load = p.ease(p.mass*(p.of(speed)+p.closing), speed, load)
		}
	}
	c.applyLocal(a, b, load, vec.V{})
}

// shedGain weakens a bounce by as much as it has added energy, which friction or too few rounds can do.
// The work of an impulse is its product with the mean of the speeds before and after.
func (c *constraint) shedGain(bodyA, bodyB *body, a, b *motion) {
	var load, response vec.V
	for i := range c.points[:c.count] {
		p := &c.points[i]
		load, response = p.add(load, p.impulse), response.AddScaled(p.response, p.impulse)
	}
	both := func(b *body, m *motion) *screw {
		return &screw{b.velocity.Add(m.velocity.linear), b.spin.Add(m.velocity.angular)}
	}
	v, w := c.relative(both(bodyA, a), both(bodyB, b))
	pushed := load.Dot(vec.V{X: v.Dot(c.normal), Y: w.Dot(c.s), Z: w.Dot(c.t)})
	work := pushed + c.rubbed.Dot(vec.V{X: v.Dot(c.s), Y: v.Dot(c.t), Z: w.Dot(c.normal)})
	if slope := pushed + load.Dot(response) + c.rubbed.Dot(c.coupling.Dots(load)); work > 0 && slope > 0 {
		c.applyLocal(a, b, load.Scale(-min(work/slope, 0.5)), vec.V{})
	}
}
