// Package bake turns a clip into as few frames as can be blended linearly in its place.
package bake

import (
	"errors"
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Tolerance is how far a vertex may be from its exact place, as a share of the model's size.
const Tolerance = 0.002

// The clip is sampled until each sample is within a share of the tolerance of its neighbours' blend.
// Between samples, a smooth motion is then within a quarter of that. Dropping samples may use the rest.
const (
	samplingShare = 0.6
	droppingShare = 0.75
)

var errNotFinite = errors.New("it moves the model beyond any finite place; export the model again")

// Frames is a baked clip. Package model documents its fields.
type Frames struct {
	Times  []float32
	Data   []math32.Vector4
	Bounds math32.Box3
	Step   float32
}

// frame is the rows of each bone, and then the weights.
type frame []math32.Vector4

type sample struct {
	time float32
	frame
}

type baker struct {
	ruler
	rig     *rig.Rig
	clip    *rig.Clip
	pose    rig.Pose
	samples []sample
	most    int   // samples
	spare   frame // room for those to come
	finite  bool
}

// FrameSize returns the number of vectors in a frame.
func FrameSize(r *rig.Rig) int { return 3*len(r.Bones) + (len(r.Channels)+3)/4 }

// Clip bakes a clip of a model whose poses are measured from origin.
func Clip(r *rig.Rig, clip *rig.Clip, origin vec.Vec) (*Frames, error) {
	const work, vectorBytes = 2 << 20, 16 // joints and bones to evaluate: a few tenths of a second
	b := baker{ruler: newRuler(r), rig: r, clip: clip, most: min(work/r.Cost(), 16*limit.Frames), finite: true}
	seeds, tolerance := b.seeds(), max(float32(Tolerance*r.Size), math.SmallestNonzeroFloat32)
	for _, coarser := range [...]float32{1, 16, math32.Inf(1)} {
		if b.sampleAll(seeds, coarser*samplingShare*tolerance) {
			break
		}
	}
	if !b.finite {
		return nil, errNotFinite
	}
	kept := b.needed(droppingShare * tolerance)
	for coarser := float32(1.5); len(kept) > min(limit.Frames, limit.FrameBytes/vectorBytes/FrameSize(r)); {
		tolerance *= coarser
		coarser *= 1.5 // so that it ends soon, however wild the clip
		kept = b.needed(droppingShare * tolerance)
	}
	return b.frames(kept, origin)
}

// seeds returns the instants at which sampling starts: each key, both sides of each jump, and enough
// between keys that no curve or whole turn lies hidden between two.
func (b *baker) seeds() []rig.Instant {
	const leastPieces, cubicPieces = 13, 8 // of a clip, and of a key's interval
	end, pieces := b.clip.Seconds, 1
	times, jumps, seen := []float32{0, end}, map[float32]bool{}, map[*float32]bool{}
	for _, track := range b.rig.Tracks(b.clip) {
		if len(track.Times) == 1 {
			continue
		}
		if track.Interpolation == rig.Cubic {
			pieces = cubicPieces
		}
		for key := 1; key < len(track.Times) && len(jumps) < b.most; key++ {
			jumping := track.Interpolation == rig.Step || track.Times[key] == track.Times[key-1]
			if jumping && !slices.Equal(track.Value(key), track.Value(key-1)) {
				jumps[track.Times[key]] = true
			}
		}
		if !seen[&track.Times[0]] { // most tracks share theirs
			seen[&track.Times[0]], times = true, append(times, track.Times...)
		}
	}
	times = slices.DeleteFunc(times, func(t float32) bool { return t < 0 })
	slices.Sort(times)
	times = slices.Compact(times)

	seeds := []rig.Instant{{}}
	stride := 1 + (pieces*len(times)+len(jumps))/(b.most/2-leastPieces-cubicPieces-2) // half the samples are midpoints
	if stride > 1 && len(jumps) > 0 {
		stride *= 2 // those that are taken may all be jumps
	}
	for i := 0; i < len(times)-1; i += stride {
		from, to := times[i], times[min(i+stride, len(times)-1)]
		n := max(pieces, int((to-from)/end*leastPieces))
		for k := 1; k < n; k++ {
			if t := from + (to-from)*(float32(k)/float32(n)); float64(t) > seeds[len(seeds)-1].Seconds && t < to {
				seeds = append(seeds, rig.Instant{Seconds: float64(t)})
			}
		}
		if jumps[to] {
			seeds = append(seeds, rig.Instant{Seconds: float64(to), Before: true})
		}
		seeds = append(seeds, rig.Instant{Seconds: float64(to)})
	}
	return seeds
}

// sampleAll samples at the seeds and between them, and reports whether it kept within its number.
func (b *baker) sampleAll(seeds []rig.Instant, tolerance float32) bool {
	b.samples = append(b.samples[:0], b.evaluate(seeds[0]))
	for _, seed := range seeds[1:] {
		if !b.sampleUpTo(b.evaluate(seed), 0, tolerance, max(b.most, 2*len(seeds))) {
			return false
		}
	}
	return true
}

// sampleUpTo adds end, after all the samples that are needed between the last one and it. The middle
// of an S-shaped path is no guide, so a half is expected to deviate a quarter as much as the whole.
func (b *baker) sampleUpTo(end sample, expected, tolerance float32, most int) bool {
	if len(b.samples) >= most || !b.finite {
		return false
	}
	start := b.samples[len(b.samples)-1]
	if time := start.time + (end.time-start.time)/2; start.time < time && time < end.time {
		middle := b.evaluate(rig.Instant{Seconds: float64(time)})
		if deviation := max(b.deviation(start, middle, end), expected); deviation > tolerance {
			return b.sampleUpTo(middle, deviation/4, tolerance, most) && b.sampleUpTo(end, deviation/4, tolerance, most)
		}
		b.samples = append(b.samples, middle)
	}
	b.samples = append(b.samples, end)
	return true
}

func (b *baker) evaluate(at rig.Instant) sample {
	const batch = 32
	size := FrameSize(b.rig)
	if len(b.spare) < size {
		b.spare = make(frame, size*min(batch, 1+len(b.samples)))
	}
	f := b.spare[:0:size]
	b.spare = b.spare[size:]
	b.rig.Evaluate(&b.pose, b.clip, at)
	for i := range b.pose.Bones {
		rows := b.pose.Bones[i].Rows()
		f, b.finite = append(f, rows[:]...), b.finite && b.pose.Bones[i].Usable()
	}
	for weights := range slices.Chunk(b.pose.Weights, 4) {
		var w [4]float64
		copy(w[:], weights)
		f = append(f, math32.Vector4{X: float32(w[0]), Y: float32(w[1]), Z: float32(w[2]), W: float32(w[3])})
	}
	return sample{float32(at.Seconds), f}
}

// needed returns the samples that the others can be blended from. Each reaches as far as it can,
// which doubling and then halving finds without trying every span.
func (b *baker) needed(tolerance float32) []sample {
	kept := []sample{b.samples[0]}
	for rest := b.samples; len(rest) > 1; {
		spans := func(end int) bool {
			return !slices.ContainsFunc(rest[1:end], func(s sample) bool { return b.deviation(rest[0], s, rest[end]) > tolerance })
		}
		good, bad := 1, len(rest)
		for bad-good > 1 {
			try := (good + bad) / 2
			if bad == len(rest) {
				try = min(2*good, bad-1)
			}
			if spans(try) {
				good = try
			} else {
				bad = try
			}
		}
		kept, rest = append(kept, rest[good]), rest[good:]
	}
	return kept
}

func (b *baker) frames(kept []sample, origin vec.Vec) (*Frames, error) {
	out := &Frames{Times: make([]float32, len(kept)), Data: make([]math32.Vector4, 0, len(kept)*FrameSize(b.rig))}
	for i, s := range kept {
		out.Times[i], out.Data = s.time, append(out.Data, s.frame...)
		if i > 0 && kept[i-1].time < s.time {
			out.Step = max(out.Step, b.distance(kept[i-1].frame, s.frame, s.frame, 0))
		}
		for rows := range slices.Chunk(out.Data[i*len(s.frame):][:3*len(b.boxes)], 3) {
			rows[0].W, rows[1].W, rows[2].W = rows[0].W+float32(origin.X), rows[1].W+float32(origin.Y), rows[2].W+float32(origin.Z)
		}
	}
	box := vec.EmptyBox()
	for _, s := range kept {
		box.Join(b.bounds(s.frame))
	}
	if !box.Low.Usable() || !box.High.Usable() {
		return nil, errNotFinite
	}
	margin := Tolerance * b.rig.Size // for the exact poses between frames, and for rounding
	all := vec.Vec{X: margin, Y: margin, Z: margin}
	out.Bounds = math32.Box3{Min: box.Low.Sub(all).Add(origin).Narrow(), Max: box.High.Add(all).Add(origin).Narrow()}
	return out, nil
}
