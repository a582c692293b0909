// Package vec holds points, directions and affine transforms in float64.
package vec

import (
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/report"
)

// Vec is a point or direction in float64, in which no product of float32 coordinates overflows.
type Vec struct{ X, Y, Z float64 }

// Widen converts from float32.
func Widen(v math32.Vector3) Vec { return Vec{float64(v.X), float64(v.Y), float64(v.Z)} }

// Narrow rounds to float32.
func (a Vec) Narrow() math32.Vector3 {
	return math32.Vector3{X: float32(a.X), Y: float32(a.Y), Z: float32(a.Z)}
}

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale returns a times s.
func (a Vec) Scale(s float64) Vec { return Vec{a.X * s, a.Y * s, a.Z * s} }

// Dot returns the dot product.
func (a Vec) Dot(b Vec) float64 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Length returns the distance from the origin.
func (a Vec) Length() float64 { return math.Sqrt(a.Dot(a)) }

// Cross returns the cross product.
func (a Vec) Cross(b Vec) Vec {
	return Vec{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// Unit returns a's direction, or zero if it has none.
func (a Vec) Unit() Vec {
	if l := a.Length(); l > 0 && l <= math.MaxFloat64 {
		return Vec{a.X / l, a.Y / l, a.Z / l}
	}
	return Vec{}
}

// Usable reports whether a is a position that a model may have. NaN is not.
func (a Vec) Usable() bool {
	return math.Abs(a.X) <= limit.Coordinate && math.Abs(a.Y) <= limit.Coordinate && math.Abs(a.Z) <= limit.Coordinate
}

// Unusable returns the error for a position that is not usable.
func (a Vec) Unusable() error {
	return report.Damaged("the position (%g, %g, %g) is not finite or is beyond %g", a.X, a.Y, a.Z, limit.Coordinate)
}

// Far reports whether a is where a float32 steps by more than a thousandth.
func (a Vec) Far() bool {
	const distance = 1 << 14
	return math.Abs(a.X) >= distance || math.Abs(a.Y) >= distance || math.Abs(a.Z) >= distance
}

// OriginNear returns the origin for a model that has a point at a: zero, unless that is far away.
func OriginNear(a Vec) Vec {
	if !a.Far() {
		return Vec{}
	}
	return Widen(a.Narrow())
}
