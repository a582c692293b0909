// Package cull turns the rows of a pool into lists: the objects that a view sees, grouped so that
// one instanced call can draw each list. It knows neither GL nor pools.
package cull

import (
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool/workers"
)

// Row is all that is needed to draw one object. One with no scale is hidden, but may
// be listed all the same unless its scale is [Hidden].
type Row struct {
	Position math32.Vector3
	Rotation math32.Quaternion
	Scale    math32.Vector3
	Color    uint32
}

// Hidden returns a scale of zero that is never listed: its sign bit has the page looked at row by row.
func Hidden() math32.Vector3 { return math32.Vector3{X: math.Float32frombits(signBit)} }

// Phase says which of a model's baked frames pose an object. The zero value is the rest pose.
type Phase struct {
	Frames [3]uint32 // of the clip, and of two that it fades from
	Shares [2]uint16 // of the last two, out of 65535
}

// FractionBits of a frame's number say how far it is on the way to the next.
const FractionBits = 14

// Objects are rows and, if they are posed, a phase for each.
type Objects struct {
	Rows   []Row
	Phases []Phase
}

// Style is what an object that is drawn by itself has besides its transform.
type Style struct {
	Color uint32
	Phase Phase
}

// List is a run of a culler's output whose rows are drawn alike.
type List struct {
	First, Count int32
	Level        uint8
	Mirrored     bool // the scale turns their triangles' winding round
}

// Source hands out rows a page at a time.
type Source interface {
	// Gather fills p with the rows of the page of that number. Several goroutines call it at once.
	Gather(page int, p *Page)
}

const (
	wavePages   = 64 // few enough to be still in the cache when they are copied
	pagesPerJob = 4
)

// Culler makes the lists of one pool. The zero value is ready for Reserve.
//
// A row's place in the output depends on how many before it are culled. So it works in waves: the
// threads gather and classify some pages, those are given their places, and the threads copy them.
// The result is the same for any number of threads.
type Culler struct {
	pages  []Page // of one wave, or all of them if rows are kept
	count  int    // pages of the source
	keep   bool
	lists  []List
	sorter sorter

	// The run under way.
	source         Source // nil to use the kept rows
	view           *View
	wave           []Page
	first          int // the number of the wave's first page
	out            Objects
	classify, copy workers.Job
}

// Options says what a culler has to have room for.
type Options struct {
	Slots  int // of the source
	Levels int
	Sorted bool // a view may have transparent levels
	Posed  bool // the source has phases
	Keep   bool // Run can be called again without a source
}

// Reserve makes room, so that Run allocates nothing however full the pool gets.
func (c *Culler) Reserve(o Options) {
	if c.classify == nil {
		c.classify, c.copy = c.classifyPages, c.copyPages
	}
	c.count, c.keep = (o.Slots+PageSize-1)/PageSize, o.Keep
	pages := c.count
	if !o.Keep {
		pages = min(pages, wavePages)
	}
	if missing := pages - len(c.pages); missing > 0 || pages > 0 && len(c.pages[0].Scratch) < min(o.Slots, PageSize) ||
		o.Posed && pages > 0 && c.pages[0].Phases == nil {
		c.pages = append(c.pages, make([]Page, max(missing, 0))...)
		for k := range c.pages {
			c.pages[k].reserve(min(o.Slots, PageSize), o.Posed)
		}
	}
	lists := 2 * o.Levels * (c.count/wavePages + 1)
	if o.Sorted {
		c.sorter.reserve(o.Slots, lists, o.Posed)
		lists += o.Slots
	}
	c.lists = slices.Grow(c.lists[:0], lists)
}

// Run writes the rows that view sees to out, which has room for all, and returns their lists, which
// last until the next call. Those of transparent levels come last, from far to near. With a nil source
// it uses the rows of the last run. It never reads out.
func (c *Culler) Run(source Source, view *View, threads workers.Runner, out Objects) []List {
	c.source, c.view, c.out, c.lists = source, view, out, c.lists[:0]
	c.sorter.lists = c.sorter.lists[:0]
	for c.first = 0; c.first < c.count; c.first += wavePages {
		c.wave = c.pages
		if c.keep {
			c.wave = c.pages[c.first:]
		}
		c.wave = c.wave[:min(wavePages, c.count-c.first)]
		threads.Run(len(c.wave), pagesPerJob, c.classify)
		if c.place() {
			threads.Run(len(c.wave), pagesPerJob, c.copy)
		}
	}
	c.lists = c.sorter.farToNear(out, c.lists, view, threads)
	c.source, c.out = nil, Objects{}
	return c.lists
}

func (c *Culler) classifyPages(_, lo, hi int) {
	for k := lo; k < hi; k++ {
		p := &c.wave[k]
		if c.source != nil {
			c.source.Gather(c.first+k, p)
		}
		p.classify(c.view)
	}
}

// place gives each page of the wave its part of each list, and reports whether any has a row.
func (c *Culler) place() (seen bool) {
	for class := range class(2 * c.view.levels.Len()) {
		lists := &c.lists
		if c.view.sorts(class) {
			lists = &c.sorter.lists
		}
		first := end(*lists)
		n := first
		for k := range c.wave {
			if p := &c.wave[k]; p.seen > 0 {
				p.next[class], n = n, n+p.counts[class]
			}
		}
		*lists, seen = class.extend(*lists, first, n-first), seen || n > first
	}
	return seen
}

// end returns the row after the last list.
func end(lists []List) int32 {
	if len(lists) == 0 {
		return 0
	}
	return lists[len(lists)-1].First + lists[len(lists)-1].Count
}

func (c *Culler) copyPages(_, lo, hi int) {
	for k := lo; k < hi; k++ {
		c.wave[k].copyTo(&c.out, &c.sorter.unsorted, c.view)
	}
}

// A class is a level and, in the lowest bit, whether the object is mirrored.
type class uint8

const classes = 2 * MaxLevels

func classOf(l List) class {
	if l.Mirrored {
		return class(2*l.Level + 1)
	}
	return class(2 * l.Level)
}

// extend adds rows that follow those of the last list, to that list if it is of the same class.
func (c class) extend(lists []List, first, count int32) []List {
	switch last := len(lists) - 1; {
	case count == 0:
	case last >= 0 && classOf(lists[last]) == c:
		lists[last].Count += count
	default:
		lists = append(lists, List{first, count, uint8(c / 2), c%2 == 1})
	}
	return lists
}
