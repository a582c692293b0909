package asset

import (
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/images"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/mesh"
)

// Material is model.Material, which documents the fields. That package imports the readers, so
// they cannot use its type, and an alias there would hide the fields from its documentation.
type Material struct {
	Color           math32.Color4
	Texture         Texture
	Emissive        math32.Color
	EmissiveTexture Texture
	Specular        math32.Color
	Shininess       float32
	Unlit           bool
	DoubleSided     bool
	Alpha           AlphaMode
	Cutoff          float32
	Physical        Physical
}

// Physical is model.Physical.
type Physical struct {
	Enabled                                                               bool
	Metallic, Roughness, NormalScale, OcclusionStrength, EmissiveStrength float32
	Transmission, Clearcoat, ClearcoatRoughness, SheenRoughness           float32
	Sheen                                                                 math32.Color

	MetalRoughnessTexture, NormalTexture, OcclusionTexture, TransmissionTexture, ClearcoatTexture Texture
}

// AlphaMode says what a material's alpha means.
type AlphaMode uint8

// The alpha modes, as glTF defines them.
const (
	AlphaOpaque AlphaMode = iota
	AlphaMask
	AlphaBlend
)

// Texture is model.Texture, and converts to it.
type Texture struct {
	Image        *images.Image
	WrapU, WrapV Wrap
	Nearest      bool // magnify without blending neighbouring pixels
	SecondUVs    bool
	Transform    [2][3]float32
}

// Wrap says how a texture continues past its edge.
type Wrap uint8

// The wrapping modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

func (m *Material) textures() []*Texture {
	p := &m.Physical
	return []*Texture{
		&m.Texture, &m.EmissiveTexture,
		&p.MetalRoughnessTexture, &p.NormalTexture, &p.OcclusionTexture, &p.TransmissionTexture, &p.ClearcoatTexture,
	}
}

// Textured reports whether the material has any texture.
func (m *Material) Textured() bool {
	return slices.ContainsFunc(m.textures(), func(t *Texture) bool { return t.Image != nil })
}

// Surface is a material and the way that its textures lie.
type Surface struct {
	Material
	UV, SecondUV UVMap
}

// Plain returns the material of a surface that names none. It is white so that a tint shows true.
func Plain() Material { return Material{Color: math32.Color4{R: 1, G: 1, B: 1, A: 1}} }

// PlainSurface returns the surface of faces without a material. In OBJ and PLY, v runs upwards.
func PlainSurface() Surface { return Surface{Material: Plain(), UV: UVMap{{1, 0, 0}, {0, -1, 1}}} }

// UVMap takes a file's texture coordinates to those of a Part. Each row gives one coordinate.
type UVMap [2][3]float64

// From returns the Transform that takes coordinates which base has mapped to those that m would give.
// It is false if base has no inverse.
func (m *UVMap) From(base *UVMap) (t [2][3]float32, ok bool) {
	if *m == *base {
		return t, true
	}
	determinant := base[0][0]*base[1][1] - base[0][1]*base[1][0]
	for k, row := range m {
		u, v := (row[0]*base[1][1]-row[1]*base[1][0])/determinant, (row[1]*base[0][0]-row[0]*base[0][1])/determinant
		shift := row[2] - u*base[0][2] - v*base[1][2]
		if !(max(math.Abs(u), math.Abs(v), math.Abs(shift)) < 1e6) {
			return t, false
		}
		t[k] = [3]float32{float32(u), float32(v), float32(shift)}
	}
	return t, t != [2][3]float32{}
}

// Coordinates returns where a mesh's vertices lie in the texture.
func (t *Texture) Coordinates(m *mesh.Mesh) []math32.Vector2 {
	uvs := m.UVs
	if t.SecondUVs {
		uvs = m.SecondUVs
	}
	if t.Transform != ([2][3]float32{}) {
		uvs = slices.Clone(uvs)
		for i, uv := range uvs {
			u, v := &t.Transform[0], &t.Transform[1]
			uvs[i].Set(u[0]*uv.X+u[1]*uv.Y+u[2], v[0]*uv.X+v[1]*uv.Y+v[2])
		}
	}
	return uvs
}

// apply maps (u, v). Exporters write NaN for a face that was never unwrapped, which becomes 0.
func (m *UVMap) apply(u, v float64) math32.Vector2 {
	u, v = m[0][0]*u+m[0][1]*v+m[0][2], m[1][0]*u+m[1][1]*v+m[1][2]
	if math.Abs(u) <= limit.Coordinate && math.Abs(v) <= limit.Coordinate {
		return math32.Vector2{X: float32(u), Y: float32(v)}
	}
	return math32.Vector2{}
}
