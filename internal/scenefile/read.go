package scenefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/respawn/respawn/assets"
)

// Builtins returns the names of the built-in scenes.
func Builtins() []string { return []string{"cubes", "runner", "bullets", "fountain", "heap"} }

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
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`):
		return nil, fmt.Errorf("%w: %w", ErrUnknown, notBuiltin)
	case err != nil:
		return nil, fmt.Errorf("scene file: %w; check the path, or start one with -print-scene cubes", err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not an ordinary file; give a TOML scene file", name)
	case info.Size() > maxBytes:
		return nil, fmt.Errorf("%s is over %d MiB, the limit for a scene file; for a mesh, use -model", name, maxBytes>>20)
	}
	if text, err = os.ReadFile(name); err != nil {
		return nil, err
	}
	return parse(name, text)
}

func parse(name string, raw []byte) (*Scene, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; save it as UTF-8", name, err)
	}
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

// explain words a decoding error for someone who sees the file and not the Go types behind it.
func explain(err error, text []byte) string {
	var unknown *toml.StrictMissingError
	if errors.As(err, &unknown) {
		err = &unknown.Errors[0]
	}
	var at *toml.DecodeError
	if !errors.As(err, &at) {
		return ": " + strings.TrimPrefix(err.Error(), "toml: ")
	}
	line, column := at.Position()
	cause := strings.TrimPrefix(at.Error(), "toml: ")
	key := at.Key()
	switch field, known := lookUp(key); {
	case unknown == nil && runeAt(text, line, column) >= utf8.RuneSelf: // pasted from a web page or a word processor
		cause = fmt.Sprintf("the character %#U cannot stand here; use plain spaces and quotes, and save as UTF-8", runeAt(text, line, column))
	case known < len(key) && len(keysOf(field.Type)) > 0:
		cause = suggest(key[known], field)
	case known > 0 && (strings.HasPrefix(cause, "cannot decode") || strings.HasPrefix(cause, "cannot store") || unknown != nil):
		cause = fmt.Sprintf("%s must be %s", strings.Join(key[:known], "."), field.Tag.Get("want"))
	}
	return fmt.Sprintf(":%d: %s", line, cause)
}

func runeAt(text []byte, line, column int) rune {
	for row := range bytes.Lines(text) {
		if line--; line == 0 && column >= 1 && column <= len(row) {
			r, _ := utf8.DecodeRune(row[column-1:])
			return r
		}
	}
	return 0
}

func root() reflect.StructField {
	return reflect.StructField{Type: reflect.TypeFor[file](), Tag: `toml:"the top of the file"`}
}

// keysOf returns the fields of a table or of a list of tables, and nothing for another type.
func keysOf(t reflect.Type) []reflect.StructField {
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	return reflect.VisibleFields(t)
}

// lookUp follows a key through the file's types. It returns the last field that it knew, and how
// many parts of the key that took.
func lookUp(key toml.Key) (field reflect.StructField, known int) {
	for field = root(); known < len(key); known++ {
		keys := keysOf(field.Type)
		k := slices.IndexFunc(keys, func(f reflect.StructField) bool { return strings.EqualFold(f.Tag.Get("toml"), key[known]) })
		if k < 0 {
			break
		}
		field = keys[k]
	}
	return field, known
}

// suggest looks in the key's own table first, then in all others: the key may be misplaced, and the
// decoder does not say in which inline table it stood.
func suggest(key string, table reflect.StructField) string {
	var words, homes []string
	for tables := []reflect.StructField{table, root()}; len(tables) > 0; tables = tables[1:] {
		for _, f := range keysOf(tables[0].Type) {
			words, homes, tables = append(words, f.Tag.Get("toml")), append(homes, tables[0].Tag.Get("toml")), append(tables, f)
		}
	}
	nearest := Nearest(key, words)
	if strings.EqualFold(nearest, key) {
		return fmt.Sprintf("unknown key %q here; it belongs in %s", key, homes[slices.Index(words, nearest)])
	}
	return fmt.Sprintf("unknown key %.60q; did you mean %q?", key, nearest)
}
