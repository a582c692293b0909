package pool

import (
	"slices"
	"unsafe"
)

const (
	pageRows   = 256
	quickBlock = 256 << 10 // bytes
)

// A column holds one value a slot, in pages, so that it can grow without moving any.
// The pages are slices because the nil check of an array pointer would read one more cache line.
type column[T any] struct{ pages [][]T }

func (c *column[T]) at(i int32) *T { return &c.pages[uint32(i)/pageRows][uint32(i)%pageRows] }

func (c *column[T]) zero(i int32) {
	var zero T
	*c.at(i) = zero
}

// reserve adds the missing pages in one block, as the processor reads ahead only where memory runs
// on. It adds at least an eighth, so that a pool that grows gets long blocks too, up to a size that
// is quick to allocate.
func (c *column[T]) reserve(slots int) {
	if missing := (slots+pageRows-1)/pageRows - len(c.pages); missing > 0 {
		var row T
		quick := quickBlock / max(pageRows*int(unsafe.Sizeof(row)), 1)
		block := make([]T, max(missing, min(len(c.pages)/8, quick))*pageRows)
		c.pages = slices.AppendSeq(c.pages, slices.Chunk(block, pageRows))
	}
}

func (c *column[T]) rows(s Span) []T {
	return c.pages[s.From/pageRows][s.From%pageRows:][:s.To-s.From]
}

// Flat is a pool whose objects are rows in flat arrays, for updating many of them in one loop.
type Flat[T any] struct{ *Pool[T] }

// NewFlat returns a flat pool whose rows are zero when they are spawned.
func NewFlat[T any](opts Options) (*Flat[T], error) {
	if opts.Unpooled {
		return nil, errFlat
	}
	p, err := newPool(Lifecycle[T]{}, opts, byNewFlat)
	if err != nil {
		return nil, err
	}
	return &Flat[T]{p}, nil
}

// Rows returns the objects of a span from [Pool.Spans].
func (f *Flat[T]) Rows(s Span) []T { return f.rows.rows(s) }

// Component is one more value for each object of a pool, such as its velocity or its health.
// The value is zero at the start of every life.
type Component[C any] struct {
	pool    *slots
	values  column[C]
	addHook func(hook)
}

// Attach gives every object of p a component of type C.
func Attach[C, T any](p *Pool[T]) *Component[C] {
	c := &Component[C]{pool: &p.slots, addHook: p.addHook}
	c.values.reserve(p.size)
	p.reserves = append(p.reserves, c.values.reserve)
	p.resets = append(p.resets, c.values.zero)
	p.plain = false
	return c
}

// Of returns the component of the life that h names, or nil if h is stale.
func (c *Component[C]) Of(h Handle) *C {
	if !c.pool.holds(h) {
		return nil
	}
	return c.values.at(h.life.slot())
}

// Rows returns the components of a span from [Pool.Spans].
func (c *Component[C]) Rows(s Span) []C { return c.values.rows(s) }

// OnSpawn adds a hook for this component, in one sequence with those of [Pool.OnSpawn].
func (c *Component[C]) OnSpawn(fn func(Handle, *C)) {
	c.addHook(hook{spawn: func(h Handle) { fn(h, c.values.at(h.life.slot())) }})
}

// OnDespawn adds a hook for this component, in one sequence with those of [Pool.OnDespawn].
func (c *Component[C]) OnDespawn(fn func(Handle, *C)) {
	c.addHook(hook{despawn: func(h Handle) { fn(h, c.values.at(h.life.slot())) }})
}
