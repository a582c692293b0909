package spatial

import (
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
)

// InBox calls found for each item whose position is in box.
func (x *Index) InBox(box geom.Box, found func(slot int32)) {
	x.inBox(box, func(it *Item) { found(it.Slot) })
}

func (x *Index) inBox(box geom.Box, found func(*Item)) {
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
func (x *Index) InSphere(centre math32.Vector3, radius float32, found func(slot int32)) {
	box := geom.Point(centre).Grown(radius * 1.0001) // for rounding
	square := radius * radius
	if !(square <= math.MaxFloat32) {
		x.inBox(box, func(it *Item) {
			if math.Sqrt(squaredDistance(&centre, &it.Position)) <= float64(radius) {
				found(it.Slot)
			}
		})
		return
	}
	if radius < 0 {
		return
	}
	var inside batch
	x.runs(&box, func(items []Item) {
		for len(items) > 0 {
			if inside.n == batchSize {
				inside.flush(found)
			}
			n := min(len(items), batchSize-inside.n)
			inside.addInSphere(items[:n], &centre, square)
			items = items[n:]
		}
	})
	inside.flush(found)
}

const batchSize = 32

// A batch collects slots without a branch on each, which no processor could predict.
type batch struct {
	slots [batchSize]int32
	n     int
}

func (b *batch) addInSphere(items []Item, centre *math32.Vector3, square float32) {
	x, y, z, n := centre.X, centre.Y, centre.Z, uint(b.n)
	for i := range items {
		it := &items[i]
		dx, dy, dz := it.Position.X-x, it.Position.Y-y, it.Position.Z-z
		b.slots[n%batchSize] = it.Slot
		n += bit(dx*dx+dy*dy+dz*dz <= square)
	}
	b.n = int(n)
}

func (b *batch) flush(found func(slot int32)) {
	for _, slot := range b.slots[:b.n] {
		found(slot)
	}
	b.n = 0
}

func bit(b bool) uint {
	if b {
		return 1
	}
	return 0
}

func squaredDistance(a, b *math32.Vector3) float64 {
	x, y, z := float64(a.X)-float64(b.X), float64(a.Y)-float64(b.Y), float64(a.Z)-float64(b.Z)
	return x*x + y*y + z*z
}
