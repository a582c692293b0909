package rigid

// Room for contacts. A heap has 2 to 3 a body. A small world gets more for each, as a few bodies
// that overlap are a large part of it.
const (
	contactsPerBody = 4
	spareContacts   = 4096
)

// reserve gives every part of a step enough memory for n bodies. A part that runs out grows by itself.
func (w *World) reserve(n int) {
	w.room = max(n, batchSize)
	bodies := w.room + 1 // and the ground
	contacts := contactsPerBody*bodies + spareContacts
	w.list.reserve(bodies)
	w.grid.reserve(bodies)
	w.contacts.reserve(bodies, contacts)
	w.islands.reserve(bodies)
	w.slabs.reserve(bodies, contacts)
	w.solver.reserve(bodies, contacts)
	w.events.reserve(contacts)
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
