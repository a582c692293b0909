package scene

import (
	"sync"
	"unsafe"

	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/model"
)

// Attribute locations, as in shaders/place.glsl and g3n's own shaders.
const (
	attribPosition = iota
	attribNormal
	attribColor
	attribUV
	attribInstance // and the three after it
)

// loadGL readies go-gl, which a user's g3n program has not done. Its entry points are per process.
var loadGL = sync.OnceValue(gl.Init)

// A part is the triangles of a model that share a material, as a g3n geometry that has its own VAO:
// g3n binds attributes against whichever program draws first, and ours differ in those they use.
type part struct {
	cpu                *geometry.Geometry // for g3n's bounds and index count; never uploaded
	positions, normals []math32.Vector3
	uvs                []math32.Vector2
	colors             [][4]uint8
	surface            *surface

	gs      *gls.GLS                   // nil until the first draw
	buffers [attribInstance + 1]uint32 // by attribute, then the indices; 0 where there is none
	vao     uint32                     // for drawing it alone
}

func newPart(data model.Part, images map[*model.Image]*sharedImage) *part {
	flat := faceted(data)
	if flat && len(data.Positions) <= maxShared {
		data = shareCorners(data)
	}
	p := &part{
		cpu: geometry.NewGeometry(), surface: newSurface(data, flat, images),
		positions: data.Positions, normals: data.Normals, uvs: data.UVs, colors: data.Colors,
	}
	p.cpu.AddVBO(gls.NewVBO(unsafe.Slice(&p.positions[0].X, 3*len(p.positions))).AddAttrib(gls.VertexPosition))
	p.cpu.SetIndices(data.Indices)
	return p
}

func (p *part) plain() bool {
	s := p.surface
	return p.colors == nil && s.textures[0].image == nil && min(s.values.color.R, s.values.color.G, s.values.color.B) == 1
}

func (p *part) GetGeometry() *geometry.Geometry { return p.cpu }

// Dispose does nothing, so that disposing of one copy leaves the others whole.
func (p *part) Dispose() {}

func (p *part) RenderSetup(gs *gls.GLS) {
	if p.vao == 0 {
		p.vao = p.newVAO(gs)
	}
	gs.BindVertexArray(p.vao)
}

// newVAO returns a bound vertex array of the part's buffers, which it uploads the first time.
func (p *part) newVAO(gs *gls.GLS) uint32 {
	if p.gs == nil {
		p.gs = gs
		p.buffers = [...]uint32{upload(gs, p.positions), upload(gs, p.normals), upload(gs, p.colors), upload(gs, p.uvs), upload(gs, p.cpu.Indices())}
	}
	vao := gs.GenVertexArray()
	gs.BindVertexArray(vao)
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, p.buffers[attribInstance])
	for location, size := range [...]int32{attribPosition: 3, attribNormal: 3, attribColor: bytes4, attribUV: 2} {
		if buffer := p.buffers[location]; buffer != 0 {
			attribute(uint32(location), buffer, size, 0, 0)
		}
	}
	return vao
}

func upload[E any](gs *gls.GLS, data []E) (buffer uint32) {
	if len(data) > 0 {
		buffer = gs.GenBuffer()
		gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
		gl.BufferData(gl.ARRAY_BUFFER, len(data)*int(unsafe.Sizeof(data[0])), unsafe.Pointer(&data[0]), gl.STATIC_DRAW)
	}
	return buffer
}

// bytes4 stands for the four bytes of a colour, in place of a number of floats.
const bytes4 = -4

func attribute(location, buffer uint32, floats, stride int32, offset uintptr) {
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
	gl.EnableVertexAttribArray(location)
	if floats == bytes4 {
		gl.VertexAttribPointerWithOffset(location, 4, gl.UNSIGNED_BYTE, true, stride, offset)
	} else {
		gl.VertexAttribPointerWithOffset(location, floats, gl.FLOAT, false, stride, offset)
	}
}

func (p *part) free() {
	for _, buffer := range p.buffers {
		if buffer != 0 {
			p.gs.DeleteBuffers(buffer)
		}
	}
	if p.vao != 0 {
		p.gs.DeleteVertexArrays(p.vao)
	}
	p.gs, p.vao, p.buffers = nil, 0, [len(p.buffers)]uint32{}
	for k := range p.surface.textures {
		p.surface.textures[k].free()
	}
}
