package mesh

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/vec"
)

// clipper cuts polygons into triangles by clipping ears. A polygon of n corners always gives
// n - 2 triangles, even one that crosses itself.
type clipper struct {
	ring     []ringCorner
	reflexes []int32 // the corners that were not convex at the start, by x; only they can spoil an ear
	effort   int     // tests made, less an allowance for each corner
}

// ringCorner is a polygon's corner, projected so that the polygon runs counter-clockwise.
type ringCorner struct {
	x, y           float64
	previous, next int32
	reflex         bool
}

// turn is positive if a, b, c run counter-clockwise.
func turn(a, b, c *ringCorner) float64 { return (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x) }

// appendTriangles appends the triangles of a polygon to indices.
func (c *clipper) appendTriangles(indices, polygon []uint32, positions []math32.Vector3) ([]uint32, error) {
	switch len(polygon) {
	case 3:
		return append(indices, polygon...), nil
	case 4:
		return appendQuad(indices, polygon, positions), nil
	}
	// Clipping is quadratic at worst, so a file gets a budget: about a second, and more as it grows.
	const allowance, budget = 256, 1 << 27
	c.effort -= allowance * len(polygon)
	c.project(polygon, positions)
	at, misses := int32(0), 0
	for left := len(polygon); left > 2; {
		if c.effort++; c.effort > budget {
			return nil, fmt.Errorf("a concave face of %d corners is too intricate to cut up; export with faces triangulated", len(polygon))
		}
		ear := &c.ring[at]
		// After a whole round without an ear the polygon crosses itself, and any cut will do.
		if left > 3 && misses < left && !c.isEar(ear) {
			at, misses = ear.next, misses+1
			continue
		}
		indices = append(indices, polygon[ear.previous], polygon[at], polygon[ear.next])
		c.ring[ear.previous].next, c.ring[ear.next].previous, ear.reflex = ear.next, ear.previous, false
		at, misses, left = ear.next, 0, left-1
		const large = 32
		if left > large { // skipping a corner keeps ears small, and small ears are quick to test
			at = c.ring[at].next
		}
	}
	return indices, nil
}

// appendQuad cuts from the first corner, as modelling tools do, unless that cut lies outside.
func appendQuad(indices, q []uint32, positions []math32.Vector3) []uint32 {
	fold := func(a, b, c, d uint32) float64 {
		return AreaVector(positions, []uint32{a, b, c}).Dot(AreaVector(positions, []uint32{a, c, d}))
	}
	if first := fold(q[0], q[1], q[2], q[3]); first < 0 && fold(q[1], q[2], q[3], q[0]) > first {
		return append(indices, q[1], q[2], q[3], q[1], q[3], q[0])
	}
	return append(indices, q[0], q[1], q[2], q[0], q[2], q[3])
}

// project lays a polygon on the axis plane that it faces most. Dropping a coordinate rounds nothing.
func (c *clipper) project(polygon []uint32, positions []math32.Vector3) {
	var normal vec.Vec
	for i := 2; i < len(polygon); i++ {
		normal = normal.Add(AreaVector(positions, []uint32{polygon[0], polygon[i-1], polygon[i]}))
	}
	var across, up vec.Vec
	switch x, y, z := math.Abs(normal.X), math.Abs(normal.Y), math.Abs(normal.Z); {
	case x > y && x > z:
		across, up = vec.Vec{Y: 1}, vec.Vec{Z: math.Copysign(1, normal.X)}
	case y > z:
		across, up = vec.Vec{Z: 1}, vec.Vec{X: math.Copysign(1, normal.Y)}
	default:
		across, up = vec.Vec{X: 1}, vec.Vec{Y: math.Copysign(1, normal.Z)}
	}
	n := int32(len(polygon))
	c.ring, c.reflexes = c.ring[:0], c.reflexes[:0]
	for i := range n {
		p := vec.Widen(positions[polygon[i]])
		c.ring = append(c.ring, ringCorner{x: p.Dot(across), y: p.Dot(up), previous: (i + n - 1) % n, next: (i + 1) % n})
	}
	for i := range n {
		if corner := &c.ring[i]; turn(&c.ring[corner.previous], corner, &c.ring[corner.next]) <= 0 {
			corner.reflex, c.reflexes = true, append(c.reflexes, i)
		}
	}
	slices.SortFunc(c.reflexes, func(a, b int32) int { return cmp.Compare(c.ring[a].x, c.ring[b].x) })
}

// isEar reports whether the triangle at b lies inside what is left of the polygon.
func (c *clipper) isEar(b *ringCorner) bool {
	a, d := &c.ring[b.previous], &c.ring[b.next]
	if bend := turn(a, b, d); bend <= 0 {
		// A repeated corner or the tip of a spike goes at once. A corner on a straight edge stays,
		// because a neighbouring face may meet it there.
		return bend == 0 && (a.x-b.x)*(d.x-b.x)+(a.y-b.y)*(d.y-b.y) >= 0
	}
	low, high := min(a.x, b.x, d.x), max(a.x, b.x, d.x)
	first := sort.Search(len(c.reflexes), func(i int) bool { return c.ring[c.reflexes[i]].x >= low })
	for _, i := range c.reflexes[first:] {
		p := &c.ring[i]
		if c.effort++; p.x > high {
			break
		}
		// Where a slit leads to a hole, two corners lie in one place.
		shared := func(q *ringCorner) bool { return p.x == q.x && p.y == q.y }
		if p.reflex && turn(a, b, p) >= 0 && turn(b, d, p) >= 0 && turn(d, a, p) >= 0 && !shared(a) && !shared(b) && !shared(d) {
			return false
		}
	}
	return true
}
