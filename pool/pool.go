package pool

import (
	"errors"
	"fmt"

	"github.com/respawn/respawn/pool/internal/demand"
)

// Lifecycle tells a pool how to look after objects that need more than zeroing. Any field may be nil.
type Lifecycle[T any] struct {
	// New builds an object. Without it, an object is a zero T.
	New func() (*T, error)
	// Reset makes a used object like a new one, at every spawn. Without it, the object is assigned
	// the value that New gave it. That copy is shallow: a slice gets its first length back and
	// keeps its array, but the contents of a map, or of anything pointed to, need a Reset.
	Reset func(*T)
	// Show runs after the last spawn hook and Hide after the last despawn hook.
	Show, Hide func(*T)
	// Destroy frees what an object holds when it is trimmed or the pool closes.
	Destroy func(*T)
	// Close runs once, when the pool has closed and its last object is destroyed, even if a hook or
	// Destroy panicked. It also runs if [NewWith] fails.
	Close func()
	// Prefetch is shown objects from New a moment before their tasks or tests run, to ask the processor
	// for their memory. Some may be free or nil. It pays when they outgrow the processor's cache.
	Prefetch func([]*T)
}

// Pool holds objects of type T and lends them out, one life at a time. Pointers to its objects stay
// valid when it grows. It belongs to one goroutine.
type Pool[T any] struct {
	slots
	lifecycle Lifecycle[T]
	rows      column[T]  // the objects, if there is no constructor
	built     column[*T] // the objects, if there is one
	templates column[T]  // what the constructor returned, if an object is used again and there is no Reset
	resets    []func(slot int32)
	reserves  []func(slots int)
	plain     bool    // a spawn has nothing to do but to zero the object
	origin    origin  // the function that made it
	given     Options // opts, before any Unpool

	schedule[T]
	pressure pressure
}

// New returns a pool of plain values, each of which is zero when it is spawned.
func New[T any](opts Options) (*Pool[T], error) {
	if opts.Unpooled {
		return newPool(Lifecycle[T]{New: newValue[T]}, opts, byNew)
	}
	return newPool(Lifecycle[T]{}, opts, byNew)
}

func newValue[T any]() (*T, error) { return new(T), nil }

// NewWith returns a pool whose objects are built, reset and destroyed by lifecycle.
func NewWith[T any](lifecycle Lifecycle[T], opts Options) (*Pool[T], error) {
	return newPool(lifecycle, opts, byNewWith)
}

func newPool[T any](lifecycle Lifecycle[T], opts Options, by origin) (*Pool[T], error) {
	p := &Pool[T]{lifecycle: lifecycle, origin: by, given: opts}
	p.slots = slots{opts: opts, vacant: none, destroy: p.destroyObject, onClosed: lifecycle.Close}
	p.inUse = inUse{cursors: make([]cursor, 0, 4), entering: make([]life, 0, 8), waiting: make([]life, 0, 4)}
	made := false
	defer func() {
		if !made {
			p.Close()
		}
	}()
	if err := opts.validate(); err != nil {
		return nil, err
	}
	p.plain = lifecycle.New == nil && lifecycle.Reset == nil && lifecycle.Show == nil
	p.direct = lifecycle.Hide == nil && opts.Order == FIFO && !opts.Unpooled
	p.indirect = opts.Unpooled
	if lifecycle.Hide != nil {
		p.hide = func(i int32) { lifecycle.Hide(p.object(i)) }
	}
	if opts.WhenEmpty == Grow {
		p.limit = opts.ceiling()
	}
	if opts.WhenEmpty != Grow || opts.Max > 0 {
		p.estimator = new(demand.Estimator)
		p.estimator.Reset(opts.Lifetime)
	}
	if err := p.Prewarm(opts.Size); err != nil {
		return nil, err
	}
	made = true
	return p, nil
}

func (p *Pool[T]) object(i int32) *T {
	if p.lifecycle.New != nil {
		return *p.built.at(i)
	}
	return p.rows.at(i)
}

// Get returns the object that h names, or nil if h is stale.
func (p *Pool[T]) Get(h Handle) *T {
	if !p.holds(h) {
		return nil
	}
	return p.object(h.life.slot())
}

// Options returns what the pool was made with.
func (p *Pool[T]) Options() Options { return p.given }

// Len returns the number of live objects.
func (p *Pool[T]) Len() int { return p.active }

// OnSpawn adds a hook that sees each object after it is reset and placed, and before it is shown.
// Hooks run in the order in which they were added.
func (p *Pool[T]) OnSpawn(fn func(Handle, *T)) {
	p.addHook(hook{spawn: func(h Handle) { fn(h, p.object(h.life.slot())) }})
}

// OnDespawn adds a hook that sees each object when its life has ended, so the handle is already
// stale, and [Handle.Reason] says why. Hooks run in the reverse of the order in which they were added,
// like deferred calls.
func (p *Pool[T]) OnDespawn(fn func(Handle, *T)) {
	p.addHook(hook{despawn: func(h Handle) { fn(h, p.object(h.life.slot())) }})
}

func (p *Pool[T]) addHook(k hook) {
	p.hooks = append(p.hooks, k)
	p.plain, p.direct = false, false
}

// build adds one slot to the free arc, with an object unless the pool is Unpooled.
func (p *Pool[T]) build() error {
	var obj *T
	if !p.opts.Unpooled {
		var err error
		if obj, err = p.construct(); err != nil {
			return err
		}
	}
	i := p.claim()
	if i%pageRows == 0 {
		p.reserve(p.size)
	}
	p.install(i, obj)
	if p.linkFree(i, false); p.closed { // by the constructor
		p.Close()
		return ErrClosed
	}
	return nil
}

// buildUnpooled puts a new object in the next free slot.
func (p *Pool[T]) buildUnpooled() error {
	obj, err := p.construct()
	if err != nil {
		return err
	}
	if err := p.makeRoom(); err != nil { // the constructor itself spawned, or closed the pool
		if p.lifecycle.Destroy != nil {
			p.lifecycle.Destroy(obj)
		}
		return err
	}
	p.install(p.nextFree, obj)
	return nil
}

// construct returns a new object, or nil if the objects are rows.
func (p *Pool[T]) construct() (obj *T, err error) {
	if p.lifecycle.New != nil {
		if obj, err = p.lifecycle.New(); err != nil {
			return nil, fmt.Errorf("pool: building an object: %w", err)
		}
		if obj == nil {
			return nil, errors.New("pool: building an object: New returned nil")
		}
	}
	p.counts.Created++
	return obj, nil
}

func (p *Pool[T]) keepsTemplates() bool { return p.lifecycle.Reset == nil && !p.opts.Unpooled }

func (p *Pool[T]) install(i int32, obj *T) {
	if obj != nil {
		*p.built.at(i) = obj
		if p.keepsTemplates() {
			*p.templates.at(i) = *obj
		}
	}
}

// reserve makes room in every column for so many slots. Doing it for many at once lays their rows
// side by side.
func (p *Pool[T]) reserve(slots int) {
	if p.lifecycle.New == nil {
		p.rows.reserve(slots)
	} else {
		p.built.reserve(slots)
		if p.keepsTemplates() {
			p.templates.reserve(slots)
		}
	}
	for _, reserve := range p.reserves {
		reserve(slots)
	}
}

func (p *Pool[T]) destroyObject(i int32) {
	obj := p.object(i)
	if p.lifecycle.New != nil {
		p.built.zero(i)
		if p.keepsTemplates() {
			p.templates.zero(i)
		}
	} else {
		defer p.rows.zero(i)
	}
	if p.lifecycle.Destroy != nil {
		p.lifecycle.Destroy(obj)
	}
}
