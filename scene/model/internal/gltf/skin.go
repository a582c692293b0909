package gltf

import (
	"fmt"
	"math"
	"slices"

	schema "github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

const mostJointSets = 4 // of four joints each, for one vertex

// skeleton is the joints of a skin, each with its inverse bind matrix.
type skeleton struct {
	rest     []vec.Affine // what each does to a vertex at rest
	anchors  []rig.Anchor
	flattens bool // some joint flattens its vertices at rest

	// These are set when the first vertex that moves is bound.
	bones            []int // none until a vertex follows the joint
	toBind, fromBind vec.Affine
}

// jointSet is four joints and their weights for each vertex.
type jointSet struct{ joints, weights *accessor }

// skeleton returns nil for no skin, or one whose joints are not in the scene.
func (r *reader) skeleton(index int) (*skeleton, error) {
	if index == none {
		return nil, nil
	}
	return r.skins.Get(index, func() (*skeleton, error) {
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
		k := &skeleton{}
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
			k.rest, k.anchors = append(k.rest, world.After(vec.FromMatrix(matrix))), append(k.anchors, r.anchors[node].After(vec.FromMatrix(matrix)))
			_, invertible := k.rest[i].Inverse()
			k.flattens = k.flattens || !invertible
		}
		return r.mendJoints(index, k), nil
	})
}

// mendJoints replaces each transform that is not finite with one that is: at rest, a skin's joints
// usually all agree. It returns nil if there is none.
func (r *reader) mendJoints(skin int, k *skeleton) *skeleton {
	sound := slices.IndexFunc(k.rest, vec.Affine.Usable)
	for i, t := range k.rest {
		if t.Usable() {
			continue
		}
		r.Warn("skin %d has joints whose matrices are not finite, which are left out", skin)
		if sound < 0 {
			break
		}
		k.rest[i], k.anchors[i] = k.rest[sound], k.anchors[sound]
	}
	if sound < 0 {
		return nil
	}
	return k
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

func (r *reader) jointSets(p *primitive) (sets []jointSet, err error) {
	for set := range mostJointSets {
		joints, err := r.attribute(p, fmt.Sprint("JOINTS_", set), p.positions.count, 4, 4)
		if err != nil {
			return nil, err
		}
		weights, err := r.attribute(p, fmt.Sprint("WEIGHTS_", set), p.positions.count, 4, 4)
		if err != nil {
			return nil, err
		}
		if joints != nil && weights != nil {
			sets = append(sets, jointSet{joints, weights})
		}
	}
	return sets, nil
}

// pose moves a part's vertices to where the joints hold them at rest.
func (r *reader) pose(part *mesh.Mesh, b *binding) (err error) {
	if b.sets, err = r.jointSets(b.primitive); err != nil {
		return err
	}
	for i, vertex := range b.vertices {
		if err := r.readInfluences(b.sets, int(vertex), len(b.skeleton.rest)); err != nil {
			return err
		}
		t := b.skeleton.blend(r.influences)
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
			b.reversed = true
		}
	}
	return nil
}

// readInfluences sets r.influences to the joints of a vertex. One without usable weights follows its first joint.
func (r *reader) readInfluences(sets []jointSet, vertex, joints int) error {
	r.influences = r.influences[:0]
	for _, set := range sets {
		var indices, weights [4]float64
		set.joints.read(vertex, indices[:])
		set.weights.read(vertex, weights[:])
		for i, weight := range weights {
			if math.IsNaN(weight) || math.IsInf(weight, 0) {
				r.Warn("skin weights that are not finite are left out")
				continue
			}
			if weight <= 0 {
				continue
			}
			if !limit.IsIndex(indices[i], int64(joints)) {
				return report.Damaged("vertex %d uses joint %g, but the skin has %d", vertex, indices[i], joints)
			}
			r.influences = append(r.influences, rig.Influence{Bone: int(indices[i]), Weight: weight})
		}
	}
	if len(r.influences) == 0 {
		first := sets[0].joints.scalar(vertex)
		if !limit.IsIndex(first, int64(joints)) {
			first = 0
		}
		r.influences = append(r.influences, rig.Influence{Bone: int(first), Weight: 1})
	}
	return nil
}

// blend returns the transform of a vertex at rest.
func (k *skeleton) blend(influences []rig.Influence) (blended vec.Affine) {
	var sum vec.Affine
	total := 0.0
	for _, in := range influences {
		sum.Blend(&k.rest[in.Bone], in.Weight)
		total += in.Weight
	}
	blended.Blend(&sum, 1/total)
	return blended
}
