package model_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/respawn/respawn/scene/model"
)

// survive checks that files give a sound model or a proper error.
func survive(t *testing.T, files ...string) {
	m, err := model.Read(folder(files...), files[0])
	if err != nil {
		checkMessage(t, err, files[0])
		return
	}
	checkSound(t, m)
	if m.Rig == nil {
		return
	}
	m.Fit(1)
	for clip, c := range m.Rig.Clips[:min(len(m.Rig.Clips), 4)] {
		m.Rig.JointAt(0, clip, c.Seconds/3)
		if frames, err := m.Rig.Bake(clip); err == nil {
			checkFrameShape(t, m.Rig, frames, c.Seconds)
		}
		if posed, err := m.Pose(clip, float64(c.Seconds)/3); err == nil && math.IsNaN(posed.Area()) {
			t.Fatalf("clip %d has a pose that is not finite", clip)
		}
	}
	levels, err := m.Levels(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, level := range levels {
		checkSkins(t, m.Rig, level.Parts)
	}
}

func FuzzOBJ(f *testing.F) {
	f.Add(texturedOBJ)
	f.Add(cubeCorners + "s 1\n" + cubeFaces + "s off\nusemtl b\nf -1 -2 \\\n -5\n")
	f.Add("v 0 0 0 1 0 0\r\nv 4 0 0 2\r\nv 4 4 0\r\nv 2 1e0 0\r\nv 0 4,5 0\r\nvn 0 0 -1\r\n#MRGB ff102030\r\nf 1//1 2//1 3//1 4//1 5\r\n")
	image := redOverBlue()
	f.Fuzz(func(t *testing.T, obj string) {
		survive(t, "m.obj", obj, "m.mtl", "newmtl a\nmap_Kd t.png\nnewmtl b\nd 0.5\n", "t.png", image)
	})
}

func FuzzMTL(f *testing.F) {
	f.Add("# Blender\nnewmtl a\nKd 1 0.5 0\nKs 1\nKe 0 1 0\nNs 10\nillum 2\nd 0.5\nTr 0.1\n")
	f.Add("newmtl a\nmap_Kd -o 1 2 -s 2 2 1 -clamp on -mm 0 1 t.png -bm 1\nmap_d ..\\x\\U.tga\nmap_Ke \"t.png\"\n")
	f.Add("newmtl a\nKd xyz 0.4 0.2 0\nd -halo 0.5\nKa spectral a.rfl\nNi 1.5\nbump t.png\nmap_Kd -imfchan r t.png\n")
	image, mask := redOverBlue(), tgaFile(3, 8, 0, 2, 1, "\x00\xff")
	f.Fuzz(func(t *testing.T, mtl string) {
		survive(t, "m.obj", texturedOBJ, "m.mtl", mtl, "t.png", image, "u.tga", mask)
	})
}

func FuzzSTL(f *testing.F) {
	f.Add(triangleSTL + triangleSTL)
	f.Add(binarySTL("solid", 2, 0x8001, 0xfc00))
	f.Add(binarySTL("COLOR=", 0, 1, 2, 3))
	f.Fuzz(func(t *testing.T, stl string) { survive(t, "m.stl", stl) })
}

func FuzzPLY(f *testing.F) {
	f.Add(trianglePLY)
	f.Add(binaryPLY(binary.LittleEndian))
	f.Add(binaryPLY(binary.BigEndian))
	f.Add(strings.Replace(trianglePLY, "face", "tristrips", 1))
	f.Add("ply\nformat ascii 1.0\ncomment TextureFile t.png\n" + plyVertices + "property float nx\nproperty float s\n" + plyFaces +
		"property list uchar float texcoord\nproperty int texnumber\nproperty uchar r\nproperty uchar g\nproperty uchar b\n" +
		"end_header\n0 0 0 1 0\n1 0 0 0 1\n0 1 0 1 1\n3 0 1 2 6 0 0 1 0 0 1 0 1 2 3\n")
	image := redOverBlue()
	f.Fuzz(func(t *testing.T, ply string) { survive(t, "m.ply", ply, "t.png", image) })
}

// FuzzGLTF varies the JSON and the buffer apart, since lengths in a GLB would stop most changes.
func FuzzGLTF(f *testing.F) {
	strip := newDocument()
	strip.mesh(`"attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":0},"mode":5,"indices":%d`, strip.indices(0, 1, 2, 0))
	strip.with("scenes", `{"nodes":[0]}`).with("nodes", `{"children":[1,1],"scale":[-1,2,1],"rotation":[0,1,0,0]}`, `{"mesh":0}`)
	textured := newDocument().textured(`{"alphaMode":"MASK","emissiveFactor":[1,1,1],"emissiveTexture":{"index":0},
		"extensions":{"KHR_materials_pbrSpecularGlossiness":{"glossinessFactor":0.5,
		"diffuseTexture":{"index":0,"extensions":{"KHR_texture_transform":{"rotation":0}}}}}}`)
	for _, d := range []*document{strip, textured, sparseDocument(), skinnedDocument(), instancedDocument(), morphDocument(`[0.5,1]`), meshoptDocument(), dracoDocument(fixture(f, "torus.drc"))} {
		f.Add(d.json(""), d.buffer)
	}
	f.Add(strip.gltf(), "")
	f.Add(strip.json(`,"uri":"m%2ebin"`), strip.buffer)
	f.Add("", strip.glb())
	f.Fuzz(func(t *testing.T, text, buffer string) {
		if text == "" {
			survive(t, "m.glb", buffer)
			return
		}
		survive(t, "m.glb", glb(text, buffer), "m.bin", buffer)
	})
}

func animatedDocuments() []*document {
	return []*document{armDocument(3), revealDocument(), flapDocument(`[0.25]`), tumblingDocument(rand.New(rand.NewPCG(1, 1)))}
}

// Random bytes seldom leave JSON whole, so this changes numbers alone.
func TestAnimationSurvivesWildNumbers(t *testing.T) {
	random, number := rand.New(rand.NewPCG(1, 1)), regexp.MustCompile(`[:,\[]-?[0-9.]+`)
	wild := []float32{0, 1, 2, 3, -1, 1e-42, 1e-20, 1e9, 1e29, -1e30}
	for range 25 {
		for _, d := range animatedDocuments() {
			text, buffer := d.json(""), []byte(d.buffer)
			for range 1 + random.IntN(4) {
				value, numbers := wild[random.IntN(len(wild))], number.FindAllStringIndex(text, -1)
				if at := numbers[random.IntN(len(numbers))]; random.IntN(3) == 0 {
					text = fmt.Sprintf("%s%g%s", text[:at[0]+1], value, text[at[1]:])
				} else {
					copy(buffer[4*random.IntN(len(buffer)/4):], little(value))
				}
			}
			survive(t, "m.glb", glb(text, string(buffer)))
		}
	}
}

// FuzzAnimation starts from documents with clips.
func FuzzAnimation(f *testing.F) {
	for _, d := range animatedDocuments() {
		f.Add(d.json(""), d.buffer)
	}
	f.Fuzz(func(t *testing.T, text, buffer string) { survive(t, "m.glb", glb(text, buffer)) })
}

// FuzzTexture reaches the TGA reader, and the checks in front of the other decoders.
func FuzzTexture(f *testing.F) {
	f.Add(tgaFile(2, 24, 0, 1, 2, "abcdef"))
	f.Add(tgaFile(10, 32, 0x30, 2, 2, "\x82abcd\x00efgh"))
	f.Add(little([]uint8{0, 1, 1}, uint16(1), uint16(2), uint8(16), []uint16{0, 0, 2, 1}, []uint8{8, 0}) + "abcd\x01\x02")
	f.Add(redOverBlue())
	f.Add(fixture(f, "lossy-alpha.webp"))
	f.Fuzz(func(t *testing.T, image string) {
		survive(t, "m.obj", texturedOBJ, "m.mtl", "newmtl a\nmap_Kd t", "t", image)
	})
}
