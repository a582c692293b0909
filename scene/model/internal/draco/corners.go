package draco

import "slices"

// none stands for a corner or a vertex that there is not.
const none = -1

// cornerTable is how triangles meet. Triangle t has the corners 3t, 3t+1 and 3t+2. The corners at a
// vertex form a fan, which is closed unless the vertex is on a boundary.
type cornerTable struct {
	vertex   []int32 // of each corner
	opposite []int32 // the corner across the edge that each faces, or none
	leftmost []int32 // the first corner of each vertex's fan, or none for an unused vertex
}

func next(corner int32) int32 {
	if uint32(corner)%3 == 2 {
		return corner - 2
	}
	return corner + 1
}

func previous(corner int32) int32 {
	if uint32(corner)%3 == 0 {
		return corner + 2
	}
	return corner - 1
}

// swingLeft returns the corner to the left in the same fan, or none.
func (t *cornerTable) swingLeft(corner int32) int32 {
	if across := t.opposite[next(corner)]; across != none {
		return next(across)
	}
	return none
}

// swingRight returns the corner to the right in the same fan, or none.
func (t *cornerTable) swingRight(corner int32) int32 {
	if across := t.opposite[previous(corner)]; across != none {
		return previous(across)
	}
	return none
}

// rightUntil is swingRight for a walk that began at first, and gives none when it is back there.
func (t *cornerTable) rightUntil(corner, first int32) int32 {
	if corner = t.swingRight(corner); corner == first {
		return none
	}
	return corner
}

// appendFan appends the corners at a vertex: the given one, those to its left, then those to its right.
func (t *cornerTable) appendFan(fan []int32, first int32) []int32 {
	for corner := first; corner != none; {
		fan = append(fan, corner)
		if corner = t.swingLeft(corner); corner == first {
			return fan
		}
	}
	for corner := t.swingRight(first); corner != none; corner = t.swingRight(corner) {
		fan = append(fan, corner)
	}
	return fan
}

func (t *cornerTable) onBoundary(vertex int32) bool { return t.swingLeft(t.leftmost[vertex]) == none }

// isSound reports whether each vertex's corners are exactly its fan. All later work relies on that
// to stay within its arrays and to take linear time.
func (t *cornerTable) isSound() bool {
	reached := 0
	for vertex, first := range t.leftmost {
		for corner := first; corner != none; corner = t.rightUntil(corner, first) {
			if t.vertex[corner] != int32(vertex) {
				return false
			}
			reached++
		}
	}
	return reached == len(t.vertex)
}

// cut returns the table as an attribute sees it, to which a seam is a boundary. seams has a flag for
// each inner edge. If none is set, that is t itself.
func (t *cornerTable) cut(seams *flags) *cornerTable {
	var opposite []int32
	for corner, across := range t.opposite {
		if int(across) > corner && seams.next() {
			if opposite == nil {
				opposite = slices.Clone(t.opposite)
			}
			opposite[corner], opposite[across] = none, none
		}
	}
	if opposite == nil {
		return t
	}
	cut := &cornerTable{make([]int32, len(t.vertex)), opposite, make([]int32, 0, len(t.leftmost)+len(t.leftmost)/4)}
	for _, first := range t.leftmost {
		if first == none {
			continue
		}
		for corner, start := cut.swingLeft(first), first; corner != none; corner = cut.swingLeft(corner) {
			if first = corner; corner == start {
				break
			}
		}
		for corner := first; corner != none; corner = t.rightUntil(corner, first) {
			if corner == first || opposite[next(corner)] == none {
				cut.leftmost = append(cut.leftmost, corner)
			}
			cut.vertex[corner] = int32(len(cut.leftmost) - 1)
		}
	}
	return cut
}

// numberPoints returns the point of each corner, and how many there are. A point is a run of corners
// in a fan that agree in all of the cut tables.
func (t *cornerTable) numberPoints(cuts []*cornerTable) (points []uint32, count int) {
	cuts = slices.DeleteFunc(slices.Clone(cuts), func(cut *cornerTable) bool { return cut == t })
	points = make([]uint32, len(t.vertex))
	for vertex, first := range t.leftmost {
		if first == none {
			continue
		}
		if !t.onBoundary(int32(vertex)) {
			first = t.afterSeam(first, cuts)
		}
		before := int32(none)
		for corner := first; corner != none; before, corner = corner, t.rightUntil(corner, first) {
			if corner == first || slices.ContainsFunc(cuts, func(cut *cornerTable) bool { return cut.vertex[corner] != cut.vertex[before] }) {
				count++
			}
			points[corner] = uint32(count - 1)
		}
	}
	return points, count
}

// afterSeam returns a corner of a closed fan at which a run begins.
func (t *cornerTable) afterSeam(first int32, cuts []*cornerTable) int32 {
	for _, cut := range cuts {
		for corner := first; corner != none; corner = t.rightUntil(corner, first) {
			if cut.vertex[corner] != cut.vertex[first] {
				return corner
			}
		}
	}
	return first
}
