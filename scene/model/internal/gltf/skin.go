package gltf

import (
	"fmt"
	"math"
	"slices"

	schema "github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

const mostJointSets = 4 // of four joints each, for one vertex

// joints returns the transform that each of a skin's joints gives a vertex at rest. It returns
// nil for no skin, or one whose skeleton is not in the scene.
func (r *reader) joints(index int) ([]vec.Affine, error) {
	if index == none {
		return nil, nil
	}
	return r.skins.Get(index, func() ([]vec.Affine, error) {
		skin, err := r.doc.Skins.get("skin", index)
		if err != nil {
			return nil, err
		}
		if len(skin.Joints) > limit.Nodes {
			return nil, limit.Exceeded("joints", limit.Nodes)
		}
		var unbind *accessor
		if skin.InverseBindMatrices != nil {
			if unbind, err = r.accessor(*skin.InverseBindMatrices, 16, 16); err != nil {
				return nil, fmt.Errorf("skin %d: %w", index, err)
			}
			if unbind.count < len(skin.Joints) {
				return nil, report.Damaged("skin %d: it has %d matrices for %d joints", index, unbind.count, len(skin.Joints))
			}
		}
		var joints []vec.Affine
		for i, node := range skin.Joints {
			world, ok := r.world[node]
			if !ok {
				return nil, nil
			}
			matrix := schema.DefaultMatrix
			if unbind != nil {
				unbind.read(i, matrix[:])
			}
			world.Shift = world.Shift.Sub(r.Origin)
			joints = append(joints, world.After(vec.FromMatrix(matrix)))
		}
		return r.mendJoints(index, joints), nil
	})
}

// mendJoints replaces each transform that is not finite with one that is: at rest, a skin's joints
// usually all agree. It returns nil if there is none.
func (r *reader) mendJoints(skin int, joints []vec.Affine) []vec.Affine {
	sound := slices.IndexFunc(joints, vec.Affine.Usable)
	for i, t := range joints {
		if t.Usable() {
			continue
		}
		r.Warn("skin %d has joints whose matrices are not finite, which are left out", skin)
		if sound < 0 {
			return nil
		}
		joints[i] = joints[sound]
	}
	return joints
}

// isSkinned reports whether every primitive of a mesh that has been counted has joints and weights.
func (r *reader) isSkinned(mesh int) bool {
	for _, p := range r.doc.Meshes.decoded[mesh].Primitives {
		_, hasJoints := p.Attributes[schema.JOINTS_0]
		if _, hasWeights := p.Attributes[schema.WEIGHTS_0]; !hasJoints || !hasWeights {
			return false
		}
	}
	return true
}

// pose moves a part's vertices to where the joints hold them. vertices are their numbers in the file.
func (r *reader) pose(part *mesh.Mesh, p *primitive, vertices []uint32, count int, joints []vec.Affine) error {
	var sets [][2]*accessor // of joints and of weights
	for set := range mostJointSets {
		indices, err := r.attribute(p, fmt.Sprint("JOINTS_", set), count, 4, 4)
		if err != nil {
			return err
		}
		weights, err := r.attribute(p, fmt.Sprint("WEIGHTS_", set), count, 4, 4)
		if err != nil {
			return err
		}
		if indices != nil && weights != nil {
			sets = append(sets, [2]*accessor{indices, weights})
		}
	}
	for i, vertex := range vertices {
		t, err := r.blendJoints(sets, int(vertex), joints)
		if err != nil {
			return err
		}
		part.Positions[i] = t.Point(vec.Widen(part.Positions[i])).Narrow()
		if position := vec.Widen(part.Positions[i]); !position.Usable() {
			return fmt.Errorf("skinned vertex %d: %w", vertex, position.Unusable())
		}
		if part.Normals != nil {
			forNormals := t.ForNormals()
			part.Normals[i] = forNormals.Direction(vec.Widen(part.Normals[i])).Unit().Narrow()
		}
		if part.Tangents != nil {
			part.Tangents[i] = mesh.TransformTangent(&t, part.Tangents[i], part.Normals[i])
		}
		if i == 0 && t.Mirrors() {
			mesh.Reverse(part.Indices)
		}
	}
	return nil
}

// blendJoints returns the transform of a vertex. One without usable weights follows its first joint.
func (r *reader) blendJoints(sets [][2]*accessor, vertex int, joints []vec.Affine) (vec.Affine, error) {
	var sum, blended vec.Affine
	total := 0.0
	for _, set := range sets {
		var indices, weights [4]float64
		set[0].read(vertex, indices[:])
		set[1].read(vertex, weights[:])
		for i, weight := range weights {
			if math.IsNaN(weight) || math.IsInf(weight, 0) {
				r.Warn("skin weights that are not finite are left out")
				continue
			}
			if weight <= 0 {
				continue
			}
			if !limit.IsIndex(indices[i], int64(len(joints))) {
				return vec.Affine{}, report.Damaged("vertex %d uses joint %g, but the skin has %d", vertex, indices[i], len(joints))
			}
			sum.Blend(&joints[int(indices[i])], weight)
			total += weight
		}
	}
	if total == 0 {
		if first := sets[0][0].scalar(vertex); limit.IsIndex(first, int64(len(joints))) {
			return joints[int(first)], nil
		}
		return joints[0], nil
	}
	blended.Blend(&sum, 1/total)
	return blended, nil
}
