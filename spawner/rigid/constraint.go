package rigid

import (
	"math"

	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// constraint is a contact prepared for one step. It has a frame of its own: a centre among its
// points, the normal, and the tangents s and t.
//
// Of the six ways in which B can move against A, three open the contact: along the normal, and
// tilting about s and t. The other three slip: along s and t, and twisting about the normal. Both
// triples are kept in a vec.V in those orders, and so are the impulses that go with them, called load
// and rub. The points are solved among themselves in three numbers, and the bodies are read and
// written once for the whole contact.
type constraint struct {
	a, b         int32 // indices of motions
	count        int32
	static       bool // A is not dynamic, and other threads read its motion
	normal, s, t vec.V
	armA, armB   vec.V // from each centre of mass to the centre
	points       [convex.MaxPoints]point

	coupling vec.Mat // columns: the change in each slip for a unit of each load
	rub      vec.V
	rubbed   vec.V // over all substeps
	roll     vec.V // the load that resists rolling

	// The rub that stops a unit of slip. It is the same every way along the surface, or the friction of a
	// sliding body would not end up straight against its slip.
	slipMass, twistMass float32
	twistS, twistT      float32 // the change in twist for a unit of rub along each tangent

	friction, restitution, partingSpeed float32
	rolling, rollMass                   float32 // the most roll for a unit of pressure; the roll that stops a unit of tilting

	// A slab chains the constraints that share a hard hit from its first, and later those that bounce.
	firstShared, next int32

	began  bool    // the bodies first pushed each other in this step
	impact float32 // m/s at which they then met
}

type point struct {
	aboutS, aboutT float32 // its lever about each tangent
	response       vec.V   // the change in opening speed for a unit of impulse here
	mass           float32 // the impulse that changes its own speed by 1
	impulse        float32 // in this substep

	// For the gap as last measured: the speed at which it may close as a stop, and as a spring.
	closing, bias        float32
	softness, springMass float32

	gap    float32 // when the step began
	radius float32 // from the centre
	total  float32 // impulse over all substeps
}

// of returns the point's part in an opening motion.
func (p *point) of(opening vec.V) float32 {
	return opening.X + p.aboutS*opening.Y + p.aboutT*opening.Z
}

// add returns load with an impulse at the point added.
func (p *point) add(load vec.V, impulse float32) vec.V {
	return vec.V{X: load.X + impulse, Y: load.Y + p.aboutS*impulse, Z: load.Z + p.aboutT*impulse}
}

// ease lowers the impulse by excess, though never to a pull, and returns the contact's opening speed
// and added load after that.
func (p *point) ease(excess float32, speed, load vec.V) (_, _ vec.V) {
	less := min(excess, p.impulse)
	p.impulse -= less
	return vec.V{X: speed.X - p.response.X*less, Y: speed.Y - p.response.Y*less, Z: speed.Z - p.response.Z*less},
		vec.V{X: load.X - less, Y: load.Y - p.aboutS*less, Z: load.Z - p.aboutT*less}
}

// setGap tunes the point to a gap. An open point is a rigid stop at the speed that would close it in
// one substep, and an overlapping one is a soft spring.
func (p *point) setGap(gap, partingSpeed float32) {
	overlap := min(gap, 0)
	p.closing = (gap - overlap) * (1 / subDt)
	p.bias = p.closing - min(overlap*-springRate, partingSpeed)
	p.softness = min(overlap*-1e30, softness)
	p.springMass = p.mass - p.mass*p.softness
}

// relative returns B's motion against A's, at the centre.
func (c *constraint) relative(a, b *screw) (linear, angular vec.V) {
	return b.linear.Add(b.angular.Cross(c.armB)).Sub(a.linear.Add(a.angular.Cross(c.armA))), b.angular.Sub(a.angular)
}

// opening returns the part of the relative motion that opens the contact.
func (c *constraint) opening(a, b *screw) vec.V {
	linear, angular := c.relative(a, b)
	return vec.V{X: linear.Dot(c.normal), Y: angular.Dot(c.s), Z: angular.Dot(c.t)}
}

// approach returns the opening speed with which the step began.
func (c *constraint) approach(a, b *body) vec.V {
	return c.opening(&screw{a.velocity, a.spin}, &screw{b.velocity, b.spin})
}

// strikes returns how many points are set to hit hard in this step.
func (c *constraint) strikes(approach vec.V) (n int) {
	for i := range c.points[:c.count] {
		if p := &c.points[i]; p.of(approach) < -hardHit && p.gap+p.of(approach)*horizon*dt < 0 {
			n++
		}
	}
	return n
}

// apply gives B an impulse and an angular impulse at the centre, and A the opposite.
func (c *constraint) apply(a, b *motion, linear, angular vec.V) {
	if !c.static {
		a.velocity.linear = a.velocity.linear.AddScaled(linear, -a.invMass)
		a.velocity.angular = a.velocity.angular.Sub(a.invInertia.Dots(c.armA.Cross(linear).Add(angular)))
	}
	b.velocity.linear = b.velocity.linear.AddScaled(linear, b.invMass)
	b.velocity.angular = b.velocity.angular.Add(b.invInertia.Dots(c.armB.Cross(linear).Add(angular)))
}

func (c *constraint) applyLocal(a, b *motion, load, rub vec.V) {
	c.apply(a, b,
		c.normal.Scale(load.X).AddScaled(c.s, rub.X).AddScaled(c.t, rub.Y),
		c.normal.Scale(rub.Z).AddScaled(c.s, load.Y).AddScaled(c.t, load.Z))
}

func (c *constraint) prepare(from *contact, a, b *body, motionA, motionB *motion) {
	c.count = int32(from.count)
	c.normal = a.axes.Mul(from.normal)
	c.s, c.t = c.normal.Tangents()
	c.friction, c.restitution = a.grip*b.grip, max(a.restitution, b.restitution)
	c.partingSpeed = partingSpeed * vec.Sqrt(b.shape.scale)
	c.rub = vec.V{X: from.friction.Dot(c.s), Y: from.friction.Dot(c.t), Z: from.torque.Dot(c.normal)}
	c.roll, c.rubbed = vec.V{}, vec.V{}

	points, offset := c.points[:c.count], b.pos.Sub(a.pos)
	var arms [convex.MaxPoints]vec.V
	narrowest := float32(math.MaxFloat32)
	for i := range points {
		arms[i] = b.axes.Mul(from.points[i].onB)
		points[i].gap = offset.Add(arms[i]).Dot(c.normal) - from.points[i].level
		narrowest = min(narrowest, points[i].gap)
	}
	// Friction acts at the centre, so points that are still in the air must not pull it aside.
	var sum vec.V
	var weights float32
	for i := range points {
		weight := convex.Weight(points[i].gap-narrowest, b.margin()/4)
		sum, weights = sum.AddScaled(arms[i], weight), weights+weight
	}
	c.armB = sum.Scale(1 / weights)
	c.armA = offset.Add(c.armB).AddScaled(b.velocity.Sub(a.velocity), from.share*dt)

	var yield vec.Mat
	c.weigh(motionA, motionB, &yield)
	if c.rolling = 0; a.rolling+b.rolling > 0 {
		c.rolling = min(max(a.rolling, b.rolling), c.friction) * b.shape.solid.Depth
		c.roll = vec.V{Y: from.torque.Dot(c.s), Z: from.torque.Dot(c.t)}
		c.rollMass = 1 / (max(yield[1].Y, yield[2].Z) + vec.Abs(yield[1].Z))
	}
	for i := range points {
		p, d := &points[i], arms[i].Sub(c.armB)
		p.aboutS, p.aboutT = d.Dot(c.t), -d.Dot(c.s)
		p.radius = vec.Sqrt(p.aboutS*p.aboutS + p.aboutT*p.aboutT)
		p.response = yield[0].AddScaled(yield[1], p.aboutS).AddScaled(yield[2], p.aboutT)
		p.mass = 1 / p.of(p.response)
		p.impulse, p.total = from.points[i].impulse, 0
		p.setGap(p.gap, c.partingSpeed)
	}
}

// weigh works out how the two bodies give way to impulses at the centre. It sets yield to the change
// in opening speed for a unit of each load.
func (c *constraint) weigh(a, b *motion, yield *vec.Mat) {
	invMass := a.invMass + b.invMass
	var nn, ss, tt, st, ns, nt float32 // linear answers to linear impulses
	var turnN, turnS, turnT vec.V      // angular answers to them
	add := func(invInertia *vec.Mat, arm vec.V) {
		leverN, leverS, leverT := arm.Cross(c.normal), arm.Cross(c.s), arm.Cross(c.t)
		n, s, t := invInertia.Dots(leverN), invInertia.Dots(leverS), invInertia.Dots(leverT)
		nn, ss, tt = nn+n.Dot(leverN), ss+s.Dot(leverS), tt+t.Dot(leverT)
		st, ns, nt = st+s.Dot(leverT), ns+n.Dot(leverS), nt+n.Dot(leverT)
		turnN, turnS, turnT = turnN.Add(n), turnS.Add(s), turnT.Add(t)
	}
	add(&b.invInertia, c.armB)
	if !c.static {
		add(&a.invInertia, c.armA)
	}
	var both vec.Mat
	for i := range both {
		both[i] = a.invInertia[i].Add(b.invInertia[i])
	}
	tiltS, tiltT := both.Dots(c.s), both.Dots(c.t)

	yield[0] = vec.V{X: invMass + nn, Y: turnN.Dot(c.s), Z: turnN.Dot(c.t)}
	yield[1] = vec.V{X: yield[0].Y, Y: tiltS.Dot(c.s), Z: tiltS.Dot(c.t)}
	yield[2] = vec.V{X: yield[0].Z, Y: yield[1].Z, Z: tiltT.Dot(c.t)}
	c.coupling[0] = vec.V{X: ns, Y: turnS.Dot(c.s), Z: turnS.Dot(c.t)}
	c.coupling[1] = vec.V{X: nt, Y: turnT.Dot(c.s), Z: turnT.Dot(c.t)}
	c.coupling[2] = vec.V{X: turnN.Dot(c.normal), Y: tiltS.Dot(c.normal), Z: tiltT.Dot(c.normal)}
	c.twistS, c.twistT = turnS.Dot(c.normal), turnT.Dot(c.normal)

	most := invMass + (ss+tt)/2 + vec.Sqrt((ss-tt)*(ss-tt)/4+st*st)
	c.slipMass, c.twistMass = 1/most, 1/both.Dots(c.normal).Dot(c.normal)
}

func (c *constraint) warmStart(a, b *motion) {
	load := c.roll
	for i := range c.points[:c.count] {
		load = c.points[i].add(load, c.points[i].impulse)
	}
	c.applyLocal(a, b, load, c.rub)
}

// save writes back what the next step starts from.
func (c *constraint) save(to *contact) {
	var total, pressure float32
	for i := range c.points[:c.count] {
		to.points[i].impulse = c.points[i].impulse
		total, pressure = total+c.points[i].total, pressure+c.points[i].impulse
	}
	to.friction = c.s.Scale(c.rub.X).AddScaled(c.t, c.rub.Y)
	to.torque = c.normal.Scale(c.rub.Z).AddScaled(c.s, c.roll.Y).AddScaled(c.t, c.roll.Z)
	if !(total+to.friction.Len2()+to.torque.Len2() < math.MaxFloat32) { // see World.finish
		to.forget()
	}
	c.began = !to.touched && total > 0
	to.touched, to.loaded = to.touched || c.began, pressure > 0
}
