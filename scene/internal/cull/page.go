package cull

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"
)

// PageSize is the most rows of a page.
const PageSize = 256

// Testing an object against the frustum costs more than drawing a few unseen triangles, so a page
// of light objects goes unculled when a sample of it is all in view.
const (
	lightModel = 64 // triangles
	sampleSize = 8
)

// Page is the live objects among PageSize slots.
type Page struct {
	Rows    []Row // the source's own, or the start of Scratch
	Scratch []Row
	Extras  []Extra // as long as Scratch, if the source has them

	// For a model with levels: the level that each slot had last, which is 0 at the start of a life,
	// and the slot of each row, unless the page is full.
	History []uint8
	Slots   [PageSize]uint8

	seen   int
	counts [classes]int32
	next   [destinations][classes]int32
	index  [PageSize]uint8 // of each row that is seen
	class  [PageSize]Class
}

func (p *Page) reserve(rows int, extras bool) {
	if len(p.Scratch) < rows {
		p.Scratch = make([]Row, min(max(rows, 2*len(p.Scratch)), PageSize))
	}
	if extras && len(p.Extras) < len(p.Scratch) {
		p.Extras = make([]Extra, len(p.Scratch))
	}
}

const signBit = 1 << 31

// classify finds the rows that are in view, and the class of each.
func (p *Page) classify(v *View) {
	if p.seen = 0; len(p.Rows) == 0 {
		return
	}
	signed := anySigned(p.Rows)
	if p.seen, p.index = len(p.Rows), ascending; signed || !v.sampleLight(p.Rows) || !p.chooseLevels(v, true) {
		p.seen = v.inView(p.Rows, &p.index)
		p.chooseLevels(v, false)
	}
	for k := 0; (signed || v.fading) && k < p.seen; k++ {
		i, c := p.index[k], p.class[k]
		p.counts[c]--
		if s := &p.Rows[i].Scale; (s.X < 0) != (s.Y < 0) != (s.Z < 0) {
			c |= mirrored
		}
		if v.fading && p.Extras[i].Transparency > 0 {
			c |= faded
		}
		p.class[k] = c
		p.counts[c]++
	}
}

var ascending = func() (index [PageSize]uint8) {
	for i := range index {
		index[i] = uint8(i)
	}
	return index
}()

// anySigned reports whether a scale has a sign bit set.
func anySigned(rows []Row) bool {
	var xy uint64
	var z uint32
	for i := range rows {
		s := &rows[i].Scale
		xy |= binary.NativeEndian.Uint64((*[8]byte)(unsafe.Pointer(s))[:])
		z |= math.Float32bits(s.Z)
	}
	return (uint32(xy)|uint32(xy>>32)|z)&signBit != 0
}

// sampleLight reports whether a sample of the rows is all in view, and of few triangles.
func (v *View) sampleLight(rows []Row) bool {
	if len(rows) < 4*sampleSize {
		return false
	}
	var sample [sampleSize]Row
	for k := range sample {
		if sample[k] = rows[k*(len(rows)-1)/(sampleSize-1)]; v.triangles[v.Level(&sample[k], new(uint8))] > lightModel {
			return false
		}
	}
	var index [PageSize]uint8
	return v.inView(sample[:], &index) == sampleSize
}

// light reports whether the rows are of few triangles on the whole.
func (p *Page) light(v *View) bool {
	triangles := 0
	for level := range v.levels.Len() {
		triangles += int(p.counts[level*int(classesPerLevel)]) * v.triangles[level]
	}
	return triangles <= p.seen*lightModel
}

// chooseLevels gives each row that is seen the class of its level, and reports whether they are light.
// whole says that all rows are seen, and that no scale has its sign bit set.
func (p *Page) chooseLevels(v *View, whole bool) (light bool) {
	clear(p.counts[:v.classes()])
	if v.levels == nil {
		clear(p.class[:p.seen])
		p.counts[0] = int32(p.seen)
		return p.light(v)
	}
	var none [PageSize]uint8
	history, slots := p.History, &p.Slots
	if len(p.Rows) == PageSize {
		slots = &ascending
	}
	if v.Steady {
		history = none[:]
	}
	if last := v.classes() - classesPerLevel; whole && slices.Max(history) <= ^last.Level() && v.allCoarsest(p.Rows) {
		for k, slot := range slots[:p.seen] {
			p.class[uint8(k)], history[slot] = last, ^last.Level()
		}
		p.counts[last] = int32(p.seen)
		return p.light(v)
	}
	rows, levels, w, reach, tolerance := p.Rows, v.levels, v.w, v.reach, v.tolerance
	for k, i := range p.index[:p.seen] {
		c := classesPerLevel * Class(levels.choose(rows[i].allowed(&w, reach, tolerance), &history[slots[i]]))
		p.class[uint8(k)] = c
		p.counts[c%classes]++
	}
	return p.light(v)
}

// copyTo copies each object that is seen, and is of a class for this destination, to its place in out.
func (p *Page) copyTo(out *Objects, to int, v *View) {
	if p.seen == 0 || v.sent[to] == 0 {
		return
	}
	var rows, extras [classes]unsafe.Pointer // bounds are checked once for each class
	hasExtras, some := out.Extras != nil, false
	for c := range v.classes() {
		switch from, n := p.next[to][c], p.counts[c]; {
		case n == 0 || !v.sent[to].has(c):
		case int(n) == len(p.Rows):
			if copy(out.Rows[from:][:n], p.Rows); hasExtras {
				copy(out.Extras[from:][:n], p.Extras)
			}
			return
		default:
			if rows[c], some = unsafe.Pointer(&out.Rows[from:][:n][0]), true; hasExtras {
				extras[c] = unsafe.Pointer(&out.Extras[from:][:n][0])
			}
		}
	}
	if !some {
		return
	}
	var copied [classes]uint32
	for k, i := range p.index[:p.seen] {
		c := p.class[uint8(k)] % classes
		if rows[c] == nil {
			continue
		}
		n := uintptr(copied[c])
		if move(unsafe.Add(rows[c], n*unsafe.Sizeof(Row{})), &p.Rows[i]); hasExtras {
			*(*Extra)(unsafe.Add(extras[c], n*unsafe.Sizeof(Extra{}))) = p.Extras[i]
		}
		copied[c]++
	}
}
