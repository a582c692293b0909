package model

import (
	"fmt"
	"math"

	"github.com/g3n/engine/math32"
	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/ext/specular"
	"github.com/qmuntal/gltf/ext/texturetransform"
	"github.com/qmuntal/gltf/ext/unlit"
)

const extWebP = "EXT_texture_webp"

// gltfSurface is a surface and the set of texture coordinates that it reads.
type gltfSurface struct {
	surface
	set int
}

func (r *gltfReader) surface(index *int) (*gltfSurface, error) {
	if index == nil {
		return &gltfSurface{surface: plainSurface()}, nil
	}
	return cached(&r.surfaces, *index, func() (*gltfSurface, error) {
		m, err := r.doc.Materials.get("material", *index)
		if err != nil {
			return nil, err
		}
		s := &gltfSurface{}
		if err := r.convertTextures(m, s, s.convert(m)); err != nil {
			return nil, fmt.Errorf("material %d: %w", *index, err)
		}
		return s, nil
	})
}

// convert sets all but the textures, and returns the colour texture.
func (s *Material) convert(m *gltfMaterial) *gltf.TextureInfo {
	pbr := m.PBRMetallicRoughness
	if pbr == nil {
		pbr = &gltf.PBRMetallicRoughness{}
	}
	base, texture := pbr.BaseColorFactorOrDefault(), pbr.BaseColorTexture
	roughness, reflectance := pbr.RoughnessFactorOrDefault(), grey(0.04) // that of any dielectric
	if pbr.MetallicRoughnessTexture == nil {                             // with one, the factor is only an upper bound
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
	s.Color = rgb(base[:3]).toSRGB().color4(s.convertAlpha(m, base[3]))
	if _, s.Unlit = m.Extensions[unlit.ExtensionName]; s.Unlit {
		return texture
	}
	s.Specular, s.Shininess = highlight(reflectance, roughness)
	glow := struct{ EmissiveStrength float64 }{1}
	extension(m.Extensions, "KHR_materials_emissive_strength", &glow)
	s.Emissive = rgb(m.EmissiveFactor).times(glow.EmissiveStrength).toSRGB().color()
	return texture
}

func valueOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// convertAlpha sets the alpha mode, and returns the alpha that goes with it.
func (s *Material) convertAlpha(m *gltfMaterial, alpha float64) float64 {
	switch m.AlphaMode {
	case gltf.AlphaMask:
		s.Alpha, s.Cutoff = AlphaMask, float32(saturate(valueOr(m.AlphaCutoff, 0.5)))
		return alpha
	case gltf.AlphaBlend:
		s.Alpha = AlphaBlend
	default:
		alpha = 1
	}
	var glass struct{ TransmissionFactor float64 }
	if extension(m.Extensions, "KHR_materials_transmission", &glass) && glass.TransmissionFactor > 0 {
		const clearest = 0.7 // with no refraction or reflection, clearer glass would vanish
		s.Alpha = AlphaBlend
		alpha *= 1 - clearest*saturate(glass.TransmissionFactor)
	}
	return alpha
}

// highlight returns the Phong highlight that looks like a physically based one.
func highlight(reflectance rgb, roughness float64) (math32.Color, float32) {
	const matte = 0.7 // a rougher surface spreads its highlight too thin to see
	roughness = saturate(roughness)
	color := reflectance.toSRGB().times(1 - roughness*roughness).color()
	if roughness >= matte || color == (math32.Color{}) {
		return math32.Color{}, 0
	}
	// Blinn's exponent for a microfacet slope of roughness² is 2/slope² - 2; Phong's is a quarter of it.
	return color, float32(min(max((2/math.Pow(roughness, 4)-2)/4, 4), 256))
}

func (r *gltfReader) convertTextures(m *gltfMaterial, s *gltfSurface, base *gltf.TextureInfo) (err error) {
	if base != nil {
		if s.Texture, err = r.sampledTexture(base.Index); err != nil {
			return err
		}
		s.uv, s.set = mapping(base)
	}
	if m.EmissiveTexture == nil || s.Emissive == (math32.Color{}) {
		return nil
	}
	if uv, set := mapping(m.EmissiveTexture); s.Texture.Image == nil || uv == s.uv && set == s.set {
		s.uv, s.set = uv, set
		s.EmissiveTexture, err = r.sampledTexture(m.EmissiveTexture.Index)
	} else {
		r.warn("an emissive texture is left out, because it is not mapped as the colour texture is")
	}
	if s.EmissiveTexture.Image == nil {
		s.Emissive = math32.Color{} // or the whole surface would glow
	}
	return err
}

// mapping returns how a texture lies, and the set of coordinates that it reads.
func mapping(info *gltf.TextureInfo) (uvMap, int) {
	t := texturetransform.TextureTransform{Scale: texturetransform.DefaultScale}
	extension(info.Extensions, texturetransform.ExtensionName, &t)
	sin, cos := math.Sincos(t.Rotation)
	return uvMap{
		{cos * t.Scale[0], sin * t.Scale[1], t.Offset[0]},
		{-sin * t.Scale[0], cos * t.Scale[1], t.Offset[1]},
	}, valueOr(t.TexCoord, info.TexCoord)
}

func (r *gltfReader) sampledTexture(index int) (Texture, error) {
	stated, err := r.doc.Textures.get("texture", index)
	if err != nil {
		return Texture{}, err
	}
	source := struct{ Source *int }{stated.Source}
	if source.Source == nil {
		extension(stated.Extensions, extWebP, &source)
	}
	if source.Source == nil {
		r.warn("texture %d is left out: it has no PNG, JPEG or WebP image", index)
		return Texture{}, nil
	}
	var t Texture
	if t.Image, err = r.picture(*source.Source); t.Image == nil || stated.Sampler == nil {
		return t, err
	}
	sampler, err := r.doc.Samplers.get("sampler", *stated.Sampler)
	if err != nil {
		r.warn("the default sampler stands in: %v", err)
		return t, nil
	}
	wraps := map[gltf.WrappingMode]Wrap{gltf.WrapClampToEdge: Clamp, gltf.WrapMirroredRepeat: Mirror}
	t.WrapU, t.WrapV, t.Nearest = wraps[sampler.WrapS], wraps[sampler.WrapT], sampler.MagFilter == gltf.MagNearest
	return t, nil
}

func (r *gltfReader) picture(index int) (*Image, error) {
	return cached(&r.pictures, index, func() (*Image, error) {
		stated, err := r.doc.Images.get("image", index)
		if err != nil {
			return nil, err
		}
		return r.texture(resourceName("image", index, stated.URI), func() ([]byte, error) {
			if stated.BufferView == nil {
				return r.resource(stated.URI)
			}
			data, _, err := r.view(*stated.BufferView)
			return data, err
		})
	})
}
