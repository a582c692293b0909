package overlay

import (
	"image/color"
	"time"

	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/pool"
)

const justRecycled = 120 * time.Millisecond

func (o *Overlay) drawPools(x, y, width int, st *stage.Stage) int {
	cell := o.font.cell
	table := [...]struct {
		title string
		right int
	}{{"active", 14}, {"free", 21}, {"total", 28}, {"peak", 35}, {"recyc.", 42}, {"refus.", 49}, {"grown", columns}}
	for _, column := range table {
		o.start(column.title).printRight(x+column.right*cell.X, y, rgb(dim))
	}
	y += cell.Y

	left, mapRows := len(st.Scene.Pools), 1
	if left <= 2 {
		mapRows = 4
	}
	side := cell.X
	for name, p := range st.Pools.All() {
		if y+2*cell.Y+mapRows*side > o.screen.Y-5*cell.Y && left > 1 {
			o.start("and ").count(left).add(" more pools").print(x, y, rgb(dim))
			return y + cell.Y
		}
		left--
		s := p.Stats()
		o.start(name).clip(8).print(x, y, rgb(bright))
		for k, n := range [...]int{s.Active, s.Free, s.Total, s.Peak, s.Recycled, s.Refused, s.Grown} {
			tint := rgb(bright)
			if k >= 5 && n > 0 {
				tint = rgb(warning)
			}
			o.start("").count(n).printRight(x+table[k].right*cell.X, y, tint)
		}
		y = o.drawSlots(x, y+cell.Y, width/side, mapRows, side, p, s, modeColor(st.Options.Mode)) + o.pad/2
	}
	return y - o.pad/2
}

// drawSlots draws a cell for each slot, or for each group of them, and returns where the map ends.
// A live cell darkens with age, which makes the oldest-first sweep a moving edge.
func (o *Overlay) drawSlots(x, y, across, rows, side int, p pool.Managed, s pool.Stats, live color.NRGBA) int {
	const samples = 4 // of a group
	cells := min(s.Slots, across*rows)
	for c := range cells {
		first, end := c*s.Slots/cells, (c+1)*s.Slots/cells
		n := min(end-first, samples)
		var sum [4]int
		for k := range n {
			tint := slotColor(p.Slot(first+k*(end-first)/n), s.OldestAge, live)
			sum = [4]int{sum[0] + int(tint.R), sum[1] + int(tint.G), sum[2] + int(tint.B), sum[3] + int(tint.A)}
		}
		o.box(x+c%across*side, y+c/across*side, side-1, side-1, color.NRGBA{uint8(sum[0] / n), uint8(sum[1] / n), uint8(sum[2] / n), uint8(sum[3] / n)})
	}
	return y + max(1, (cells+across-1)/across)*side
}

func slotColor(slot pool.SlotInfo, oldest time.Duration, live color.NRGBA) color.NRGBA {
	switch {
	case !slot.Built:
		return faded(rgb(freeSlot), 60)
	case !slot.Live:
		return rgb(freeSlot)
	case slot.Reused && slot.Age < min(justRecycled, oldest/4):
		return rgb(0xffffff)
	}
	return faded(live, uint8(255-170*float32(slot.Age)/float32(oldest+1)))
}

// refusals finds the pool that refused a spawn within the last moments.
type refusals struct {
	stage  *stage.Stage
	counts []int
	name   string
	until  time.Duration
}

func (r *refusals) latest(st *stage.Stage) string {
	if r.stage != st {
		*r = refusals{stage: st, counts: make([]int, len(st.Scene.Pools))}
	}
	k := 0
	for name, p := range st.Pools.All() {
		if refused := p.Stats().Refused; refused > r.counts[k] {
			r.counts[k], r.name, r.until = refused, name, clock.Now()+400*time.Millisecond
		}
		k++
	}
	if r.name != "" && clock.Now() > r.until {
		r.name = ""
	}
	return r.name
}
