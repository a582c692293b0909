package model

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/qmuntal/gltf"
)

const glbMagic = "glTF"

// gltfDocument is the parts of a glTF document that a still model needs. Each element is decoded
// when it is first used, so that an error names it and a fault in an unused one does no harm.
type gltfDocument struct {
	Asset              struct{ Version string }
	ExtensionsRequired []string
	Scene              int

	Scenes      gltfList[gltf.Scene]
	Nodes       gltfList[gltfNode]
	Meshes      gltfList[gltfMesh]
	Skins       gltfList[gltf.Skin]
	Accessors   gltfList[gltfAccessor]
	BufferViews gltfList[gltf.BufferView]
	Buffers     gltfList[gltf.Buffer]
	Materials   gltfList[gltfMaterial]
	Textures    gltfList[gltf.Texture]
	Samplers    gltfList[gltf.Sampler]
	Images      gltfList[gltf.Image]
}

// These shed the library's UnmarshalJSON, which refuses what exporters write and viewers accept:
// an empty mesh or accessor, a cutoff without an alpha mode, a matrix beside a translation.
type (
	gltfPrimitive gltf.Primitive
	gltfAccessor  gltf.Accessor
	gltfMaterial  gltf.Material
	gltfMesh      struct{ Primitives []gltfPrimitive }
	gltfNode      struct {
		bareNode
		Scale *[3]float64 `json:"scale"` // a pointer, to tell none from the zero that hides a node
	}
	bareNode gltf.Node
)

// gltfList is one of a document's top-level arrays.
type gltfList[T any] struct {
	raw     []json.RawMessage
	decoded map[int]*T
}

func (l *gltfList[T]) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &l.raw) }

// get returns an element, which errors call what.
func (l *gltfList[T]) get(what string, index int) (*T, error) {
	if index < 0 || index >= len(l.raw) {
		return nil, damaged("there is no %s %d, as the file has %d", what, index, len(l.raw))
	}
	return cached(&l.decoded, index, func() (*T, error) {
		element := new(T)
		if err := json.Unmarshal(l.raw[index], element); err != nil {
			return nil, damaged("%s %d: %.200v", what, index, err)
		}
		l.raw[index] = nil
		return element, nil
	})
}

// extension decodes an element's extension, over the defaults in *into, and reports whether it
// is there and well-formed. It makes no difference whether the program has registered its own.
func extension[T any](all gltf.Extensions, name string, into *T) bool {
	value, ok := all[name]
	if !ok {
		return false
	}
	data, err := json.Marshal(value)
	return err == nil && json.Unmarshal(data, into) == nil
}

// gltfReader reads a glTF or GLB file.
type gltfReader struct {
	*loader
	doc   gltfDocument
	chunk []byte // a GLB's binary data

	// What has been worked out, by index.
	buffers   map[int][]byte
	accessors map[int]*accessor
	surfaces  map[int]*gltfSurface
	pictures  map[int]*Image
	loads     map[int]gltfLoad // of nodes
	meshLoads map[int]gltfLoad
	skins     map[int][]affine
	parts     map[[2]int][]*Part // by mesh and skin

	world      map[int]affine // of nodes
	placements []placement
	renumberer
}

func readGLTF(l *loader, f *file) error {
	r := gltfReader{loader: l, world: map[int]affine{}}
	text, err := f.readAll()
	if err != nil {
		return err
	}
	if bytes.HasPrefix(text, []byte(glbMagic)) {
		if text, r.chunk, err = splitGLB(text); err != nil {
			return err
		}
	}
	if err := r.doc.parse(text); err != nil {
		return err
	}
	return r.readScene()
}

func errGLTFVersion(version string) error {
	return fmt.Errorf("this is glTF %.20s, and only glTF 2 is read; export it again as glTF 2.0, or upgrade it with gltf-pipeline", version)
}

// splitGLB returns the JSON and binary chunks. The library's Decoder would copy the second, and
// refuses buffers that lie in a parent folder.
func splitGLB(data []byte) (text, chunk []byte, err error) {
	const headerSize, chunkHeaderSize = 12, 8
	if len(data) < headerSize {
		return nil, nil, damaged("GLB header: the file ends too soon")
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, nil, errGLTFVersion(fmt.Sprint(version))
	}
	if length := binary.LittleEndian.Uint32(data[8:]); int64(length) > int64(len(data)) {
		return nil, nil, damaged("GLB header: it counts %d bytes, but the file ends after %d", length, len(data))
	}
	for rest := data[headerSize:]; len(rest) >= chunkHeaderSize && chunk == nil; {
		length, kind, body := binary.LittleEndian.Uint32(rest), string(rest[4:8]), rest[chunkHeaderSize:]
		if int64(length) > int64(len(body)) {
			if text != nil && kind != "BIN\x00" {
				break // bytes after the last chunk
			}
			return nil, nil, damaged("GLB chunk %q: it counts %d bytes, but only %d follow", strings.Trim(kind, "\x00"), length, len(body))
		}
		switch kind {
		case "JSON":
			text = bytes.TrimRight(body[:length], "\x00")
		case "BIN\x00":
			chunk = body[:length]
		}
		rest = body[length:]
	}
	return text, chunk, nil
}

func (d *gltfDocument) parse(encoded []byte) error {
	text := bytes.NewBuffer(make([]byte, 0, len(encoded)+bytes.MinRead))
	if _, err := io.Copy(text, decodeText(bytes.NewReader(encoded))); err != nil {
		return unreadable(err)
	}
	err := json.Unmarshal(text.Bytes(), d)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return damaged("JSON line %d: %v", 1+bytes.Count(text.Bytes()[:syntax.Offset], []byte("\n")), err)
	}
	if err != nil { // glTF 1 has objects where glTF 2 has arrays, and its version may come last
		var head struct{ Asset struct{ Version json.Number } }
		if json.Unmarshal(text.Bytes(), &head) != nil || !strings.HasPrefix(head.Asset.Version.String(), "1") {
			return damaged("JSON: %.200v", err)
		}
		d.Asset.Version = head.Asset.Version.String()
	}
	switch major, _, _ := strings.Cut(d.Asset.Version, "."); major {
	case "":
		return errors.New("this is JSON without asset.version, so not glTF; export the model as " + readable)
	case "2":
	default:
		return errGLTFVersion(d.Asset.Version)
	}
	for _, name := range d.ExtensionsRequired {
		if err := requireExtension(name); err != nil {
			return err
		}
	}
	return nil
}

const extDraco = "KHR_draco_mesh_compression"

// requireExtension returns the error for an extension that the file cannot be shown without.
func requireExtension(name string) error {
	what := "the extension"
	switch name {
	case "KHR_mesh_quantization", "KHR_texture_transform", "KHR_lights_punctual", extWebP, extInstancing, extVisibility:
		return nil
	case extDraco:
		what = "Draco compression,"
	case "EXT_meshopt_compression", "KHR_meshopt_compression":
		what = "meshopt compression,"
	case "KHR_texture_basisu":
		what = "KTX2 textures,"
	}
	if strings.HasPrefix(name, "KHR_materials_") { // they refine shading, which Phong only approximates
		return nil
	}
	return fmt.Errorf("the file needs %s %.100s, which is not supported; export a GLB without it", what, name)
}

// resource returns what a URI holds or leads to. Nothing is fetched: of a web address, only a
// file of that name near the model is looked for.
func (r *gltfReader) resource(uri string) ([]byte, error) {
	if kind, payload, ok := strings.Cut(uri, ","); ok && isDataURI(kind) {
		if decoded, err := url.PathUnescape(payload); err == nil {
			payload = decoded
		}
		if !strings.HasSuffix(kind, ";base64") {
			return []byte(payload), nil
		}
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
		if err != nil {
			return nil, damaged("%v", err)
		}
		return data, nil
	}
	if decoded, err := url.PathUnescape(uri); err == nil { // not every exporter escapes
		if _, ok := r.find(r.home, decoded); ok {
			uri = decoded
		}
	}
	return r.content(r.home, uri)
}

func isDataURI(uri string) bool { return len(uri) >= 5 && strings.EqualFold(uri[:5], "data:") }

// resourceName returns what a message calls a buffer or an image.
func resourceName(what string, index int, uri string) string {
	if uri == "" || isDataURI(uri) {
		return fmt.Sprint(what, " ", index)
	}
	return uri
}

func (r *gltfReader) buffer(index int) ([]byte, error) {
	return cached(&r.buffers, index, func() ([]byte, error) {
		buffer, err := r.doc.Buffers.get("buffer", index)
		if err != nil {
			return nil, err
		}
		data := r.chunk
		if buffer.URI != "" || index > 0 {
			data, err = r.resource(buffer.URI)
		}
		if err == nil && len(data) < buffer.ByteLength {
			err = damaged("it has %d bytes, not the %d stated", len(data), buffer.ByteLength)
		}
		if err != nil {
			return nil, fmt.Errorf("%.200s: %w", resourceName("buffer", index, buffer.URI), err)
		}
		return data, nil
	})
}

// view returns a buffer view's bytes and stride.
func (r *gltfReader) view(index int) (data []byte, stride int, err error) {
	view, err := r.doc.BufferViews.get("buffer view", index)
	if err != nil {
		return nil, 0, err
	}
	if data, err = r.buffer(view.Buffer); err != nil {
		return nil, 0, err
	}
	if view.ByteOffset < 0 || view.ByteLength < 0 || view.ByteLength > len(data)-view.ByteOffset {
		return nil, 0, damaged("buffer view %d: %d bytes from %d do not fit in a buffer of %d", index, view.ByteLength, view.ByteOffset, len(data))
	}
	return data[view.ByteOffset:][:view.ByteLength], view.ByteStride, nil
}
