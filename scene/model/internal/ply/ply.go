// Package ply reads text and binary PLY files.
package ply

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/chunked"
	"github.com/respawn/respawn/scene/model/internal/files"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/rgb"
	"github.com/respawn/respawn/scene/model/internal/text"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// reader reads the body of a PLY file.
type reader struct {
	*asset.Builder
	*text.Scanner
	*header
	mesh.Faces
	vertices int64 // as the header counts them

	// The record in hand.
	values             [roles]float64
	polygon, polygonUV []float64

	normals        chunked.List[math32.Vector3]
	uvs, cornerUVs chunked.List[math32.Vector2]
	colors         rgb.List // of vertices
	faceColors     rgb.List
	cornerFaces    chunked.List[uint32] // each corner's index into faceColors
}

// Read adds the faces of a PLY file to b.
func Read(b *asset.Builder, f *files.File) error {
	s := text.NewScanner(text.Decode(f))
	header, err := readHeader(s)
	if err != nil {
		return s.At(err)
	}
	vertex, face, strips := header.element("vertex"), header.element("face"), header.element("tristrips")
	switch {
	case face.count+strips.count == 0 && vertex.has[roleSplat]:
		return report.NoTriangles("Gaussian splats")
	case face.count+strips.count == 0:
		return report.NoTriangles("a point cloud")
	case !vertex.has[roleX] || !vertex.has[roleY] || !vertex.has[roleZ]:
		return report.Damaged("header: the vertices have no x, y and z")
	case !face.has[roleCorners] && !strips.has[roleCorners]:
		return report.Damaged("header: the faces have no list of vertex_indices")
	}
	r := reader{Builder: b, Scanner: s, header: header, vertices: vertex.count}
	for i := range header.elements {
		e := &header.elements[i]
		use := map[*element]func(*element) error{vertex: r.addVertex, face: r.addFace, strips: r.addStrips}[e]
		r.ignoreRest(e, use != nil)
		if err := r.readElement(e, use); err != nil {
			return err
		}
	}
	if err := r.checkEnd(); err != nil {
		return err
	}
	return r.build()
}

// ignoreRest lists an element that is not used, or else its properties that are not.
func (r *reader) ignoreRest(e *element, used bool) {
	switch {
	case e.count == 0:
	case e.name == "edge":
		r.Ignore(report.PointsAndLines)
	case !used:
		r.Ignore(fmt.Sprintf("the PLY element %.40s", e.name))
	default:
		for _, p := range e.properties {
			r.IgnoreIf(p.role == roleUnused || p.role == roleSplat, fmt.Sprintf("the %s property %.40s", e.name, p.name))
		}
	}
}

// readElement reads each record of an element and hands it to use, which may be nil.
func (r *reader) readElement(e *element, use func(*element) error) error {
	r.values, r.polygon, r.polygonUV = [roles]float64{}, nil, nil
	for i := int64(0); i < e.count && len(e.properties) > 0; i++ {
		err := r.readRecord(e)
		if err == nil && use != nil {
			err = use(e)
		}
		if err != nil {
			if err = fmt.Errorf("%.40s %d of %d: %w", e.name, i+1, e.count, err); r.encoding == ascii {
				err = r.At(err)
			}
			return err
		}
	}
	return nil
}

func (r *reader) readRecord(e *element) (err error) {
	if r.Line = nil; r.encoding == ascii && !r.MoreInFile() {
		return r.CutShort()
	}
	for i := range e.properties {
		p := &e.properties[i]
		switch {
		case p.count.size == 0:
			r.values[p.role], err = r.read(p.value)
			if p.role >= roleRed && p.role <= roleAlpha && !p.value.float {
				r.values[p.role] /= p.value.fullColor()
			}
		case p.role == roleCorners:
			err = r.readList(p, &r.polygon)
		case p.role == roleCornerUVs:
			err = r.readList(p, &r.polygonUV)
		default:
			err = r.readList(p, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fullColor returns the value of a channel at its brightest. Colours in an int run to 255 too.
func (t numberType) fullColor() float64 {
	if t.size == 2 {
		return math.MaxUint16
	}
	return math.MaxUint8
}

func (r *reader) read(t numberType) (float64, error) {
	if r.encoding == ascii {
		return r.Float()
	}
	b := r.Take(int(t.size))
	if b == nil {
		return 0, r.CutShort()
	}
	return t.decode(b, r.encoding), nil
}

// readList reads a list into *list, or skips it for nil.
func (r *reader) readList(p *property, list *[]float64) error {
	count, err := r.read(p.count)
	if err != nil {
		return err
	}
	if !limit.IsIndex(count, limit.Vertices) {
		return report.Damaged("%g is not the length of a list", count)
	}
	if list != nil {
		*list = (*list)[:0]
	}
	for range int(count) {
		value, err := r.read(p.value)
		if err != nil {
			return err
		}
		if list != nil {
			if len(*list) == cap(*list) { // one strip may hold the whole mesh, and append grows slowly
				*list = slices.Grow(*list, len(*list))
			}
			*list = append(*list, value)
		}
	}
	return nil
}

func (r *reader) color(e *element) rgb.Color {
	// Some exporters write 0 throughout, and others 255, to mean opaque.
	r.IgnoreIf(e.has[roleAlpha] && r.values[roleAlpha] > 0 && r.values[roleAlpha] < 1, "vertex alpha")
	return rgb.Color(r.values[roleRed:])
}

func (r *reader) addVertex(e *element) error {
	v := &r.values
	if e.has[roleNormalX] {
		r.normals.Push(vec.Vec{X: v[roleNormalX], Y: v[roleNormalY], Z: v[roleNormalZ]}.Unit().Narrow())
	}
	if e.has[roleU] && len(r.textureFiles) > 0 {
		r.uvs.Push(math32.Vector2{X: float32(v[roleU]), Y: float32(v[roleV])})
	}
	if e.colored() {
		r.colors.Add(r.color(e))
	}
	return r.AddPosition(vec.Vec{X: v[roleX], Y: v[roleY], Z: v[roleZ]})
}

func (r *reader) addFace(e *element) error {
	sides := len(r.polygon)
	if sides < 3 {
		r.Warn(mesh.ThinFaces)
		return nil
	}
	if err := mesh.CheckSides(sides); err != nil {
		return err
	}
	for i, index := range r.polygon {
		if len(r.polygonUV) == 2*sides && len(r.textureFiles) > 0 {
			r.cornerUVs.Set(r.Corners.Len(), math32.Vector2{X: float32(r.polygonUV[2*i]), Y: float32(r.polygonUV[2*i+1])})
		}
		if e.colored() {
			r.cornerFaces.Set(r.Corners.Len(), uint32(r.faceColors.Len()))
		}
		if err := r.addCorner(index); err != nil {
			return err
		}
	}
	if e.colored() {
		r.faceColors.Add(r.color(e))
	}
	return r.EndFace(sides, r.style())
}

func (r *reader) addCorner(index float64) error {
	if !limit.IsIndex(index, r.vertices) {
		return report.Damaged("it uses vertex %g, but the %d vertices are numbered from 0", index, r.vertices)
	}
	r.Corners.Push(uint32(index))
	return nil
}

// style picks the face's surface: that of its texture, or the plain one after them.
func (r *reader) style() mesh.Style {
	if number := r.values[roleTexture]; limit.IsIndex(number, int64(len(r.textureFiles))) {
		return mesh.Style{Surface: uint32(number)}
	}
	return mesh.Style{Surface: uint32(len(r.textureFiles))}
}

// addStrips adds triangle strips, each ended by -1, as the Stanford scans have them.
func (r *reader) addStrips(*element) error {
	start := 0
	for i, index := range r.polygon {
		if index == -1 {
			start = i + 1
		}
		if i-start < 2 {
			continue
		}
		odd := (i - start) % 2
		for _, corner := range [...]float64{r.polygon[i-2+odd], r.polygon[i-1-odd], index} {
			if err := r.addCorner(corner); err != nil {
				return err
			}
		}
		if err := r.EndFace(3, r.style()); err != nil {
			return err
		}
	}
	return nil
}

// checkEnd reports data that the header does not count.
func (r *reader) checkEnd() error {
	const padding = 4 // bytes; some writers end a binary file with a line ending
	if r.Line = nil; r.encoding == ascii && r.MoreInFile() && strings.ContainsRune("+-.0123456789", rune(r.Line[0])) {
		return r.At(report.Damaged("there is more data than the header counts"))
	}
	if r.encoding != ascii && r.Take(padding+1) != nil {
		r.Warn("the file goes on after the data that its header counts")
	}
	if r.Triangles == 0 {
		return report.NoTriangles("only points or lines")
	}
	return r.Finish(&r.Log)
}

func (r *reader) build() error {
	var surfaces []asset.Surface
	for _, name := range r.textureFiles {
		image, err := r.Images.TextureFile(r.Files.Home, strings.Trim(name, `"`))
		if err != nil {
			return err
		}
		s := asset.PlainSurface()
		s.Texture.Image = image
		surfaces = append(surfaces, s)
	}
	p := r.Polygons()
	p.Normals, p.UVs, p.Colors = r.normals.Drain(), r.uvs.Drain(), r.colors.Bytes(len(p.Positions))
	if r.cornerUVs.Len() > 0 {
		p.UVs = mesh.PerVertex(p, r.cornerUVs.Get)
	}
	// MeshLab writes both kinds of colour, of which one is usually a single default.
	if colors := r.faceColors.Bytes(r.faceColors.Len()); colors != nil {
		if rgb.Varies(p.Colors) {
			r.IgnoreIf(rgb.Varies(colors), "face colours beside vertex colours")
		} else if p.Colors == nil || rgb.Varies(colors) {
			p.Colors = mesh.PerVertex(p, func(corner int) [4]uint8 { return colors[r.cornerFaces.Get(corner)] })
		}
	}
	return r.AddFaces(&r.Faces, p, append(surfaces, asset.PlainSurface()))
}
