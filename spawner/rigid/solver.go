package rigid

import (
	"math"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// A contact is a spring and damper of this frequency and damping ratio, whatever the masses.
const (
	contactHertz   = 30
	contactDamping = 10

	omega      = 2 * math.Pi * contactHertz
	springRate = omega / (2*contactDamping + subDt*omega)             // speed of parting for each metre of overlap
	softness   = 1 / (1 + subDt*omega*(2*contactDamping+subDt*omega)) // the share of its impulse that a spring gives up
)

const (
	partingSpeed = 3 // m/s at most, for overlapping bodies of a metre or more; less for smaller ones
	bounceSpeed  = 1 // m/s, under which nothing bounces
)

// solver holds the bodies and contacts of one step in the form that its inner loops want.
type solver struct {
	motions     []motion     // by rank
	constraints []constraint // as in slabs.order
}

// screw is a velocity or a small displacement.
type screw struct{ linear, angular vec.V }

type motion struct {
	velocity   screw
	invMass    float32
	invInertia vec.Mat
	shift      screw // since the step began
	free       screw // what the velocity would be without this substep's contacts
	moves      bool
	_          [15]byte // to two cache lines
}

func (s *solver) reserve(bodies, contacts int) {
	reserve(&s.motions, bodies)
	reserve(&s.constraints, contacts)
}

func (s *solver) begin(bodies, contacts int) {
	resize(&s.motions, bodies)
	resize(&s.constraints, contacts)
}

// accelerate begins a substep with gravity and with the contact impulses of the last one. What those
// did to a body is the difference from its free velocity, so this warm start visits no contact.
func (s *solver) accelerate(lo, hi int32, gravity vec.V) {
	for i := lo; i < hi; i++ {
		if m := &s.motions[i]; m.moves {
			v, w := m.velocity.linear, m.velocity.angular
			fallen := v.AddScaled(gravity, subDt)
			m.velocity.linear = fallen.Add(v.Sub(m.free.linear))
			m.velocity.angular = w.Add(w.Sub(m.free.angular))
			m.free.linear, m.free.angular = fallen, w
		}
	}
}

func (s *solver) advance(lo, hi int32) {
	for i := lo; i < hi; i++ {
		if m := &s.motions[i]; m.moves {
			m.shift.linear = m.shift.linear.AddScaled(m.velocity.linear, subDt)
			m.shift.angular = m.shift.angular.AddScaled(m.velocity.angular, subDt)
		}
	}
}

// push solves the points of each contact as springs.
func (s *solver) push(lo, hi int32) {
	constraints := s.constraints[lo:hi]
	for i := range constraints {
		c := &constraints[i]
		a, b := &s.motions[c.a], &s.motions[c.b]
		speed := c.opening(&a.velocity, &b.velocity)
		var load vec.V
		for k := range c.points[:c.count] {
			p := &c.points[k]
			change := p.settle((p.impulse - p.mass*(p.of(speed)+p.bias)) * p.firmness)
			speed, load = speed.AddScaled(p.response, change), p.add(load, change)
		}
		c.apply(a, b, c.normal.Scale(load.X), c.s.Scale(load.Y).AddScaled(c.t, load.Z))
	}
}

// relax measures the gaps anew, solves the points as rigid stops, and then solves friction.
func (s *solver) relax(lo, hi int32) {
	constraints := s.constraints[lo:hi]
	for i := range constraints {
		c := &constraints[i]
		a, b := &s.motions[c.a], &s.motions[c.b]
		opened := c.opening(&a.shift, &b.shift)
		v, w := c.relative(&a.velocity, &b.velocity)
		speed := vec.V{X: v.Dot(c.normal), Y: w.Dot(c.s), Z: w.Dot(c.t)}
		slip := vec.V{X: v.Dot(c.s), Y: v.Dot(c.t), Z: w.Dot(c.normal)}

		var load vec.V
		var pressure, leverage float32
		for k := range c.points[:c.count] {
			p := &c.points[k]
			closing := p.setGap(p.gap+p.of(opened), c.partingSpeed)
			change := p.settle(p.impulse - p.mass*(p.of(speed)+closing))
			speed, load = speed.AddScaled(p.response, change), p.add(load, change)
			p.total += p.impulse
			pressure += p.impulse
			leverage += p.impulse * p.radius
		}

		// Friction acts once for the whole contact: two ways along the surface, and about the normal.
		slip = slip.Add(c.coupling.Dots(load))
		rub := c.rub.Sub(c.rubMass.Mul(slip))
		if length2, limit := rub.X*rub.X+rub.Y*rub.Y, c.friction*pressure; length2 > limit*limit {
			scale := limit / vec.Sqrt(length2)
			rub.X, rub.Y = rub.X*scale, rub.Y*scale
		}
		limit := c.friction * leverage
		rub.Z = vec.Sign(rub.Z) * (limit - vec.Positive(limit-vec.Abs(rub.Z)))
		change := rub.Sub(c.rub)
		c.rub = rub
		c.applyLocal(a, b, load, change)
	}
}
