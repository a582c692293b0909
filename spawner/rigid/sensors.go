package rigid

import (
	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// sensors knows which bodies are inside which sensors. Only a body that moves is looked at again.
type sensors struct {
	tree geom.DynamicTree
	free *visit
}

// The two ends of a visit.
const sensorEnd, visitorEnd = 0, 1

// visit is a body's stay in a sensor. Each of the two has a list of its visits.
type visit struct {
	ends   [2]visitEnd
	began  uint64 // the step
	queued int    // its place among the events, until its beginning is reported; then none
}

type visitEnd struct {
	body       *body
	prev, next *visit
}

// end returns which end of its visits a body is.
func (b *body) end() int {
	if b.sensor {
		return sensorEnd
	}
	return visitorEnd
}

func (s *sensors) grow() {
	block := make([]visit, 256)
	for i := range block {
		block[i].ends[0].next, s.free = s.free, &block[i]
	}
}

// sense begins and ends the visits of all that has moved.
func (w *World) sense() {
	if w.sensors.tree.Len() == 0 {
		return
	}
	for rank := int32(groundRank + 1); int(rank) < len(w.list.bodies); rank++ {
		if w.islands.moves(rank) {
			w.senseBody(w.list.bodies[rank], w.solver.motions[rank].shift.linear, &w.sensors.tree)
		}
	}
	for i := range w.movers {
		switch b := w.movers[i].body; {
		case b.sensor:
			w.senseBody(b, b.velocity.Scale(dt), &w.obstacles, &w.sleepers.tree)
		case b.kinematic:
			w.senseBody(b, b.velocity.Scale(dt), &w.sensors.tree)
		}
	}
}

// senseBody looks in some trees for the other ends of a body's new visits, and then ends those that are over.
func (w *World) senseBody(b *body, travelled vec.V, trees ...*geom.DynamicTree) {
	s, box := w.contacts.scratch[0], b.bounds().swept(travelled.Neg()).box()
	s.found = s.found[:0]
	for _, tree := range trees {
		s.found = tree.AppendOverlapping(s.found, box)
	}
	for _, slot := range s.found {
		other := w.body(slot)
		sensor, visitor, path := other, b, travelled.AddScaled(other.velocity, -dt)
		if b.sensor {
			sensor, visitor, path = b, other, path.Neg()
		}
		if (visitor.dynamic() || visitor.kinematic) && sensor.meets(visitor) && !visitor.visiting(sensor) && s.passed(visitor, sensor, path.Neg()) {
			w.beginVisit(sensor, visitor)
		}
	}
	for v := b.visits; v != nil; {
		next := v.ends[b.end()].next
		if v.began != w.steps && !s.passed(v.ends[visitorEnd].body, v.ends[sensorEnd].body, vec.V{}) {
			w.endVisit(v)
		}
		v = next
	}
}

func (b *body) visiting(sensor *body) bool {
	for v := b.visits; v != nil; v = v.ends[visitorEnd].next {
		if v.ends[sensorEnd].body == sensor {
			return true
		}
	}
	return false
}

func (w *World) beginVisit(sensor, visitor *body) {
	if w.sensors.free == nil {
		w.sensors.grow()
	}
	v := w.sensors.free
	w.sensors.free = v.ends[0].next
	v.began, v.queued = w.steps, len(w.events.visits)
	for i, b := range [...]*body{sensorEnd: sensor, visitorEnd: visitor} {
		if v.ends[i] = (visitEnd{body: b, next: b.visits}); b.visits != nil {
			b.visits.ends[i].prev = v
		}
		b.visits = v
	}
	w.events.visits = append(w.events.visits, visitEvent{Visit{sensor.name, visitor.name, true}, v})
}

func (w *World) endVisit(v *visit) {
	if v.queued != none {
		w.events.visits[v.queued] = visitEvent{} // nobody has heard of it
	} else {
		w.events.visits = append(w.events.visits, visitEvent{Visit: Visit{v.ends[sensorEnd].body.name, v.ends[visitorEnd].body.name, false}})
	}
	for i, end := range v.ends {
		if end.prev != nil {
			end.prev.ends[i].next = end.next
		} else {
			end.body.visits = end.next
		}
		if end.next != nil {
			end.next.ends[i].prev = end.prev
		}
	}
	v.ends[0].next, w.sensors.free = w.sensors.free, v
}
