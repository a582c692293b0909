// Package radiance prepares the light that comes from all round for surfaces of every roughness. It calls no GL.
package radiance

import (
	"math"

	"github.com/g3n/engine/math32"
)

type vector = math32.Vector3 // a direction, or a linear colour

// A map has Layers nets of Side × Side texels, for roughnesses that rise evenly from 0 to 1.
const (
	Side   = 129
	Layers = 6
)

// Map is the light from each direction, scaled so that its mean luminance is 1.
type Map struct {
	// A white matte surface has about the colour Mean plus the Slope of its normal.
	Mean  vector
	slope [3]vector

	layers [Layers]net
}

func newMap(light func(direction vector) vector) *Map {
	sharp := newNet(Side, light)
	soft := sharp.halved() // whose texels are as wide as the lobe of a roughness of 0.2
	coarse := soft.halved()
	coarsest := coarse.halved()
	m := &Map{layers: [Layers]net{sharp, soft, coarse.blurred(0.4), coarsest.blurred(0.6), coarsest.blurred(0.8), coarsest.blurred(1)}}

	var all float32
	for _, s := range coarse.sources() {
		all += s.angle
		m.Mean = plus(m.Mean, s.light, s.angle)
		for axis := range m.slope {
			m.slope[axis] = plus(m.slope[axis], s.light, 2*s.angle*s.direction.Component(axis))
		}
	}
	scale := 1 / max(m.Mean.Dot(&vector{X: 0.2126, Y: 0.7152, Z: 0.0722}), 1e-9)
	m.Mean.MultiplyScalar(scale)
	for axis := range m.slope {
		m.slope[axis].MultiplyScalar(scale)
	}
	for _, layer := range m.layers {
		for i := range layer.texels {
			layer.texels[i].MultiplyScalar(scale * all)
		}
	}
	return m
}

// Slope returns what facing in a direction adds to the Mean.
func (m *Map) Slope(direction math32.Vector3) math32.Vector3 {
	return plus(plus(plus(vector{}, m.slope[0], direction.X), m.slope[1], direction.Y), m.slope[2], direction.Z)
}

// Texels returns the rows of all layers.
func (m *Map) Texels() []math32.Vector3 {
	texels := make([]vector, 0, Side*Side*Layers)
	for _, layer := range m.layers {
		step := float32(layer.side-1) / (Side - 1)
		for y := range Side {
			for x := range Side {
				texels = append(texels, layer.between(float32(x)*step, float32(y)*step))
			}
		}
	}
	return texels
}

// Linear decodes one channel of an sRGB colour.
func Linear(c float32) float32 {
	if c <= 0.04045 {
		return c / 12.92
	}
	return float32(math.Pow((float64(c)+0.055)/1.055, 2.4))
}

func plus(a, b vector, scale float32) vector {
	return vector{X: a.X + b.X*scale, Y: a.Y + b.Y*scale, Z: a.Z + b.Z*scale}
}
