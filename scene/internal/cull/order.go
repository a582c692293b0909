package cull

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/respawn/respawn/internal/radix"
	"github.com/respawn/respawn/pool/workers"
)

// Order puts the objects that several cullers have held back in one order, in time linear in their number.
// Of two that overlap on screen, the farther comes first. The zero value is ready.
type Order struct {
	sources []source
	kinds   []kind
	slots   int // of all sources

	items       []item   // of all sources, one after another
	keys, spare []uint64 // what is sorted by, and an index in items
	runs        []Run
	tiles       tiles

	copying *source
	out     Objects
	copy    workers.Job
}

type source struct {
	*Culler
	view     *View
	additive bool
	first    int // in items
	placed   int32
}

// A kind is the objects that one call can draw.
type kind struct {
	source int32
	Class
}

type item struct {
	kind  uint32
	place int32 // among those of its source, once they are in order
}

// Run is a list of one source's objects, as [Order.CopyTo] lays them out.
type Run struct {
	Source int
	List
}

const (
	depthBits = 22 // for the range from the nearest to the farthest, which spares the sort a pass

	// Each change of kind is another draw call. Past fewRuns, objects that do not overlap are drawn out of turn.
	// If that leaves over mostRuns, so are those of about the same depth.
	fewRuns, mostRuns = 32, 1024
)

// Add takes in what a culler has held back for a view. The order among additive objects makes no difference.
func (o *Order) Add(c *Culler, v *View, additive bool) {
	o.sources, o.slots = append(o.sources, source{Culler: c, view: v, additive: additive}), o.slots+len(c.held.Rows)
}

// Clear forgets the sources.
func (o *Order) Clear() {
	clear(o.sources)
	o.sources, o.slots = o.sources[:0], 0
}

// Sort returns the runs to draw, which last until the next call. Sources are numbered as they were added.
func (o *Order) Sort() []Run {
	o.reserve()
	if o.gather() {
		o.sortByDepth()
		if !o.findRuns(fewRuns) {
			o.regroup()
			o.findRuns(math.MaxInt)
		}
	} else {
		o.findRuns(math.MaxInt)
	}
	return o.runs
}

// reserve goes by the pools' sizes, so that filling them allocates nothing.
func (o *Order) reserve() {
	kinds := 0
	for _, s := range o.sources {
		kinds += cap(s.lists[held])
	}
	o.items, o.keys, o.spare = slices.Grow(o.items[:0], o.slots), slices.Grow(o.keys[:0], o.slots), slices.Grow(o.spare[:0], o.slots)
	o.kinds, o.runs = slices.Grow(o.kinds[:0], kinds), slices.Grow(o.runs[:0], min(o.slots, 2*mostRuns+kinds))
	if o.copy == nil {
		o.copy = o.copyRows
	}
}

// gather lists the items, and reports whether their order matters.
func (o *Order) gather() (matters bool) {
	for k := range o.sources {
		s := &o.sources[k]
		s.first = len(o.items)
		var known [classes]uint32 // a kind's index and one
		for _, l := range s.lists[held] {
			if known[l.Class] == 0 {
				o.kinds = append(o.kinds, kind{int32(k), l.Class})
				known[l.Class] = uint32(len(o.kinds))
			}
			for i := l.First; i < l.First+l.Count; i++ {
				depth := radix.Key(-dot(&s.view.z, &s.held.Rows[i].Position))
				o.keys, o.items = append(o.keys, uint64(depth)<<32|uint64(len(o.items))), append(o.items, item{kind: known[l.Class] - 1})
			}
			matters = matters || !s.additive
		}
	}
	return matters
}

func (o *Order) sortByDepth() {
	least, most := slices.Min(o.keys)>>32, slices.Max(o.keys)>>32
	coarser := max(bits.Len64(most-least)-depthBits, 0)
	for i, key := range o.keys {
		o.keys[i] = (key>>32-least)>>coarser<<32 | key&math.MaxUint32
	}
	o.keys, o.spare = radix.Sort(o.keys, o.spare)
}

// findRuns gives each item its place. It gives up if there are more runs than limit.
func (o *Order) findRuns(limit int) bool {
	o.runs = o.runs[:0]
	for k := range o.sources {
		o.sources[k].placed = 0
	}
	for i := 0; i < len(o.keys); {
		if len(o.runs) == limit {
			return false
		}
		k := o.items[uint32(o.keys[i])].kind
		s := &o.sources[o.kinds[k].source]
		place := s.placed
		for ; i < len(o.keys) && o.items[uint32(o.keys[i])].kind == k; i++ {
			o.items[uint32(o.keys[i])].place = place
			place++
		}
		o.runs, s.placed = append(o.runs, Run{int(o.kinds[k].source), List{s.placed, place - s.placed, o.kinds[k].Class}}), place
	}
	return true
}

// regroup draws the kinds in turn, round after round, and puts each item in the first round in which it
// follows all that it covers.
func (o *Order) regroup() {
	kinds := uint32(len(o.kinds))
	setTurn := func(i int, turn uint32) { o.keys[i] = uint64(turn)<<32 | o.keys[i]&math.MaxUint32 }
	rounds := max(mostRuns/kinds, 1)
	o.tiles = tiles{}
	for i, key := range o.keys {
		k := o.items[uint32(key)].kind
		s := &o.sources[o.kinds[k].source]
		turn := o.tiles.cover(s.view.tilesOf(&s.held.Rows[int(uint32(key))-s.first]), k, kinds, s.additive)
		if setTurn(i, turn); turn/kinds < rounds {
			continue
		}
		for i, key := range o.keys {
			setTurn(i, uint32(i*int(rounds)/len(o.keys))*kinds+o.items[uint32(key)].kind)
		}
		break
	}
	o.keys, o.spare = radix.Sort(o.keys, o.spare)
}

// Len returns the number of objects that a source has in the runs.
func (o *Order) Len(source int) int { return int(o.sources[source].placed) }

// CopyTo writes the objects of a source to out, where its runs expect them.
func (o *Order) CopyTo(out Objects, source int, threads workers.Runner) {
	o.copying, o.out = &o.sources[source], out
	threads.Run(o.Len(source), pagesPerJob*PageSize, o.copy)
	o.copying, o.out = nil, Objects{}
}

func (o *Order) copyRows(_, lo, hi int) {
	s := o.copying
	for i, it := range o.items[s.first:][lo:hi] {
		if move(unsafe.Pointer(&o.out.Rows[it.place]), &s.held.Rows[lo+i]); o.out.Extras != nil {
			o.out.Extras[it.place] = s.held.Extras[lo+i]
		}
	}
}
