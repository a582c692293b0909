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

// An attribute is one input of the vertex shaders.
type attribute struct {
	name       string
	components int32
	number
}

// A number says how a component is stored, and what the shader makes of it.
type number struct {
	kind    uint32
	integer bool // or else a float, which for a whole number is its share of the largest
}

var (
	floats, byteShares, shortShares = number{kind: gl.FLOAT}, number{kind: gl.UNSIGNED_BYTE}, number{kind: gl.UNSIGNED_SHORT}
	shorts, words                   = number{gl.UNSIGNED_SHORT, true}, number{gl.UNSIGNED_INT, true}
)

// The inputs of the shaders are declared here alone: the GLSL, the buffers and the vertex arrays
// follow from these tables. Locations count through the vertex layout and on through the instances'.
var (
	vertexLayout = [...]struct {
		attribute
		define string // set where a part has this optional stream
		stream func(*model.Part) []byte
		posed  func(*model.Skin) []byte // takes its place while clips play
		stride int                      // 0 if its values lie side by side
	}{
		{attribute: attribute{"VertexPosition", 3, floats}, stream: func(p *model.Part) []byte { return bytesOf(p.Positions) }, posed: func(s *model.Skin) []byte { return bytesOf(s.Positions) }},
		{attribute: attribute{"VertexNormal", 3, floats}, stream: func(p *model.Part) []byte { return bytesOf(p.Normals) }, posed: func(s *model.Skin) []byte { return bytesOf(s.Normals) }},
		{attribute: attribute{"VertexColor", 4, byteShares}, define: "VERTEX_COLORS", stream: func(p *model.Part) []byte { return bytesOf(p.Colors) }},
		{attribute: attribute{"VertexTexcoord", 2, floats}, stream: func(p *model.Part) []byte { return bytesOf(p.UVs) }},
		{attribute: attribute{"VertexSecondTexcoord", 2, floats}, define: "SECOND_UVS", stream: func(p *model.Part) []byte { return bytesOf(p.SecondUVs) }},
		{attribute: attribute{"VertexTangent", 4, floats}, define: "TANGENTS", stream: func(p *model.Part) []byte { return bytesOf(p.Tangents) }, posed: func(s *model.Skin) []byte { return bytesOf(s.Tangents) }},
		{attribute: attribute{"VertexFinish", 4, byteShares}, define: "FINISHES", stream: func(p *model.Part) []byte { return bytesOf(p.Finishes) }},
		{attribute: attribute{"VertexBones", 4, shorts}, stream: noStream, posed: func(s *model.Skin) []byte { return bytesOf(s.Bones) }},
		{attribute: attribute{"VertexWeights", 4, shortShares}, stream: noStream, posed: func(s *model.Skin) []byte { return bytesOf(s.Weights) }},
		// A vertex's morphs end where those of the next one start.
		{attribute: attribute{"VertexMorphs", 2, words}, stream: noStream, posed: func(s *model.Skin) []byte { return bytesOf(s.MorphStarts) }, stride: 4},
	}

	instanceLayout = [...]struct {
		attribute
		offset uintptr
	}{
		{attribute{"InstancePosition", 3, floats}, unsafe.Offsetof(cull.Row{}.Position)},
		{attribute{"InstanceRotation", 4, floats}, unsafe.Offsetof(cull.Row{}.Rotation)},
		{attribute{"InstanceScale", 3, floats}, unsafe.Offsetof(cull.Row{}.Scale)},
		{attribute{"InstanceColor", 4, byteShares}, unsafe.Offsetof(cull.Row{}.Color)},
	}
	extraLayout = attribute{"InstanceExtra", 4, words} // a whole [cull.Extra], in a buffer of its own

	// A map's texture unit is its index. The shadow map, the environment and the clips take those after them.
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
	extraLocation         = firstInstanceLocation + uint32(len(instanceLayout))
	colorUnit             = 0
	shadowUnit            = len(textureSlots)
	environmentUnit       = shadowUnit + 1
	framesUnit            = shadowUnit + 2
	morphsUnit            = shadowUnit + 3
	extraSize             = int(unsafe.Sizeof(cull.Extra{}))
	rowSize               = int(unsafe.Sizeof(cull.Row{}))
)

func noStream(*model.Part) []byte { return nil }

func bytesOf[E any](s []E) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

// point has the attribute read from the bound buffer.
func (a attribute) point(location uint32, stride int, offset uintptr) {
	if a.integer {
		gl.VertexAttribIPointerWithOffset(location, a.components, a.kind, int32(stride), offset)
	} else {
		gl.VertexAttribPointerWithOffset(location, a.components, a.kind, a.kind != gl.FLOAT, int32(stride), offset)
	}
}

// hold gives the attribute one value for every vertex, from memory laid out as a buffer would be.
func (a attribute) hold(location uint32, value unsafe.Pointer) {
	switch {
	case a.integer:
		gl.VertexAttribI4uiv(location, (*uint32)(value))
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
		kind := "vec"
		if a.integer {
			kind = "uvec"
		}
		fmt.Fprintf(&glsl, "layout(location = %d) in %s%d %s;\n", location, kind, a.components, a.name)
	}
	for k, a := range vertexLayout {
		declare(k, a.attribute)
	}
	for k, a := range instanceLayout {
		declare(len(vertexLayout)+k, a.attribute)
	}
	declare(int(extraLocation), extraLayout)
	fmt.Fprintf(&glsl, "#define FRACTION_BITS %d\n", cull.FractionBits)
	return glsl.String()
}

func samplerSource() string {
	var glsl strings.Builder
	for _, slot := range textureSlots {
		fmt.Fprintf(&glsl, "uniform sampler2D %s;\n", slot.sampler)
	}
	return glsl.String()
}
