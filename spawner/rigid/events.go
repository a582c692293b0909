package rigid

import (
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
)

// Contact reports that two bodies have begun to touch.
type Contact struct {
	A, B   pool.Handle    // A is the zero Handle for the ground, and is the static or kinematic one if either is
	Point  math32.Vector3 // in the world's frame
	Normal math32.Vector3 // from A to B
	Speed  float32        // at which they met along the normal, in m/s
}

// Visit reports that a dynamic or kinematic body has entered a sensor, or left it.
type Visit struct {
	Sensor, Visitor pool.Handle
	Entered         bool
}

type events struct {
	onContact func(Contact)
	onVisit   func(Visit)
	contacts  []contactEvent
	visits    []visitEvent
	reporting bool
}

type contactEvent struct {
	Contact
	a, b pool.Handle // of the bodies, which may end before their objects do
}

type visitEvent struct {
	Visit
	begun *visit // nil if it reports an end
}

// OnContact sets the function that hears of each pair of bodies that begin to touch; nil removes it.
// It runs at the end of Step, on the caller's goroutine, and may spawn, push and release. It never
// hears of a body that has been released.
func (w *World) OnContact(callback func(Contact)) {
	if w.events.onContact = callback; callback != nil {
		reserve(&w.events.contacts, contactsFor(w.size)/2)
	}
}

// OnVisit sets the function that hears of each body that enters or leaves a sensor; nil removes it. It runs
// as that of OnContact does, after it. Each entering is followed by one leaving, even if either body is
// released meanwhile: its handle is then stale.
func (w *World) OnVisit(callback func(Visit)) {
	if w.events.onVisit = callback; callback != nil {
		reserve(&w.events.visits, 1024)
	}
}

// queueContacts notes them all before any callback can change the body list.
func (w *World) queueContacts() {
	e, links := &w.events, w.contacts.now.links
	if e.contacts = e.contacts[:0]; e.onContact == nil {
		return
	}
	for i, at := range w.slabs.order {
		c, l := w.solver.constraints.at(int32(i)), &links[at]
		if !c.began || l.contact.reported {
			continue
		}
		// A body may have several contacts with a mesh.
		for k := w.list.first[l.b]; k != none; k = links[k].next {
			if links[k].other == l.other {
				links[k].contact.touched, links[k].contact.reported = true, true
			}
		}
		a, b := w.bodyA(l), w.list.bodies[l.b]
		contact := Contact{a.name, b.name, math32.Vector3(b.pos.Add(c.armB)), math32.Vector3(c.normal), max(c.impact, 0)}
		e.contacts = append(e.contacts, contactEvent{contact, a.handle, b.handle})
	}
}

func (w *World) report() {
	e := &w.events
	e.reporting = true
	defer func() { e.reporting = false }()
	for _, c := range e.contacts {
		if e.onContact != nil && c.b.Alive() && (c.a.Alive() || c.a == pool.Handle{}) {
			e.onContact(c.Contact)
		}
	}
	// The callback may add to the queue. If it panics, the rest wait for the next step.
	for i := 0; i < len(e.visits); i++ {
		event := e.visits[i]
		if e.visits[i] = (visitEvent{}); event.begun != nil {
			event.begun.queued = none
		}
		if e.onVisit != nil && event != (visitEvent{}) {
			e.onVisit(event.Visit)
		}
	}
	e.visits = e.visits[:0]
}
