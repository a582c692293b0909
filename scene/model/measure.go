package model

import (
	"math"
	"slices"

	"github.com/g3n/engine/math32"
)

// Bounds returns the box round the vertices that triangles use.
func (m *Model) Bounds() math32.Box3 {
	low, high := m.localBounds()
	return math32.Box3{Min: low.add(m.origin).narrow(), Max: high.add(m.origin).narrow()}
}

func (m *Model) localBounds() (low, high vec) {
	inf := math.Inf(1)
	low, high = vec{inf, inf, inf}, vec{-inf, -inf, -inf}
	for i := range m.Parts {
		positions := m.Parts[i].exact()
		for _, index := range m.Parts[i].Indices {
			p := widen(positions[index])
			low = vec{min(low.x, p.x), min(low.y, p.y), min(low.z, p.z)}
			high = vec{max(high.x, p.x), max(high.y, p.y), max(high.z, p.z)}
		}
	}
	return low, high
}

// exact returns the part's positions measured from the model's origin.
func (p *Part) exact() []math32.Vector3 {
	if p.local != nil {
		return p.local
	}
	return p.Positions
}

// Area returns the summed area of the triangles.
func (m *Model) Area() float64 {
	sum := 0.0
	for i := range m.Parts {
		positions := m.Parts[i].exact()
		for corners := range slices.Chunk(m.Parts[i].Indices, 3) {
			sum += areaVector(positions, corners).length()
		}
	}
	return sum / 2
}

// Triangles returns the number of triangles.
func (m *Model) Triangles() int {
	n := 0
	for i := range m.Parts {
		n += len(m.Parts[i].Indices) / 3
	}
	return n
}

// Bytes returns the size of the mesh data. Images are not counted.
func (m *Model) Bytes() int {
	n := 0
	for i := range m.Parts {
		p := &m.Parts[i]
		n += 12*(len(p.Positions)+len(p.local)+len(p.Normals)) + 8*len(p.UVs) + 4*(len(p.Colors)+len(p.Indices))
	}
	return n
}

// Images returns each image that the model uses, once.
func (m *Model) Images() []*Image {
	var images []*Image
	seen := map[*Image]bool{nil: true}
	for i := range m.Parts {
		material := &m.Parts[i].Material
		for _, image := range [...]*Image{material.Texture.Image, material.EmissiveTexture.Image} {
			if !seen[image] {
				seen[image] = true
				images = append(images, image)
			}
		}
	}
	return images
}

// Fit centres the bounds on the origin and scales their longest side to size, which must be positive.
func (m *Model) Fit(size float32) {
	low, high := m.localBounds()
	centre, sides := low.add(high).scale(0.5), high.sub(low)
	scale := 1.0
	if longest := max(sides.x, sides.y, sides.z); longest > 0 {
		scale = float64(size) / longest
	}
	for i := range m.Parts {
		p := &m.Parts[i]
		for j, v := range p.exact() {
			p.Positions[j] = widen(v).sub(centre).scale(scale).narrow()
		}
		p.local = nil
	}
	m.origin = vec{}
}
