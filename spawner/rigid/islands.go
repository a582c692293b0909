package rigid

import "github.com/respawn/respawn/spawner/rigid/internal/vec"

// sleepSteps is how long every body of an island must be still before the island sleeps.
const sleepSteps = 30

// trembleSteps is how long a body must have been slow before its mean speed counts in place of its speed.
const trembleSteps = 120

// still notes a body's shift in this step, and reports whether it is as good as at rest. Thin things in a
// pile may tremble for ever, so one that is held and has long got nowhere counts too.
func (b *body) still(shift screw, held bool, stillSpeed float32) bool {
	const slow = 20 // times still
	length := func(s *screw) float32 { return s.linear.Len() + s.angular.Len()*b.shape.solid.Radius }
	size, now := min(b.shape.scale, 1), length(&shift)
	limit := stillSpeed * dt * vec.Sqrt(size)
	if b.slow == 0 && now > slow*limit {
		return false
	}
	b.slow = min(b.slow+1, trembleSteps)
	weight := 1 / float32(b.slow)
	b.drift.linear = b.drift.linear.AddScaled(shift.linear.Sub(b.drift.linear), weight)
	b.drift.angular = b.drift.angular.AddScaled(shift.angular.Sub(b.drift.angular), weight)
	mean := length(&b.drift)
	if now > slow*limit && mean > 2*limit {
		b.slow = 0
	}
	return now <= stillSpeed*dt*size && shorter(b.velocity, stillSpeed) ||
		held && b.slow == trembleSteps && mean <= limit && shorter(b.velocity, slow*stillSpeed)
}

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
}

func (s *islands) reserve(n int) { reserve(&s.nodes, n) }

func (s *islands) begin(n int) {
	resize(&s.nodes, n)
	s.nodes[groundRank] = islandNode{groundRank, sleepSteps}
}

func (s *islands) enter(rank int32, b *body) { s.nodes[rank] = islandNode{rank, b.rest} }

// moves reports whether a body takes part in this step.
func (s *islands) moves(rank int32) bool { return s.nodes[rank].rest < sleepSteps }

// join gives each body the rest of its island, and returns how many of them move.
func (s *islands) join(links []link) (awake int) {
	nodes := s.nodes
	for i := range links {
		l := &links[i]
		switch {
		case l.static: // joins nobody, but one that moves keeps B awake
			if l.a != groundRank {
				nodes[l.b].rest = 0
			}
		case nodes[l.a].rest == 0 || nodes[l.b].rest == 0: // most of a busy heap: no need to know which island
			nodes[l.a].rest, nodes[l.b].rest = 0, 0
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

// stirNeighboursOfGone keeps the bodies awake that touched one which has been released or teleported since
// the last step.
func (w *World) stirNeighboursOfGone() {
	bodies, set := w.list.bodies, &w.contacts.now
	for i := range set.links[:set.solved] {
		switch l := &set.links[i]; {
		case bodies[l.b] == nil:
			if !l.static && bodies[l.a] != nil {
				bodies[l.a].rest = 0
			}
		case !l.static:
			if bodies[l.a] == nil {
				bodies[l.b].rest = 0
			}
		case l.other != none:
			if a := w.body(l.other); w.isNew(a) || !a.handle.Alive() {
				bodies[l.b].rest = 0
			}
		}
	}
}
