package rigid

import (
	"fmt"
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// Options configures a world. The zero value has Earth's gravity and a ground plane at y = 0.
type Options struct {
	Workers        workers.Runner  // threads to share with others, which Close leaves running; nil starts its own
	Threads        int             // how many of its own; 0 means all cores
	Size           int             // bodies built up front; the world grows past it
	Gravity        *math32.Vector3 // in m/s²; nil means 9.81 down
	GroundFriction *float32        // nil means 0.6
	NoGround       bool            // leave out the ground plane
}

// Stats describes a world after its last step.
type Stats struct {
	Bodies   int // alive now, static ones included
	Awake    int // dynamic bodies that the step moved
	Contacts int // pairs that touch or are about to, the ground included; with a mesh, one for each way that it faces there
	// Crowded counts the bodies that lie deep inside 12 or more others. Such a body is pushed out of
	// those first, and has no contact with the rest of the crowd until then.
	Crowded int
	Threads int
}

// World is a set of bodies that collide with each other. It belongs to one goroutine, except that
// any number may call State while no other method runs.
type World struct {
	bodies  *pool.Flat[body]
	spawned uint64
	steps   uint64
	size    int // Options.Size
	ground  bool
	gravity vec.V

	workers    workers.Runner
	ownWorkers *workers.Group // nil if the caller brought them
	jobs       jobs

	// Each body is in one of these four. A step visits only the first.
	list      bodyList         // dynamic and awake
	sleepers  sleepers         // dynamic and asleep
	obstacles geom.DynamicTree // static or kinematic
	sensors   sensors

	index    index // of the list, for queries
	movers   []mover
	bindings []*Binding // that have bodies
	watches  []watch

	// The parts of a step, in the order in which it uses them.
	grid     grid
	contacts contacts
	islands  islands
	slabs    slabs
	solver   solver
	events   events

	awake     int  // dynamic bodies that the last step moved
	touching  int  // contacts after the last step
	disturbed bool // the next step has work to do even if nothing was awake
	closed    bool
}

// NewWorld returns an empty world. Close it to stop its threads.
func NewWorld(opts Options) (*World, error) {
	gravity, friction := vec.V{Y: -9.81}, float32(0.6)
	if opts.Gravity != nil {
		gravity = vec.V(*opts.Gravity)
	}
	if opts.GroundFriction != nil {
		friction = *opts.GroundFriction
	}
	switch {
	case opts.Threads < 0 || opts.Threads > maxThreads:
		return nil, fmt.Errorf("rigid: Threads is %d: give 1 to %d, or 0 for all cores", opts.Threads, maxThreads)
	case opts.Workers != nil && opts.Workers.Threads() < 1:
		return nil, fmt.Errorf("rigid: Workers has %d threads: give it at least 1", opts.Workers.Threads())
	case opts.Size < 0 || opts.Size > MaxBodies:
		return nil, fmt.Errorf("rigid: Size is %d: give 0 to %d", opts.Size, MaxBodies)
	case !shorter(gravity, maxGravity):
		return nil, fmt.Errorf("rigid: Gravity is %v: give at most %g m/s²", gravity, maxGravity)
	case !within(friction, 0, maxFriction):
		return nil, fmt.Errorf("rigid: GroundFriction is %g: give 0 to %d", friction, maxFriction)
	}
	bodies, err := pool.NewFlat[body](pool.Options{Size: opts.Size, Max: MaxBodies})
	if err != nil {
		return nil, fmt.Errorf("rigid: %w", err)
	}
	w := &World{bodies: bodies, gravity: gravity, ground: !opts.NoGround, workers: opts.Workers, size: opts.Size}
	if w.workers == nil {
		w.ownWorkers = workers.New(opts.Threads)
		w.workers = w.ownWorkers
	}
	bodies.OnDespawn(func(_ pool.Handle, b *body) { w.remove(b) })
	ground := newBody(&Body{
		Shape:    &Shape{solid: convex.Shape{Kind: convex.Ground, Turn: vec.Quat{W: 1}}, scale: math.MaxFloat32},
		Friction: friction,
		Static:   true,
	})
	w.index.box = convex.NewBox(vec.V{})
	w.steps = 1 // so that the ground is never new
	w.sleepers.free, w.sleepers.spent = none, none
	w.list.init(&ground)
	w.contacts.init(w.workers.Threads())
	w.bindJobs()
	w.reserve(opts.Size)
	return w, nil
}

// Close releases every body and stops its own threads. Bound objects stay. Closing again does nothing.
func (w *World) Close() {
	w.closed = true
	w.bodies.Close()
	if w.ownWorkers != nil {
		w.ownWorkers.Close()
	}
}

// Spawn adds a body, which has nothing in common with any that had its place before.
func (w *World) Spawn(def Body) (pool.Handle, error) {
	if err := def.validate(); err != nil {
		return pool.Handle{}, err
	}
	b, err := w.spawn(&def)
	if err != nil {
		return pool.Handle{}, err
	}
	return b.handle, nil
}

func (w *World) spawn(def *Body) (*body, error) {
	h, b, err := w.bodies.Spawn()
	if err != nil {
		return nil, err
	}
	*b = newBody(def)
	b.handle, b.name, b.slot, b.serial = h, h, int32(h.Slot()), w.spawned
	w.spawned++
	w.putIn(b)
	return b, nil
}

// Release removes a body and wakes those that touched it. If the body is bound, it releases its object.
// It returns [pool.ErrStale] if h names no live body of this world.
func (w *World) Release(h pool.Handle) error {
	if b := w.find(h); b != nil && b.binding != nil {
		return b.binding.objects.Release(h)
	}
	return w.bodies.Release(h)
}

func (w *World) remove(b *body) {
	w.takeOut(b)
	for b.visits != nil {
		w.endVisit(b.visits)
	}
	if b.binding != nil {
		b.binding.detach(b)
	}
}

// putIn enters a body where it now stands, with no contacts.
func (w *World) putIn(b *body) {
	b.placed, w.disturbed = w.steps, true
	if b.dynamic() {
		b.rest, b.slow = 0, 0
		w.list.add(b, w.drop())
		return
	}
	b.proxy = w.treeOf(b).Insert(b.bounds().box(), b.slot)
	w.mover(b)
}

// takeOut undoes putIn, and wakes the sleepers that the body touched.
func (w *World) takeOut(b *body) {
	if w.disturbed = true; b.dynamic() {
		w.wake(b)
		w.list.remove(b)
		return
	}
	if !b.sensor && !w.closed {
		w.wakeNear(b)
	}
	w.treeOf(b).Remove(b.proxy)
	w.dropMover(b)
}

// isNew reports whether a body was spawned or teleported since the last step. No contact from before is its own.
func (w *World) isNew(b *body) bool { return b.placed == w.steps }

// find returns the body that the program knows by h, or nil.
func (w *World) find(h pool.Handle) *body {
	for _, bound := range w.bindings {
		if b := bound.bodyOf(h); b != nil {
			return b
		}
	}
	return w.bodies.Get(h)
}

func (w *World) body(slot int32) *body {
	if slot == none {
		return w.list.bodies[groundRank]
	}
	return w.bodies.At(int(slot))
}

// Stats returns the world's counts.
func (w *World) Stats() Stats {
	return Stats{
		Bodies:   w.bodies.Len(),
		Awake:    w.awake,
		Contacts: w.touching,
		Crowded:  w.contacts.now.crowded,
		Threads:  w.workers.Threads(),
	}
}

// drop is at least how far gravity moves a body in one step.
func (w *World) drop() vec.V { return w.gravity.Scale(dt * dt) }
