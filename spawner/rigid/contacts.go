package rigid

import "github.com/respawn/respawn/spawner/rigid/internal/convex"

// batchSize is the number of bodies whose contacts one thread finds in one go. Each batch fills a
// list of its own, so the order of the contacts does not depend on the threads.
const batchSize = 64

// contacts holds the contacts of this step, and those of the last for their points and impulses.
type contacts struct {
	now, before contactSet
	scratch     []scratch // by thread
}

type scratch struct {
	collider   *convex.Collider
	neighbours []int32
}

type contactSet struct {
	batches []batch
	links   []link  // of all batches
	first   []int32 // by rank: the start of the chain of links whose B it is, or -1
}

type batch struct {
	contacts []contact
	pairs    []pair   // one for each contact
	_        [80]byte // neighbouring batches are filled by different threads
}

// pair is the little that the single-threaded parts of a step need to know about a contact.
type pair struct {
	a, b   int32 // ranks
	group  uint8 // see groupOf
	static bool  // a is
}

type link struct {
	pair
	next    int32
	contact *contact
}

func (c *contacts) init(threads int) {
	for range threads {
		c.scratch = append(c.scratch, scratch{convex.NewCollider(), make([]int32, 0, 1024)})
	}
}

func batchesFor(bodies int) int { return (bodies + batchSize - 1) / batchSize }

func (c *contacts) reserve(bodies, contacts int) {
	n := batchesFor(bodies)
	for _, set := range [...]*contactSet{&c.now, &c.before} {
		reserve(&set.links, contacts)
		reserve(&set.first, bodies)
		for len(set.batches) < n {
			set.batches = append(set.batches, batch{
				contacts: make([]contact, 0, contacts/n),
				pairs:    make([]pair, 0, contacts/n),
			})
		}
	}
}

// find returns the contact between the bodies of these ranks, or nil. A rank of -1 has none.
func (s *contactSet) find(a, b int32) *contact {
	if b < 0 {
		return nil
	}
	for i := s.first[b]; i >= 0; i = s.links[i].next {
		if s.links[i].a == a {
			return s.links[i].contact
		}
	}
	return nil
}

// link gathers the batches of n bodies into one list, and chains it for find.
func (s *contactSet) link(n int) {
	resize(&s.first, n)
	for i := range s.first {
		s.first[i] = -1
	}
	s.links = s.links[:0]
	for i := range batchesFor(n) {
		batch := &s.batches[i]
		for k, p := range batch.pairs {
			s.links = append(s.links, link{p, s.first[p.b], &batch.contacts[k]})
			s.first[p.b] = int32(len(s.links) - 1)
		}
	}
}

// collide finds the contacts of one batch of bodies with the ground and with those ranked above them.
func (w *World) collide(thread, lo, hi int) {
	out := &w.contacts.now.batches[lo/batchSize]
	out.contacts, out.pairs = out.contacts[:0], out.pairs[:0]
	collider, neighbours := w.contacts.scratch[thread].collider, w.contacts.scratch[thread].neighbours
	bodies, was, drop := w.roster.bodies, w.roster.was, w.drop().Len()

	try := func(rankA, rankB int32) {
		a, b := bodies[rankA], bodies[rankB]
		old := w.contacts.before.find(was[rankA], was[rankB])
		if b.static() || old == nil && a.asleep && b.asleep {
			return
		}
		n := len(out.contacts)
		resize(&out.contacts, n+1)
		if c := &out.contacts[n]; c.update(old, a, b, drop, collider) {
			out.pairs = append(out.pairs, pair{rankA, rankB, groupOf(c, a.static()), a.static()})
		} else {
			out.contacts = out.contacts[:n]
		}
	}
	for rank := int32(max(lo, groundRank+1)); rank < int32(hi); rank++ {
		b := bodies[rank]
		w.islands.enter(rank, b)
		if w.ground != nil && w.roster.bounds[rank].lo.Y < 0 {
			try(groundRank, rank)
		}
		neighbours = w.grid.appendNeighbours(neighbours[:0], rank)
		for _, other := range neighbours {
			if comesFirst(b, bodies[other]) {
				try(rank, other)
			} else {
				try(other, rank)
			}
		}
	}
	if kept := &w.contacts.scratch[thread].neighbours; cap(neighbours) > cap(*kept) {
		*kept = neighbours
	}
}
