package reskin

import (
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/nearest"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// source is the model that levels take their skins from.
type source struct {
	surface
	rig     *rig.Rig
	normals []math32.Vector3 // of the triangles
	pieces  []uint32         // of the vertices: equal where they hold together in every pose
	bends   []bool           // by piece: not all of it follows one bone alone
	bulk    nearest.Point    // on the triangles that follow the commonest bone alone, if others is not nil
	others  *nearest.Tree    // the triangles that do not
	hidden  [][]int          // triangles, by part
	rest    rig.Pose
	poses   []*rig.Pose
}

func newSource(r *rig.Rig, model []Part) *source {
	s := &source{rig: r, hidden: make([][]int, len(model))}
	var shown []bool
	for i := range model {
		p := &model[i]
		s.add(p)
		rig.Append(&s.skin, p.Skin)
		for t := range len(p.Indices) / 3 {
			const shrunk = 256 // in area
			corners := p.Indices[3*t:][:3]
			front := mesh.AreaVector(p.Positions, corners)
			full := fullArea(p.Skin, corners)
			hidden := shrunk*front.Length() < full && full > 1e-9*r.Size*r.Size // and not a sliver that was rounded
			if shown, s.normals = append(shown, !hidden && front != vec.Vec{}), append(s.normals, front.Unit().Narrow()); hidden {
				s.hidden[i] = append(s.hidden[i], t)
			}
		}
	}
	if s.index(func(t int) bool { return shown[t] }); s.tree == nil {
		return s
	}
	s.findPieces()
	s.findBulk(shown)
	r.Evaluate(&s.rest, &rig.Clip{}, rig.Instant{})
	const vertexPoses = 2 << 20
	s.poses = variedPoses(r, &s.rest, min(max(vertexPoses/len(s.positions), 6), 16))
	return s
}

// fullArea returns twice the area of a triangle in bind space, with all its morphs or none if that is more.
func fullArea(s *rig.Skin, corners []uint32) float64 {
	area := mesh.AreaVector(s.Positions, corners).Length()
	if s.Morphs == nil {
		return area
	}
	var morphed [3]math32.Vector3
	for k, vertex := range corners {
		morphed[k] = s.Positions[vertex]
		for _, m := range s.MorphsOf(int(vertex)) {
			morphed[k].Add(&m.Position)
		}
	}
	return max(area, mesh.AreaVector(morphed[:], []uint32{0, 1, 2}).Length())
}

func (s *source) findPieces() {
	s.pieces, s.bends = mesh.Components(len(s.positions), s.indices, s.together), make([]bool, len(s.positions))
	for i, piece := range s.pieces {
		s.bends[piece] = s.bends[piece] || !s.rigid(i) || s.skin.Bones[i][0] != s.skin.Bones[piece][0]
	}
}

// findBulk spares most searches in a model of which a large share follows one bone, such as a street with a tram.
func (s *source) findBulk(shown []bool) {
	boneOf := func(triangle int) int { // or one past the last
		corners := s.corners(triangle)
		bone := s.skin.Bones[corners[0]][0]
		if slices.ContainsFunc(corners, func(v uint32) bool { return !s.rigid(int(v)) || s.skin.Bones[v][0] != bone }) {
			return len(s.rig.Bones)
		}
		return int(bone)
	}
	counts := make([]int, len(s.rig.Bones)+1)
	for t := range shown {
		counts[boneOf(t)]++
	}
	bulk := slices.Index(counts, slices.Max(counts[:len(s.rig.Bones)]))
	var others []int
	for t := range shown {
		if shown[t] && boneOf(t) == bulk {
			s.bulk = nearest.Point{Triangle: t, Shares: [3]float64{1}}
		} else if shown[t] {
			others = append(others, t)
		}
	}
	if len(others) > 0 && len(others) < 2*counts[bulk] && s.bulk != (nearest.Point{}) {
		s.others = nearest.New(s.positions, s.indices, others)
	}
}

// onBulk reports whether nothing but the bulk is near a point of a level.
func (s *source) onBulk(point vec.Vec, tolerance float64) bool {
	return s.others != nil && !s.others.Within(point, s.others.Any(), tolerance)
}

func (s *source) rigid(vertex int) bool {
	return s.skin.Weights[vertex][1] == 0 && len(s.skin.MorphsOf(vertex)) == 0
}

// together yields pairs of vertices that lie at one point and follow one bone most, or that follow one bone alone.
func (s *source) together(yield func(a, b uint32) bool) {
	alone := map[uint16]uint32{}
	for i, point := range mesh.Weld(s.positions) {
		bone := s.skin.Bones[i][0]
		if bone == s.skin.Bones[point][0] && !yield(uint32(i), point) {
			return
		}
		if s.rigid(i) {
			if first, ok := alone[bone]; !ok {
				alone[bone] = uint32(i)
			} else if !yield(uint32(i), first) {
				return
			}
		}
	}
}

func (s *source) piece(triangle int) uint32 { return s.pieces[s.indices[3*triangle]] }

// variedPoses returns at most n poses from all over the clips, each the one least like rest and those before it.
func variedPoses(r *rig.Rig, rest *rig.Pose, n int) (chosen []*rig.Pose) {
	const work = 1 << 13 // joints and bones to evaluate
	var candidates []*rig.Pose
	count := max(min(work/r.Cost(), 48*len(r.Clips)), n)
	for i := range count {
		// Steps of the golden ratio cover each clip evenly, whatever its share of them.
		clip, pose := &r.Clips[i*len(r.Clips)/count], new(rig.Pose)
		_, share := math.Modf(0.5 + math.Phi*float64(i))
		r.Evaluate(pose, clip, rig.Instant{Seconds: share * float64(clip.Seconds)})
		if !slices.ContainsFunc(pose.Bones, func(t vec.Affine) bool { return !t.Usable() }) {
			candidates = append(candidates, pose)
		}
	}
	gaps := slices.Repeat([]float64{math.Inf(1)}, len(candidates))
	for last := rest; len(chosen) < n && len(gaps) > 0; chosen = append(chosen, last) {
		for i, pose := range candidates {
			gaps[i] = min(gaps[i], unlike(r, pose, last))
		}
		widest := slices.Max(gaps)
		if !(widest > 0) {
			break
		}
		last = candidates[slices.Index(gaps, widest)]
	}
	return chosen
}

// unlike sums how far apart two poses put each bone and each morph.
func unlike(r *rig.Rig, a, b *rig.Pose) (sum float64) {
	for i := range r.Bones {
		for _, corner := range [...]vec.Vec{r.Bones[i].Box.Low, r.Bones[i].Box.High} {
			sum += a.Bones[i].Point(corner).Sub(b.Bones[i].Point(corner)).Length()
		}
	}
	for i, c := range r.Channels {
		sum += math.Abs(a.Weights[i]-b.Weights[i]) * c.Reach
	}
	return sum
}
