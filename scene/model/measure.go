package model

import (
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Bounds returns the box round the vertices that triangles use.
func (m *Model) Bounds() math32.Box3 {
	box := m.localBounds()
	return math32.Box3{Min: box.Low.Add(m.origin).Narrow(), Max: box.High.Add(m.origin).Narrow()}
}

func (m *Model) localBounds() vec.Box {
	box := vec.EmptyBox()
	for i := range m.Parts {
		positions := m.Parts[i].exact()
		for _, index := range m.Parts[i].Indices {
			p := vec.Widen(positions[index])
			box.Low, box.High = box.Low.Min(p), box.High.Max(p)
		}
	}
	return box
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

// Bytes returns the size of the mesh data and skins. Images and clips are not counted.
func (m *Model) Bytes() int {
	n := 0
	for i := range m.Parts {
		p := &m.Parts[i]
		n += 12*(len(p.Positions)+len(p.local)+len(p.Normals)) + 16*len(p.Tangents) + 8*(len(p.UVs)+len(p.SecondUVs)) + 4*(len(p.Colors)+len(p.Finishes)+len(p.Indices))
	}
	return n + m.skinBytes()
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
// The bounds are those of the rest pose, and the rig follows.
func (m *Model) Fit(size float32) {
	box := m.localBounds()
	centre, scale := box.Centre(), 1.0
	if longest := box.Longest(); longest > 0 {
		scale = float64(size) / longest
	}
	for i := range m.Parts {
		p := &m.Parts[i]
		for j, v := range p.exact() {
			p.Positions[j] = vec.Widen(v).Sub(centre).Scale(scale).Narrow()
		}
		if p.local = nil; p.Skin != nil {
			rig.FitSkin(p.Skin, centre, scale)
		}
	}
	if m.Rig != nil {
		m.Rig.exact.Fit(centre, scale)
		m.Rig.origin = vec.Vec{}
	}
	m.origin = vec.Vec{}
}
