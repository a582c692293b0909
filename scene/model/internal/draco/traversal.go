package draco

import "slices"

// order is the sequence in which some attributes store their values: that in which a walk over the
// triangles meets the vertices.
type order struct {
	table    *cornerTable // nil if the values are simply those of the points in turn
	count    int          // of values
	corners  []int32      // where each value was met
	ofVertex []int32      // the value of each vertex
	ofPoint  []int32      // the value of each point; nil without a table
}

// valueAt returns the value that a corner has.
func (o *order) valueAt(corner int32) int32 { return o.ofVertex[o.table.vertex[corner]] }

// walk is an order in the making.
type walk struct {
	order
	done []bool // triangles
}

// newOrder walks a table, depth first or else by the degree of prediction.
func (d *decoder) newOrder(t *cornerTable, byDegree bool) *order {
	if !d.afford(len(t.leftmost), 9) || !d.afford(d.Points, 4) || !d.afford(len(t.vertex), 2) {
		return nil
	}
	w := walk{
		order: order{table: t, corners: make([]int32, 0, len(t.leftmost)), ofVertex: slices.Repeat([]int32{none}, len(t.leftmost))},
		done:  make([]bool, len(t.vertex)/3),
	}
	if byDegree {
		w.byDegree()
	} else {
		w.depthFirst()
	}
	w.count, w.ofPoint = len(w.corners), make([]int32, d.Points)
	for corner, point := range d.Indices {
		w.ofPoint[point] = w.valueAt(int32(corner))
	}
	return &w.order
}

// meet gives a corner's vertex the next value, and reports whether it had none.
func (w *walk) meet(corner int32) bool {
	value := &w.ofVertex[w.table.vertex[corner]]
	if *value != none {
		return false
	}
	*value, w.corners = int32(len(w.corners)), append(w.corners, corner)
	return true
}

// open reports whether a corner is of a triangle that is yet to be walked.
func (w *walk) open(corner int32) bool { return corner != none && !w.done[uint32(corner)/3] }

// enter marks a corner's triangle as walked, and returns the far corners of those on either side.
func (w *walk) enter(corner int32) (left, right int32) {
	w.done[uint32(corner)/3] = true
	return w.table.opposite[previous(corner)], w.table.opposite[next(corner)]
}

// depthFirst turns right wherever it can, as the encoder of the connectivity does.
func (w *walk) depthFirst() {
	var stack []int32
	for start := int32(0); int(start) < len(w.table.vertex); start += 3 {
		if !w.open(start) {
			continue
		}
		w.meet(start + 1)
		w.meet(start + 2)
		for stack = append(stack, start); len(stack) > 0; {
			for corner := pop(&stack); w.open(corner); {
				left, right := w.enter(corner)
				// The walk goes on round an inner vertex that is new, so it comes to the left side by itself.
				comesRound := w.meet(corner) && !w.table.onBoundary(w.table.vertex[corner])
				if !comesRound && w.open(left) {
					stack = append(stack, left)
				}
				corner = right
			}
		}
	}
}

// byDegree prefers triangles that add no vertex, and then those whose new vertex has been in reach
// before, because more of its neighbours are known to predict it from.
func (w *walk) byDegree() {
	var stacks [3][]int32 // by priority, of which 0 is the best
	reached := make([]bool, len(w.ofVertex))
	priority := func(corner int32) int {
		switch vertex := w.table.vertex[corner]; {
		case w.ofVertex[vertex] != none:
			return 0
		case reached[vertex]:
			return 1
		default:
			reached[vertex] = true
			return 2
		}
	}
	for start := int32(0); int(start) < len(w.table.vertex); start += 3 {
		if !w.open(start) {
			continue
		}
		w.meet(start + 1)
		w.meet(start + 2)
		stacks[0] = append(stacks[0], start)
		for best := 0; best < len(stacks); {
			if len(stacks[best]) == 0 {
				best++
				continue
			}
			corner := pop(&stacks[best])
			if !w.open(corner) {
				continue
			}
			w.meet(corner)
			left, right := w.enter(corner)
			for _, side := range [...]int32{left, right} {
				if w.open(side) {
					p := priority(side)
					if p > best || side == left && w.open(right) {
						best = min(best, p)
					} else {
						p = best // it is walked at once, and does not change which stack is in use
					}
					stacks[p] = append(stacks[p], side)
				}
			}
		}
	}
}
