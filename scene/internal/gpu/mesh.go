package gpu

import (
	"slices"

	"github.com/g3n/engine/gls"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/model"
)

// Part is the triangles of one material, in the form in which they are drawn.
type Part struct {
	model.Part
	Sprite  Sprite
	faceted bool // only a triangle's last vertex has its normal
}

// NewPart prepares a part, whose data it takes over.
func NewPart(data model.Part) Part {
	// Shared corners would mix up the other streams.
	flat := data.SecondUVs == nil && data.Tangents == nil && data.Finishes == nil && faceted(data)
	if flat && len(data.Positions) <= maxShared {
		data = shareCorners(data)
	}
	return Part{Part: data, faceted: flat}
}

// A mesh is a part in GL.
type mesh struct {
	Part
	id      int                       // among the meshes of its model
	indices uint32                    // like the other buffers, 0 until it is needed
	buffers [len(vertexLayout)]uint32 // by attribute
	posed   [len(vertexLayout)]uint32 // those that take their places while clips play
	morphs  bufferTexture
	single  [2]uint32 // the vertex arrays for drawing one object, at rest and posed
}

func (p *Part) hasMorphs() bool { return p.Skin != nil && len(p.Skin.Morphs) > 0 }

// newVertexArray returns a bound vertex array of the mesh's buffers, which it uploads the first time.
// g3n's geometry would not do: it binds attributes against whichever program draws it first.
func (m *mesh) newVertexArray(gs *gls.GLS, posed bool) (array uint32) {
	if posed && m.hasMorphs() && m.morphs.texture == 0 {
		m.morphs.uploadMorphs(gs, m.Skin.Morphs)
	}
	gl.GenVertexArrays(1, &array)
	gl.BindVertexArray(array)
	upload(&m.indices, bytesOf(m.Indices))
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, m.indices)
	for k, a := range vertexLayout {
		buffer, data := &m.buffers[k], a.stream(&m.Part.Part)
		if posed && a.posed != nil {
			buffer, data = &m.posed[k], a.posed(m.Skin)
		}
		if upload(buffer, data); *buffer != 0 {
			gl.BindBuffer(gl.ARRAY_BUFFER, *buffer)
			gl.EnableVertexAttribArray(uint32(k))
			a.point(uint32(k), a.stride, 0)
		}
	}
	return array
}

// bindSingle binds the vertex array for drawing one object.
func (m *mesh) bindSingle(gs *gls.GLS, posed bool) {
	array := &m.single[0]
	if posed {
		array = &m.single[1]
	}
	if *array == 0 {
		*array = m.newVertexArray(gs, posed)
	}
	gl.BindVertexArray(*array)
}

func upload(buffer *uint32, data []byte) {
	if *buffer == 0 && len(data) > 0 {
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
	if m.indices != 0 {
		buffers := slices.Concat(m.buffers[:], m.posed[:], []uint32{m.indices})
		gl.DeleteBuffers(int32(len(buffers)), &buffers[0]) // GL passes over a name of 0
		for _, array := range m.single {
			gl.DeleteVertexArrays(1, &array)
		}
		m.morphs.free()
		*m = mesh{Part: m.Part, id: m.id}
	}
}
