package model

import (
	"slices"

	"github.com/g3n/engine/math32"
)

// faces gathers the polygons of an OBJ, STL or PLY file.
type faces struct {
	origin    vec
	positions pile[math32.Vector3] // measured from origin
	residues  pile[math32.Vector3] // what rounding took from the positions that are far away
	corners   pile[uint32]         // indices of positions, face after face
	runs      pile[run]
	triangles int
}

// run is consecutive faces that are alike.
type run struct {
	faces, sides uint32
	style
}

type style struct {
	surface   uint32
	smoothing smoothing
}

const thinFaces = "faces with fewer than three corners are left out"

func (f *faces) addPosition(p vec) error {
	switch n := f.positions.len(); {
	case !p.usable():
		return p.unusable()
	case n == maxVertices:
		return tooMany("vertices", maxVertices)
	case p.far():
		f.residues.set(n, p.sub(widen(p.narrow())).narrow())
	}
	f.positions.push(p.narrow())
	return nil
}

func checkSides(sides int) error {
	if sides > maxSides {
		return tooMany("corners in a face", maxSides)
	}
	return nil
}

// endFace makes a face of the last sides corners, of which there are at least three.
func (f *faces) endFace(sides int, s style) error {
	if f.triangles += sides - 2; f.triangles > maxTriangles {
		return tooMany("triangles", maxTriangles)
	}
	if n := f.runs.len(); n > 0 {
		if last := f.runs.at(n - 1); last.sides == uint32(sides) && last.style == s {
			last.faces++
			return nil
		}
	}
	f.runs.push(run{1, uint32(sides), s})
	return nil
}

// polygons returns a part whose Indices are still the corners of whole faces. The reader adds
// its vertex attributes to that and hands it to addFaces.
func (f *faces) polygons() *Part {
	p := &Part{Positions: f.positions.drain(), Indices: f.corners.drain()}
	if f.residues.len() > 0 {
		f.origin = originNear(widen(p.Positions[p.Indices[0]])) // an unused vertex may lie anywhere
		for i, position := range p.Positions {
			p.Positions[i] = widen(position).sub(f.origin).add(widen(f.residues.get(i))).narrow()
		}
	}
	return p
}

// addFaces turns polygons into finished pieces, one for each surface that is used.
func (l *loader) addFaces(f *faces, p *Part, surfaces []surface) error {
	if err := f.triangulate(p); err != nil {
		return err
	}
	p.followNormals()
	points := weld(p.Positions)
	// These formats have no notion of a back face, and the tools that write them draw both sides.
	holed := slices.ContainsFunc(surfaces, func(s surface) bool { return s.Alpha == AlphaMask })
	doubleSided := holed || !p.hidesItsBack(points)
	if p.lacksNormals() {
		p.fillNormals(points, f.smoothings())
	}
	l.origin = f.origin
	var r renumberer
	for i, indices := range f.bySurface(p.Indices, len(surfaces)) {
		if len(indices) == 0 {
			continue
		}
		part := r.extract(p, indices)
		if !slices.ContainsFunc(part.UVs, func(uv math32.Vector2) bool { return uv != math32.Vector2{} }) {
			part.UVs = nil // only the faces of other surfaces had any
		}
		l.dress(part, &surfaces[i])
		part.Material.DoubleSided = doubleSided
		if part.Material.Texture.Image != nil {
			part.Colors = nil // a scanner writes its colours both ways, and their product is too dark
		}
		l.pieces = append(l.pieces, piece{part, identity()})
	}
	return nil
}

func (f *faces) triangulate(p *Part) (err error) {
	if len(p.Indices) == 3*f.triangles {
		return nil
	}
	var c clipper
	corners := p.Indices
	p.Indices = make([]uint32, 0, 3*f.triangles)
	for i := range f.runs.len() {
		r := f.runs.at(i)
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
func (f *faces) smoothings() func(triangle uint32) smoothing {
	all := make([]smoothing, 0, f.triangles)
	for i := range f.runs.len() {
		r := f.runs.at(i)
		for range r.triangles() {
			all = append(all, r.smoothing)
		}
	}
	return func(triangle uint32) smoothing { return all[triangle] }
}

// bySurface sorts triangles into a list for each surface.
func (f *faces) bySurface(indices []uint32, surfaces int) [][]uint32 {
	lists, sizes := make([][]uint32, surfaces), make([]int, surfaces)
	for i := range f.runs.len() {
		sizes[f.runs.at(i).surface] += 3 * f.runs.at(i).triangles()
	}
	if only := slices.Index(sizes, len(indices)); only >= 0 {
		lists[only] = indices
		return lists
	}
	for i, size := range sizes {
		lists[i] = make([]uint32, 0, size)
	}
	for i := range f.runs.len() {
		r := f.runs.at(i)
		n := 3 * r.triangles()
		lists[r.surface], indices = append(lists[r.surface], indices[:n]...), indices[n:]
	}
	return lists
}

// plainSurface returns the surface of faces without a material. In OBJ and PLY, v runs upwards.
func plainSurface() surface { return surface{plain(), uvMap{{1, 0, 0}, {0, -1, 1}}} }
