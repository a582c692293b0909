package rigid

// sleepSteps is how long every body of an island must be still before the island sleeps.
const sleepSteps = 30

// islands decides who sleeps. An island is a group of bodies that touch. It shares one count of
// still steps, the least of its members', so one that moves wakes them all.
//
// Islands are found anew in each step, by union-find.
type islands struct {
	nodes []islandNode // by rank
}

type islandNode struct {
	parent int32 // a rank no higher than its own
	rest   uint8
	static bool
}

func (s *islands) reserve(n int) { reserve(&s.nodes, n) }

func (s *islands) begin(n int) {
	resize(&s.nodes, n)
	s.nodes[groundRank] = islandNode{groundRank, sleepSteps, true}
}

func (s *islands) enter(rank int32, b *body) { s.nodes[rank] = islandNode{rank, b.rest, b.static()} }

// moves reports whether a body takes part in this step.
func (s *islands) moves(rank int32) bool {
	return s.nodes[rank].rest < sleepSteps && !s.nodes[rank].static
}

// join gives each body the rest of its island, and returns how many of them move.
func (s *islands) join(links []link) (awake int) {
	nodes := s.nodes
	for i := range links {
		l := &links[i]
		switch a, b := &nodes[l.a], &nodes[l.b]; {
		case l.static: // joins nobody, but a new one wakes what it lands on
			b.rest = min(b.rest, a.rest)
		case a.rest == 0 || b.rest == 0: // most of a busy heap: no need to know which island
			a.rest, b.rest = 0, 0
		default:
			x, y := s.root(l.a), s.root(l.b)
			nodes[max(x, y)].parent = min(x, y)
		}
	}
	for i := range nodes {
		n := &nodes[i]
		n.parent = nodes[n.parent].parent // by now a root
		nodes[n.parent].rest = min(nodes[n.parent].rest, n.rest)
	}
	for i := range nodes {
		nodes[i].rest = nodes[nodes[i].parent].rest
		if s.moves(int32(i)) {
			awake++
		}
	}
	return awake
}

func (s *islands) root(rank int32) int32 {
	for n := &s.nodes[rank]; n.parent != rank; n = &s.nodes[rank] {
		n.parent = s.nodes[n.parent].parent
		rank = n.parent
	}
	return rank
}

// wakeNeighboursOfReleased wakes the bodies that touched one that has been released since the last step.
func wakeNeighboursOfReleased(links []link, bodies []*body) {
	for i := range links {
		switch a, b := bodies[links[i].a], bodies[links[i].b]; {
		case a == nil && b != nil:
			b.rest = 0
		case b == nil && a != nil && !links[i].static:
			a.rest = 0
		}
	}
}
