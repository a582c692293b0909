package model

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ReadFile reads a model from the disk.
func ReadFile(path string) (*Model, error) {
	return Read(os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

// Read reads a model from a file system.
func Read(fsys fs.FS, name string) (*Model, error) {
	if _, err := fs.Stat(fsys, name); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%s: %w", name, errors.ErrUnsupported)
}
