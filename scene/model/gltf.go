package model

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net/url"
	"strings"
)

const glbMagic = "glTF"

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

	sparse     int64          // elements checked so far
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

// resource returns what a URI holds or leads to. Nothing is fetched: of a web address, only a
// file of that name near the model is looked for.
func (r *gltfReader) resource(uri string) ([]byte, error) {
	if uri == "" {
		return nil, damaged("it has no data")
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
