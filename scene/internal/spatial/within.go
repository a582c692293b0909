package spatial

import (
	"math"
	"math/bits"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
)

// InBox calls found for each item whose position is in box.
func (x *Index) InBox(box geom.Box, found func(*Item)) {
	if !box.Valid() {
		return
	}
	x.runs(&box, func(items []Item) {
		for i := range items {
			it := &items[i]
			if p := &it.Position; bit(box.Min.X <= p.X)&bit(p.X <= box.Max.X)&bit(box.Min.Y <= p.Y)&bit(p.Y <= box.Max.Y)&
				bit(box.Min.Z <= p.Z)&bit(p.Z <= box.Max.Z) != 0 && it.finite() {
				found(it)
			}
		}
	})
}

// InSphere calls found for each item whose position is within radius of centre.
func (x *Index) InSphere(centre math32.Vector3, radius float32, found func(*Item)) {
	box := geom.Point(centre).Grown(radius * 1.0001) // for rounding
	square := radius * radius
	if !(square <= math.MaxFloat32) {
		x.InBox(box, func(it *Item) {
			if math.Sqrt(squaredDistance(&centre, &it.Position)) <= float64(radius) {
				found(it)
			}
		})
	} else if radius >= 0 {
		x.runs(&box, func(items []Item) {
			for ; len(items) > 0; items = items[min(64, len(items)):] {
				for inside := sphereMask(items[:min(64, len(items))], &centre, square); inside != 0; inside &= inside - 1 {
					found(&items[bits.TrailingZeros64(inside)])
				}
			}
		})
	}
}

// sphereMask has a bit for each item that is inside. No processor could predict a branch on that.
func sphereMask(items []Item, centre *math32.Vector3, square float32) (mask uint64) {
	x, y, z := centre.X, centre.Y, centre.Z
	for i := len(items) - 1; i >= 0; i-- {
		p := &items[i].Position
		dx, dy, dz := p.X-x, p.Y-y, p.Z-z
		mask = mask*2 + bit(dx*dx+dy*dy+dz*dz <= square)
	}
	return mask
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func squaredDistance(a, b *math32.Vector3) float64 {
	x, y, z := float64(a.X)-float64(b.X), float64(a.Y)-float64(b.Y), float64(a.Z)-float64(b.Z)
	return x*x + y*y + z*z
}
