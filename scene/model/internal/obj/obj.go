// Package obj reads Wavefront OBJ files and their MTL libraries.
package obj

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/chunked"
	"github.com/respawn/respawn/scene/model/internal/files"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/memo"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/rgb"
	"github.com/respawn/respawn/scene/model/internal/text"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// reader reads a Wavefront OBJ file.
type reader struct {
	*asset.Builder
	*text.Scanner
	mesh.Faces

	uvs     chunked.List[math32.Vector2]
	normals chunked.List[math32.Vector3]
	colors  rgb.List
	// For each corner, 1 + an index into uvs or normals. 0, or the end of the list, is none.
	cornerUVs, cornerNormals chunked.List[uint32]
	highest                  [3]reference // of positions, uvs and normals; a face may come first

	face      [][3]uint32 // the corners of the face in hand
	style     mesh.Style
	materials []string                 // by surface; the first is for faces that name none
	surfaces  memo.Map[string, uint32] // the inverse
	libraries []string                 // what follows each mtllib
	grouping  grouping
	curves    bool // the file has free-form geometry
}

// reference is an index, counted from 1, and the line that holds it.
type reference struct {
	index int64
	line  int
}

func listName(list int) string { return [...]string{"vertex", "texture coordinate", "normal"}[list] }

// Read adds the faces of an OBJ file to b.
func Read(b *asset.Builder, f *files.File) error {
	r := reader{Builder: b, Scanner: text.NewScanner(text.Decode(f)), materials: []string{""}}
	r.grouping.nodeOf = map[nodeName]int{}
	for r.NextStatement() {
		if err := r.statement(); err != nil {
			return r.At(err)
		}
	}
	if err := r.Finish(&b.Log); err != nil {
		return err
	}
	if err := r.check(); err != nil {
		return err
	}
	if err := r.choose(); err != nil {
		return err
	}
	surfaces, err := readSurfaces(b, r.libraries, r.materials)
	if err != nil {
		return err
	}
	p := r.Polygons()
	p.Colors = r.colors.Bytes(len(p.Positions))
	if r.normals.Len() > 0 {
		p.Normals = perVertexIndexed(p, &r.cornerNormals, &r.normals)
	}
	if r.uvs.Len() > 0 && slices.ContainsFunc(surfaces, func(s asset.Surface) bool { return s.Textured() }) {
		p.UVs = perVertexIndexed(p, &r.cornerUVs, &r.uvs)
	}
	parts, err := b.FaceParts(&r.Faces, p, surfaces)
	if err != nil {
		return err
	}
	r.revealIfInvisible(parts)
	for _, part := range parts {
		b.Add(part, vec.Identity())
	}
	return nil
}

// perVertexIndexed is mesh.PerVertex for corners that refer to their values. It frees both lists.
func perVertexIndexed[T comparable](p *mesh.Mesh, references *chunked.List[uint32], values *chunked.List[T]) []T {
	defer func() { *references, *values = chunked.List[uint32]{}, chunked.List[T]{} }()
	return mesh.PerVertex(p, func(corner int) (value T) {
		if reference := references.Get(corner); reference > 0 {
			value = *values.At(int(reference - 1))
		}
		return value
	})
}

func (r *reader) statement() (err error) {
	var numbers [3]float64
	switch keyword := r.Keyword(); string(keyword) {
	case "v":
		return r.readVertex()
	case "f":
		return r.readFace()
	case "vt":
		_, err = r.Floats(numbers[:2], 1)
		r.uvs.Push(math32.Vector2{X: float32(numbers[0]), Y: float32(numbers[1])})
	case "vn":
		_, err = r.Floats(numbers[:], 3)
		r.normals.Push(vec.Vec{X: numbers[0], Y: numbers[1], Z: numbers[2]}.Unit().Narrow())
	case "s":
		r.style.Smoothing = smoothingGroup(r.Keyword())
	case "o":
		r.grouping.beginObject(r.Rest())
	case "g":
		r.grouping.beginGroup(r.Rest())
	case "usemtl":
		name := r.Rest()
		r.style.Surface, err = r.surfaces.Get(name, func() (uint32, error) {
			if len(r.materials) > limit.Materials {
				return 0, limit.Exceeded("materials", limit.Materials)
			}
			r.materials = append(r.materials, name)
			return uint32(len(r.materials) - 1), nil
		})
	case "mtllib":
		if statement := r.Rest(); statement != "" && !slices.Contains(r.libraries, statement) {
			r.libraries = append(r.libraries, statement)
		}
		if len(r.libraries) > limit.Libraries {
			return limit.Exceeded("material libraries", limit.Libraries)
		}
	case "#mrgb":
		r.readPolypaint()
	case "curv", "curv2", "surf":
		r.curves = true
	default:
		r.skipStatement(keyword)
	}
	if r.uvs.Len() > limit.Vertices || r.normals.Len() > limit.Vertices || r.colors.Len() > limit.Vertices {
		return limit.Exceeded("vertices", limit.Vertices)
	}
	return err
}

// skipStatement accounts for a statement that adds no triangles, or a mangled one that would have.
func (r *reader) skipStatement(keyword []byte) {
	switch string(keyword) {
	case "":
	case "vp", "cstype", "deg", "bmat", "step", "parm", "trim", "hole", "scrv", "sp", "end", "con", "mg", "ctech", "stech": // parts of curves
	case "p", "l":
		r.Ignore(report.PointsAndLines)
	default:
		if keyword[0] == '#' {
			return
		}
		if slices.ContainsFunc(keyword, func(c byte) bool { return c < '_' || c > 'z' }) {
			r.Warn("line %d is left out: %.40q is not a statement", r.Number, keyword)
		} else {
			r.Ignore(fmt.Sprintf("the OBJ statement %.40s", keyword))
		}
	}
}

func smoothingGroup(word []byte) mesh.Smoothing {
	group, length := text.Integer(word)
	if string(word) == "off" || length > 0 && group == 0 {
		return mesh.Flat
	}
	return mesh.FirstGroup + mesh.Smoothing(group&(1<<31-1))
}

// readVertex reads x y z, then w or r g b.
func (r *reader) readVertex() error {
	var v [7]float64
	n, err := r.Floats(v[:], 3)
	if err != nil {
		return err
	}
	p := vec.Vec{X: v[0], Y: v[1], Z: v[2]}
	if n == 4 && v[3] != 0 {
		p = p.Scale(1 / v[3])
	}
	if n >= 6 {
		for r.colors.Len() < r.Positions.Len() {
			r.colors.AddBlank()
		}
		r.colors.Add(rgb.Color(v[3:]))
		r.IgnoreIf(n == 7 && v[6] < 1, "vertex alpha")
	}
	return r.AddPosition(p)
}

// readPolypaint reads ZBrush's vertex colours: a comment of hexadecimal mask, red, green and blue.
func (r *reader) readPolypaint() {
	data, _ := hex.AppendDecode(nil, r.Word()) // what is not hexadecimal is just a comment
	for ; len(data) >= 4; data = data[4:] {
		r.colors.Add(rgb.Color{float64(data[1]), float64(data[2]), float64(data[3])}.Times(1.0 / 255))
	}
}

func (r *reader) readFace() error {
	r.face = r.face[:0]
	for r.More() {
		corner, err := r.readCorner()
		if err != nil {
			return err
		}
		r.face = append(r.face, corner)
		if err := mesh.CheckSides(len(r.face)); err != nil {
			return err
		}
	}
	if len(r.face) < 3 {
		if r.Unterminated {
			return r.CutShort()
		}
		r.Warn(mesh.ThinFaces)
		return nil
	}
	r.countFace(len(r.face))
	for _, corner := range r.face {
		if corner[1] != 0 {
			r.cornerUVs.Set(r.Corners.Len(), corner[1])
		}
		if corner[2] != 0 {
			r.cornerNormals.Set(r.Corners.Len(), corner[2])
		}
		r.Corners.Push(corner[0] - 1)
	}
	return r.EndFace(len(r.face), r.style)
}

// readCorner reads position/uv/normal as indices counted from 1, with 0 for none.
func (r *reader) readCorner() (corner [3]uint32, err error) {
	rest := r.Line
	for list := range corner {
		index, length := text.Integer(rest)
		rest = rest[length:]
		if index < 0 {
			count := r.listLengths()[list]
			if count+index < 0 && (list == 0 || count > 0) {
				return corner, report.Damaged("a face uses %s %d, but only %d come before it", listName(list), index, count)
			}
			index = max(count+index+1, 0)
		}
		if index > r.highest[list].index {
			r.highest[list] = reference{index, r.Number}
		}
		corner[list] = uint32(min(index, limit.Vertices+1))
		if len(rest) == 0 || rest[0] != '/' {
			break
		}
		rest = rest[1:]
	}
	if corner[0] == 0 || len(rest) > 0 && rest[0] > ' ' && rest[0] != '#' {
		return corner, report.Damaged("%.40q is not a face's corner, such as 1/2/3 with indices from 1", r.Word())
	}
	r.Line = rest
	return corner, nil
}

func (r *reader) listLengths() [3]int64 {
	return [3]int64{int64(r.Positions.Len()), int64(r.uvs.Len()), int64(r.normals.Len())}
}

// check reports what can be known only at the end of the file.
func (r *reader) check() error {
	switch {
	case r.Triangles > 0 && r.curves:
		r.IgnoreAndWarn("free-form curves and surfaces", "free-form curves and surfaces are left out; export them as a mesh")
	case r.curves:
		return report.NoTriangles("only free-form curves or surfaces")
	case r.Triangles == 0 && r.Positions.Len() > 0:
		return report.NoTriangles("only points or lines")
	case r.Triangles == 0:
		return report.NoTriangles("no vertices or faces")
	}
	for list, count := range r.listLengths() {
		// Tools that strip all normals or texture coordinates leave the references to them.
		if highest := r.highest[list]; highest.index > count && (list == 0 || count > 0) {
			err := report.Damaged("a face uses %s %d, but there are only %d", listName(list), highest.index, count)
			return fmt.Errorf("line %d: %w", highest.line, err)
		}
	}
	return nil
}

// revealIfInvisible undoes "d 0" throughout a model, by which some exporters mean opaque.
func (r *reader) revealIfInvisible(parts []*asset.Part) {
	if slices.ContainsFunc(parts, func(p *asset.Part) bool { return p.Material.Color.A > 0 }) {
		return
	}
	r.Warn("every material is wholly transparent (d 0), so all are drawn opaque")
	for _, p := range parts {
		p.Material.Color.A, p.Material.Alpha = 1, asset.AlphaOpaque
	}
}
