package gltf

import (
	"maps"
	"math"
	"slices"

	"github.com/g3n/engine/math32"
	schema "github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/ext/texturetransform"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/images"
)

// A mapUse is a texture that a material names, or nil, and where it goes.
type mapUse struct {
	into *asset.Texture
	info *schema.TextureInfo
}

func (r *reader) convertTextures(s *surface, uses []mapUse) (err error) {
	for _, use := range uses {
		if use.info == nil {
			continue
		}
		if *use.into, err = r.sampledTexture(use.info.Index); err != nil {
			return err
		}
		if use.into.Image != nil && !s.lay(use) {
			r.IgnoreAndWarn("maps on a third set of coordinates", "a texture is left out, because its material uses two other sets of coordinates")
			*use.into = asset.Texture{}
		}
		if use.into.Image == nil && use.into == &s.EmissiveTexture {
			s.Emissive = math32.Color{} // or the whole surface would glow
		}
	}
	if s.solidGlass && s.Texture.Image != nil {
		s.Texture.Image, err = r.Images.WithCutoff(s.Texture.Image, s.glassCutoff)
	}
	return err
}

// lay finds a texture its coordinates among a part's two. The first texture on each has its transform
// baked into them, and the others have theirs from there.
func (s *surface) lay(use mapUse) (ok bool) {
	uv, set := mapping(use.info)
	for k, baked := range [...]*asset.UVMap{&s.UV, &s.SecondUV} {
		if k == len(s.sets) {
			*baked, s.sets = uv, append(s.sets, set)
		}
		if use.into.Transform, ok = uv.From(baked); ok && s.sets[k] == set {
			use.into.SecondUVs = k == 1
			return true
		}
	}
	return false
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
	if explained := r.ignoreOtherImages(stated, source.Source != nil); source.Source == nil {
		if !explained {
			r.Warn("texture %d is left out: it has no PNG, JPEG or WebP image", index)
		}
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

// ignoreOtherImages warns of a texture's images in formats that are not read, and reports whether it has any.
func (r *reader) ignoreOtherImages(t *schema.Texture, hasFallback bool) (found bool) {
	standIn := "plain colours"
	if hasFallback {
		standIn = "their fallback images"
	}
	for _, name := range slices.Sorted(maps.Keys(t.Extensions)) {
		if format, converter := imageExtension(name); format != "" {
			r.IgnoreAndWarn(format+" textures", "%s textures are not read, so %s stand in; convert them with %s", format, standIn, converter)
			found = true
		}
	}
	return found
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
