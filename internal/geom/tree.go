package geom

// Tree is a static tree of boxes, each known by its place in the list that Build was given. The zero Tree is empty.
type Tree struct {
	hierarchy
	items []item
}

// Build replaces what t holds, and reuses its memory. It leaves out boxes that are not valid.
func (t *Tree) Build(boxes []Box) {
	t.items = t.items[:0]
	for i := range boxes {
		if boxes[i].Valid() {
			t.items = append(t.items, item{boxes[i], int32(i)})
		}
	}
	t.build(t.items, 1)
}

// AppendOverlapping appends the boxes that overlap box.
func (t *Tree) AppendOverlapping(dst []int32, box Box) []int32 {
	t.overlap(&box, func(first, _ int32) { dst = append(dst, t.items[first].id) })
	return dst
}

// Cast calls hit for each box that r enters within limit, roughly from near to far.
// hit returns the limit from then on: the distance of what it found, or the limit that it was given.
func (t *Tree) Cast(r *Ray, limit float32, hit func(box int32, limit float32) float32) {
	t.cast(r, limit, func(first, _ int32, limit float32) float32 { return hit(t.items[first].id, limit) })
}
