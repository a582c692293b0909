package model

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// ReadFile reads a glTF, GLB, OBJ, STL or PLY file from the disk, with the files it refers to.
// The model is in the file's own units and axes. An error is one line that names the file, the
// place and the cure; that of a missing file wraps [fs.ErrNotExist]. Calls may run concurrently.
func ReadFile(path string) (*Model, error) {
	return read(onDisk(path), filepath.Base(path), path)
}

// Read is like [ReadFile] for a file in fsys. References are looked up in fsys alone.
func Read(fsys fs.FS, name string) (*Model, error) {
	return read(files{fsys: fsys, home: path.Dir(name)}, path.Base(name), name)
}

// loader is the state of one read, which every format shares.
type loader struct {
	files
	name     string // of the model, in its folder
	origin   vec    // what the pieces are measured from
	pieces   []piece
	images   map[[32]byte]*Image
	textures map[[2]string]*Image // by folder and reference
	hashed   int64                // bytes of encoded images so far
	pixels   int                  // decoded so far
	warnings []string
}

func read(f files, name, shown string) (*Model, error) {
	l := loader{files: f, name: name}
	m, err := l.load()
	if err != nil {
		return nil, oneLineError{fmt.Errorf("%s: %w", shown, err)}
	}
	if len(l.paths) > 0 {
		others := slices.Compact(slices.Sorted(slices.Values(l.paths[1:])))
		m.Files = append(l.paths[:1], slices.DeleteFunc(others, func(p string) bool { return p == l.paths[0] })...)
	}
	for _, warning := range l.warnings {
		m.Warnings = append(m.Warnings, oneLine(shown+": "+warning))
	}
	return m, nil
}

func (l *loader) load() (*Model, error) {
	file, err := l.open(path.Join(l.home, l.name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; check the path", fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	readFormat, err := identify(file, strings.ToLower(path.Ext(l.name)))
	if err != nil {
		return nil, err
	}
	if err := readFormat(l, file); err != nil {
		return nil, err
	}
	return l.merge()
}

// warn records a fault that the model can be shown in spite of, once however often it recurs.
func (l *loader) warn(format string, args ...any) {
	const most = 20
	if len(l.warnings) == most {
		l.warnings = append(l.warnings, "further warnings are left out")
	}
	if len(l.warnings) > most {
		return
	}
	if warning := fmt.Sprintf(format, args...); !slices.Contains(l.warnings, warning) {
		l.warnings = append(l.warnings, warning)
	}
}

// damaged returns the error for a file that breaks its format's rules.
func damaged(format string, args ...any) error {
	return fmt.Errorf(format+"; export or download the model again", args...)
}

// noTriangles returns the error for a well-formed file that holds something else.
func noTriangles(content string) error {
	return fmt.Errorf("no triangles: the file holds %s; turn it into a mesh in Blender or MeshLab and export a GLB", content)
}

// oneLineError keeps text that came from a file from breaking the line or steering the terminal.
type oneLineError struct{ error }

func (e oneLineError) Error() string { return oneLine(e.error.Error()) }
func (e oneLineError) Unwrap() error { return e.error }

func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

// cached returns (*cache)[key], which build supplies the first time.
func cached[K comparable, V any](cache *map[K]V, key K, build func() (V, error)) (V, error) {
	if value, ok := (*cache)[key]; ok {
		return value, nil
	}
	value, err := build()
	if err == nil {
		if *cache == nil {
			*cache = map[K]V{}
		}
		(*cache)[key] = value
	}
	return value, err
}
