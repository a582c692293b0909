package geom

import "math"

const (
	bins = 12
	// Below this depth a range is simply halved, so no input makes a tree deeper than 32 more.
	maxSplitDepth = stackDepth - 32
	// A range shorter than this is cut at the middle of its centres: weighing areas would cost more than it gains.
	minWeighed = 24
)

// item is something to put in a static tree.
type item struct {
	box Box
	id  int32
}

// centre returns twice the item's centre along an axis.
func (it *item) centre(axis int) float32 {
	switch axis {
	case 0:
		return it.box.Min.X + it.box.Max.X
	case 1:
		return it.box.Min.Y + it.box.Max.Y
	}
	return it.box.Min.Z + it.box.Max.Z
}

// build makes h a tree over items, which it reorders so that each leaf has a range of at most leafSize.
func (h *hierarchy) build(items []item, leafSize int) {
	h.nodes, h.root = h.nodes[:0], 0
	if len(items) > 0 {
		h.branch(items, 0, leafSize, 0)
	}
}

// branch adds the subtree over items, which begin at first in the whole list, and returns its root.
func (h *hierarchy) branch(items []item, first, leafSize, depth int) int32 {
	at := int32(len(h.nodes))
	h.nodes = append(h.nodes, node{items[0].box, int32(first), -int32(len(items))})
	if len(items) <= leafSize {
		for i := 1; i < len(items); i++ {
			h.nodes[at].box.Include(&items[i].box)
		}
		return at
	}
	cut := 0
	if depth < maxSplitDepth {
		cut = split(items)
	}
	if cut == 0 || cut == len(items) {
		cut = len(items) / 2
	}
	a := h.branch(items[:cut], first, leafSize, depth+1)
	b := h.branch(items[cut:], first+cut, leafSize, depth+1)
	h.nodes[at] = node{h.nodes[a].box.Union(h.nodes[b].box), a, b}
	return at
}

// split parts items across the axis along which they spread most, and returns the size of the first part.
func split(items []item) int {
	// A sample places the cut nearly as well as all items would.
	step := 1 + len(items)/128
	axis, low, width := widestAxis(items, step)
	if width == 0 && step > 1 {
		step = 1
		axis, low, width = widestAxis(items, step)
	}
	share := float32(0.5)
	if len(items) >= minWeighed {
		share = cheapestCut(items, step, axis, low, width)
	}
	plane := low + share*width
	i, j := 0, len(items)-1
	for {
		for i <= j && items[i].centre(axis) < plane {
			i++
		}
		for i <= j && !(items[j].centre(axis) < plane) {
			j--
		}
		if i > j {
			return i
		}
		items[i], items[j] = items[j], items[i]
	}
}

// widestAxis returns the axis along which the finite centres of every step-th item spread most, and their range.
func widestAxis(items []item, step int) (axis int, low, width float32) {
	span := Empty()
	for i := 0; i < len(items); i += step {
		c := items[i].box.Min
		c.Add(&items[i].box.Max)
		if math.Abs(float64(c.X+c.Y+c.Z)) <= math.MaxFloat32 {
			span.Include(&Box{c, c})
		}
	}
	for a := range 3 {
		if w := span.Max.Component(a) - span.Min.Component(a); w > width {
			axis, low, width = a, span.Min.Component(a), w
		}
	}
	return axis, low, width
}

// cheapestCut returns the share of the range at which a cut gives the least sum of area times items.
func cheapestCut(items []item, step, axis int, low, width float32) float32 {
	var boxes [bins]Box
	var counts, above [bins]float32
	for i := range boxes {
		boxes[i] = Empty()
	}
	scale := bins / width
	for i := 0; i < len(items); i += step {
		bin := min(max(int((items[i].centre(axis)-low)*scale), 0), bins-1)
		boxes[bin].Include(&items[i].box)
		counts[bin]++
	}
	box, count := Empty(), float32(0)
	for i := bins - 1; i > 0; i-- {
		box.Include(&boxes[i])
		count += counts[i]
		above[i] = box.area() * count
	}
	best, least := bins/2, float32(math.MaxFloat32)
	box, count = Empty(), 0
	for i := 1; i < bins; i++ {
		box.Include(&boxes[i-1])
		count += counts[i-1]
		if cost := box.area()*count + above[i]; cost < least {
			best, least = i, cost
		}
	}
	return float32(best) / bins
}
