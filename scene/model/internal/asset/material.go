package asset

import (
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/images"
	"github.com/respawn/respawn/scene/model/internal/limit"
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
}

// Wrap says how a texture continues past its edge.
type Wrap uint8

// The wrapping modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Textured reports whether the material has any texture.
func (m *Material) Textured() bool { return m.Texture.Image != nil || m.EmissiveTexture.Image != nil }

// Surface is a material and the way that its textures lie.
type Surface struct {
	Material
	UV UVMap
}

// Plain returns the material of a surface that names none. It is white so that a tint shows true.
func Plain() Material { return Material{Color: math32.Color4{R: 1, G: 1, B: 1, A: 1}} }

// PlainSurface returns the surface of faces without a material. In OBJ and PLY, v runs upwards.
func PlainSurface() Surface { return Surface{Plain(), UVMap{{1, 0, 0}, {0, -1, 1}}} }

// UVMap takes a file's texture coordinates to those of a Part. Each row gives one coordinate.
type UVMap [2][3]float64

// apply maps (u, v). Exporters write NaN for a face that was never unwrapped, which becomes 0.
func (m *UVMap) apply(u, v float64) math32.Vector2 {
	u, v = m[0][0]*u+m[0][1]*v+m[0][2], m[1][0]*u+m[1][1]*v+m[1][2]
	if math.Abs(u) <= limit.Coordinate && math.Abs(v) <= limit.Coordinate {
		return math32.Vector2{X: float32(u), Y: float32(v)}
	}
	return math32.Vector2{}
}
