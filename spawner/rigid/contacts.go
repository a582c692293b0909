package rigid

import (
	"iter"
	"math"

	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// batchSize is the number of bodies whose contacts one thread finds in one go. Each batch fills a
// list of its own, so the order of the contacts does not depend on the threads.
const batchSize = 64

// contacts holds the contacts of this step, and those of the last for their points and impulses.
type contacts struct {
	now, before contactSet
	scratch     []*scratch // by thread
	clearances  []float32  // by rank: see collideObstacles
	batchRoom   int        // contacts that a new batch has memory for
}

type scratch struct {
	collider *convex.Collider
	found    []int32 // by the last search of a tree or of the grid
	woken    []int32 // slots
	patch    patch
	surroundings
	_ padding
}

type contactSet struct {
	batches []batch
	links   []link // of all batches; after the step, those of bodies that wake follow
	solved  int    // how many are of the batches
	crowded int
}

type batch struct {
	contacts []contact
	pairs    []pair // one for each contact
	surveys  surveys
	crowded  int // bodies that reached maxDeepContacts
	_        padding
}

// padding keeps what different threads write off each other's cache lines.
type padding [64]byte

// pair is the little that the single-threaded parts of a step need to know about a contact.
type pair struct {
	a, b   int32 // ranks; for an obstacle, see motionOf
	other  int32 // A's slot
	group  uint8 // see groupOf
	static bool  // A is the ground or an obstacle
}

type link struct {
	pair
	next    int32
	contact *contact
}

func (c *contacts) init(threads int) {
	for range threads {
		c.scratch = append(c.scratch, &scratch{
			collider: convex.NewCollider(), found: make([]int32, 0, 4096), woken: make([]int32, 0, 4096), surroundings: newSurroundings(),
		})
	}
}

func batchesFor(bodies int) int { return (bodies + batchSize - 1) / batchSize }

func (c *contacts) reserve(bodies, contacts int) {
	c.batchRoom = contacts / batchesFor(bodies) * 3 / 2 // some are denser than others
	reserve(&c.clearances, bodies)
	reserve(&c.now.links, contacts)
	reserve(&c.before.links, contacts)
	c.addBatches(batchesFor(bodies))
	c.batchRoom = 2 * contactsPerBody * batchSize
}

func (c *contacts) addBatches(total int) {
	for _, set := range [...]*contactSet{&c.now, &c.before} {
		for len(set.batches) < total {
			set.batches = append(set.batches, batch{contacts: make([]contact, 0, c.batchRoom), pairs: make([]pair, 0, c.batchRoom)})
		}
	}
}

// begin starts a step of n bodies.
func (c *contacts) begin(n int) {
	c.now, c.before = c.before, c.now
	resize(&c.clearances, n)
	if total := batchesFor(n); total > len(c.now.batches) {
		c.addBatches(total + 2)
	}
}

// extend adds a contact that holds anything.
func (b *batch) extend() *contact {
	resize(&b.contacts, len(b.contacts)+1)
	return &b.contacts[len(b.contacts)-1]
}

// list adds the pair of the first contact that has none.
func (b *batch) list(c *contact, a *body, motionA, rankB int32) {
	b.pairs = append(b.pairs, pair{motionA, rankB, a.slot, groupOf(c, !a.dynamic()), !a.dynamic()})
}

// earlier yields the contacts with a, in the last step, of the body whose chain starts at first.
func (w *World) earlier(first int32, a *body) iter.Seq[*contact] {
	return func(yield func(*contact) bool) {
		links := w.contacts.before.links
		for i := first; i != none && !w.isNew(a); i = links[i].next {
			if links[i].other == a.slot && !yield(links[i].contact) {
				return
			}
		}
	}
}

// link gathers the batches into one list, and chains the links of each body from first.
func (s *contactSet) link(first []int32) {
	for i := range first {
		first[i] = none
	}
	s.links, s.crowded = s.links[:0], 0
	for i := range batchesFor(len(first)) {
		batch := &s.batches[i]
		s.crowded += batch.crowded
		for k, p := range batch.pairs {
			s.links = append(s.links, link{p, first[p.b], &batch.contacts[k]})
			first[p.b] = int32(len(s.links) - 1)
		}
	}
	s.solved = len(s.links)
}

// collide finds the contacts of one batch of bodies with the ground, with obstacles, and with the bodies
// ranked above them.
func (w *World) collide(thread, lo, hi int) {
	out, s := &w.contacts.now.batches[lo/batchSize], w.contacts.scratch[thread]
	out.contacts, out.pairs, out.crowded = out.contacts[:0], out.pairs[:0], 0
	out.surveys.reset()
	bodies, drop := w.list.bodies, w.drop().Len()
	for rank := int32(max(lo, groundRank+1)); rank < int32(hi); rank++ {
		b := bodies[rank]
		w.islands.enter(rank, b)
		if w.ground && w.list.bounds[rank].lo.Y < 0 {
			w.collidePair(s, out, groundRank, rank, drop)
		}
		if w.contacts.clearances[rank] = math.MaxFloat32; w.obstacles.Len() > 0 {
			w.contacts.clearances[rank] = w.collideObstacles(s, out, rank, drop)
		}
		s.found = w.grid.appendNeighbours(s.found[:0], rank)
		deep := 0
		for _, other := range s.found {
			o := bodies[other]
			if farApart(b, o, drop) || deep >= maxDeepContacts && similar(b, o) {
				continue
			}
			rankA, rankB := rank, other
			if !comesFirst(b, o) {
				rankA, rankB = other, rank
			}
			if w.collidePair(s, out, rankA, rankB, drop) && similar(b, o) {
				deep++
			}
		}
		out.crowded += deep / maxDeepContacts
	}
}

// collidePair adds the contact of two listed bodies if they have one, and reports whether it is deep.
func (w *World) collidePair(s *scratch, out *batch, rankA, rankB int32, drop float32) (deep bool) {
	a, b := w.list.bodies[rankA], w.list.bodies[rankB]
	if !a.meets(b) {
		return false
	}
	var e encounter
	e.begin(a, b, drop)
	var old, c *contact
	var guess vec.V
	for old = range w.earlier(w.list.first[rankB], a) {
		guess = old.normal
		break
	}
	if old != nil && e.keeps(old) {
		c = out.extend()
		*c = *old
	} else {
		p := &s.patch
		if !e.meet(s.collider, &a.shape.solid, guess, p) {
			return false
		}
		c = out.extend()
		if c.set(&e, p); old != nil {
			c.inherit(old)
		}
	}
	out.list(c, a, rankA, rankB)
	return c.deep
}

// farApart reports whether the spheres round two bodies stay clear of each other in this step.
func farApart(a, b *body, drop float32) bool {
	offset, travel := b.pos.Sub(a.pos), b.velocity.Sub(a.velocity).Scale(horizon*dt)
	nearest := offset.AddScaled(travel, min(max(-offset.Dot(travel)/(travel.Len2()+1e-20), 0), 1))
	return !shorter(nearest, a.shape.solid.Radius+b.shape.solid.Radius+b.margin()+drop)
}

// maxDeepContacts is how many others of its size a body is pushed out of at a time. Otherwise n bodies
// spawned in one place would need memory for n²/2 contacts.
const maxDeepContacts = 12

// similar reports whether two bodies are alike in size.
func similar(a, b *body) bool {
	return a.shape.scale < 4*b.shape.scale && b.shape.scale < 4*a.shape.scale
}
