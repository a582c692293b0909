// Package cull turns the rows of a pool into lists: the objects that a view sees, grouped so that
// one instanced call can draw each list. It knows neither GL nor pools.
package cull

import (
	"slices"

	"github.com/respawn/respawn/pool/workers"
)

// Source hands out rows a page at a time.
type Source interface {
	// Gather fills p with the rows of the page of that number. Several goroutines call it at once.
	Gather(page int, p *Page)
}

const (
	wavePages   = 64 // few enough to be still in the cache when they are copied
	pagesPerJob = 4
)

// An object with opaque parts is sent to the output directly. One with transparent parts is held back for an [Order].
const (
	direct = iota
	held
	destinations
)

// Culler makes the lists of one pool. The zero value is ready for Reserve.
//
// A row's place in the output depends on how many before it are culled. So it works in waves: the
// threads gather and classify some pages, those are given their places, and the threads copy them.
// The result is the same for any number of threads.
type Culler struct {
	pages []Page // of one wave, or all of them if rows are kept
	count int    // pages of the source
	seen  int
	keep  bool
	lists [destinations][]List
	held  Objects // kept apart, as the output may be too slow to read back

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
	Holds  bool // a view may hold objects back
	Extras bool // the source has them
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
		o.Extras && pages > 0 && c.pages[0].Extras == nil {
		c.pages = append(c.pages, make([]Page, max(missing, 0))...)
		for k := range c.pages {
			c.pages[k].reserve(min(o.Slots, PageSize), o.Extras)
		}
	}
	lists := int(classesPerLevel) * o.Levels * (c.count/wavePages + 1)
	if c.lists[direct], c.lists[held] = slices.Grow(c.lists[direct][:0], lists), c.lists[held][:0]; o.Holds {
		c.held.reserve(o.Slots, o.Extras)
		c.lists[held] = slices.Grow(c.lists[held], lists)
	}
}

// Run writes the objects that view sees and sends directly to out, which has room for all, and returns their lists,
// which last until the next call. With a nil source it uses the rows of the last run. It never reads out.
func (c *Culler) Run(source Source, view *View, threads workers.Runner, out Objects) []List {
	c.source, c.view, c.out, c.lists = source, view, out, [destinations][]List{c.lists[direct][:0], c.lists[held][:0]}
	c.seen = 0
	for c.first = 0; c.first < c.count; c.first += wavePages {
		c.wave = c.pages
		if c.keep {
			c.wave = c.pages[c.first:]
		}
		c.wave = c.wave[:min(wavePages, c.count-c.first)]
		threads.Run(len(c.wave), pagesPerJob, c.classify)
		if seen := c.place(); seen > 0 {
			c.seen += seen
			threads.Run(len(c.wave), pagesPerJob, c.copy)
		}
	}
	c.source, c.out = nil, Objects{}
	return c.lists[direct]
}

// Seen returns the number of objects that the last run sent anywhere.
func (c *Culler) Seen() int { return c.seen }

func (c *Culler) classifyPages(_, lo, hi int) {
	for k := lo; k < hi; k++ {
		p := &c.wave[k]
		if c.source != nil {
			c.source.Gather(c.first+k, p)
		}
		p.classify(c.view)
	}
}

// place gives each page of the wave its part of each list, and returns how many objects they see.
func (c *Culler) place() (seen int) {
	for k := range c.wave {
		seen += c.wave[k].seen
	}
	for to := range c.lists {
		for class := range c.view.classes() {
			if !c.view.sent[to].has(class) {
				continue
			}
			first := end(c.lists[to])
			n := first
			for k := range c.wave {
				if p := &c.wave[k]; p.seen > 0 {
					p.next[to][class], n = n, n+p.counts[class]
				}
			}
			c.lists[to] = class.extend(c.lists[to], first, n-first)
		}
	}
	return seen
}

func (c *Culler) copyPages(_, lo, hi int) {
	for k := lo; k < hi; k++ {
		p := &c.wave[k]
		p.copyTo(&c.out, direct, c.view)
		p.copyTo(&c.held, held, c.view)
	}
}
