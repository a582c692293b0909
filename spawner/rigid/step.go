package rigid

import (
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/spawner"
)

const (
	dt       = 1.0 / spawner.StepsPerSecond // s
	substeps = 3
	subDt    = dt / substeps

	// smallWorld is the number of bodies up to which waking other threads costs more than it saves.
	smallWorld = 256
)

// Step advances the world by 1/60 s, moves the bound objects, and then calls the callbacks. A call from
// inside one of those does nothing.
func (w *World) Step() {
	if w.events.reporting {
		return
	}
	if w.followObjects(); w.awake == 0 && len(w.movers) == 0 && !w.disturbed {
		return
	}
	w.stirNeighboursOfGone()
	w.startMovers()
	w.wakeTouched()
	w.findContacts()
	w.awake = w.islands.join(w.contacts.now.links)
	w.slabs.cut(w.contacts.now.links, &w.islands)
	w.solve()
	w.finishMovers()
	w.queueContacts()
	w.putToSleep()
	w.sense()
	w.dropStillMovers()
	w.touching = len(w.slabs.order) + w.sleepers.contacts
	w.steps, w.disturbed = w.steps+1, false
	w.report()
}

func (w *World) findContacts() {
	w.list.sort()
	w.index.forget()
	w.grid.build(w.list.bounds)

	n := len(w.list.bodies)
	w.islands.begin(n)
	w.contacts.begin(n)
	w.run(n, batchSize, w.jobs.collide)
	w.contacts.now.link(w.list.first)
	w.sleepers.freeSpent()
}

// solve is the soft step. Each substep solves the contacts once as stiff springs, which pushes
// overlaps apart, then moves the bodies, then solves once more without the springs, which takes back
// the speed that the pushing gave them.
func (w *World) solve() {
	w.solver.begin(len(w.list.bodies)+len(w.movers), len(w.slabs.order))
	w.advanceMovers(0)
	w.pass(w.jobs.prepare)
	push := w.jobs.firstPush
	for i := range substeps {
		w.pass(push)
		w.advanceMovers(float32(i+1) * subDt)
		w.pass(w.jobs.relax)
		push = w.jobs.push
	}
	w.pass(w.jobs.conclude)
	w.run(w.slabs.len(), 1, w.jobs.finish)
}

// jobs holds the parallel loops, bound once so that a step allocates no closure.
type jobs struct {
	findWoken, collide, finish                workers.Job
	prepare, firstPush, push, relax, conclude pass
}

func (w *World) bindJobs() {
	s, nothing := &w.solver, func(_, _ int32) {}
	w.jobs = jobs{
		findWoken: w.findWoken,
		collide:   w.collide,
		prepare:   w.newPass(w.load, w.prepare),
		firstPush: w.newPass(nothing, s.push),
		push:      w.newPass(func(lo, hi int32) { s.accelerate(lo, hi, w.gravity) }, s.push),
		relax:     w.newPass(s.advance, s.relax),
		conclude:  w.newPass(nothing, w.conclude),
		finish: func(thread, i, _ int) {
			w.finish(w.contacts.scratch[thread], w.slabs.cuts[i].rank, w.slabs.cuts[i+1].rank)
		},
	}
}

// pass is one visit to every body and then to every contact: a job for the even slabs, and one for
// the odd.
type pass [2]workers.Job

// newPass makes a pass from a loop over ranks and a loop over constraints. An even slab does its own
// bodies and its odd neighbour's, which are all that its contacts touch.
func (w *World) newPass(bodies, constraints func(lo, hi int32)) pass {
	return pass{
		func(_, i, _ int) {
			cuts := w.slabs.cuts[2*i:]
			bodies(cuts[0].rank, cuts[min(2, len(cuts)-1)].rank)
			constraints(cuts[0].contact, cuts[1].contact)
		},
		func(_, i, _ int) {
			cuts := w.slabs.cuts[2*i+1:]
			constraints(cuts[0].contact, cuts[1].contact)
		},
	}
}

func (w *World) pass(p pass) {
	w.run((w.slabs.len()+1)/2, 1, p[0])
	w.run(w.slabs.len()/2, 1, p[1])
}

func (w *World) run(n, grain int, job workers.Job) {
	if len(w.list.bodies) > smallWorld {
		w.workers.Run(n, grain, job)
	} else {
		workers.Serial{}.Run(n, grain, job)
	}
}

// load hands bodies to the solver, with the first substep's gravity.
func (w *World) load(lo, hi int32) {
	for rank := lo; rank < hi; rank++ {
		b, m := w.list.bodies[rank], &w.solver.motions[rank]
		if m.moves = w.islands.moves(rank); m.moves {
			m.velocity = screw{b.velocity.AddScaled(w.gravity, subDt), b.spin}
			m.free, m.shift, m.invMass = m.velocity, screw{}, b.invMass
			b.invInertia(&m.invInertia)
		}
	}
}

// prepare turns contacts into constraints, and applies the impulses that they ended the last step with.
func (w *World) prepare(lo, hi int32) {
	shared := int32(none)
	for i := lo; i < hi; i++ {
		l, c := &w.contacts.now.links[w.slabs.order[i]], w.solver.constraints.at(i)
		c.a, c.b, c.static = l.a, l.b, l.static
		bodyA, bodyB, a, b := w.bodyA(l), w.list.bodies[l.b], &w.solver.motions[c.a], &w.solver.motions[c.b]
		c.prepare(l.contact, bodyA, bodyB, a, b)
		c.warmStart(a, b)
		if !l.static {
			continue
		}
		if n := c.strikes(c.approach(bodyA, bodyB)); n > 1 || n == 1 && w.staticContacts(l.b) > 1 {
			c.next, shared = shared, i
		}
	}
	if lo < hi {
		w.solver.constraints.at(lo).firstShared = shared
	}
}

func (w *World) staticContacts(rank int32) (n int) {
	links := w.contacts.now.links
	for i := w.list.first[rank]; i != none; i = links[i].next {
		if links[i].static {
			n++
		}
	}
	return n
}

// conclude keeps the impulses for the next step, marks first touches, and lets bodies bounce.
func (w *World) conclude(lo, hi int32) {
	bouncy := false
	for i := lo; i < hi; i++ {
		l, c := &w.contacts.now.links[w.slabs.order[i]], w.solver.constraints.at(i)
		if c.save(l.contact); c.began {
			c.impact = -c.approach(w.bodyA(l), w.list.bodies[l.b]).X
		}
		bouncy = bouncy || c.restitution > 0
	}
	if bouncy {
		w.bounce(lo, hi)
	}
}

func (w *World) bodyA(l *link) *body {
	if l.static {
		return w.body(l.other)
	}
	return w.list.bodies[l.a]
}
