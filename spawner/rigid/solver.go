package rigid

import (
	"math"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// A contact is a spring and damper of this frequency and damping ratio, whatever the masses.
const (
	contactHertz   = 40
	contactDamping = 10

	omega      = 2 * math.Pi * contactHertz
	springRate = omega / (2*contactDamping + subDt*omega)             // speed of parting for each metre of overlap
	softness   = 1 / (1 + subDt*omega*(2*contactDamping+subDt*omega)) // the share of its impulse that a spring gives up
)

// One round of a contact's points leaves a hard hit lopsided. They go round again while that changes
// their speed by more than settledSpeed, which a resting contact never does.
const impactRounds, settledSpeed = 4, 0.5

// A body that strikes obstacles at several points, faster than hardHit m/s, gets so many more rounds.
const sharedRounds, hardHit = 4, 2

// partingSpeed is the most m/s at which overlapping bodies of 1 m part. Like a fall, it goes with the root of size.
const partingSpeed = 1

// solver holds the bodies and contacts of one step in the form that its inner loops want.
type solver struct {
	motions     []motion          // by rank, and then those of the movers
	constraints paged[constraint] // as in slabs.order
}

// screw is a velocity or a small displacement.
type screw struct{ linear, angular vec.V }

func (s *screw) finite() bool { return s.linear.Len2()+s.angular.Len2() <= math.MaxFloat32 }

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
	s.constraints.reserve(contacts)
}

func (s *solver) begin(bodies, contacts int) {
	resize(&s.motions, bodies)
	s.constraints.reserve(contacts)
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
	for i := lo; i < hi; i++ {
		c := s.constraints.at(i)
		c.push(&s.motions[c.a], &s.motions[c.b])
	}
	s.repeatShared(lo, hi, (*constraint).push)
}

// relax measures the gaps anew, solves the points as rigid stops, and then solves friction.
func (s *solver) relax(lo, hi int32) {
	for i := lo; i < hi; i++ {
		c := s.constraints.at(i)
		c.measure(&s.motions[c.a].shift, &s.motions[c.b].shift)
	}
	for i := lo; i < hi; i++ {
		c := s.constraints.at(i)
		c.relax(&s.motions[c.a], &s.motions[c.b])
	}
	s.repeatShared(lo, hi, (*constraint).relaxAgain)
}

// repeatShared solves those contacts again whose points share a hard hit. One round would give it all to the
// first, and a box that lands flat would leave spinning.
func (s *solver) repeatShared(lo, hi int32, solve func(c *constraint, a, b *motion)) {
	if lo == hi {
		return
	}
	first := s.constraints.at(lo).firstShared
	for range sharedRounds {
		for i := first; i != none; i = s.constraints.at(i).next {
			c := s.constraints.at(i)
			solve(c, &s.motions[c.a], &s.motions[c.b])
		}
	}
}

// relaxAgain first takes this substep's impulses back out of the totals.
func (c *constraint) relaxAgain(a, b *motion) {
	for i := range c.points[:c.count] {
		c.points[i].total -= c.points[i].impulse
	}
	c.rubbed = c.rubbed.Sub(c.rub)
	c.relax(a, b)
}

func (c *constraint) push(a, b *motion) {
	speed := c.opening(&a.velocity, &b.velocity)
	var load vec.V
	for i := range c.points[:c.count] {
		p := &c.points[i]
		excess := p.springMass*(p.of(speed)+p.bias) + p.softness*p.impulse
		speed, load = p.ease(excess, speed, load)
	}
	if load != (vec.V{}) {
		c.apply(a, b, c.normal.Scale(load.X), c.s.Scale(load.Y).AddScaled(c.t, load.Z))
	}
}

func (c *constraint) measure(a, b *screw) {
	opened := c.opening(a, b)
	for i := range c.points[:c.count] {
		p := &c.points[i]
		p.setGap(p.gap+p.of(opened), c.partingSpeed)
	}
}

func (c *constraint) relax(a, b *motion) {
	v, w := c.relative(&a.velocity, &b.velocity)
	speed := vec.V{X: v.Dot(c.normal), Y: w.Dot(c.s), Z: w.Dot(c.t)}
	slip := vec.V{X: v.Dot(c.s), Y: v.Dot(c.t), Z: w.Dot(c.normal)}
	var load vec.V
	for range impactRounds {
		before := speed
		for i := range c.points[:c.count] {
			p := &c.points[i]
			speed, load = p.ease(p.mass*(p.of(speed)+p.closing), speed, load)
		}
		if c.count == 1 || speed.Sub(before).Len2() < settledSpeed*settledSpeed {
			break
		}
	}
	var pressure, leverage float32
	for i := range c.points[:c.count] {
		p := &c.points[i]
		p.total += p.impulse
		pressure += p.impulse
		leverage += p.impulse * p.radius
	}
	if pressure == 0 && load.X == 0 && c.rub == (vec.V{}) && c.roll == (vec.V{}) {
		return
	}

	// Friction acts once for the whole contact: two ways along the surface, and about the normal.
	slip = slip.Add(c.coupling.Dots(load))
	s, t := c.rub.X-c.slipMass*slip.X, c.rub.Y-c.slipMass*slip.Y
	grip := min(c.friction*pressure/vec.Sqrt(s*s+t*t+1e-30), 1)
	change := vec.V{X: s*grip - c.rub.X, Y: t*grip - c.rub.Y}
	twist, limit := c.rub.Z-c.twistMass*(slip.Z+c.twistS*change.X+c.twistT*change.Y), c.friction*leverage+c.rolling*pressure
	twist = max(min(twist, limit), -limit)
	change.Z = twist - c.rub.Z
	c.rub = vec.V{X: s * grip, Y: t * grip, Z: twist}
	c.rubbed = c.rubbed.Add(c.rub)
	if c.rolling > 0 {
		speed = speed.AddScaled(c.coupling[0], change.X).AddScaled(c.coupling[1], change.Y).AddScaled(c.coupling[2], change.Z)
		roll := c.roll.AddScaled(vec.V{Y: speed.Y, Z: speed.Z}, -c.rollMass).Limit(c.rolling * pressure)
		load, c.roll = load.Add(roll.Sub(c.roll)), roll
	}
	c.applyLocal(a, b, load, change)
}
