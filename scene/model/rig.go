package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/bake"
	"github.com/respawn/respawn/scene/model/internal/nodes"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Rest is the number that stands for the rest pose in place of a clip's.
const Rest = -1

// Rig is the clips of a model, and the bones and morph channels that they move. Its methods are safe
// to call from several goroutines, though not during [Model.Fit].
type Rig struct {
	Clips []Clip // in the file's order

	exact  *rig.Rig
	origin vec.Vec // what its poses are measured from
	find   func(name string) (int, bool)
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
//
// Its method MorphsOf(vertex int) []Morph returns the morphs of one vertex.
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

// finishRig gives the model the rig that b has gathered, or else takes its skins away.
func (m *Model) finishRig(b *asset.Builder) {
	skins := make([]*Skin, len(m.Parts))
	for i := range m.Parts {
		skins[i] = m.Parts[i].Skin
	}
	box := m.localBounds()
	exact, err := b.Rig.Finish(skins, box.Longest())
	if err != nil {
		b.LeaveStill(err)
		for i := range m.Parts {
			m.Parts[i].Skin = nil
		}
		return
	}
	m.Rig = &Rig{exact: exact, origin: m.origin, find: b.Nodes.Finder()}
	for _, clip := range exact.Clips {
		m.Rig.Clips = append(m.Rig.Clips, Clip{clip.Name, clip.Seconds})
	}
}

// Animated reports whether the model has a rig, and no part has been added or cut since it was read.
func (m *Model) Animated() bool {
	return m.Rig != nil && !slices.ContainsFunc(m.Parts, func(p Part) bool { return p.Skin == nil || len(p.Skin.Positions) != len(p.Positions) })
}

// Bones returns the number of bones.
func (r *Rig) Bones() int { return len(r.exact.Bones) }

// Channels returns the number of morph weights that clips animate.
func (r *Rig) Channels() int { return len(r.exact.Channels) }

// FrameSize returns the number of vectors in a frame.
func (r *Rig) FrameSize() int { return bake.FrameSize(r.exact) }

// FindClip returns the number of the clip that has this name, or else this name in any letter case, or
// else this name after a prefix such as "Armature|", or else this number. Its error lists the clips.
// A nil Rig has none.
func (r *Rig) FindClip(name string) (int, error) {
	name = nodes.Clean(name)
	for _, matches := range [...]func(Clip) bool{
		func(c Clip) bool { return c.Name == name },
		func(c Clip) bool { return strings.EqualFold(c.Name, name) },
		func(c Clip) bool { return strings.HasSuffix(strings.ToLower(c.Name), "|"+strings.ToLower(name)) },
	} {
		if clip := slices.IndexFunc(r.clips(), matches); clip >= 0 && name != "" {
			return clip, nil
		}
	}
	if clip, err := strconv.Atoi(name); err == nil && clip >= 0 && clip < len(r.clips()) {
		return clip, nil
	}
	return 0, r.noClip(fmt.Sprintf("%.100q", name))
}

func (r *Rig) clips() []Clip {
	if r == nil {
		return nil
	}
	return r.Clips
}

func (r *Rig) noClip(name string) error {
	const most = 100
	var list []string
	for i, c := range r.clips() {
		if i == most {
			list = append(list, fmt.Sprint("and ", len(r.Clips)-most, " more"))
			break
		}
		list = append(list, strings.TrimSpace(fmt.Sprintf("%d %.60s", i, c.Name)))
	}
	return fmt.Errorf("there is no clip %s; the model has %s", name, cmp.Or(strings.Join(list, ", "), "no clips"))
}

// clip returns a clip, or one without tracks for [Rest].
func (r *Rig) clip(number int) (*rig.Clip, error) {
	if r == nil || number < Rest || number >= len(r.Clips) {
		return nil, r.noClip(strconv.Itoa(number))
	}
	return new(r.exact.Clip(number)), nil
}

// Bake returns the frames of a clip, or the one frame of [Rest]. Blended, they put each vertex within 0.2%
// of the model's longest side of its exact place, unless that takes over 4,096 frames or 16 MiB.
func (r *Rig) Bake(clip int) (*Frames, error) {
	c, err := r.clip(clip)
	if err != nil {
		return nil, err
	}
	frames, err := bake.Clip(r.exact, c, r.origin)
	if err != nil {
		return nil, fmt.Errorf("clip %d %q: %w", clip, c.Name, err)
	}
	return (*Frames)(frames), nil
}

// Joint returns the first node of the file that has a name, which is matched as in [ReadOptions].
// The number is its index in [Model.Nodes]. A nil Rig has none.
func (r *Rig) Joint(name string) (int, bool) {
	if r == nil {
		return 0, false
	}
	return r.find(name)
}

// JointAt returns the exact transform from a joint's space to the model's at a time of a clip. It allocates
// nothing. A number that is no clip's stands for [Rest], and one that is no joint's gives the identity.
func (r *Rig) JointAt(joint, clip int, seconds float32) math32.Matrix4 {
	t := vec.Identity()
	if joint >= 0 && joint < len(r.exact.Named) {
		c := r.exact.Clip(clip)
		t = r.exact.Locate(r.exact.Named[joint], &c, instant(float64(seconds)))
		t.Shift = t.Shift.Add(r.origin)
	}
	rows := t.Rows()
	x, y, z := rows[0], rows[1], rows[2]
	return math32.Matrix4{x.X, y.X, z.X, 0, x.Y, y.Y, z.Y, 0, x.Z, y.Z, z.Z, 0, x.W, y.W, z.W, 1}
}

// instant rounds a time as those of keys are, so that 0.1 is not before a key at 0.1.
func instant(seconds float64) rig.Instant {
	return rig.Instant{Seconds: max(float64(float32(seconds)), 0)}
}
