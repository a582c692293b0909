package spawner

import (
	"math"

	"github.com/g3n/engine/math32"
)

const gravity = 9.81 // m/s²

// Motion is how fast an object moves, in m/s, and turns about each axis of the world, in rad/s.
type Motion struct{ Velocity, Spin math32.Vector3 }

// Ground is what flying objects bounce on.
type Ground struct {
	Height      float32 // of an object's centre when it touches
	Restitution float32 // share of the vertical speed that a bounce keeps
}

// Fly returns an object's position and rotation one [Step] later, under gravity. Call it once for
// each step that a [Clock] gives. Where time comes a frame at a time, use [Motion.FlyFor].
func (m *Motion) Fly(p math32.Vector3, q math32.Quaternion, ground Ground) (math32.Vector3, math32.Quaternion) {
	const dt = 1.0 / StepsPerSecond
	vy := m.Velocity.Y - gravity*dt
	y := p.Y + vy*dt
	if y < ground.Height {
		if y = ground.Height; vy < 0 {
			vy *= -ground.Restitution
		}
	}
	m.Velocity.Y = vy
	p.X, p.Y, p.Z = p.X+m.Velocity.X*dt, y, p.Z+m.Velocity.Z*dt

	// q becomes (spin × dt/2, 1) × q, normalised.
	a, b, c := m.Spin.X*(dt/2), m.Spin.Y*(dt/2), m.Spin.Z*(dt/2)
	qx := q.X + a*q.W + (b*q.Z - c*q.Y)
	qy := q.Y + b*q.W + (c*q.X - a*q.Z)
	qz := q.Z + c*q.W + (a*q.Y - b*q.X)
	qw := q.W - a*q.X - (b*q.Y + c*q.Z)
	k := 1 / math32.Sqrt((qx*qx+qy*qy)+(qz*qz+qw*qw))
	return p, math32.Quaternion{X: qx * k, Y: qy * k, Z: qz * k, W: qw * k}
}

// FlyFor returns an object's position and rotation dt seconds later, as a pool's task is given them.
// It follows the exact arcs and bounces, so the path is the same at any frame rate. [Motion.Fly] is
// faster, and falls about 8 cm further in each second of flight.
func (m *Motion) FlyFor(p math32.Vector3, q math32.Quaternion, ground Ground, dt float32) (math32.Vector3, math32.Quaternion) {
	if !(dt > 0) {
		return p, q
	}
	height, vy := fall(float64(max(p.Y-ground.Height, 0)), float64(m.Velocity.Y), float64(ground.Restitution), float64(dt))
	m.Velocity.Y = float32(vy)
	p = math32.Vector3{X: p.X + m.Velocity.X*dt, Y: ground.Height + float32(height), Z: p.Z + m.Velocity.Z*dt}

	if speed := m.Spin.Length(); speed > 0 {
		sin, cos := math.Sincos(float64(speed) * float64(dt) / 2)
		k := float32(sin) / speed
		turn := math32.Quaternion{X: m.Spin.X * k, Y: m.Spin.Y * k, Z: m.Spin.Z * k, W: float32(cos)}
		q = *turn.Multiply(&q).Normalize()
	}
	return p, q
}

// fall returns the height above the ground and the upward speed after dt seconds.
func fall(height, speed, restitution, dt float64) (float64, float64) {
	// Bounces grow shorter without end, so a slow one is the last. The rest take 10 ms or more each.
	const slowest, mostBounces = 0.05, 10_000
	for range mostBounces {
		impact := math.Sqrt(speed*speed + 2*gravity*height)
		airborne := (speed + impact) / gravity
		if dt < airborne {
			return max(height+(speed-gravity*dt/2)*dt, 0), speed - gravity*dt
		}
		if height, speed, dt = 0, impact*restitution, dt-airborne; !(speed >= slowest) {
			return 0, 0
		}
	}
	return height, speed
}
