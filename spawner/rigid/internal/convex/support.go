package convex

import (
	"slices"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// cellsPerSide is the fineness of a hull's table of directions.
const cellsPerSide = 8

// hullMesh says how the corners of a hull are joined, so that no search need visit them all.
type hullMesh struct {
	neighbours [][]uint8  // by vertex
	faces      [][]uint16 // by vertex: those that it lies in
	// The farthest vertex along the middle of each cell of a cube about the origin.
	starts [6 * cellsPerSide * cellsPerSide]uint8
}

// newHullMesh takes the vertices that lie in each face.
func newHullMesh(verts []vec.V, triangles []triangle, inFaces [][]uint8) *hullMesh {
	m := &hullMesh{neighbours: make([][]uint8, len(verts)), faces: make([][]uint16, len(verts))}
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
	start := slices.IndexFunc(m.neighbours, func(n []uint8) bool { return n != nil }) // others were swallowed
	middle := func(i int) float32 { return (2*float32(i%cellsPerSide)+1)/cellsPerSide - 1 }
	for i := range m.starts {
		side := i / (cellsPerSide * cellsPerSide)
		dir := vec.Axis(side / 2).Scale(float32(1 - side%2*2))
		dir = dir.AddScaled(vec.Axis((side/2+1)%3), middle(i/cellsPerSide)).AddScaled(vec.Axis((side/2+2)%3), middle(i))
		best := start
		for k, v := range verts {
			if m.neighbours[k] != nil && v.Dot(dir) > verts[best].Dot(dir) {
				best = k
			}
		}
		m.starts[cell(dir)] = uint8(best)
	}
	return m
}

// cell returns the place of a direction in hullMesh.starts.
func cell(dir vec.V) uint {
	d, axis := [5]float32{dir.X, dir.Y, dir.Z, dir.X, dir.Y}, longest(dir.Abs())
	scale := (cellsPerSide/2 - 0.001) / vec.Abs(d[axis])
	u, v := int(d[axis+1]*scale+cellsPerSide/2), int(d[axis+2]*scale+cellsPerSide/2)
	return (uint(2*axis+vec.Negative(d[axis]))*cellsPerSide+uint(u)%cellsPerSide)*cellsPerSide + uint(v)%cellsPerSide
}

// summit returns the vertex of a hull that lies farthest along dir, by climbing along its edges.
func (s *Shape) summit(dir vec.V) uint8 {
	best := s.mesh.starts[cell(dir)]
	height := s.verts[best].Dot(dir)
	for {
		from := best
		for _, i := range s.mesh.neighbours[from] {
			if h := s.verts[i].Dot(dir); h > height {
				best, height = i, h
			}
		}
		if best == from {
			return best
		}
	}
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
	for _, i := range s.mesh.faces[summit] {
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
