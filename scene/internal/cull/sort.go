package cull

import (
	"slices"

	"github.com/respawn/respawn/internal/radix"
)

// A sorter orders the objects of a transparent model, in time linear in their number.
type sorter struct {
	rows        []Row // before they are sorted, as the output may be too slow to read back
	lists       []List
	keys, spare []uint64 // the depth, the class in a byte, and the index in three
}

// Each change of level along the sorted rows is another draw call. Among more rows than FewSorted,
// an object is drawn finer than it need be until that has wasted what a call costs.
const (
	FewSorted     = 256
	callTriangles = 500
)

func (s *sorter) reserve(rows, lists int) {
	s.rows, s.lists = slices.Grow(s.rows[:0], rows)[:rows], slices.Grow(s.lists[:0], lists)
	s.keys, s.spare = slices.Grow(s.keys[:0], rows), slices.Grow(s.spare[:0], rows)
}

// farToNear copies its rows to out, after those of lists, and returns all the lists.
func (s *sorter) farToNear(out []Row, lists []List, v *View) []List {
	const indexBits = 24
	s.keys = s.keys[:0]
	for _, l := range s.lists {
		for i := l.First; i < l.First+l.Count; i++ {
			depth := radix.Key(-dot(&v.z, &s.rows[i].Position))
			s.keys = append(s.keys, uint64(depth)<<32|uint64(classOf(l))<<indexBits|uint64(i))
		}
	}
	s.keys, s.spare = radix.Sort(s.keys, s.spare)

	n, drawn, wasted := end(lists), class(classes), 0
	for _, key := range s.keys {
		c := class(key >> indexBits)
		if c > drawn && c%2 == drawn%2 && len(s.keys) > FewSorted && wasted < callTriangles {
			wasted += v.triangles[drawn/2] - v.triangles[c/2]
		} else {
			drawn, wasted = c, 0
		}
		out[n], lists = s.rows[key&(1<<indexBits-1)], drawn.extend(lists, n, 1)
		n++
	}
	return lists
}
