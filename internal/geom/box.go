// Package geom has boxes, rays and the bounding-volume trees that find what they touch.
//
// A query only reads its tree, so several goroutines may ask at once while none changes it.
// No query allocates, beyond growing the slice that it appends to.
package geom

import (
	"math"

	"github.com/g3n/engine/math32"
)

// Box is an axis-aligned box. It includes its faces.
type Box struct {
	Min, Max math32.Vector3
}

// Empty returns the box that holds nothing, and that changes no union.
func Empty() Box {
	inf := float32(math.Inf(1))
	return Box{math32.Vector3{X: inf, Y: inf, Z: inf}, math32.Vector3{X: -inf, Y: -inf, Z: -inf}}
}

// Point returns the box that holds only p.
func Point(p math32.Vector3) Box { return Box{p, p} }

// Grown returns b with each face moved out by margin.
func (b Box) Grown(margin float32) Box {
	return Box{
		math32.Vector3{X: b.Min.X - margin, Y: b.Min.Y - margin, Z: b.Min.Z - margin},
		math32.Vector3{X: b.Max.X + margin, Y: b.Max.Y + margin, Z: b.Max.Z + margin},
	}
}

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box {
	b.Include(&c)
	return b
}

// Include grows b to hold c.
func (b *Box) Include(c *Box) {
	b.Min.X, b.Min.Y, b.Min.Z = min(b.Min.X, c.Min.X), min(b.Min.Y, c.Min.Y), min(b.Min.Z, c.Min.Z)
	b.Max.X, b.Max.Y, b.Max.Z = max(b.Max.X, c.Max.X), max(b.Max.Y, c.Max.Y), max(b.Max.Z, c.Max.Z)
}

// Overlaps reports whether b and c share a point. A box with a NaN overlaps nothing.
func (b *Box) Overlaps(c *Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y
}

// Contains reports whether all of c lies in b.
func (b *Box) Contains(c *Box) bool {
	return b.Min.X <= c.Min.X && c.Max.X <= b.Max.X &&
		b.Min.Y <= c.Min.Y && c.Max.Y <= b.Max.Y &&
		b.Min.Z <= c.Min.Z && c.Max.Z <= b.Max.Z
}

// Valid reports whether b holds a point: it is not inside out, and has no NaN.
func (b *Box) Valid() bool {
	return b.Min.X <= b.Max.X && b.Min.Y <= b.Max.Y && b.Min.Z <= b.Max.Z
}

// area returns half of b's surface, which is in proportion to the chance that a ray meets it.
func (b *Box) area() float32 {
	x, y, z := b.Max.X-b.Min.X, b.Max.Y-b.Min.Y, b.Max.Z-b.Min.Z
	return x*y + y*z + z*x
}
