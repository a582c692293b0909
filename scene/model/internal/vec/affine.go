package vec

import (
	"math"

	"github.com/g3n/engine/math32"
)

// Affine is a transform of space: where it takes the three axes and the origin.
type Affine struct{ x, y, z, Shift Vec }

// Identity returns the transform that changes nothing.
func Identity() Affine { return Affine{x: Vec{X: 1}, y: Vec{Y: 1}, z: Vec{Z: 1}} }

// FromMatrix converts a column-major 4x4 matrix.
func FromMatrix(m [16]float64) Affine {
	return Affine{Vec{m[0], m[1], m[2]}, Vec{m[4], m[5], m[6]}, Vec{m[8], m[9], m[10]}, Vec{m[12], m[13], m[14]}}
}

// FromPose scales, then rotates by the quaternion x y z w, then translates.
func FromPose(translation [3]float64, rotation [4]float64, scale [3]float64) Affine {
	axis, w := Vec{rotation[0], rotation[1], rotation[2]}, rotation[3]
	// Like other viewers, this takes the quaternion to be of unit length, as glTF demands.
	rotate := func(v Vec) Vec { return v.Add(axis.Cross(axis.Cross(v).Add(v.Scale(w))).Scale(2)) }
	shift := Vec{translation[0], translation[1], translation[2]}
	return Affine{rotate(Vec{X: scale[0]}), rotate(Vec{Y: scale[1]}), rotate(Vec{Z: scale[2]}), shift}
}

// Direction transforms v without the shift.
func (a *Affine) Direction(v Vec) Vec { return a.x.Scale(v.X).Add(a.y.Scale(v.Y)).Add(a.z.Scale(v.Z)) }

// Point transforms v.
func (a *Affine) Point(v Vec) Vec { return a.Direction(v).Add(a.Shift) }

// Mirrors reports whether a turns a right hand into a left.
func (a *Affine) Mirrors() bool { return a.x.Cross(a.y).Dot(a.z) < 0 }

// Usable reports whether a takes the axes and the origin to usable positions.
func (a Affine) Usable() bool {
	return a.x.Usable() && a.y.Usable() && a.z.Usable() && a.Shift.Usable()
}

// After returns the transform that applies b and then a.
func (a *Affine) After(b Affine) Affine {
	return Affine{a.Direction(b.x), a.Direction(b.y), a.Direction(b.z), a.Point(b.Shift)}
}

// Blend adds weight times b to a.
func (a *Affine) Blend(b *Affine, weight float64) {
	*a = Affine{a.x.Add(b.x.Scale(weight)), a.y.Add(b.y.Scale(weight)), a.z.Add(b.z.Scale(weight)), a.Shift.Add(b.Shift.Scale(weight))}
}

// ForNormals returns the inverse transpose of a but for a positive factor. Unlike an inverse, it
// exists when a flattens an axis.
func (a *Affine) ForNormals() Affine {
	if a.Mirrors() {
		return Affine{x: a.z.Cross(a.y), y: a.x.Cross(a.z), z: a.y.Cross(a.x)}
	}
	return Affine{x: a.y.Cross(a.z), y: a.z.Cross(a.x), z: a.x.Cross(a.y)}
}

// Similarity scales evenly, and then shifts.
func Similarity(scale float64, shift Vec) Affine {
	return Affine{Vec{X: scale}, Vec{Y: scale}, Vec{Z: scale}, shift}
}

// Collapses reports whether a takes all of space to one point.
func (a *Affine) Collapses() bool { return *a == Affine{Shift: a.Shift} }

// Stretch returns the length of the longest axis.
func (a *Affine) Stretch() float64 { return math.Sqrt(max(a.x.Dot(a.x), a.y.Dot(a.y), a.z.Dot(a.z))) }

// Inverse returns what undoes a, unless a all but flattens space.
func (a *Affine) Inverse() (Affine, bool) {
	const flattest = 1e-9
	x, y, z := a.y.Cross(a.z), a.z.Cross(a.x), a.x.Cross(a.y)
	volume, side := z.Dot(a.z), a.Stretch()
	if !(math.Abs(volume) > flattest*side*side*side) {
		return Affine{}, false
	}
	x, y, z = x.Scale(1/volume), y.Scale(1/volume), z.Scale(1/volume)
	inverse := Affine{x: Vec{x.X, y.X, z.X}, y: Vec{x.Y, y.Y, z.Y}, z: Vec{x.Z, y.Z, z.Z}}
	inverse.Shift = inverse.Direction(a.Shift).Scale(-1)
	return inverse, true
}

// Rows rounds a to the three rows of its matrix.
func (a *Affine) Rows() [3]math32.Vector4 {
	row := func(x, y, z, w float64) math32.Vector4 {
		return math32.Vector4{X: float32(x), Y: float32(y), Z: float32(z), W: float32(w)}
	}
	return [...]math32.Vector4{row(a.x.X, a.y.X, a.z.X, a.Shift.X), row(a.x.Y, a.y.Y, a.z.Y, a.Shift.Y), row(a.x.Z, a.y.Z, a.z.Z, a.Shift.Z)}
}
