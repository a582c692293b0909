package gltf

import (
	"cmp"
	"slices"

	"github.com/g3n/engine/math32"
	schema "github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// binding is a primitive that is being bound to the rig.
type binding struct {
	*primitive
	skeleton *skeleton // nil unless it is skinned
	vertices []uint32  // their numbers in the file
	targets  []target  // those that clips animate
	sets     []jointSet
	flat     bool             // the file gives no normals
	split    bool             // each triangle has vertices of its own
	reversed bool             // the rest pose mirrors it
	normals  *accessor        // those of the file, with the morphs that never change
	tangents []math32.Vector4 // those of the file
	corners  []uint32         // the indices before normals and tangents split vertices
}

// target is an animated morph target. Either accessor may be nil.
type target struct {
	rig.Target
	rest               float64
	positions, normals *accessor
}

// binds reports whether meshes are to be bound to a rig.
func (r *reader) binds() bool { return r.Rig != nil && !r.Rig.Failed() }

// animates reports whether a clip changes one of a shape's morph weights.
func (r *reader) animates(s shape, target int) bool {
	return r.Rig != nil && r.Rig.Morphs(rig.Target{Node: s.weigher, Number: target})
}

// animatedTargets returns a primitive's targets that clips animate.
func (r *reader) animatedTargets(p *primitive, s shape) (targets []target) {
	if s.weigher == none || !r.doc.Nodes.decoded[s.weigher].morphs {
		return nil
	}
	count := min(len(p.Targets), limit.Channels)
	r.spendOnMorphs(count, 1)
	for i := 0; i < count && r.binds(); i++ {
		if r.animates(s, i) {
			positions, err := r.displacements(p, i, schema.POSITION, p.positions.count, 3, 3)
			normals, other := r.displacements(p, i, schema.NORMAL, p.positions.count, 3, 3)
			r.Rig.Fail(cmp.Or(err, other))
			targets = append(targets, target{rig.Target{Node: s.weigher, Number: i}, weightOf(p.weights, i), positions, normals})
		}
	}
	return targets
}

// spendOnMorphs counts the work of reading animated targets, which takes time even where they move nothing.
func (r *reader) spendOnMorphs(targets, vertices int) {
	if r.animated += int64(targets) * int64(vertices); r.animated > limit.Vertices {
		r.Rig.Fail(limit.ExceededByAnimation("vertices of animated morph targets", limit.Vertices))
	}
}

// bends reports whether triangles that lie in a plane at rest need flat normals of their own.
func (b *binding) bends() bool {
	return b.flat && (len(b.targets) > 0 || b.skeleton != nil && b.skeleton.flattens)
}

// bind returns the skin of a finished part. That of a rigid one is in the space of its mesh, and has no bones yet.
func (r *reader) bind(part *asset.Part, b *binding) (*rig.Skin, error) {
	if r.spendOnMorphs(len(b.targets), len(part.Positions)); !r.binds() {
		return nil, nil
	}
	r.ignoreOtherMorphs(part, b)
	constant := *b.primitive
	constant.weights = slices.Clone(b.weights)
	for _, t := range b.targets {
		if t.Number < len(constant.weights) {
			constant.weights[t.Number] = 0
		}
	}
	morphed := r.morphed // the rest pose has counted these
	positions, err := r.morphedAttribute(&constant, schema.POSITION, nil, b.positions.count, 3, 3)
	if err == nil {
		b.normals, err = r.morphedAttribute(&constant, schema.NORMAL, nil, b.positions.count, 3, 3)
	}
	if r.morphed = morphed; err != nil {
		return nil, err
	}

	sources, triangles := make([]uint32, len(part.Positions)), make([]uint32, len(part.Positions))
	for corner, vertex := range part.Indices {
		sources[vertex], triangles[vertex] = b.corners[corner], uint32(corner/3)
	}
	s := &rig.Skin{
		Positions: mesh.Collect(sources, func(v uint32) math32.Vector3 { return positions.vec(b.vertices[v]).Narrow() }),
		Normals:   slices.Clone(part.Normals), Tangents: slices.Clone(part.Tangents),
		Bones: make([][4]uint16, len(sources)), Weights: make([][4]uint16, len(sources)),
	}
	for _, t := range b.targets {
		r.checkDisplacements(t.positions, b.vertices)
		r.checkDisplacements(t.normals, b.vertices)
	}
	var morphs []rig.Morph
	for i, source := range sources {
		var corners [3]uint32 // in the file
		for k, vertex := range b.corners[3*triangles[i]:][:3] {
			corners[k] = b.vertices[vertex]
		}
		if b.reversed {
			mesh.Reverse(corners[:])
		}
		v := boundVertex{b, s, i, b.vertices[source], corners, positions}
		if b.skeleton != nil {
			if err := r.readInfluences(b.sets, int(v.source), len(b.skeleton.rest)); err != nil {
				return nil, err
			}
			v.undoRest(b.skeleton.blend(r.influences))
		}
		if b.tangents != nil && s.Tangents != nil {
			s.Tangents[i] = b.tangents[source]
		}
		if morphs = r.appendMorphs(morphs[:0], &v); !r.Rig.Admit(len(morphs)) {
			return nil, nil
		}
		if rig.SetMorphs(s, i, morphs); b.skeleton != nil {
			r.weigh(s, i, b.skeleton)
		}
	}
	return s, nil
}

// boundVertex is one vertex of a skin, and where it came from.
type boundVertex struct {
	*binding
	skin    *rig.Skin
	number  int
	source  uint32    // in the file
	corners [3]uint32 // of one of its triangles, likewise
	base    *accessor // positions, with the morphs that never change
}

// undoRest takes the normal and tangent from the rest pose, where they may have been generated, to the mesh's space.
func (v *boundVertex) undoRest(rest vec.Affine) {
	if inverse, ok := rest.Inverse(); ok {
		normal, forNormals := &v.skin.Normals[v.number], inverse.ForNormals()
		if unit := forNormals.Direction(vec.Widen(*normal)).Unit(); unit != (vec.Vec{}) {
			*normal = unit.Narrow()
		}
		if v.skin.Tangents != nil {
			v.skin.Tangents[v.number] = mesh.TransformTangent(&inverse, v.skin.Tangents[v.number], *normal)
		}
	}
}

// front returns the area vector of the vertex's triangle, displaced by a morph target unless that is nil.
func (v *boundVertex) front(by *accessor) vec.Vec {
	var p [3]vec.Vec
	for k, corner := range v.corners {
		p[k] = v.base.vec(corner).Add(by.displacement(corner))
	}
	return p[1].Sub(p[0]).Cross(p[2].Sub(p[0]))
}

// appendMorphs also gives the vertex the normal that they add to.
func (r *reader) appendMorphs(morphs []rig.Morph, v *boundVertex) []rig.Morph {
	var given vec.Vec
	if !v.flat {
		given = v.normals.vec(v.source)
	} else if v.split {
		given = v.front(nil)
	}
	if given.Unit() != (vec.Vec{}) {
		v.skin.Normals[v.number] = given.Unit().Narrow()
	}
	normal := vec.Widen(v.skin.Normals[v.number])
	for _, t := range v.targets {
		var turn vec.Vec
		if v.flat {
			// Normals that are as long as their triangles are large blend as the triangles do.
			const most = 8
			if front := v.front(t.positions); front != given && front != (vec.Vec{}) {
				turn = front.Unit().Scale(min(max(front.Length()/given.Length(), 1.0/most), most)).Sub(normal)
			}
		} else if given.Unit() != (vec.Vec{}) {
			turn = t.normals.displacement(v.source).Scale(1 / given.Length())
		}
		if by := t.positions.displacement(v.source); by != (vec.Vec{}) || turn.Length() > 1e-6 {
			morphs = append(morphs, rig.Morph{Position: by.Narrow(), Channel: r.Rig.Channel(t.Target, t.rest), Normal: turn.Narrow()})
		}
	}
	return morphs
}

// weigh gives a vertex the bones of the influences that were last read, and takes it to bind space.
func (r *reader) weigh(s *rig.Skin, vertex int, k *skeleton) {
	const noticeable = 0.01 // of a vertex's weight
	influences := rig.Strongest(r.influences)
	if !slices.ContainsFunc(influences, func(in rig.Influence) bool { return k.anchors[in.Bone].Joint != rig.Fixed }) {
		bone, _ := r.Rig.Rigid(rig.Anchor{Joint: rig.Fixed, Offset: vec.Identity()})
		rest := k.blend(influences)
		rig.Transform(s, vertex, &rest)
		s.Bones[vertex], s.Weights[vertex] = rig.Pack([]rig.Influence{{Bone: bone, Weight: 1}})
		return
	}
	if k.bones == nil {
		k.bones = slices.Repeat([]int{none}, len(k.anchors))
		k.toBind, k.fromBind = r.Rig.BindSpace(k.anchors[influences[0].Bone])
	}
	total, lost := 0.0, 0.0
	for i, in := range influences {
		if total += in.Weight; i >= 4 {
			lost += in.Weight
			continue
		}
		if k.bones[in.Bone] == none {
			k.bones[in.Bone] = r.Rig.Bone(k.anchors[in.Bone].After(k.fromBind))
		}
		influences[i].Bone = k.bones[in.Bone]
	}
	r.IgnoreIf(lost > noticeable*total, "the motion of joints past a vertex's four strongest")
	rig.Transform(s, vertex, &k.toBind)
	s.Bones[vertex], s.Weights[vertex] = rig.Pack(rig.Strongest(influences[:min(len(influences), 4)]))
}

// ignoreOtherMorphs lists what a part has and clips would morph, but for positions and normals.
func (r *reader) ignoreOtherMorphs(part *asset.Part, b *binding) {
	for _, t := range b.targets {
		morphs := func(name string) bool { _, ok := b.Targets[t.Number][name]; return ok }
		r.IgnoreIf(part.Tangents != nil && morphs(schema.TANGENT), "animated morphs of tangents")
		r.IgnoreIf(morphs(schema.COLOR_0), "animated morphs of colours")
		r.IgnoreIf(part.UVs != nil && (morphs(schema.TEXCOORD_0) || morphs(schema.TEXCOORD_1)), "animated morphs of texture coordinates")
	}
}

// addBound is [asset.Builder.Add] for a model with a rig.
func (r *reader) addBound(part *asset.Part, p *placement) {
	bone, toBind := 0, vec.Identity()
	if p.skin == none {
		bone, toBind = r.Rig.Rigid(p.anchor)
	}
	if toBind.Mirrors() != p.transform.Mirrors() { // it is flat at rest, and mirrored once a clip reveals it
		reversed := *part
		reversed.Indices = slices.Clone(part.Indices)
		mesh.Reverse(reversed.Indices)
		part = &reversed
	}
	r.Add(part, p.transform)
	if part.Skin == nil || !r.Rig.Admit(len(part.Skin.Morphs)) {
		return
	}
	s := r.SkinOf(part.Material)
	first := len(s.Positions)
	rig.Append(s, part.Skin)
	bones, weights := rig.Pack([]rig.Influence{{Bone: bone, Weight: 1}})
	for i := first; i < len(s.Positions) && p.skin == none; i++ {
		rig.Transform(s, i, &toBind)
		s.Bones[i], s.Weights[i] = bones, weights
	}
}
