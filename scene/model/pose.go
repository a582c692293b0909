package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Pose returns a still model of m at a time of a clip, or at [Rest]. Before its start and after its end,
// a clip holds its first and last pose. The result shares with m what no pose changes, such as UVs and images.
//
// It also poses a level of detail: make a Model of the level's Parts and m's Rig.
func (m *Model) Pose(clip int, seconds float64) (*Model, error) {
	c, err := m.Rig.clip(clip)
	if err != nil {
		return nil, err
	}
	if !m.Animated() {
		return nil, errors.New("a part has no skin for its vertices, so the model cannot be posed")
	}
	var rest, pose rig.Pose
	m.Rig.exact.Evaluate(&rest, &rig.Clip{}, rig.Instant{})
	m.Rig.exact.Evaluate(&pose, c, instant(seconds))
	still := *m
	still.Rig, still.Parts, still.origin = nil, slices.Clone(m.Parts), m.Rig.origin
	for i := range still.Parts {
		still.Parts[i].pose(&pose, &rest)
		if err := still.Parts[i].moveTo(still.origin); err != nil {
			return nil, fmt.Errorf("clip %d %q: %w", clip, c.Name, err)
		}
	}
	return &still, nil
}

// pose replaces the part's skin with vertices of its own.
func (p *Part) pose(pose, rest *rig.Pose) {
	s := p.Skin
	p.Positions, p.Normals, p.Tangents = make([]math32.Vector3, len(s.Positions)), slices.Clone(s.Normals), slices.Clone(s.Tangents)
	p.Skin, p.local, p.Indices = nil, nil, slices.Clone(p.Indices)
	mirrored := make([]bool, len(s.Positions))
	for i := range s.Positions {
		t, atRest := pose.Blend(s.Bones[i], s.Weights[i]), rest.Blend(s.Bones[i], s.Weights[i])
		position, normal := pose.Morph(s, i)
		forNormals := t.ForNormals()
		p.Positions[i], p.Normals[i] = t.Point(position).Narrow(), cmp.Or(forNormals.Direction(normal).Unit(), vec.Widen(s.Normals[i])).Narrow()
		if s.Tangents != nil {
			p.Tangents[i] = mesh.TransformTangent(&t, s.Tangents[i], p.Normals[i])
		}
		mirrored[i] = t.Mirrors() != atRest.Mirrors()
	}
	for corners := range slices.Chunk(p.Indices, 3) {
		if mirrored[corners[0]] && mirrored[corners[1]] && mirrored[corners[2]] {
			mesh.Reverse(corners)
		}
	}
}
