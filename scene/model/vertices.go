package model

import "slices"

// splitter gives each corner of a part a value, such as a normal, and copies the vertices whose
// corners disagree.
type splitter[T comparable] struct {
	part   *Part
	values []T      // of the vertices that the part began with
	newest []uint32 // for each of those, 1 + its latest copy, or itself; 0 until it has a value
	copies pile[vertexCopy[T]]
}

type vertexCopy[T any] struct {
	source, older uint32 // vertices: the original, and the copy before this one
	value         T
}

func newSplitter[T comparable](p *Part) *splitter[T] {
	return &splitter[T]{part: p, values: make([]T, len(p.Positions)), newest: make([]uint32, len(p.Positions))}
}

// original returns the vertex that a corner had at the start.
func (s *splitter[T]) original(corner uint32) uint32 {
	vertex := s.part.Indices[corner]
	if n := uint32(len(s.values)); vertex >= n {
		return s.copies.at(int(vertex - n)).source
	}
	return vertex
}

// assign sets a corner's value. It is called once for a corner.
func (s *splitter[T]) assign(corner int, value T) {
	// The hub of a fan may have thousands of copies. Missing an old one only costs a vertex.
	const patience = 16
	vertex, n := s.part.Indices[corner], uint32(len(s.values))
	if s.newest[vertex] == 0 {
		s.values[vertex], s.newest[vertex] = value, vertex+1
		return
	}
	if s.values[vertex] == value {
		return
	}
	for tries, other := 0, s.newest[vertex]-1; other >= n && tries < patience; tries++ {
		known := s.copies.at(int(other - n))
		if known.value == value {
			s.part.Indices[corner] = other
			return
		}
		other = known.older
	}
	s.part.Indices[corner] = n + uint32(s.copies.len())
	s.copies.push(vertexCopy[T]{vertex, s.newest[vertex] - 1, value})
	s.newest[vertex] = s.part.Indices[corner] + 1
}

// finish adds the copies to the part, and returns a value for each vertex.
func (s *splitter[T]) finish() []T {
	if s.copies.len() == 0 {
		return s.values
	}
	n, p := len(s.values), s.part
	p.Positions, p.Normals = withCopies(p.Positions, s), withCopies(p.Normals, s)
	p.UVs, p.Colors = withCopies(p.UVs, s), withCopies(p.Colors, s)
	values := withCopies(s.values, s)
	for i := range s.copies.len() {
		values[n+i] = s.copies.at(i).value
	}
	return values
}

func withCopies[A any, T comparable](attribute []A, s *splitter[T]) []A {
	if attribute == nil {
		return nil
	}
	longer := append(make([]A, 0, len(attribute)+s.copies.len()), attribute...)
	for i := range s.copies.len() {
		longer = append(longer, attribute[s.copies.at(i).source])
	}
	return longer
}

// spread turns a value for each corner into one for each vertex.
func spread[T comparable](p *Part, valueAt func(corner int) T) []T {
	s := newSplitter[T](p)
	for corner := range p.Indices {
		s.assign(corner, valueAt(corner))
	}
	return s.finish()
}

// renumberer numbers the vertices that some triangles use, in time that does not depend on how
// many others there are. Between calls it is all zeros.
type renumberer []uint32

// renumber rewrites indices, which are under count, and returns the old number of each new one.
func (r *renumberer) renumber(indices []uint32, count int) []uint32 {
	if len(*r) < count {
		*r = make(renumberer, max(count, 2*len(*r)))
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

// extract returns a part of the given triangles of p, with only the vertices that they use.
func (r *renumberer) extract(p *Part, indices []uint32) *Part {
	if len(indices) == len(p.Indices) && usesAll(indices, len(p.Positions)) {
		return p
	}
	used := r.renumber(indices, len(p.Positions))
	return &Part{
		Positions: pick(p.Positions, used), Normals: pick(p.Normals, used),
		UVs: pick(p.UVs, used), Colors: pick(p.Colors, used), Indices: indices,
	}
}

func usesAll(indices []uint32, count int) bool {
	used := make([]bool, count)
	for _, i := range indices {
		used[i] = true
	}
	return !slices.Contains(used, false)
}

func pick[T any](attribute []T, vertices []uint32) []T {
	if attribute == nil {
		return nil
	}
	return collect(vertices, func(vertex uint32) T { return attribute[vertex] })
}

func collect[T any](vertices []uint32, valueAt func(vertex uint32) T) []T {
	values := make([]T, len(vertices))
	for i, vertex := range vertices {
		values[i] = valueAt(vertex)
	}
	return values
}
