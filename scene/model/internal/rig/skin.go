package rig

import (
	"cmp"
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// FullWeight is what the weights of a vertex sum to.
const FullWeight = 65535

// Skin binds the vertices of a mesh to a rig. Package model exports it and documents it, so
// what only this module needs is in functions and not methods.
type Skin struct {
	Positions, Normals []math32.Vector3
	Tangents           []math32.Vector4
	Bones, Weights     [][4]uint16
	MorphStarts        []uint32
	Morphs             []Morph
}

// Morph is what one channel, at a weight of 1, adds to one vertex.
type Morph struct {
	Position math32.Vector3
	Channel  uint32
	Normal   math32.Vector3
}

// MorphsOf returns the morphs of one vertex.
func (s *Skin) MorphsOf(vertex int) []Morph {
	if s.MorphStarts == nil {
		return nil
	}
	return s.Morphs[s.MorphStarts[vertex]:s.MorphStarts[vertex+1]]
}

// Bytes returns the size of a skin, which may be nil.
func Bytes(s *Skin) int {
	if s == nil {
		return 0
	}
	return 12*(len(s.Positions)+len(s.Normals)) + 16*len(s.Tangents) + 8*(len(s.Bones)+len(s.Weights)) + 4*len(s.MorphStarts) + 28*len(s.Morphs)
}

// SetMorphs gives a vertex its morphs. If it is called for one vertex, it must be for all that follow, in order.
func SetMorphs(s *Skin, vertex int, morphs []Morph) {
	if s.MorphStarts == nil && len(morphs) > 0 {
		s.MorphStarts = make([]uint32, vertex+1)
	}
	if s.MorphStarts != nil {
		s.Morphs = append(s.Morphs, morphs...)
		s.MorphStarts = append(s.MorphStarts, uint32(len(s.Morphs)))
	}
}

// Append adds the vertices of another skin to s.
func Append(s, other *Skin) {
	for i := range other.Positions {
		SetMorphs(s, len(s.Positions)+i, other.MorphsOf(i))
	}
	s.Positions, s.Normals, s.Tangents = append(s.Positions, other.Positions...), append(s.Normals, other.Normals...), append(s.Tangents, other.Tangents...)
	s.Bones, s.Weights = append(s.Bones, other.Bones...), append(s.Weights, other.Weights...)
}

// Transform takes a vertex and its morphs into another bind space.
func Transform(s *Skin, vertex int, t *vec.Affine) {
	forNormals := t.ForNormals()
	normal := forNormals.Direction(vec.Widen(s.Normals[vertex]))
	shrink := 0.0
	if unit := normal.Unit(); unit != (vec.Vec{}) {
		s.Normals[vertex], shrink = unit.Narrow(), 1/normal.Length()
	}
	s.Positions[vertex] = t.Point(vec.Widen(s.Positions[vertex])).Narrow()
	if s.Tangents != nil {
		s.Tangents[vertex] = mesh.TransformTangent(t, s.Tangents[vertex], s.Normals[vertex])
	}
	morphs := s.MorphsOf(vertex)
	for i, m := range morphs {
		morphs[i].Position, morphs[i].Normal = t.Direction(vec.Widen(m.Position)).Narrow(), forNormals.Direction(vec.Widen(m.Normal)).Scale(shrink).Narrow()
	}
}

// Influence is the share that a bone has in a vertex.
type Influence struct {
	Bone   int
	Weight float64
}

// Strongest joins the influences of each bone, and sorts them by falling weight. It works in place.
func Strongest(influences []Influence) []Influence {
	joined := influences[:0]
	for _, next := range influences {
		if at := slices.IndexFunc(joined, func(in Influence) bool { return in.Bone == next.Bone }); at >= 0 {
			joined[at].Weight += next.Weight
		} else if next.Weight > 0 {
			joined = append(joined, next)
		}
	}
	slices.SortStableFunc(joined, func(a, b Influence) int { return cmp.Compare(b.Weight, a.Weight) })
	return joined
}

// Pack rounds the first four of what [Strongest] returned. A weight of zero has the first bone.
func Pack(influences []Influence) (bones, weights [4]uint16) {
	influences = influences[:min(len(influences), 4)]
	total := 0.0
	for _, in := range influences {
		total += in.Weight
	}
	first := uint16(influences[0].Bone)
	bones, weights[0] = [4]uint16{first, first, first, first}, FullWeight
	for k := 1; k < len(influences); k++ {
		// Rounding down leaves the first the heaviest.
		if weights[k] = uint16(math.Floor(influences[k].Weight / total * FullWeight)); weights[k] > 0 {
			bones[k], weights[0] = uint16(influences[k].Bone), weights[0]-weights[k]
		}
	}
	return bones, weights
}

// AppendInfluences appends those of a vertex, with weights that sum to share.
func AppendInfluences(to []Influence, s *Skin, vertex int, share float64) []Influence {
	for k, weight := range s.Weights[vertex] {
		if weight > 0 {
			to = append(to, Influence{int(s.Bones[vertex][k]), share * float64(weight) / FullWeight})
		}
	}
	return to
}

// FitSkin is [Rig.Fit] for a skin.
func FitSkin(s *Skin, centre vec.Vec, scale float64) {
	for i, p := range s.Positions {
		s.Positions[i] = vec.Widen(p).Sub(centre).Scale(scale).Narrow()
	}
	for i, m := range s.Morphs {
		s.Morphs[i].Position = vec.Widen(m.Position).Scale(scale).Narrow()
	}
}
