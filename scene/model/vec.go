package model

import (
	"math"

	"github.com/g3n/engine/math32"
)

// vec is a point or direction in float64, in which no product of float32 coordinates overflows.
type vec struct{ x, y, z float64 }

func widen(v math32.Vector3) vec { return vec{float64(v.X), float64(v.Y), float64(v.Z)} }

func (a vec) narrow() math32.Vector3 {
	return math32.Vector3{X: float32(a.x), Y: float32(a.y), Z: float32(a.z)}
}

func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) scale(s float64) vec { return vec{a.x * s, a.y * s, a.z * s} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }

func (a vec) cross(b vec) vec {
	return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// unit returns a's direction, or zero if it has none.
func (a vec) unit() vec {
	if l := a.length(); l > 0 && l <= math.MaxFloat64 {
		return vec{a.x / l, a.y / l, a.z / l}
	}
	return vec{}
}

// areaVector returns the normal of a triangle, twice as long as the triangle's area.
func areaVector(positions []math32.Vector3, corners []uint32) vec {
	a := widen(positions[corners[0]])
	return widen(positions[corners[1]]).sub(a).cross(widen(positions[corners[2]]).sub(a))
}

// usable reports whether a is a position that a model may have. NaN is not.
func (a vec) usable() bool {
	return math.Abs(a.x) <= maxCoordinate && math.Abs(a.y) <= maxCoordinate && math.Abs(a.z) <= maxCoordinate
}

// unusable returns the error for a position that is not usable.
func (a vec) unusable() error {
	return damaged("the position (%g, %g, %g) is not finite or is beyond %g", a.x, a.y, a.z, maxCoordinate)
}

// far reports whether a is where a float32 steps by more than a thousandth.
func (a vec) far() bool {
	const distance = 1 << 14
	return math.Abs(a.x) >= distance || math.Abs(a.y) >= distance || math.Abs(a.z) >= distance
}

// originNear returns the origin for a model that has a point at a: zero, unless that is far away.
func originNear(a vec) vec {
	if !a.far() {
		return vec{}
	}
	return widen(a.narrow())
}
