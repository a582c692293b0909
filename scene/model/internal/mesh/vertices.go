package mesh

import (
	"slices"

	"github.com/respawn/respawn/scene/model/internal/chunked"
)

// splitter gives each corner of a mesh a value, such as a normal, and copies the vertices whose
// corners disagree.
type splitter[T comparable] struct {
	mesh   *Mesh
	values []T      // of the vertices that the mesh began with
	newest []uint32 // for each of those, 1 + its latest copy, or itself; 0 until it has a value
	copies chunked.List[vertexCopy[T]]
}

type vertexCopy[T any] struct {
	source, older uint32 // vertices: the original, and the copy before this one
	value         T
}

func newSplitter[T comparable](p *Mesh) *splitter[T] {
	return &splitter[T]{mesh: p, values: make([]T, len(p.Positions)), newest: make([]uint32, len(p.Positions))}
}

// original returns the vertex that a corner had at the start.
func (s *splitter[T]) original(corner uint32) uint32 {
	vertex := s.mesh.Indices[corner]
	if n := uint32(len(s.values)); vertex >= n {
		return s.copies.At(int(vertex - n)).source
	}
	return vertex
}

// assign sets a corner's value. It is called once for a corner.
func (s *splitter[T]) assign(corner int, value T) {
	// The hub of a fan may have thousands of copies. Missing an old one only costs a vertex.
	const patience = 16
	vertex, n := s.mesh.Indices[corner], uint32(len(s.values))
	if s.newest[vertex] == 0 {
		s.values[vertex], s.newest[vertex] = value, vertex+1
		return
	}
	if s.values[vertex] == value {
		return
	}
	for tries, other := 0, s.newest[vertex]-1; other >= n && tries < patience; tries++ {
		known := s.copies.At(int(other - n))
		if known.value == value {
			s.mesh.Indices[corner] = other
			return
		}
		other = known.older
	}
	s.mesh.Indices[corner] = n + uint32(s.copies.Len())
	s.copies.Push(vertexCopy[T]{vertex, s.newest[vertex] - 1, value})
	s.newest[vertex] = s.mesh.Indices[corner] + 1
}

// finish adds the copies to the mesh, and returns a value for each vertex.
func (s *splitter[T]) finish() []T {
	if s.copies.Len() == 0 {
		return s.values
	}
	n, p := len(s.values), s.mesh
	p.Positions, p.Normals = withCopies(p.Positions, s), withCopies(p.Normals, s)
	p.UVs, p.Colors = withCopies(p.UVs, s), withCopies(p.Colors, s)
	p.SecondUVs, p.Tangents = withCopies(p.SecondUVs, s), withCopies(p.Tangents, s)
	values := withCopies(s.values, s)
	for i := range s.copies.Len() {
		values[n+i] = s.copies.At(i).value
	}
	return values
}

func withCopies[A any, T comparable](attribute []A, s *splitter[T]) []A {
	if attribute == nil {
		return nil
	}
	longer := append(make([]A, 0, len(attribute)+s.copies.Len()), attribute...)
	for i := range s.copies.Len() {
		longer = append(longer, attribute[s.copies.At(i).source])
	}
	return longer
}

// PerVertex turns a value for each corner into one for each vertex.
func PerVertex[T comparable](p *Mesh, valueAt func(corner int) T) []T {
	s := newSplitter[T](p)
	for corner := range p.Indices {
		s.assign(corner, valueAt(corner))
	}
	return s.finish()
}

// Renumberer numbers the vertices that some triangles use, in time that does not depend on how
// many others there are. Between calls it is all zeros.
type Renumberer []uint32

// Renumber rewrites indices, which are under count, and returns the old number of each new one.
func (r *Renumberer) Renumber(indices []uint32, count int) []uint32 {
	if len(*r) < count {
		*r = make(Renumberer, max(count, 2*len(*r)))
	}
	numbers, used := *r, make([]uint32, 0, min(count, len(indices)))
	for i, old := range indices {
		if numbers[old] == 0 {
			used = append(used, old)
			numbers[old] = uint32(len(used))
		}
		indices[i] = numbers[old] - 1
	}
	for _, old := range used {
		numbers[old] = 0
	}
	return used
}

// extract returns a mesh of the given triangles of p, with only the vertices that they use.
func (r *Renumberer) extract(p *Mesh, indices []uint32) *Mesh {
	if len(indices) == len(p.Indices) && usesAll(indices, len(p.Positions)) {
		return p
	}
	used := r.Renumber(indices, len(p.Positions))
	return &Mesh{
		Positions: Gather(p.Positions, used), Normals: Gather(p.Normals, used),
		UVs: Gather(p.UVs, used), Colors: Gather(p.Colors, used), Indices: indices,
	}
}

func usesAll(indices []uint32, count int) bool {
	used := make([]bool, count)
	for _, i := range indices {
		used[i] = true
	}
	return !slices.Contains(used, false)
}

// Gather returns an attribute of the vertices, or nil if there is none.
func Gather[T any](attribute []T, vertices []uint32) []T {
	if attribute == nil {
		return nil
	}
	return Collect(vertices, func(vertex uint32) T { return attribute[vertex] })
}

// Collect returns the value of each of the vertices.
func Collect[T any](vertices []uint32, valueAt func(vertex uint32) T) []T {
	values := make([]T, len(vertices))
	for i, vertex := range vertices {
		values[i] = valueAt(vertex)
	}
	return values
}
