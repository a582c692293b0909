package rigid

import "github.com/respawn/respawn/spawner/rigid/internal/convex"

// thinnestSlab is the fewest bodies that are worth handing to a thread.
const thinnestSlab = 32

// slabs lets threads solve contacts without locks, in an order that does not depend on how many
// threads there are. It cuts the body list into slabs just thick enough that a contact joins bodies of
// one slab or of two neighbouring ones, and gives each contact to the left one. No two even slabs
// then share a moving body, and no two odd ones do.
type slabs struct {
	cuts  []slab  // and one more, where the last ends
	order []int32 // the links that take part in this step, slab by slab

	bodies []slabBody // by rank
	counts []int32    // by slab, then group
}

type slabBody struct {
	contacts int32 // of which it is the left body
	touches  int32 // the highest rank among those
	slab     int32
}

// slab is where a slab begins, in the body list and in slabs.order.
type slab struct{ rank, contact int32 }

// Within a slab, contacts go in groups that take the same branches in the solver: first those that
// bear no load, and last those with static bodies, which so have the last word.
const groups = 3 * convex.MaxPoints

func groupOf(c *contact, static bool) uint8 {
	switch {
	case static:
		return 2*convex.MaxPoints + c.count - 1
	case c.loaded:
		return convex.MaxPoints + c.count - 1
	}
	return c.count - 1
}

// left returns the lower rank of the bodies that can move.
func (p *pair) left() int32 {
	if p.static {
		return p.b
	}
	return min(p.a, p.b)
}

func (s *slabs) reserve(bodies, contacts int) {
	most := bodies/thinnestSlab + 2
	reserve(&s.cuts, most)
	reserve(&s.counts, most*groups)
	reserve(&s.bodies, bodies)
	reserve(&s.order, contacts)
}

func (s *slabs) len() int { return len(s.cuts) - 1 }

// cut divides the bodies into slabs and sorts the contacts of those that move.
func (s *slabs) cut(links []link, islands *islands) {
	resize(&s.bodies, len(islands.nodes))
	clear(s.bodies)
	for i := range links {
		l := &links[i]
		b := &s.bodies[l.left()]
		if b.contacts++; !l.static {
			b.touches = max(b.touches, l.a, l.b)
		}
	}
	// A multiple of four equal slabs shares out better than as many as possible.
	s.divide(0)
	if n := s.len() * 7 / 8 &^ 3; n > 0 {
		s.divide(float32(len(links)+len(s.bodies)) / float32(n))
	}
	s.sort(links, islands)
}

// divide cuts slabs that are as thin as their contacts allow, but hold a quota of bodies and contacts.
func (s *slabs) divide(quota float32) {
	s.cuts = s.cuts[:0]
	var rank, touched, work int32
	for n := int32(len(s.bodies)); rank < n; {
		s.cuts = append(s.cuts, slab{rank: rank})
		end, due := max(touched+1, rank+thinnestSlab), int32(quota*float32(len(s.cuts)))+1
		for ; rank < n && (rank < end || work < due); rank++ {
			b := &s.bodies[rank]
			b.slab, touched, work = int32(len(s.cuts)-1), max(touched, b.touches), work+b.contacts+1
		}
	}
	s.cuts = append(s.cuts, slab{rank: rank})
}

func (s *slabs) sort(links []link, islands *islands) {
	resize(&s.counts, len(s.cuts)*groups)
	clear(s.counts)
	for i := range links {
		if l := &links[i]; islands.moves(l.b) {
			s.counts[s.bodies[l.left()].slab*groups+int32(l.group)]++
		}
	}
	resize(&s.order, int(startsFromCounts(s.counts)))
	for i := range s.cuts {
		s.cuts[i].contact = s.counts[i*groups]
	}
	for i := range links {
		if l := &links[i]; islands.moves(l.b) {
			at := &s.counts[s.bodies[l.left()].slab*groups+int32(l.group)]
			s.order[*at] = int32(i)
			*at++
		}
	}
}
