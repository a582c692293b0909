package pool

import (
	"iter"
	"math/bits"
)

// All ranges over the objects that are live when the loop starts, oldest first. The loop may spawn
// and release: it visits no object twice, none that was released, and none that it spawned. The
// object that it is visiting is not recycled.
func (p *Pool[T]) All() iter.Seq2[Handle, *T] {
	return func(yield func(Handle, *T) bool) { p.walk(yield) }
}

func (p *Pool[T]) walk(yield func(Handle, *T) bool) {
	if p.active == 0 {
		return
	}
	c := p.beginWalk()
	defer p.endWalk(c)
	for i := p.step(c); i != none; i = p.step(c) {
		h := p.handle(i)
		p.cursors[c].current = h.life
		if p.onUse != nil {
			p.onUse(int(i), false)
		}
		if !yield(h, p.object(i)) {
			return
		}
		if len(p.waiting) > 0 {
			p.cursors[c].current = 0
			p.freeUnused()
		}
	}
}

// beginWalk adds a cursor over the live arc, which must not be empty, and returns its index.
func (s *slots) beginWalk() int {
	s.cursors = append(s.cursors, cursor{next: s.oldest, last: s.newest()})
	return len(s.cursors) - 1
}

// step returns a cursor's next slot, or none.
func (s *slots) step(c int) int32 {
	at := &s.cursors[c]
	i := at.next
	if i == at.last {
		at.next = none
	} else if i != none {
		at.next = s.at(i).next
	}
	return i
}

// endWalk drops a cursor. Walks driven by [iter.Pull] may end in any order.
func (s *slots) endWalk(c int) {
	s.cursors[c] = cursor{next: none, ended: true}
	for len(s.cursors) > 0 && s.cursors[len(s.cursors)-1].ended {
		s.cursors = s.cursors[:len(s.cursors)-1]
	}
	s.freeUnused()
}

// A cursor is the part of the live arc that an iteration has yet to visit.
type cursor struct {
	current    life // whose object the loop body has; 0 if none
	next, last int32
	ended      bool
}

// skip takes slot i out of the cursor's part, if it lies at either end.
func (c *cursor) skip(i int32, at *slot) {
	switch {
	case i == c.next && c.next == c.last:
		c.next = none
	case i == c.next:
		c.next = at.next
	case i == c.last:
		c.last = at.prev
	}
}

// MaxSpan is the most slots that a [Span] has.
const MaxSpan = pageRows

// Span is a run of neighbouring slots, From up to but not including To, that are all live.
type Span struct{ From, To int }

// Spans ranges over the live slots in runs, in the order of memory and not of age. It is the fast
// way through a large pool, with [Flat.Rows], [Component.Rows] or [Pool.At]. A span is live when it
// is yielded; a loop that spawns or releases should use [Pool.All].
func (p *Pool[T]) Spans() iter.Seq[Span] { return p.SpansIn(0, MaxObjects) }

// SpansIn is like [Pool.Spans], for the slots from one up to but not including another. While
// nothing changes the pool, several goroutines may each work through a part of it.
func (p *Pool[T]) SpansIn(from, to int) iter.Seq[Span] {
	return func(yield func(Span) bool) { p.spans(max(from, 0), to, yield) }
}

func (s *slots) spans(from, end int, yield func(Span) bool) {
	for from < min(end, s.size) {
		ahead := s.marks[from/64] >> (from % 64)
		if ahead&1 == 0 {
			from += min(bits.TrailingZeros64(ahead), 64-from%64)
			continue
		}
		to := from + bits.TrailingZeros64(^ahead)
		// A span ends with its page, so that its rows are one slice.
		for to%64 == 0 && to%pageRows != 0 && to < s.size && s.marks[to/64]&1 != 0 {
			to += bits.TrailingZeros64(^s.marks[to/64])
		}
		if !yield(Span{from, min(to, end)}) {
			return
		}
		from = to
	}
}

// Slots returns the number of slots: Stats.Slots, without the cost of the rest.
func (p *Pool[T]) Slots() int { return p.size }

// At returns the object in a slot, which must be under [Pool.Slots]. Only in a [Span] is it sure to
// be live; elsewhere it may be free, or nil.
func (p *Pool[T]) At(slot int) *T { return p.object(int32(slot)) }

// Pointers returns what [Pool.At] does for each slot of a span, or of any other run within one
// [MaxSpan], in a pool that has a [Lifecycle.New]. The slice is the pool's own.
func (p *Pool[T]) Pointers(s Span) []*T { return p.built.rows(s) }

// HandleAt returns the handle of the life in a slot, or the zero Handle if the slot is not live.
func (p *Pool[T]) HandleAt(slot int) Handle {
	if uint(slot) >= uint(p.size) || p.marks[uint(slot)/64]&(1<<(uint(slot)%64)) == 0 {
		return Handle{}
	}
	return p.handle(int32(slot))
}
