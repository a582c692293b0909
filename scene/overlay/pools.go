package overlay

import (
	"image/color"
	"time"

	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

const justRecycled = 120 * time.Millisecond

// drawPools draws as many of the registry's left pools as fit, and returns where they end.
func (o *Overlay) drawPools(x, y, width int, pools *pool.Registry, left int) int {
	cell := o.font.cell
	titles := [...]string{"active", "free", "total", "peak", "recyc.", "refus.", "grown"}
	edge := func(column int) int { return x + (14+7*column)*cell.X }
	for k, title := range titles {
		o.right(edge(k), y, Dim, title)
	}
	y += cell.Y

	side, mapRows := cell.X, 1
	if left <= 2 {
		mapRows = 4
	}
	for name, p := range pools.All() {
		if y+2*cell.Y+mapRows*side > o.screen.Y-5*cell.Y && left > 1 {
			o.left(x, y, Dim, "and ", count(left), " more pools")
			return y + cell.Y
		}
		left--
		s := p.Stats()
		room := (o.right(edge(0), y, count(s.Active))-x)/cell.X - 1
		row := o.format(name)
		o.write(x, y, row[:min(len(row), room)])
		for k, n := range [...]int{s.Free, s.Total, s.Peak, s.Recycled} {
			o.right(edge(1+k), y, count(n))
		}
		for k, n := range [...]int{s.Refused, s.Grown} {
			o.right(edge(5+k), y, alarm(n), count(n))
		}
		y = o.drawSlots(x, y+cell.Y, width/side, mapRows, side, p, s) + o.pad/2
	}
	return y - o.pad/2
}

// drawSlots draws a cell for each slot, or for each group of them, and returns where the map ends.
// A live cell darkens with age, which makes the oldest-first sweep a moving edge.
func (o *Overlay) drawSlots(x, y, across, rows, side int, p pool.Managed, s pool.Stats) int {
	const samples = 4 // of a group
	cells := min(s.Slots, across*rows)
	for c := range cells {
		first, end := c*s.Slots/cells, (c+1)*s.Slots/cells
		n := min(end-first, samples)
		var sum [4]int
		for k := range n {
			tint := slotColor(p.Slot(first+k*(end-first)/n), s.OldestAge, o.now.color)
			sum = [4]int{sum[0] + int(tint.R), sum[1] + int(tint.G), sum[2] + int(tint.B), sum[3] + int(tint.A)}
		}
		o.box(x+c%across*side, y+c/across*side, side-1, side-1, color.NRGBA{uint8(sum[0] / n), uint8(sum[1] / n), uint8(sum[2] / n), uint8(sum[3] / n)})
	}
	return y + max(1, (cells+across-1)/across)*side
}

func slotColor(slot pool.SlotInfo, oldest time.Duration, live scene.Color) color.NRGBA {
	switch {
	case !slot.Built:
		return faded(freeSlot, 60)
	case !slot.Live:
		return rgb(freeSlot)
	case slot.Reused && slot.Age < min(justRecycled, oldest/4):
		return rgb(0xffffff)
	}
	return faded(live, uint8(255-170*float32(slot.Age)/float32(oldest+1)))
}

// refusals finds the pool that refused a spawn within the last moments.
type refusals struct {
	counts []refusalCount // in the order of the registry
	name   string
	until  time.Duration
}

type refusalCount struct {
	pool    string
	refused int
}

// latest returns the pool's name, or none. What a pool refused while it was not watched is no news.
func (r *refusals) latest(pools *pool.Registry, watched bool) string {
	if !watched {
		r.counts = r.counts[:0]
		return ""
	}
	k, now := 0, clock.Now()
	for name, p := range pools.All() {
		if k == len(r.counts) {
			r.counts = append(r.counts, refusalCount{})
		}
		refused := p.Stats().Refused
		if before := r.counts[k]; before.pool == name && refused > before.refused {
			r.name, r.until = name, now+400*time.Millisecond
		}
		r.counts[k] = refusalCount{name, refused}
		k++
	}
	if now > r.until {
		r.name = ""
	}
	return r.name
}
