package model

import (
	"context"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/reskin"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// SkinLevels returns levels of your own, which stand for the model at rest, with skins that make them move as
// it does. Each vertex follows the nearest surface, and an Error rises where animation adds to it. The levels of a
// model that is not [Model.Animated] stay as they are. The only error is that of ctx.
func (m *Model) SkinLevels(ctx context.Context, levels []Level) ([]Level, error) {
	if !m.Animated() || len(levels) == 0 {
		return levels, nil
	}
	source, skinned := make([]reskin.Part, len(m.Parts)), make([]reskin.Level, len(levels))
	for i := range m.Parts {
		p := &m.Parts[i]
		source[i] = reskin.Part{Mesh: mesh.Mesh{Positions: p.exact(), Indices: p.Indices}, Skin: p.Skin}
	}
	for i, level := range levels {
		skinned[i].Error = float64(level.Error)
		for _, p := range level.Parts {
			local := make([]math32.Vector3, len(p.Positions))
			for k, position := range p.Positions {
				local[k] = vec.Widen(position).Sub(m.origin).Narrow()
			}
			skinned[i].Parts = append(skinned[i].Parts, reskin.Part{Mesh: mesh.Mesh{Positions: local, Normals: p.Normals, Tangents: p.Tangents, Indices: p.Indices}})
		}
	}
	hidden, err := reskin.Levels(ctx, m.Rig.exact, source, skinned)
	if err != nil {
		return nil, err
	}
	var revealed []Part
	for i, triangles := range hidden {
		if triangles != nil {
			revealed = append(revealed, m.Parts[i].subset(triangles))
		}
	}

	levels = slices.Clone(levels)
	for i := range levels {
		levels[i] = Level{slices.Concat(levels[i].Parts, revealed), float32(skinned[i].Error)}
		for k, p := range skinned[i].Parts {
			levels[i].Parts[k].Skin = p.Skin
		}
	}
	return levels, nil
}

// worthwhile leaves out the levels that save nothing once they are skinned.
func (m *Model) worthwhile(levels []Level) (kept []Level) {
	room := m.Bytes()
	for _, level := range slices.Backward(levels) {
		whole := Model{Parts: level.Parts, Rig: m.Rig}
		better := len(kept) == 0 || level.Error < kept[0].Error
		if better && whole.Animated() && whole.Triangles() < m.Triangles() && whole.Bytes() <= room {
			kept, room = slices.Insert(kept, 0, level), room-whole.Bytes()
		}
	}
	return kept
}

// subset returns a skinned part of some of p's triangles.
func (p *Part) subset(triangles []int) Part {
	var indices []uint32
	for _, t := range triangles {
		indices = append(indices, p.Indices[3*t:][:3]...)
	}
	used, s := new(mesh.Renumberer).Renumber(indices, len(p.Positions)), p.Skin
	skin := &Skin{
		Positions: mesh.Gather(s.Positions, used), Normals: mesh.Gather(s.Normals, used), Tangents: mesh.Gather(s.Tangents, used),
		Bones: mesh.Gather(s.Bones, used), Weights: mesh.Gather(s.Weights, used),
	}
	for i, vertex := range used {
		rig.SetMorphs(skin, i, s.MorphsOf(int(vertex)))
	}
	return Part{
		Positions: mesh.Gather(p.Positions, used), Normals: mesh.Gather(p.Normals, used), Tangents: mesh.Gather(p.Tangents, used),
		UVs: mesh.Gather(p.UVs, used), SecondUVs: mesh.Gather(p.SecondUVs, used), Colors: mesh.Gather(p.Colors, used),
		Finishes: mesh.Gather(p.Finishes, used), Indices: indices, Material: p.Material, Skin: skin,
	}
}

// skinBytes returns the share of [Model.Bytes] that is skins.
func (m *Model) skinBytes() (n int) {
	for i := range m.Parts {
		n += rig.Bytes(m.Parts[i].Skin)
	}
	return n
}
