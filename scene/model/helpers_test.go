package model_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
)

type (
	v2 = math32.Vector2
	v3 = math32.Vector3
)

func xyz(x, y, z float32) v3 { return v3{X: x, Y: y, Z: z} }
func uv(u, v float32) v2     { return v2{X: u, Y: v} }

// folder makes a file system of names and contents in turn.
func folder(files ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(files, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

// read reads the first of the files, and checks what holds of every model.
func read(t testing.TB, files ...string) *model.Model {
	t.Helper()
	m, err := model.Read(folder(files...), files[0])
	if err != nil {
		t.Fatal(err)
	}
	checkSound(t, m)
	return m
}

// readClean is read for a model that deserves no warning.
func readClean(t testing.TB, files ...string) *model.Model {
	t.Helper()
	m := read(t, files...)
	if m.Warnings != nil || m.Unread != nil {
		t.Errorf("warnings %q, unread %q", m.Warnings, m.Unread)
	}
	return m
}

// readIgnoring is readClean for a model that lacks just the given things of its file, between commas.
func readIgnoring(t testing.TB, unread string, files ...string) *model.Model {
	t.Helper()
	if unread == "" {
		return readClean(t, files...)
	}
	m := read(t, files...)
	if strings.Join(m.Unread, ", ") != unread || !slices.Equal(m.Warnings, []string{files[0] + ": not read: " + unread}) {
		t.Errorf("unread %q with warnings %q, want %s", m.Unread, m.Warnings, unread)
	}
	return m
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// wantError checks that the first file gives one line with its name, want, and a cure.
func wantError(t *testing.T, want string, files ...string) {
	t.Helper()
	_, err := model.Read(folder(files...), files[0])
	if err == nil {
		t.Fatalf("no error, want %q", want)
	}
	checkMessage(t, err, files[0])
	if !strings.Contains(err.Error(), want) {
		t.Errorf("error %q, want %q in it", err, want)
	}
}

func checkMessage(t testing.TB, err error, name string) {
	t.Helper()
	if s := err.Error(); !strings.HasPrefix(s, name+": ") || !strings.Contains(s, "; ") || strings.ContainsAny(s, "\r\n\x1b") || len(s) > 3000 {
		t.Errorf("error %q is not one line with the file's name and a cure", s)
	}
}

func wantWarning(t *testing.T, m *model.Model, want string) {
	t.Helper()
	if len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0], want) {
		t.Errorf("warnings %q, want one with %q in it", m.Warnings, want)
	}
}

// checkSound checks the promises that the types make.
func checkSound(t testing.TB, m *model.Model) {
	t.Helper()
	if area := m.Area(); !(area > 0) || math.IsInf(area, 0) {
		t.Fatalf("area %v", area)
	}
	checkSkins(t, m.Rig, m.Parts)
	seen := map[model.Material]bool{}
	for _, p := range m.Parts {
		material, n := p.Material, len(p.Positions)
		if seen[material] || math.IsNaN(float64(material.Shininess)) {
			t.Fatalf("material %+v is repeated or unusable", material)
		}
		seen[material] = true
		physical, textured, second := material.Physical, false, false
		for _, texture := range []model.Texture{
			material.Texture, material.EmissiveTexture, physical.MetalRoughnessTexture, physical.NormalTexture,
			physical.OcclusionTexture, physical.TransmissionTexture, physical.ClearcoatTexture,
		} {
			textured, second = textured || texture.Image != nil && !texture.SecondUVs, second || texture.SecondUVs
		}
		if second != (len(p.SecondUVs) == n) || p.Tangents != nil && len(p.Tangents) != n {
			t.Fatalf("%d positions, %d second UVs, %d tangents", n, len(p.SecondUVs), len(p.Tangents))
		}
		if len(p.Normals) != n || textured != (p.UVs != nil) || textured && len(p.UVs) != n || p.Colors != nil && len(p.Colors) != n {
			t.Fatalf("%d positions, %d normals, %d UVs, %d colours", n, len(p.Normals), len(p.UVs), len(p.Colors))
		}
		if len(p.Indices) == 0 || len(p.Indices)%3 != 0 || int(slices.Max(p.Indices)) >= n {
			t.Fatalf("indices %v for %d vertices", p.Indices, n)
		}
		for i, position := range p.Positions {
			sum := float64(position.X + position.Y + position.Z)
			if textured {
				sum += float64(p.UVs[i].X + p.UVs[i].Y)
			}
			if math.IsNaN(sum) || math.IsInf(sum, 0) || !near(p.Normals[i].Length(), 1) {
				t.Fatalf("vertex %d at %v has normal %v or a UV that is not finite", i, position, p.Normals[i])
			}
		}
	}
	for _, i := range m.Images() {
		if size := i.Rect.Size(); i.Rect.Empty() || i.Stride != 4*size.X || len(i.Pix) != 4*size.X*size.Y {
			t.Fatalf("image of %v with stride %d and %d bytes", i.Rect, i.Stride, len(i.Pix))
		}
	}
}

func near[F float32 | float64](got, want F) bool {
	return math.Abs(float64(got-want)) <= 1e-4*max(1, math.Abs(float64(want)))
}

func near3(a, b v3) bool { return near(a.X, b.X) && near(a.Y, b.Y) && near(a.Z, b.Z) }

func wantBounds(t *testing.T, m *model.Model, low, high v3) {
	t.Helper()
	if b := m.Bounds(); !near3(b.Min, low) || !near3(b.Max, high) {
		t.Errorf("bounds %v, want %v %v", b, low, high)
	}
}

func wantSize(t *testing.T, m *model.Model, triangles int, area float64) {
	t.Helper()
	if m.Triangles() != triangles || !near(m.Area(), area) {
		t.Errorf("%d triangles of area %v, want %d of %v", m.Triangles(), m.Area(), triangles, area)
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %+v, want %+v", what, got, want)
	}
}

// front returns the side from which a triangle winds counter-clockwise.
func front(p *model.Part, corners []uint32) v3 {
	a, b, c := p.Positions[corners[0]], p.Positions[corners[1]], p.Positions[corners[2]]
	return *b.Sub(&a).Cross(c.Sub(&a)).Normalize()
}

// wantFacing checks that every triangle's winding and normals point the given way.
func wantFacing(t *testing.T, m *model.Model, want v3) {
	t.Helper()
	for _, p := range m.Parts {
		for corners := range slices.Chunk(p.Indices, 3) {
			if got := front(&p, corners); !near3(got, want) || !near3(p.Normals[corners[0]], want) {
				t.Fatalf("triangle %v faces %v with normal %v, want %v", corners, got, p.Normals[corners[0]], want)
			}
		}
	}
}

// vertexAt returns the first vertex at a position.
func vertexAt(t *testing.T, p *model.Part, position v3) int {
	t.Helper()
	i := slices.IndexFunc(p.Positions, func(q v3) bool { return near3(q, position) })
	if i < 0 {
		t.Fatalf("no vertex at %v among %v", position, p.Positions)
	}
	return i
}

func wantUV(t *testing.T, p *model.Part, position v3, want v2) {
	t.Helper()
	if got := p.UVs[vertexAt(t, p, position)]; !near(got.X, want.X) || !near(got.Y, want.Y) {
		t.Errorf("UV at %v is %v, want %v", position, got, want)
	}
}

func pack(order binary.ByteOrder, values ...any) string {
	var b []byte
	for _, v := range values {
		var err error
		if b, err = binary.Append(b, order, v); err != nil {
			panic(err)
		}
	}
	return string(b)
}

func little(values ...any) string { return pack(binary.LittleEndian, values...) }

// column makes an image one pixel wide, from the top down.
func column(pixels ...color.NRGBA) *image.NRGBA {
	i := image.NewNRGBA(image.Rect(0, 0, 1, len(pixels)))
	for at, c := range pixels {
		i.SetNRGBA(0, at, c)
	}
	return i
}

func pngOf(i image.Image) string {
	var b bytes.Buffer
	if err := png.Encode(&b, i); err != nil {
		panic(err)
	}
	return b.String()
}

func opaque(r, g, b uint8) color.NRGBA { return color.NRGBA{r, g, b, 255} }

// redOverBlue is a PNG of one red pixel above a blue one.
func redOverBlue() string { return pngOf(column(opaque(255, 0, 0), opaque(0, 0, 255))) }

const (
	triangleOBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
	texturedOBJ = "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
	cubeCorners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
	cubeFaces   = "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 3 4 8 7\nf 2 3 7 6\nf 1 5 8 4\n"
	triangleSTL = "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n"
	plyVertices = "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
	plyFaces    = "element face 1\nproperty list uchar int vertex_indices\n"
	trianglePLY = "ply\nformat ascii 1.0\n" + plyVertices + plyFaces + "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"
)

// binarySTL makes a file of unit right triangles side by side, one for each spare value.
func binarySTL(header string, count uint32, spares ...uint16) string {
	file := header + strings.Repeat(" ", 80-len(header)) + little(count)
	for i, spare := range spares {
		x := float32(i)
		file += little([]float32{0, 0, 0, x, 0, 0, x + 1, 0, 0, x, 1, 0}, spare)
	}
	return file
}

func binaryPLY(order binary.ByteOrder) string {
	name := map[binary.ByteOrder]string{binary.LittleEndian: "little", binary.BigEndian: "big"}[order]
	return "ply\nformat binary_" + name + "_endian 1.0\nelement vertex 3\nproperty float x\nproperty double y\nproperty short z\n" +
		"property uchar red\nproperty uchar green\nproperty uchar blue\n" + plyFaces + "end_header\n" + pack(order,
		float32(0), 0.0, int16(-2), []uint8{255, 0, 0}, float32(1), 0.0, int16(-2), []uint8{0, 128, 0},
		float32(0), 1.0, int16(-2), []uint8{0, 0, 1}, uint8(3), []int32{0, 1, 2})
}

func tgaFile(kind, depth, descriptor uint8, width, height uint16, body string) string {
	return little([]uint8{0, 0, kind}, [9]uint8{}, width, height, depth, descriptor) + body
}
