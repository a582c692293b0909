package scene

import (
	"github.com/respawn/respawn/internal/prefetch"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
)

const (
	// Testing an object against the frustum costs more than drawing a few unseen triangles, so a
	// span of a light model goes unculled when a sample of it is all in view.
	lightModel = 64 // triangles
	cullSample = 8

	wavePages     = 16      // for each thread: few enough to be still in its cache when they are copied
	outgrowsCache = 250_000 // objects; from here on the list would only push their rows out of it
)

// A gatherer lists the objects of a crowd that are in view, in the order of their slots.
//
// An object's place in the list depends on how many before it are culled. So it works in waves: the
// threads cull some pages, those are given their places, and the threads copy them there.
type gatherer struct {
	crowd  *crowd
	view   frustum
	radius float32 // of a sphere round the model

	wave       []page
	first      int // the number of the wave's first page
	cull, copy workers.Job
}

// A page holds what is in view of pool.MaxSpan slots.
type page struct {
	*gatherer
	seen    []Entity // the start of scratch, or the pool's own rows if all of them are
	scratch []Entity
	target  []Entity
}

func (g *gatherer) init(c *crowd) {
	extent := c.model.Extent()
	g.crowd, g.radius = c, extent.Length()/2
	g.cull, g.copy = g.cullPages, g.copyPages
}

func (g *gatherer) reserve() {
	for pages := g.crowd.pages(); len(g.wave) < min(pages, wavePages*g.crowd.crew.size()); {
		g.wave = append(g.wave, page{gatherer: g, scratch: make([]Entity, pool.MaxSpan)})
	}
}

// into writes the list to dst, which has room for every live object, and returns its length.
func (g *gatherer) into(dst []Entity) (n int) {
	pages := g.crowd.pages()
	for g.first = 0; g.first < pages; g.first += len(g.wave) {
		wave := g.wave[:min(len(g.wave), pages-g.first)]
		g.crowd.share(len(wave), g.cull)
		for k := range wave {
			wave[k].target = dst[n:]
			n += len(wave[k].seen)
		}
		g.crowd.share(len(wave), g.copy)
	}
	return n
}

func (g *gatherer) cullPages(_, lo, hi int) {
	for k := lo; k < hi; k++ {
		g.wave[k].seen = nil
		from, to := slotsOf(g.first+k, g.first+k+1)
		g.crowd.members.gather(&g.wave[k], from, to)
	}
}

func (g *gatherer) copyPages(_, lo, hi int) {
	streaming := g.crowd.members.Len() >= outgrowsCache
	for _, p := range g.wave[lo:hi] {
		if streaming {
			// A pool's own rows mostly lie in one block, so this also fetches the next wave's.
			prefetch.Stream(p.target, p.seen, len(g.wave)*pool.MaxSpan)
		} else {
			copy(p.target, p.seen)
		}
	}
}

// room returns space for the rows of the page's next span.
func (p *page) room(s pool.Span) []Entity { return p.scratch[len(p.seen):][:s.To-s.From] }

// add keeps the rows of a span that are in view. hidden says that some of them have no scale.
func (p *page) add(s pool.Span, rows []Entity, hidden bool) {
	room := p.room(s)
	if c := p.crowd; c.blending() {
		earlier := c.earlier.Rows(s)
		for i := range rows {
			now, between := &rows[i], &room[i]
			between.blend(&earlier[i], &now.Pose, c.blend)
			between.Scale, between.Color = now.Scale, now.Color
		}
		rows = room
	}
	var kept int
	switch {
	case hidden || !p.sampleInView(rows):
		kept = p.view.keep(room, rows, p.radius)
	case len(rows) == pool.MaxSpan:
		p.seen = rows
		return
	default:
		kept = copy(room, rows)
	}
	p.seen = p.scratch[:len(p.seen)+kept]
}

func (g *gatherer) sampleInView(rows []Entity) bool {
	if len(rows) < 4*cullSample || g.crowd.model.Triangles() > lightModel {
		return false
	}
	var sample [cullSample]Entity
	for k := range sample {
		sample[k] = rows[k*(len(rows)-1)/(cullSample-1)]
	}
	return g.view.keep(sample[:], sample[:], g.radius) == cullSample
}
