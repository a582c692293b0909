package model

import (
	"fmt"

	"github.com/qmuntal/gltf"
)

// joints returns the transform that each of a skin's joints gives a vertex at rest. It returns
// nil for no skin, or one whose skeleton is not in the scene.
func (r *gltfReader) joints(index int) ([]affine, error) {
	if index == noSkin {
		return nil, nil
	}
	return cached(&r.skins, index, func() ([]affine, error) {
		skin, err := r.doc.Skins.get("skin", index)
		if err != nil {
			return nil, err
		}
		if len(skin.Joints) > maxNodes {
			return nil, tooMany("joints", maxNodes)
		}
		var unbind *accessor
		if skin.InverseBindMatrices != nil {
			if unbind, err = r.accessor(*skin.InverseBindMatrices, 16, 16); err != nil {
				return nil, fmt.Errorf("skin %d: %w", index, err)
			}
			if unbind.count < len(skin.Joints) {
				return nil, damaged("skin %d: it has %d matrices for %d joints", index, unbind.count, len(skin.Joints))
			}
		}
		var joints []affine
		for i, node := range skin.Joints {
			world, ok := r.world[node]
			if !ok {
				return nil, nil
			}
			matrix := gltf.DefaultMatrix
			if unbind != nil {
				unbind.read(i, matrix[:])
			}
			world.shift = world.shift.sub(r.origin)
			joints = append(joints, world.after(fromMatrix(matrix)))
		}
		return joints, nil
	})
}

// isSkinned reports whether every primitive of a mesh that has been counted has joints and weights.
func (r *gltfReader) isSkinned(mesh int) bool {
	for _, p := range r.doc.Meshes.decoded[mesh].Primitives {
		_, hasJoints := p.Attributes[gltf.JOINTS_0]
		if _, hasWeights := p.Attributes[gltf.WEIGHTS_0]; !hasJoints || !hasWeights {
			return false
		}
	}
	return true
}

// pose moves a part's vertices to where the joints hold them. vertices are their numbers in the file.
func (r *gltfReader) pose(part *Part, p *gltfPrimitive, vertices []uint32, count int, joints []affine) error {
	const mostSets = 4
	var sets [][2]*accessor // of joints and of weights
	for set := range mostSets {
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
		t, err := blendJoints(sets, int(vertex), joints)
		if err != nil {
			return err
		}
		part.Positions[i] = t.point(widen(part.Positions[i])).narrow()
		if position := widen(part.Positions[i]); !position.usable() {
			return fmt.Errorf("skinned vertex %d: %w", vertex, position.unusable())
		}
		if part.Normals != nil {
			forNormals := t.forNormals()
			part.Normals[i] = forNormals.direction(widen(part.Normals[i])).unit().narrow()
		}
		if i == 0 && t.mirrors() {
			reverse(part.Indices)
		}
	}
	return nil
}

func blendJoints(sets [][2]*accessor, vertex int, joints []affine) (affine, error) {
	var sum, blended affine
	total := 0.0
	for _, set := range sets {
		var indices, weights [4]float64
		set[0].read(vertex, indices[:])
		set[1].read(vertex, weights[:])
		for i, weight := range weights {
			if weight <= 0 {
				continue
			}
			if !isIndex(indices[i], int64(len(joints))) {
				return affine{}, damaged("vertex %d uses joint %g, but the skin has %d", vertex, indices[i], len(joints))
			}
			sum.blend(&joints[int(indices[i])], weight)
			total += weight
		}
	}
	if total == 0 {
		return joints[0], nil
	}
	blended.blend(&sum, 1/total)
	return blended, nil
}
