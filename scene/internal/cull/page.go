package cull

import "math"

// PageSize is the most rows of a page.
const PageSize = 256

// Testing an object against the frustum costs more than drawing a few unseen triangles, so a page
// of a light model goes unculled when a sample of it is all in view.
const (
	lightModel = 64 // triangles
	sampleSize = 8
)

// Page is the live objects among PageSize slots.
type Page struct {
	Rows    []Row // the source's own, or the start of Scratch
	Scratch []Row

	// For a model with levels: the level that each slot had last, which is 0 at the start of a life,
	// and the slot of each row.
	History []uint8
	Slots   [PageSize]uint8

	seen         int
	whole        bool // all rows are seen, and of class 0
	counts, next [classes]int32
	index        [PageSize]uint8 // of each row that is seen
	class        [PageSize]class
}

func (p *Page) reserve(rows int) {
	if len(p.Scratch) < rows {
		p.Scratch = make([]Row, min(max(rows, 2*len(p.Scratch)), PageSize))
	}
}

const signBit = 1 << 31

// classify finds the rows that are in view, and the class of each.
func (p *Page) classify(v *View) {
	if p.seen = 0; len(p.Rows) == 0 {
		return
	}
	clear(p.counts[:2*v.levels.Len()])
	positive := allPositive(p.Rows)
	if p.whole = positive && v.unculled(p.Rows); p.whole {
		p.seen, p.counts[0] = len(p.Rows), int32(len(p.Rows))
		return
	}
	p.seen = v.inView(p.Rows, &p.index)
	if positive && v.levels.Len() == 1 {
		clear(p.class[:p.seen])
		p.counts[0] = int32(p.seen)
		return
	}
	for k, i := range p.index[:p.seen] {
		row := &p.Rows[i]
		var c class
		if v.levels.Len() > 1 {
			c = class(2 * v.level(row, &p.History[p.Slots[i]]))
		}
		if !positive && (row.Scale.X < 0) != (row.Scale.Y < 0) != (row.Scale.Z < 0) {
			c++
		}
		p.class[k] = c
		p.counts[c%classes]++
	}
}

// allPositive reports whether every scale is above zero on every axis.
func allPositive(rows []Row) bool {
	var signs uint32
	for i := range rows {
		s := &rows[i].Scale
		x, y, z := math.Float32bits(s.X), math.Float32bits(s.Y), math.Float32bits(s.Z)
		signs |= x | y | z | (x - 1) | (y - 1) | (z - 1)
	}
	return signs&signBit == 0
}

// unculled reports whether rows are better drawn whole than tested.
func (v *View) unculled(rows []Row) bool {
	if len(rows) < 4*sampleSize || v.levels.Len() > 1 || v.triangles > lightModel {
		return false
	}
	var sample [sampleSize]Row
	for k := range sample {
		sample[k] = rows[k*(len(rows)-1)/(sampleSize-1)]
	}
	var index [PageSize]uint8
	return v.inView(sample[:], &index) == sampleSize
}

func (p *Page) copyTo(out []Row) {
	switch {
	case p.seen == 0:
	case p.whole:
		copy(out[p.next[0]:], p.Rows)
	default:
		for k, i := range p.index[:p.seen] {
			next := &p.next[p.class[k]%classes]
			out[*next] = p.Rows[i]
			*next++
		}
	}
}
