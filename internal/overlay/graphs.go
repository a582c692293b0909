package overlay

import (
	"slices"
	"time"

	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/spawner"
)

const (
	graphFrames  = 200
	recentFrames = 30
	budgetMs     = 1000.0 / spawner.StepsPerSecond
)

// Sample is one frame.
type Sample struct {
	Mode        stage.Mode
	Frame       time.Duration
	Step        time.Duration // the mean of its steps: spawning, releasing, tasks and physics; 0 with none
	Allocs      int
	Collections int
}

// history outlives a stage, so that the graphs show one mode beside the next.
type history struct {
	samples [graphFrames]Sample
	next    int
	stepMs  [stage.ECS + 1]float32 // the recent mean of each mode, when it last ran
}

// Record adds a frame to the graphs.
func (h *history) Record(s Sample) {
	if s.Step == 0 { // a display faster than the steps
		s.Step = h.ago(0).Step
	}
	h.samples[h.next] = s
	h.next = (h.next + 1) % graphFrames
}

// ForgetModes drops the modes' means, which no longer compare when the work has changed.
func (h *history) ForgetModes() { clear(h.stepMs[:]) }

func (h *history) ago(frames int) *Sample {
	return &h.samples[(h.next+graphFrames-1-frames)%graphFrames]
}

func ms(d time.Duration) float32 { return float32(d) / float32(time.Millisecond) }

type means struct {
	frameMs float32
	allocs  int // rounded up, so that 0 means none at all
}

func (h *history) recent() means {
	var sum Sample
	mode, n := h.ago(0).Mode, 0
	for ; n < recentFrames && h.ago(n).Mode == mode && h.ago(n).Frame > 0; n++ {
		s := h.ago(n)
		sum.Frame, sum.Step, sum.Allocs = sum.Frame+s.Frame, sum.Step+s.Step, sum.Allocs+s.Allocs
	}
	if n == 0 {
		return means{}
	}
	h.stepMs[mode] = ms(sum.Step) / float32(n)
	return means{ms(sum.Frame) / float32(n), (sum.Allocs + n - 1) / n}
}

// drawGraphs gives the step a graph of its own, since vsync or a slow rasteriser flattens the frame's.
func (o *Overlay) drawGraphs(x, y, width int, recent means) int {
	end := o.start("frame ").print(x, y, rgb(dim))
	end = o.start("").ms(recent.frameMs).add(" ms").print(end, y, rgb(bright))
	if slices.ContainsFunc(o.samples[:], func(s Sample) bool { return s.Collections > 0 }) {
		cell := o.font.cell // the key to the bars, while there are any
		o.box(end+3*cell.X, y+2, 2, cell.Y-4, rgb(warning))
		o.start("    = garbage collection").print(end, y, rgb(dim))
	}
	y = o.graph(x, y, width, func(s *Sample) float32 { return ms(s.Frame) })

	end = o.start("step").print(x, y, rgb(dim))
	for mode, mean := range o.stepMs {
		if mean > 0 {
			end = o.start(" ").add(stage.Mode(mode).String()).add(" ").ms(mean).print(end, y, modeColor(stage.Mode(mode)))
		}
	}
	o.start(" ms").print(end, y, rgb(dim))
	return o.graph(x, y, width, func(s *Sample) float32 { return ms(s.Step) })
}

// graph draws bars under the line of text at y, and returns where they end.
func (o *Overlay) graph(x, y, width int, value func(*Sample) float32) int {
	y += o.font.cell.Y
	height := o.font.cell.Y * 2
	// The scale is the first round number that all but a few bars fit under.
	top := float32(0.01)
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
		top *= [...]float32{2, 2.5, 2}[k%3]
	}

	o.box(x, y, width, height, faded(rgb(bright), 14))
	for i := range graphFrames {
		s := o.ago(graphFrames - 1 - i)
		left, right := x+i*width/graphFrames, x+(i+1)*width/graphFrames
		bar := int(min(value(s)/top, 1)*float32(height) + 0.99)
		o.box(left, y+height-bar, right-left, bar, faded(modeColor(s.Mode), 220))
		if s.Collections > 0 {
			o.box(left, y, max(right-left, 1), height, rgb(warning))
		}
	}
	if top > budgetMs {
		o.box(x, y+height-int(budgetMs/top*float32(height)), width, 1, faded(rgb(bright), 110))
	}
	o.start("").ms(top).printRight(x+width, y-o.font.cell.Y, rgb(freeSlot+0x202020))
	return y + height + o.pad/2
}
