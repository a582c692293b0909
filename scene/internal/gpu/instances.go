package gpu

import (
	"unsafe"

	"github.com/g3n/engine/gls"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/internal/cull"
)

// Instances is GL's copy of the objects to draw, for one model. The zero value is ready.
type Instances struct {
	rows   stream[cull.Row]
	extras stream[cull.Extra] // only if the features need them
	arrays []vertexArray      // by the mesh's id
}

// A vertexArray joins a mesh to the objects from first on. GL 3.3 cannot start a draw at another.
type vertexArray struct {
	name     uint32
	first    int32
	features Features
}

// serves reports whether the array exists, and is for objects with these features.
func (a *vertexArray) serves(f Features) bool { return a.name != 0 && a.features == f }

func (a *vertexArray) free() {
	if a.name != 0 {
		name := a.name
		gl.DeleteVertexArrays(1, &name)
	}
}

// Fill gives write the memory for n objects, to be written and not read. most is the largest that n can
// be. It is false if GL has no memory or has lost it, as when the screen's mode changes.
func (b *Instances) Fill(n, most int, f Features, write func(cull.Objects)) bool {
	out := cull.Objects{Rows: b.rows.open(n, most)}
	if f.Extras() {
		out.Extras = b.extras.open(n, most)
	}
	whole := out.Rows != nil && (out.Extras != nil) == f.Extras()
	if whole {
		write(out)
	}
	rows, extras := out.Rows == nil || b.rows.close(), out.Extras == nil || b.extras.close()
	return whole && rows && extras
}

func (b *Instances) knows(m *mesh, f Features) bool {
	return m.id < len(b.arrays) && b.arrays[m.id].serves(f)
}

func (b *Instances) bind(gs *gls.GLS, m *mesh, f Features, first int32) {
	if missing := m.id + 1 - len(b.arrays); missing > 0 {
		b.arrays = append(b.arrays, make([]vertexArray, missing)...)
	}
	array := &b.arrays[m.id]
	if !array.serves(f) {
		array.free()
		*array = vertexArray{m.newVertexArray(gs, f.Posed), -1, f}
		for k := firstInstanceLocation; k < extraLocation || f.Extras() && k == extraLocation; k++ {
			gl.EnableVertexAttribArray(k)
			gl.VertexAttribDivisor(k, 1)
		}
	}
	gl.BindVertexArray(array.name)
	if array.first == first {
		return
	}
	array.first = first
	b.rows.bind()
	for k, a := range instanceLayout {
		a.point(firstInstanceLocation+uint32(k), rowSize, uintptr(int(first)*rowSize)+a.offset)
	}
	if f.Extras() {
		b.extras.bind()
		extraLayout.point(extraLocation, extraSize, uintptr(int(first)*extraSize))
	}
}

// Free deletes the GL objects.
func (b *Instances) Free() {
	b.rows.free()
	b.extras.free()
	for _, array := range b.arrays {
		array.free()
	}
	*b = Instances{}
}

// A stream is a GL buffer that is written anew for each frame.
type stream[E any] struct {
	buffer   uint32
	capacity int
}

func (s *stream[E]) bytes(n int) int {
	var element E
	return n * int(unsafe.Sizeof(element))
}

func (s *stream[E]) bind() {
	if s.buffer != 0 {
		gl.BindBuffer(gl.ARRAY_BUFFER, s.buffer)
		return
	}
	s.buffer = newBuffer()
	s.resize(1)
}

func (s *stream[E]) resize(n int) {
	s.capacity = n
	gl.BufferData(gl.ARRAY_BUFFER, s.bytes(n), nil, gl.STREAM_DRAW)
}

// open returns nil if GL has no memory.
func (s *stream[E]) open(n, most int) []E {
	s.bind()
	if n > s.capacity || n < s.capacity/8 {
		s.resize(min(n+n/4, most))
	}
	// Invalidating lets the driver hand out fresh memory while the GPU still reads the last frame's.
	memory := gl.MapBufferRange(gl.ARRAY_BUFFER, 0, s.bytes(n), gl.MAP_WRITE_BIT|gl.MAP_INVALIDATE_BUFFER_BIT)
	if memory == nil {
		return nil
	}
	return unsafe.Slice((*E)(memory), n)
}

func (s *stream[E]) close() bool {
	s.bind()
	return gl.UnmapBuffer(gl.ARRAY_BUFFER)
}

func (s *stream[E]) free() {
	if s.buffer != 0 {
		buffer := s.buffer
		gl.DeleteBuffers(1, &buffer)
	}
}
