package model_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/respawn/respawn/scene/model"
)

// bumpyTorus is a closed, smooth mesh of any size, like a scan.
type bumpyTorus struct {
	positions, normals [][3]float32
	triangles          [][3]int32
}

func newBumpyTorus(triangles int) *bumpyTorus {
	const around = 250
	rings, t := triangles/2/around, &bumpyTorus{}
	for i := range rings {
		for j := range around {
			su, cu := math.Sincos(2 * math.Pi * float64(i) / float64(rings))
			sv, cv := math.Sincos(2 * math.Pi * float64(j) / around)
			r := 3 + su*cu*sv
			t.positions = append(t.positions, [3]float32{float32((10 + r*cv) * cu), float32((10 + r*cv) * su), float32(r * sv)})
			t.normals = append(t.normals, [3]float32{float32(cv * cu), float32(cv * su), float32(sv)})
			at := func(di, dj int) int32 { return int32((i+di)%rings*around + (j+dj)%around) }
			t.triangles = append(t.triangles, [3]int32{at(0, 0), at(1, 0), at(1, 1)}, [3]int32{at(0, 0), at(1, 1), at(0, 1)})
		}
	}
	return t
}

// largeFiles names the ways in which a bumpyTorus is written.
func largeFiles() []string {
	return []string{"bare.obj", "full.obj", "binary.stl", "text.stl", "binary.ply", "text.ply", "indexed.glb"}
}

func (t *bumpyTorus) file(name string) (b []byte) {
	put := func(v any) { b, _ = binary.Append(b, binary.LittleEndian, v) }
	each := func(format string, vectors ...[3]float32) {
		for _, v := range vectors {
			b = fmt.Appendf(b, format, v[0], v[1], v[2])
		}
	}
	const plyHeader = "ply\nformat %s 1.0\nelement vertex %d\nproperty float x\nproperty float y\nproperty float z\n" +
		"element face %d\nproperty list uchar int vertex_indices\nend_header\n"
	face := func(f [3]int32) { b = fmt.Appendf(b, "f %d %d %d\n", f[0]+1, f[1]+1, f[2]+1) }
	switch name {
	case "bare.obj":
		each("o torus\nv %f %f %f\n", t.positions[0])
		each("v %f %f %f\n", t.positions[1:]...)
	case "full.obj":
		b = append(b, "o torus\n"...)
		each("v %f %f %f\n", t.positions...)
		each("vt %[1]f %[2]f\n", t.normals...)
		each("vn %.4f %.4f %.4f\n", t.normals...)
		face = func(f [3]int32) {
			b = fmt.Appendf(b, "f %[1]d/%[1]d/%[1]d %[2]d/%[2]d/%[2]d %[3]d/%[3]d/%[3]d\n", f[0]+1, f[1]+1, f[2]+1)
		}
	case "binary.stl":
		b = []byte(binarySTL("", uint32(len(t.triangles))))
		face = func(f [3]int32) {
			for _, v := range [...][3]float32{{}, t.positions[f[0]], t.positions[f[1]], t.positions[f[2]]} {
				put(v[:])
			}
			put(uint16(0))
		}
	case "text.stl":
		b = []byte("solid\n")
		defer func() { b = append(b, "endsolid\n"...) }()
		face = func(f [3]int32) {
			each("facet normal %e %e %e\n outer loop\n", t.normals[f[0]])
			each("  vertex %e %e %e\n", t.positions[f[0]], t.positions[f[1]], t.positions[f[2]])
			b = append(b, " endloop\nendfacet\n"...)
		}
	case "binary.ply":
		b = fmt.Appendf(b, plyHeader, "binary_little_endian", len(t.positions), len(t.triangles))
		put(t.positions)
		face = func(f [3]int32) { b = append(b, 3); put(f[:]) }
	case "text.ply":
		b = fmt.Appendf(b, plyHeader, "ascii", len(t.positions), len(t.triangles))
		each("%f %f %f\n", t.positions...)
		face = func(f [3]int32) { b = fmt.Appendf(b, "3 %d %d %d\n", f[0], f[1], f[2]) }
	case "indexed.glb":
		d := newDocument()
		return []byte(d.mesh(`"attributes":{"POSITION":%d,"NORMAL":%d},"indices":%d`,
			d.accessor("VEC3", 5126, len(t.positions), little(t.positions), ""),
			d.accessor("VEC3", 5126, len(t.normals), little(t.normals), ""),
			d.accessor("SCALAR", 5125, 3*len(t.triangles), little(t.triangles), "")).glb())
	}
	for _, f := range t.triangles {
		face(f)
	}
	return b
}

func writeFile(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// allocated returns all the bytes that do allocates, which no peak of the heap can exceed.
func allocated(do func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func BenchmarkReadFile(b *testing.B) {
	for _, name := range largeFiles() {
		for _, triangles := range []int{250_000, 1_000_000} {
			b.Run(fmt.Sprint(name, "/", triangles), func(b *testing.B) {
				data := newBumpyTorus(triangles).file(name)
				path := writeFile(b, filepath.Join(b.TempDir(), name), data)
				b.SetBytes(int64(len(data)))
				var m *model.Model
				var err error
				var total int
				for b.Loop() {
					if total = allocated(func() { m, err = model.ReadFile(path) }); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(total)/float64(m.Bytes()), "allocated/mesh")
			})
		}
	}
}

func BenchmarkBake(b *testing.B) {
	m := readClean(b, "m.glb", tumblingDocument(rand.New(rand.NewPCG(1, 1))).glb())
	for b.Loop() {
		bake(b, m, 0)
	}
}
