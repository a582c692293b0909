package gpu

import (
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/model"
)

// Clips are the baked clips of a model.
type Clips interface {
	// Layout returns the number of vectors in a frame, and in its bones.
	Layout() (frame, bones int)
	// Frames returns the frames of all clips in their order. A later call returns the same and more.
	Frames() [][]math32.Vector4
}

// A bufferTexture is an array of vectors that a vertex shader can index.
type bufferTexture struct{ texture, buffer uint32 }

// allocate leaves the buffer bound, for its data.
func (t *bufferTexture) allocate(gs *gls.GLS, unit int, format uint32, bytes int) {
	t.free()
	t.buffer = newBuffer()
	gl.BufferData(gl.ARRAY_BUFFER, bytes, nil, gl.STATIC_DRAW)
	var texture uint32
	gl.GenTextures(1, &texture)
	t.texture = texture
	t.bind(gs, unit)
	gl.TexBuffer(gl.TEXTURE_BUFFER, format, t.buffer)
}

func (t *bufferTexture) bind(gs *gls.GLS, unit int) {
	gs.ActiveTexture(gl.TEXTURE0 + uint32(unit))
	gl.BindTexture(gl.TEXTURE_BUFFER, t.texture)
}

func (t *bufferTexture) free() {
	if t.texture != 0 {
		names := *t
		gl.DeleteTextures(1, &names.texture)
		gl.DeleteBuffers(1, &names.buffer)
		*t = bufferTexture{}
	}
}

// frames are a model's clips in GL.
type frames struct {
	bufferTexture
	source                Clips
	clips, used, capacity int // that are uploaded, and bytes
}

// The uniforms of shaders/pose.glsl.
var poseUniforms = [...]string{"FrameLayout", "Frames", "Morphs"}

type poseLocations [len(poseUniforms)]int32

// pose gives the model's clips to the bound program, which was built for [Features.Posed].
func (m *Model) pose(gs *gls.GLS) {
	var at poseLocations
	for k := range at {
		at[k] = m.poseUniforms[k].Location(gs)
	}
	m.frames.use(gs, at)
}

// use binds the frames, and uploads those that are new.
func (f *frames) use(gs *gls.GLS, at poseLocations) {
	if all := f.source.Frames(); len(all) > f.clips {
		f.upload(gs, all)
	}
	f.bind(gs, framesUnit)
	frame, bones := f.source.Layout()
	gl.Uniform2i(at[0], int32(frame), int32(bones))
	gs.Uniform1i(at[1], int32(framesUnit))
	gs.Uniform1i(at[2], int32(morphsUnit))
}

func (f *frames) upload(gs *gls.GLS, all [][]math32.Vector4) {
	size := f.used
	for _, clip := range all[f.clips:] {
		size += len(bytesOf(clip))
	}
	if size > f.capacity {
		f.clips, f.used, f.capacity = 0, 0, max(size, f.capacity*3/2)
		f.allocate(gs, framesUnit, gl.RGBA32F, f.capacity)
	}
	gl.BindBuffer(gl.ARRAY_BUFFER, f.buffer)
	for _, clip := range all[f.clips:] {
		gl.BufferSubData(gl.ARRAY_BUFFER, f.used, len(bytesOf(clip)), gl.Ptr(bytesOf(clip)))
		f.clips, f.used = f.clips+1, f.used+len(bytesOf(clip))
	}
}

func (f *frames) free() {
	f.bufferTexture.free()
	*f = frames{source: f.source}
}

// uploadMorphs pads each morph to two vectors. They are read as integers, since a GPU may flush a
// channel's number to zero if it takes it for a float.
func (t *bufferTexture) uploadMorphs(gs *gls.GLS, morphs []model.Morph) {
	type padded struct {
		model.Morph
		_ float32
	}
	data := make([]padded, len(morphs))
	for k, m := range morphs {
		data[k].Morph = m
	}
	t.allocate(gs, morphsUnit, gl.RGBA32UI, len(bytesOf(data)))
	gl.BufferSubData(gl.ARRAY_BUFFER, 0, len(bytesOf(data)), gl.Ptr(bytesOf(data)))
}
