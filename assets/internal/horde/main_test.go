package main

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestTheFilesAreWhatTheGeneratorWrites(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("other processors round otherwise")
	}
	dir := t.TempDir()
	if err := write(dir); err != nil {
		t.Fatal(err)
	}
	models, _ := filepath.Glob("../../horde/*.glb") // not the images, whose bytes depend on Go's compressor
	if len(models) == 0 {
		t.Fatal("there are no models")
	}
	for _, path := range models {
		got, _ := os.ReadFile(path)
		if want, err := os.ReadFile(filepath.Join(dir, filepath.Base(path))); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s differs; run go generate ./assets", path)
		}
	}
}
