package convex

import "github.com/respawn/respawn/spawner/rigid/internal/vec"

// NewTriangle returns a shape for SetTriangle to fill. Unlike other shapes it changes, so that one
// can stand for each triangle of a mesh in turn.
func NewTriangle() *Shape {
	return &Shape{Kind: Triangle, verts: make([]vec.V, 3), faces: []face{{loop: []uint8{0, 1, 2}}, {loop: []uint8{2, 1, 0}}}}
}

// SetTriangle sets the corners, which go anticlockwise about normal.
func (s *Shape) SetTriangle(a, b, c, normal vec.V) {
	verts, faces, offset := s.verts[:3], s.faces[:2], normal.Dot(a)
	verts[0], verts[1], verts[2] = a, b, c
	faces[0].Normal, faces[0].Offset = normal, offset
	faces[1].Normal, faces[1].Offset = normal.Neg(), -offset
	s.Radius = vec.Sqrt(a.Len2() + b.Len2() + c.Len2()) // at least; it only sets the scale of rounding
}

// side returns the face of a triangle that looks towards p.
func (s *Shape) side(p vec.V) *face { return &s.faces[vec.Negative(s.faces[0].Height(p))] }

func (s *Shape) towardTriangle(p vec.V) (normal vec.V, distance float32) {
	f := s.side(p)
	if encloses(s.verts, s.faces[0].Normal, p) {
		return f.Normal, f.Height(p)
	}
	offset, _ := nearestOnRim(s.verts[0].Sub(p), s.verts[1].Sub(p), s.verts[2].Sub(p))
	return offset.Neg().Unit(), offset.Len()
}

// separateTriangle tries the triangle's own plane first, which is the answer if B's lowest corner is over it.
func (c *Collider) separateTriangle(limit float32) (normal vec.V, gap float32) {
	f := c.a.side(c.pos)
	lowest := c.farthestOfB(f.Normal.Neg())
	if gap = f.Height(lowest); gap > limit || gap > -c.b.Depth/2 && encloses(c.a.verts, c.a.faces[0].Normal, lowest) {
		return f.Normal, gap
	}
	guess, _ := c.a.towardTriangle(c.pos)
	if normal, g := c.separateHulls(limit, guess); g > gap+c.closeEnough() {
		return normal, g
	}
	return f.Normal, gap
}

// nearestOnEdge returns the point of an edge that is nearest the origin, and a bit for each corner
// that has a part in it.
func nearestOnEdge(a, b vec.V) (vec.V, uint8) {
	edge := b.Sub(a)
	switch along := -a.Dot(edge); {
	case along <= 0:
		return a, 1
	case along >= edge.Len2():
		return b, 2
	}
	// Unlike a point along the edge, this is square to it however long it is.
	return edge.Cross(a).Cross(edge).Scale(1 / edge.Len2()), 3
}

// nearestOnTriangle is nearestOnEdge for a triangle.
func nearestOnTriangle(a, b, c vec.V) (vec.V, uint8) {
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	normal := ab.Cross(bc)
	if a.Cross(ab).Dot(normal) > 0 && b.Cross(bc).Dot(normal) > 0 && c.Cross(ca).Dot(normal) > 0 {
		return normal.Scale(normal.Dot(a) / normal.Len2()), 7
	}
	return nearestOnRim(a, b, c)
}

func nearestOnRim(a, b, c vec.V) (vec.V, uint8) {
	nearest, kept := nearestOnEdge(a, b)
	if p, k := nearestOnEdge(b, c); p.Len2() < nearest.Len2() {
		nearest, kept = p, k<<1
	}
	if p, k := nearestOnEdge(a, c); p.Len2() < nearest.Len2() {
		nearest, kept = p, k&1|k&2<<1
	}
	return nearest, kept
}
