package rigid

import "github.com/respawn/respawn/spawner/rigid/internal/convex"

// batchSize is the number of bodies whose contacts one thread finds in one go. Each batch fills a
// list of its own, so the order of the contacts does not depend on the threads.
const batchSize = 64

// contacts holds the contacts of this step, and those of the last for their points and impulses.
type contacts struct {
	now, before contactSet
	scratch     []*scratch // by thread
}

type scratch struct {
	collider   *convex.Collider
	neighbours []int32
	_          padding
}

type contactSet struct {
	batches []batch
	links   []link  // of all batches
	first   []int32 // by rank: the start of the chain of links whose B it is, or -1
	crowded int
}

type batch struct {
	contacts []contact
	pairs    []pair // one for each contact
	crowded  int    // bodies that reached maxDeepContacts
	_        padding
}

// padding keeps what different threads write off each other's cache lines.
type padding [64]byte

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
		c.scratch = append(c.scratch, &scratch{collider: convex.NewCollider(), neighbours: make([]int32, 0, 4096)})
	}
}

func batchesFor(bodies int) int { return (bodies + batchSize - 1) / batchSize }

func (c *contacts) reserve(bodies, contacts int) {
	n := batchesFor(bodies)
	each := contacts / n * 3 / 2 // some are denser than others
	for _, set := range [...]*contactSet{&c.now, &c.before} {
		reserve(&set.links, contacts)
		reserve(&set.first, bodies)
		for len(set.batches) < n {
			set.batches = append(set.batches, batch{
				contacts: make([]contact, 0, each),
				pairs:    make([]pair, 0, each),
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
	s.links, s.crowded = s.links[:0], 0
	for i := range batchesFor(n) {
		batch := &s.batches[i]
		s.crowded += batch.crowded
		for k, p := range batch.pairs {
			s.links = append(s.links, link{p, s.first[p.b], &batch.contacts[k]})
			s.first[p.b] = int32(len(s.links) - 1)
		}
	}
}

// collide finds the contacts of one batch of bodies with the ground and with those ranked above them.
func (w *World) collide(thread, lo, hi int) {
	out, scratch := &w.contacts.now.batches[lo/batchSize], w.contacts.scratch[thread]
	out.contacts, out.pairs, out.crowded = out.contacts[:0], out.pairs[:0], 0
	bodies, was, drop := w.list.bodies, w.list.was, w.drop().Len()

	// try adds the contact of two bodies if they have one, and reports whether it is deep.
	try := func(rankA, rankB int32) bool {
		if !comesFirst(bodies[rankA], bodies[rankB]) {
			rankA, rankB = rankB, rankA
		}
		a, b := bodies[rankA], bodies[rankB]
		old := w.contacts.before.find(was[rankA], was[rankB])
		if b.static() || old == nil && a.asleep && b.asleep {
			return false
		}
		n := len(out.contacts)
		resize(&out.contacts, n+1)
		c := &out.contacts[n]
		if !c.update(old, a, b, drop, scratch.collider) {
			out.contacts = out.contacts[:n]
			return false
		}
		out.pairs = append(out.pairs, pair{rankA, rankB, groupOf(c, a.static()), a.static()})
		return c.deep
	}
	for rank := int32(max(lo, groundRank+1)); rank < int32(hi); rank++ {
		b := bodies[rank]
		w.islands.enter(rank, b)
		if w.ground && w.list.bounds[rank].lo.Y < 0 {
			try(groundRank, rank)
		}
		scratch.neighbours = w.grid.appendNeighbours(scratch.neighbours[:0], rank)
		deep := 0
		for _, other := range scratch.neighbours {
			if o := bodies[other]; deep < maxDeepContacts || !similarDynamic(b, o) {
				if try(rank, other) && similarDynamic(b, o) {
					deep++
				}
			}
		}
		out.crowded += deep / maxDeepContacts
	}
}

// maxDeepContacts is how many others of its size a body is pushed out of at a time. Otherwise n bodies
// spawned in one place would need memory for n²/2 contacts.
const maxDeepContacts = 12

// similarDynamic reports whether two bodies can both move and are alike in size.
func similarDynamic(a, b *body) bool {
	return !a.static() && !b.static() && a.shape.scale < 4*b.shape.scale && b.shape.scale < 4*a.shape.scale
}
