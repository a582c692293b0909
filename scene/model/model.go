package model

import (
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/images"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Model is plain mesh data: triangles grouped by material, with every node transform applied.
type Model struct {
	Parts    []Part   // one for each distinct material; never empty
	Warnings []string // what was missing or ignored and what stands in for it, one line each
	Unread   []string // the kinds of thing that the file has and the model lacks, such as "cameras"
	Files    []string // every file on the disk that ReadFile opened, once, the model itself first
	Nodes    []Node   // the named nodes of the file, those that were left out too
	Rig      *Rig     // nil unless the file has a usable clip; Parts are the rest pose

	origin vec.Vec // what Part.local is measured from
}

// Part is the triangles that share one material. They wind counter-clockwise seen from the front.
type Part struct {
	Positions []math32.Vector3
	Normals   []math32.Vector3 // one for each position, of unit length
	UVs       []math32.Vector2 // nil without a texture; (0, 0) is the image's top left corner
	Colors    [][4]uint8       // nil, or sRGB and alpha for each position; multiplies the material's
	Indices   []uint32         // three for each triangle
	Material  Material

	SecondUVs []math32.Vector2 // nil unless a texture asks for them
	// Tangents is nil, or points where the normal map's u rises. The map's up is W times the normal
	// crossed with that. Without them, each triangle has its own.
	Tangents []math32.Vector4
	// Finishes is nil, or multiplies a physical material's occlusion, roughness, metalness and clear coat.
	Finishes [][4]uint8
	// Skin binds the vertices to the model's Rig, and is nil without one.
	Skin *Skin

	// local is Positions measured from the model's origin, or nil if that is zero. A survey's
	// coordinates run to millions, where a float32 steps by half a metre; Fit needs better.
	local []math32.Vector3
}

// Material describes a surface. Every colour is sRGB, the space in which g3n lights and blends.
type Material struct {
	Color           math32.Color4
	Texture         Texture // multiplies Color
	Emissive        math32.Color
	EmissiveTexture Texture      // multiplies Emissive
	Specular        math32.Color // Phong highlight; black for a matte surface
	Shininess       float32      // Phong exponent
	Unlit           bool
	DoubleSided     bool
	Alpha           AlphaMode
	Cutoff          float32  // for AlphaMask
	Physical        Physical // the zero value is a Phong material
}

// Texture is an image and the way to sample it. The zero value is no texture.
type Texture struct {
	Image        *Image
	WrapU, WrapV Wrap
	Nearest      bool          // magnify without blending neighbouring pixels
	SecondUVs    bool          // read the part's SecondUVs, not its UVs
	Transform    [2][3]float32 // rows that give u and v from (u, v, 1); the zero value changes nothing
}

// AlphaMode says what a material's alpha means.
type AlphaMode = asset.AlphaMode

// The alpha modes, as glTF defines them.
const (
	AlphaOpaque AlphaMode = asset.AlphaOpaque // alpha is ignored
	AlphaMask   AlphaMode = asset.AlphaMask   // a pixel whose alpha is under the cutoff is not drawn
	AlphaBlend  AlphaMode = asset.AlphaBlend  // the surface is blended over what lies behind it
)

// Wrap says how a texture continues past its edge.
type Wrap = asset.Wrap

// The wrapping modes.
const (
	Repeat Wrap = asset.Repeat
	Clamp  Wrap = asset.Clamp
	Mirror Wrap = asset.Mirror
)

// Image is a decoded picture. It embeds an *image.NRGBA, whose rows follow each other without
// padding. Its field Sum is a [32]byte digest of the encoded file, by which a cache shares equal images.
type Image = images.Image
