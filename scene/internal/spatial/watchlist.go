package spatial

import "sync/atomic"

// Watchlist is the slots whose objects the coming queries have to read again. The zero Watchlist ignores every slot.
type Watchlist struct {
	queries []uint32 // by slot: how many more
	slots   []int32
	n       atomic.Int32
	due     []int32
}

// Reserve has the list take so many slots.
func (w *Watchlist) Reserve(slots int) {
	if slots > len(w.queries) {
		w.queries, w.slots, w.due = withRoom(w.queries, slots)[:slots], withRoom(w.slots, slots)[:slots], withRoom(w.due, slots)
	}
}

// Add has the next so many queries read a slot. Several goroutines may call it at once.
func (w *Watchlist) Add(slot int, queries uint32) {
	if uint(slot) < uint(len(w.queries)) {
		w.add(slot, queries)
	}
}

func (w *Watchlist) add(slot int, queries uint32) {
	if left := &w.queries[slot]; atomic.LoadUint32(left) < queries && atomic.SwapUint32(left, queries) == 0 {
		w.slots[w.n.Add(1)-1] = int32(slot)
	}
}

// Next returns the slots that one query has to read.
func (w *Watchlist) Next() []int32 {
	n := w.n.Load()
	if n == 0 {
		return nil
	}
	w.due, n = append(w.due[:0], w.slots[:n]...), 0
	for _, slot := range w.due {
		if w.queries[slot]--; w.queries[slot] > 0 {
			w.slots[n] = slot
			n++
		}
	}
	w.n.Store(n)
	return w.due
}
