// Package vec is 3D arithmetic on values. The compiler keeps these in registers, which it cannot do
// for math32, whose methods work through pointers. The types convert to math32's for free.
package vec

import "math"

// V is a vector.
type V struct{ X, Y, Z float32 }

// Axis returns the unit vector along axis 0, 1 or 2.
func Axis(i int) V { return V{float32((i - 1) >> 1 & 1), float32(i & 1), float32(i >> 1)} }

// Splat returns the vector whose components are all s.
func Splat(s float32) V { return V{s, s, s} }

// Array returns the components, for indexing.
func (a V) Array() [3]float32 { return [3]float32{a.X, a.Y, a.Z} }

// Add returns a + b.
func (a V) Add(b V) V { return V{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a V) Sub(b V) V { return V{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns -a.
func (a V) Neg() V { return V{-a.X, -a.Y, -a.Z} }

// Scale returns a·s.
func (a V) Scale(s float32) V { return V{a.X * s, a.Y * s, a.Z * s} }

// AddScaled returns a + b·s.
func (a V) AddScaled(b V, s float32) V { return V{a.X + b.X*s, a.Y + b.Y*s, a.Z + b.Z*s} }

// Mul multiplies component by component.
func (a V) Mul(b V) V { return V{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }

// Div divides component by component.
func (a V) Div(b V) V { return V{a.X / b.X, a.Y / b.Y, a.Z / b.Z} }

// Dot returns the scalar product.
func (a V) Dot(b V) float32 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Cross returns the vector product.
func (a V) Cross(b V) V { return V{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X} }

// Len2 returns the squared length.
func (a V) Len2() float32 { return a.X*a.X + a.Y*a.Y + a.Z*a.Z }

// Len returns the length.
func (a V) Len() float32 { return Sqrt(a.Len2()) }

// Unit returns a with length 1. A vector too short to have a direction gives the y axis.
func (a V) Unit() V {
	if l2 := a.Len2(); l2 > 1e-35 {
		return a.Scale(1 / Sqrt(l2))
	}
	return V{Y: 1}
}

// Limit shortens a to the given length if it is longer.
func (a V) Limit(length float32) V {
	if l2 := a.Len2(); l2 > length*length {
		return a.Scale(length / Sqrt(l2))
	}
	return a
}

// Abs returns the magnitudes of the components.
func (a V) Abs() V { return V{Abs(a.X), Abs(a.Y), Abs(a.Z)} }

// Min returns the lesser of each pair of components.
func (a V) Min(b V) V { return V{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max returns the greater of each pair of components.
func (a V) Max(b V) V { return V{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// Least returns the least component.
func (a V) Least() float32 { return min(a.X, a.Y, a.Z) }

// Greatest returns the greatest component.
func (a V) Greatest() float32 { return -min(-a.X, -a.Y, -a.Z) }

// AnyNegative returns 1 if any component has its sign bit set, and otherwise 0.
func (a V) AnyNegative() int { return Negative(a.X) | Negative(a.Y) | Negative(a.Z) }

// Tangents returns unit vectors s and t with s × t = a, for a unit vector a.
func (a V) Tangents() (s, t V) {
	sign := Sign(a.Z)
	k := -1 / (sign + a.Z)
	xy := a.X * a.Y * k
	return V{1 + sign*a.X*a.X*k, sign * xy, -sign * a.X}, V{xy, sign + a.Y*a.Y*k, -a.Y}
}

const signBit = 1 << 31

// Sqrt returns the square root.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Abs returns the magnitude.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ signBit) }

// Sign returns -1 if the sign bit of x is set, and otherwise 1.
func Sign(x float32) float32 {
	const one = 0x3f800000
	return math.Float32frombits(math.Float32bits(x)&signBit | one)
}

// Negative returns 1 if the sign bit of x is set, and otherwise 0, for counting without branches.
func Negative(x float32) int { return int(math.Float32bits(x) >> 31) }
