package gpu

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/internal/radiance"
	"github.com/respawn/respawn/scene/model"
)

// A surface is a g3n material that is lit either physically or like g3n's standard one, to which it
// adds what real models need: vertex colours, an alpha mask, an emissive texture, and no lighting at all.
type surface struct {
	material.Material
	values   surfaceValues
	vectors  int32 // of the values, that its shader reads
	uniform  gls.Uniform
	textures [len(textureSlots)]texture
	cutout   cutout
	meshes   []*mesh
	levels   [cull.MaxLevels]*mesh // the same; nil where a level has no part of this material

	physical, glass bool
	mirrors         bool // it samples the environment's texture
}

// surfaceValues is the uniform of shaders/material.glsl.
type surfaceValues struct {
	color     math32.Color4
	emissive  math32.Color
	cutoff    float32
	specular  math32.Color
	shininess float32

	base, emission, sheen                             math32.Color4 // with transmission, normal scale and sheen roughness
	occlusionStrength, roughness, metallic, clearcoat float32
	clearcoatRoughness, _, _, _                       float32
	transforms                                        [len(textureSlots)][2][4]float32
}

const (
	phongVectors   = int32(unsafe.Offsetof(surfaceValues{}.base) / 16)
	surfaceVectors = int32(unsafe.Sizeof(surfaceValues{}) / 16)
)

// A cutout says which of a material's inputs decide where it has holes.
type cutout struct {
	masked, vertices bool
	texture          string // its coordinates in GLSL, or empty
}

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
	m, s := p.Material, new(surface)
	s.Init()
	s.SetShader(phongShader)
	s.uniform.Init("Surface")
	s.vectors, s.physical = phongVectors, m.Physical.Enabled && !m.Unlit
	v := &s.values
	v.color, v.emissive, v.cutoff, v.specular, v.shininess = m.Color, m.Emissive, m.Cutoff, m.Specular, max(m.Shininess, 1)

	s.define("MASKED", m.Alpha == model.AlphaMask)
	s.define("BLENDED", m.Alpha == model.AlphaBlend)
	s.define("UNLIT", m.Unlit)
	s.define("DOUBLE_SIDED", m.DoubleSided)
	s.define("FACETED", p.faceted)
	for k, has := range keyOf(p).streams {
		s.define(vertexLayout[k].define, has)
	}
	if s.physical {
		s.makePhysical(&m)
	} else {
		m.Physical = model.Physical{}
		s.define("GLOSSY", m.Specular != math32.Color{})
	}
	for unit, slot := range textureSlots {
		if from := slot.of(&m); from.Image != nil {
			s.textures[unit].init(slot.sampler, *from, images(from.Image), p.Material.Physical.PerVertex)
			s.ShaderDefines.Set(slot.define, s.coordinates(unit, from, p))
			s.define("TEXTURED", true)
		}
	}
	if m.Alpha == model.AlphaMask {
		s.cutout = cutout{true, p.Colors != nil, s.ShaderDefines[textureSlots[colorUnit].define]}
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

func (s *surface) define(name string, on bool) {
	if on && name != "" {
		s.ShaderDefines.Set(name, "")
	}
}

// makePhysical sets up all but the maps, and takes from m those that its shader would not sample.
func (s *surface) makePhysical(m *model.Material) {
	p, v := &m.Physical, &s.values
	linear := func(c math32.Color, scale, alpha float32) math32.Color4 {
		return math32.Color4{R: scale * radiance.Linear(c.R), G: scale * radiance.Linear(c.G), B: scale * radiance.Linear(c.B), A: alpha}
	}
	s.SetShader(physicalShader)
	s.vectors = surfaceVectors
	v.base, v.sheen = linear(m.Color.ToColor(), 1, p.Transmission), linear(p.Sheen, 1, p.SheenRoughness)
	v.emission = linear(m.Emissive, cmp.Or(p.EmissiveStrength, 1), cmp.Or(p.NormalScale, 1))
	v.occlusionStrength, v.roughness, v.metallic = cmp.Or(p.OcclusionStrength, 1), p.Roughness, p.Metallic
	v.clearcoat, v.clearcoatRoughness = p.Clearcoat, p.ClearcoatRoughness

	_, finishes := s.ShaderDefines["FINISHES"]
	s.glass = p.Transmission > 0 && m.Alpha == model.AlphaBlend
	even := p.Clearcoat == 0 && p.MetalRoughnessTexture.Image == nil && !finishes
	matte, blurred := even && p.Roughness >= 1 && p.Metallic == 0, even && p.Roughness >= 0.7 && p.PerVertex
	s.mirrors = !matte && !blurred
	s.define("BLURRED", blurred)
	s.define("PHYSICAL", true)
	s.define("GLASS", s.glass)
	s.define("MATTE", matte)
	s.define("PER_VERTEX", p.PerVertex)
	s.define("CLEARCOAT", p.Clearcoat > 0)
	s.define("SHEEN", p.Sheen != math32.Color{})
	if p.PerVertex {
		*p = model.Physical{}
	} else if p.OcclusionTexture.Image != nil && p.OcclusionTexture == p.MetalRoughnessTexture {
		s.define("PACKED_OCCLUSION", true)
		p.OcclusionTexture = model.Texture{}
	}
}

// coordinates returns the GLSL for where a map is sampled.
func (s *surface) coordinates(unit int, t *model.Texture, p *Part) string {
	uv := "UV"
	if t.SecondUVs && p.SecondUVs != nil {
		uv = "SecondUV"
	}
	if t.Transform == ([2][3]float32{}) {
		return uv
	}
	s.vectors = surfaceVectors
	for k, row := range t.Transform {
		copy(s.values.transforms[unit][k][:], row[:])
	}
	return fmt.Sprintf("Transformed(%s, %d)", uv, unit)
}

func (s *surface) RenderSetup(gs *gls.GLS) {
	if err := Load(); err != nil {
		panic("scene: OpenGL 3.3 is needed: " + err.Error()) // g3n's own shaders need it too
	}
	s.Material.RenderSetup(gs)
	if s.glass {
		gs.BlendFunc(gls.ONE, gl.SRC1_COLOR)
	}
	s.upload(gs, s.uniform.Location(gs))
	for unit := range s.textures {
		if t := &s.textures[unit]; t.image != nil {
			t.bind(gs, unit)
			gs.Uniform1i(t.uniform.Location(gs), int32(unit))
		}
	}
}

// restore undoes the blending of glass, under which a shader with one output is undefined.
func (s *surface) restore(gs *gls.GLS) {
	if s.glass {
		gs.BlendFunc(gls.SRC_ALPHA, gls.ONE_MINUS_SRC_ALPHA)
	}
}

func (s *surface) upload(gs *gls.GLS, location int32) {
	gs.Uniform4fv(location, s.vectors, &s.values.color.R)
}

// Dispose does nothing, so that disposing of one copy leaves the others whole.
func (s *surface) Dispose() {}
