package convex

import (
	"cmp"
	"math"
	"slices"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// newHull turns a polytope in a crate's unit cube into a shape.
func newHull(c *crate, p *polytope) *Shape {
	s := &Shape{Kind: Hull, Depth: math.MaxFloat32}
	centre, turn := s.weigh(p, c.half)
	s.Centre, s.Turn = c.centre.Add(c.turn.Rotate(centre)), c.turn.Mul(turn)
	for _, v := range p.verts {
		v = turn.Inverse().Rotate(v.Mul(c.half).Sub(centre))
		s.verts, s.Radius = append(s.verts, v), max(s.Radius, v.Len())
	}
	faces, corners := p.polygons()
	for _, f := range faces {
		f.Normal = turn.Inverse().Rotate(f.Normal.Div(c.half).Unit())
		f.Offset = farthest(s.verts, f.Normal).Dot(f.Normal)
		s.faces, s.Depth = append(s.faces, f), min(s.Depth, f.Offset)
	}
	s.adjacency = newAdjacency(s.verts, p.triangles, corners)
	return s
}

// weigh sets the inertia of the polytope stretched by scale, and returns its centre of mass and
// principal axes. It sums the tetrahedra between the origin and each triangle.
func (s *Shape) weigh(p *polytope, scale vec.V) (centre vec.V, turn vec.Quat) {
	volumeOf := func(t triangle) float32 {
		return p.verts[t.corners[0]].Cross(p.verts[t.corners[1]]).Dot(p.verts[t.corners[2]])
	}
	var volume float32
	for _, t := range p.triangles {
		volume += volumeOf(t)
	}
	var spread vec.Mat // the mean of x·xᵀ
	for _, t := range p.triangles {
		share := volumeOf(t) / volume
		var sum vec.V
		for _, i := range t.corners {
			corner := p.verts[i].Mul(scale)
			spread.AddOuter(corner, share/20)
			sum = sum.Add(corner)
		}
		spread.AddOuter(sum, share/20)
		centre = centre.AddScaled(sum, share/4)
	}
	spread.AddOuter(centre, -1)
	turn, v := diagonalise(&spread)
	s.Inertia = vec.V{X: v.Y + v.Z, Y: v.X + v.Z, Z: v.X + v.Y}
	return centre, turn
}

// diagonalise returns the eigenvectors and eigenvalues of a symmetric matrix, by Jacobi rotations.
func diagonalise(m *vec.Mat) (turn vec.Quat, values vec.V) {
	turn = vec.Quat{W: 1}
	entry := func(i, j int) float32 { return turn.Rotate(vec.Axis(i)).Dot(m.Mul(turn.Rotate(vec.Axis(j)))) }
	for sweep := range 8 * 3 {
		i, j, k := sweep%3, (sweep+1)%3, (sweep+2)%3
		angle := math.Atan2(float64(2*entry(i, j)), float64(entry(i, i)-entry(j, j))) / 2
		sin, cos := math.Sincos(angle / 2)
		axis := vec.Axis(k).Scale(float32(sin))
		turn = turn.Mul(vec.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: float32(cos)}).Unit()
	}
	return turn, vec.V{X: entry(0, 0), Y: entry(1, 1), Z: entry(2, 2)}
}

// polygons merges the triangles that lie in one plane, so that a flat side rests on all its corners.
// The largest come first. With each it returns all the vertices that lie in it.
func (p *polytope) polygons() (faces []face, vertices [][]uint8) {
	const flatness = 2e-3
	left := slices.Clone(p.triangles)
	slices.SortStableFunc(left, func(a, b triangle) int { return cmp.Compare(b.doubleArea, a.doubleArea) })
	for len(left) > 0 && left[0].doubleArea > 0 {
		plane := left[0]
		var corners []uint8
		left = slices.DeleteFunc(left, func(t triangle) bool {
			for _, i := range t.corners {
				if plane.height(p.verts[i]) < -flatness {
					return false
				}
			}
			corners = append(corners, t.corners[:]...)
			return true
		})
		slices.Sort(corners)
		corners = slices.Compact(corners)
		if loop := p.rim(corners, plane.normal()); len(loop) >= 3 {
			faces, vertices = append(faces, face{Plane{Normal: plane.normal()}, loop}), append(vertices, corners)
		}
	}
	return faces, vertices
}

// rim returns the convex outline of some vertices, anticlockwise about normal, by monotone chains.
func (p *polytope) rim(corners []uint8, normal vec.V) (loop []uint8) {
	s, t := normal.Tangents()
	along := func(dir vec.V, i, j uint8) int { return cmp.Compare(p.verts[i].Dot(dir), p.verts[j].Dot(dir)) }
	slices.SortFunc(corners, func(i, j uint8) int { return cmp.Or(along(s, i, j), along(t, i, j)) })
	for range 2 {
		start := len(loop)
		for _, i := range corners {
			for len(loop) >= start+2 {
				a, b := p.verts[loop[len(loop)-2]], p.verts[loop[len(loop)-1]]
				if b.Sub(a).Cross(p.verts[i].Sub(b)).Dot(normal) > 0 {
					break
				}
				loop = loop[:len(loop)-1]
			}
			loop = append(loop, i)
		}
		loop = loop[:len(loop)-1]
		slices.Reverse(corners)
	}
	return loop
}
