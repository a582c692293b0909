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

// separateTriangle tries the triangle's own plane first, which is the answer if B's lowest corner is well over it.
func (c *Collider) separateTriangle(limit float32) (normal vec.V, gap float32) {
	f := c.a.side(c.pos)
	lowest := c.farthestOfB(f.Normal.Neg())
	gap = f.Height(lowest)
	over := gap > -c.b.Depth/4 && encloses(c.a.verts, c.a.faces[0].Normal, lowest)
	if gap > limit || over && (gap >= 0 || c.a.Inset(f.Normal, lowest) > -4*gap) {
		return f.Normal, gap
	}
	if c.b.Kind == Box {
		return c.separateTriangleAndBox(limit, f.Normal, gap)
	}
	guess, _ := c.a.towardTriangle(c.pos)
	if normal, g := c.separateHulls(limit, guess); g > gap+c.closeEnough() {
		return normal, g
	}
	return f.Normal, gap
}

// separateTriangleAndBox tries the 12 axes that may beat the triangle's normal and its gap: the box's 3 face
// normals, and the 9 cross products of their edges. It works in the box's frame.
func (c *Collider) separateTriangleAndBox(limit float32, normal vec.V, gap float32) (vec.V, float32) {
	half, clearly := c.b.half, 2e-3*c.b.Depth
	var v [5]vec.V
	for i, corner := range c.a.verts[:3] {
		v[i] = c.rot.Dots(corner.Sub(c.pos))
	}
	v[3], v[4] = v[0], v[1]
	ahead, behind := v[0].Min(v[1]).Min(v[2]), v[0].Neg().Min(v[1].Neg()).Min(v[2].Neg())
	if gaps := ahead.Max(behind).Sub(half); gaps.Greatest() > gap+clearly {
		k := longest(gaps)
		normal, gap = c.rot[k].Scale(vec.Sign(behind.Sub(ahead).Dot(vec.Axis(k)))), gaps.Greatest()
	}
	// Each round crosses one edge of the triangle with all three of the box. Parallel edges give no axis.
	for i := 0; i < 3 && gap <= limit; i++ {
		edge := v[i+1].Sub(v[i]).Unit()
		e, own, opposite := edge.Abs(), v[i].Cross(edge), v[i+2].Cross(edge)
		width := vec.V{X: half.Y*e.Z + half.Z*e.Y, Y: half.Z*e.X + half.X*e.Z, Z: half.X*e.Y + half.Y*e.X}
		middle := own.Add(opposite)
		gaps := middle.Abs().Sub(own.Sub(opposite).Abs()).Scale(0.5).Sub(width).Sub(vec.Splat(c.closeEnough() / 4))
		x, y, z := e.X*e.X+1e-20, e.Y*e.Y+1e-20, e.Z*e.Z+1e-20
		if gaps = gaps.Div(vec.V{X: vec.Sqrt(y + z), Y: vec.Sqrt(x + z), Z: vec.Sqrt(x + y)}); gaps.Greatest() > gap+clearly {
			axis := vec.Axis(longest(gaps))
			normal, gap = c.rot.Mul(axis.Cross(edge).Unit()).Scale(vec.Sign(middle.Dot(axis))), gaps.Greatest()
		}
	}
	return normal, gap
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
