package gltf

import (
	"fmt"
	"math"

	"github.com/g3n/engine/math32"
	schema "github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/ext/specular"
	"github.com/qmuntal/gltf/ext/texturetransform"
	"github.com/qmuntal/gltf/ext/unlit"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/images"
	"github.com/respawn/respawn/scene/model/internal/rgb"
)

const extWebP = "EXT_texture_webp"

// surface is a surface and the set of texture coordinates that it reads.
type surface struct {
	asset.Surface
	set int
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
	roughness, reflectance := pbr.RoughnessFactorOrDefault(), rgb.Grey(0.04) // that of any dielectric
	if pbr.MetallicRoughnessTexture == nil {                                 // with one, the factor is only an upper bound
		for i := range reflectance {
			reflectance[i] += (base[i] - reflectance[i]) * pbr.MetallicFactorOrDefault()
		}
	}
	if old := (specular.PBRSpecularGlossiness{}); extension(m.Extensions, specular.ExtensionName, &old) {
		base, texture, roughness = valueOr(old.DiffuseFactor, [4]float64{1, 1, 1, 1}), old.DiffuseTexture, 1
		if old.SpecularGlossinessTexture == nil {
			roughness, reflectance = 1-valueOr(old.GlossinessFactor, 1), valueOr(old.SpecularFactor, [3]float64{1, 1, 1})
		}
	}
	s.DoubleSided = m.DoubleSided
	s.Color = rgb.Color(base[:3]).ToSRGB().Color4(s.convertAlpha(m, base[3]))
	if _, s.Unlit = m.Extensions[unlit.ExtensionName]; s.Unlit {
		return texture
	}
	s.Specular, s.Shininess = highlight(reflectance, roughness)
	glow := struct{ EmissiveStrength float64 }{1}
	extension(m.Extensions, "KHR_materials_emissive_strength", &glow)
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
	case schema.AlphaMask:
		s.Alpha, s.Cutoff = asset.AlphaMask, float32(rgb.Saturate(valueOr(m.AlphaCutoff, 0.5)))
		return alpha
	case schema.AlphaBlend:
		s.Alpha = asset.AlphaBlend
	default:
		alpha = 1
	}
	var glass struct{ TransmissionFactor float64 }
	if extension(m.Extensions, "KHR_materials_transmission", &glass) && glass.TransmissionFactor > 0 {
		const clearest = 0.7 // with no refraction or reflection, clearer glass would vanish
		s.Alpha = asset.AlphaBlend
		alpha *= 1 - clearest*rgb.Saturate(glass.TransmissionFactor)
	}
	return alpha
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

func (r *reader) convertTextures(m *materialJSON, s *surface, base *schema.TextureInfo) (err error) {
	if base != nil {
		if s.Texture, err = r.sampledTexture(base.Index); err != nil {
			return err
		}
		s.UV, s.set = mapping(base)
	}
	if m.EmissiveTexture == nil || s.Emissive == (math32.Color{}) {
		return nil
	}
	if uv, set := mapping(m.EmissiveTexture); s.Texture.Image == nil || uv == s.UV && set == s.set {
		s.UV, s.set = uv, set
		s.EmissiveTexture, err = r.sampledTexture(m.EmissiveTexture.Index)
	} else {
		r.Warn("an emissive texture is left out, because it is not mapped as the colour texture is")
	}
	if s.EmissiveTexture.Image == nil {
		s.Emissive = math32.Color{} // or the whole surface would glow
	}
	return err
}

// mapping returns how a texture lies, and the set of coordinates that it reads.
func mapping(info *schema.TextureInfo) (asset.UVMap, int) {
	t := texturetransform.TextureTransform{Scale: texturetransform.DefaultScale}
	extension(info.Extensions, texturetransform.ExtensionName, &t)
	sin, cos := math.Sincos(t.Rotation)
	return asset.UVMap{
		{cos * t.Scale[0], sin * t.Scale[1], t.Offset[0]},
		{-sin * t.Scale[0], cos * t.Scale[1], t.Offset[1]},
	}, valueOr(t.TexCoord, info.TexCoord)
}

func (r *reader) sampledTexture(index int) (asset.Texture, error) {
	stated, err := r.doc.Textures.get("texture", index)
	if err != nil {
		return asset.Texture{}, err
	}
	source := struct{ Source *int }{stated.Source}
	if source.Source == nil {
		extension(stated.Extensions, extWebP, &source)
	}
	if source.Source == nil {
		r.Warn("texture %d is left out: it has no PNG, JPEG or WebP image", index)
		return asset.Texture{}, nil
	}
	var t asset.Texture
	if t.Image, err = r.image(*source.Source); t.Image == nil || stated.Sampler == nil {
		return t, err
	}
	sampler, err := r.doc.Samplers.get("sampler", *stated.Sampler)
	if err != nil {
		r.Warn("the default sampler stands in: %v", err)
		return t, nil
	}
	wraps := map[schema.WrappingMode]asset.Wrap{schema.WrapClampToEdge: asset.Clamp, schema.WrapMirroredRepeat: asset.Mirror}
	t.WrapU, t.WrapV, t.Nearest = wraps[sampler.WrapS], wraps[sampler.WrapT], sampler.MagFilter == schema.MagNearest
	return t, nil
}

func (r *reader) image(index int) (*images.Image, error) {
	return r.imageByIndex.Get(index, func() (*images.Image, error) {
		stated, err := r.doc.Images.get("image", index)
		if err != nil {
			return nil, err
		}
		return r.Images.Texture(resourceName("image", index, stated.URI), func() ([]byte, error) {
			if stated.BufferView == nil {
				return r.resource(stated.URI)
			}
			data, _, err := r.view(*stated.BufferView)
			return data, err
		})
	})
}
