package rigid

import (
	"slices"

	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// sleepers holds the bodies that sleep, apart from all that a step visits. Those of one island form a
// ring and wake together. Their contacts wait here, so that they wake with the impulses that held them.
type sleepers struct {
	tree     geom.DynamicTree
	stored   paged[storedContact]
	contacts int   // how many are stored
	used     int32 // places in stored that have ever been
	free     int32 // a chain in stored, as is the next
	spent    int32 // of bodies that woke, to be read by the coming step
	woken    []int32
}

type storedContact struct {
	contact
	other int32 // A's slot
	next  int32
}

func (s *sleepers) reserve(bodies, contacts int) {
	s.tree.Reserve(bodies)
	reserve(&s.woken, bodies)
	s.stored.reserve(contacts)
}

// store adds a contact to a body's chain, and returns it to be filled.
func (s *sleepers) store(b *body) *storedContact {
	if s.contacts++; s.free == none {
		s.stored.reserve(int(s.used) + 1)
		s.stored.at(s.used).next, s.free = none, s.used
		s.used++
	}
	return s.move(&s.free, &b.stored)
}

// move takes the first of one chain to the front of another, and returns it.
func (s *sleepers) move(from, to *int32) *storedContact {
	i := *from
	c := s.stored.at(i)
	*from, c.next, *to = c.next, *to, i
	return c
}

func (s *sleepers) freeSpent() {
	for s.spent != none {
		s.move(&s.spent, &s.free)
	}
}

// putToSleep takes the bodies that did not move out of the body list.
func (w *World) putToSleep() {
	if w.awake == len(w.list.bodies)-1 {
		return
	}
	s, links := &w.sleepers, w.contacts.now.links
	// From the right, so that an island's root is still listed when the others join its ring.
	for rank := int32(len(w.list.bodies) - 1); rank > groundRank; rank-- {
		if w.islands.moves(rank) {
			continue
		}
		b, root := w.list.bodies[rank], w.list.bodies[w.islands.nodes[rank].parent]
		if root.nextAsleep == nil {
			root.nextAsleep = root
		}
		if b != root {
			b.nextAsleep, root.nextAsleep = root.nextAsleep, b
		}
		b.velocity, b.spin, b.stored = vec.V{}, vec.V{}, none
		for i := w.list.first[rank]; i != none; i = links[i].next {
			c := s.store(b)
			c.contact, c.other = *links[i].contact, links[i].other
		}
		b.proxy = s.tree.Insert(w.list.bounds[rank].box(), b.slot)
		w.list.bodies[rank] = nil
	}
}

// wake returns a body and its island to the body list, if it sleeps.
func (w *World) wake(b *body) {
	s, set := &w.sleepers, &w.contacts.now
	for b.asleep() {
		s.tree.Remove(b.proxy)
		w.list.add(b, w.drop())
		for first := &w.list.first[b.rank]; b.stored != none; s.contacts-- {
			c := s.move(&b.stored, &s.spent)
			set.links = append(set.links, link{pair{other: c.other}, *first, &c.contact})
			*first = int32(len(set.links) - 1)
		}
		b.rest, b.slow = 0, 0
		b, b.nextAsleep = b.nextAsleep, nil
	}
}

// findWoken notes the sleepers that some of the listed bodies touch, or are about to.
func (w *World) findWoken(thread, lo, hi int) {
	s, drop := w.contacts.scratch[thread], w.drop().Len()
	var e encounter
	var p patch
	for i := max(lo, groundRank+1); i < hi; i++ {
		if w.list.bodies[i] == nil {
			continue
		}
		s.found = w.sleepers.tree.AppendOverlapping(s.found[:0], w.list.bounds[i].box())
		for _, slot := range s.found {
			a, b := w.body(slot), w.list.bodies[i]
			if !comesFirst(a, b) {
				a, b = b, a
			}
			if e.begin(a, b, drop); a.meets(b) && e.meet(s.collider, &a.shape.solid, vec.V{}, &p) {
				s.woken = append(s.woken, slot)
			}
		}
	}
}

// wakeTouched wakes the sleepers that take part in this step.
func (w *World) wakeTouched() {
	if w.sleepers.tree.Len() == 0 {
		return
	}
	w.run(len(w.list.bodies), batchSize, w.jobs.findWoken)
	woken := w.sleepers.woken[:0]
	for _, s := range w.contacts.scratch {
		woken, s.woken = append(woken, s.woken...), s.woken[:0]
	}
	slices.Sort(woken) // whichever threads found them
	for _, slot := range woken {
		w.wake(w.body(slot))
	}
	w.sleepers.woken = woken
}

// wakeNear wakes the sleepers that an obstacle touches, or may in this step.
func (w *World) wakeNear(a *body) {
	s, drop := w.contacts.scratch[0], w.drop().Len()
	s.found = w.sleepers.tree.AppendOverlapping(s.found[:0], w.obstacles.Box(a.proxy))
	var e encounter
	for _, slot := range s.found {
		b := w.body(slot)
		if !b.asleep() || !a.meets(b) {
			continue
		}
		if e.begin(a, b, drop); w.sleepers.rests(b, a) || s.near(a, &b.shape.solid, b.pos, b.turn, e.margin+e.motion) {
			w.wake(b)
		}
	}
}

// rests reports whether a sleeper has a contact with an obstacle.
func (s *sleepers) rests(b, on *body) bool {
	for i := b.stored; i != none; i = s.stored.at(i).next {
		if s.stored.at(i).other == on.slot {
			return true
		}
	}
	return false
}
