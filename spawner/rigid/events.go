package rigid

import (
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
)

// Contact reports that two bodies have begun to touch.
type Contact struct {
	A, B   pool.Handle    // A is the zero Handle for the ground, and is the static one if either is
	Point  math32.Vector3 // in the world's frame
	Normal math32.Vector3 // from A to B
	Speed  float32        // at which they met along the normal, in m/s
}

type events struct {
	callback  func(Contact)
	queue     []Contact
	reporting bool
}

// OnContact sets the function that hears of each pair of bodies that begin to touch; nil removes it.
// It runs at the end of Step, on the caller's goroutine, and may spawn, push and release. It never
// hears of a body that has been released.
func (w *World) OnContact(callback func(Contact)) {
	w.events.callback = callback
	w.reserve(w.room)
}

func (e *events) reserve(contacts int) {
	if e.callback != nil {
		reserve(&e.queue, contacts)
	}
}

func (w *World) report() {
	e := &w.events
	if e.callback == nil {
		return
	}
	// Queue them all first: the callback may change the body list.
	e.queue = e.queue[:0]
	for i := range w.solver.constraints {
		if c := &w.solver.constraints[i]; c.began {
			a, b := w.list.bodies[w.contacts.now.links[w.slabs.order[i]].a], w.list.bodies[c.b]
			point := b.pos.Add(c.armB)
			e.queue = append(e.queue, Contact{a.handle, b.handle, math32.Vector3(point), math32.Vector3(c.normal), max(c.impact, 0)})
		}
	}
	e.reporting = true
	defer func() { e.reporting = false }()
	for _, c := range e.queue {
		if e.callback != nil && c.B.Alive() && (c.A.Alive() || c.A == pool.Handle{}) {
			e.callback(c)
		}
	}
}
