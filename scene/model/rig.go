package model

import (
	"errors"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/rig"
)

// Rest is the number that stands for the rest pose in place of a clip's.
const Rest = -1

// Rig is the clips of a model, and the bones and morph channels that they move. Its methods are safe
// to call from several goroutines, though not during [Model.Fit].
type Rig struct {
	Clips []Clip // in the file's order

	bones, channels int
}

// Clip is one animation.
type Clip struct {
	Name    string // empty if the file gives none
	Seconds float32
}

// Skin binds the vertices of a part to a [Rig]. In the model's space, a posed vertex is
//
//	(sum of weight × bone matrix) × (position + sum of channel weight × morph)
//
// Its fields have a value for each vertex of the part:
//
//	Positions, Normals []math32.Vector3 // before morphs and bones
//	Tangents           []math32.Vector4 // likewise; nil if the part's are
//	Bones, Weights     [][4]uint16      // the weights fall, and sum to 65535
//	MorphStarts        []uint32         // nil, or where each vertex's Morphs start, and then their end
//	Morphs             []Morph
type Skin = rig.Skin

// Morph is what one channel, at a weight of 1, adds to one vertex. Its fields are Position
// math32.Vector3, Channel uint32 and Normal math32.Vector3.
type Morph = rig.Morph

// Frames is a clip as poses between which to blend linearly.
type Frames struct {
	Times []float32 // rising from 0 to the clip's end, unevenly; a time stands twice where the pose jumps
	// Data has [Rig.FrameSize] vectors for each frame: the three rows of each bone's matrix, and then the
	// weights of the channels, four to a vector.
	Data   []math32.Vector4
	Bounds math32.Box3 // holds every vertex throughout the clip
	Step   float32     // no vertex moves farther between two frames, unless it jumps
}

// Bones returns the number of bones.
func (r *Rig) Bones() int { return r.bones }

// Channels returns the number of morph weights that clips animate.
func (r *Rig) Channels() int { return r.channels }

// FrameSize returns the number of vectors in a frame.
func (r *Rig) FrameSize() int { return 3*r.Bones() + (r.Channels()+3)/4 }

// FindClip returns the number of the clip that has this name, or else this name in any letter case, or
// else this name after a prefix such as "Armature|", or else this number. Its error lists the clips.
func (r *Rig) FindClip(name string) (int, error) { return 0, errors.ErrUnsupported }

// Bake returns the frames of a clip, or the one frame of [Rest].
func (r *Rig) Bake(clip int) (*Frames, error) { return nil, errors.ErrUnsupported }

// Joint returns the number of the first node of the file that has a name, matched as in [ReadOptions].
func (r *Rig) Joint(name string) (int, bool) { return 0, false }

// JointAt returns the transform from a joint's space to the model's at a time of a clip, or at [Rest].
// It allocates nothing.
func (r *Rig) JointAt(joint, clip int, seconds float32) math32.Matrix4 { return *math32.NewMatrix4() }

// Pose returns a still model of m at a time of a clip.
func (m *Model) Pose(clip int, seconds float64) (*Model, error) { return nil, errors.ErrUnsupported }
