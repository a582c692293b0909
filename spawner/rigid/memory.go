package rigid

import "slices"

// Room for contacts. A heap has 2 to 3 a body. A small world gets more for each, as a few bodies
// that overlap are a large part of it.
const (
	contactsPerBody = 4
	spareContacts   = 4096
)

// reserve gives every part of a step enough memory for n bodies. Past that, each part grows by itself as
// it runs out, and the large ones by pages, so that no call pays for much of it.
func (w *World) reserve(n int) {
	bodies := max(n, batchSize) + 1 // and the ground
	contacts := contactsFor(n)
	w.list.reserve(bodies)
	w.sleepers.reserve(bodies, contacts/2)
	w.grid.reserve(bodies)
	w.contacts.reserve(bodies, contacts)
	w.islands.reserve(bodies)
	w.slabs.reserve(bodies, contacts)
	w.solver.reserve(bodies, contacts)
	reserve(&w.movers, batchSize)
	reserve(&w.watches, 4*batchSize)
}

func contactsFor(bodies int) int { return contactsPerBody*(max(bodies, batchSize)+1) + spareContacts }

const pageLen = 512

// paged is an array that grows without moving.
type paged[T any] struct{ pages [][]T }

func (p *paged[T]) at(i int32) *T { return &p.pages[uint32(i)/pageLen][uint32(i)%pageLen] }

func (p *paged[T]) cap() int { return len(p.pages) * pageLen }

// reserve makes room for n elements in all, and a few more if it has to grow.
func (p *paged[T]) reserve(n int) {
	const sparePages = 4
	if n > p.cap() {
		block := make([]T, ((n-p.cap())/pageLen+sparePages)*pageLen)
		p.pages = slices.AppendSeq(p.pages, slices.Chunk(block, pageLen))
	}
}

// reserve makes room for n elements in all.
func reserve[T any](s *[]T, n int) {
	if cap(*s) < n {
		*s = append(make([]T, 0, n), *s...)
	}
}

// resize sets the length to n, with headroom if it has to grow. New elements hold anything.
func resize[T any](s *[]T, n int) {
	if cap(*s) < n {
		reserve(s, 2*n)
	}
	*s = (*s)[:n]
}

// startsFromCounts turns the size of each bucket of a counting sort into its first index, and
// returns the total.
func startsFromCounts(counts []int32) (total int32) {
	for i, n := range counts {
		counts[i] = total
		total += n
	}
	return total
}
