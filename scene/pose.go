package scene

import "github.com/g3n/engine/math32"

// Pose is a place and a rotation, relative to the pool. The zero value is the origin, unrotated.
type Pose struct {
	Position math32.Vector3
	Rotation math32.Quaternion
}

// At returns the unrotated pose at a point.
func At(x, y, z float32) Pose { return Pose{Position: math32.Vector3{X: x, Y: y, Z: z}} }

// unset reports a rotation of all zeros, which no real one is.
func (p *Pose) unset() bool { return p.Rotation == math32.Quaternion{} }

func (p Pose) orUnrotated() Pose {
	if p.unset() {
		p.Rotation.W = 1
	}
	return p
}

// blend sets p to share t, under 1, of the way from an earlier pose to the present one, which may be
// p itself. A life that has no earlier pose stays where it is.
func (p *Pose) blend(earlier, now *Pose, t float32) {
	if earlier.unset() {
		*p = *now
		return
	}
	from, to, back := earlier.Position, now.Position, 1-t
	p.Position = math32.Vector3{X: to.X + (from.X-to.X)*back, Y: to.Y + (from.Y-to.Y)*back, Z: to.Z + (from.Z-to.Z)*back}
	e, q := earlier.Rotation, now.Rotation
	if (q.X*e.X+q.Y*e.Y)+(q.Z*e.Z+q.W*e.W) < 0 { // q and -q are one rotation: take the short way
		back = -back
	}
	x, y, z, w := q.X*t+e.X*back, q.Y*t+e.Y*back, q.Z*t+e.Z*back, q.W*t+e.W*back
	k := 1 / math32.Sqrt((x*x+y*y)+(z*z+w*w))
	p.Rotation = math32.Quaternion{X: x * k, Y: y * k, Z: z * k, W: w * k}
}

// Color is the colour of one object, as 0xRRGGBB in sRGB. It multiplies the model's own colours.
type Color uint32

// White shows a model as it is. Every life starts with it.
const White Color = 0xffffff

// Glowing returns the colour with a glow, which fades the lit result to white, for a flash.
func (c Color) Glowing(glow uint8) Color { return c&White | Color(glow)<<24 }

// Glow returns the colour's glow, from 0 for none to 255 for pure white.
func (c Color) Glow() uint8 { return uint8(c >> 24) }

// Entity is all that is needed to draw one object, laid out as the GPU reads it.
type Entity struct {
	Pose
	Scale math32.Vector3 // zero hides it
	Color Color
}
