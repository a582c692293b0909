package rigid

import (
	"cmp"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// none is the index of nothing.
const none = -1

// body is a live body. Its pose is that of its shape's frame: centre of mass and principal axes.
type body struct {
	shape          *Shape
	pos            vec.V
	turn           vec.Quat
	velocity, spin vec.V
	axes           vec.Mat // of turn

	invMass         float32 // 0 unless it is dynamic
	slot            int32   // in the world's pool; none for the ground
	layers, ignores Layers
	placed          uint64 // the step before which it was spawned or last teleported
	serial          uint64 // the number of bodies spawned before it

	grip, restitution    float32 // grip is the square root of friction
	rolling              float32 // its rolling resistance
	damping, spinDamping float32

	rank  int32 // its index in the body list while it is awake. If it is not dynamic: among the movers, or none
	rest  uint8 // steps for which its island has been still, up to sleepSteps
	slow  uint8 // steps for which it has been slow, up to trembleSteps
	drift screw // its mean shift in those

	kinematic, sensor bool

	name    pool.Handle // what the program knows it by: its object's handle if it is bound, or else its own
	binding *Binding
	watch   int32 // its index among the watches, or none
	handle  pool.Handle

	surveys    []survey   // of the meshes round it in the last step
	proxy      geom.Proxy // in the tree of sleepers, obstacles or sensors
	nextAsleep *body      // round its island; nil unless it sleeps
	stored     int32      // the first of its contacts while it sleeps
	visits     *visit
}

func newBody(d *Body) body {
	b := body{
		shape: d.Shape, grip: vec.Sqrt(d.Friction), restitution: d.Restitution,
		layers: cmp.Or(d.Layers, DefaultLayer), ignores: d.Ignores, damping: d.Damping, spinDamping: d.SpinDamping,
		kinematic: d.Kinematic, sensor: d.Sensor, slot: none, rank: none, watch: none,
	}
	b.setFrame(d.Shape.frame(d.Position, d.Rotation))
	if !d.Static && !d.Kinematic && !d.Sensor {
		b.invMass = 1 / cmp.Or(d.Mass, 1)
		if d.RollingResistance != nil {
			b.rolling = *d.RollingResistance
		} else if d.Shape.solid.Kind != convex.Box {
			b.rolling = defaultRollingResistance
		}
	}
	if b.dynamic() || b.kinematic {
		b.setVelocity(vec.V(d.Velocity), vec.V(d.Spin))
	}
	return b
}

func (b *body) dynamic() bool { return b.invMass != 0 }

func (b *body) asleep() bool { return b.nextAsleep != nil }

// moving reports whether a kinematic body has a velocity.
func (b *body) moving() bool { return b.kinematic && (b.velocity != vec.V{} || b.spin != vec.V{}) }

// meets reports whether the layers of two bodies let them touch.
func (b *body) meets(other *body) bool { return b.layers&other.ignores|other.layers&b.ignores == 0 }

func (b *body) setFrame(pos vec.V, turn vec.Quat) {
	b.pos, b.turn = pos, turn
	b.axes.SetRotation(turn)
}

func (b *body) setVelocity(velocity, spin vec.V) {
	b.velocity, b.spin = velocity.Limit(maxSpeed), spin.Limit(maxSpin)
}

// modelPose returns the pose of the model that the shape stands for.
func (b *body) modelPose() (math32.Vector3, math32.Quaternion) {
	pos, turn := b.pos, b.turn
	if !b.shape.centred {
		turn = turn.Mul(b.shape.solid.Turn.Inverse())
		pos = pos.Sub(turn.Rotate(b.shape.solid.Centre))
	}
	return math32.Vector3(pos), math32.Quaternion(turn)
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

// turnBy turns the body, and applies one step of Euler's equations, which make an uneven body wobble and
// tumble. They split into a rotation of the angular momentum about each principal axis, which cannot blow up.
func (b *body) turnBy(angles vec.V) {
	// The spin turns with the body. Left behind, a rod's fast spin about its length would become a
	// tumble with far more energy.
	spin := b.axes.Dots(b.spin)
	if b.setFrame(b.pos, vec.Turn(angles).Mul(b.turn).Unit()); b.shape.wobble == (vec.V{}) {
		return
	}
	momentum := spin.Div(b.shape.invInertia)
	energy := momentum.Dot(spin)
	rate := b.shape.invInertia.Mul(b.shape.wobble).Scale(-dt / 2)
	x, y, z := momentum.X, momentum.Y, momentum.Z // there and back, for second order
	y, z = vec.Turn2D(y, z, x*rate.X)
	z, x = vec.Turn2D(z, x, y*rate.Y)
	x, y = vec.Turn2D(x, y, 2*z*rate.Z)
	z, x = vec.Turn2D(z, x, y*rate.Y)
	y, z = vec.Turn2D(y, z, x*rate.X)
	momentum = vec.V{X: x, Y: y, Z: z}
	spin = momentum.Mul(b.shape.invInertia)
	b.spin = b.axes.Mul(spin).Scale(vec.Sqrt(energy / (momentum.Dot(spin) + 1e-35)))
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

func (b *body) bounds() bounds { return boundsOf(&b.shape.solid, b.pos, &b.axes) }

// path returns a box around all that the body passes through in a step at its present velocity.
func (b *body) path() bounds {
	return b.bounds().grown(b.sweep(b.spin) * dt).swept(b.velocity.Scale(dt))
}

// reach returns a box around everything that a dynamic body may touch in the next step, in which
// gravity moves it by drop.
func (b *body) reach(drop vec.V) bounds {
	return b.bounds().grown(b.margin()/2 + b.sweep(b.spin)*dt).swept(drop.AddScaled(b.velocity, dt))
}
