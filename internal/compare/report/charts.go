package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/respawn/respawn/internal/compare"
	"github.com/respawn/respawn/internal/measure"
)

const (
	budgetMs  = 1000.0 / 60
	maxPoints = 1000 // of a line, which keeps the page small however long the runs
)

type timeline struct {
	Mode        *compare.Mode
	Run         int
	Collections int
	Chart       chart
}

// timelines charts the middle run of each mode, all to one scale.
func timelines(modes []*compare.Mode) (all []timeline) {
	worst := 0.0
	for _, m := range modes {
		order := make([]int, len(m.Runs))
		for k := range order {
			order[k] = k
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(m.Runs[a].MsMean, m.Runs[b].MsMean) })
		middle := order[(len(order)-1)/2]
		all = append(all, timeline{Mode: m, Run: middle + 1, Collections: m.Runs[middle].GCCycles})
		worst = max(worst, m.Runs[middle].MsMax)
	}
	for k := range all {
		t := &all[k]
		trace := t.Mode.Runs[t.Run-1].Trace
		frames := float64(len(trace))
		t.Chart = chart{Title: "Frame times of " + t.Mode.Label, Height: 96, X: axis{hi: frames}, Y: linear(0, worst, 3, ms)}
		if k == len(all)-1 {
			for _, share := range []float64{0, 0.25, 0.5, 0.75, 1} {
				frame := math.Round(share * frames)
				t.Chart.X.mark(frame, count(frame))
			}
		}
		t.Chart.addTrace(t.Mode.Mode, trace)
	}
	return all
}

// addTrace draws each frame as a step. Frames that have to share one show their worst.
func (c *chart) addTrace(class string, trace []measure.Frame) {
	var steps []point
	start := 0.0
	for frames := range slices.Chunk(trace, 1+len(trace)/(maxPoints+1)) {
		worst, collections := 0.0, 0
		for _, f := range frames {
			worst, collections = max(worst, measure.Ms(f.Time)), collections+f.Collections
		}
		end := start + float64(len(frames))
		steps = append(steps, point{start, worst}, point{end, worst})
		if collections > 0 {
			c.Marks = append(c.Marks, c.dot(class, fmt.Sprintf("collection in frame %.0f", end), point{(start + end) / 2, worst}))
		}
		start = end
	}
	c.addLine(class, steps, true)
	c.addLevel(budgetMs, "60 Hz")
}

// percentiles charts all frames of all runs. Each step to the right has a tenth as many frames
// above it, which gives the spikes the room that a histogram denies them.
func percentiles(modes []*compare.Mode) chart {
	frames := float64(modes[0].Frames * len(modes[0].Runs))
	nines := min(max(math.Log10(frames), 1), 3)
	c := chart{Title: "Frame time by percentile", Height: 220, X: axis{hi: nines}}
	for _, percent := range []float64{50, 90, 99, 99.9} {
		if at := -math.Log10(1 - percent/100); at < nines+1e-9 {
			c.X.mark(at, fmt.Sprint(percent, "%"))
		}
	}
	const steps = 120
	curves, worst := make([][]point, len(modes)), 0.0
	for k, m := range modes {
		var times []float64
		for _, run := range m.Runs {
			for _, f := range run.Trace {
				times = append(times, measure.Ms(f.Time))
			}
		}
		slices.Sort(times)
		for step := range steps + 1 {
			x := nines * float64(step) / steps
			y := times[int((1-math.Pow(10, -x))*float64(len(times)))]
			curves[k], worst = append(curves[k], point{x, y}), max(worst, y)
		}
	}
	c.Y = linear(0, worst, 5, ms)
	for k, m := range modes {
		c.addLine(m.Mode, curves[k], false)
	}
	c.addLevel(budgetMs, "60 Hz")
	return c
}

// runByRun shows the samples that the test of significance sees.
func runByRun(modes []*compare.Mode, key string) chart {
	worst := 0.0
	for _, m := range modes {
		worst = max(worst, slices.Max(m.Figures[key].Values))
	}
	c := chart{Title: "Each run of each mode", Height: 220, X: axis{hi: float64(len(modes))}, Y: linear(0, worst, 5, ms)}
	for k, m := range modes {
		left, f := float64(k), m.Figures[key]
		c.X.mark(left+0.5, m.Label)
		c.addLine(m.Mode, []point{{left + 0.12, f.Median}, {left + 0.88, f.Median}}, false)
		for run, value := range f.Values {
			x := left + 0.15 + 0.7*(float64(run)+0.5)/float64(len(f.Values))
			c.Dots = append(c.Dots, c.dot(m.Mode, fmt.Sprintf("run %d: %s ms", run+1, compare.Number(value)), point{x, value}))
		}
	}
	return c
}

func sweepChart(s *compare.Sweep) chart {
	lo, hi := 0.0, compare.BreakEvenMs*1.2
	for _, p := range s.Points {
		lo, hi = min(lo, p.MsSaved), max(hi, p.MsSavedMax)
	}
	c := chart{Title: "Time saved by spawn rate", Height: 220, X: linear(0, s.Points[len(s.Points)-1].Rate, 6, count), Y: linear(lo, hi, 5, ms)}
	var curve []point
	for _, p := range s.Points {
		curve = append(curve, point{p.Rate, p.MsSaved})
		c.addLine("range", []point{{p.Rate, max(p.MsSavedMin, c.Y.lo)}, {p.Rate, p.MsSavedMax}}, false)
		c.Dots = append(c.Dots, c.dot("pooled", compare.Number(p.MsSaved)+" ms", point{p.Rate, p.MsSaved}))
	}
	c.addLine("pooled", curve, false)
	c.addLevel(compare.BreakEvenMs, ms(compare.BreakEvenMs))
	if s.Reached {
		c.addRule(point{s.BreakEven, c.Y.hi}, point{s.BreakEven, c.Y.lo}, compare.Number(s.BreakEven)+" a second")
	}
	return c
}

// A bar is the engine's part of one mode's mean frame.
type bar struct {
	Mode  *compare.Mode
	Ms    float64
	Parts []part
}

type part struct {
	Name      string
	Ms, Width float64
}

func bars(modes []*compare.Mode) (all []bar) {
	longest := math.SmallestNonzeroFloat64
	for _, m := range modes {
		b := bar{Mode: m, Ms: m.Figures["ms_engine"].Median, Parts: []part{
			{Name: "spawning", Ms: m.MsSpawn}, {Name: "releasing", Ms: m.MsRelease}, {Name: "tasks", Ms: m.MsTasks}, {Name: "physics", Ms: m.MsPhysics},
		}}
		all, longest = append(all, b), max(longest, m.MsSpawn+m.MsRelease+m.MsTasks+m.MsPhysics)
	}
	for _, b := range all {
		for k := range b.Parts {
			b.Parts[k].Width = math.Floor(b.Parts[k].Ms/longest*1e4) / 100
		}
	}
	return all
}
