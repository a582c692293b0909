package scene

import (
	"iter"
	"sync/atomic"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/internal/spatial"
)

// The methods below mean what the embedded pool's do. They also tell the queries which entities may move.

// Get returns the entity that h names, or nil if h is stale.
func (p *EntityPool) Get(h pool.Handle) *Entity {
	p.moves.lend(h.Slot())
	return p.objects.Get(h)
}

// At returns the entity in a slot. See [pool.Pool.At].
func (p *EntityPool) At(slot int) *Entity {
	p.moves.lend(slot)
	return p.objects.At(slot)
}

// Rows returns the entities of a span from Spans.
func (p *EntityPool) Rows(s pool.Span) []Entity {
	if !p.inParallel {
		p.lendRows(s)
	}
	return p.Flat.Rows(s)
}

// Spans ranges over the live slots in runs. See [pool.Pool.Spans].
func (p *EntityPool) Spans() iter.Seq[pool.Span] {
	return func(yield func(pool.Span) bool) {
		p.objects.Spans()(yield)
		if !p.inParallel {
			p.lendRows(pool.Span{})
		}
	}
}

// lentRows is the slice that Rows last returned, which each query compares with what the one before it saw.
type lentRows struct {
	span     atomic.Uint64
	seenSpan pool.Span
	seen     []Entity
}

func unpackSpan(packed uint64) pool.Span {
	return pool.Span{From: int(packed >> 32), To: int(uint32(packed))}
}

func (p *EntityPool) lendRows(s pool.Span) {
	before := unpackSpan(p.lent.span.Swap(uint64(s.From)<<32 | uint64(s.To)))
	if p.moves.sorted && before != s {
		p.touchSpan(before)
	}
}

func (p *EntityPool) touchSpan(s pool.Span) {
	for slot := s.From; slot < s.To; slot++ {
		p.moves.touch(slot)
	}
}

func (p *EntityPool) catchUp() {
	if p.inParallel {
		panic("scene: a query inside the pool's own Parallel needs WithSnapshot round the call of Parallel")
	}
	lent, s := &p.lent, unpackSpan(p.lent.span.Load())
	if lent.seen == nil {
		lent.seen = make([]Entity, pool.MaxSpan)
	}
	if s.From == s.To {
		lent.seenSpan = s
		return
	}
	rows := p.Flat.Rows(s)
	if s != lent.seenSpan {
		lent.seenSpan = s
		copy(lent.seen, rows)
		p.touchSpan(s)
		return
	}
	p.touchChanged(s.From, rows, lent.seen[:len(rows)])
}

// touchChanged halves its way to the rows that differ, which are one or none when each entity asks and then moves.
func (p *EntityPool) touchChanged(first int, rows, seen []Entity) {
	for !sameBits(rows, seen) {
		half := len(rows) / 2
		if half == 0 {
			seen[0] = rows[0]
			p.moves.touch(first)
			return
		}
		p.touchChanged(first, rows[:half], seen[:half])
		first, rows, seen = first+half, rows[half:], seen[half:]
	}
}

func (p *EntityPool) locate(s pool.Span, items []spatial.Item) []spatial.Item {
	rows := p.Flat.Rows(s)
	added := items[len(items):][:len(rows)]
	for i := range rows {
		added[i] = spatial.Item{Position: rows[i].Position, Scale: largest(&rows[i].Scale), Slot: int32(s.From + i)}
	}
	p.queries.space.carry(added)
	return items[:len(items)+len(rows)]
}

func (p *EntityPool) placement(slot int, world *math32.Matrix4) bool {
	e := p.objects.At(slot)
	return p.queries.space.place(&Transform{e.Pose, e.Scale}, world)
}
