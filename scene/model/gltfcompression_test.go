package model_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
)

// wantTorus checks a model against the formula of the torus in testdata: 12 by 8 quads, with radii 3 and 1.
func wantTorus(t *testing.T, m *model.Model, lift func(z float32) float32) {
	t.Helper()
	wantEqual(t, "triangles", m.Triangles(), 192)
	p := &m.Parts[0]
	for i, position := range p.Positions {
		n := p.Normals[i]
		sin, cos := math.Sincos(math.Atan2(float64(position.Y), float64(position.X)))
		want := xyz(3*float32(cos)+n.X, 3*float32(sin)+n.Y, n.Z+lift(n.Z))
		if position.DistanceTo(&want) > 0.03 {
			t.Fatalf("vertex %d is at %v, but its normal %v belongs at %v", i, position, n, want)
		}
	}
	for corners := range slices.Chunk(p.Indices, 3) {
		if facing := front(p, corners); facing.Dot(&p.Normals[corners[0]]) < 0.7 {
			t.Fatalf("triangle %v faces %v", corners, facing)
		}
	}
}

func level(float32) float32 { return 0 }

// dracoDocument has the attributes of testdata/torus.drc.
func dracoDocument(stream string) *document {
	d := newDocument().with("extensionsRequired", `"KHR_draco_mesh_compression"`)
	stub := func(kind string, component int, normalized bool) int {
		return d.add("accessors", `{"type":%q,"componentType":%d,"normalized":%t,"count":117}`, kind, component, normalized)
	}
	d.mesh(`"attributes":{"POSITION":%d,"NORMAL":%[1]d,"TEXCOORD_0":%d,"COLOR_0":%d,"JOINTS_0":%d,"WEIGHTS_0":%d},"material":0,
		"extensions":{"KHR_draco_mesh_compression":{"bufferView":%d,
		"attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2,"COLOR_0":3,"JOINTS_0":4,"WEIGHTS_0":5}}}`,
		stub("VEC3", 5126, false), stub("VEC2", 5126, false), stub("VEC3", 5121, true), stub("VEC4", 5121, false), stub("VEC4", 5126, false), d.view(stream, 0))
	d.add("images", `{"bufferView":%d}`, d.view(redOverBlue(), 0))
	return d.with("textures", `{"source":0}`).with("materials", `{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}`)
}

func TestDracoGivesEveryAttribute(t *testing.T) {
	m := readClean(t, "m.glb", dracoDocument(fixture(t, "torus.drc")).glb())
	wantTorus(t, m, level)
	p := &m.Parts[0]
	for i, position := range p.Positions {
		around, across := 2*math32.Pi*p.UVs[i].X, 2*math32.Pi*p.UVs[i].Y
		radius := 3 + math32.Cos(across)
		if want := xyz(radius*math32.Cos(around), radius*math32.Sin(around), math32.Sin(across)); position.DistanceTo(&want) > 0.01 {
			t.Fatalf("the vertex at %v has the UV of %v", position, want)
		}
		wantEqual(t, "colour", p.Colors[i], map[bool][4]uint8{true: {255, 0, 0, 255}, false: {0, 0, 255, 255}}[position.Z > 0.1])
	}
}

func TestDracoMeshesAreSkinnedAndMorphed(t *testing.T) {
	d := dracoDocument(fixture(t, "torus.drc")).with("skins", `{"joints":[1,2]}`).with("nodes", `{"mesh":0,"skin":0}`, `{}`, `{"translation":[0,0,0.2]}`)
	target := fmt.Sprintf(`{"weights":[0.5],"primitives":[{"targets":[{"POSITION":%d}],`, d.floats("VEC3", slices.Repeat([]float32{0, 0, 10}, 117)...))
	m := readClean(t, "m.gltf", strings.Replace(d.gltf(), `{"primitives":[{`, target, 1))
	wantTorus(t, m, func(z float32) float32 { return 5 + 0.2*(z+1)/2 })
}

func TestDamagedDracoIsAnErrorUnlessThereIsAnUncompressedCopy(t *testing.T) {
	stream := fixture(t, "torus.drc")
	for n := range len(stream) {
		wantError(t, "Draco data in buffer view 1", "m.glb", dracoDocument(stream[:n]).glb())
	}
	wantError(t, "NORMAL: the Draco data has no attribute 9", "m.gltf", strings.Replace(dracoDocument(stream).gltf(), `"NORMAL":1,"TEXCOORD_0":2,"COLOR_0":3,"JOINTS_0":4,"WEIGHTS_0":5}}`, `"NORMAL":9}}`, 1))
	d := newDocument().mesh(`"attributes":{"POSITION":0},"extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}}`)
	m := read(t, "m.glb", d.glb())
	wantWarning(t, m, "uncompressed copy")
	wantSize(t, m, 1, 0.5)
}

func TestMeshoptInBothForms(t *testing.T) {
	for _, name := range []string{"torus-ext.glb", "torus-khr.glb"} {
		wantTorus(t, readClean(t, name, fixture(t, name)), level)
	}
}

// constantView adds a meshopt view of count elements that are all equal, in a buffer that does not exist.
func (d *document) constantView(count int, element string) int {
	const zeroPlanes = "\xaa"
	channels, block := len(element)/4, min(8192/len(element)&^15, 256)
	stream := "\xa1" + strings.Repeat(zeroPlanes, channels*((count+block-1)/block)) +
		strings.Repeat("\x00", max(24-5*channels, 0)) + element + strings.Repeat("\x00", channels)
	offset := len(d.buffer)
	d.view(stream, 0)
	return d.add("bufferViews", `{"buffer":1,"byteLength":%d,"extensions":{"KHR_meshopt_compression":
		{"buffer":0,"byteOffset":%d,"byteLength":%d,"mode":"ATTRIBUTES","count":%d,"byteStride":%d}}}`, count*len(element), offset, len(stream), count, len(element))
}

// meshoptDocument has the triangle, which a compressed morph target and instance lift by 1 each.
func meshoptDocument() *document {
	d := newDocument().with("extensionsRequired", `"KHR_meshopt_compression"`)
	up := d.add("accessors", `{"bufferView":%d,"type":"VEC3","componentType":5126,"count":3}`, d.constantView(3, little([]float32{0, 0, 1})))
	d.mesh(`"attributes":{"POSITION":0},"targets":[{"POSITION":%d}]`, up)
	d.add("nodes", `{"mesh":0,"weights":[1],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":%d}}}}`, up)
	return d
}

func TestMeshoptServesAnyAccessor(t *testing.T) {
	wantBounds(t, readClean(t, "m.glb", meshoptDocument().glb()), xyz(0, 0, 2), xyz(1, 1, 2))
}

func TestASmallCompressedFileCannotClaimMuchMemory(t *testing.T) {
	for want, file := range map[string]string{
		"meshopt data in buffer view 2: the data is not as long": strings.Replace(meshoptDocument().gltf(), `"count":3,"byteStride"`, `"count":80000000,"byteStride"`, 1),
		// 60 million points, of one attribute whose table has a single symbol.
		"decompressing it is over the limit": dracoDocument("DRACO\x02\x02\x01\x00\x00\x00\x00\x80\x8e\xce\x1c\x01" +
			"\x01\x01\x00\x05\x03\x00\x00\x01" + "\xfe\x01\x01\x01\x01\x01\x40\x01\x00").gltf(),
	} {
		if n := allocated(func() { wantError(t, want, "m.gltf", file) }); n > 1<<20 {
			t.Errorf("%s: allocated %d bytes", want, n)
		}
	}
}
