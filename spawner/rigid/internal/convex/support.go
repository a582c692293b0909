package convex

import (
	"slices"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// cellsPerSide is the fineness of a hull's table of directions.
const cellsPerSide = 32

// adjacency says how the corners of a hull are joined, so that no search need visit them all.
type adjacency struct {
	neighbours [][]uint8  // by vertex
	faces      [][]uint16 // by vertex: those that it lies in
	// The vertices that are farthest along some direction in each cell, with repeats to make four. If there
	// are more, the last is tooMany.
	summits [2 * cellsPerSide * cellsPerSide][4]uint8
}

const tooMany = maxVertices

// newAdjacency takes the vertices that lie in each face.
func newAdjacency(verts []vec.V, triangles []triangle, inFaces [][]uint8) *adjacency {
	m := &adjacency{neighbours: make([][]uint8, len(verts)), faces: make([][]uint16, len(verts))}
	for _, t := range triangles {
		for i, from := range t.corners {
			m.neighbours[from] = append(m.neighbours[from], t.corners[(i+1)%3])
		}
	}
	for f, corners := range inFaces {
		for _, i := range corners {
			m.faces[i] = append(m.faces[i], uint16(f))
		}
	}
	start, found := triangles[0].corners[0], make([]uint8, 0, maxVertices)
	for i := range m.summits {
		corners, used := cellCorners(i)
		if !used {
			m.summits[i] = [4]uint8{start, start, start, tooMany}
			continue
		}
		start = m.climb(verts, start, corners[0].Add(corners[2]))
		found = m.appendSummits(append(found[:0], start), verts, corners)
		m.summits[i] = [4]uint8{start, start, start, start}
		if copy(m.summits[i][:], found) < len(found) {
			m.summits[i][3] = tooMany
		}
	}
	return m
}

// appendSummits spreads from the vertices found so far to the others that are farthest along some direction
// of a cell. Those of one vertex are what is left when the cell is clipped by each of its edges.
func (m *adjacency) appendSummits(found []uint8, verts []vec.V, corners [4]vec.V) []uint8 {
	var buffers [2][32]vec.V
	for next := 0; next < len(found) && len(found) <= 4; next++ {
		for _, v := range m.neighbours[found[next]] {
			if slices.Contains(found, v) {
				continue
			}
			left := corners[:]
			for k := 0; k < len(m.neighbours[v]) && len(left) > 0; k++ {
				left = clip(buffers[k%2][:], left, vec.V{}, verts[m.neighbours[v][k]].Sub(verts[v]).Unit())
			}
			if len(left) > 0 {
				found = append(found, v)
			}
		}
	}
	return found
}

// cell returns the place of a direction in adjacency.summits: where it meets the front or the back of an
// octahedron, as seen along z.
func cell(dir vec.V) uint {
	scale := cellsPerSide / 2 * (1 - 1e-6) / (vec.Abs(dir.X) + vec.Abs(dir.Y) + vec.Abs(dir.Z))
	x, y := uint(int(dir.X*scale+cellsPerSide/2))%cellsPerSide, uint(int(dir.Y*scale+cellsPerSide/2))%cellsPerSide
	return (uint(vec.Negative(dir.Z))*cellsPerSide+y)*cellsPerSide + x
}

// cellCorners returns the directions round a cell, and whether any of it is on the octahedron.
func cellCorners(cell int) (corners [4]vec.V, used bool) {
	column, row, side := cell%cellsPerSide, cell/cellsPerSide%cellsPerSide, cell/(cellsPerSide*cellsPerSide)
	for i := range corners {
		x, y := float32(column+(i+1)/2%2)*2/cellsPerSide-1, float32(row+i/2)*2/cellsPerSide-1
		z := 1 - vec.Abs(x) - vec.Abs(y)
		corners[i], used = vec.V{X: x, Y: y, Z: z * float32(1-2*side)}, used || z > 0
	}
	return corners, used
}

// climb follows the edges from a vertex to the one that lies farthest along dir.
func (m *adjacency) climb(verts []vec.V, best uint8, dir vec.V) uint8 {
	for height := verts[best].Dot(dir); ; {
		from := best
		for _, i := range m.neighbours[from] {
			if h := verts[i].Dot(dir); h > height {
				best, height = i, h
			}
		}
		if best == from {
			return best
		}
	}
}

// summit returns the vertex of a hull that lies farthest along dir.
func (s *Shape) summit(dir vec.V) uint8 {
	k := &s.adjacency.summits[cell(dir)]
	if k[3] == tooMany {
		return s.adjacency.climb(s.verts, k[0], dir)
	}
	// Sign bits choose, as no processor could predict the branches.
	a, b, c, d := s.verts[k[0]].Dot(dir), s.verts[k[1]].Dot(dir), s.verts[k[2]].Dot(dir), s.verts[k[3]].Dot(dir)
	ab, cd := vec.Negative(a-b), vec.Negative(c-d)
	second := vec.Negative(a + b + vec.Abs(a-b) - (c + d + vec.Abs(c-d)))
	return k[(2*second+(ab&^second|cd&second))&3]
}

// farthest returns the point of the shape that lies farthest along a unit vector.
func (s *Shape) farthest(dir vec.V) vec.V {
	switch s.Kind {
	case Hull:
		return s.verts[s.summit(dir)]
	case Box:
		return s.verts[7^(vec.Negative(dir.X)|vec.Negative(dir.Y)<<1|vec.Negative(dir.Z)<<2)]
	case Sphere:
		return dir.Scale(s.Radius)
	}
	return farthest(s.verts, dir)
}

// farthest returns the point that lies farthest along dir.
func farthest(points []vec.V, dir vec.V) vec.V {
	best, height := 0, points[0].Dot(dir)
	for i := 1; i < len(points); i++ {
		if h := points[i].Dot(dir); h > height {
			best, height = i, h
		}
	}
	return points[best]
}

// facing returns the face that holds the vertex, edge or face lying farthest along dir.
func (s *Shape) facing(dir vec.V) *face {
	switch s.Kind {
	case Box:
		axis := longest(dir.Abs())
		return &s.faces[2*axis+vec.Negative(dir.Dot(vec.Axis(axis)))]
	case Triangle:
		return &s.faces[vec.Negative(s.faces[0].Normal.Dot(dir))]
	}
	summit := s.summit(dir)
	top := s.verts[summit].Dot(dir) - 1e-3*s.Radius
	best, bestScore := &s.faces[0], float32(-1)
	for _, i := range s.adjacency.faces[summit] {
		f := &s.faces[i]
		score := f.Normal.Dot(dir)
		if score > 0 {
			held := 0
			for _, k := range f.loop {
				held += vec.Negative(top - s.verts[k].Dot(dir))
			}
			score += float32(min(held, 2))
		}
		if score > bestScore {
			best, bestScore = f, score
		}
	}
	return best
}
