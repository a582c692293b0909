package model_test

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
)

func TestGLTFBuffersAreFoundWhereverTheyLie(t *testing.T) {
	d := newDocument().triangle()
	for name, files := range map[string][]string{
		"GLB":             {"m.glb", d.glb()},
		"GLB with a tail": {"m.glb", d.glb() + "trailing bytes"},
		"data URI":        {"m.gltf", d.gltf()},
		"any media type":  {"m.gltf", strings.Replace(d.gltf(), "application/octet-stream", "", 1)},
		"escaped":         {"a/m.gltf", d.json(`,"uri":"../b/my%20caf%C3%A9.bin"`), "b/my café.bin", d.buffer},
		"not escaped":     {"m.gltf", d.json(`,"uri":"100% a%20#.bin"`), "100% a%20#.bin", d.buffer},
		"whole fractions": {"m.gltf", strings.Replace(d.gltf(), `"count":3`, `"count":3.0`, 1)},
	} {
		t.Run(name, func(t *testing.T) {
			m := readClean(t, files...)
			wantSize(t, m, 1, 0.5)
			m.UsePhong()
			wantEqual(t, "material", m.Parts[0].Material, plain())
		})
	}
}

func TestGLTFNeverFetches(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request was made") }))
	defer server.Close()
	wantError(t, "a.bin: it is missing", "m.gltf", newDocument().triangle().json(`,"uri":"`+server.URL+`/a.bin"`))
}

func TestGLTFNodesPlaceTheirMeshes(t *testing.T) {
	nodes := func(all ...string) *document { return newDocument().triangle().with("nodes", all...) }
	for name, c := range map[string]struct {
		d                 *document
		low, high, facing v3
	}{
		"scale, turn, move": {nodes(`{"children":[1],"translation":[10,0,0],"rotation":[0,0.70710678,0,0.70710678],"scale":[2,3,1]}`,
			`{"mesh":0,"translation":[1,0,0]}`), xyz(10, 0, -4), xyz(10, 3, -2), xyz(1, 0, 0)},
		"matrix":         {nodes(`{"mesh":0,"matrix":[1,0,1,0, 0,1,0,0, 0,0,1,0, 5,0,0,1]}`), xyz(5, 0, 0), xyz(6, 1, 1), xyz(-0.70711, 0, 0.70711)},
		"mirror":         {nodes(`{"mesh":0,"scale":[-1,1,1]}`, `{"mesh":0}`), xyz(-1, 0, 0), xyz(1, 1, 0), xyz(0, 0, 1)},
		"mirror in Z":    {nodes(`{"mesh":0,"scale":[1,1,-1]}`), xyz(0, 0, 0), xyz(1, 1, 0), xyz(0, 0, -1)},
		"two mirrors":    {nodes(`{"children":[1],"scale":[-1,1,1]}`, `{"mesh":0,"scale":[1,-1,1]}`), xyz(-1, -1, 0), xyz(0, 0, 0), xyz(0, 0, 1)},
		"flattened":      {nodes(`{"mesh":0,"scale":[1,1,0]}`), xyz(0, 0, 0), xyz(1, 1, 0), xyz(0, 0, 1)},
		"scaled to zero": {nodes(`{"mesh":0}`, `{"mesh":0,"scale":[0,0,0],"translation":[9,9,9]}`), xyz(0, 0, 0), xyz(1, 1, 0), xyz(0, 0, 1)},
		"hidden": {nodes(`{"mesh":0}`, `{"children":[2],"extensions":{"KHR_node_visibility":{"visible":false}}}`,
			`{"mesh":0,"translation":[9,9,9]}`), xyz(0, 0, 0), xyz(1, 1, 0), xyz(0, 0, 1)},
		"first scene only": {nodes(`{"mesh":7}`, `{"mesh":0}`).with("scenes", `{"nodes":[1]}`, `{"nodes":[0]}`), xyz(0, 0, 0), xyz(1, 1, 0), xyz(0, 0, 1)},
		"shared child":     {nodes(`{"children":[2]}`, `{"children":[2],"translation":[0,0,3]}`, `{"mesh":0}`), xyz(0, 0, 0), xyz(1, 1, 3), xyz(0, 0, 1)},
		"instanced":        {instancedDocument(), xyz(0, 0, 1), xyz(2, 2, 2), xyz(0, 0, 1)},
		"skinned":          {skinnedDocument(), xyz(2, 0, 0), xyz(3, 1, 0), xyz(0, 0, 1)},
		"sparse":           {sparseDocument(), xyz(0, 0, 0), xyz(4, 1, 0), xyz(0, 0, 1)},
		"morph weights": {newDocument().with("meshes", `{"weights":[1],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0}]}]}`),
			xyz(0, 0, 0), xyz(2, 2, 0), xyz(0, 0, 1)},
	} {
		t.Run(name, func(t *testing.T) {
			m := readIgnoring(t, map[string]string{"first scene only": "other scenes"}[name], "m.glb", c.d.glb())
			wantBounds(t, m, c.low, c.high)
			wantFacing(t, m, c.facing)
		})
	}
}

func TestGLTFStripsAndFansKeepTheirWinding(t *testing.T) {
	for mode, order := range map[int][]uint16{4: {0, 1, 2, 2, 1, 3}, 5: {0, 1, 2, 3}, 6: {0, 1, 3, 2}} {
		d := newDocument()
		d.mesh(`"attributes":{"POSITION":%d},"indices":%d,"mode":%d`, d.floats("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 9, 9, 9), d.indices(order...), mode)
		m := readClean(t, "m.glb", d.glb())
		wantSize(t, m, 2, 1)
		wantFacing(t, m, xyz(0, 0, 1))
		wantEqual(t, "vertices", len(m.Parts[0].Positions), 4)
	}
}

func TestGLTFInterleavedAndQuantisedAttributes(t *testing.T) {
	d := newDocument().with("extensionsRequired", `"KHR_mesh_quantization"`)
	normal := []int8{-128, 0, 127, 0}
	view := d.view(little([]int16{-2, 0, 0, 0}, normal, []int16{300, 0, 0, 0}, normal, []int16{0, 7, 0, 0}, normal), 12)
	d.mesh(`"attributes":{"POSITION":%d,"NORMAL":%d,"COLOR_0":%d}`,
		d.add("accessors", `{"bufferView":%d,"type":"VEC3","componentType":5122,"count":3}`, view),
		d.add("accessors", `{"bufferView":%d,"byteOffset":8,"type":"VEC3","componentType":5120,"normalized":true,"count":3}`, view),
		d.accessor("VEC4", 5123, 3, strings.Repeat(little([]uint16{65535, 14146, 0, 13107}), 3), `,"normalized":true`))
	m := readClean(t, "m.glb", d.triangle().glb())
	p := m.Parts[0]
	wantBounds(t, m, xyz(-2, 0, 0), xyz(300, 7, 0))
	wantEqual(t, "normal", p.Normals[0], xyz(-math.Sqrt2/2, 0, math.Sqrt2/2))
	wantEqual(t, "sRGB colour", p.Colors[0], [4]uint8{255, 128, 0, 51})
	wantEqual(t, "colour of the mesh without any", p.Colors[5], [4]uint8{255, 255, 255, 255})
}

func TestGLTFPartsMergeByMaterial(t *testing.T) {
	d := newDocument()
	for i := range 500 {
		d.add("materials", `{"name":"m%d","doubleSided":%t}`, i, i%2 == 0)
		d.mesh(`"attributes":{"POSITION":0},"material":%d`, i).add("nodes", `{"mesh":%d,"translation":[%[1]d,0,0]}`, i)
	}
	m := readClean(t, "m.glb", d.glb())
	wantEqual(t, "parts", len(m.Parts), 2)
	wantSize(t, m, 500, 250)
	wantBounds(t, m, xyz(0, 0, 0), xyz(500, 1, 0))
}

func gltfMaterial(t *testing.T, material string) model.Material {
	t.Helper()
	return readClean(t, "m.glb", newDocument().textured(material).glb()).Parts[0].Material
}

func gltfPhongMaterial(t *testing.T, material string) model.Material {
	t.Helper()
	m := readClean(t, "m.glb", newDocument().textured(material).glb())
	m.UsePhong()
	return m.Parts[0].Material
}

func TestGLTFMaterialsBecomeSRGB(t *testing.T) {
	type material = model.Material
	const half, halfRed = "0.21404114", `"pbrMetallicRoughness":{"baseColorFactor":[0.21404114,0,0,0.25]}`
	white, red := plain().Color, func(a float32) math32.Color4 { return math32.Color4{R: 0.5, A: a} }
	for text, want := range map[string]material{
		``:                                    {Color: white},
		`"alphaCutoff":0.3`:                   {Color: white},
		`"doubleSided":true`:                  {Color: white, DoubleSided: true},
		halfRed:                               {Color: red(1)},
		halfRed + `,"alphaMode":"BLEND"`:      {Color: red(0.25), Alpha: model.AlphaBlend},
		halfRed + `,"alphaMode":"MASK"`:       {Color: red(0.25), Alpha: model.AlphaMask, Cutoff: 0.5},
		`"emissiveFactor":[0,` + half + `,0]`: {Color: white, Emissive: math32.Color{G: 0.5}},
		`"emissiveFactor":[0,0.5,0],"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}}`:               {Color: white, Emissive: math32.Color{G: 1}},
		`"emissiveFactor":[1,1,1],"extensions":{"KHR_materials_unlit":{}}`:                                                 {Color: white, Unlit: true},
		`"extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[` + half + `,0,0,1],"glossinessFactor":0}}`: {Color: red(1)},
	} {
		wantEqual(t, text, gltfPhongMaterial(t, "{"+text+"}"), want)
	}
}

func TestGLTFHighlightsFollowRoughnessAndMetalness(t *testing.T) {
	red := func(metallic, roughness float64) model.Material {
		return gltfMaterial(t, fmt.Sprintf(`{"pbrMetallicRoughness":{"baseColorFactor":[1,0,0,1],"metallicFactor":%g,"roughnessFactor":%g}}`, metallic, roughness))
	}
	rough, satin, gloss, metal := red(0, 0.9), red(0, 0.5), red(0, 0), red(1, 0.2)
	wantEqual(t, "rough highlight", rough.Specular, math32.Color{})
	if s := satin.Specular; s.R <= 0 || s.R != s.G || s.R >= gloss.Specular.R || satin.Shininess >= gloss.Shininess {
		t.Errorf("satin %+v, gloss %+v", satin, gloss)
	}
	if s := metal.Specular; s.R < 0.9 || s.G != 0 {
		t.Errorf("red metal reflects %v", s)
	}
}

func TestGLTFTextureTransformsAreBakedIntoTheUVs(t *testing.T) {
	for more, want := range map[string][2]v2{
		``:              {uv(1, 0), uv(0, 1)},
		`,"texCoord":1`: {uv(6, 5), uv(5, 6)},
		`,"extensions":{"KHR_texture_transform":{"texCoord":1}}`:                                        {uv(6, 5), uv(5, 6)},
		`,"extensions":{"KHR_texture_transform":{"offset":[10,20],"rotation":1.5707963,"scale":[2,3]}}`: {uv(10, 18), uv(13, 20)},
	} {
		m := readClean(t, "m.glb", newDocument().textured(`{"pbrMetallicRoughness":{"baseColorTexture":{"index":0`+more+`}}}`).glb())
		wantUV(t, &m.Parts[0], xyz(1, 0, 0), want[0])
		wantUV(t, &m.Parts[0], xyz(0, 1, 0), want[1])
	}
}

func TestGLTFSamplersWebPAndEmissiveTextures(t *testing.T) {
	d := newDocument().textured(`{"pbrMetallicRoughness":{"baseColorTexture":{"index":1}},"emissiveFactor":[1,1,1],"emissiveTexture":{"index":0}}`)
	d.with("textures", `{"sampler":0,"extensions":{"EXT_texture_webp":{"source":1}}}`).with("extensionsRequired", `"EXT_texture_webp"`)
	d.with("samplers", `{"magFilter":9728,"wrapS":33071,"wrapT":33648}`).with("images", `{"uri":"t.webp"}`)
	material := readClean(t, "m.glb", d.glb(), "t.webp", solidWebP(opaque(1, 2, 3))).Parts[0].Material
	wantEqual(t, "texture", material.Texture, model.Texture{Image: material.Texture.Image, WrapU: model.Clamp, WrapV: model.Mirror, Nearest: true})
	wantEqual(t, "colour", material.Texture.Image.NRGBAAt(0, 0), opaque(1, 2, 3))
	wantEqual(t, "glow", material.EmissiveTexture.Image.NRGBAAt(0, 1), opaque(0, 0, 255))
}

func TestGLTFMissingTextureGivesAPlainSurfaceAndOneWarning(t *testing.T) {
	d := newDocument().textured(`{"pbrMetallicRoughness":{"baseColorTexture":{"index":1}},"emissiveFactor":[1,1,1],"emissiveTexture":{"index":1}}`)
	m := read(t, "m.glb", d.with("textures", `{"source":1}`).with("images", `{"uri":"gone.png"}`).glb())
	wantWarning(t, m, `m.glb: texture "gone.png" is left out`)
	m.UsePhong()
	wantEqual(t, "material", m.Parts[0].Material, plain())
}

func TestGLTFFaultsNameTheirPlaceAndCostLittle(t *testing.T) {
	change := func(d *document, from, to string) string { return strings.Replace(d.gltf(), from, to, 1) }
	one := func() *document { return newDocument().triangle() }
	badIndex, nan, short, doubling, deep := newDocument(), newDocument(), newDocument(), one(), one()
	badIndex.mesh(`"attributes":{"POSITION":0},"indices":%d`, badIndex.indices(0, 1, 3))
	nan.mesh(`"attributes":{"POSITION":%d}`, nan.floats("VEC3", 0, 0, 0, 1, 0, 0, 0, math32.NaN(), 0))
	short.mesh(`"attributes":{"POSITION":0,"NORMAL":%d}`, short.floats("VEC3", 0, 0, 1))
	for i := range 60 {
		doubling.add("nodes", `{"mesh":0,"children":[%d,%[1]d]}`, i+1)
	}
	for i := range 10_001 {
		deep.add("nodes", `{"children":[%d]}`, i+1)
	}
	for want, file := range map[string]string{
		"the extension EXT_unheard_of": one().with("extensionsRequired", `"EXT_unheard_of"`).gltf(),
		"primitive 0: KHR_draco_mesh_compression names no": change(newDocument().mesh(`"attributes":{"POSITION":0},"extensions":{"KHR_draco_mesh_compression":{}}`),
			`"bufferView":0,`, ""),
		"this is glTF 1.0":                      `{"meshes":{"a":{}},"asset":{"version":"1.0"}}`,
		"this is glTF 1,":                       "glTF" + little([]uint32{1, 20, 0, 0}),
		"JSON line 2: ":                         change(one(), `"accessors":`, `"accessors"`),
		"accessor 0: gltf: unknown component":   change(one(), "5126", "1"),
		"accessor 0: 2000000000 elements":       change(one(), `"count":3`, `"count":2000000000`),
		"accessor 0: over the limit":            change(one(), `"bufferView":0,"type":"VEC3","componentType":5126,"count":3`, `"type":"VEC3","count":50000000`),
		"it has 2 components":                   change(one(), "VEC3", "VEC2"),
		"overlap at a stride of 4":              change(one(), `"byteStride":0`, `"byteStride":4`),
		"buffer view 0: 36 bytes from 4":        change(one(), `"byteOffset":0`, `"byteOffset":4`),
		"buffer 0: it has 36 bytes":             change(one(), `"byteLength":36`, `"byteLength":2000000000`),
		"buffer 0: illegal base64":              change(one(), "base64,", "base64,*"),
		"sparse: index 1 is out of order":       change(sparseDocument(), `"count":3,`, `"count":1,`),
		"mesh 0, primitive 0: index 2 is 3":     badIndex.gltf(),
		"vertex 2: the position (0, NaN, 0)":    nan.gltf(),
		"NORMAL: it has 1 elements":             short.gltf(),
		"node 0: there is no mesh 5":            one().with("nodes", `{"mesh":5}`).gltf(),
		"node 0: mesh may not be a JSON string": one().with("nodes", `{"mesh":"a"}`).gltf(),
		"there is no material 0":                newDocument().mesh(`"attributes":{"POSITION":0},"material":0`).gltf(),
		"after its transforms":                  one().with("nodes", `{"mesh":0,"scale":[1e300,1,1]}`).gltf(),
		"node 1 is its own ancestor":            one().with("nodes", `{"children":[1]}`, `{"children":[2]}`, `{"children":[1]}`).gltf(),
		"they form a cycle":                     one().with("nodes", `{"children":[0]}`).gltf(),
		"over the limit of 1000000 nodes":       doubling.with("nodes", "{}").gltf(),
		"over the limit of 10000 levels":        deep.with("nodes", "{}").gltf(),
	} {
		t.Run(want, func(t *testing.T) {
			if n := allocated(func() { wantError(t, want, "m.gltf", file) }); n > 1<<20+100*len(file) {
				t.Errorf("allocated %d bytes for a file of %d", n, len(file))
			}
		})
	}
}
