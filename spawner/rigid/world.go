package rigid

import (
	"fmt"
	"math"

	"github.com/g3n/engine/math32"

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
	Awake    int // bodies that the step moved
	Contacts int // pairs that touch or are about to, the ground included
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
	ground  bool
	gravity vec.V

	workers    workers.Runner
	ownWorkers *workers.Group // nil if the caller brought them
	jobs       jobs

	// The parts of a step, in the order in which it uses them.
	list     bodyList
	grid     grid
	contacts contacts
	islands  islands
	slabs    slabs
	solver   solver
	events   events

	room      int  // bodies that the parts have memory for
	awake     int  // bodies that the last step moved
	disturbed bool // a body came, went or was pushed since the last step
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
	w := &World{bodies: bodies, gravity: gravity, ground: !opts.NoGround, workers: opts.Workers}
	if w.workers == nil {
		w.ownWorkers = workers.New(opts.Threads)
		w.workers = w.ownWorkers
	}
	bodies.OnDespawn(func(_ pool.Handle, b *body) {
		w.list.remove(b)
		w.disturbed = true
	})
	ground := newBody(&Body{
		Shape:    &Shape{solid: convex.Shape{Kind: convex.Ground, Turn: vec.Quat{W: 1}}, scale: math.MaxFloat32},
		Friction: friction,
		Static:   true,
	})
	ground.asleep = true
	w.list.init(&ground)
	w.contacts.init(w.workers.Threads())
	w.bindJobs()
	w.reserve(opts.Size)
	return w, nil
}

// Close releases every body and stops its own threads. Closing again does nothing.
func (w *World) Close() {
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
	h, b, err := w.bodies.Spawn()
	if err != nil {
		return pool.Handle{}, err
	}
	if n := w.bodies.Len(); n > w.room {
		w.reserve(n + n/2)
	}
	*b = newBody(&def)
	b.handle, b.serial = h, w.spawned
	w.spawned++
	w.list.add(b)
	w.disturb(b)
	return h, nil
}

// Release removes a body and wakes those that touched it. It returns [pool.ErrStale] if h names no
// live body of this world.
func (w *World) Release(h pool.Handle) error { return w.bodies.Release(h) }

// State returns the state of a body, or false if h names no live body of this world.
func (w *World) State(h pool.Handle) (State, bool) {
	b := w.bodies.Get(h)
	if b == nil {
		return State{}, false
	}
	pos, turn := b.pos, b.turn
	if !b.shape.centred {
		pos, turn = b.modelPose()
	}
	return State{math32.Vector3(pos), math32.Quaternion(turn), math32.Vector3(b.velocity), math32.Vector3(b.spin)}, true
}

// Push gives a body an impulse, in N·s, through its centre of mass. A static body ignores it.
func (w *World) Push(h pool.Handle, impulse math32.Vector3) error {
	b := w.bodies.Get(h)
	if b == nil {
		return pool.ErrStale
	}
	return w.push(b, vec.V(impulse), vec.V{})
}

// PushAt is like Push, at a point in the world's frame, so that it also sets the body spinning.
func (w *World) PushAt(h pool.Handle, impulse, point math32.Vector3) error {
	b := w.bodies.Get(h)
	if b == nil {
		return pool.ErrStale
	}
	return w.push(b, vec.V(impulse), vec.V(point).Sub(b.pos))
}

func (w *World) push(b *body, impulse, arm vec.V) error {
	if !shorter(impulse, maxImpulse) || !shorter(arm, maxDistance) {
		return fmt.Errorf("rigid: impulse is %v at %v from the centre: give at most %g N·s within %g m",
			impulse, arm, maxImpulse, maxDistance)
	}
	var invInertia vec.Mat
	b.invInertia(&invInertia)
	b.setVelocity(b.velocity.AddScaled(impulse, b.invMass), b.spin.Add(invInertia.Mul(arm.Cross(impulse))))
	w.disturb(b)
	return nil
}

// Stats returns the world's counts.
func (w *World) Stats() Stats {
	return Stats{
		Bodies:   w.bodies.Len(),
		Awake:    w.awake,
		Contacts: len(w.contacts.now.links),
		Crowded:  w.contacts.now.crowded,
		Threads:  w.workers.Threads(),
	}
}

// disturb makes the next step take account of a change to b.
func (w *World) disturb(b *body) {
	b.rest, b.asleep, w.disturbed = 0, false, true
	w.list.bounds[b.rank] = b.reach(w.drop())
}

// drop is at least how far gravity moves a body in one step.
func (w *World) drop() vec.V { return w.gravity.Scale(dt * dt) }
