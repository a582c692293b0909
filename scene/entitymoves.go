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
	next     int // the row after the last that changed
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
		lent.seenSpan, lent.next = s, 0
		copy(lent.seen, rows)
		p.touchSpan(s)
		return
	}
	// When each entity asks and then moves, only the next row differs, and one pass over the others confirms it.
	next := min(lent.next, len(rows)-1)
	p.touchChanged(rows, 0, next)
	p.touchChanged(rows, next, next+1)
	p.touchChanged(rows, next+1, len(rows))
}

// touchChanged halves its way to those rows of a range that differ from what was seen.
func (p *EntityPool) touchChanged(rows []Entity, from, to int) {
	switch lent := &p.lent; {
	case sameBits(rows[from:to], lent.seen[from:to]):
	case to-from == 1:
		lent.seen[from], lent.next = rows[from], to
		p.moves.touch(lent.seenSpan.From + from)
	default:
		p.touchChanged(rows, from, (from+to)/2)
		p.touchChanged(rows, (from+to)/2, to)
	}
}

func (p *EntityPool) locate(s pool.Span, items []spatial.Item) []spatial.Item {
	rows := p.Flat.Rows(s)
	added := items[len(items):][:len(rows)]
	for i := range rows {
		it, e := &added[i], &rows[i]
		it.Position, it.Scale, it.Slot = e.Position, largest(&e.Scale), int32(s.From+i)
	}
	p.queries.space.carry(added)
	return items[:len(items)+len(rows)]
}

func (p *EntityPool) placement(slot int, world *math32.Matrix4) bool {
	e := p.objects.At(slot)
	return p.queries.space.place(&Transform{e.Pose, e.Scale}, world)
}
