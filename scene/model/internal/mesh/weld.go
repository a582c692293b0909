package mesh

import (
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/g3n/engine/math32"
)

// Welder finds the first of several equal positions. It is a hash table of indices, a sixth of
// the size of a map, which would hold the positions too.
type Welder struct {
	position func(index uint32) math32.Vector3
	slots    []uint32 // 1 + an index, or 0
	count    int
	seed     uint64 // random, so that no file can be made to collide; results do not depend on it
}

// NewWelder returns a welder with room for the expected number of distinct positions.
func NewWelder(expected int, position func(uint32) math32.Vector3) *Welder {
	return &Welder{position: position, slots: make([]uint32, 1<<bits.Len(uint(expected+expected/2+8))), seed: rand.Uint64()}
}

// First returns the index under which p was first seen, which is index if p is new.
func (w *Welder) First(p math32.Vector3, index uint32) uint32 {
	if 3*w.count > 2*len(w.slots) {
		old := w.slots
		w.slots = make([]uint32, 2*len(old))
		for _, entry := range old {
			if entry != 0 {
				*w.slot(w.position(entry - 1)) = entry
			}
		}
	}
	slot := w.slot(p)
	if *slot == 0 {
		*slot = index + 1
		w.count++
	}
	return *slot - 1
}

func (w *Welder) slot(p math32.Vector3) *uint32 {
	key := func(x float32) uint64 { return uint64(math.Float32bits(x + 0)) } // -0 + 0 is 0
	for i := mix(mix(w.seed^(key(p.X)<<32|key(p.Y))) ^ key(p.Z)); ; i++ {
		if slot := &w.slots[i&uint64(len(w.slots)-1)]; *slot == 0 || w.position(*slot-1) == p {
			return slot
		}
	}
}

// mix scrambles the bits of x.
func mix(x uint64) uint64 {
	high, low := bits.Mul64(x^0x2545f4914f6cdd1d, 0x9e3779b97f4a7c15)
	return high ^ low
}

// Weld returns each vertex's point: the first vertex at the same position. Faces meet at points,
// though a seam in the texture or a careless exporter gives them separate vertices.
func Weld(positions []math32.Vector3) []uint32 {
	w := NewWelder(len(positions), func(i uint32) math32.Vector3 { return positions[i] })
	points := make([]uint32, len(positions))
	for i, p := range positions {
		points[i] = w.First(p, uint32(i))
	}
	return points
}

// unionFind is a union-find forest: each element's parent.
type unionFind []uint32

// reset makes n sets of one element each.
func (s *unionFind) reset(n int) {
	if cap(*s) < n {
		*s = make(unionFind, n)
	}
	*s = (*s)[:n]
	for i := range *s {
		(*s)[i] = uint32(i)
	}
}

func (s unionFind) root(i uint32) uint32 {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

func (s unionFind) join(a, b uint32) {
	a, b = s.root(a), s.root(b)
	s[max(a, b)] = min(a, b)
}

// Components returns a number for each of n vertices, which is equal for those that triangles or
// a chain of the given pairs join.
func Components(n int, indices []uint32, pairs iter.Seq2[uint32, uint32]) []uint32 {
	var sets unionFind
	sets.reset(n)
	for corner, vertex := range indices {
		sets.join(vertex, indices[corner-corner%3])
	}
	for a, b := range pairs {
		sets.join(a, b)
	}
	for vertex := range sets {
		sets[vertex] = sets.root(uint32(vertex))
	}
	return sets
}
