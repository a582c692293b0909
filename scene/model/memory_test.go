//go:build !race

// The race detector makes slices.Grow allocate twice.

package model_test

import (
	"path/filepath"
	"testing"

	"github.com/respawn/respawn/scene/model"
)

func TestReadingAllocatesUnderFiveTimesTheMesh(t *testing.T) {
	const triangles = 200_000
	torus := newBumpyTorus(triangles)
	for _, name := range largeFiles() {
		path := writeFile(t, filepath.Join(t.TempDir(), name), torus.file(name))
		var m *model.Model
		var err error
		total := allocated(func() { m, err = model.ReadFile(path) })
		if err != nil {
			t.Fatal(err)
		}
		if want := 12*triangles + 24*triangles/2; m.Bytes() != want || total >= 5*want {
			t.Errorf("%s: allocated %d bytes for a mesh of %d, want under five times %d", name, total, m.Bytes(), want)
		}
	}
}
