package cull

import (
	"encoding/binary"
	"math"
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
	Phases  []Phase // as long as Scratch, if the rows are posed

	// For a model with levels: the level that each slot had last, which is 0 at the start of a life,
	// and the slot of each row, unless the page is full.
	History []uint8
	Slots   [PageSize]uint8

	seen         int
	counts, next [classes]int32
	index        [PageSize]uint8 // of each row that is seen
	class        [PageSize]class
}

func (p *Page) reserve(rows int, posed bool) {
	if len(p.Scratch) < rows {
		p.Scratch = make([]Row, min(max(rows, 2*len(p.Scratch)), PageSize))
	}
	if posed && len(p.Phases) < len(p.Scratch) {
		p.Phases = make([]Phase, len(p.Scratch))
	}
}

const signBit = 1 << 31

// classify finds the rows that are in view, and the class of each.
func (p *Page) classify(v *View) {
	if p.seen = 0; len(p.Rows) == 0 {
		return
	}
	signed, counts := anySigned(p.Rows), p.counts[:2*v.levels.Len()]
	if clear(counts); !signed && v.sampleLight(p.Rows) {
		p.seen, p.index = len(p.Rows), ascending
		if p.chooseLevels(v); p.light(v) {
			return
		}
		clear(counts)
	}
	p.seen = v.inView(p.Rows, &p.index)
	p.chooseLevels(v)
	for k := 0; signed && k < p.seen; k++ {
		if s := &p.Rows[p.index[k]].Scale; (s.X < 0) != (s.Y < 0) != (s.Z < 0) {
			counts[p.class[k]]--
			p.class[k]++
			counts[p.class[k]]++
		}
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
		if sample[k] = rows[k*(len(rows)-1)/(sampleSize-1)]; v.triangles[v.level(&sample[k], new(uint8))] > lightModel {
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
		triangles += int(p.counts[2*level]) * v.triangles[level]
	}
	return triangles <= p.seen*lightModel
}

// chooseLevels gives each row that is seen the class of its level.
func (p *Page) chooseLevels(v *View) {
	if v.levels == nil {
		clear(p.class[:p.seen])
		p.counts[0] = int32(p.seen)
		return
	}
	var none [PageSize]uint8
	history, slots := p.History, &p.Slots
	if len(p.Rows) == PageSize {
		slots = &ascending
	}
	if v.Steady {
		history = none[:]
	}
	rows, levels, w, reach, tolerance := p.Rows, v.levels, v.w, v.reach, v.tolerance
	for k, i := range p.index[:p.seen] {
		c := class(2 * levels.choose(rows[i].allowed(&w, reach, tolerance), &history[slots[i]]))
		p.class[uint8(k)] = c
		p.counts[c%classes]++
	}
}

// copyTo copies each object that is seen to its place in out, or in unsorted if it is transparent.
func (p *Page) copyTo(out, unsorted *Objects, v *View) {
	if p.seen == 0 {
		return
	}
	var rows, phases [classes]unsafe.Pointer // bounds are checked once for each class
	posed := out.Phases != nil
	for c := range class(2 * v.levels.Len()) {
		to, from, n := out, p.next[c], p.counts[c]
		if v.sorts(c) {
			to = unsorted
		}
		switch {
		case int(n) == len(p.Rows):
			if copy(to.Rows[from:][:n], p.Rows); posed {
				copy(to.Phases[from:][:n], p.Phases)
			}
			return
		case n > 0:
			if rows[c] = unsafe.Pointer(&to.Rows[from:][:n][0]); posed {
				phases[c] = unsafe.Pointer(&to.Phases[from:][:n][0])
			}
		}
	}
	var copied [classes]uintptr
	for k, i := range p.index[:p.seen] {
		c := p.class[uint8(k)] % classes
		move(unsafe.Add(rows[c], copied[c]*unsafe.Sizeof(Row{})), &p.Rows[i])
		if posed {
			*(*Phase)(unsafe.Add(phases[c], copied[c]*unsafe.Sizeof(Phase{}))) = p.Phases[i]
		}
		copied[c]++
	}
}

// move copies a row in pieces, which the compiler moves directly. It would copy a whole row twice.
func move(target unsafe.Pointer, row *Row) {
	type pieces struct {
		a, b [16]byte
		c    [8]byte
		d    [unsafe.Sizeof(Row{}) - 40]byte
	}
	to, from := (*pieces)(target), (*pieces)(unsafe.Pointer(row))
	to.a = from.a
	to.b = from.b
	to.c = from.c
	to.d = from.d
}
