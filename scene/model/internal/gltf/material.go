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

// surface is a surface and the sets of texture coordinates that it reads.
type surface struct {
	asset.Surface
	sets []int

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
		if err := r.convertTextures(s, s.convert(m)); err != nil {
			return nil, fmt.Errorf("material %d: %w", *index, err)
		}
		r.ignoreRestOfMaterial(m, s)
		return s, nil
	})
}

// convert sets all but the textures, and returns those.
func (s *surface) convert(m *materialJSON) []mapUse {
	pbr := m.PBRMetallicRoughness
	if pbr == nil {
		pbr = &schema.PBRMetallicRoughness{}
	}
	base, texture := pbr.BaseColorFactorOrDefault(), pbr.BaseColorTexture
	roughness, reflectance := pbr.RoughnessFactorOrDefault(), rgb.Grey(0.04) // that of any dielectric
	if pbr.MetallicRoughnessTexture == nil {                                 // with one, the factor is only an upper bound
		metalness := rgb.Saturate(pbr.MetallicFactorOrDefault())
		for i := range reflectance {
			reflectance[i] += (base[i] - reflectance[i]) * metalness
		}
	}
	var old specular.PBRSpecularGlossiness
	phong := extension(m.Extensions, specular.ExtensionName, &old)
	if phong {
		base, texture, roughness = valueOr(old.DiffuseFactor, [4]float64{1, 1, 1, 1}), old.DiffuseTexture, 1
		if old.SpecularGlossinessTexture == nil {
			roughness, reflectance = 1-valueOr(old.GlossinessFactor, 1), valueOr(old.SpecularFactor, [3]float64{1, 1, 1})
		}
	}
	s.DoubleSided = m.DoubleSided
	s.Color = rgb.Color(base[:3]).ToSRGB().Color4(s.convertAlpha(m, base[3]))
	maps := []mapUse{{&s.Texture, texture}}
	if _, s.Unlit = m.Extensions[unlit.ExtensionName]; s.Unlit {
		return maps
	}
	s.Specular, s.Shininess = highlight(reflectance, roughness)
	glow := struct{ EmissiveStrength float64 }{1}
	extension(m.Extensions, extGlow, &glow)
	emissive := rgb.Color(m.EmissiveFactor).Times(glow.EmissiveStrength)
	if peak := max(emissive[0], emissive[1], emissive[2]); peak > 1 && !phong {
		emissive, s.Physical.EmissiveStrength = emissive.Times(1/peak), float32(min(peak, 1e6))
	}
	if s.Emissive = emissive.ToSRGB().Color(); s.Emissive != (math32.Color{}) {
		maps = append(maps, mapUse{&s.EmissiveTexture, m.EmissiveTexture})
	}
	if phong {
		return maps
	}
	return append(maps, s.convertPhysical(m, pbr)...)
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

// ignoreRestOfMaterial lists the maps and extensions that have no effect.
func (r *reader) ignoreRestOfMaterial(m *materialJSON, s *surface) {
	switch l := layersOf(m); {
	case s.Physical.Enabled:
		r.IgnoreIf(l.ClearcoatRoughnessTexture != nil || l.ClearcoatNormalTexture != nil, "clear coat roughness and normal maps")
		r.IgnoreIf(l.SheenColorTexture != nil || l.SheenRoughnessTexture != nil, "sheen maps")
	case !s.Unlit: // where they have none in any viewer
		var old struct{ SpecularGlossinessTexture *present }
		extension(m.Extensions, specular.ExtensionName, &old)
		r.IgnoreIf(old.SpecularGlossinessTexture != nil, "specular-glossiness maps")
		r.IgnoreIf(m.NormalTexture != nil || m.OcclusionTexture != nil || l != layers{}, "further maps and layers of specular-glossiness materials")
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
