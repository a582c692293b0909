package scenefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/respawn/respawn/assets"
)

// Source returns the text of a built-in scene.
func Source(name string) ([]byte, error) {
	k, err := Choose(name, Builtins())
	if err != nil {
		return nil, err
	}
	return assets.FS.ReadFile("scenes/" + Builtins()[k] + ".toml")
}

// ErrUnknown is the error for a bare word that names neither a built-in scene nor a file.
var ErrUnknown = errors.New("no such scene")

// Load returns the built-in scene of that name, or the one in that file.
func Load(name string) (*Scene, error) {
	text, notBuiltin := Source(name)
	if notBuiltin == nil {
		return parse(strings.ToLower(name), text)
	}
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		return nil, fmt.Errorf("%w: %w", ErrUnknown, notBuiltin)
	}
	s, err := LoadFS(disk{}, name)
	if err == nil {
		s.File = name
	}
	return s, err
}

// disk takes any path that the system does, which os.DirFS does not.
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// LoadFS returns the scene in a file of fsys.
func LoadFS(fsys fs.FS, name string) (*Scene, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, fmt.Errorf("scene file: %w; check the path, or start one with -print-scene cubes", err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not an ordinary file; give a TOML scene file", name)
	case info.Size() > maxBytes:
		return nil, fmt.Errorf("%s is over %d MiB, the limit for a scene file; for a mesh, use -model", name, maxBytes>>20)
	}
	text, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return parse(name, text)
}

func parse(name string, raw []byte) (*Scene, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; save it as UTF-8", name, err)
	}
	text = lowerKeys(text)
	var f file
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&f)
	// A later format has keys that this one lacks, and its number is the real cause.
	if f.Format != nil && *f.Format != format && (err == nil || *f.Format > format) {
		return nil, fmt.Errorf("%s: format is %d, and this version of respawn reads format %d", name, *f.Format, format)
	}
	if err != nil {
		return nil, fmt.Errorf("%s%s", name, explain(err, text))
	}
	s, err := f.check(filepath.Dir(name))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s.Name = name
	return s, nil
}

// lowerKeys returns the text with its keys in lower case, as far as it is TOML. The decoder finds a
// field in any case, but takes two spellings for two keys, of which the second replaces the first.
func lowerKeys(text []byte) []byte {
	var keys []unstable.Node
	var collect func(*unstable.Node)
	collect = func(n *unstable.Node) {
		if n.Kind == unstable.Key {
			if lower := bytes.ToLower(n.Data); !bytes.Equal(lower, n.Data) {
				keys = append(keys, unstable.Node{Raw: n.Raw, Data: lower})
			}
		}
		for child := n.Child(); child != nil; child = child.Next() {
			collect(child)
		}
	}
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		collect(parser.Expression())
	}
	slices.SortFunc(keys, func(a, b unstable.Node) int { return int(a.Raw.Offset) - int(b.Raw.Offset) })

	var lowered []byte
	var copied uint32
	for _, key := range keys {
		lowered = strconv.AppendQuote(append(lowered, text[copied:key.Raw.Offset]...), string(key.Data))
		copied = key.Raw.Offset + key.Raw.Length
	}
	return append(lowered, text[copied:]...)
}
