package gpu

import (
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/model"
)

// A surface is a g3n material that is lit like g3n's standard one, and adds what real models need:
// vertex colours, an alpha mask, an emissive texture, and no lighting at all.
type surface struct {
	material.Material
	values struct { // the uniform of shaders/material.glsl
		color     math32.Color4
		emissive  math32.Color
		cutoff    float32
		specular  math32.Color
		shininess float32
	}
	uniform  gls.Uniform
	textures [len(textureSlots)]texture
	cutout   cutout
	meshes   []*mesh
	levels   [cull.MaxLevels]*mesh // the same; nil where a level has no part of this material
}

// A cutout says which of a material's inputs decide where it has holes.
type cutout struct{ masked, texture, vertices bool }

// Parts with equal keys can share a surface.
type surfaceKey struct {
	material model.Material
	streams  [len(vertexLayout)]bool
	faceted  bool
}

func keyOf(p *Part) surfaceKey {
	key := surfaceKey{material: p.Material, faceted: p.faceted}
	for k, a := range vertexLayout {
		key.streams[k] = len(a.stream(&p.Part)) > 0
	}
	return key
}

func newSurface(p *Part, images func(*model.Image) *Image) *surface {
	m, s := &p.Material, new(surface)
	s.Init()
	s.SetShader(surfaceShader)
	s.uniform.Init("Surface")
	v := &s.values
	v.color, v.emissive, v.cutoff, v.specular, v.shininess = m.Color, m.Emissive, m.Cutoff, m.Specular, max(m.Shininess, 1)

	defines := map[string]bool{
		"MASKED":       m.Alpha == model.AlphaMask,
		"BLENDED":      m.Alpha == model.AlphaBlend,
		"UNLIT":        m.Unlit,
		"DOUBLE_SIDED": m.DoubleSided,
		"GLOSSY":       m.Specular != math32.Color{},
		"FACETED":      p.faceted,
	}
	for k, has := range keyOf(p).streams {
		defines[vertexLayout[k].define] = has
	}
	for unit, slot := range textureSlots {
		if from := slot.of(m); from.Image != nil {
			s.textures[unit].init(slot.sampler, *from, images(from.Image))
			defines[slot.define] = true
		}
	}
	for name, on := range defines {
		if on && name != "" {
			s.ShaderDefines.Set(name, "")
		}
	}
	if defines["MASKED"] {
		s.cutout = cutout{true, defines["COLOR_MAP"], defines["VERTEX_COLORS"]}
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
	if err := Load(); err != nil {
		panic("scene: OpenGL 3.3 is needed: " + err.Error()) // g3n's own shaders need it too
	}
	s.Material.RenderSetup(gs)
	s.upload(gs, s.uniform.Location(gs))
	for unit := range s.textures {
		if t := &s.textures[unit]; t.image != nil {
			t.bind(gs, unit)
			gs.Uniform1i(t.uniform.Location(gs), int32(unit))
		}
	}
}

func (s *surface) upload(gs *gls.GLS, location int32) { gs.Uniform4fv(location, 3, &s.values.color.R) }

// Dispose does nothing, so that disposing of one copy leaves the others whole.
func (s *surface) Dispose() {}
