package overlay

import (
	"slices"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
)

const (
	panelColumns = 56
	budget       = millis(1000.0 / spawner.StepsPerSecond)
)

func alarm(n int) scene.Color {
	if n > 0 {
		return Warning
	}
	return Bright
}

func (o *Overlay) drawPanel(pools *pool.Registry) {
	cell, under := o.font.cell, len(o.quads)
	x, y, width := 2*o.pad, 2*o.pad, panelColumns*cell.X
	for _, l := range o.lines {
		for rest := o.textOf(l); l.place == status && len(rest) > 0 && y < o.screen.Y; y += cell.Y {
			var row text
			row, rest = rest.cut(panelColumns)
			o.write(x, y, row)
		}
	}
	recent, tasks, n := o.recent(), 0, 0
	for _, p := range pools.All() {
		tasks, n = tasks+p.Stats().Tasks, n+1
	}
	o.left(x, y, Dim, "allocs/frame ", alarm(recent.allocs), count(recent.allocs), Dim, "   tasks ", Bright, count(tasks))
	if y = o.drawGraphs(x, y+cell.Y+o.pad/2, width, recent.frame); n > 0 {
		y = o.drawPools(x, y+o.pad/2, width, pools, n)
	}
	o.behind(under, o.pad, o.pad, width+2*o.pad, y, faded(backdrop, 190))
}

func (o *Overlay) drawGraphs(x, y, width int, frame millis) int {
	end := o.left(x, y, Dim, "frame ", Bright, frame, " ms")
	if slices.ContainsFunc(o.samples[:], func(s sample) bool { return s.collections > 0 }) {
		cell := o.font.cell // the key to the bars, while there are any
		o.box(end+3*cell.X, y+2, 2, cell.Y-4, rgb(Warning))
		o.left(end, y, Dim, "    = garbage collection")
	}
	if y = o.graph(x, y, width, func(s *sample) millis { return s.frame }); o.now.step == 0 {
		return y
	}
	end = o.left(x, y, Dim, "step")
	for _, m := range o.means {
		if m.name != "" {
			end = o.left(end, y, m.color, " ", m.name)
		}
		end = o.left(end, y, m.color, " ", m.step)
	}
	o.left(end, y, Dim, " ms")
	return o.graph(x, y, width, func(s *sample) millis { return s.step })
}

// graph draws bars under the line of text at y, and returns where they end.
func (o *Overlay) graph(x, y, width int, value func(*sample) millis) int {
	y += o.font.cell.Y
	height := o.font.cell.Y * 2
	// The scale is the first round number that all but a few bars fit under.
	top := millis(0.01)
	for k := 0; ; k++ {
		over := 0
		for i := range o.samples {
			if value(&o.samples[i]) > top {
				over++
			}
		}
		if over <= 3 {
			break
		}
		top *= [...]millis{2, 2.5, 2}[k%3]
	}

	o.box(x, y, width, height, faded(Bright, 14))
	for i := range graphFrames {
		s := o.ago(graphFrames - 1 - i)
		left, right := x+i*width/graphFrames, x+(i+1)*width/graphFrames
		bar := int(min(value(s)/top, 1)*millis(height) + 0.99)
		o.box(left, y+height-bar, right-left, bar, faded(s.color, 220))
		if s.collections > 0 {
			o.box(left, y, max(right-left, 1), height, rgb(Warning))
		}
	}
	if top > budget {
		o.box(x, y+height-int(budget/top*millis(height)), width, 1, faded(Bright, 110))
	}
	o.right(x+width, y-o.font.cell.Y, freeSlot+0x202020, top)
	return y + height + o.pad/2
}
