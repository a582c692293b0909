package model

import (
	"math"

	"github.com/g3n/engine/math32"
)

// affine is a transform of space: where it takes the three axes and the origin.
type affine struct{ x, y, z, shift vec }

func identity() affine { return affine{x: vec{x: 1}, y: vec{y: 1}, z: vec{z: 1}} }

// fromMatrix converts a column-major 4x4 matrix.
func fromMatrix(m [16]float64) affine {
	return affine{vec{m[0], m[1], m[2]}, vec{m[4], m[5], m[6]}, vec{m[8], m[9], m[10]}, vec{m[12], m[13], m[14]}}
}

// fromPose scales, then rotates by the quaternion x y z w, then translates.
func fromPose(translation [3]float64, rotation [4]float64, scale [3]float64) affine {
	axis, w := vec{rotation[0], rotation[1], rotation[2]}, rotation[3]
	// Like other viewers, this takes the quaternion to be of unit length, as glTF demands.
	rotate := func(v vec) vec { return v.add(axis.cross(axis.cross(v).add(v.scale(w))).scale(2)) }
	shift := vec{translation[0], translation[1], translation[2]}
	return affine{rotate(vec{x: scale[0]}), rotate(vec{y: scale[1]}), rotate(vec{z: scale[2]}), shift}
}

func (a *affine) direction(v vec) vec { return a.x.scale(v.x).add(a.y.scale(v.y)).add(a.z.scale(v.z)) }
func (a *affine) point(v vec) vec     { return a.direction(v).add(a.shift) }
func (a *affine) mirrors() bool       { return a.x.cross(a.y).dot(a.z) < 0 }

// after returns the transform that applies b and then a.
func (a *affine) after(b affine) affine {
	return affine{a.direction(b.x), a.direction(b.y), a.direction(b.z), a.point(b.shift)}
}

// blend adds weight times b to a.
func (a *affine) blend(b *affine, weight float64) {
	*a = affine{a.x.add(b.x.scale(weight)), a.y.add(b.y.scale(weight)), a.z.add(b.z.scale(weight)), a.shift.add(b.shift.scale(weight))}
}

// forNormals returns the inverse transpose of a but for a positive factor. Unlike an inverse, it
// exists when a flattens an axis.
func (a *affine) forNormals() affine {
	if a.mirrors() {
		return affine{x: a.z.cross(a.y), y: a.x.cross(a.z), z: a.y.cross(a.x)}
	}
	return affine{x: a.y.cross(a.z), y: a.z.cross(a.x), z: a.x.cross(a.y)}
}

// uvMap takes a file's texture coordinates to those of a Part. Each row gives one coordinate.
type uvMap [2][3]float64

// apply maps (u, v). Exporters write NaN for a face that was never unwrapped, which becomes 0.
func (m *uvMap) apply(u, v float64) math32.Vector2 {
	u, v = m[0][0]*u+m[0][1]*v+m[0][2], m[1][0]*u+m[1][1]*v+m[1][2]
	if math.Abs(u) <= maxCoordinate && math.Abs(v) <= maxCoordinate {
		return math32.Vector2{X: float32(u), Y: float32(v)}
	}
	return math32.Vector2{}
}
