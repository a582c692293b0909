package model_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// document builds a glTF file: the elements of each top-level array, and one buffer.
type document struct {
	arrays map[string][]string
	buffer string
}

// newDocument begins with accessor 0, the corners of a unit right triangle that faces +Z.
func newDocument() *document {
	d := &document{arrays: map[string][]string{}}
	d.floats("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0)
	return d
}

// add appends an element and returns its index.
func (d *document) add(array, format string, args ...any) int {
	d.arrays[array] = append(d.arrays[array], fmt.Sprintf(format, args...))
	return len(d.arrays[array]) - 1
}

func (d *document) view(data string, stride int) int {
	offset := len(d.buffer)
	d.buffer += data + strings.Repeat("\x00", -len(data)&3)
	return d.add("bufferViews", `{"buffer":0,"byteOffset":%d,"byteLength":%d,"byteStride":%d}`, offset, len(data), stride)
}

func (d *document) accessor(kind string, component, count int, data, more string) int {
	return d.add("accessors", `{"bufferView":%d,"type":%q,"componentType":%d,"count":%d%s}`, d.view(data, 0), kind, component, count, more)
}

func (d *document) floats(kind string, values ...float32) int {
	components := map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
	return d.accessor(kind, 5126, len(values)/components, little(values), "")
}

func (d *document) indices(values ...uint16) int {
	return d.accessor("SCALAR", 5123, len(values), little(values), "")
}

// mesh adds a mesh of one primitive.
func (d *document) mesh(format string, args ...any) *document {
	d.add("meshes", `{"primitives":[{`+format+`}]}`, args...)
	return d
}

func (d *document) triangle() *document { return d.mesh(`"attributes":{"POSITION":0}`) }

func (d *document) with(array string, elements ...string) *document {
	d.arrays[array] = append(d.arrays[array], elements...)
	return d
}

// textured adds a triangle with texture coordinates, its material, and texture 0.
func (d *document) textured(material string) *document {
	d.mesh(`"attributes":{"POSITION":0,"TEXCOORD_0":%d,"TEXCOORD_1":%d},"material":0`,
		d.floats("VEC2", 0, 0, 1, 0, 0, 1), d.floats("VEC2", 5, 5, 6, 5, 5, 6))
	d.add("images", `{"bufferView":%d}`, d.view(redOverBlue(), 0))
	return d.with("materials", material).with("textures", `{"source":0}`)
}

// json returns the document, with the given members in its buffer.
func (d *document) json(buffer string) string {
	text := fmt.Sprintf(`{"asset":{"version":"2.0"},"buffers":[{"byteLength":%d%s}]`, len(d.buffer), buffer)
	for _, name := range slices.Sorted(maps.Keys(d.arrays)) {
		text += fmt.Sprintf(",\n%q:[%s]", name, strings.Join(d.arrays[name], ","))
	}
	return text + "}"
}

func (d *document) gltf() string {
	return d.json(`,"uri":"data:application/octet-stream;base64,` + base64.StdEncoding.EncodeToString([]byte(d.buffer)) + `"`)
}

func (d *document) glb() string { return glb(d.json(""), d.buffer) }

func glb(text, buffer string) string {
	text += strings.Repeat(" ", -len(text)&3)
	body := little(uint32(len(text))) + "JSON" + text + little(uint32(len(buffer))) + "BIN\x00" + buffer
	return "glTF" + little(uint32(2), uint32(12+len(body))) + body
}

// sparseDocument moves the triangle's second corner to (4, 0, 0).
func sparseDocument() *document {
	d := newDocument()
	return d.mesh(`"attributes":{"POSITION":%d}`, d.add("accessors", `{"bufferView":0,"type":"VEC3","componentType":5126,"count":3,
		"sparse":{"count":1,"indices":{"bufferView":%d,"componentType":5121},"values":{"bufferView":%d}}}`,
		d.view("\x01", 0), d.view(little([]float32{4, 0, 0}), 0)))
}

// skinnedDocument has a joint at x = 3 that was bound at x = 1, and a mesh node that must not count.
func skinnedDocument() *document {
	d := newDocument()
	d.mesh(`"attributes":{"POSITION":0,"JOINTS_0":%d,"WEIGHTS_0":%d}`,
		d.accessor("VEC4", 5121, 3, strings.Repeat("\x00", 12), ""), d.floats("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0))
	d.add("skins", `{"joints":[1],"inverseBindMatrices":%d}`, d.floats("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1))
	return d.with("nodes", `{"mesh":0,"skin":0,"scale":[100,100,100]}`, `{"translation":[3,0,0]}`)
}

// instancedDocument has the triangle at z = 1 and, twice the size, at z = 2.
func instancedDocument() *document {
	d := newDocument().triangle().with("extensionsRequired", `"EXT_mesh_gpu_instancing"`)
	d.add("nodes", `{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":%d,"SCALE":%d}}}}`,
		d.floats("VEC3", 0, 0, 1, 0, 0, 2), d.floats("VEC3", 1, 1, 1, 2, 2, 2))
	return d
}
