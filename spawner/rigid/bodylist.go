package rigid

import (
	"github.com/respawn/respawn/internal/radix"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// groundRank is the ground's place in the body list, whether the world has one or not.
const groundRank = 0

// bodyList holds the awake bodies from left to right. A body's index in it, its rank, is its name for the
// length of a step. That one order makes the search for pairs a sweep, keeps neighbours close in
// memory, and cuts the world into slabs for the threads.
//
// Between steps, a body that is released or falls asleep leaves a nil, and new ones queue at the end.
type bodyList struct {
	bodies []*body
	bounds []bounds // what each may touch in the coming step
	first  []int32  // the start of the chain of links whose B it is, or none
	ranked int32    // so many keep their places until the next sort

	spareBodies     []*body
	spareBounds     []bounds
	spareFirst      []int32
	keys, spareKeys []uint64
}

func (l *bodyList) init(ground *body) {
	l.bodies, l.bounds, l.first, l.ranked = []*body{ground}, []bounds{{}}, []int32{none}, 1
}

func (l *bodyList) reserve(n int) {
	// Every body may be replaced between two steps.
	reserve(&l.bodies, 2*n)
	reserve(&l.spareBodies, 2*n)
	reserve(&l.bounds, 2*n)
	reserve(&l.spareBounds, 2*n)
	reserve(&l.first, 2*n)
	reserve(&l.spareFirst, 2*n)
	reserve(&l.keys, n)
	reserve(&l.spareKeys, n)
}

func (l *bodyList) add(b *body, drop vec.V) {
	b.rank, b.surveys = int32(len(l.bodies)), nil
	l.bodies, l.bounds, l.first = append(l.bodies, b), append(l.bounds, b.reach(drop)), append(l.first, none)
}

func (l *bodyList) remove(b *body) {
	if b.rank < l.ranked {
		l.bodies[b.rank] = nil
		return
	}
	last := len(l.bodies) - 1
	l.bodies[last].rank = b.rank
	l.bodies[b.rank], l.bounds[b.rank], l.first[b.rank] = l.bodies[last], l.bounds[last], l.first[last]
	l.bodies, l.bounds, l.first = l.bodies[:last], l.bounds[:last], l.first[:last]
}

// sort closes the holes and orders the bodies by the left side of their bounds. It leaves each
// body's own note of its rank to the threads.
func (l *bodyList) sort() {
	l.keys = append(l.keys[:0], groundRank)
	for i := groundRank + 1; i < len(l.bodies); i++ {
		if l.bodies[i] != nil {
			l.keys = append(l.keys, uint64(radix.Key(l.bounds[i].lo.X))<<32|uint64(i))
		}
	}
	resize(&l.spareKeys, len(l.keys))
	l.keys, l.spareKeys = radix.Sort(l.keys, l.spareKeys)

	n := len(l.keys)
	resize(&l.spareBodies, n)
	resize(&l.spareBounds, n)
	resize(&l.spareFirst, n)
	for rank, key := range l.keys {
		was := int32(key)
		l.spareBodies[rank], l.spareBounds[rank], l.spareFirst[rank] = l.bodies[was], l.bounds[was], l.first[was]
	}
	l.first, l.spareFirst = l.spareFirst, l.first
	l.bodies, l.spareBodies = l.spareBodies, l.bodies
	l.bounds, l.spareBounds = l.spareBounds, l.bounds
	l.ranked = int32(n)
}
