// Package rig holds what moves a model: nodes, the clips that animate them, and the bones and morph
// channels that vertices follow. It evaluates exact poses, and knows no file format.
package rig

import "github.com/respawn/respawn/scene/model/internal/vec"

// Fixed stands in for the joint of what never moves.
const Fixed = -1

// Rig is the moving parts of a model. Its poses are measured from the model's origin.
type Rig struct {
	Clips    []Clip
	Bones    []Bone
	Channels []Channel
	Named    []Anchor // the named nodes of the file
	Size     float64  // the model's longest side at rest

	root   vec.Affine // from the file's space to the model's
	joints []joint    // a parent comes before its children
	posed  []int      // the joints that bones depend on, in order
}

// Anchor is a space that is fixed to a joint.
type Anchor struct {
	Joint  int
	Offset vec.Affine
}

// After returns the anchor of a space that t takes to a's.
func (a Anchor) After(t vec.Affine) Anchor { return Anchor{a.Joint, a.Offset.After(t)} }

// joint is a node that a clip moves. The nodes between it and the next such are in its parent's offset.
type joint struct {
	parent Anchor
	node   int
	rest   Placement
}

// Placement is a node's transform in the parts that clips animate.
type Placement struct {
	Translation [3]float64
	Rotation    [4]float64
	Scale       [3]float64
}

// Bone takes vertices from bind space to the model's.
type Bone struct {
	Anchor
	Box     vec.Box // in bind space, round the vertices that follow it, however clips morph them
	Morphed bool    // some of them have morphs
}

// Target is a morph target of a node's mesh.
type Target struct{ Node, Number int }

// Channel is a morph weight that a clip animates.
type Channel struct {
	Target
	Rest      float64
	Low, High float64 // bounds on it, at rest and in all clips
	Reach     float64 // the length of its longest morph
}

// Clip is tracks that play together. What has no track is at rest.
type Clip struct {
	Name    string
	Seconds float32
	Nodes   map[int]Motion
	Weights map[Target]*Track
}

// Motion is the tracks of a node's translation, rotation and scale.
type Motion [3]*Track

// Clip returns a clip, or one without tracks for a number that none has.
func (r *Rig) Clip(number int) Clip {
	if number < 0 || number >= len(r.Clips) {
		return Clip{}
	}
	return r.Clips[number]
}

// transform returns what takes the joint's space to that of its parent joint.
func (j *joint) transform(clip *Clip, at Instant) vec.Affine {
	p, motion := j.rest, clip.Nodes[j.node]
	motion[0].sample(at, p.Translation[:])
	motion[1].sample(at, p.Rotation[:])
	motion[2].sample(at, p.Scale[:])
	return j.parent.Offset.After(vec.FromPose(p.Translation, p.Rotation, p.Scale))
}

// Locate returns what takes an anchor's space to the model's. It allocates nothing.
func (r *Rig) Locate(a Anchor, clip *Clip, at Instant) vec.Affine {
	for a.Joint != Fixed {
		j := &r.joints[a.Joint]
		t := j.transform(clip, at)
		a = Anchor{j.parent.Joint, t.After(a.Offset)}
	}
	return r.root.After(a.Offset)
}

// Fit moves centre to the origin and then scales, both in the model's space and in bind space.
// Each skin needs [FitSkin] too.
func (r *Rig) Fit(centre vec.Vec, scale float64) {
	fit := vec.Similarity(scale, centre.Scale(-scale))
	r.root, r.Size = fit.After(r.root), r.Size*scale
	for i := range r.Bones {
		b := &r.Bones[i]
		b.Anchor, b.Box = b.After(vec.Similarity(1/scale, centre)), vec.Box{Low: fit.Point(b.Box.Low), High: fit.Point(b.Box.High)}
	}
	for i := range r.Channels {
		r.Channels[i].Reach *= scale
	}
}
