package scene

import (
	_ "embed"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/renderer/shaders"

	"github.com/respawn/respawn/scene/model"
)

var (
	//go:embed shaders/place.glsl
	placeSource string
	//go:embed shaders/light.glsl
	lightSource string
	//go:embed shaders/surface.vert
	surfaceVertex string
	//go:embed shaders/surface.frag
	surfaceFragment string
)

const surfaceShader = "respawn"

// g3n's renderers take their shaders from this registry in AddDefaultShaders, so registering here
// lets a pool draw in a user's program with no set-up.
func init() {
	shaders.AddShader("respawn_vertex", placeSource+lightSource+surfaceVertex)
	shaders.AddShader("respawn_fragment", lightSource+surfaceFragment)
	shaders.AddProgram(surfaceShader, "respawn_vertex", "respawn_fragment")
}

// A surface is a g3n material that is lit like g3n's standard one, and adds what real models need:
// vertex colours, an alpha mask, an emissive texture, and no lighting at all.
type surface struct {
	material.Material
	values struct { // the Surface uniform
		color     math32.Color4
		emissive  math32.Color
		cutoff    float32
		specular  math32.Color
		shininess float32
	}
	textures [2]texture // colour and emissive, by texture unit
	masked   bool
	uniform  gls.Uniform
}

func newSurface(data model.Part, flat bool, images map[*model.Image]*sharedImage) *surface {
	m := data.Material
	s := &surface{masked: m.Alpha == model.AlphaMask}
	s.Init()
	s.SetShader(surfaceShader)
	s.uniform.Init("Surface")
	v := &s.values
	v.color, v.emissive, v.cutoff, v.specular, v.shininess = m.Color, m.Emissive, m.Cutoff, m.Specular, max(m.Shininess, 1)
	s.textures[0].init("ColorMap", m.Texture, images)
	s.textures[1].init("EmissiveMap", m.EmissiveTexture, images)

	glossy := m.Specular != math32.Color{}
	for name, on := range map[string]bool{
		"COLOR_MAP":     m.Texture.Image != nil,
		"EMISSIVE_MAP":  m.EmissiveTexture.Image != nil,
		"VERTEX_COLORS": data.Colors != nil,
		"MASKED":        s.masked,
		"BLENDED":       m.Alpha == model.AlphaBlend,
		"UNLIT":         m.Unlit,
		"DOUBLE_SIDED":  m.DoubleSided,
		"GLOSSY":        glossy,
		"FACETED":       flat,
	} {
		if on {
			s.ShaderDefines.Set(name, "")
		}
	}
	if m.Unlit {
		s.SetUseLights(material.UseLightNone)
	}
	if m.DoubleSided {
		s.SetSide(material.SideDouble)
	}
	if m.Alpha == model.AlphaBlend {
		s.SetTransparent(true)
		s.SetDepthMask(false)
	} else {
		s.SetBlending(material.BlendNone)
	}
	return s
}

func (s *surface) RenderSetup(gs *gls.GLS) {
	if err := loadGL(); err != nil {
		panic("scene: OpenGL 3.3 is needed: " + err.Error()) // g3n's own shaders need it too
	}
	s.Material.RenderSetup(gs)
	gs.Uniform4fv(s.uniform.Location(gs), 3, &s.values.color.R)
	for unit := range s.textures {
		if t := &s.textures[unit]; t.image != nil {
			t.bind(gs, unit)
			gs.Uniform1i(t.uniform.Location(gs), int32(unit))
		}
	}
}

// Dispose does nothing, so that disposing of one copy leaves the others whole.
func (s *surface) Dispose() {}
