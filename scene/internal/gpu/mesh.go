package gpu

import (
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/model"
)

// Part is the triangles of one material, in the form in which they are drawn.
type Part struct {
	model.Part
	faceted bool // only a triangle's last vertex has its normal
}

// NewPart prepares a part, whose data it takes over.
func NewPart(data model.Part) Part {
	// Shared corners would mix up the other streams.
	flat := data.SecondUVs == nil && data.Tangents == nil && data.Finishes == nil && faceted(data)
	if flat && len(data.Positions) <= maxShared {
		data = shareCorners(data)
	}
	return Part{data, flat}
}

// A mesh is a part in GL.
type mesh struct {
	Part
	id      int                           // among the meshes of its model
	buffers [len(vertexLayout) + 1]uint32 // by attribute, then the indices; 0 where there is none
	single  uint32                        // the vertex array for drawing one object
}

// newVertexArray returns a bound vertex array of the mesh's buffers, which it uploads the first time.
// g3n's geometry would not do: it binds attributes against whichever program draws it first.
func (m *mesh) newVertexArray() (array uint32) {
	indices := &m.buffers[len(vertexLayout)]
	if *indices == 0 {
		for k, a := range vertexLayout {
			upload(&m.buffers[k], a.stream(&m.Part.Part))
		}
		upload(indices, bytesOf(m.Indices))
	}
	gl.GenVertexArrays(1, &array)
	gl.BindVertexArray(array)
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, *indices)
	for k, a := range vertexLayout {
		if m.buffers[k] != 0 {
			gl.BindBuffer(gl.ARRAY_BUFFER, m.buffers[k])
			gl.EnableVertexAttribArray(uint32(k))
			a.point(uint32(k), 0, 0)
		}
	}
	return array
}

func upload(buffer *uint32, data []byte) {
	if len(data) > 0 {
		*buffer = newBuffer()
		gl.BufferData(gl.ARRAY_BUFFER, len(data), gl.Ptr(data), gl.STATIC_DRAW)
	}
}

// newBuffer returns a bound array buffer.
func newBuffer() (buffer uint32) {
	gl.GenBuffers(1, &buffer)
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
	return buffer
}

func (m *mesh) free() {
	if buffers, single := m.buffers, m.single; buffers[0] != 0 {
		gl.DeleteBuffers(int32(len(buffers)), &buffers[0]) // GL passes over a name of 0
		gl.DeleteVertexArrays(1, &single)
		m.buffers, m.single = [len(m.buffers)]uint32{}, 0
	}
}
