package rigid

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// State is where a body is and how it moves, in the world's frame.
type State struct {
	Position math32.Vector3    // of the model's origin, wherever the centre of mass is
	Rotation math32.Quaternion // the zero value is unrotated
	Velocity math32.Vector3    // of the centre of mass, in m/s
	Spin     math32.Vector3    // angular velocity, in rad/s
}

// Body describes a body to spawn.
type Body struct {
	Shape *Shape
	State
	Mass        float32 // in kg; 0 means 1
	Friction    float32 // 0 is ice; a contact uses the geometric mean of its two bodies'
	Restitution float32 // from 0, no bounce, to 1; a contact uses the greater of its two bodies'
	Static      bool    // an obstacle that never moves; Mass, Velocity and Spin play no part
}

func (d *Body) validate() error {
	const finite = 1e18
	switch {
	case d.Shape == nil || d.Shape.scale == 0:
		return errors.New("rigid: the body has no shape: make one with Box, Sphere or Fit")
	case !shorter(vec.V(d.Position), maxDistance):
		return fmt.Errorf("rigid: position is %v: give one within %g m of the origin", d.Position, maxDistance)
	case d.Rotation != math32.Quaternion{} && !within(vec.Quat(d.Rotation).Len2(), 1/finite, finite):
		return fmt.Errorf("rigid: rotation is %v: give a unit quaternion", d.Rotation)
	case !shorter(vec.V(d.Velocity), finite) || !shorter(vec.V(d.Spin), finite):
		return fmt.Errorf("rigid: velocity is %v and spin is %v: give finite numbers", d.Velocity, d.Spin)
	case d.Mass != 0 && !within(d.Mass, minMass, maxMass):
		return fmt.Errorf("rigid: mass is %g: give %g to %g kg", d.Mass, minMass, maxMass)
	case !within(d.Friction, 0, maxFriction):
		return fmt.Errorf("rigid: friction is %g: give 0 to %d", d.Friction, maxFriction)
	case !within(d.Restitution, 0, 1):
		return fmt.Errorf("rigid: restitution is %g: give 0 to 1", d.Restitution)
	}
	return nil
}

// body is a live body. Its pose is that of its shape's frame: centre of mass and principal axes.
type body struct {
	shape          *Shape
	pos            vec.V
	turn           vec.Quat
	velocity, spin vec.V
	axes           vec.Mat // of turn

	invMass float32 // 0 for a static body
	rank    int32   // its index in the body list
	rest    uint8   // steps for which its island has been still, up to sleepSteps
	asleep  bool    // it did not move in the last step

	grip, restitution float32 // grip is the square root of friction
	serial            uint64  // the number of bodies spawned before it
	handle            pool.Handle
}

func newBody(d *Body) body {
	b := body{shape: d.Shape, turn: vec.Quat{W: 1}, grip: vec.Sqrt(d.Friction), restitution: d.Restitution}
	if d.Rotation != (math32.Quaternion{}) {
		b.turn = vec.Quat(d.Rotation).Unit()
	}
	b.pos = vec.V(d.Position).Add(b.turn.Rotate(d.Shape.solid.Centre))
	b.turn = b.turn.Mul(d.Shape.solid.Turn)
	b.axes.SetRotation(b.turn)
	if !d.Static {
		b.invMass = 1 / cmp.Or(d.Mass, 1)
		b.setVelocity(vec.V(d.Velocity), vec.V(d.Spin))
	}
	return b
}

func (b *body) static() bool { return b.invMass == 0 }

func (b *body) setVelocity(velocity, spin vec.V) {
	b.velocity, b.spin = velocity.Limit(maxSpeed), spin.Limit(maxSpin)
}

// modelPose returns the pose of the model that the shape stands for.
func (b *body) modelPose() (vec.V, vec.Quat) {
	turn := b.turn.Mul(b.shape.solid.Turn.Inverse())
	return b.pos.Sub(turn.Rotate(b.shape.solid.Centre)), turn
}

// invInertia sets m to the inverse of the inertia tensor, in the world's frame.
func (b *body) invInertia(m *vec.Mat) {
	k := b.shape.invInertia.Scale(b.invMass)
	if b.shape.wobble == (vec.V{}) {
		*m = vec.Mat{{X: k.X}, {Y: k.Y}, {Z: k.Z}}
		return
	}
	*m = vec.Mat{}
	m.AddOuter(b.axes[0], k.X)
	m.AddOuter(b.axes[1], k.Y)
	m.AddOuter(b.axes[2], k.Z)
}

// precess applies one step of Euler's equations, which make an uneven body wobble and tumble. They
// split into a rotation of the angular momentum about each principal axis, which cannot blow up.
func (b *body) precess() {
	if b.shape.wobble == (vec.V{}) {
		return
	}
	momentum := b.axes.Dots(b.spin).Div(b.shape.invInertia)
	rates := b.shape.invInertia.Mul(b.shape.wobble).Scale(-dt / 2)
	for _, i := range [...]int{0, 1, 2, 2, 1, 0} { // there and back, for second order
		if angle := momentum.Mul(rates).Mul(vec.Axis(i)); angle != (vec.V{}) {
			momentum = vec.Turn(angle).Rotate(momentum)
		}
	}
	b.spin = b.axes.Mul(momentum.Mul(b.shape.invInertia))
}

// margin is the gap within which a body makes contacts however slowly it moves.
func (b *body) margin() float32 { return contactMargin * b.shape.scale }

// sweep returns how far turning by these angles can move the surface.
func (b *body) sweep(turning vec.V) float32 {
	if b.shape.solid.Kind == convex.Sphere {
		return 0
	}
	return turning.Len() * b.shape.solid.Radius
}

// reach returns a box around everything that the body may touch in the next step, in which gravity
// moves it by drop.
func (b *body) reach(drop vec.V) bounds {
	lo, hi := b.shape.solid.Bounds(&b.axes)
	room := vec.Splat(b.margin()/2 + b.sweep(b.spin)*dt)
	travel := drop.AddScaled(b.velocity, dt)
	ahead := travel.Max(vec.V{})
	return bounds{b.pos.Add(lo).Sub(room).Add(travel.Sub(ahead)), b.pos.Add(hi).Add(room).Add(ahead)}
}
