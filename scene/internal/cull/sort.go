package cull

import (
	"slices"

	"github.com/respawn/respawn/internal/radix"
)

// A sorter orders the objects of a transparent model, in time linear in their number.
type sorter struct {
	on          bool
	rows        []Row    // before they are sorted, as the output may be too slow to read back
	keys, spare []uint64 // the depth, the class in a byte, and the index in three
}

func (s *sorter) reserve(n int) {
	s.rows, s.keys, s.spare = slices.Grow(s.rows[:0], n)[:n], slices.Grow(s.keys[:0], n), slices.Grow(s.spare[:0], n)
}

// farToNear copies the rows of lists to out, and returns the lists that they form there.
func (s *sorter) farToNear(out []Row, lists []List, v *View) []List {
	const indexBits = 24
	s.keys = s.keys[:0]
	for _, l := range lists {
		for i := l.First; i < l.First+l.Count; i++ {
			depth := radix.Key(-dot(&v.z, &s.rows[i].Position))
			s.keys = append(s.keys, uint64(depth)<<32|uint64(classOf(l))<<indexBits|uint64(i))
		}
	}
	s.keys, s.spare = radix.Sort(s.keys, s.spare)
	lists = lists[:0]
	for i, key := range s.keys {
		out[i] = s.rows[key&(1<<indexBits-1)]
		lists = class(key>>indexBits).extend(lists, int32(i), 1)
	}
	return lists
}
