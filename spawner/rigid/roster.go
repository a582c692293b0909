package rigid

import (
	"math"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// groundRank is the ground's place in the roster, whether the world has one or not.
const groundRank = 0

// bounds is an axis-aligned box.
type bounds struct{ lo, hi vec.V }

// roster lists the bodies from left to right. A body's index in it, its rank, is its name for the
// length of a step. That one order makes the search for pairs a sweep, keeps neighbours close in
// memory, and cuts the world into slabs for the threads.
//
// Between steps, a released body leaves a nil and new ones queue at the end.
type roster struct {
	bodies []*body
	bounds []bounds // what each may touch in the coming step
	was    []int32  // each one's rank in the last step, or -1 if it is new
	ranked int32    // the length after the last sort

	spareBodies     []*body
	spareBounds     []bounds
	keys, spareKeys []uint64
}

func (r *roster) init(ground *body) {
	r.add(ground)
	r.ranked = 1
}

func (r *roster) reserve(n int) {
	// Every body may be replaced between two steps.
	reserve(&r.bodies, 2*n)
	reserve(&r.spareBodies, 2*n)
	reserve(&r.bounds, 2*n)
	reserve(&r.spareBounds, 2*n)
	reserve(&r.was, n)
	reserve(&r.keys, n)
	reserve(&r.spareKeys, n)
}

func (r *roster) add(b *body) {
	b.rank = int32(len(r.bodies))
	r.bodies, r.bounds = append(r.bodies, b), append(r.bounds, bounds{})
}

func (r *roster) remove(b *body) {
	if b.rank < r.ranked {
		r.bodies[b.rank] = nil
		return
	}
	last := len(r.bodies) - 1
	r.bodies[last].rank = b.rank
	r.bodies[b.rank], r.bounds[b.rank] = r.bodies[last], r.bounds[last]
	r.bodies, r.bounds = r.bodies[:last], r.bounds[:last]
}

// sort closes the holes and orders the bodies by the left side of their bounds. It leaves each
// body's own note of its rank to the threads.
func (r *roster) sort() {
	r.keys = append(r.keys[:0], groundRank)
	for i := groundRank + 1; i < len(r.bodies); i++ {
		if r.bodies[i] != nil {
			r.keys = append(r.keys, uint64(ordered(r.bounds[i].lo.X))<<32|uint64(i))
		}
	}
	r.sortKeys()

	n := len(r.keys)
	resize(&r.spareBodies, n)
	resize(&r.spareBounds, n)
	resize(&r.was, n)
	for rank, key := range r.keys {
		was := int32(key)
		r.spareBodies[rank], r.spareBounds[rank] = r.bodies[was], r.bounds[was]
		if was >= r.ranked {
			was = -1
		}
		r.was[rank] = was
	}
	r.bodies, r.spareBodies = r.spareBodies, r.bodies
	r.bounds, r.spareBounds = r.spareBounds, r.bounds
	r.ranked = int32(n)
}

// sortKeys is a radix sort on the upper half of the keys.
func (r *roster) sortKeys() {
	const bits, mask = 11, 1<<11 - 1
	resize(&r.spareKeys, len(r.keys))
	for shift := 32; shift < 64; shift += bits {
		from, to := r.keys, r.spareKeys
		var next [1 << bits]int32
		for _, key := range from {
			next[key>>(shift&63)&mask]++
		}
		startsFromCounts(next[:])
		for _, key := range from {
			at := &next[key>>(shift&63)&mask]
			to[*at] = key
			*at++
		}
		r.keys, r.spareKeys = to, from
	}
}

// ordered maps floats to integers of the same order.
func ordered(x float32) uint32 {
	bits := math.Float32bits(x)
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}
