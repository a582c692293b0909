package scene

import (
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"
)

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

// Transform is a pose and a scale. A negative scale mirrors the object, and one of all zeros hides it.
type Transform struct {
	Pose
	Scale math32.Vector3
}

func transformOf(n *core.Node) Transform {
	return Transform{Pose{n.Position(), n.Quaternion()}, n.Scale()}
}

func setTransform(n *core.Node, t *Transform) {
	n.SetPositionVec(&t.Position)
	n.SetScaleVec(&t.Scale)
	setRotation(n, t.Rotation)
}

// setRotation leaves a node alone that has the rotation already: once g3n is given a quaternion, it
// answers with other Euler angles than it was told.
func setRotation(n *core.Node, q math32.Quaternion) {
	if q != n.Quaternion() {
		n.SetQuaternionQuat(&q)
	}
}

// place puts a new life at a pose. One with no rotation leaves the node turned as it is.
func place(n *core.Node, at *Pose) {
	if n.SetPositionVec(&at.Position); !at.unset() {
		setRotation(n, at.Rotation)
	}
}

// Color is the colour of one object, as 0xRRGGBB in sRGB. It multiplies the model's own colours.
type Color uint32

// White shows a model as it is. Every life starts with it.
const White Color = 0xffffff

// Glowing returns the colour with a glow, which fades the lit result to white, for a flash.
func (c Color) Glowing(glow uint8) Color { return c&White | Color(glow)<<24 }

// Glow returns the colour's glow, from 0 for none to 255 for pure white.
func (c Color) Glow() uint8 { return uint8(c >> 24) }

// Entity is all that is needed to draw one object.
type Entity struct {
	Pose
	Scale math32.Vector3 // zero hides it
	Color Color
}
