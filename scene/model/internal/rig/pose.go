package rig

import (
	"slices"

	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Pose is where a rig's bones are, and the weights of its channels.
type Pose struct {
	Bones   []vec.Affine
	Weights []float64

	joints []vec.Affine // the root, and then each joint
}

// Evaluate sets a pose, which may be the zero value, and allocates only then.
func (r *Rig) Evaluate(p *Pose, clip *Clip, at Instant) {
	if p.joints == nil {
		*p = Pose{make([]vec.Affine, len(r.Bones)), make([]float64, len(r.Channels)), make([]vec.Affine, 1+len(r.joints))}
	}
	p.joints[1+Fixed] = r.root
	for _, i := range r.posed {
		j := &r.joints[i]
		p.joints[1+i] = p.joints[1+j.parent.Joint].After(j.transform(clip, at))
	}
	for i := range r.Bones {
		p.Bones[i] = p.joints[1+r.Bones[i].Joint].After(r.Bones[i].Offset)
	}
	for i, c := range r.Channels {
		p.Weights[i] = c.Rest
		clip.Weights[c.Target].sample(at, p.Weights[i:i+1])
	}
}

// Cost returns how many transforms and weights an evaluation works out.
func (r *Rig) Cost() int { return len(r.posed) + len(r.Bones) + len(r.Channels) }

// Tracks returns those of a clip's tracks that bear on a pose.
func (r *Rig) Tracks(clip *Clip) []*Track {
	var tracks []*Track
	for _, i := range r.posed {
		motion := clip.Nodes[r.joints[i].node]
		tracks = append(tracks, motion[:]...)
	}
	for _, c := range r.Channels {
		tracks = append(tracks, clip.Weights[c.Target])
	}
	return slices.DeleteFunc(tracks, func(t *Track) bool { return t == nil })
}

// Blend returns the transform of a vertex.
func (p *Pose) Blend(bones, weights [4]uint16) (sum vec.Affine) {
	for k, weight := range weights {
		if weight > 0 {
			sum.Blend(&p.Bones[bones[k]], float64(weight)/FullWeight)
		}
	}
	return sum
}

// Morph returns a vertex in bind space, with its morphs.
func (p *Pose) Morph(s *Skin, vertex int) (position, normal vec.Vec) {
	position, normal = vec.Widen(s.Positions[vertex]), vec.Widen(s.Normals[vertex])
	for _, m := range s.MorphsOf(vertex) {
		weight := p.Weights[m.Channel]
		position, normal = position.Add(vec.Widen(m.Position).Scale(weight)), normal.Add(vec.Widen(m.Normal).Scale(weight))
	}
	return position, normal
}

// Position returns where a vertex is.
func (p *Pose) Position(s *Skin, vertex int) (sum vec.Vec) {
	position, _ := p.Morph(s, vertex)
	for k, weight := range s.Weights[vertex] {
		if weight > 0 {
			sum = sum.Add(p.Bones[s.Bones[vertex][k]].Point(position).Scale(float64(weight) / FullWeight))
		}
	}
	return sum
}
