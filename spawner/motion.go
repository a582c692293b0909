package spawner

import "github.com/g3n/engine/math32"

const (
	gravity = 9.81 // m/s²
	dt      = 1.0 / StepsPerSecond
)

// Motion is how fast an object moves, in m/s, and turns about each axis of the world, in rad/s.
type Motion struct{ Velocity, Spin math32.Vector3 }

// Ground is what flying objects bounce on.
type Ground struct {
	Height      float32 // of an object's centre when it touches
	Restitution float32 // share of the vertical speed that a bounce keeps
}

// Fly returns an object's position and rotation one step later, under gravity.
func (m *Motion) Fly(p math32.Vector3, q math32.Quaternion, ground Ground) (math32.Vector3, math32.Quaternion) {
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
