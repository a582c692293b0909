package reskin

import (
	"cmp"
	"context"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/nearest"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// These are shares of a level's error.
const (
	facingAway   = 1    // the distance that a surface counts as farther for facing the other way
	otherPiece   = 2    // and for being on another piece than a point's triangles are
	droppedBones = 0.75 // how far a point may stray for following fewer bones
	droppedMorph = 0.5  // and for having fewer morphs
)

// ballot is what the triangles round a point of a level say about it.
type ballot struct {
	normal vec.Vec
	guess  nearest.Point // on the piece that leads
	lead   float64       // its area, less that of the others
	split  bool          // there are others
}

// binding is how the vertices at one point of a level move.
type binding struct {
	position       math32.Vector3 // in bind space
	bones, weights [4]uint16
	toBind         vec.Affine
	morphs         []rig.Morph
	normal         vec.Vec // of the source, in bind space, which the morphs turn
}

// transfer gives the parts of a level their skins, and returns it as one surface. The vertices at one
// point move as one, so that no crack opens.
func (s *source) transfer(ctx context.Context, level *Level) *surface {
	to := &surface{}
	for i := range level.Parts {
		to.add(&level.Parts[i])
	}
	points := mesh.Weld(to.positions)
	ballots := s.vote(ctx, to, points, level.Error)
	bindings, first := make([]*binding, len(points)), 0
	for i := range level.Parts {
		p := &level.Parts[i]
		n := len(p.Positions)
		p.Skin = &rig.Skin{
			Positions: slices.Clone(p.Positions), Normals: slices.Clone(p.Normals), Tangents: slices.Clone(p.Tangents),
			Bones: make([][4]uint16, n), Weights: make([][4]uint16, n),
		}
		for vertex := 0; vertex < n && ctx.Err() == nil; vertex++ {
			point := points[first+vertex]
			if bindings[point] == nil {
				bindings[point] = s.bind(vec.Widen(p.Positions[vertex]), &ballots[point], level.Error)
			}
			bindings[point].apply(p.Skin, vertex)
		}
		if first += n; ctx.Err() != nil {
			return &surface{}
		}
		rig.Append(&to.skin, p.Skin)
	}
	to.index(func(int) bool { return true })
	return to
}

// vote finds the piece that each triangle lies on, and elects one for each point by Boyer and Moore's majority vote.
func (s *source) vote(ctx context.Context, to *surface, points []uint32, tolerance float64) []ballot {
	found := s.tree.Any()
	ballots := slices.Repeat([]ballot{{guess: found}}, len(points))
	for t := 0; t < len(to.indices)/3 && ctx.Err() == nil; t++ {
		front, middle := to.front(t), vec.Vec{}
		for _, vertex := range to.corners(t) {
			middle = middle.Add(vec.Widen(to.positions[vertex]).Scale(1.0 / 3))
		}
		normal, area := front.Unit(), front.Length()
		if s.onBulk(middle, tolerance) {
			found = s.bulk
		} else {
			found, _ = s.tree.Find(middle, found, func(triangle int) float64 { return tolerance * s.turned(triangle, normal) })
		}
		for _, vertex := range to.corners(t) {
			b := &ballots[points[vertex]]
			if b.normal = b.normal.Add(front); s.piece(b.guess.Triangle) == s.piece(found.Triangle) {
				b.guess, b.lead = found, b.lead+area
				continue
			}
			b.split = b.split || b.lead > 0
			if b.lead -= area; b.lead < 0 {
				b.guess, b.lead = found, -b.lead
			}
		}
	}
	return ballots
}

// turned returns the penalty, in errors, for a triangle that does not face along a normal.
func (s *source) turned(triangle int, normal vec.Vec) float64 {
	const alike = 0.5 // a cosine; the normal of a point differs that much from those of its own triangles
	return facingAway * max(alike-normal.Dot(vec.Widen(s.normals[triangle])), 0)
}

// fittest returns the place on the source that a point is to follow.
func (s *source) fittest(position vec.Vec, b *ballot, tolerance float64) nearest.Point {
	normal, piece := b.normal.Unit(), s.piece(b.guess.Triangle)
	if !b.split && (!s.bends[piece] || b.guess == s.bulk && s.onBulk(position, tolerance)) {
		return b.guess // as good as any other
	}
	found, _ := s.tree.Find(position, b.guess, func(triangle int) float64 {
		if s.piece(triangle) != piece {
			return tolerance * (otherPiece + s.turned(triangle, normal))
		}
		return tolerance * s.turned(triangle, normal)
	})
	return found
}

// bind returns the binding of a point.
func (s *source) bind(position vec.Vec, b *ballot, tolerance float64) *binding {
	found := s.fittest(position, b, tolerance)
	out, near := &binding{}, vec.Vec{}
	influences := make([]rig.Influence, 0, 12)
	for k, vertex := range s.corners(found.Triangle) {
		share := found.Shares[k]
		influences = rig.AppendInfluences(influences, &s.skin, int(vertex), share)
		near, out.normal = near.Add(vec.Widen(s.skin.Positions[vertex]).Scale(share)), out.normal.Add(vec.Widen(s.skin.Normals[vertex]).Scale(share))
		out.addMorphs(s.skin.MorphsOf(int(vertex)), float32(share))
	}
	s.dropMorphs(out, tolerance*droppedMorph)
	influences = rig.Strongest(influences)
	influences = s.fewest(influences[:min(len(influences), 4)], position, tolerance*droppedBones)
	out.bones, out.weights = rig.Pack(influences)

	var ok bool
	if out.toBind, ok = inverse(&s.rest, influences); !ok { // flat at rest
		out.position, out.toBind = near.Narrow(), vec.Identity()
		return out
	}
	bound := out.toBind.Point(position)
	for _, m := range out.morphs {
		bound = bound.Sub(vec.Widen(m.Position).Scale(s.rest.Weights[m.Channel]))
	}
	out.position = bound.Narrow()
	return out
}

func (b *binding) addMorphs(morphs []rig.Morph, share float32) {
	for _, m := range morphs {
		at, known := slices.BinarySearchFunc(b.morphs, m.Channel, func(m rig.Morph, channel uint32) int { return cmp.Compare(m.Channel, channel) })
		if !known {
			b.morphs = slices.Insert(b.morphs, at, rig.Morph{Channel: m.Channel})
		}
		b.morphs[at].Position.Add(m.Position.MultiplyScalar(share))
		b.morphs[at].Normal.Add(m.Normal.MultiplyScalar(share))
	}
}

// dropMorphs drops the weakest morphs, as far as they move a point within a tolerance all together.
func (s *source) dropMorphs(b *binding, tolerance float64) {
	effect := func(m rig.Morph) float64 {
		c := &s.rig.Channels[m.Channel]
		return vec.Widen(m.Position).Length() * max(c.High-c.Rest, c.Rest-c.Low)
	}
	slices.SortStableFunc(b.morphs, func(a, b rig.Morph) int { return cmp.Compare(effect(a), effect(b)) })
	for len(b.morphs) > 0 && effect(b.morphs[0]) <= tolerance {
		tolerance, b.morphs = tolerance-effect(b.morphs[0]), b.morphs[1:]
	}
}

// fewest returns as few of the strongest influences as keep a point within a tolerance in all the poses.
func (s *source) fewest(all []rig.Influence, position vec.Vec, tolerance float64) []rig.Influence {
	if len(all) == 1 {
		return all
	}
	toBind, ok := inverse(&s.rest, all)
	if !ok {
		return all
	}
	bound := toBind.Point(position)
	for n := 1; n < len(all); n++ {
		toBind, ok := inverse(&s.rest, all[:n])
		other := toBind.Point(position)
		if ok && !slices.ContainsFunc(s.poses, func(p *rig.Pose) bool {
			return follow(p, all, bound).Sub(follow(p, all[:n], other)).Length() > tolerance
		}) {
			return all[:n]
		}
	}
	return all
}

// follow returns where influences take a point in a pose.
func follow(p *rig.Pose, influences []rig.Influence, point vec.Vec) (sum vec.Vec) {
	total := 0.0
	for _, in := range influences {
		sum, total = sum.Add(p.Bones[in.Bone].Point(point).Scale(in.Weight)), total+in.Weight
	}
	return sum.Scale(1 / total)
}

// inverse returns what undoes influences in a pose, as they are once packed.
func inverse(p *rig.Pose, influences []rig.Influence) (vec.Affine, bool) {
	t := p.Blend(rig.Pack(influences))
	return t.Inverse()
}

// apply takes a vertex of a skin from its rest place to bind space.
func (b *binding) apply(s *rig.Skin, vertex int) {
	rig.SetMorphs(s, vertex, b.morphs)
	rig.Transform(s, vertex, &b.toBind)
	s.Positions[vertex], s.Bones[vertex], s.Weights[vertex] = b.position, b.bones, b.weights
	// Across a hard edge, what turns the source's normal says nothing about this one.
	alike := float32(max(b.normal.Unit().Dot(vec.Widen(s.Normals[vertex])), 0))
	for i, m := range b.morphs { // which were in bind space already
		m.Normal.MultiplyScalar(alike)
		s.MorphsOf(vertex)[i] = m
	}
}
