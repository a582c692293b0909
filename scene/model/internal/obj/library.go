package obj

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/files"
	"github.com/respawn/respawn/scene/model/internal/images"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/memo"
	"github.com/respawn/respawn/scene/model/internal/rgb"
	"github.com/respawn/respawn/scene/model/internal/text"
)

// libraries is the materials of every library that an OBJ file names.
type libraries struct {
	*asset.Builder
	exact, folded map[string]*mtl
	seen          map[string]bool // paths
	incomplete    bool            // a library is missing, and has been warned of
	alphaModes    memo.Map[*images.Image, asset.AlphaMode]
}

// readSurfaces returns a surface for each material name.
func readSurfaces(b *asset.Builder, statements, names []string) ([]asset.Surface, error) {
	m := libraries{Builder: b, exact: map[string]*mtl{}, folded: map[string]*mtl{}, seen: map[string]bool{}}
	for _, statement := range statements {
		if err := m.include(statement); err != nil {
			return nil, err
		}
	}
	surfaces := make([]asset.Surface, len(names))
	var undefined []string
	for i, name := range names {
		surfaces[i] = asset.PlainSurface()
		material := cmp.Or(m.exact[name], m.folded[files.Fold(name)])
		switch unnamed := name == "" || name == "(null)" || name == "None"; { // the last two are Blender's
		case material != nil && i > 0:
			if err := m.convert(material, &surfaces[i]); err != nil {
				return nil, err
			}
		case !unnamed:
			undefined = append(undefined, name)
		}
	}
	if undefined != nil && !m.incomplete {
		b.Warn("materials that no library defines are drawn plain: %.60q", undefined[:min(len(undefined), 8)])
	}
	return surfaces, nil
}

// include reads what an mtllib statement names: one file with spaces in its name, or several.
func (m *libraries) include(statement string) error {
	const mostFiles = 16
	references := []string{strings.Trim(statement, `"`)}
	if _, ok := m.Files.Find(m.Files.Home, references[0]); !ok && strings.Count(strings.ToLower(statement), ".mtl") > 1 {
		references = strings.Fields(strings.ReplaceAll(statement, `\ `, "\x00"))
	}
	for _, reference := range references[:min(len(references), mostFiles)] {
		reference = strings.Trim(strings.NewReplacer("\x00", " ", `\ `, " ").Replace(reference), `"`)
		err := files.ErrMissing
		if name, ok := m.locate(reference); ok {
			err = m.read(name)
		}
		if errors.Is(err, limit.ErrExceeded) {
			return fmt.Errorf("material library %.200q: %w", reference, err)
		} else if err != nil {
			m.incomplete = true
			m.Warn("material library %.200q is left out, so its materials are drawn plain: %v", reference, err)
		}
	}
	return nil
}

// locate finds a library, or else one named as the model is: renaming both files does not
// change the name inside.
func (m *libraries) locate(reference string) (string, bool) {
	name, ok := m.Files.Find(m.Files.Home, reference)
	if !ok {
		if name, ok = m.Files.Follow(m.Files.Home, []string{strings.TrimSuffix(m.Name, path.Ext(m.Name)) + ".mtl"}); ok {
			m.Warn("material library %.200q is missing, so %q stands in", reference, path.Base(name))
		}
	}
	return name, ok
}

func (m *libraries) read(name string) error {
	if m.seen[name] {
		return nil
	}
	m.seen[name] = true
	f, err := m.Files.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	s := text.NewScanner(text.Decode(f))
	linear, material := false, &mtl{}
	for s.NextStatement() {
		if len(m.exact) > limit.Materials {
			return s.At(limit.Exceeded("materials", limit.Materials))
		}
		// Blender writes its linear colours as they are, and signs the file.
		linear = linear || s.Number == 1 && bytes.HasPrefix(s.Line, []byte("# Blender"))
		if keyword := string(s.Keyword()); keyword == "newmtl" {
			material = &mtl{folder: path.Dir(name), linear: linear, diffuse: rgb.Grey(1), opacity: 1}
			m.define(s.Rest(), material)
		} else if err := material.set(keyword, s); err != nil {
			m.Warn("a line of %q is left out: %v", path.Base(name), s.At(err))
		}
	}
	return s.Finish(&m.Log)
}

// define keeps the first material of a name: libraries are searched in order.
func (m *libraries) define(name string, material *mtl) {
	m.exact[name] = cmp.Or(m.exact[name], material)
	m.folded[files.Fold(name)] = cmp.Or(m.folded[files.Fold(name)], material)
}

func (m *libraries) convert(from *mtl, to *asset.Surface) error {
	from.ignoreRest(&m.Log)
	diffuse, emissive := from.diffuse, from.emissive
	if from.linear {
		diffuse, emissive = diffuse.ToSRGB(), emissive.ToSRGB()
	}
	// In Blender, Maya and 3ds Max a texture replaces the colour, yet they export the unused grey
	// or black beside it. Only a real tint is meant to multiply.
	if from.colorMap.file != "" && diffuse == rgb.Grey(diffuse[0]) {
		diffuse = rgb.Grey(1)
	}
	to.Color = diffuse.Color4(from.opacity)
	if !from.matte && from.shininess >= 1 && from.specular != (rgb.Color{}) { // under 1, it would cover everything
		to.Specular, to.Shininess = from.specular.Color(), float32(min(from.shininess, 1000))
	}
	if err := m.addTextures(from, to); err != nil {
		return err
	}
	if to.EmissiveTexture.Image != nil && emissive == (rgb.Color{}) {
		emissive = rgb.Grey(1)
	}
	if from.glowMap.file == "" || to.EmissiveTexture.Image != nil {
		to.Emissive = emissive.Color()
	}
	if to.Color.A < 1 {
		to.Alpha = asset.AlphaBlend
	}
	if to.Alpha == asset.AlphaMask {
		to.Cutoff = 0.5
	}
	return nil
}

func (m *libraries) addTextures(from *mtl, to *asset.Surface) (err error) {
	var mask asset.Texture
	// A part has one set of coordinates. The colour map comes last, so that they are its own.
	for _, slot := range [...]struct {
		from *textureMap
		to   *asset.Texture
	}{{&from.glowMap, &to.EmissiveTexture}, {&from.alphaMap, &mask}, {&from.colorMap, &to.Texture}} {
		if slot.from.file == "" {
			continue
		}
		image, err := m.Images.TextureFile(from.folder, slot.from.file)
		if err != nil {
			return err
		}
		if o, s := slot.from.offset, slot.from.scale; image != nil {
			*slot.to = asset.Texture{Image: image, WrapU: slot.from.wrap, WrapV: slot.from.wrap}
			to.UV = asset.UVMap{{s[0], 0, o[0]}, {0, -s[1], 1 - o[1]}}
		}
	}
	if mask.Image == nil {
		return nil
	}
	if to.Texture.Image, err = m.Images.WithAlpha(to.Texture.Image, mask.Image); err != nil {
		return fmt.Errorf("texture %.200q: %w", from.alphaMap.file, err)
	}
	to.Alpha, err = m.alphaModes.Get(to.Texture.Image, func() (asset.AlphaMode, error) { return alphaModeOf(to.Texture.Image), nil })
	return err
}

// alphaModeOf returns the mode that suits an image: a cut-out, such as a leaf, is masked, which
// needs no sorting.
func alphaModeOf(i *images.Image) asset.AlphaMode {
	const faint, solid = 16, 240
	invisible, partial := 0, 0
	for at := 3; at < len(i.Pix); at += 4 {
		if alpha := i.Pix[at]; alpha < faint {
			invisible++
		} else if alpha < solid {
			partial++
		}
	}
	switch {
	case invisible+partial == 0:
		return asset.AlphaOpaque
	case 4*partial < invisible:
		return asset.AlphaMask
	}
	return asset.AlphaBlend
}
