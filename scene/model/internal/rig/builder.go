package rig

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/memo"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Builder makes a rig while a reader walks a file's nodes and meshes. After a fault it goes on
// giving harmless answers, and [Builder.Finish] reports the first.
//
// Bind space is the model's space in a reference pose: that of rest, but with what a clip reveals
// at full size. So all that hangs on one joint shares a bone, and nothing in it is small or far off.
type Builder struct {
	rig        Rig
	largest    map[int][3]float64 // by node that moves: the scales farthest from zero that clips give it
	ranges     map[Target][2]float64
	references []vec.Affine // of the joints, in the file's space
	bones      memo.Map[Anchor, int]
	channels   memo.Map[Target, uint32]
	morphs     int
	err        error
}

// NewBuilder returns a builder for a rig that has these clips.
func NewBuilder(clips []Clip) *Builder {
	b := &Builder{rig: Rig{Clips: clips}, largest: map[int][3]float64{}, ranges: map[Target][2]float64{}}
	for _, clip := range clips {
		for node, motion := range clip.Nodes {
			scale := b.largest[node]
			for c := 0; c < len(scale) && motion[2] != nil; c++ {
				low, high := motion[2].Range(c)
				scale[c] = slices.MaxFunc([]float64{scale[c], high, low}, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
			}
			b.largest[node] = scale
		}
		for target, track := range clip.Weights {
			low, high := track.Range(0)
			b.ranges[target] = [2]float64{min(low, b.ranges[target][0]), max(high, b.ranges[target][1])}
		}
	}
	return b
}

// Fail records why there can be no rig.
func (b *Builder) Fail(err error) { b.err = cmp.Or(b.err, err) }

// Failed reports whether further work is in vain.
func (b *Builder) Failed() bool { return b.err != nil }

// within reports whether a count is within its limit, and fails if not.
func (b *Builder) within(count, most int, what string) bool {
	if count > most && b.err == nil {
		b.err = limit.ExceededByAnimation(what, most)
	}
	return count <= most
}

// Moves reports whether a clip moves a node within its parent.
func (b *Builder) Moves(node int) bool { _, moves := b.largest[node]; return moves }

// Morphs reports whether a clip changes the weight of a morph target.
func (b *Builder) Morphs(t Target) bool { _, morphs := b.ranges[t]; return morphs }

// Joint adds a node that moves, and returns its space.
func (b *Builder) Joint(parent Anchor, node int, rest Placement) Anchor {
	if !b.within(len(b.rig.joints)+1, limit.Joints, "nodes that move") {
		return parent
	}
	const hidden = 1.0 / 16 // of its largest scale; much less would cost bind space its precision
	scale := rest.Scale
	for c, largest := range b.largest[node] {
		if scale[c] == 0 {
			scale[c] = largest
		} else if math.Abs(scale[c]) < hidden*math.Abs(largest) {
			scale[c] = math.Copysign(largest, scale[c])
		}
	}
	b.references = append(b.references, b.Reference(parent.After(vec.FromPose(rest.Translation, rest.Rotation, scale))))
	b.rig.joints = append(b.rig.joints, joint{parent, node, rest})
	return Anchor{len(b.rig.joints) - 1, vec.Identity()}
}

// Name adds the next named node.
func (b *Builder) Name(a Anchor) { b.rig.Named = append(b.rig.Named, a) }

// Reference returns what takes an anchor's space to the file's in the reference pose.
func (b *Builder) Reference(a Anchor) vec.Affine {
	if a.Joint == Fixed {
		return a.Offset
	}
	return b.references[a.Joint].After(a.Offset)
}

// MeasureFrom sets the model's origin. It comes before any mesh is bound.
func (b *Builder) MeasureFrom(origin vec.Vec) { b.rig.root = vec.Similarity(1, origin.Scale(-1)) }

// BindSpace returns what takes an anchor's space to bind space, and back. Any pair would be right,
// so where the reference pose flattens it, one of like size and place stands in.
func (b *Builder) BindSpace(a Anchor) (to, from vec.Affine) {
	to = b.rig.root.After(b.Reference(a))
	from, ok := to.Inverse()
	if !ok {
		to = vec.Similarity(cmp.Or(to.Stretch(), 1), to.Shift)
		from, _ = to.Inverse()
	}
	return to, from
}

// Bone returns the number of the bone that takes bind space to an anchor's.
func (b *Builder) Bone(a Anchor) int {
	if !a.Offset.Usable() {
		b.Fail(errNotFinite)
		return 0
	}
	number, _ := b.bones.Get(a, func() (int, error) {
		if !b.within(len(b.rig.Bones)+1, limit.Bones, "bones") {
			return 0, b.err
		}
		b.rig.Bones = append(b.rig.Bones, Bone{Anchor: a, Box: vec.EmptyBox()})
		return len(b.rig.Bones) - 1, nil
	})
	return number
}

// Rigid returns the bone of a mesh that hangs on an anchor, and what takes the mesh to bind space.
func (b *Builder) Rigid(a Anchor) (bone int, toBind vec.Affine) {
	to, from := b.BindSpace(Anchor{a.Joint, vec.Identity()})
	return b.Bone(Anchor{a.Joint, from}), to.After(a.Offset)
}

// Channel returns the number of a morph target's channel.
func (b *Builder) Channel(t Target, rest float64) uint32 {
	number, _ := b.channels.Get(t, func() (uint32, error) {
		if !b.within(len(b.rig.Channels)+1, limit.Channels, "animated morph weights") {
			return 0, b.err
		}
		b.rig.Channels = append(b.rig.Channels, Channel{Target: t, Rest: rest, Low: min(b.ranges[t][0], rest), High: max(b.ranges[t][1], rest)})
		return uint32(len(b.rig.Channels) - 1), nil
	})
	return number
}

// Admit counts morphs that are about to be stored, and reports whether there is still a rig to store them for.
func (b *Builder) Admit(morphs int) bool {
	b.morphs += morphs
	return b.within(b.morphs, limit.Morphs, "displacements by animated morph targets") && !b.Failed()
}

var errNotFinite = errors.New("its transforms are not finite")

// Finish returns the rig for the skins of a model of the given size, and renumbers their bones.
func (b *Builder) Finish(skins []*Skin, size float64) (*Rig, error) {
	if b.err != nil {
		return nil, b.err
	}
	r := b.rig
	r.Size = size
	for _, s := range skins {
		if !r.measure(s) {
			return nil, errNotFinite
		}
	}
	b.mergeBones(&r, skins)
	needed := make([]bool, len(r.joints))
	for _, bone := range r.Bones {
		for j := bone.Joint; j != Fixed && !needed[j]; j = r.joints[j].parent.Joint {
			needed[j], r.posed = true, append(r.posed, j)
		}
	}
	slices.Sort(r.posed)
	return &r, nil
}

// measure adds a skin to the boxes of the bones and the reach of the channels, and reports whether it is finite.
func (r *Rig) measure(s *Skin) bool {
	for i, position := range s.Positions {
		box, morphs := vec.Box{Low: vec.Widen(position), High: vec.Widen(position)}, s.MorphsOf(i)
		for _, m := range morphs {
			by, c := vec.Widen(m.Position), &r.Channels[m.Channel]
			least, most := by.Scale(c.Low), by.Scale(c.High)
			box, c.Reach = vec.Box{Low: box.Low.Add(least.Min(most)), High: box.High.Add(least.Max(most))}, max(c.Reach, by.Length())
			if !vec.Widen(m.Normal).Usable() {
				return false
			}
		}
		if !box.Low.Usable() || !box.High.Usable() {
			return false
		}
		for k, weight := range s.Weights[i] {
			if bone := &r.Bones[s.Bones[i][k]]; weight > 0 {
				bone.Box.Join(box)
				bone.Morphed = bone.Morphed || len(morphs) > 0
			}
		}
	}
	return true
}

// mergeBones drops the bones that no vertex follows, and those that differ from another only by rounding.
func (b *Builder) mergeBones(r *Rig, skins []*Skin) {
	const patience = 16 // bones of one joint to compare with
	var kept []Bone
	numbers, byJoint := make([]int, len(r.Bones)), map[int][]int{}
	for i, bone := range r.Bones {
		if bone.Box == vec.EmptyBox() {
			continue
		}
		others := byJoint[bone.Joint]
		if at := slices.IndexFunc(others[:min(len(others), patience)], func(k int) bool { return b.standsFor(kept[k].Anchor, &bone, r.Size) }); at >= 0 {
			numbers[i] = others[at]
			kept[others[at]].Box.Join(bone.Box)
			kept[others[at]].Morphed = kept[others[at]].Morphed || bone.Morphed
		} else {
			numbers[i], byJoint[bone.Joint], kept = len(kept), append(others, len(kept)), append(kept, bone)
		}
	}
	if len(kept) == len(r.Bones) {
		return
	}
	r.Bones = kept
	var influences []Influence
	for _, s := range skins {
		for i := range s.Bones {
			influences = AppendInfluences(influences[:0], s, i, 1)
			for k, in := range influences {
				influences[k].Bone = numbers[in.Bone]
			}
			s.Bones[i], s.Weights[i] = Pack(Strongest(influences))
		}
	}
}

// standsFor reports whether an anchor on a bone's joint puts its vertices where the bone does.
func (b *Builder) standsFor(a Anchor, bone *Bone, size float64) bool {
	const rounding = 1e-5 // of the model's size
	space, _ := b.BindSpace(Anchor{a.Joint, vec.Identity()})
	for i := range 8 {
		corner := bone.Box.Corner(i)
		if space.Direction(a.Offset.Point(corner).Sub(bone.Offset.Point(corner))).Length() > rounding*size {
			return false
		}
	}
	return true
}
