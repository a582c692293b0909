package gltf

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	schema "github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/memo"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/text"
)

// document is the parts of a glTF document that a model needs. Each element is decoded
// when it is first used, so that an error names it and a fault in an unused one does no harm.
type document struct {
	Asset              struct{ Version string }
	ExtensionsRequired []string
	Scene              float64

	// These are only listed as unread.
	ExtensionsUsed lenient[[]string]
	Extensions     lenient[map[string]present]
	Cameras        present

	Animations  lenientArray[animationJSON]
	Scenes      array[schema.Scene]
	Nodes       array[nodeJSON]
	Meshes      array[meshJSON]
	Skins       array[schema.Skin]
	Accessors   array[accessorJSON]
	BufferViews array[schema.BufferView]
	Buffers     array[schema.Buffer]
	Materials   array[materialJSON]
	Textures    array[schema.Texture]
	Samplers    array[schema.Sampler]
	Images      array[schema.Image]
}

// These shed the library's UnmarshalJSON, which refuses what exporters write and viewers accept:
// an empty mesh or accessor, a cutoff without an alpha mode, a matrix beside a translation.
type (
	primitiveJSON schema.Primitive
	accessorJSON  schema.Accessor
	materialJSON  schema.Material
	meshJSON      struct {
		Name       lenient[string]
		Primitives []primitiveJSON
		Weights    lenient[[]float64]
	}
	nodeJSON struct {
		bareNode
		Scale *[3]float64 `json:"scale"` // a pointer, to tell none from the zero that hides a node

		// What its extensions say, worked out once however many parents it has.
		instances instancing
		hidden    bool

		morphs bool // a clip changes its weights
	}
	bareNode schema.Node
)

// lenient is a member in which a fault does no harm: what cannot be decoded is left out.
type lenient[T any] struct{ value T }

func (l *lenient[T]) UnmarshalJSON(data []byte) error {
	_ = json.Unmarshal(data, &l.value)
	return nil
}

// present is a JSON value of which it only matters whether it holds anything.
type present bool

func (p *present) UnmarshalJSON(data []byte) error {
	*p = len(bytes.Trim(data, "[] \t\r\n")) > 0 && string(data) != "null"
	return nil
}

// array is one of a document's top-level arrays.
type array[T any] struct {
	raw     []json.RawMessage
	decoded memo.Map[int, *T]
}

func (l *array[T]) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &l.raw) }

// lenientArray is an array that counts as empty if it is anything else.
type lenientArray[T any] struct{ array[T] }

func (l *lenientArray[T]) UnmarshalJSON(data []byte) error {
	_ = l.array.UnmarshalJSON(data)
	return nil
}

// decodeAll does the work of get ahead of time. Faults are left for that to report.
func (l *array[T]) decodeAll() {
	for i := range l.raw {
		_, _ = l.get("", i)
	}
}

// get returns an element, which errors call what.
func (l *array[T]) get(what string, index int) (*T, error) {
	if index < 0 || index >= len(l.raw) {
		return nil, report.Damaged("there is no %s %d, as the file has %d", what, index, len(l.raw))
	}
	return l.decoded.Get(index, func() (*T, error) {
		element := new(T)
		if err := unmarshal(l.raw[index], element); err != nil {
			return nil, report.Damaged("%s %d: %s", what, index, explainJSON(err))
		}
		l.raw[index] = nil
		return element, nil
	})
}

// unmarshal is json.Unmarshal, but lets an integer be written 1.0, as glTF does.
func unmarshal[T any](data []byte, into *T) error {
	err := json.Unmarshal(data, into)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		var generic any
		if json.Unmarshal(data, &generic) == nil {
			return reencode(generic, into)
		}
	}
	return err
}

// explainJSON words a decoding error in the file's terms, not Go's.
func explainJSON(err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := strings.TrimPrefix(wrong.Field, "bareNode.")
		return fmt.Sprintf("%.100s may not be a JSON %.40s", cmp.Or(field, "it"), wrong.Value)
	}
	return fmt.Sprintf("%.200v", err)
}

// reencode converts decoded JSON. On the way, whole numbers lose their fractions.
func reencode[T any](generic any, into *T) error {
	data, err := json.Marshal(generic)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// extension decodes an element's extension, over the defaults in *into, and reports whether it
// is there and well-formed. It makes no difference whether the program has registered its own.
func extension[T any](all schema.Extensions, name string, into *T) bool {
	value, ok := all[name]
	return ok && reencode(value, into) == nil
}

func (d *document) parse(encoded []byte) error {
	decoded := bytes.NewBuffer(make([]byte, 0, len(encoded)+bytes.MinRead))
	if _, err := io.Copy(decoded, text.Decode(bytes.NewReader(encoded))); err != nil {
		return report.Unreadable(err)
	}
	if bytes.Count(decoded.Bytes(), []byte(",")) >= limit.JSONValues {
		return limit.Exceeded("JSON values", limit.JSONValues)
	}
	err := json.Unmarshal(decoded.Bytes(), d)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return report.Damaged("JSON line %d: %v", 1+bytes.Count(decoded.Bytes()[:syntax.Offset], []byte("\n")), err)
	}
	if err != nil { // glTF 1 has objects where glTF 2 has arrays, and its version may come last
		var head struct{ Asset struct{ Version json.Number } }
		if json.Unmarshal(decoded.Bytes(), &head) != nil || !strings.HasPrefix(head.Asset.Version.String(), "1") {
			return report.Damaged("JSON: %s", explainJSON(err))
		}
		d.Asset.Version = head.Asset.Version.String()
	}
	switch major, _, _ := strings.Cut(d.Asset.Version, "."); major {
	case "":
		return errors.New("this is JSON without asset.version, so not glTF; export the model as " + report.Formats)
	case "2":
	default:
		return errVersion(d.Asset.Version)
	}
	for _, name := range d.ExtensionsRequired {
		if err := requireExtension(name); err != nil {
			return err
		}
	}
	return nil
}
