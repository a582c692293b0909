// Package rig holds what moves a model: nodes, the clips that animate them, and the bones and morph
// channels that vertices follow. It evaluates exact poses, and knows no file format.
package rig

import "github.com/g3n/engine/math32"

// FullWeight is what the weights of a vertex sum to.
const FullWeight = 65535

// Skin binds the vertices of a mesh to a rig. Package model documents its fields.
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
