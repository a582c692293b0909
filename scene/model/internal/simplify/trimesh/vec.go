package trimesh

import "math"

// Vec is a position, a direction, or red, green and blue.
type Vec struct{ X, Y, Z float32 }

// Grey returns the vector whose components are all v.
func Grey(v float32) Vec { return Vec{v, v, v} }

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Mul multiplies component by component.
func (a Vec) Mul(b Vec) Vec { return Vec{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }

// Scale returns s times a.
func (a Vec) Scale(s float32) Vec { return Vec{a.X * s, a.Y * s, a.Z * s} }

// AddScaled returns a plus s times b.
func (a Vec) AddScaled(b Vec, s float32) Vec { return Vec{a.X + b.X*s, a.Y + b.Y*s, a.Z + b.Z*s} }

// Dot returns the scalar product.
func (a Vec) Dot(b Vec) float32 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Cross returns the vector product.
func (a Vec) Cross(b Vec) Vec { return Vec{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X} }

// Length returns the Euclidean length.
func (a Vec) Length() float32 { return Sqrt(a.Dot(a)) }

// Sum returns the sum of the components' magnitudes.
func (a Vec) Sum() float32 { return Abs(a.X) + Abs(a.Y) + Abs(a.Z) }

// Unit returns a at length 1, or zero if a is zero.
func (a Vec) Unit() Vec { return a.Scale(1 / (a.Length() + 1e-30)) }

// Min returns the lesser of each pair of components.
func (a Vec) Min(b Vec) Vec { return Vec{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max returns the greater of each pair of components.
func (a Vec) Max(b Vec) Vec { return Vec{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// Array returns the components.
func (a Vec) Array() [3]float32 { return [3]float32{a.X, a.Y, a.Z} }

// Sqrt returns the square root.
func Sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// Abs returns the magnitude.
func Abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// Color is sRGB and alpha, from 0 to 1.
type Color struct {
	RGB Vec
	A   float32
}

// ColorOf widens four bytes.
func ColorOf(c [4]uint8) Color {
	const unit = 1.0 / 255
	return Color{Vec{float32(c[0]) * unit, float32(c[1]) * unit, float32(c[2]) * unit}, float32(c[3]) * unit}
}

// Bytes rounds the colour, clamped to its range.
func (c Color) Bytes() [4]uint8 {
	round := func(v float32) uint8 { return uint8(min(max(v, 0), 1)*255 + 0.5) }
	return [4]uint8{round(c.RGB.X), round(c.RGB.Y), round(c.RGB.Z), round(c.A)}
}

// Clamped returns the nearest colour that is in range.
func (c Color) Clamped() Color { return Color{c.RGB.Max(Vec{}).Min(Grey(1)), min(max(c.A, 0), 1)} }

// Mul multiplies channel by channel.
func (c Color) Mul(d Color) Color { return Color{c.RGB.Mul(d.RGB), c.A * d.A} }

// Scale returns s times c.
func (c Color) Scale(s float32) Color { return Color{c.RGB.Scale(s), c.A * s} }

// AddScaled returns c plus s times d.
func (c Color) AddScaled(d Color, s float32) Color {
	return Color{Vec{c.RGB.X + d.RGB.X*s, c.RGB.Y + d.RGB.Y*s, c.RGB.Z + d.RGB.Z*s}, c.A + d.A*s}
}

// Distance returns the sum of the channels' differences.
func (c Color) Distance(d Color) float32 { return c.RGB.Sub(d.RGB).Sum() + Abs(c.A-d.A) }
