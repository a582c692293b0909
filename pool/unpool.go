package pool

import (
	"errors"
	"slices"
)

var errFlat = errors.New("pool: rows cannot be Unpooled; use New")

// An origin is the function that made a pool, which says what its objects are when it is unpooled.
type origin uint8

const (
	byNewWith origin = iota
	byNew
	byNewFlat
)

// Unpool turns the pool, for good, into one that was made with [Options.Unpooled], and resets its
// stats. Its free objects are destroyed now, and the live ones when their lives end. Until then they
// may hold on to the memory that they shared with the rest, so switch a pool before it spawns.
func (p *Pool[T]) Unpool() error {
	switch {
	case p.origin == byNewFlat:
		return errFlat
	case p.opts.Unpooled:
		return nil
	}
	if p.origin == byNew {
		p.built.reserve(p.size)
		for i := range int32(p.size) {
			if p.at(i).state != vacant {
				*p.built.at(i) = p.rows.at(i)
			}
		}
		p.lifecycle.New, p.rows = newValue[T], column[T]{}
	}
	p.opts.Unpooled, p.indirect, p.direct, p.plain, p.templates = true, true, false, false, column[T]{}
	p.ResetStats()
	p.emptyFreeSlots()
	return nil
}

// emptyFreeSlots destroys the free objects, and leaves their slots in the same order. They all go
// off the ring first, as Destroy may spawn.
func (s *slots) emptyFreeSlots() {
	rest := make([]int32, s.idle)
	for k := range rest {
		rest[k] = s.nextFree
		s.unlink(rest[k], s.at(rest[k]))
		s.idle--
	}
	if s.opts.Order == LIFO {
		slices.Reverse(rest)
	}
	despitePanics(func() {
		for len(rest) > 0 {
			i := rest[0]
			rest = rest[1:]
			s.destroyAndFree(i)
		}
	})
}

// Unpool returns an error: rows are never built one by one.
func (*Flat[T]) Unpool() error { return errFlat }

// Unpool switches every pool as [Pool.Unpool] does, and from now on each that is added, so that a
// program can measure what pooling buys it. It returns the names of those that stay pooled: flat
// pools, entities, and types of your own that have no Unpool. Call it again to hear of later ones.
func (r *Registry) Unpool() (stillPooled []string) {
	r.unpooled = true
	for name, p := range r.All() {
		if !unpool(p) {
			stillPooled = append(stillPooled, name)
		}
	}
	return stillPooled
}

func unpool(p Managed) (switched bool) {
	s, can := p.(interface{ Unpool() error })
	return can && s.Unpool() == nil
}
