// Package gpu draws lists of rows with OpenGL: meshes, materials, instance buffers and the shadow
// map. It knows no pool. Nothing here calls GL before it is first drawn.
package gpu

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/model"
)

// Load readies go-gl, which a user's g3n program has not done. Its entry points are per process.
var Load = sync.OnceValue(gl.Init)

// An attribute is one input of the vertex shaders. Bytes are read as shares of 255.
type attribute struct {
	name       string
	components int32
	kind       uint32
}

// The inputs of the shaders are declared here alone: the GLSL, the buffers and the vertex arrays
// follow from these tables. Locations count through the vertex layout and on through the instances'.
var (
	vertexLayout = [...]struct {
		attribute
		define string // set where a part has this optional stream
		stream func(*model.Part) []byte
	}{
		{attribute{"VertexPosition", 3, gl.FLOAT}, "", func(p *model.Part) []byte { return bytesOf(p.Positions) }},
		{attribute{"VertexNormal", 3, gl.FLOAT}, "", func(p *model.Part) []byte { return bytesOf(p.Normals) }},
		{attribute{"VertexColor", 4, gl.UNSIGNED_BYTE}, "VERTEX_COLORS", func(p *model.Part) []byte { return bytesOf(p.Colors) }},
		{attribute{"VertexTexcoord", 2, gl.FLOAT}, "", func(p *model.Part) []byte { return bytesOf(p.UVs) }},
		{attribute{"VertexSecondTexcoord", 2, gl.FLOAT}, "SECOND_UVS", func(p *model.Part) []byte { return bytesOf(p.SecondUVs) }},
		{attribute{"VertexTangent", 4, gl.FLOAT}, "TANGENTS", func(p *model.Part) []byte { return bytesOf(p.Tangents) }},
		{attribute{"VertexFinish", 4, gl.UNSIGNED_BYTE}, "FINISHES", func(p *model.Part) []byte { return bytesOf(p.Finishes) }},
	}

	instanceLayout = [...]struct {
		attribute
		offset uintptr
	}{
		{attribute{"InstancePosition", 3, gl.FLOAT}, unsafe.Offsetof(cull.Row{}.Position)},
		{attribute{"InstanceRotation", 4, gl.FLOAT}, unsafe.Offsetof(cull.Row{}.Rotation)},
		{attribute{"InstanceScale", 3, gl.FLOAT}, unsafe.Offsetof(cull.Row{}.Scale)},
		{attribute{"InstanceColor", 4, gl.UNSIGNED_BYTE}, unsafe.Offsetof(cull.Row{}.Color)},
	}

	// A map's texture unit is its index. The shadow map and the environment take those after them.
	textureSlots = [...]struct {
		sampler, define string
		of              func(*model.Material) *model.Texture
	}{
		{"ColorMap", "COLOR_MAP", func(m *model.Material) *model.Texture { return &m.Texture }},
		{"EmissiveMap", "EMISSIVE_MAP", func(m *model.Material) *model.Texture { return &m.EmissiveTexture }},
		{"MetalRoughnessMap", "METAL_ROUGHNESS_MAP", func(m *model.Material) *model.Texture { return &m.Physical.MetalRoughnessTexture }},
		{"NormalMap", "NORMAL_MAP", func(m *model.Material) *model.Texture { return &m.Physical.NormalTexture }},
		{"OcclusionMap", "OCCLUSION_MAP", func(m *model.Material) *model.Texture { return &m.Physical.OcclusionTexture }},
		{"ClearcoatMap", "CLEARCOAT_MAP", func(m *model.Material) *model.Texture { return &m.Physical.ClearcoatTexture }},
		{"TransmissionMap", "TRANSMISSION_MAP", func(m *model.Material) *model.Texture { return &m.Physical.TransmissionTexture }},
	}
)

const (
	firstInstanceLocation = uint32(len(vertexLayout))
	colorUnit             = 0
	shadowUnit            = len(textureSlots)
	environmentUnit       = shadowUnit + 1
	rowSize               = int(unsafe.Sizeof(cull.Row{}))
)

func bytesOf[E any](s []E) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

// point has the attribute read from the bound buffer.
func (a attribute) point(location uint32, stride int, offset uintptr) {
	gl.VertexAttribPointerWithOffset(location, a.components, a.kind, a.kind == gl.UNSIGNED_BYTE, int32(stride), offset)
}

// hold gives the attribute one value for every vertex, from memory laid out as a buffer would be.
func (a attribute) hold(location uint32, value unsafe.Pointer) {
	switch {
	case a.kind == gl.UNSIGNED_BYTE:
		gl.VertexAttrib4Nubv(location, (*uint8)(value))
	case a.components == 3:
		gl.VertexAttrib3fv(location, (*float32)(value))
	default:
		gl.VertexAttrib4fv(location, (*float32)(value))
	}
}

func attributeSource() string {
	var glsl strings.Builder
	declare := func(location int, a attribute) {
		fmt.Fprintf(&glsl, "layout(location = %d) in vec%d %s;\n", location, a.components, a.name)
	}
	for k, a := range vertexLayout {
		declare(k, a.attribute)
	}
	for k, a := range instanceLayout {
		declare(len(vertexLayout)+k, a.attribute)
	}
	return glsl.String()
}

func samplerSource() string {
	var glsl strings.Builder
	for _, slot := range textureSlots {
		fmt.Fprintf(&glsl, "uniform sampler2D %s;\n", slot.sampler)
	}
	return glsl.String()
}
