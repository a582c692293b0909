package model

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/files"
	"github.com/respawn/respawn/scene/model/internal/nodes"
)

// ReadFile reads a glTF, GLB, OBJ, STL or PLY file from the disk, with the files it refers to.
// The model is in the file's own units and axes. An error is one line that names the file, the
// place and the cure; that of a missing file wraps [fs.ErrNotExist]. Calls may run concurrently.
func ReadFile(path string) (*Model, error) { return ReadFileWith(path, ReadOptions{}) }

// ReadFileWith is like [ReadFile] for some of the file's nodes. They stay where the file puts them.
func ReadFileWith(path string, opts ReadOptions) (*Model, error) {
	return read(files.OnDisk(path), filepath.Base(path), path, opts)
}

// Read is like [ReadFile] for a file in fsys. References are looked up in fsys alone.
func Read(fsys fs.FS, name string) (*Model, error) { return ReadWith(fsys, name, ReadOptions{}) }

// ReadWith is like [ReadFileWith] for a file in fsys.
func ReadWith(fsys fs.FS, name string, opts ReadOptions) (*Model, error) {
	return read(files.InFS(fsys, name), path.Base(name), name, opts)
}

func read(f *files.Finder, name, shown string, opts ReadOptions) (*Model, error) {
	b := asset.NewBuilder(f, name)
	b.Nodes.Only, b.Nodes.Without = opts.Only, opts.Without
	m, err := load(b)
	if err != nil {
		return nil, oneLineError{fmt.Errorf("%s: %w", shown, err)}
	}
	m.Files = f.Opened()
	for _, warning := range b.Warnings() {
		m.Warnings = append(m.Warnings, oneLine(shown+": "+warning))
	}
	for _, what := range b.Unread() {
		m.Unread = append(m.Unread, oneLine(what))
	}
	for _, node := range b.Nodes.Nodes {
		m.Nodes = append(m.Nodes, Node(node))
	}
	return m, nil
}

func load(b *asset.Builder) (*Model, error) {
	file, err := b.Files.Open(path.Join(b.Files.Home, b.Name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; check the path", fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	readFormat, err := identify(file, strings.ToLower(path.Ext(b.Name)))
	if err != nil {
		return nil, err
	}
	if err := readFormat(b, file); err != nil {
		return nil, err
	}
	if b.Nodes.Chooses() && len(b.Nodes.Nodes) == 0 { // the format has none
		return nil, nodes.ErrNone
	}
	m, err := newModel(b.Merge(), b.Origin)
	if err == nil && b.Rig != nil {
		m.finishRig(b)
	}
	return m, err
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
