package rigid

import "github.com/respawn/respawn/spawner/rigid/internal/convex"

// thinnestSlab is the fewest bodies that are worth handing to a thread.
const thinnestSlab = 32

// slabs lets threads solve contacts without locks, in an order that does not depend on how many
// threads there are. It cuts the roster into slabs just thick enough that a contact joins bodies of
// one slab or of two neighbouring ones, and gives each contact to the left one. No two even slabs
// then share a moving body, and no two odd ones do.
type slabs struct {
	cuts  []slab  // and one more, where the last ends
	order []int32 // the links that take part in this step, slab by slab

	of     []int32 // by rank: first the highest rank that it touches, then its slab
	counts []int32 // by slab, then group
}

// slab is where a slab begins, in the roster and in slabs.order.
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
	reserve(&s.of, bodies)
	reserve(&s.order, contacts)
}

func (s *slabs) len() int { return len(s.cuts) - 1 }

// cut divides the bodies into slabs and sorts the contacts of those that move.
func (s *slabs) cut(links []link, isles *islands) {
	n := int32(len(isles.nodes))
	resize(&s.of, int(n))
	clear(s.of)
	for i := range links {
		if l := &links[i]; !l.static {
			s.of[l.left()] = max(s.of[l.left()], l.a, l.b)
		}
	}
	s.cuts = s.cuts[:0]
	for rank, touched := int32(0), int32(0); rank < n; {
		s.cuts = append(s.cuts, slab{rank: rank})
		for end := min(max(touched+1, rank+thinnestSlab), n); rank < end; rank++ {
			touched = max(touched, s.of[rank])
			s.of[rank] = int32(len(s.cuts) - 1)
		}
	}
	s.cuts = append(s.cuts, slab{rank: n})

	resize(&s.counts, len(s.cuts)*groups)
	clear(s.counts)
	for i := range links {
		if l := &links[i]; isles.moves(l.b) {
			s.counts[s.of[l.left()]*groups+int32(l.group)]++
		}
	}
	resize(&s.order, int(startsFromCounts(s.counts)))
	for i := range s.cuts {
		s.cuts[i].contact = s.counts[i*groups]
	}
	for i := range links {
		if l := &links[i]; isles.moves(l.b) {
			at := &s.counts[s.of[l.left()]*groups+int32(l.group)]
			s.order[*at] = int32(i)
			*at++
		}
	}
}
