package gltf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/g3n/engine/math32"
	schema "github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/memo"
	"github.com/respawn/respawn/scene/model/internal/nodes"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/rig"
)

type (
	animationJSON struct {
		Name     lenient[string]
		Channels []channelJSON
		Samplers []samplerJSON
	}
	channelJSON struct {
		Sampler int
		Target  struct {
			Node *int
			Path string
		}
	}
	samplerJSON struct {
		Input, Output int
		Interpolation string
	}
)

// clipReader reads animations, once the scene's nodes are counted.
type clipReader struct {
	*reader
	times   memo.Map[int, []float32] // by accessor
	numbers int                      // read so far
	usable  bool                     // some channel is sound
}

// readClips starts the rig, if the file has a usable clip.
func (r *reader) readClips() {
	all := &r.doc.Animations.array
	if len(all.raw) == 0 {
		return
	}
	c := clipReader{reader: r}
	clips, err := c.clips(all)
	if err != nil {
		r.LeaveStill(err)
	} else if r.IgnoreIf(!c.usable, "animations"); c.usable {
		r.Rig = rig.NewBuilder(clips)
	}
}

func (c *clipReader) clips(all *array[animationJSON]) ([]rig.Clip, error) {
	if len(all.raw) > limit.Clips {
		return nil, limit.ExceededByAnimation("clips", limit.Clips)
	}
	// Each channel of each clip has an accessor and a buffer view, so a character may have ten thousand.
	var decoding sync.WaitGroup
	decoding.Go(c.doc.Accessors.decodeAll)
	decoding.Go(c.doc.BufferViews.decodeAll)
	all.decodeAll()
	decoding.Wait()

	clips := make([]rig.Clip, len(all.raw))
	for i := range clips {
		stated, err := all.get("animation", i)
		if err != nil {
			c.Warn("clip %d stays at rest: %v", i, err)
			continue
		}
		clip, warned := &clips[i], false
		*clip = rig.Clip{Name: nodes.Clean(stated.Name.value), Nodes: map[int]rig.Motion{}, Weights: map[rig.Target]*rig.Track{}}
		for k, channel := range stated.Channels {
			if err := c.addChannel(clip, channel, stated.Samplers); errors.Is(err, limit.ErrExceeded) {
				return nil, err
			} else if err != nil && !warned {
				c.Warn("clip %d %.100q plays without its damaged channels: channel %d: %v", i, clip.Name, k, err)
				warned = true
			}
		}
	}
	return clips, nil
}

func (c *clipReader) addChannel(clip *rig.Clip, channel channelJSON, samplers []samplerJSON) error {
	if channel.Sampler < 0 || channel.Sampler >= len(samplers) {
		return report.Damaged("there is no sampler %d, as the clip has %d", channel.Sampler, len(samplers))
	}
	sampler := samplers[channel.Sampler]
	times, err := c.times.Get(sampler.Input, func() ([]float32, error) { return c.readTimes(sampler.Input) })
	if err != nil {
		return err
	}
	clip.Seconds = max(clip.Seconds, times[len(times)-1])
	path, index := channel.Target.Path, valueOr(channel.Target.Node, none)
	property := slices.Index([]string{"translation", "rotation", "scale", "weights"}, path)
	_, inScene := c.nodeTallies[index]
	switch {
	case path == "pointer":
		c.Ignore("KHR_animation_pointer")
		return nil
	case property < 0:
		return report.Damaged("a node has no %.40q to animate", path)
	case index < 0 || index >= len(c.doc.Nodes.raw):
		return report.Damaged("there is no node %d, as the file has %d", index, len(c.doc.Nodes.raw))
	case !inScene:
		return nil
	}
	track, err := c.readTrack(sampler, times, [...]int{3, 4, 3, 1}[property])
	if err != nil {
		return err
	}
	c.usable = true
	if path == "weights" {
		c.addWeights(clip, index, track)
		return nil
	}
	rest := c.doc.Nodes.decoded[index].placement()
	// Exporters bake every node of a skeleton, with noise in the last digits of rotations and scales.
	noise := [...]float64{0, 1e-6, 1e-6}[property]
	if !rests(track, [...][]float64{rest.Translation[:], rest.Rotation[:], rest.Scale[:]}[property], noise) {
		motion := clip.Nodes[index]
		motion[property] = shortened(track)
		clip.Nodes[index] = motion
	}
	return nil
}

// addWeights splits a track into one for each morph target that it changes.
func (c *clipReader) addWeights(clip *rig.Clip, index int, all *rig.Track) {
	node := c.doc.Nodes.decoded[index]
	if node.Mesh == nil {
		return
	}
	for target := range all.Width {
		track := &rig.Track{Interpolation: all.Interpolation, Width: 1, Times: all.Times, Values: make([]float32, len(all.Values)/all.Width)}
		for i := range track.Values {
			track.Values[i] = all.Values[i*all.Width+target]
		}
		if !rests(track, []float64{weightOf(c.restWeights(*node.Mesh, index), target)}, 0) {
			clip.Weights[rig.Target{Node: index, Number: target}], node.morphs = shortened(track), true
		}
	}
}

// rests reports whether a track never strays from a value by more than a share of it.
func rests(t *rig.Track, value []float64, noise float64) bool {
	for c, v := range value {
		slack := noise * math.Abs(v)
		if t.Width == 4 {
			slack = noise
		}
		if low, high := t.Range(c); float32(low) < float32(v-slack) || float32(high) > float32(v+slack) {
			return false
		}
	}
	return true
}

// shortened leaves one key of a track that never changes.
func shortened(t *rig.Track) *rig.Track {
	if t.Constant() {
		return &rig.Track{Interpolation: rig.Step, Width: t.Width, Times: t.Times[:1], Values: slices.Clone(t.Value(0))}
	}
	return t
}

func (c *clipReader) readTimes(index int) ([]float32, error) {
	times, err := c.readNumbers(index, 1)
	switch {
	case err != nil:
		return nil, err
	case len(times) == 0:
		return nil, report.Damaged("it has no keys")
	case !slices.IsSorted(times):
		return nil, report.Damaged("its times are out of order")
	}
	return times, nil
}

// readTrack reads values of some components. Weights have one, and make a track as wide as they are many.
func (c *clipReader) readTrack(s samplerJSON, times []float32, components int) (t *rig.Track, err error) {
	t = &rig.Track{Width: components, Times: times}
	elements := len(times)
	switch s.Interpolation {
	case "", "LINEAR":
	case "STEP":
		t.Interpolation = rig.Step
	case "CUBICSPLINE":
		t.Interpolation, elements = rig.Cubic, 3*elements
	default:
		return nil, report.Damaged("there is no interpolation %.40q", s.Interpolation)
	}
	if t.Values, err = c.readNumbers(s.Output, components); err != nil {
		return nil, err
	}
	if components == 1 {
		t.Width = max(len(t.Values)/elements, 1)
	}
	switch {
	case len(t.Values) != elements*t.Width:
		return nil, report.Damaged("it has %d values for %d keys", len(t.Values)/components, len(times))
	case components == 1 && t.Width > limit.Channels:
		return nil, limit.ExceededByAnimation("animated morph weights", limit.Channels)
	}
	for key := 0; key < len(times) && components == 4; key++ {
		q := t.Value(key)
		length := math32.NewVector4(q[0], q[1], q[2], q[3]).Length()
		if length < 1e-3 || length > 1e3 {
			return nil, report.Damaged("key %d is no rotation", key)
		}
		if t.Interpolation != rig.Cubic { // quantised ones are not quite of unit length
			q[0], q[1], q[2], q[3] = q[0]/length, q[1]/length, q[2]/length, q[3]/length
		}
	}
	return t, nil
}

func (c *clipReader) readNumbers(index, components int) ([]float32, error) {
	a, err := c.accessor(index, components, components)
	if err != nil {
		return nil, err
	}
	if c.numbers += a.count * components; c.numbers > limit.KeyNumbers {
		return nil, limit.ExceededByAnimation("numbers in keys", limit.KeyNumbers)
	}
	numbers := make([]float32, 0, a.count*components)
	for i := range a.count {
		var element [4]float64
		a.read(i, element[:])
		for _, x := range element[:components] {
			if !(math.Abs(x) <= limit.Coordinate) {
				return nil, fmt.Errorf("accessor %d: %w", index, report.Damaged("element %d is not finite", i))
			}
			numbers = append(numbers, float32(x))
		}
	}
	return numbers, nil
}

// placement takes a matrix apart. glTF forbids one on an animated node, but viewers accept it.
func (n *nodeJSON) placement() rig.Placement {
	if !n.hasMatrix() {
		p := rig.Placement{Translation: n.Translation, Rotation: n.Rotation, Scale: valueOr(n.Scale, schema.DefaultScale)}
		if p.Rotation == [4]float64{} {
			p.Rotation = schema.DefaultRotation
		}
		return p
	}
	var matrix math32.Matrix4
	for i, x := range n.Matrix {
		matrix[i] = float32(x)
	}
	var shift, scale math32.Vector3
	var q math32.Quaternion
	if matrix.Decompose(&shift, &q, &scale); math32.IsNaN(q.Length()) { // it flattens an axis
		q.SetIdentity()
	}
	return rig.Placement{
		Translation: [3]float64(n.Matrix[12:]), Rotation: [4]float64{float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)},
		Scale: [3]float64{float64(scale.X), float64(scale.Y), float64(scale.Z)},
	}
}
