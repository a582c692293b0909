//go:build cgo && g3n

package model_test

import (
	"path/filepath"
	"testing"

	"github.com/g3n/engine/loader/obj"
)

// BenchmarkG3N reads the OBJ files of BenchmarkReadFile with g3n's reader. It has a build tag
// because that reader links OpenGL.
func BenchmarkG3N(b *testing.B) {
	for _, name := range []string{"bare.obj", "full.obj"} {
		b.Run(name, func(b *testing.B) {
			path := writeFile(b, filepath.Join(b.TempDir(), name), newBumpyTorus(1_000_000).file(name))
			for b.Loop() {
				decoded, err := obj.Decode(path, "")
				if err != nil {
					b.Fatal(err)
				}
				if _, err := decoded.NewGeometry(&decoded.Objects[0]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
