package model

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
)

// mtl is a material as an MTL library states it.
type mtl struct {
	folder                      string // of the library
	linear                      bool   // the colours are linear, not sRGB
	diffuse, specular, emissive rgb
	shininess, opacity          float64
	hasDissolve                 bool // d was given, which outranks Tr
	matte                       bool // the illumination model has no highlight
	colorMap, glowMap, alphaMap mtlMap
}

// mtlMap is a texture statement.
type mtlMap struct {
	file          string
	offset, scale [3]float64
	wrap          Wrap
}

// mtlLibraries is the materials of every library that an OBJ file names.
type mtlLibraries struct {
	*loader
	exact, folded map[string]*mtl
	seen          map[string]bool // paths
	incomplete    bool            // a library is missing, and has been warned of
	alphaModes    map[*Image]AlphaMode
}

// objSurfaces returns a surface for each material name.
func (l *loader) objSurfaces(libraries, names []string) ([]surface, error) {
	m := mtlLibraries{loader: l, exact: map[string]*mtl{}, folded: map[string]*mtl{}, seen: map[string]bool{}}
	for _, statement := range libraries {
		if err := m.include(statement); err != nil {
			return nil, err
		}
	}
	surfaces := make([]surface, len(names))
	var undefined []string
	for i, name := range names {
		surfaces[i] = plainSurface()
		material := cmp.Or(m.exact[name], m.folded[fold(name)])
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
		l.warn("materials that no library defines are drawn plain: %.60q", undefined[:min(len(undefined), 8)])
	}
	return surfaces, nil
}

// include reads what an mtllib statement names: one file with spaces in its name, or several.
func (m *mtlLibraries) include(statement string) error {
	const mostFiles = 16
	references := []string{strings.Trim(statement, `"`)}
	if _, ok := m.find(m.home, references[0]); !ok && strings.Count(strings.ToLower(statement), ".mtl") > 1 {
		references = strings.Fields(strings.ReplaceAll(statement, `\ `, "\x00"))
	}
	for _, reference := range references[:min(len(references), mostFiles)] {
		reference = strings.Trim(strings.NewReplacer("\x00", " ", `\ `, " ").Replace(reference), `"`)
		err := errMissing
		if name, ok := m.locate(reference); ok {
			err = m.read(name)
		}
		if errors.Is(err, errLimit) {
			return fmt.Errorf("material library %.200q: %w", reference, err)
		} else if err != nil {
			m.incomplete = true
			m.warn("material library %.200q is left out, so its materials are drawn plain: %v", reference, err)
		}
	}
	return nil
}

// locate finds a library, or else one named as the model is: renaming both files does not
// change the name inside.
func (m *mtlLibraries) locate(reference string) (string, bool) {
	name, ok := m.find(m.home, reference)
	if !ok {
		if name, ok = m.follow(m.home, []string{strings.TrimSuffix(m.name, path.Ext(m.name)) + ".mtl"}); ok {
			m.warn("material library %.200q is missing, so %q stands in", reference, path.Base(name))
		}
	}
	return name, ok
}

func (m *mtlLibraries) read(name string) error {
	if m.seen[name] {
		return nil
	}
	m.seen[name] = true
	f, err := m.open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	s := newScanner(decodeText(f))
	linear, material := false, &mtl{}
	for s.nextStatement() {
		if len(m.exact) > maxMaterials {
			return s.at(tooMany("materials", maxMaterials))
		}
		// Blender writes its linear colours as they are, and signs the file.
		linear = linear || s.number == 1 && bytes.HasPrefix(s.line, []byte("# Blender"))
		if keyword := string(s.keyword()); keyword == "newmtl" {
			material = &mtl{folder: path.Dir(name), linear: linear, diffuse: grey(1), opacity: 1}
			m.define(s.rest(), material)
		} else if err := material.set(keyword, s); err != nil {
			m.warn("a line of %q is left out: %v", path.Base(name), s.at(err))
		}
	}
	return s.finish(m.loader)
}

// define keeps the first material of a name: libraries are searched in order.
func (m *mtlLibraries) define(name string, material *mtl) {
	m.exact[name] = cmp.Or(m.exact[name], material)
	m.folded[fold(name)] = cmp.Or(m.folded[fold(name)], material)
}

func (m *mtl) set(keyword string, s *scanner) error {
	var v [3]float64
	switch keyword {
	case "map_kd":
		m.colorMap = readMap(s)
	case "map_ke":
		m.glowMap = readMap(s)
	case "map_d":
		m.alphaMap = readMap(s)
	case "kd", "ks", "ke", "ns", "d", "tr", "illum":
		n, err := s.floats(v[:], 1)
		if err != nil {
			return err
		}
		if !(vec{v[0], v[1], v[2]}).usable() {
			return damaged("a number is not finite")
		}
		if n < 3 {
			v = grey(v[0])
		}
		m.setNumbers(keyword, v)
	}
	return nil
}

func (m *mtl) setNumbers(keyword string, v rgb) {
	switch keyword {
	case "kd":
		if m.diffuse = v; v.inBytes() {
			m.diffuse = v.times(1.0 / 255)
		}
	case "ks":
		m.specular = v
	case "ke":
		m.emissive = v
	case "ns":
		m.shininess = v[0]
	case "illum":
		m.matte = v[0] < 2
	case "d":
		m.opacity, m.hasDissolve = v[0], true
	case "tr":
		if !m.hasDissolve && v[0] < 1 { // MeshLab writes Tr 1 for opaque
			m.opacity = 1 - v[0]
		}
	}
}

// readMap reads a texture statement: options, and a file name that may hold spaces.
func readMap(s *scanner) mtlMap {
	m := mtlMap{scale: [3]float64{1, 1, 1}}
	var name []byte
	for len(bytes.TrimSpace(s.line)) > 0 && !bytes.HasPrefix(s.line, []byte(" # ")) {
		before := s.line
		word := s.word()
		switch string(word) {
		case "":
			s.line = nil
		case "-o":
			optionNumbers(s, m.offset[:])
		case "-s":
			optionNumbers(s, m.scale[:])
		case "-t":
			optionNumbers(s, make([]float64, 3))
		case "-mm":
			optionNumbers(s, make([]float64, 2))
		case "-clamp":
			if string(s.keyword()) == "on" {
				m.wrap = Clamp
			}
		case "-blendu", "-blendv", "-bm", "-boost", "-cc", "-colorspace", "-imfchan", "-texres", "-type":
			s.word()
		default:
			name = append(name, before[:len(before)-len(s.line)]...)
		}
	}
	m.file = strings.Trim(string(name), " \t\"")
	return m
}

// optionNumbers reads as many of an option's numbers as are there.
func optionNumbers(s *scanner, values []float64) {
	for i := range values {
		before := *s
		value, err := s.float()
		if err != nil {
			*s = before
			return
		}
		values[i] = value
	}
}

func (m *mtlLibraries) convert(from *mtl, to *surface) error {
	diffuse, emissive := from.diffuse, from.emissive
	if from.linear {
		diffuse, emissive = diffuse.toSRGB(), emissive.toSRGB()
	}
	// In Blender, Maya and 3ds Max a texture replaces the colour, yet they export the unused grey
	// or black beside it. Only a real tint is meant to multiply.
	if from.colorMap.file != "" && diffuse == grey(diffuse[0]) {
		diffuse = grey(1)
	}
	to.Color = diffuse.color4(from.opacity)
	if !from.matte && from.shininess >= 1 && from.specular != (rgb{}) { // under 1, it would cover everything
		to.Specular, to.Shininess = from.specular.color(), float32(min(from.shininess, 1000))
	}
	if err := m.addTextures(from, to); err != nil {
		return err
	}
	if to.EmissiveTexture.Image != nil && emissive == (rgb{}) {
		emissive = grey(1)
	}
	if from.glowMap.file == "" || to.EmissiveTexture.Image != nil {
		to.Emissive = emissive.color()
	}
	if to.Color.A < 1 {
		to.Alpha = AlphaBlend
	}
	if to.Alpha == AlphaMask {
		to.Cutoff = 0.5
	}
	return nil
}

func (m *mtlLibraries) addTextures(from *mtl, to *surface) (err error) {
	var mask Texture
	// A part has one set of coordinates. The colour map comes last, so that they are its own.
	for _, slot := range [...]struct {
		from *mtlMap
		to   *Texture
	}{{&from.glowMap, &to.EmissiveTexture}, {&from.alphaMap, &mask}, {&from.colorMap, &to.Texture}} {
		if slot.from.file == "" {
			continue
		}
		image, err := m.textureFile(from.folder, slot.from.file)
		if err != nil {
			return err
		}
		if o, s := slot.from.offset, slot.from.scale; image != nil {
			*slot.to = Texture{Image: image, WrapU: slot.from.wrap, WrapV: slot.from.wrap}
			to.uv = uvMap{{s[0], 0, o[0]}, {0, -s[1], 1 - o[1]}}
		}
	}
	if mask.Image == nil {
		return nil
	}
	if to.Texture.Image, err = m.withAlpha(to.Texture.Image, mask.Image); err != nil {
		return fmt.Errorf("texture %.200q: %w", from.alphaMap.file, err)
	}
	to.Alpha, err = cached(&m.alphaModes, to.Texture.Image, func() (AlphaMode, error) { return to.Texture.Image.alphaMode(), nil })
	return err
}
