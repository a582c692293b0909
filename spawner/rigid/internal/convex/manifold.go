package convex

import (
	"slices"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// MaxPoints is the most points that two shapes touch in.
const MaxPoints = 4

// Point is a place on B's surface, and its distance from A along the normal.
type Point struct {
	At  vec.V
	Gap float32
}

// Points returns the places where the shapes are less than margin apart, along the direction that
// Separate found. If there are too many it picks those likeliest to bear load while B turns by the
// given angles, and reports that it left some out. The result is valid until the next call.
func (c *Collider) Points(margin float32, turning vec.V) (points []Point, partial bool) {
	points = c.points[:0]
	switch {
	case c.b.Kind == Sphere:
		points = append(points, Point{c.pos.AddScaled(c.normal, -c.b.Radius), c.gap})
	case c.a.Kind == Sphere:
		points = append(points, Point{c.normal.Scale(c.a.Radius + c.gap), c.gap})
	case c.a.Kind == Ground:
		up := c.rot.Dots(c.normal)
		for _, v := range c.b.verts {
			if gap := c.pos.Y + v.Dot(up); gap < margin {
				points = append(points, Point{c.fromB(v), gap})
			}
		}
	default:
		if points = c.overlapFaces(margin); len(points) == 0 && c.gap < 0 {
			points = append(points, Point{c.farthestOfB(c.normal.Neg()), c.gap})
		}
	}
	if len(points) > MaxPoints {
		return c.reduce(points, turning), true
	}
	return points, false
}

// overlapFaces takes the face that each shape turns to the other, and returns the corners of their
// overlap as seen along the normal.
func (c *Collider) overlapFaces(margin float32) []Point {
	n := c.normal
	faceA, faceB := c.a.facing(n), c.b.facing(c.rot.Dots(n.Neg()))
	polyA, polyB := c.polygons[0][:len(faceA.loop)], c.polygons[1][:len(faceB.loop)]
	for i, k := range faceA.loop {
		polyA[i] = c.a.verts[k]
	}
	for i, k := range faceB.loop {
		polyB[i] = c.fromB(c.b.verts[k])
	}
	// The face that is squarer to the normal is the window through which the other is clipped.
	window, subject, plane, out := polyA, polyB, faceA.normal, n
	shape, shown, toB := c.b, faceB, float32(0)
	if normalB := c.rot.Mul(faceB.normal); -normalB.Dot(n) > plane.Dot(n)+1e-4 {
		window, subject, plane, out = polyB, polyA, normalB, n.Neg()
		shape, shown, toB = c.a, faceA, 1
	}
	plane = plane.Scale(1 / max(plane.Dot(out), 1e-3))

	spare, from := c.polygons[2][:], window[len(window)-1]
	for _, to := range window {
		subject, spare = clip(spare[:cap(spare)], subject, to, to.Sub(from).Cross(out)), subject
		from = to
	}
	// A hull's faces are small, so the corners that land next may belong to other faces.
	if shape.Kind == Hull {
		for k, p := range shape.verts {
			if toB == 0 {
				p = c.fromB(p)
			}
			if p.Sub(from).Dot(plane) < margin && !slices.Contains(shown.loop, uint8(k)) && encloses(window, out, p) {
				subject = append(subject, p)
			}
		}
	}
	points := c.points[:0]
	for _, p := range subject {
		if gap := p.Sub(from).Dot(plane); gap < margin {
			points = append(points, Point{p.AddScaled(n, gap*toB), max(gap, c.gap)})
		}
	}
	return points
}

// encloses reports whether p, seen against normal, lies within an anticlockwise polygon.
func encloses(polygon []vec.V, normal, p vec.V) bool {
	from := polygon[len(polygon)-1]
	for _, to := range polygon {
		if to.Sub(from).Cross(normal).Dot(p.Sub(to)) > 0 {
			return false
		}
		from = to
	}
	return true
}

// facing returns the face that holds the vertex, edge or face lying farthest along dir.
func (s *Shape) facing(dir vec.V) *face {
	if s.Kind == Box {
		axis := longest(dir.Abs())
		return &s.faces[2*axis+vec.Negative(dir.Dot(vec.Axis(axis)))]
	}
	top := farthest(s.verts, dir).Dot(dir) - 1e-3*s.Radius
	best, bestScore := &s.faces[0], float32(0)
	for i := range s.faces {
		f := &s.faces[i]
		score := f.normal.Dot(dir)
		if score <= 0 {
			continue
		}
		held := 0
		for _, k := range f.loop {
			if s.verts[k].Dot(dir) >= top {
				held++
			}
		}
		if score += float32(min(held, 2)); score > bestScore {
			best, bestScore = f, score
		}
	}
	return best
}

// clip returns, in dst, the part of a polygon behind the plane through origin with the given normal.
func clip(dst, polygon []vec.V, origin, normal vec.V) []vec.V {
	if len(polygon) == 0 || 2*len(polygon) > len(dst) {
		return dst[:copy(dst, polygon)]
	}
	// The allowance spares the corners of faces that line up, as in a stack.
	offset := origin.Dot(normal) + 1e-5*normal.Len2()
	from := polygon[len(polygon)-1]
	fromHeight := from.Dot(normal) - offset
	n := 0
	for _, to := range polygon {
		// Write the crossing and the corner anyway, and keep them by counting: no branch to mispredict.
		height := to.Dot(normal) - offset
		dst[n] = from.AddScaled(to.Sub(from), fromHeight/(fromHeight-height))
		n += vec.Negative(height) ^ vec.Negative(fromHeight)
		dst[n] = to
		n += vec.Negative(height)
		from, fromHeight = to, height
	}
	return dst[:n]
}

// Weight says how likely a point is to bear load, from 1 down to 0, given how much wider its gap is
// than the narrowest. At an excess of blur it is a half.
func Weight(excess, blur float32) float32 { return blur * blur / (blur*blur + excess*excess) }

// reduce keeps the deepest point and three more that span a large area and are nearly as deep.
func (c *Collider) reduce(points []Point, turning vec.V) []Point {
	for i := range points {
		if points[i].Gap < points[0].Gap {
			points[0], points[i] = points[i], points[0]
		}
	}
	// Each next point is the one farthest out from those chosen, unless it would take more of a
	// tilt to land on it than the step brings.
	tilt := 0.01 + turning.Cross(c.normal).Len()
	choose := func(slot int, distance func(p vec.V) float32) {
		best, bestGain := slot, float32(0)
		for i := slot; i < len(points); i++ {
			d := distance(points[i].At)
			if gain := d * Weight(points[i].Gap-points[0].Gap, d*tilt); gain > bestGain {
				best, bestGain = i, gain
			}
		}
		points[slot], points[best] = points[best], points[slot]
	}
	// rightOf returns the plane to the right of the edge between two chosen points.
	rightOf := func(from, to int) face {
		normal := points[to].At.Sub(points[from].At).Cross(c.normal).Unit()
		return face{normal: normal, offset: normal.Dot(points[from].At)}
	}
	choose(1, func(p vec.V) float32 { return p.Sub(points[0].At).Len() })
	first := rightOf(0, 1)
	choose(2, func(p vec.V) float32 { return vec.Abs(first.height(p)) })
	if first.height(points[2].At) > 0 {
		points[1], points[2] = points[2], points[1]
	}
	first, second, third := rightOf(0, 1), rightOf(1, 2), rightOf(2, 0)
	choose(3, func(p vec.V) float32 { return max(first.height(p), second.height(p), third.height(p)) })
	return points[:MaxPoints]
}
