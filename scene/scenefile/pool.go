package scenefile

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/measure"
	spec "github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
	"github.com/respawn/respawn/spawner/rigid"
)

// A movement says what moves the objects of a pool.
type movement uint8

const (
	still     movement = iota // the program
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

// Pool is one pool of a scene. Code that uses it is the same whether its objects are nodes or entities.
type Pool struct {
	scene.Drawable // a *scene.NodePool or a *scene.EntityPool

	objects untypedPool
	behavior

	// These two are all that the kind of object decides.
	create  func(at scene.Pose, c scene.Color) (pool.Handle, error)
	moveAll func() // nil if a task or a body moves each object

	motions    *pool.Component[spawner.Motion]
	binding    *rigid.Binding // nil unless dynamic
	startFlash func(pool.Handle)
	nextColor  int
	clip       spec.Clip
}

type drawable[T any] interface {
	scene.Drawable
	rigid.Objects[T]
}

// wrapPool leaves create and moveAll to its caller. node and objects are two faces of one pool.
func wrapPool[T any](node drawable[T], objects *pool.Pool[T], b behavior, opts pool.Options) (p *Pool, err error) {
	p = &Pool{Drawable: node, objects: typedPool[T]{objects}, behavior: b, motions: pool.Attach[spawner.Motion](objects)}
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
	p.startFlash = p.objects.newTask(p.dimGlow)
	return p, nil
}

// Spawn starts an object with the colour, clip, body and movement that the file gives the pool. It returns
// the zero Handle if the pool refuses, or if the spawn fails, which [Scene.Err] then explains.
func (p *Pool) Spawn(at math32.Vector3, m spawner.Motion) pool.Handle {
	var turn math32.Quaternion
	if p.movement == walking {
		heading := 2 * math32.Pi * p.headings.Float32()
		turn.SetFromAxisAngle(&math32.Vector3{Y: 1}, heading)
		at.Y, m = p.standing, spawner.Motion{Velocity: bearing(heading, p.speed)}
	} else if p.keepsOrigin && p.movement != still {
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
	if p.clip.Name != scene.Rest {
		p.play(h, 0)
	}
	if p.flash && p.objects.Slot(h.Slot()).Reused {
		_ = p.SetColor(h, p.Color(h).Glowing(230))
		p.startFlash(h)
	}
	return h
}

func bearing(angle, length float32) math32.Vector3 {
	return math32.Vector3{X: length * math32.Sin(angle), Z: length * math32.Cos(angle)}
}

func walk(at math32.Vector3, m *spawner.Motion) math32.Vector3 {
	const stepSeconds = 1.0 / spawner.StepsPerSecond
	return math32.Vector3{X: at.X + m.Velocity.X*stepSeconds, Y: at.Y, Z: at.Z + m.Velocity.Z*stepSeconds}
}

// flyOffCentre is [spawner.Motion.Fly] for a model whose origin is not its centre. It turns about the
// centre, or a character would swing through the ground on its feet.
func (b *behavior) flyOffCentre(m *spawner.Motion, at math32.Vector3, turn math32.Quaternion) (math32.Vector3, math32.Quaternion) {
	before, after := b.centre, b.centre
	at, turn = m.Fly(*at.Add(before.ApplyQuaternion(&turn)), turn, b.ground)
	return *at.Sub(after.ApplyQuaternion(&turn)), turn
}

// Release ends an object's life.
func (p *Pool) Release(h pool.Handle) error { return p.objects.Release(h) }

// ReleaseAfter ends it once so much time has passed.
func (p *Pool) ReleaseAfter(h pool.Handle, d time.Duration) error {
	return p.objects.ReleaseAfter(h, d)
}

// ReleaseAll ends every life.
func (p *Pool) ReleaseAll() { p.objects.ReleaseAll() }

// Stats returns a snapshot of the pool.
func (p *Pool) Stats() pool.Stats { return p.objects.Stats() }

// Age returns how long an object has lived, or 0 if h is stale.
func (p *Pool) Age(h pool.Handle) time.Duration {
	if _, live := p.Transform(h); !live {
		return 0
	}
	return p.objects.Slot(h.Slot()).Age
}

// OnStep has each object that is spawned from now on run task in every step of its life.
func (p *Pool) OnStep(task func(pool.Handle)) {
	p.objects.onSpawn(p.objects.newTask(func(h pool.Handle) bool {
		task(h)
		return true
	}))
}

// Motion returns an object's velocity and spin, or zero if h is stale. A still object keeps those of its spawn.
func (p *Pool) Motion(h pool.Handle) spawner.Motion {
	if _, live := p.Transform(h); !live {
		return spawner.Motion{}
	}
	if p.movement != dynamic {
		return *p.motions.Of(h)
	}
	body, _ := p.world.State(h)
	return spawner.Motion{Velocity: body.Velocity, Spin: body.Spin}
}

// SetClip has the live objects fade to a clip, and later ones start with it. It takes what the key clip does.
func (p *Pool) SetClip(name string) error {
	c, err := spec.ChooseClip(p.Model(), name)
	if err != nil || c == p.clip {
		return err
	}
	if err := p.Prepare(c.Name); err != nil {
		return err
	}
	p.clip = c
	p.objects.each(func(h pool.Handle) { p.play(h, 250*time.Millisecond) })
	return nil
}

// play starts the clip at a random point. It has numbers of its own, so that no clip changes where objects go.
func (p *Pool) play(h pool.Handle, fade time.Duration) {
	start := time.Duration(p.clipStarts.Float32() * p.clip.Seconds * float32(time.Second))
	_ = p.Play(h, p.clip.Name, scene.Playback{Start: start, Fade: fade}) // it is prepared
}

// dimGlow takes an eighth from an object's glow, and reports whether any is left.
func (p *Pool) dimGlow(h pool.Handle) bool {
	c := p.Color(h)
	glow := uint8(int(c.Glow()) * 7 / 8)
	_ = p.SetColor(h, c.Glowing(glow))
	return glow > 0
}

// An untypedPool is a [pool.Pool] for code that knows objects by their handles alone.
type untypedPool interface {
	pool.Managed
	Recycle(n int)
	Release(pool.Handle) error
	ReleaseAfter(pool.Handle, time.Duration) error
	// each visits the live objects, oldest first.
	each(visit func(pool.Handle))
	onSpawn(func(pool.Handle))
	// newTask returns a function that calls Every without allocating.
	newTask(run func(pool.Handle) (again bool)) (start func(pool.Handle))
}

type typedPool[T any] struct{ *pool.Pool[T] }

func (p typedPool[T]) each(visit func(pool.Handle)) {
	for h := range p.All() {
		visit(h)
	}
}

func (p typedPool[T]) onSpawn(fn func(pool.Handle)) { p.OnSpawn(func(h pool.Handle, _ *T) { fn(h) }) }

func (p typedPool[T]) newTask(run func(pool.Handle) bool) func(pool.Handle) {
	task := func(h pool.Handle, _ *T, _ float32) bool { return run(h) }
	return func(h pool.Handle) { _ = p.Every(h, task) }
}
