package model

import (
	"fmt"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// newModel takes over parts whose positions are measured from origin.
func newModel(parts []asset.Part, origin vec.Vec) (*Model, error) {
	m := &Model{Parts: make([]Part, len(parts)), origin: origin}
	for i, p := range parts {
		m.Parts[i] = Part{
			Positions: p.Positions, Normals: p.Normals, UVs: p.UVs, Colors: p.Colors, Indices: p.Indices,
			SecondUVs: p.SecondUVs, Tangents: p.Tangents, Skin: p.Skin, Material: newMaterial(p.Material),
		}
		if err := m.Parts[i].moveTo(origin); err != nil {
			return nil, fmt.Errorf("after its transforms: %w", err)
		}
	}
	if !slices.ContainsFunc(m.Parts, hasArea) {
		return nil, report.NoTriangles("only faces without area")
	}
	return m, nil
}

// newMaterial names no fields, so that it does not compile if one is forgotten.
func newMaterial(m asset.Material) Material {
	p := &m.Physical
	return Material{
		m.Color, Texture(m.Texture), m.Emissive, Texture(m.EmissiveTexture), m.Specular, m.Shininess,
		m.Unlit, m.DoubleSided, m.Alpha, m.Cutoff,
		Physical{
			p.Enabled, false, p.Metallic, p.Roughness, Texture(p.MetalRoughnessTexture), Texture(p.NormalTexture), p.NormalScale,
			Texture(p.OcclusionTexture), p.OcclusionStrength, p.EmissiveStrength, p.Transmission, Texture(p.TransmissionTexture),
			p.Clearcoat, p.ClearcoatRoughness, Texture(p.ClearcoatTexture), p.Sheen, p.SheenRoughness,
		},
	}
}

// moveTo puts positions that are measured from origin in their place, and checks them.
func (p *Part) moveTo(origin vec.Vec) error {
	if origin != (vec.Vec{}) {
		p.local = slices.Clone(p.Positions)
	}
	for i, local := range p.Positions {
		position := vec.Widen(local).Add(origin)
		if !position.Usable() {
			return position.Unusable()
		}
		p.Positions[i] = position.Narrow()
	}
	return nil
}

func hasArea(p Part) bool {
	for corners := range slices.Chunk(p.Indices, 3) {
		if mesh.AreaVector(p.exact(), corners) != (vec.Vec{}) {
			return true
		}
	}
	return false
}
