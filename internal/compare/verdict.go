package compare

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

const (
	drowning  = 0.8  // the share of the frame from which drawing hides the rest
	trivialMs = 0.05 // 0.3% of a frame at 60 Hz
)

// An effect is a measurable difference in time between the subject and the baseline.
type effect struct {
	what       string
	ms, before float64
}

func (e *effect) verb() string {
	if e.ms < e.before {
		return "helps"
	}
	return "hurts"
}

func (e *effect) trivial() bool { return e == nil || math.Abs(e.ms-e.before) < trivialMs }

func (e *effect) String() string {
	if Number(e.ms) == Number(e.before) {
		return fmt.Sprintf("%s takes %s ms, a change of %+.1f%%", e.what, Number(e.ms), 100*(e.ms/e.before-1))
	}
	return fmt.Sprintf("%s takes %s ms instead of %s", e.what, Number(e.ms), Number(e.before))
}

// effects returns nil for what is within the noise.
func (c *Comparison) effects() (average, spikes *effect) {
	figures := c.Subject.Figures
	if f := figures["ms_p50"]; f.Differs {
		average = &effect{"the median frame", f.Median, f.baseline}
	} else if f := figures["ms_mean"]; f.Differs {
		average = &effect{"the mean frame", f.Median, f.baseline}
	}
	if f := figures["ms_p99"]; f.Differs {
		spikes = &effect{"the p99 frame", f.Median, f.baseline}
	} else if f := figures["fps_1_percent_low"]; f.Differs {
		spikes = &effect{"a frame of the slowest 1%", 1000 / f.Median, 1000 / f.baseline}
	}
	return average, spikes
}

// actor names the change that the verdict is about.
func (c *Comparison) actor() string {
	if c.aboutPooling() {
		return "Pooling"
	}
	return fmt.Sprintf("Using %s in place of %s", c.Subject.Label, c.Baseline.Label)
}

// Verdict says in one sentence whether the subject beats the baseline, on average or in the spikes.
func (c *Comparison) Verdict() string {
	if !c.SameState {
		return "The runs did not end in the same state, so their times cannot be compared."
	}
	if c.Runs < MinRuns {
		return fmt.Sprintf("There are too few runs to tell a difference from noise: raise -runs from %d to at least %d.", c.Runs, MinRuns)
	}
	average, spikes := c.effects()
	var finding string
	switch {
	case average == nil && spikes == nil:
		return c.actor() + " makes no measurable difference on average or in the spikes" + c.whyNone() + "."
	case spikes == nil:
		finding = fmt.Sprintf("%s on average, though not measurably in the spikes: %s", average.verb(), average)
	case average == nil:
		finding = fmt.Sprintf("%s only in the spikes: %s", spikes.verb(), spikes)
	case average.verb() == spikes.verb():
		finding = fmt.Sprintf("%s both on average and in the spikes: %s, and %s", average.verb(), average, spikes)
	default:
		finding = fmt.Sprintf("%s on average but %s in the spikes: %s, and %s", average.verb(), spikes.verb(), average, spikes)
	}
	if average.trivial() && spikes.trivial() {
		finding += ", which is too little to matter at 60 Hz"
	}
	if c.drowned() {
		finding += "; " + c.drawing()
	}
	return c.actor() + " " + finding + "."
}

// EngineShare returns the part of the baseline's mean frame that is not drawing, from 0 to 1.
func (c *Comparison) EngineShare() float64 {
	engine := c.Baseline.Figures["ms_engine"].Median
	if engine == 0 {
		return 0
	}
	return engine / (engine + c.Baseline.MsDraw)
}

func (c *Comparison) drowned() bool { return c.Windowed() && 1-c.EngineShare() >= drowning }

func (c *Comparison) drawing() string {
	text := fmt.Sprintf("drawing drowns the rest, and the engine is only %.2g%% of the frame", max(0.01, 100*c.EngineShare()))
	if f := c.Subject.Figures["ms_engine"]; f.Differs {
		text += fmt.Sprintf(", where %s", &effect{c.Subject.Label, f.Median, f.baseline})
	}
	return text
}

// whyNone says what hides a difference, if anything stands out.
func (c *Comparison) whyNone() string {
	base := c.Baseline
	switch churn := base.MsSpawn + base.MsRelease; {
	case c.drowned():
		return ": " + c.drawing()
	case c.aboutPooling() && base.MsSpawn > 0 && churn < base.MsMean/20: // what a game spawns is timed as a task
		return fmt.Sprintf(": even unpooled, spawning and releasing take only %s ms of a %s ms frame", Number(churn), Number(base.MsMean))
	}
	return ""
}

// Note is something that the reader needs besides the verdict.
type Note struct {
	Topic string `json:"topic"`
	Text  string `json:"text"`
}

// Notes returns the cost, the break-even, the proof of equal work and any caveats.
func (c *Comparison) Notes() (notes []Note) {
	if c.Runs >= MinRuns {
		notes = append(notes, Note{"Cost", c.cost()})
	}
	if c.Sweep != nil {
		notes = append(notes, Note{"Break-even", c.Sweep.String()})
	}
	notes = append(notes, Note{"Pool size", c.sizes()}, Note{"Same work", c.proof()})
	if caveat := c.caveat(); caveat != "" {
		notes = append(notes, Note{"Short runs", caveat})
	}
	return notes
}

func (c *Comparison) cost() string {
	var costs, savings []string
	for _, m := range c.Metrics() {
		f := c.Subject.Figures[m.Key]
		// The heap is so repeatable that a few bytes are significant.
		if m.Group != Cost || !f.Differs || math.Abs(f.Median-f.baseline) < f.baseline/100 {
			continue
		}
		amount := fmt.Sprintf("%s %s of %s", Number(m.Shown(math.Abs(f.Median-f.baseline))), m.Unit, m.Name)
		if f.Rose() {
			costs = append(costs, amount)
		} else {
			savings = append(savings, amount)
		}
	}
	if costs == nil && savings == nil {
		return c.actor() + " costs nothing measurable in memory or start-up."
	}
	text := c.actor() + " costs " + cmp.Or(strings.Join(costs, " and "), "nothing measurable")
	if savings != nil {
		text += ", and saves " + strings.Join(savings, " and ")
	}
	return text + "."
}

func (c *Comparison) sizes() string {
	const listed = 6
	var sizes []string
	pools := c.Subject.Pools
	for _, p := range pools[:min(len(pools), listed)] {
		sizes = append(sizes, fmt.Sprintf("%s for %q (now %s, peak %s)", Number(p.Recommended), p.Name, Number(p.Size), Number(p.Peak)))
	}
	if more := len(pools) - listed; more > 0 {
		sizes = append(sizes, fmt.Sprintf("and %d more, which -json lists", more))
	}
	return "Use " + strings.Join(sizes, ", ") + "."
}

func (c *Comparison) proof() string {
	first := c.Modes[0]
	for _, m := range c.Modes {
		for k, run := range m.Runs {
			if run.StateHash != first.StateHash {
				return fmt.Sprintf("No: run 1 of %s ended in state %s, and run %d of %s in %s. Unless an input file changed meanwhile, please report it with the command line.",
					first.Label, first.StateHash, k+1, m.Label, run.StateHash)
			}
		}
	}
	return fmt.Sprintf("All %d runs ended in state %s.", c.Runs*len(c.Modes), first.StateHash)
}

// caveat says what the runs were too short to show.
func (c *Comparison) caveat() string {
	base := c.Baseline
	var missed []string
	if base.Frames < 100 {
		missed = append(missed, fmt.Sprintf("In %d frames, p99 and 1%% low are just the worst frame.", base.Frames))
	}
	// By default Go collects when the heap has doubled, from 4 MB on. It does so every two minutes in
	// any case, so a longer wait is no difference between the modes.
	growth := max(float64(base.HeapBytes), 4<<20-float64(base.HeapBytes))
	if seconds := growth / base.BytesPerFrame / 60; base.GCCycles == 0 && seconds < 120 {
		missed = append(missed, fmt.Sprintf("The runs miss the collection that %s has about every %.0f s at 60 Hz.", base.Label, math.Ceil(seconds)))
	}
	if missed == nil {
		return ""
	}
	return strings.Join(missed, " ") + " Raise -frames to see more."
}
