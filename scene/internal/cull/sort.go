package cull

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/respawn/respawn/internal/radix"
	"github.com/respawn/respawn/pool/workers"
)

// A sorter orders the objects of a transparent model, in time linear in their number.
type sorter struct {
	unsorted    Objects // kept apart, as the output may be too slow to read back
	lists       []List
	keys, spare []uint64 // the depth, the class in a byte, and the index in three
	out         Objects
	first       int // in out
	copy        workers.Job
}

const (
	indexBits = 24
	depthBits = 22 // for the range from the nearest to the farthest, which spares the sort a pass
)

// Each change of level along the sorted rows is another draw call. Among more rows than FewSorted,
// an object is drawn finer than it need be until that has wasted what a call costs.
const (
	FewSorted     = 256
	callTriangles = 500
)

func (s *sorter) reserve(rows, lists int, posed bool) {
	if s.copy == nil {
		s.copy = s.copyRows
	}
	s.unsorted.Rows, s.lists = slices.Grow(s.unsorted.Rows[:0], rows)[:rows], slices.Grow(s.lists[:0], lists)
	if posed {
		s.unsorted.Phases = slices.Grow(s.unsorted.Phases[:0], rows)[:rows]
	}
	s.keys, s.spare = slices.Grow(s.keys[:0], rows), slices.Grow(s.spare[:0], rows)
}

// farToNear copies its rows to out, after those of lists, and returns all the lists.
func (s *sorter) farToNear(out Objects, lists []List, v *View, threads workers.Runner) []List {
	if len(s.lists) == 0 {
		return lists
	}
	s.keys = s.keys[:0]
	least, most := uint32(math.MaxUint32), uint32(0)
	for _, l := range s.lists {
		for i := l.First; i < l.First+l.Count; i++ {
			depth := radix.Key(-dot(&v.z, &s.unsorted.Rows[i].Position))
			least, most = min(least, depth), max(most, depth)
			s.keys = append(s.keys, uint64(depth)<<32|uint64(classOf(l))<<indexBits|uint64(i))
		}
	}
	coarser := max(bits.Len32(most-least)-depthBits, 0)
	for i, key := range s.keys {
		s.keys[i] = (key>>32-uint64(least))>>coarser<<32 | key&math.MaxUint32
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
		lists = drawn.extend(lists, n, 1)
		n++
	}
	s.out, s.first = out, int(n)-len(s.keys)
	threads.Run(len(s.keys), pagesPerJob*PageSize, s.copy)
	s.out = Objects{}
	return lists
}

func (s *sorter) copyRows(_, lo, hi int) {
	for i, key := range s.keys[lo:hi] {
		to, from := s.first+lo+i, key&(1<<indexBits-1)
		if move(unsafe.Pointer(&s.out.Rows[to]), &s.unsorted.Rows[from]); s.out.Phases != nil {
			s.out.Phases[to] = s.unsorted.Phases[from]
		}
	}
}
