package rigid

import (
	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/spawner/rigid/internal/convex"
)

// index finds the awake bodies for queries. It scans their bounds until that has cost about as much as
// a tree would, and then builds one, which lasts until the next step.
type index struct {
	tree    geom.Tree
	covered int // the tree holds the bodies before this place in the list
	scanned int
	boxes   []geom.Box
	found   []int32
	box     *convex.Shape
}

// buildCost is how many bounds can be scanned for the price of putting one in a tree.
const buildCost = 40

func (x *index) forget() { x.covered, x.scanned = 0, 0 }

// prepare returns the place in the list from which to scan.
func (x *index) prepare(l *bodyList) int {
	if room := cap(l.bodies); cap(x.boxes) < room { // not before it is asked, and then for all that the world has room for
		reserve(&x.boxes, room)
		reserve(&x.found, room)
		x.tree.Reserve(room)
	}
	if x.scanned += len(l.bodies) - x.covered; x.scanned > buildCost*len(l.bodies) {
		resize(&x.boxes, len(l.bodies))
		for i, b := range l.bodies {
			if x.boxes[i] = l.bounds[i].box(); b == nil || i == groundRank {
				x.boxes[i] = geom.Empty()
			}
		}
		x.tree.Build(x.boxes)
		x.covered, x.scanned, l.ranked = len(l.bodies), 0, int32(len(l.bodies))
	}
	return max(x.covered, groundRank+1)
}

func (x *index) appendSlots(dst []int32, l *bodyList, box geom.Box) []int32 {
	from, start := x.prepare(l), len(dst)
	if x.covered > 0 {
		dst = x.tree.AppendOverlapping(dst, box)
	}
	for i := from; i < len(l.bodies); i++ {
		if own := l.bounds[i].box(); own.Overlaps(&box) {
			dst = append(dst, int32(i))
		}
	}
	slots := dst[:start]
	for _, i := range dst[start:] {
		if b := l.bodies[i]; b != nil {
			slots = append(slots, b.slot)
		}
	}
	return slots
}

// cast calls hit for the bodies whose bounds a ray enters within limit. hit returns the limit from then on.
func (x *index) cast(l *bodyList, ray *geom.Ray, limit float32, hit func(*body) float32) {
	try := func(i int32, _ float32) float32 {
		if b := l.bodies[i]; b != nil {
			limit = hit(b)
		}
		return limit
	}
	from := x.prepare(l)
	if x.covered > 0 {
		x.tree.Cast(ray, limit, try)
	}
	for i := from; i < len(l.bodies); i++ {
		box := l.bounds[i].box()
		if _, ok := ray.Box(&box, limit); ok {
			try(int32(i), limit)
		}
	}
}
