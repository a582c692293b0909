// Package gltf reads glTF 2 and GLB files.
package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net/url"
	"strings"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/draco"
	"github.com/respawn/respawn/scene/model/internal/files"
	"github.com/respawn/respawn/scene/model/internal/images"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/memo"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Magic is what a GLB file begins with.
const Magic = "glTF"

// reader reads a glTF or GLB file.
type reader struct {
	*asset.Builder
	doc   document
	chunk []byte // a GLB's binary data

	// What has been worked out, by index.
	buffers      memo.Map[int, []byte]
	accessors    memo.Map[int, *accessor]
	surfaces     memo.Map[int, *surface]
	imageByIndex memo.Map[int, *images.Image]
	nodeTallies  map[int]tally // of nodes
	meshTallies  memo.Map[int, tally]
	skins        memo.Map[int, *skeleton]
	parts        memo.Map[shape, []*asset.Part]
	unpacked     memo.Map[int, []byte]      // buffer views
	dracoMeshes  memo.Map[int, *draco.Mesh] // by buffer view

	decoded    limit.Budget
	sparse     int64               // elements checked so far
	morphed    int64               // vertices moved so far, once for each target
	animated   int64               // likewise for the targets that clips animate
	primitives map[int][]primitive // by mesh
	world      map[int]vec.Affine  // of nodes
	anchors    map[int]rig.Anchor  // likewise, if there is a rig
	influences []rig.Influence     // of the vertex in hand
	placements []placement
	mesh.Renumberer
}

// Read adds the default scene of a glTF or GLB file to b.
func Read(b *asset.Builder, f *files.File) error {
	r := reader{Builder: b, primitives: map[int][]primitive{}, world: map[int]vec.Affine{}, anchors: map[int]rig.Anchor{}}
	text, err := f.ReadAll()
	if err != nil {
		return err
	}
	if bytes.HasPrefix(text, []byte(Magic)) {
		if text, r.chunk, err = splitGLB(text); err != nil {
			return err
		}
	}
	if err := r.doc.parse(text); err != nil {
		return err
	}
	if err := r.readScene(); err != nil {
		return err
	}
	r.ignoreRest()
	return nil
}

func errVersion(version string) error {
	return fmt.Errorf("this is glTF %.20s, and only glTF 2 is read; export it again as glTF 2.0, or upgrade it with gltf-pipeline", version)
}

// splitGLB returns the JSON and binary chunks. The library's Decoder would copy the second, and
// refuses buffers that lie in a parent folder.
func splitGLB(data []byte) (text, chunk []byte, err error) {
	const headerSize, chunkHeaderSize = 12, 8
	if len(data) < headerSize {
		return nil, nil, report.Damaged("GLB header: the file ends too soon")
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, nil, errVersion(fmt.Sprint(version))
	}
	if length := binary.LittleEndian.Uint32(data[8:]); int64(length) > int64(len(data)) {
		return nil, nil, report.Damaged("GLB header: it counts %d bytes, but the file ends after %d", length, len(data))
	}
	for rest := data[headerSize:]; len(rest) >= chunkHeaderSize && chunk == nil; {
		length, kind, body := binary.LittleEndian.Uint32(rest), string(rest[4:8]), rest[chunkHeaderSize:]
		if int64(length) > int64(len(body)) {
			if text != nil && kind != "BIN\x00" {
				break // bytes after the last chunk
			}
			return nil, nil, report.Damaged("GLB chunk %q: it counts %d bytes, but only %d follow", strings.Trim(kind, "\x00"), length, len(body))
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

// resource returns what a URI holds or leads to. Nothing is fetched: of a web address, only a
// file of that name near the model is looked for.
func (r *reader) resource(uri string) ([]byte, error) {
	if uri == "" {
		return nil, report.Damaged("it has no data")
	}
	if kind, payload, ok := strings.Cut(uri, ","); ok && isDataURI(kind) {
		if decoded, err := url.PathUnescape(payload); err == nil {
			payload = decoded
		}
		if !strings.HasSuffix(kind, ";base64") {
			return []byte(payload), nil
		}
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
		if err != nil {
			return nil, report.Damaged("%v", err)
		}
		return data, nil
	}
	if decoded, err := url.PathUnescape(uri); err == nil { // not every exporter escapes
		if _, ok := r.Files.Find(r.Files.Home, decoded); ok {
			uri = decoded
		}
	}
	return r.Files.Content(r.Files.Home, uri)
}

func isDataURI(uri string) bool { return len(uri) >= 5 && strings.EqualFold(uri[:5], "data:") }

// resourceName returns what a message calls a buffer or an image.
func resourceName(what string, index int, uri string) string {
	if uri == "" || isDataURI(uri) {
		return fmt.Sprint(what, " ", index)
	}
	return uri
}

func (r *reader) buffer(index int) ([]byte, error) {
	return r.buffers.Get(index, func() ([]byte, error) {
		buffer, err := r.doc.Buffers.get("buffer", index)
		if err != nil {
			return nil, err
		}
		data := r.chunk
		if buffer.URI != "" || index > 0 {
			data, err = r.resource(buffer.URI)
		}
		if err == nil && len(data) < buffer.ByteLength {
			err = report.Damaged("it has %d bytes, not the %d stated", len(data), buffer.ByteLength)
		}
		if err != nil {
			return nil, fmt.Errorf("%.200s: %w", resourceName("buffer", index, buffer.URI), err)
		}
		return data, nil
	})
}

// view returns a buffer view's bytes and stride.
func (r *reader) view(index int) (data []byte, stride int, err error) {
	view, err := r.doc.BufferViews.get("buffer view", index)
	if err != nil {
		return nil, 0, err
	}
	var packed meshoptView
	if extension(view.Extensions, extMeshoptKHR, &packed) || extension(view.Extensions, extMeshoptEXT, &packed) {
		data, err = r.unpack(index, &packed)
	} else {
		data, err = r.viewBytes(index, span{view.Buffer, view.ByteOffset, view.ByteLength})
	}
	return data, view.ByteStride, err
}

// span is a range of a buffer.
type span struct{ Buffer, ByteOffset, ByteLength int }

func (r *reader) viewBytes(view int, s span) ([]byte, error) {
	data, err := r.buffer(s.Buffer)
	if err != nil {
		return nil, err
	}
	if s.ByteOffset < 0 || s.ByteLength < 0 || s.ByteLength > len(data)-s.ByteOffset {
		return nil, report.Damaged("buffer view %d: %d bytes from %d do not fit in a buffer of %d", view, s.ByteLength, s.ByteOffset, len(data))
	}
	return data[s.ByteOffset:][:s.ByteLength], nil
}
