package stage

import (
	"errors"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
	"github.com/respawn/respawn/spawner/rigid"
)

// A cast is one pool of a scene, behind the seam: all that uses it is the same in every mode.
type cast interface {
	pool.Managed
	Len() int
	Recycle(n int)
	Release(pool.Handle) error

	drawable() scene.Drawable
	// spawn returns the zero Handle if the pool refuses.
	spawn(at math32.Vector3, m spawner.Motion) pool.Handle
	// get and set take a live handle.
	get(pool.Handle) scene.Entity
	set(pool.Handle, scene.Entity)
	motion(pool.Handle) *spawner.Motion
	// each visits the live objects, oldest first.
	each(visit func(pool.Handle, scene.Entity))
	// script and releaseWhen return functions that start them on a life without allocating.
	script(script) (start func(pool.Handle))
	releaseWhen(finished func(scene.Entity) bool) (start func(pool.Handle))
}

// A script is a task that does not know whether its object is a node or a row.
type script func(h pool.Handle, e scene.Entity) (next scene.Entity, again bool)

// A role says how a cast looks and moves.
type role struct {
	colors []scene.Color
	flash  bool // when an object is reused
	thrown bool // it flies, or collides if it has a body; otherwise a game moves it
	timed  bool // it has a lifetime
	ground spawner.Ground
	world  *rigid.World
	body   rigid.Body
	watch  *measure.Stopwatch
	failed func(error) // is told why a spawn failed, unless the pool refused it
}

// objects is a cast of nodes or of entities.
type objects[T any] struct {
	*pool.Pool[T]
	role
	node    scene.Drawable
	motions *pool.Component[spawner.Motion]
	bodies  *pool.Component[pool.Handle]
	fade    func(pool.Handle)
	color   int // the next one

	spawnWith func(place func(pool.Handle, *T)) (pool.Handle, *T, error)
	read      func(pool.Handle, *T) scene.Entity
	write     func(pool.Handle, *T, scene.Entity)
	task      pool.Task[T] // of each object, or
	loop      func()       // for them all; either may be nil

	at    math32.Vector3 // of the spawn under way
	place func(pool.Handle, *T)
}

func newObjects[T any](r role, node scene.Drawable, p *pool.Pool[T]) *objects[T] {
	c := &objects[T]{Pool: p, role: r, node: node, motions: pool.Attach[spawner.Motion](p)}
	if r.body.Shape != nil {
		c.bodies = pool.Attach[pool.Handle](p)
		c.bodies.OnDespawn(func(_ pool.Handle, body *pool.Handle) { _ = r.world.Release(*body) })
	}
	if r.timed {
		// Expiry comes last in an update, so the first object to go marks where releasing begins.
		p.OnDespawn(func(pool.Handle, *T) { r.watch.Enter(measure.Releasing) })
	}
	c.fade = c.script(func(_ pool.Handle, e scene.Entity) (scene.Entity, bool) {
		e.Color = e.Color.Glowing(uint8(int(e.Color.Glow()) * 7 / 8))
		return e, e.Color.Glow() > 0
	})
	return c
}

func (c *objects[T]) drawable() scene.Drawable { return c.node }

func (c *objects[T]) spawn(at math32.Vector3, m spawner.Motion) pool.Handle {
	c.at = at
	h, obj, err := c.spawnWith(c.place)
	if err != nil {
		if !errors.Is(err, pool.ErrExhausted) { // counted by the pool, and shown by the overlay
			c.failed(err)
		}
		return pool.Handle{}
	}
	*c.motions.Of(h) = m
	if c.color++; c.color == len(c.colors) {
		c.color = 0
	}
	if c.bodies != nil {
		body := c.body
		body.State = rigid.State{Position: at, Velocity: m.Velocity, Spin: m.Spin}
		if *c.bodies.Of(h), err = c.world.Spawn(body); err != nil {
			c.failed(err)
			_ = c.Release(h)
			return pool.Handle{}
		}
	}
	if c.task != nil {
		_ = c.Every(h, c.task)
	}
	if c.flash && c.Slot(h.Slot()).Reused {
		e := c.read(h, obj)
		e.Color = e.Color.Glowing(230)
		c.write(h, obj, e)
		c.fade(h)
	}
	return h
}

func (c *objects[T]) Update(dt time.Duration) {
	c.watch.Enter(measure.Tasks)
	if c.loop != nil {
		c.loop()
	}
	c.Pool.Update(dt)
}

func (c *objects[T]) Close() { c.node.Dispose() }

func (c *objects[T]) get(h pool.Handle) scene.Entity    { return c.read(h, c.Get(h)) }
func (c *objects[T]) set(h pool.Handle, e scene.Entity) { c.write(h, c.Get(h), e) }

func (c *objects[T]) motion(h pool.Handle) *spawner.Motion {
	m := c.motions.Of(h)
	if c.bodies != nil {
		body, _ := c.world.State(*c.bodies.Of(h))
		*m = spawner.Motion{Velocity: body.Velocity, Spin: body.Spin}
	}
	return m
}

func (c *objects[T]) each(visit func(pool.Handle, scene.Entity)) {
	for h, obj := range c.All() {
		visit(h, c.read(h, obj))
	}
}

func (c *objects[T]) script(run script) func(pool.Handle) {
	task := func(h pool.Handle, obj *T, _ float32) bool {
		next, again := run(h, c.read(h, obj))
		if h.Alive() {
			c.write(h, obj, next)
		}
		return again
	}
	return func(h pool.Handle) { _ = c.Every(h, task) }
}

func (c *objects[T]) releaseWhen(finished func(scene.Entity) bool) func(pool.Handle) {
	test := func(h pool.Handle, obj *T) bool { return finished(c.read(h, obj)) }
	return func(h pool.Handle) { _ = c.ReleaseWhen(h, test) }
}
