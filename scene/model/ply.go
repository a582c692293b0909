package model

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/g3n/engine/math32"
)

// plyReader reads the body of a PLY file.
type plyReader struct {
	*loader
	*scanner
	*plyHeader
	faces
	vertices int64 // as the header counts them

	// The record in hand.
	values             [plyRoles]float64
	polygon, polygonUV []float64

	normals        pile[math32.Vector3]
	uvs, cornerUVs pile[math32.Vector2]
	colors         paint // of vertices
	faceColors     paint
	cornerFaces    pile[uint32] // each corner's index into faceColors
}

func readPLY(l *loader, f *file) error {
	s := newScanner(decodeText(f))
	header, err := readPLYHeader(s)
	if err != nil {
		return s.at(err)
	}
	vertex, face, strips := header.element("vertex"), header.element("face"), header.element("tristrips")
	switch {
	case face.count+strips.count == 0 && vertex.has[plySplat]:
		return noTriangles("Gaussian splats")
	case face.count+strips.count == 0:
		return noTriangles("a point cloud")
	case !vertex.has[plyX] || !vertex.has[plyY] || !vertex.has[plyZ]:
		return damaged("header: the vertices have no x, y and z")
	case !face.has[plyCorners] && !strips.has[plyCorners]:
		return damaged("header: the faces have no list of vertex_indices")
	}
	r := plyReader{loader: l, scanner: s, plyHeader: header, vertices: vertex.count}
	for i := range header.elements {
		e := &header.elements[i]
		use := map[*plyElement]func(*plyElement) error{vertex: r.addVertex, face: r.addFace, strips: r.addStrips}[e]
		if err := r.readElement(e, use); err != nil {
			return err
		}
	}
	if err := r.checkEnd(); err != nil {
		return err
	}
	return r.build()
}

// readElement reads each record of an element and hands it to use, which may be nil.
func (r *plyReader) readElement(e *plyElement, use func(*plyElement) error) error {
	r.values, r.polygon, r.polygonUV = [plyRoles]float64{}, nil, nil
	for i := int64(0); i < e.count && len(e.properties) > 0; i++ {
		err := r.readRecord(e)
		if err == nil && use != nil {
			err = use(e)
		}
		if err != nil {
			if err = fmt.Errorf("%.40s %d of %d: %w", e.name, i+1, e.count, err); r.encoding == plyText {
				err = r.at(err)
			}
			return err
		}
	}
	return nil
}

func (r *plyReader) readRecord(e *plyElement) (err error) {
	if r.line = nil; r.encoding == plyText && !r.moreInFile() {
		return r.cutShort()
	}
	for _, p := range e.properties {
		switch {
		case p.count.size == 0:
			r.values[p.role], err = r.read(p.value)
			if p.role >= plyRed && p.role <= plyBlue && !p.value.float {
				r.values[p.role] /= p.value.fullColor()
			}
		case p.role == plyCorners:
			err = r.readList(p, &r.polygon)
		case p.role == plyCornerUVs:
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
func (t plyType) fullColor() float64 {
	if t.size == 2 {
		return math.MaxUint16
	}
	return math.MaxUint8
}

func (r *plyReader) read(t plyType) (float64, error) {
	if r.encoding == plyText {
		return r.float()
	}
	b := r.take(int(t.size))
	if b == nil {
		return 0, r.cutShort()
	}
	return t.decode(b, r.encoding), nil
}

// readList reads a list into *list, or skips it for nil.
func (r *plyReader) readList(p plyProperty, list *[]float64) error {
	count, err := r.read(p.count)
	if err != nil {
		return err
	}
	if !isIndex(count, maxVertices) {
		return damaged("%g is not the length of a list", count)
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

// isIndex reports whether x is a whole number from 0 and under limit.
func isIndex(x float64, limit int64) bool {
	return x >= 0 && x < float64(limit) && x == float64(int64(x))
}

func (r *plyReader) color() rgb { return rgb(r.values[plyRed:]) }

func (r *plyReader) addVertex(e *plyElement) error {
	v := &r.values
	if e.has[plyNormalX] {
		r.normals.push(vec{v[plyNormalX], v[plyNormalY], v[plyNormalZ]}.unit().narrow())
	}
	if e.has[plyU] && len(r.textureFiles) > 0 {
		r.uvs.push(math32.Vector2{X: float32(v[plyU]), Y: float32(v[plyV])})
	}
	if e.colored() {
		r.colors.add(r.color())
	}
	return r.addPosition(vec{v[plyX], v[plyY], v[plyZ]})
}

func (r *plyReader) addFace(e *plyElement) error {
	sides := len(r.polygon)
	if sides < 3 {
		r.warn(thinFaces)
		return nil
	}
	if err := checkSides(sides); err != nil {
		return err
	}
	for i, index := range r.polygon {
		if len(r.polygonUV) == 2*sides && len(r.textureFiles) > 0 {
			r.cornerUVs.set(r.corners.len(), math32.Vector2{X: float32(r.polygonUV[2*i]), Y: float32(r.polygonUV[2*i+1])})
		}
		if e.colored() {
			r.cornerFaces.set(r.corners.len(), uint32(r.faceColors.len()))
		}
		if err := r.addCorner(index); err != nil {
			return err
		}
	}
	if e.colored() {
		r.faceColors.add(r.color())
	}
	return r.endFace(sides, r.style())
}

func (r *plyReader) addCorner(index float64) error {
	if !isIndex(index, r.vertices) {
		return damaged("it uses vertex %g, but the %d vertices are numbered from 0", index, r.vertices)
	}
	r.corners.push(uint32(index))
	return nil
}

// style picks the face's surface: that of its texture, or the plain one after them.
func (r *plyReader) style() style {
	if number := r.values[plyTexture]; isIndex(number, int64(len(r.textureFiles))) {
		return style{surface: uint32(number)}
	}
	return style{surface: uint32(len(r.textureFiles))}
}

// addStrips adds triangle strips, each ended by -1, as the Stanford scans have them.
func (r *plyReader) addStrips(*plyElement) error {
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
		if err := r.endFace(3, r.style()); err != nil {
			return err
		}
	}
	return nil
}

// checkEnd reports data that the header does not count.
func (r *plyReader) checkEnd() error {
	const padding = 4 // bytes; some writers end a binary file with a line ending
	if r.line = nil; r.encoding == plyText && r.moreInFile() && strings.ContainsRune("+-.0123456789", rune(r.line[0])) {
		return r.at(damaged("there is more data than the header counts"))
	}
	if r.encoding != plyText && r.take(padding+1) != nil {
		r.warn("the file goes on after the data that its header counts")
	}
	if r.triangles == 0 {
		return noTriangles("only points or lines")
	}
	return r.finish(r.loader)
}

func (r *plyReader) build() error {
	var surfaces []surface
	for _, name := range r.textureFiles {
		image, err := r.textureFile(r.home, strings.Trim(name, `"`))
		if err != nil {
			return err
		}
		s := plainSurface()
		s.Texture.Image = image
		surfaces = append(surfaces, s)
	}
	p := r.polygons()
	p.Normals, p.UVs, p.Colors = r.normals.drain(), r.uvs.drain(), r.colors.bytes(len(p.Positions))
	if r.cornerUVs.len() > 0 {
		p.UVs = spread(p, r.cornerUVs.get)
	}
	// MeshLab writes both kinds of colour, of which one is usually a single default.
	if r.faceColors.len() > 0 && !varies(p.Colors) {
		colors := r.faceColors.bytes(r.faceColors.len())
		if p.Colors == nil || varies(colors) {
			p.Colors = spread(p, func(corner int) [4]uint8 { return colors[r.cornerFaces.get(corner)] })
		}
	}
	return r.addFaces(&r.faces, p, append(surfaces, plainSurface()))
}
