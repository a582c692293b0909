package gltf

import (
	"fmt"
	"math"

	"github.com/g3n/engine/math32"
	schema "github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/ext/specular"
	"github.com/qmuntal/gltf/ext/unlit"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/rgb"
)

// surface is a surface and the set of texture coordinates that it reads.
type surface struct {
	asset.Surface
	set int

	// Glass is drawn by blending, though its alpha mode may say that alpha only cuts holes, or does
	// nothing. Then the alpha of its texture and vertices is made all or nothing, by this cutoff.
	solidGlass  bool
	glassCutoff uint8
}

func (r *reader) surface(index *int) (*surface, error) {
	if index == nil {
		return &surface{Surface: asset.PlainSurface()}, nil
	}
	return r.surfaces.Get(*index, func() (*surface, error) {
		m, err := r.doc.Materials.get("material", *index)
		if err != nil {
			return nil, err
		}
		s := &surface{}
		if err := r.convertTextures(m, s, s.convert(m)); err != nil {
			return nil, fmt.Errorf("material %d: %w", *index, err)
		}
		r.ignoreRestOfMaterial(m, s)
		return s, nil
	})
}

// convert sets all but the textures, and returns the colour texture.
func (s *surface) convert(m *materialJSON) *schema.TextureInfo {
	pbr := m.PBRMetallicRoughness
	if pbr == nil {
		pbr = &schema.PBRMetallicRoughness{}
	}
	base, texture := pbr.BaseColorFactorOrDefault(), pbr.BaseColorTexture
	metalness := 0.0
	roughness, reflectance := pbr.RoughnessFactorOrDefault(), rgb.Grey(0.04) // that of any dielectric
	if pbr.MetallicRoughnessTexture == nil {                                 // with one, the factor is only an upper bound
		metalness = rgb.Saturate(pbr.MetallicFactorOrDefault())
		for i := range reflectance {
			reflectance[i] += (base[i] - reflectance[i]) * metalness
		}
	}
	if old := (specular.PBRSpecularGlossiness{}); extension(m.Extensions, specular.ExtensionName, &old) {
		base, texture, roughness, metalness = valueOr(old.DiffuseFactor, [4]float64{1, 1, 1, 1}), old.DiffuseTexture, 1, 0
		if old.SpecularGlossinessTexture == nil {
			roughness, reflectance = 1-valueOr(old.GlossinessFactor, 1), valueOr(old.SpecularFactor, [3]float64{1, 1, 1})
		}
	}
	s.DoubleSided = m.DoubleSided
	s.Color = rgb.Color(base[:3]).ToSRGB().Color4(s.convertAlpha(m, base[3]))
	if _, s.Unlit = m.Extensions[unlit.ExtensionName]; s.Unlit {
		return texture
	}
	s.addTransmission(m, 1-metalness)
	s.Specular, s.Shininess = highlight(reflectance, roughness)
	glow := struct{ EmissiveStrength float64 }{1}
	extension(m.Extensions, extGlow, &glow)
	s.Emissive = rgb.Color(m.EmissiveFactor).Times(glow.EmissiveStrength).ToSRGB().Color()
	return texture
}

func valueOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// convertAlpha sets the alpha mode, and returns the alpha that goes with it.
func (s *surface) convertAlpha(m *materialJSON, alpha float64) float64 {
	switch m.AlphaMode {
	case schema.AlphaMask: // a cutoff above 1 hides the whole surface
		s.Alpha, s.Cutoff = asset.AlphaMask, float32(min(max(valueOr(m.AlphaCutoff, 0.5), 0), math.MaxFloat32))
	case schema.AlphaBlend:
		s.Alpha = asset.AlphaBlend
	default:
		return 1
	}
	return alpha
}

// addTransmission lets light through the share of a surface that is not metal.
func (s *surface) addTransmission(m *materialJSON, dielectric float64) {
	const clearest = 0.7 // with no refraction or reflection, clearer glass would vanish
	var glass struct{ TransmissionFactor float64 }
	extension(m.Extensions, extTransmission, &glass)
	transmission := rgb.Saturate(glass.TransmissionFactor) * dielectric
	if transmission == 0 || s.Color.A < s.Cutoff {
		return
	}
	alpha := float64(s.Color.A)
	if s.solidGlass = s.Alpha != asset.AlphaBlend; s.solidGlass {
		s.glassCutoff, alpha = uint8(math.Ceil(255*rgb.Saturate(float64(s.Cutoff)/alpha))), 1
	}
	s.Alpha, s.Cutoff, s.Color.A = asset.AlphaBlend, 0, float32(alpha*(1-clearest*transmission))
}

// ignoreRestOfMaterial lists the maps and extensions that have no effect.
func (r *reader) ignoreRestOfMaterial(m *materialJSON, s *surface) {
	if !s.Unlit { // where they have none in any viewer
		var more struct{ SpecularGlossinessTexture, TransmissionTexture *present }
		extension(m.Extensions, specular.ExtensionName, &more)
		extension(m.Extensions, extTransmission, &more)
		r.IgnoreIf(m.NormalTexture != nil, "normal maps")
		r.IgnoreIf(m.OcclusionTexture != nil, "occlusion maps")
		r.IgnoreIf(m.PBRMetallicRoughness != nil && m.PBRMetallicRoughness.MetallicRoughnessTexture != nil, "metal-roughness maps")
		r.IgnoreIf(more.SpecularGlossinessTexture != nil, "specular-glossiness maps")
		r.IgnoreIf(more.TransmissionTexture != nil, "transmission maps")
	}
	ignoreUndeclared(r, m.Extensions)
}

// highlight returns the Phong highlight that looks like a physically based one.
func highlight(reflectance rgb.Color, roughness float64) (math32.Color, float32) {
	const matte = 0.7 // a rougher surface spreads its highlight too thin to see
	roughness = rgb.Saturate(roughness)
	color := reflectance.ToSRGB().Times(1 - roughness*roughness).Color()
	if roughness >= matte || color == (math32.Color{}) {
		return math32.Color{}, 0
	}
	// Blinn's exponent for a microfacet slope of roughness² is 2/slope² - 2; Phong's is a quarter of it.
	return color, float32(min(max((2/math.Pow(roughness, 4)-2)/4, 4), 256))
}
