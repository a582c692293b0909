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
		if !c.onFace || c.ballIsOverFace() {
			points = append(points, Point{c.pos.AddScaled(c.normal, -c.b.Radius), c.gap})
		}
	case c.a.Kind == Sphere:
		points = append(points, Point{c.normal.Scale(c.a.Radius + c.gap), c.gap})
	case c.a.Kind == Ground:
		points = c.cornersOver(&Plane{Normal: c.normal}, margin)
	default:
		if c.a.Kind == Triangle {
			if points = c.cornersOverTriangle(margin); len(points) > 0 {
				break
			}
		}
		if points = c.overlapFaces(margin); len(points) == 0 && c.gap < 0 && !c.onFace {
			points = append(points, Point{c.farthestOfB(c.normal.Neg()), c.gap})
		}
	}
	return Reduce(points, c.normal, turning)
}

// cornersOver returns B's corners that are less than margin above a plane.
func (c *Collider) cornersOver(plane *Plane, margin float32) []Point {
	points, up, height := c.points[:0], c.rot.Dots(plane.Normal), plane.Height(c.pos)
	for _, v := range c.b.verts {
		if gap := height + v.Dot(up); gap < margin {
			points = append(points, Point{c.fromB(v), gap})
		}
	}
	return points
}

// cornersOverTriangle is cornersOver, if the normal is the triangle's and they are all within it. Then
// there is nothing to clip.
func (c *Collider) cornersOverTriangle(margin float32) []Point {
	f := c.a.facing(c.normal)
	if f.Normal != c.normal {
		return nil
	}
	points := c.cornersOver(&f.Plane, margin)
	for _, p := range points {
		if !encloses(c.a.verts, c.a.faces[0].Normal, p.At) {
			return nil
		}
	}
	return points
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
	window, subject, plane, out := polyA, polyB, faceA.Normal, n
	shape, shown, toB := c.b, faceB, float32(0)
	if normalB := c.rot.Mul(faceB.Normal); -normalB.Dot(n) > plane.Dot(n)+1e-4 {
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
		up, limit := plane, margin+from.Dot(plane)
		if toB == 0 {
			up, limit = c.rot.Dots(plane), limit-c.pos.Dot(plane)
		}
		for k, p := range shape.verts {
			if p.Dot(up) >= limit || slices.Contains(shown.loop, uint8(k)) {
				continue
			}
			if toB == 0 {
				p = c.fromB(p)
			}
			if encloses(window, out, p) {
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
