// Package playback keeps the baked clips of a model, and says which of their frames pose an object at
// a time. It knows neither GL nor pools.
package playback

import (
	"fmt"
	"math"
	"math/bits"
	"sync"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/model"
)

// The limits of one model's baked clips together.
const (
	maxFrames  = 1 << (32 - cull.FractionBits)
	maxBytes   = 512 << 20
	vectorSize = 16
)

// Library bakes each clip of a rig once, and numbers their frames in one sequence that starts with
// the rest pose. It is safe for concurrent use.
type Library struct {
	Rig   *model.Rig
	Scale float32 // from the rig's space to the one that is drawn

	mu     sync.Mutex
	clips  []*Clip // by their ID; nil until baked
	baked  [][]math32.Vector4
	frames int
}

// NewLibrary returns one that has baked nothing.
func NewLibrary(rig *model.Rig, scale float32) *Library {
	return &Library{Rig: rig, Scale: scale, clips: make([]*Clip, len(rig.Clips)+1)}
}

// An ID is a clip's number plus one, so that the zero value is the rest pose.
type ID uint16

// Number returns the number by which the rig knows the clip.
func (id ID) Number() int { return int(id) - 1 }

// Clip is a baked clip.
type Clip struct {
	ID      ID
	Seconds float32
	Bounds  math32.Box3

	data   []math32.Vector4
	first  int // the number of its first frame
	frames []frame
	index  []uint16 // the frame at which each of so many equal parts of the clip starts
	shift  uint     // from a progress to its part
}

// A frame lasts from one progress through its clip to another. A progress counts to 1<<32.
type frame struct {
	from, last uint32
	number     uint32  // in the library, as in a [cull.Extra]
	slope      float32 // of that, by progress
}

// Bake returns a clip, or the rest pose for [model.Rest].
func (l *Library) Bake(number int) (*Clip, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, id := range [...]ID{0, ID(number + 1)} {
		if l.clips[id] != nil {
			continue
		}
		frames, err := l.Rig.Bake(id.Number())
		if err != nil {
			return nil, err
		}
		if total := l.frames + len(frames.Times); total > maxFrames || total*l.Rig.FrameSize() > maxBytes/vectorSize {
			return nil, fmt.Errorf("a model's baked clips are limited to %d frames and %d MiB in all; use fewer or shorter ones", maxFrames, maxBytes>>20)
		}
		l.add(id, frames)
	}
	return l.clips[number+1], nil
}

func (l *Library) add(id ID, frames *model.Frames) {
	for k, size := 0, l.Rig.FrameSize(); k < len(frames.Data); k += size {
		for row := range 3 * l.Rig.Bones() {
			frames.Data[k+row].MultiplyScalar(l.Scale)
		}
	}
	c := &Clip{ID: id, Seconds: frames.Times[len(frames.Times)-1], Bounds: frames.Bounds, data: frames.Data, first: l.frames}
	c.Bounds.Min.MultiplyScalar(l.Scale)
	c.Bounds.Max.MultiplyScalar(l.Scale)
	c.setFrames(frames.Times)
	l.clips[id], l.baked, l.frames = c, append(l.baked, frames.Data), l.frames+len(frames.Times)
}

// Layout returns the number of vectors in a frame, and in its bones.
func (l *Library) Layout() (frame, bones int) { return l.Rig.FrameSize(), 3 * l.Rig.Bones() }

// Frames returns the data of the clips that are baked, in their order. A later call returns the same and more.
func (l *Library) Frames() [][]math32.Vector4 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.baked
}

// Bytes returns the size of the baked frames.
func (l *Library) Bytes() int {
	if l == nil {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.frames * l.Rig.FrameSize() * vectorSize
}

// setFrames leaves out the frames that take no time. The last stands for the clip's very end.
func (c *Clip) setFrames(times []float32) {
	progress := func(k int) uint32 { return uint32(float64(times[k]) / float64(c.Seconds) * math.MaxUint32) }
	number := func(k int) uint32 { return uint32(c.first+k) << cull.FractionBits }
	end := frame{last: math.MaxUint32, number: number(len(times) - 1)}
	for k := 0; c.Seconds > 0 && k+1 < len(times); k++ {
		if from, to := progress(k), progress(k+1); to > from {
			c.frames, end.from = append(c.frames, frame{from, to - 1, number(k), (1 << cull.FractionBits) / float32(to-from)}), to
		}
	}
	c.frames = append(c.frames, end)

	// With eight parts to a frame, few lookups need a second step, which the processor would not foresee.
	c.shift = 32 - uint(bits.Len(uint(8*len(c.frames))))
	c.index = make([]uint16, 1<<(32-c.shift))
	k := 0
	for part := range c.index {
		for c.frames[k].last < uint32(part)<<c.shift {
			k++
		}
		c.index[part] = uint16(k)
	}
}

func (c *Clip) frameAt(progress uint32) uint32 {
	k := int(c.index[progress>>(c.shift&31)])
	for c.frames[k].last < progress {
		k++
	}
	f := &c.frames[k]
	return f.number + uint32(float32(progress-f.from)*f.slope)
}
