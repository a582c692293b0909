package model_test

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
)

func TestOBJSpellingsOfOneTriangleAgree(t *testing.T) {
	const corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
	for name, text := range map[string]string{
		"negative indices":     "v 9 9 9\n" + corners + "f -3 -2 -1\nv 8 8 8\n",
		"face first":           "f 1 2 3\n" + corners,
		"empty slots":          corners + "f 1// 2/ 3/0/0\n",
		"stripped normals":     corners + "f 1/4/7 2/5/8 3/-6/9\n",
		"continued line":       "# C:\\art\\\n" + corners + "f 1 \\\r\n2 \\\n 3\n",
		"comments":             "v 0 0 0 # a\nv 1 0 0#b c\nv 0 1 0\nf 1 2 3#d\n",
		"exponents and signs":  "v -0 +0. .0\nv 1E+000 0e-5 0\nv 0 0.100000000000000000000001e1 0\nf +1 2 3\n",
		"weights":              "v 0 0 0 1\nv 2 0 0 2\nv 0 1 0 0\nf 1 2 3\n",
		"stray NUL":            "o name\x00\n" + triangleOBJ,
		"upper case":           strings.ToUpper(triangleOBJ),
		"unknown statements":   corners + "o a\ng b c\nvp 1\nl 1 2\nusemtl (null)\nf 1 2 3\n",
		"zero and NaN normals": corners + "vn 0 0 0\nvn -1.#IND00 -nan(ind) nan\nvn 0 0 7\nf 1//1 2//2 3//3\n",
		"mirrored winding":     corners + "vn 0 0 1\nf 1//1 3//1 2//1\n",
	} {
		t.Run(name, func(t *testing.T) {
			m := readIgnoring(t, map[string]string{"unknown statements": "points and lines"}[name], "m.obj", text)
			wantBounds(t, m, xyz(0, 0, 0), xyz(1, 1, 0))
			wantFacing(t, m, xyz(0, 0, 1))
			wantEqual(t, "bytes", m.Bytes(), 3*24+12)
		})
	}
}

func TestOBJNumbersAgreeWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	var want []float32
	for i := range 5000 {
		x := (random.Float64() - 0.5) * math.Pow10(random.IntN(24)-20)
		word := strconv.FormatFloat(x, "efg"[i%3], random.IntN(22), 64)
		parsed, _ := strconv.ParseFloat(word, 32)
		want = append(want, float32(parsed))
		fmt.Fprintf(&text, "v %s %d 0\nv 0 %[2]d 1\nv 1 %[2]d 2\nf -3 -2 -1\n", word, i)
	}
	for i, p := range readClean(t, "m.obj", text.String()).Parts[0].Positions {
		if i%3 == 0 {
			wantEqual(t, "x", p.X, want[i/3])
		}
	}
}

func TestOBJDecimalCommasAreReadWithAWarning(t *testing.T) {
	m := read(t, "m.obj", "v 0,0 0 0\nv 1,5 0 0\nv 0 2,5e-1 0\nf 1 2 3\n")
	wantBounds(t, m, xyz(0, 0, 0), xyz(1.5, 0.25, 0))
	wantWarning(t, m, "commas")
}

func TestOBJFaultsNameTheirLine(t *testing.T) {
	for line, want := range map[string]string{
		"f 1 2 4\nf 1 2 3\n":                  "a face uses vertex 4, but there are only 3",
		"f 1 2 4294967297\n":                  "a face uses vertex 4294967297",
		"f 1 2 -4\n":                          "a face uses vertex -4",
		"f 0 1 2\n":                           `"0" is not a face's corner`,
		"f 1 2 3x\n":                          `"3x" is not a face's corner`,
		"f 1/2 2 3\nvt 0 0\n":                 "a face uses texture coordinate 2",
		"f 1//2 2 3\nvn 0 0 1\n":              "a face uses normal 2",
		"f 1 2":                               "the file ends too soon",
		"v 1 2\n":                             "a number is missing",
		"v 1, 2, 3\n":                         `"1," is not a number`,
		"v 1 nan 3\n":                         "the position (1, NaN, 3) is not finite",
		"v 1 1e999 3\n":                       "the position (1, +Inf, 3) is not finite",
		"f" + strings.Repeat(" 1", 1_000_001): "over the limit",
	} {
		t.Run(want, func(t *testing.T) { wantError(t, "line 5: "+want, "m.obj", triangleOBJ+line) })
	}
}

func TestOBJVertexColours(t *testing.T) {
	for name, text := range map[string]string{
		"to 1":   "v 0 0 0 1 0.2 0\nv 1 0 0\nv 0 1 0 0 0 1 1\nf 1 2 3\n",
		"to 255": "v 0 0 0 255 51 0\nv 1 0 0\nv 0 1 0 0 0 255\nf 1 2 3\n",
		"ZBrush": triangleOBJ + "#MRGB ffff3300ffffffff\n#MRGB ff0000ff\n",
	} {
		colors := readClean(t, "m.obj", text).Parts[0].Colors
		wantEqual(t, name, fmt.Sprint(colors), "[[255 51 0 255] [255 255 255 255] [0 0 255 255]]")
	}
}

func TestOBJPartsMergeByWhatTheirMaterialsAre(t *testing.T) {
	obj := "mtllib my lib.mtl\nmtllib a.mtl b\\ c.mtl\n" + cubeCorners
	for i := range 500 {
		obj += fmt.Sprintf("o part%d\nusemtl %s\nf 1 2 3\n", i, []string{"Material #1", "also red", "BLUE", "green"}[i%4])
	}
	m := readClean(t, "m.obj", obj, "my lib.mtl", "newmtl Material #1\nKd 1 0 0\nnewmtl unused\nmap_Kd no.png\n",
		"a.mtl", "newmtl also red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n", "b c.mtl", "newmtl green\nKd 0 1 0\nnewmtl blue\nKd 0 0 0\n")
	var got []string
	for _, p := range m.Parts {
		got = append(got, fmt.Sprint(p.Material.Color, len(p.Indices)/3))
	}
	wantEqual(t, "parts", fmt.Sprint(got), "[{1 0 0 1} 250 {0 0 1 1} 125 {0 1 0 1} 125]")
}

func TestMTLValuesMeanWhatExportersMean(t *testing.T) {
	type material = model.Material
	color := func(r, g, b, a float32) math32.Color4 { return math32.Color4{R: r, G: g, B: b, A: a} }
	white, glass := color(1, 1, 1, 1), material{Color: color(1, 1, 1, 0.75), Alpha: model.AlphaBlend}
	for text, want := range map[string]material{
		"KD 0.5":                 {Color: color(0.5, 0.5, 0.5, 1)},
		"Kd 255 51 0":            {Color: color(1, 0.2, 0, 1)},
		"Ke 0 1 0":               {Color: white, Emissive: math32.Color{G: 1}},
		"Ks 1 0 0\nNs 20":        {Color: white, Specular: math32.Color{R: 1}, Shininess: 20},
		"Ks 1\nNs 20\nillum 1":   {Color: white},
		"Ks 1 1 1\nNs 0\nTr 1.0": {Color: white},
		"Tr 0.25":                glass,
		"d 0.75\nTr 0.5":         glass,
		"Tr 0.5\nd 0.75":         glass,
	} {
		want.DoubleSided = true
		wantEqual(t, text, readClean(t, "m.obj", texturedOBJ, "m.mtl", "newmtl a\n"+text).Parts[0].Material, want)
	}
	blender := readClean(t, "m.obj", texturedOBJ, "m.mtl", "# Blender 4.2 MTL File\nnewmtl a\nKd 0.214041 0 1").Parts[0].Material.Color
	if !near(blender.R, 0.5) {
		t.Errorf("Blender's linear colour became %v", blender)
	}
}

func TestMTLTextureReplacesAGreyButTakesATint(t *testing.T) {
	for kd, want := range map[string]float32{"0 0 0": 1, "0.64 0.64 0.64": 1, "0.5 1 1": 0.5} {
		m := readClean(t, "m.obj", texturedOBJ, "m.mtl", "newmtl a\nKd "+kd+"\nmap_Kd t.png", "t.png", redOverBlue())
		wantEqual(t, "red for Kd "+kd, m.Parts[0].Material.Color.R, want)
	}
}

func TestMTLTextureOptionsAreBakedIntoTheUVs(t *testing.T) {
	m := readClean(t, "m.obj", texturedOBJ, "m.mtl", "newmtl a\nmap_Kd -o 0.5 0.25 -s 2 3 1 -clamp on t.png", "t.png", redOverBlue())
	wantUV(t, &m.Parts[0], xyz(0, 0, 0), uv(0.5, 0.75))
	wantUV(t, &m.Parts[0], xyz(1, 0, 0), uv(2.5, 0.75))
	wantUV(t, &m.Parts[0], xyz(0, 1, 0), uv(0.5, -2.25))
	wantEqual(t, "wrap", m.Parts[0].Material.Texture.WrapV, model.Clamp)
}

func TestOBJSeamsSplitVertices(t *testing.T) {
	m := readClean(t, "m.obj", texturedOBJ+"v 1 1 0\nvt 0.5 0.5\nf 2/4 4/1 3/3\n", "m.mtl", "newmtl a\nmap_Kd t.png", "t.png", redOverBlue())
	p := m.Parts[0]
	wantEqual(t, "vertices", len(p.Positions), 5)
	wantEqual(t, "UVs at the seam", [2]v2{p.UVs[p.Indices[1]], p.UVs[p.Indices[3]]}, [2]v2{uv(1, 1), uv(0.5, 0.5)})
}

func TestMTLAlphaMapsJoinTheColourTexture(t *testing.T) {
	for _, c := range []struct {
		name   string
		bottom color.NRGBA
		alpha  uint8
		mode   model.AlphaMode
	}{
		{"black cuts out", opaque(0, 0, 0), 0, model.AlphaMask},
		{"grey blends", opaque(99, 99, 99), 99, model.AlphaBlend},
		{"alpha outranks brightness", color.NRGBA{255, 255, 255, 77}, 77, model.AlphaBlend},
	} {
		m := readClean(t, "m.obj", texturedOBJ, "m.mtl", "newmtl a\nmap_Kd t.png\nmap_d a.png",
			"t.png", redOverBlue(), "a.png", pngOf(column(opaque(255, 255, 255), c.bottom)))
		wantEqual(t, c.name, [8]uint8(m.Images()[0].Pix), [8]uint8{255, 0, 0, 255, 0, 0, 255, c.alpha})
		wantEqual(t, c.name, m.Parts[0].Material.Alpha, c.mode)
	}
}

func TestWhatAnOBJLacksGivesAPlainSurfaceAndOneWarning(t *testing.T) {
	twice := texturedOBJ + "mtllib m.mtl\nusemtl b\nf 1/1 2/2 3/3\n"
	for want, files := range map[string][]string{
		`library "m.mtl" is left out`:    {"m.obj", twice},
		`no library defines`:             {"m.obj", twice, "m.mtl", ""},
		`"t.png" is left out: it is mis`: {"m.obj", twice, "m.mtl", "newmtl a\nKd 0 0 0\nmap_Kd t.png\nnewmtl b\nKe 1\nmap_Ke t.png"},
		`png image cannot be decoded`:    {"m.obj", texturedOBJ, "m.mtl", "newmtl a\nmap_Kd t.png", "t.png", redOverBlue()[:45]},
		`it is not a PNG`:                {"m.obj", texturedOBJ, "m.mtl", "newmtl a\nmap_Kd t.dds", "t.dds", "junk"},
		`to PNG with ImageMagick`:        {"m.obj", texturedOBJ, "m.mtl", "newmtl a\nmap_Kd t.dds", "t.dds", "DDS "},
		`no texture coordinates`:         {"m.obj", "mtllib m.mtl\nusemtl a\n" + triangleOBJ, "m.mtl", "newmtl a\nmap_Kd t.png", "t.png", redOverBlue()},
		`"new.mtl" stands in`:            {"new.obj", texturedOBJ, "new.mtl", "newmtl a"},
		`wholly transparent`:             {"m.obj", texturedOBJ, "m.mtl", "newmtl a\nd 0"},
		`line 2: "red"`:                  {"m.obj", texturedOBJ, "m.mtl", "newmtl a\nKd red"},
		`spectral colours`:               {"m.obj", texturedOBJ, "m.mtl", "newmtl a\nKd spectral x.rfl"},
		`line 5 is left out`:             {"m.obj", triangleOBJ + "f\u00a01 2 3\n"},
		`fewer than three corners`:       {"m.obj", triangleOBJ + "f 1 2\nf 1\n"},
	} {
		t.Run(want, func(t *testing.T) {
			m, material := read(t, files...), plain()
			material.DoubleSided = true
			wantWarning(t, m, want)
			wantEqual(t, "parts", len(m.Parts), 1)
			wantEqual(t, "material", m.Parts[0].Material, material)
		})
	}
}

func TestMTLNumbersInTheirOtherForms(t *testing.T) {
	material := func(text string) model.Material {
		return readClean(t, "m.obj", texturedOBJ, "m.mtl", "newmtl a\n"+text).Parts[0].Material
	}
	wantEqual(t, "halo", material("d -halo 0.5"), material("d 0.5"))
	if c := material("Kd xyz 0.4124 0.2126 0.0193").Color; c.R < 0.999 || c.G > 0.002 || c.B > 0.002 {
		t.Errorf("sRGB's red in XYZ is %v", c)
	}
}
