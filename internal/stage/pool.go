package stage

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
	"github.com/respawn/respawn/spawner/rigid"
)

// A movement says what moves the objects of a pool.
type movement uint8

const (
	kinematic movement = iota // a game's tasks
	ballistic                 // gravity, and bounces on the ground
	walking                   // straight on along the ground
	dynamic                   // a rigid body each
)

// A behavior says how the objects of a pool look and move.
type behavior struct {
	colors   []scene.Color // taken in turn
	flash    bool          // when an object is reused
	movement movement
	ground   spawner.Ground // if ballistic
	speed    float32        // if walking
	world    *rigid.World   // if dynamic
	body     rigid.Body     // likewise

	keepsOrigin bool
	centre      math32.Vector3 // of the model, from its origin
	standing    float32        // the height of its origin when it stands on the ground
	spinShare   float32        // of a spawner's; a level that spun as a cube does would kick itself out of sight

	headings, clipStarts *rand.Rand

	watch  *measure.Stopwatch
	failed func(error) // is told why a spawn failed, unless the pool refused it
}

// An objectPool is one pool of a scene. All that uses it is the same in every mode.
type objectPool struct {
	scene.Drawable
	untypedPool
	behavior

	// These two are all that the mode decides.
	create  func(at scene.Pose, c scene.Color) (pool.Handle, error)
	moveAll func() // nil if a task or a body moves each object

	motions    *pool.Component[spawner.Motion]
	binding    *rigid.Binding // nil unless dynamic
	startFlash func(pool.Handle)
	nextColor  int
	clip       clip
}

type drawable[T any] interface {
	scene.Drawable
	rigid.Objects[T]
}

// newObjectPool leaves create and moveAll to its caller. node and objects are two faces of one pool.
func newObjectPool[T any](node drawable[T], objects *pool.Pool[T], b behavior, opts pool.Options) (p *objectPool, err error) {
	p = &objectPool{Drawable: node, untypedPool: typedPool[T]{objects}, behavior: b, motions: pool.Attach[spawner.Motion](objects)}
	if b.movement == dynamic {
		if p.binding, err = rigid.Bind(b.world, node, b.body); err != nil {
			objects.Close()
			return nil, err
		}
	}
	if opts.Lifetime > 0 {
		// Expiry comes last in an update, so the first object to go marks where releasing begins.
		objects.OnDespawn(func(pool.Handle, *T) { b.watch.Enter(measure.Releasing) })
	}
	p.startFlash = p.newTask(func(h pool.Handle) bool { return p.dimGlow(h, 8) })
	return p, nil
}

// spawn returns the zero Handle if the pool refuses.
func (p *objectPool) spawn(at math32.Vector3, m spawner.Motion) pool.Handle {
	var turn math32.Quaternion
	if p.movement == walking {
		heading := 2 * math32.Pi * p.headings.Float32()
		at.Y, turn, m = p.standing, turnedAbout(math32.Vector3{Y: 1}, heading), spawner.Motion{Velocity: bearing(heading, p.speed)}
	} else if p.keepsOrigin && p.movement != kinematic {
		at.Y = max(at.Y, p.standing) // a spawner's place says nothing of what hangs below the origin
		m.Spin.MultiplyScalar(p.spinShare)
	}
	h, err := p.create(scene.Pose{Position: at, Rotation: turn}, p.colors[p.nextColor])
	if p.movement == dynamic {
		if err = cmp.Or(p.binding.Err(), err); err == nil {
			err = p.world.SetVelocity(h, m.Velocity, m.Spin)
		}
	}
	if err != nil {
		_ = p.Release(h)
		if !errors.Is(err, pool.ErrExhausted) { // counted by the pool, and shown by the overlay
			p.failed(err)
		}
		return pool.Handle{}
	}
	*p.motions.Of(h) = m
	if p.nextColor++; p.nextColor == len(p.colors) {
		p.nextColor = 0
	}
	if p.clip.name != scene.Rest {
		p.play(h, 0)
	}
	if p.flash && p.Slot(h.Slot()).Reused {
		p.setGlow(h, 230)
		p.startFlash(h)
	}
	return h
}

func walk(at math32.Vector3, m *spawner.Motion) math32.Vector3 {
	return math32.Vector3{X: at.X + m.Velocity.X*stepSeconds, Y: at.Y, Z: at.Z + m.Velocity.Z*stepSeconds}
}

// flyOffCentre is [spawner.Motion.Fly] for a model whose origin is not its centre. It turns about the
// centre, or a character would swing through the ground on its feet.
func (b *behavior) flyOffCentre(m *spawner.Motion, at math32.Vector3, turn math32.Quaternion) (math32.Vector3, math32.Quaternion) {
	before, after := b.centre, b.centre
	at, turn = m.Fly(*at.Add(before.ApplyQuaternion(&turn)), turn, b.ground)
	return *at.Sub(after.ApplyQuaternion(&turn)), turn
}

// Update moves the objects, and runs their tasks and timers.
func (p *objectPool) Update(dt time.Duration) {
	p.watch.Enter(measure.Tasks)
	if p.moveAll != nil {
		p.moveAll()
	}
	p.untypedPool.Update(dt)
}

// transform and motion take a live handle.
func (p *objectPool) transform(h pool.Handle) scene.Transform {
	t, _ := p.Transform(h)
	return t
}

func (p *objectPool) motion(h pool.Handle) spawner.Motion {
	if p.movement != dynamic {
		return *p.motions.Of(h)
	}
	body, _ := p.world.State(h)
	return spawner.Motion{Velocity: body.Velocity, Spin: body.Spin}
}

func (p *objectPool) setGlow(h pool.Handle, glow uint8) { _ = p.SetColor(h, p.Color(h).Glowing(glow)) }

// dimGlow takes one part in so many from an object's glow, and reports whether any is left.
func (p *objectPool) dimGlow(h pool.Handle, parts int) bool {
	glow := uint8(int(p.Color(h).Glow()) * (parts - 1) / parts)
	p.setGlow(h, glow)
	return glow > 0
}

// An untypedPool is a [pool.Pool] for code that knows objects by their handles alone.
type untypedPool interface {
	pool.Managed
	Len() int
	Recycle(n int)
	Release(pool.Handle) error
	// each visits the live objects, oldest first.
	each(visit func(pool.Handle))
	// newTask and newReleaseTest return functions that call Every and ReleaseWhen without allocating.
	newTask(run func(pool.Handle) (again bool)) (start func(pool.Handle))
	newReleaseTest(finished func(pool.Handle) bool) (start func(pool.Handle))
}

type typedPool[T any] struct{ *pool.Pool[T] }

func (p typedPool[T]) each(visit func(pool.Handle)) {
	for h := range p.All() {
		visit(h)
	}
}

func (p typedPool[T]) newTask(run func(pool.Handle) bool) func(pool.Handle) {
	task := func(h pool.Handle, _ *T, _ float32) bool { return run(h) }
	return func(h pool.Handle) { _ = p.Every(h, task) }
}

func (p typedPool[T]) newReleaseTest(finished func(pool.Handle) bool) func(pool.Handle) {
	test := func(h pool.Handle, _ *T) bool { return finished(h) }
	return func(h pool.Handle) { _ = p.ReleaseWhen(h, test) }
}
