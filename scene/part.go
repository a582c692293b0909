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

	gs      *gls.GLS // nil until the first draw
	vao     uint32
	buffers []uint32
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
	if p.gs != nil {
		gs.BindVertexArray(p.vao)
		return
	}
	p.gs, p.vao = gs, gs.GenVertexArray()
	gs.BindVertexArray(p.vao)
	upload(p, gl.ELEMENT_ARRAY_BUFFER, p.cpu.Indices())
	attribute(p, attribPosition, 3, gl.FLOAT, p.positions)
	attribute(p, attribNormal, 3, gl.FLOAT, p.normals)
	attribute(p, attribColor, 4, gl.UNSIGNED_BYTE, p.colors)
	attribute(p, attribUV, 2, gl.FLOAT, p.uvs)
}

func upload[E any](p *part, target uint32, data []E) {
	buffer := p.gs.GenBuffer()
	p.buffers = append(p.buffers, buffer)
	gl.BindBuffer(target, buffer)
	gl.BufferData(target, len(data)*int(unsafe.Sizeof(data[0])), unsafe.Pointer(&data[0]), gl.STATIC_DRAW)
}

func attribute[E any](p *part, location uint32, size int32, kind uint32, data []E) {
	if len(data) > 0 {
		upload(p, gl.ARRAY_BUFFER, data)
		gl.EnableVertexAttribArray(location)
		gl.VertexAttribPointerWithOffset(location, size, kind, kind == gl.UNSIGNED_BYTE, 0, 0)
	}
}

func (p *part) free() {
	if p.gs != nil {
		p.gs.DeleteVertexArrays(p.vao)
		p.gs.DeleteBuffers(p.buffers...)
		p.gs, p.buffers = nil, nil
	}
	for k := range p.surface.textures {
		p.surface.textures[k].free()
	}
}
