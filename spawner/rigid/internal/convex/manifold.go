package convex

import (
	"math"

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
// Separate found. The result is valid until the next call.
func (c *Collider) Points(margin float32) []Point {
	points := c.points[:0]
	switch {
	case c.b.Kind == Sphere:
		return append(points, Point{c.pos.AddScaled(c.normal, -c.b.Radius), c.gap})
	case c.a.Kind == Sphere:
		return append(points, Point{c.normal.Scale(c.a.Radius + c.gap), c.gap})
	case c.a.Kind == Ground:
		up := c.rot.Dots(c.normal)
		for _, v := range c.b.verts {
			if gap := c.pos.Y + v.Dot(up); gap < margin {
				points = append(points, Point{c.pos.Add(c.rot.Mul(v)), gap})
			}
		}
	default:
		if points = c.overlapFaces(margin); len(points) == 0 && c.gap < 0 {
			return append(points, Point{c.farthestOfB(c.normal.Neg()), c.gap})
		}
	}
	return c.reduce(points)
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
		polyB[i] = c.pos.Add(c.rot.Mul(c.b.verts[k]))
	}
	// The face that is squarer to the normal is the window through which the other is clipped.
	window, subject, plane, out := polyA, polyB, faceA.normal, n
	var toB float32
	if normalB := c.rot.Mul(faceB.normal); -normalB.Dot(n) > plane.Dot(n) {
		window, subject, plane, out, toB = polyB, polyA, normalB, n.Neg(), 1
	}
	plane = plane.Scale(1 / max(plane.Dot(out), 1e-3))

	spare, from := c.polygons[2][:], window[len(window)-1]
	for _, to := range window {
		subject, spare = clip(spare[:0], subject, to, to.Sub(from).Cross(out)), subject
		from = to
	}
	points := c.points[:0]
	for _, p := range subject {
		if gap := p.Sub(from).Dot(plane); gap < margin {
			points = append(points, Point{p.AddScaled(n, gap*toB), c.gap + vec.Positive(gap-c.gap)})
		}
	}
	return points
}

// facing returns the face that holds the vertex, edge or face lying farthest along dir.
func (s *Shape) facing(dir vec.V) *face {
	if s.Kind == Box {
		axis, _ := greatest(dir.Abs())
		return &s.faces[2*axis+int(math.Float32bits(dir.Array()[axis])>>31)]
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

// clip appends to dst the part of a polygon behind the plane through origin with the given normal.
func clip(dst, polygon []vec.V, origin, normal vec.V) []vec.V {
	if len(polygon) == 0 {
		return dst
	}
	// The allowance spares the corners of faces that line up, as in a stack.
	offset := origin.Dot(normal) + 1e-5*normal.Len2()
	from := polygon[len(polygon)-1]
	fromHeight := from.Dot(normal) - offset
	for _, to := range polygon {
		height := to.Dot(normal) - offset
		if (height > 0) != (fromHeight > 0) {
			dst = append(dst, from.AddScaled(to.Sub(from), fromHeight/(fromHeight-height)))
		}
		if height <= 0 {
			dst = append(dst, to)
		}
		from, fromHeight = to, height
	}
	return dst
}

// Weight says how likely a point is to bear load, from 1 down to 0, given how much wider its gap is
// than the narrowest and the radius of the smaller shape.
func Weight(excess, radius float32) float32 {
	e := 0.005 * radius
	return e * e / (e*e + excess*excess)
}

// reduce keeps the deepest point and three more that span a large area and are nearly as deep.
func (c *Collider) reduce(points []Point) []Point {
	if len(points) <= MaxPoints {
		return points
	}
	for i := range points {
		if points[i].Gap < points[0].Gap {
			points[0], points[i] = points[i], points[0]
		}
	}
	choose := func(slot int, gain func(p vec.V) float32) {
		best, bestGain := slot, float32(0)
		for i := slot; i < len(points); i++ {
			if g := gain(points[i].At) * Weight(points[i].Gap-points[0].Gap, c.b.Radius); g > bestGain {
				best, bestGain = i, g
			}
		}
		points[slot], points[best] = points[best], points[slot]
	}
	// outside is the area by which p lies to the right of the edge between two chosen points.
	outside := func(from, to int, p vec.V) float32 {
		return p.Sub(points[from].At).Cross(points[to].At.Sub(points[from].At)).Dot(c.normal)
	}
	choose(1, func(p vec.V) float32 { return p.Sub(points[0].At).Len2() })
	choose(2, func(p vec.V) float32 { return vec.Abs(outside(0, 1, p)) })
	if outside(0, 1, points[2].At) > 0 {
		points[1], points[2] = points[2], points[1]
	}
	choose(3, func(p vec.V) float32 { return max(outside(0, 1, p), outside(1, 2, p), outside(2, 0, p)) })
	return points[:MaxPoints]
}
