package model

import (
	"math"
	"slices"

	"github.com/g3n/engine/math32"
)

// saturate clamps x to [0, 1], and takes NaN to 0.
func saturate(x float64) float64 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

// toSRGB encodes a linear intensity.
func toSRGB(linear float64) float64 {
	switch {
	case linear >= 1:
		return 1
	case linear > 0.0031308:
		return 1.055*math.Pow(linear, 1/2.4) - 0.055
	}
	return 12.92 * saturate(linear)
}

// rgb is a colour from a file, in whichever space the file uses.
type rgb [3]float64

func grey(level float64) rgb { return rgb{level, level, level} }

func (c rgb) times(k float64) rgb { return rgb{c[0] * k, c[1] * k, c[2] * k} }
func (c rgb) toSRGB() rgb         { return rgb{toSRGB(c[0]), toSRGB(c[1]), toSRGB(c[2])} }

// inBytes reports whether a colour is too bright to be on a scale of 1, so is on one of 255.
func (c rgb) inBytes() bool { return max(c[0], c[1], c[2]) >= 2 }

func (c rgb) color() math32.Color {
	return math32.Color{R: float32(saturate(c[0])), G: float32(saturate(c[1])), B: float32(saturate(c[2]))}
}

func (c rgb) color4(alpha float64) math32.Color4 {
	opaque := c.color()
	return math32.Color4{R: opaque.R, G: opaque.G, B: opaque.B, A: float32(saturate(alpha))}
}

func (c rgb) bytes(alpha float64) [4]uint8 {
	toByte := func(x float64) uint8 { return uint8(saturate(x)*255 + 0.5) }
	return [4]uint8{toByte(c[0]), toByte(c[1]), toByte(c[2]), toByte(alpha)}
}

func white() [4]uint8 { return [4]uint8{255, 255, 255, 255} }

// fromRGB555 unpacks five bits a channel, with blue lowest.
func fromRGB555(packed uint16) [4]uint8 {
	return rgb{float64(packed >> 10 & 31), float64(packed >> 5 & 31), float64(packed & 31)}.times(1.0 / 31).bytes(1)
}

// paint gathers colours whose channels run to 1 or, in some files, to 255. Which it is shows only
// at the end, so it keeps both readings.
type paint struct {
	pile[[2][4]uint8]
	reading int // 1 once a channel has been too large for the first
}

func (p *paint) add(c rgb) {
	if c.inBytes() {
		p.reading = 1
	}
	p.push([2][4]uint8{c.bytes(1), c.times(1.0 / 255).bytes(1)})
}

func (p *paint) addBlank() { p.push([2][4]uint8{white(), white()}) }

// bytes returns nil if there are no colours, or else n of them, with white for those missing.
func (p *paint) bytes(n int) [][4]uint8 {
	if p.len() == 0 {
		return nil
	}
	colors := slices.Repeat([][4]uint8{white()}, n)
	for i := range min(n, p.len()) {
		colors[i] = p.at(i)[p.reading]
	}
	return colors
}

func varies(colors [][4]uint8) bool {
	return slices.ContainsFunc(colors, func(c [4]uint8) bool { return c != colors[0] })
}
