// Package rgb converts the colours of model files.
package rgb

import (
	"math"

	"github.com/g3n/engine/math32"
)

// Saturate clamps x to [0, 1], and takes NaN to 0.
func Saturate(x float64) float64 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

// ToSRGB encodes a linear intensity.
func ToSRGB(linear float64) float64 {
	switch {
	case linear >= 1:
		return 1
	case linear > 0.0031308:
		return 1.055*math.Pow(linear, 1/2.4) - 0.055
	}
	return 12.92 * Saturate(linear)
}

// Color is a colour from a file, in whichever space the file uses.
type Color [3]float64

// Grey returns the colour whose channels are all level.
func Grey(level float64) Color { return Color{level, level, level} }

// FromXYZ returns the linear colour, with sRGB's primaries, of one in CIE XYZ.
func FromXYZ(c Color) Color {
	x, y, z := c[0], c[1], c[2]
	return Color{3.2406*x - 1.5372*y - 0.4986*z, -0.9689*x + 1.8758*y + 0.0415*z, 0.0557*x - 0.2040*y + 1.0570*z}
}

// Times scales each channel.
func (c Color) Times(k float64) Color { return Color{c[0] * k, c[1] * k, c[2] * k} }

// ToSRGB encodes a linear colour.
func (c Color) ToSRGB() Color { return Color{ToSRGB(c[0]), ToSRGB(c[1]), ToSRGB(c[2])} }

// InBytes reports whether a colour is too bright to be on a scale of 1, so is on one of 255.
func (c Color) InBytes() bool { return max(c[0], c[1], c[2]) >= 2 }

// Color returns c, clamped, as g3n's type.
func (c Color) Color() math32.Color {
	return math32.Color{R: float32(Saturate(c[0])), G: float32(Saturate(c[1])), B: float32(Saturate(c[2]))}
}

// Color4 returns c and alpha, clamped, as g3n's type.
func (c Color) Color4(alpha float64) math32.Color4 {
	opaque := c.Color()
	return math32.Color4{R: opaque.R, G: opaque.G, B: opaque.B, A: float32(Saturate(alpha))}
}

// Bytes returns c and alpha, clamped, on a scale of 255.
func (c Color) Bytes(alpha float64) [4]uint8 {
	toByte := func(x float64) uint8 { return uint8(Saturate(x)*255 + 0.5) }
	return [4]uint8{toByte(c[0]), toByte(c[1]), toByte(c[2]), toByte(alpha)}
}

// White returns opaque white.
func White() [4]uint8 { return [4]uint8{255, 255, 255, 255} }

// From555 unpacks five bits a channel, with blue lowest.
func From555(packed uint16) [4]uint8 {
	return Color{float64(packed >> 10 & 31), float64(packed >> 5 & 31), float64(packed & 31)}.Times(1.0 / 31).Bytes(1)
}
