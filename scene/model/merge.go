package model

import (
	"fmt"
	"slices"

	"github.com/g3n/engine/math32"
)

// piece is one use of some triangles. Pieces may share a part.
type piece struct {
	part      *Part
	transform affine // to the model's space, measured from the loader's origin
}

// merge bakes the pieces into one part for each distinct material, in the order of first use.
func (l *loader) merge() (*Model, error) {
	var groups [][]*piece
	groupOf := map[Material]int{}
	for i := range l.pieces {
		material := l.pieces[i].part.Material
		group, ok := groupOf[material]
		if !ok {
			group, groupOf[material], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[group] = append(groups[group], &l.pieces[i])
	}
	m := &Model{Parts: make([]Part, len(groups)), origin: l.origin}
	for i, group := range groups {
		m.Parts[i] = bake(group)
		if err := m.Parts[i].moveTo(l.origin); err != nil {
			return nil, fmt.Errorf("after its transforms: %w", err)
		}
	}
	if !slices.ContainsFunc(m.Parts, hasArea) {
		return nil, noTriangles("only faces without area")
	}
	return m, nil
}

// bake joins pieces of one material.
func bake(group []*piece) Part {
	if only := group[0]; len(group) == 1 { // nothing else uses its part, so it need not be copied
		transformPart(&only.transform, only.part.Positions, only.part.Normals, only.part.Indices)
		return *only.part
	}
	vertices, indices, colored := 0, 0, false
	for _, p := range group {
		vertices, indices = vertices+len(p.part.Positions), indices+len(p.part.Indices)
		colored = colored || p.part.Colors != nil
	}
	all := Part{
		Positions: make([]math32.Vector3, 0, vertices),
		Normals:   make([]math32.Vector3, 0, vertices),
		Indices:   make([]uint32, 0, indices),
		Material:  group[0].part.Material,
	}
	if all.Material.textured() {
		all.UVs = make([]math32.Vector2, 0, vertices)
	}
	if colored {
		all.Colors = slices.Repeat([][4]uint8{white()}, vertices)
	}
	for _, p := range group {
		vertex, index := len(all.Positions), len(all.Indices)
		all.Positions = append(all.Positions, p.part.Positions...)
		all.Normals = append(all.Normals, p.part.Normals...)
		all.UVs = append(all.UVs, p.part.UVs...)
		if colored {
			copy(all.Colors[vertex:], p.part.Colors)
		}
		for _, i := range p.part.Indices {
			all.Indices = append(all.Indices, i+uint32(vertex))
		}
		transformPart(&p.transform, all.Positions[vertex:], all.Normals[vertex:], all.Indices[index:])
	}
	return all
}

func transformPart(t *affine, positions, normals []math32.Vector3, indices []uint32) {
	if *t == identity() {
		return
	}
	forNormals := t.forNormals()
	for i := range positions {
		positions[i] = t.point(widen(positions[i])).narrow()
		if normal := forNormals.direction(widen(normals[i])).unit(); normal != (vec{}) {
			normals[i] = normal.narrow()
		}
	}
	if t.mirrors() {
		reverse(indices)
	}
}

// reverse flips the winding of triangles.
func reverse(indices []uint32) {
	for corners := range slices.Chunk(indices, 3) {
		corners[1], corners[2] = corners[2], corners[1]
	}
}

// moveTo puts positions that are measured from origin in their place, and checks them.
func (p *Part) moveTo(origin vec) error {
	if origin != (vec{}) {
		p.local = slices.Clone(p.Positions)
	}
	for i, local := range p.Positions {
		position := widen(local).add(origin)
		if !position.usable() {
			return position.unusable()
		}
		p.Positions[i] = position.narrow()
	}
	return nil
}

func hasArea(p Part) bool {
	for corners := range slices.Chunk(p.Indices, 3) {
		if areaVector(p.exact(), corners) != (vec{}) {
			return true
		}
	}
	return false
}

func (m *Material) textured() bool { return m.Texture.Image != nil || m.EmissiveTexture.Image != nil }

// surface is a material and the way that its textures lie.
type surface struct {
	Material
	uv uvMap
}

// dress gives a part its material. It leaves out textures that the part has no coordinates for,
// coordinates that no texture needs, and vertex colours that change nothing.
func (l *loader) dress(p *Part, s *surface) {
	p.Material = s.Material
	if p.Material.textured() && p.UVs == nil {
		l.warn("a textured mesh has no texture coordinates, so it is drawn without the texture")
		if p.Material.EmissiveTexture.Image != nil {
			p.Material.Emissive = math32.Color{}
		}
		p.Material.Texture, p.Material.EmissiveTexture = Texture{}, Texture{}
	}
	if !p.Material.textured() {
		p.UVs = nil
	}
	if !slices.ContainsFunc(p.Colors, func(c [4]uint8) bool { return c != white() }) {
		p.Colors = nil
	}
	for i, uv := range p.UVs {
		p.UVs[i] = s.uv.apply(float64(uv.X), float64(uv.Y))
	}
}
