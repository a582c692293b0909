package model

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/g3n/engine/math32"
)

// objReader reads a Wavefront OBJ file.
type objReader struct {
	*loader
	*scanner
	faces

	uvs     pile[math32.Vector2]
	normals pile[math32.Vector3]
	colors  paint
	// For each corner, 1 + an index into uvs or normals. 0, or the end of the pile, is none.
	cornerUVs, cornerNormals pile[uint32]
	highest                  [3]objReference // of positions, uvs and normals; a face may come first

	face      [][3]uint32 // the corners of the face in hand
	style     style
	materials []string          // by surface; the first is for faces that name none
	surfaces  map[string]uint32 // the inverse
	libraries []string          // what follows each mtllib
	curves    bool              // the file has free-form geometry
}

// objReference is an index, counted from 1, and the line that holds it.
type objReference struct {
	index int64
	line  int
}

func objListName(list int) string { return [...]string{"vertex", "texture coordinate", "normal"}[list] }

func readOBJ(l *loader, f *file) error {
	r := objReader{loader: l, scanner: newScanner(decodeText(f)), materials: []string{""}}
	for r.nextStatement() {
		if err := r.statement(); err != nil {
			return r.at(err)
		}
	}
	if err := r.finish(l); err != nil {
		return err
	}
	if err := r.check(); err != nil {
		return err
	}
	surfaces, err := l.objSurfaces(r.libraries, r.materials)
	if err != nil {
		return err
	}
	p := r.polygons()
	p.Colors = r.colors.bytes(len(p.Positions))
	if r.normals.len() > 0 {
		p.Normals = spreadIndexed(p, &r.cornerNormals, &r.normals)
	}
	if r.uvs.len() > 0 && slices.ContainsFunc(surfaces, func(s surface) bool { return s.textured() }) {
		p.UVs = spreadIndexed(p, &r.cornerUVs, &r.uvs)
	}
	if err := l.addFaces(&r.faces, p, surfaces); err != nil {
		return err
	}
	l.revealIfInvisible()
	return nil
}

// spreadIndexed is spread for corners that refer to their values. It frees both piles.
func spreadIndexed[T comparable](p *Part, references *pile[uint32], values *pile[T]) []T {
	defer func() { *references, *values = pile[uint32]{}, pile[T]{} }()
	return spread(p, func(corner int) (value T) {
		if reference := references.get(corner); reference > 0 {
			value = *values.at(int(reference - 1))
		}
		return value
	})
}

func (r *objReader) statement() (err error) {
	var numbers [3]float64
	switch keyword := r.keyword(); string(keyword) {
	case "v":
		return r.readVertex()
	case "f":
		return r.readFace()
	case "vt":
		_, err = r.floats(numbers[:2], 1)
		r.uvs.push(math32.Vector2{X: float32(numbers[0]), Y: float32(numbers[1])})
	case "vn":
		_, err = r.floats(numbers[:], 3)
		r.normals.push(vec{numbers[0], numbers[1], numbers[2]}.unit().narrow())
	case "s":
		r.style.smoothing = objSmoothing(r.keyword())
	case "usemtl":
		name := r.rest()
		r.style.surface, err = cached(&r.surfaces, name, func() (uint32, error) {
			if len(r.materials) > maxMaterials {
				return 0, tooMany("materials", maxMaterials)
			}
			r.materials = append(r.materials, name)
			return uint32(len(r.materials) - 1), nil
		})
	case "mtllib":
		if statement := r.rest(); statement != "" && !slices.Contains(r.libraries, statement) {
			r.libraries = append(r.libraries, statement)
		}
		if len(r.libraries) > maxLibraries {
			return tooMany("material libraries", maxLibraries)
		}
	case "#mrgb":
		r.readPolypaint()
	case "curv", "curv2", "surf":
		r.curves = true
	default: // other statements add no triangles, but this may be a mangled one that would have
		if len(keyword) > 0 && keyword[0] != '#' && slices.ContainsFunc(keyword, func(c byte) bool { return c < '_' || c > 'z' }) {
			r.warn("line %d is left out: %.40q is not a statement", r.number, keyword)
		}
	}
	if r.uvs.len() > maxVertices || r.normals.len() > maxVertices || r.colors.len() > maxVertices {
		return tooMany("vertices", maxVertices)
	}
	return err
}

func objSmoothing(word []byte) smoothing {
	group, length := integer(word)
	if string(word) == "off" || length > 0 && group == 0 {
		return flat
	}
	return firstGroup + smoothing(group&(1<<31-1))
}

// readVertex reads x y z, then w or r g b.
func (r *objReader) readVertex() error {
	var v [7]float64
	n, err := r.floats(v[:], 3)
	if err != nil {
		return err
	}
	p := vec{v[0], v[1], v[2]}
	if n == 4 && v[3] != 0 {
		p = p.scale(1 / v[3])
	}
	if n >= 6 {
		for r.colors.len() < r.positions.len() {
			r.colors.addBlank()
		}
		r.colors.add(rgb(v[3:]))
	}
	return r.addPosition(p)
}

// readPolypaint reads ZBrush's vertex colours: a comment of hexadecimal mask, red, green and blue.
func (r *objReader) readPolypaint() {
	data, _ := hex.AppendDecode(nil, r.word()) // what is not hexadecimal is just a comment
	for ; len(data) >= 4; data = data[4:] {
		r.colors.add(rgb{float64(data[1]), float64(data[2]), float64(data[3])}.times(1.0 / 255))
	}
}

func (r *objReader) readFace() error {
	r.face = r.face[:0]
	for r.more() {
		corner, err := r.readCorner()
		if err != nil {
			return err
		}
		r.face = append(r.face, corner)
		if err := checkSides(len(r.face)); err != nil {
			return err
		}
	}
	if len(r.face) < 3 {
		if r.unterminated {
			return r.cutShort()
		}
		r.warn(thinFaces)
		return nil
	}
	for _, corner := range r.face {
		if corner[1] != 0 {
			r.cornerUVs.set(r.corners.len(), corner[1])
		}
		if corner[2] != 0 {
			r.cornerNormals.set(r.corners.len(), corner[2])
		}
		r.corners.push(corner[0] - 1)
	}
	return r.endFace(len(r.face), r.style)
}

// readCorner reads position/uv/normal as indices counted from 1, with 0 for none.
func (r *objReader) readCorner() (corner [3]uint32, err error) {
	text := r.line
	for list := range corner {
		index, length := integer(text)
		text = text[length:]
		if index < 0 {
			count := r.listLengths()[list]
			if count+index < 0 && (list == 0 || count > 0) {
				return corner, damaged("a face uses %s %d, but only %d come before it", objListName(list), index, count)
			}
			index = max(count+index+1, 0)
		}
		if index > r.highest[list].index {
			r.highest[list] = objReference{index, r.number}
		}
		corner[list] = uint32(min(index, maxVertices+1))
		if len(text) == 0 || text[0] != '/' {
			break
		}
		text = text[1:]
	}
	if corner[0] == 0 || len(text) > 0 && text[0] > ' ' && text[0] != '#' {
		return corner, damaged("%.40q is not a face's corner, such as 1/2/3 with indices from 1", r.word())
	}
	r.line = text
	return corner, nil
}

func (r *objReader) listLengths() [3]int64 {
	return [3]int64{int64(r.positions.len()), int64(r.uvs.len()), int64(r.normals.len())}
}

// check reports what can be known only at the end of the file.
func (r *objReader) check() error {
	switch {
	case r.triangles > 0 && r.curves:
		r.warn("free-form curves and surfaces are left out; export them as a mesh")
	case r.curves:
		return noTriangles("only free-form curves or surfaces")
	case r.triangles == 0 && r.positions.len() > 0:
		return noTriangles("only points or lines")
	case r.triangles == 0:
		return noTriangles("no vertices or faces")
	}
	for list, count := range r.listLengths() {
		// Tools that strip all normals or texture coordinates leave the references to them.
		if highest := r.highest[list]; highest.index > count && (list == 0 || count > 0) {
			err := damaged("a face uses %s %d, but there are only %d", objListName(list), highest.index, count)
			return fmt.Errorf("line %d: %w", highest.line, err)
		}
	}
	return nil
}

// revealIfInvisible undoes "d 0" throughout a model, by which some exporters mean opaque.
func (l *loader) revealIfInvisible() {
	if slices.ContainsFunc(l.pieces, func(p piece) bool { return p.part.Material.Color.A > 0 }) {
		return
	}
	l.warn("every material is wholly transparent (d 0), so all are drawn opaque")
	for _, p := range l.pieces {
		p.part.Material.Color.A, p.part.Material.Alpha = 1, AlphaOpaque
	}
}
