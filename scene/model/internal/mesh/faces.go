package mesh

import (
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/chunked"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Faces gathers the polygons of an OBJ, STL or PLY file.
type Faces struct {
	Origin    vec.Vec
	Positions chunked.List[math32.Vector3] // measured from origin
	residues  chunked.List[math32.Vector3] // what rounding took from the positions that are far away
	Corners   chunked.List[uint32]         // indices of positions, face after face
	runs      chunked.List[run]
	Triangles int
}

// run is consecutive faces that are alike.
type run struct {
	faces, sides uint32
	Style
}

// Style is what a face looks like.
type Style struct {
	Surface   uint32
	Smoothing Smoothing
}

// ThinFaces is the warning for a face of one or two corners.
const ThinFaces = "faces with fewer than three corners are left out"

// AddPosition appends a position, which must be finite.
func (f *Faces) AddPosition(p vec.Vec) error {
	switch n := f.Positions.Len(); {
	case !p.Usable():
		return p.Unusable()
	case n == limit.Vertices:
		return limit.Exceeded("vertices", limit.Vertices)
	case p.Far():
		f.residues.Set(n, p.Sub(vec.Widen(p.Narrow())).Narrow())
	}
	f.Positions.Push(p.Narrow())
	return nil
}

// CheckSides returns an error for a face with more corners than the limit.
func CheckSides(sides int) error {
	if sides > limit.Sides {
		return limit.Exceeded("corners in a face", limit.Sides)
	}
	return nil
}

// EndFace makes a face of the last sides corners, of which there are at least three.
func (f *Faces) EndFace(sides int, s Style) error {
	if f.Triangles += sides - 2; f.Triangles > limit.Triangles {
		return limit.Exceeded("triangles", limit.Triangles)
	}
	if n := f.runs.Len(); n > 0 {
		if last := f.runs.At(n - 1); last.sides == uint32(sides) && last.Style == s {
			last.faces++
			return nil
		}
	}
	f.runs.Push(run{1, uint32(sides), s})
	return nil
}

// Polygons returns a mesh whose Indices are still the corners of whole faces. The reader adds
// its vertex attributes to that and hands it to Meshes.
func (f *Faces) Polygons() *Mesh {
	p := &Mesh{Positions: f.Positions.Drain(), Indices: f.Corners.Drain()}
	if f.residues.Len() > 0 {
		f.Origin = vec.OriginNear(vec.Widen(p.Positions[p.Indices[0]])) // an unused vertex may lie anywhere
		for i, position := range p.Positions {
			p.Positions[i] = vec.Widen(position).Sub(f.Origin).Add(vec.Widen(f.residues.Get(i))).Narrow()
		}
	}
	return p
}

// Meshes turns polygons into triangles with normals: a mesh for each surface, or nil for one
// that no face uses. It also reports whether they are closed, so that no back face can be seen.
func (f *Faces) Meshes(p *Mesh, surfaces int) (meshes []*Mesh, closed bool, err error) {
	if err := f.triangulate(p); err != nil {
		return nil, false, err
	}
	p.followNormals()
	points := Weld(p.Positions)
	closed = p.isClosed(points)
	if p.LacksNormals() {
		p.FillNormals(points, f.smoothings())
	}
	var r Renumberer
	meshes = make([]*Mesh, surfaces)
	for i, indices := range f.bySurface(p.Indices, surfaces) {
		if len(indices) == 0 {
			continue
		}
		meshes[i] = r.extract(p, indices)
		if !slices.ContainsFunc(meshes[i].UVs, func(uv math32.Vector2) bool { return uv != math32.Vector2{} }) {
			meshes[i].UVs = nil // only the faces of other surfaces had any
		}
	}
	return meshes, closed, nil
}

func (f *Faces) triangulate(p *Mesh) (err error) {
	if len(p.Indices) == 3*f.Triangles {
		return nil
	}
	var c clipper
	corners := p.Indices
	p.Indices = make([]uint32, 0, 3*f.Triangles)
	for i := range f.runs.Len() {
		r := f.runs.At(i)
		for range r.faces {
			if p.Indices, err = c.appendTriangles(p.Indices, corners[:r.sides], p.Positions); err != nil {
				return err
			}
			corners = corners[r.sides:]
		}
	}
	return nil
}

func (r *run) triangles() int { return int(r.faces) * int(r.sides-2) }

// smoothings returns the way to look up a triangle's smoothing.
func (f *Faces) smoothings() func(triangle uint32) Smoothing {
	all := make([]Smoothing, 0, f.Triangles)
	for i := range f.runs.Len() {
		r := f.runs.At(i)
		for range r.triangles() {
			all = append(all, r.Smoothing)
		}
	}
	return func(triangle uint32) Smoothing { return all[triangle] }
}

// bySurface sorts triangles into a list for each surface.
func (f *Faces) bySurface(indices []uint32, surfaces int) [][]uint32 {
	lists, sizes := make([][]uint32, surfaces), make([]int, surfaces)
	for i := range f.runs.Len() {
		sizes[f.runs.At(i).Surface] += 3 * f.runs.At(i).triangles()
	}
	if only := slices.Index(sizes, len(indices)); only >= 0 {
		lists[only] = indices
		return lists
	}
	for i, size := range sizes {
		lists[i] = make([]uint32, 0, size)
	}
	for i := range f.runs.Len() {
		r := f.runs.At(i)
		n := 3 * r.triangles()
		lists[r.Surface], indices = append(lists[r.Surface], indices[:n]...), indices[n:]
	}
	return lists
}
