package model

import (
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Bounds returns the box round the vertices that triangles use.
func (m *Model) Bounds() math32.Box3 {
	low, high := m.localBounds()
	return math32.Box3{Min: low.Add(m.origin).Narrow(), Max: high.Add(m.origin).Narrow()}
}

func (m *Model) localBounds() (low, high vec.Vec) {
	inf := math.Inf(1)
	low, high = vec.Vec{X: inf, Y: inf, Z: inf}, vec.Vec{X: -inf, Y: -inf, Z: -inf}
	for i := range m.Parts {
		positions := m.Parts[i].exact()
		for _, index := range m.Parts[i].Indices {
			p := vec.Widen(positions[index])
			low = vec.Vec{X: min(low.X, p.X), Y: min(low.Y, p.Y), Z: min(low.Z, p.Z)}
			high = vec.Vec{X: max(high.X, p.X), Y: max(high.Y, p.Y), Z: max(high.Z, p.Z)}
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
			sum += mesh.AreaVector(positions, corners).Length()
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
		n += 12*(len(p.Positions)+len(p.local)+len(p.Normals)) + 16*len(p.Tangents) + 8*(len(p.UVs)+len(p.SecondUVs)) + 4*(len(p.Colors)+len(p.Finishes)+len(p.Indices))
	}
	return n
}

// Images returns each image that the model uses, once.
func (m *Model) Images() []*Image {
	var images []*Image
	seen := map[*Image]bool{nil: true}
	for i := range m.Parts {
		for _, texture := range m.Parts[i].Material.textures() {
			if image := texture.Image; !seen[image] {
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
	centre, sides := low.Add(high).Scale(0.5), high.Sub(low)
	scale := 1.0
	if longest := max(sides.X, sides.Y, sides.Z); longest > 0 {
		scale = float64(size) / longest
	}
	for i := range m.Parts {
		p := &m.Parts[i]
		for j, v := range p.exact() {
			p.Positions[j] = vec.Widen(v).Sub(centre).Scale(scale).Narrow()
		}
		p.local = nil
	}
	m.origin = vec.Vec{}
}
