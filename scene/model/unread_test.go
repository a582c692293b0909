package model_test

import (
	"strings"
	"testing"

	"github.com/g3n/engine/math32"
)

func TestWhatAGLTFFileHasInVainIsListedOnce(t *testing.T) {
	one := func() *document { return newDocument().triangle() }
	material := func(text string) *document {
		return newDocument().textured("{"+text+"}").mesh(`"attributes":{"POSITION":0},"material":1`).with("materials", "{"+text+"}")
	}
	for want, d := range map[string]*document{
		"animations, cameras":      one().with("animations", "{}", "{}").with("cameras", "{}"),
		"lights":                   one().with("extensionsUsed", `"KHR_lights_punctual"`).with("nodes", `{"mesh":0,"extensions":{"KHR_lights_punctual":{"light":0}}}`),
		"ACME_fur":                 one().with("extensionsUsed", `"KHR_mesh_quantization"`, `"ACME_fur"`),
		"KHR_materials_variants":   one().with("extensionsRequired", `"KHR_materials_variants"`),
		"meshes outside the scene": one().triangle().with("nodes", `{"mesh":0}`),
		"points and lines":         one().mesh(`"attributes":{"POSITION":0},"mode":0`).mesh(`"attributes":{"POSITION":0},"mode":1`),
		"morph targets":            newDocument().mesh(`"attributes":{"POSITION":0},"targets":[{"POSITION":0}]`),
		"skins without weights or a skeleton in the scene":           one().with("skins", `{"joints":[0]}`).with("nodes", `{"mesh":0,"skin":0}`),
		"further sets of vertex colours, the vertex attribute _HEAT": newDocument().mesh(`"attributes":{"POSITION":0,"COLOR_1":0,"_HEAT":0,"TEXCOORD_3":0}`),
		"clear coat roughness and normal maps, sheen maps, KHR_materials_volume": material(`"extensions":{"KHR_materials_volume":{},
			"KHR_materials_sheen":{"sheenColorTexture":{"index":0}},"KHR_materials_clearcoat":{"clearcoatNormalTexture":{"index":0}}}`),
		"specular-glossiness maps": material(`"extensions":{"KHR_materials_pbrSpecularGlossiness":{"specularGlossinessTexture":{"index":0}}}`),
		"":                         material(`"normalTexture":{"index":0},"extensions":{"KHR_materials_unlit":{}}`).with("animations"),
	} {
		t.Run(want, func(t *testing.T) { readIgnoring(t, want, "m.glb", d.glb()) })
	}
}

func TestWhatOtherFormatsHaveInVainIsListedOnce(t *testing.T) {
	mtl := func(text string) []string {
		return []string{"m.obj", texturedOBJ, "m.mtl", "newmtl a\n" + text + "\nnewmtl unused\ndisp t.png", "t.png", redOverBlue()}
	}
	const colors = "property uchar red\nproperty uchar green\nproperty uchar blue\n"
	ply := func(vertex, face, body string) []string {
		return []string{"m.ply", textPLY(plyVertices+vertex+strings.Replace(plyFaces, "1", "2", 1)+face, body)}
	}
	for want, files := range map[string][]string{
		"points and lines, the OBJ statement lod":         {"m.obj", triangleOBJ + "p 1\nl 1 2\nlod 1\nlod 2\n"},
		"vertex colours under a texture":                  {"m.obj", strings.Replace(texturedOBJ, "v 0 0 0", "v 0 0 0 1 0 0", 1), "m.mtl", "newmtl a\nmap_Kd t.png", "t.png", redOverBlue()},
		"bump maps, normal maps, specular maps":           mtl("bump t.png\nmap_Bump t.png\nnorm t.png\nmap_Ks t.png\nmap_Ns t.png"),
		"physically based values in MTL":                  mtl("Pr 0.5\nPm 1"),
		"ambient colours, refraction":                     mtl("Ka 1 0 0\nNi 1.5\nd 0.5"),
		"the texture options -mm, -t and -imfchan":        mtl("map_Kd -mm 0.2 1 t.png"),
		"-o and -s that differ between a material's maps": mtl("map_Kd t.png\nmap_Ke -s 2 t.png"),
		"":                            mtl("Ka 1 1 1\nNi 1.45\nTf 1 1 1\nillum 2\nPm 0\nmap_Ka t.png\nmap_Kd -mm 0 1 t.png"),
		"the colour of a whole solid": {"m.stl", binarySTL("", 2, 0xfc00, 0xfc00)},
		"the vertex property quality, vertex alpha": ply(colors+"property uchar alpha\nproperty float quality\n", "",
			"0 0 0 9 9 9 255 1\n1 0 0 9 9 9 128 1\n0 1 0 9 9 9 255 1\n3 0 1 2\n3 0 1 2\n"),
		"face colours beside vertex colours": ply(colors, colors, "0 0 0 9 9 9\n1 0 0 0 0 0\n0 1 0 9 9 9\n3 0 1 2 9 9 9\n3 0 1 2 0 0 0\n"),
	} {
		t.Run(want, func(t *testing.T) { readIgnoring(t, want, files...) })
	}
}

func TestTheListOfWhatIsUnreadStaysShortAndOnOneLine(t *testing.T) {
	d := newDocument().triangle()
	for i := range 1000 {
		d.add("extensionsUsed", `"%d\n%s"`, i, strings.Repeat("x", 1000))
	}
	m := read(t, "m.glb", d.glb())
	wantWarning(t, m, "and more")
	if all := strings.Join(m.Unread, "") + m.Warnings[0]; len(all) > 6000 || strings.Contains(all, "\n") {
		t.Errorf("unread %q", m.Unread)
	}
}

func TestTexturesThatAreNotReadGiveWayAndNameAConverter(t *testing.T) {
	const material = `{"pbrMetallicRoughness":{"baseColorFactor":[1,0,0,1],"baseColorTexture":{"index":1}}}`
	for _, c := range []struct {
		format, extension, texture, image, warning string
		images                                     int
	}{
		{"KTX2", "KHR_texture_basisu", `{"extensions":{%q:{"source":1}}}`, "", "plain colours stand in; convert them with gltf-transform ktxdecompress", 0},
		{"KTX2", "KHR_texture_basisu", `{"source":0,"extensions":{%q:{"source":1}}}`, "", "fallback images stand in; convert them with gltf-transform", 1},
		{"AVIF", "EXT_texture_avif", `{"extensions":{%q:{"source":1}}}`, "", "convert them with gltf-transform png", 0},
		{"KTX2", "KHR_texture_basisu", `{"source":1,"name":%q}`, "\xabKTX 20\xbb\r\n", "ktx extract", 0},
		{"AVIF", "EXT_texture_avif", `{"source":1,"name":%q}`, "\x00\x00\x00\x1cftypavif", "avifdec", 0},
	} {
		d := newDocument().textured(material).with("images", `{"uri":"t"}`).with("extensionsRequired", `"`+c.extension+`"`)
		d.add("textures", c.texture, c.extension)
		m := read(t, "m.glb", d.glb(), "t", c.image)
		wantWarning(t, m, c.warning)
		wantEqual(t, "unread", strings.Join(m.Unread, ", "), c.format+" textures")
		wantEqual(t, "images", len(m.Images()), c.images)
		wantEqual(t, "colour", m.Parts[0].Material.Color, math32.Color4{R: 1, A: 1})
	}
}
