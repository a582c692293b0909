package obj

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/rgb"
	"github.com/respawn/respawn/scene/model/internal/text"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// mtl is a material as an MTL library states it.
type mtl struct {
	folder                      string // of the library
	linear                      bool   // the colours are linear, not sRGB
	diffuse, specular, emissive rgb.Color
	shininess, opacity          float64
	hasDissolve                 bool // d was given, which outranks Tr
	matte                       bool // the illumination model has no highlight
	colorMap, glowMap, alphaMap textureMap

	// What is not read.
	ambient    rgb.Color
	ambientMap string
	refracts   bool
	unread     report.Log
}

// textureMap is a texture statement.
type textureMap struct {
	file          string
	offset, scale [3]float64
	wrap          asset.Wrap
	adjusted      bool // an option that is not read changes its values
}

func (m *mtl) set(keyword string, s *text.Scanner) error {
	switch keyword {
	case "map_kd":
		m.colorMap = readMap(s)
	case "map_ke":
		m.glowMap = readMap(s)
	case "map_d":
		m.alphaMap = readMap(s)
	case "map_ka":
		m.ambientMap = readMap(s).file
	case "kd", "ks", "ke", "ns", "d", "tr", "illum":
		return m.readNumbers(keyword, s)
	case "ka", "tf", "kt", "ni", "pr", "pm", "ps", "pc", "aniso":
		_ = m.readNumbers(keyword, s) // they only decide what is listed as unread
	case "", "pcr", "anisor", "sharpness", "map_aat": // these refine others
	default:
		if keyword[0] != '#' && s.More() {
			m.unread.Ignore(statementName(keyword))
		}
	}
	return nil
}

// statementName returns what a user calls the effect of a statement.
func statementName(keyword string) string {
	switch keyword {
	case "bump", "map_bump":
		return "bump maps"
	case "norm", "map_kn":
		return "normal maps"
	case "disp", "map_disp":
		return "displacement maps"
	case "map_ks", "map_ns":
		return "specular maps"
	case "map_pr", "map_pm":
		return "metal-roughness maps"
	case "refl", "map_refl":
		return "reflection maps"
	}
	return fmt.Sprintf("the MTL statement %.40s", keyword)
}

// readNumbers reads one number or three, in any of the forms that the format has for them.
func (m *mtl) readNumbers(keyword string, s *text.Scanner) error {
	line := s.Line
	form := string(s.Keyword())
	switch form {
	case "spectral":
		m.unread.Ignore("spectral colours")
		return nil
	case "xyz", "-halo": // a halo is more opaque at a slant, and the number is its opacity face on
	default:
		s.Line = line
	}
	var v rgb.Color
	n, err := s.Floats(v[:], 1)
	if err != nil {
		return err
	}
	if !(vec.Vec{X: v[0], Y: v[1], Z: v[2]}).Usable() {
		return report.Damaged("a number is not finite")
	}
	if n < 3 {
		v = rgb.Grey(v[0])
	}
	if form == "xyz" {
		if v = rgb.FromXYZ(v); !m.linear {
			v = v.ToSRGB()
		}
	}
	m.setNumbers(keyword, v)
	return nil
}

func (m *mtl) setNumbers(keyword string, v rgb.Color) {
	switch keyword {
	case "kd":
		if m.diffuse = v; v.InBytes() {
			m.diffuse = v.Times(1.0 / 255)
		}
	case "ks":
		m.specular = v
	case "ke":
		m.emissive = v
	case "ns":
		m.shininess = v[0]
	case "illum":
		m.matte = v[0] < 2
		m.unread.IgnoreIf(v[0] > 2 && v[0] != 4, "mirror reflections") // Maya writes 4 for every material
	case "d":
		m.opacity, m.hasDissolve = v[0], true
	case "tr":
		if !m.hasDissolve && v[0] < 1 { // MeshLab writes Tr 1 for opaque
			m.opacity = 1 - v[0]
		}
	case "ka":
		m.ambient = v
	case "ni":
		m.refracts = v[0] > 1
	case "tf", "kt":
		m.unread.IgnoreIf(v != rgb.Grey(0) && v != rgb.Grey(1), "transmission filters")
	default:
		m.unread.IgnoreIf(v[0] != 0, "physically based values in MTL")
	}
}

// ignoreRest lists what a material states in vain. Exporters write Ka and Ni into every material, so
// those count only where they would show.
func (m *mtl) ignoreRest(log *report.Log) {
	for _, what := range m.unread.Unread() {
		log.Ignore(what)
	}
	log.IgnoreIf(m.ambient != rgb.Grey(m.ambient[0]) && m.ambient != m.diffuse, "ambient colours")
	log.IgnoreIf(m.ambientMap != "" && m.ambientMap != m.colorMap.file, "ambient maps")
	log.IgnoreIf(m.refracts && m.opacity < 1, "refraction")
	maps := slices.DeleteFunc([]textureMap{m.colorMap, m.glowMap, m.alphaMap}, func(t textureMap) bool { return t.file == "" })
	for _, t := range maps {
		log.IgnoreIf(t.adjusted, "the texture options -mm, -t and -imfchan")
		log.IgnoreIf(t.offset != maps[0].offset || t.scale != maps[0].scale, "-o and -s that differ between a material's maps")
	}
}

// readMap reads a texture statement: options, and a file name that may hold spaces.
func readMap(s *text.Scanner) textureMap {
	m := textureMap{scale: [3]float64{1, 1, 1}}
	var name []byte
	for len(bytes.TrimSpace(s.Line)) > 0 && !bytes.HasPrefix(s.Line, []byte(" # ")) {
		before := s.Line
		word := s.Word()
		switch string(word) {
		case "":
			s.Line = nil
		case "-o":
			optionNumbers(s, m.offset[:])
		case "-s":
			optionNumbers(s, m.scale[:])
		case "-t":
			var turbulence [3]float64
			optionNumbers(s, turbulence[:])
			m.adjusted = m.adjusted || turbulence != [3]float64{}
		case "-mm":
			baseAndGain := [2]float64{0, 1}
			optionNumbers(s, baseAndGain[:])
			m.adjusted = m.adjusted || baseAndGain != [2]float64{0, 1}
		case "-imfchan": // matte and luminance are what a mask is read by anyway
			m.adjusted = bytes.ContainsAny(s.Keyword(), "rgbz") || m.adjusted
		case "-clamp":
			if string(s.Keyword()) == "on" {
				m.wrap = asset.Clamp
			}
		case "-blendu", "-blendv", "-bm", "-boost", "-cc", "-colorspace", "-texres", "-type":
			s.Word()
		default:
			name = append(name, before[:len(before)-len(s.Line)]...)
		}
	}
	m.file = strings.Trim(string(name), " \t\"")
	return m
}

// optionNumbers reads as many of an option's numbers as are there.
func optionNumbers(s *text.Scanner, values []float64) {
	for i := range values {
		before := *s
		value, err := s.Float()
		if err != nil {
			*s = before
			return
		}
		values[i] = value
	}
}
