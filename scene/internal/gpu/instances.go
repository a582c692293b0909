package gpu

import (
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/internal/cull"
)

// Instances is a GL buffer of rows, for one model. The zero value is ready.
type Instances struct {
	buffer   uint32
	capacity int
	arrays   []vertexArray // by the mesh's id
}

// A vertexArray joins a mesh to the rows from first on. GL 3.3 cannot start a draw at another row.
type vertexArray struct {
	name  uint32
	first int32
}

// Map returns memory for n rows, to be written and not read, or nil if GL has none. most is the
// largest that n can be.
func (b *Instances) Map(n, most int) []cull.Row {
	b.bindBuffer()
	if n > b.capacity || n < b.capacity/8 {
		b.resize(min(n+n/4, most))
	}
	// Invalidating lets the driver hand out fresh memory while the GPU still reads the last frame's.
	memory := gl.MapBufferRange(gl.ARRAY_BUFFER, 0, n*rowSize, gl.MAP_WRITE_BIT|gl.MAP_INVALIDATE_BUFFER_BIT)
	if memory == nil {
		return nil
	}
	return unsafe.Slice((*cull.Row)(memory), n)
}

// Unmap hands the rows to GL. It is false if they were lost, as when the screen's mode changes.
func (b *Instances) Unmap() bool { return gl.UnmapBuffer(gl.ARRAY_BUFFER) }

func (b *Instances) bindBuffer() {
	if b.buffer != 0 {
		gl.BindBuffer(gl.ARRAY_BUFFER, b.buffer)
		return
	}
	b.buffer = newBuffer()
	b.resize(1)
}

func (b *Instances) resize(rows int) {
	b.capacity = rows
	gl.BufferData(gl.ARRAY_BUFFER, rows*rowSize, nil, gl.STREAM_DRAW)
}

func (b *Instances) knows(m *mesh) bool { return m.id < len(b.arrays) && b.arrays[m.id].name != 0 }

func (b *Instances) bind(m *mesh, first int32) {
	if missing := m.id + 1 - len(b.arrays); missing > 0 {
		b.arrays = append(b.arrays, make([]vertexArray, missing)...)
	}
	array := &b.arrays[m.id]
	if array.name == 0 {
		*array = vertexArray{m.newVertexArray(), -1}
		for k := range uint32(len(instanceLayout)) {
			gl.EnableVertexAttribArray(firstInstanceLocation + k)
			gl.VertexAttribDivisor(firstInstanceLocation+k, 1)
		}
	}
	gl.BindVertexArray(array.name)
	if array.first != first {
		array.first = first
		b.bindBuffer()
		for k, a := range instanceLayout {
			a.point(firstInstanceLocation+uint32(k), rowSize, uintptr(int(first)*rowSize)+a.offset)
		}
	}
}

// Free deletes the GL objects.
func (b *Instances) Free() {
	if buffer := b.buffer; buffer != 0 {
		gl.DeleteBuffers(1, &buffer)
		for _, array := range b.arrays {
			gl.DeleteVertexArrays(1, &array.name)
		}
	}
	*b = Instances{}
}
