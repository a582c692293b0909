package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	drowning  = 0.8  // the share of the frame from which drawing hides the rest
	listed    = 6    // pools in a note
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
	if c.work == different {
		return "The runs did not end in the same state, so their times cannot be compared."
	}
	if c.Runs < MinRuns {
		return fmt.Sprintf("There are too few runs to tell a difference from noise: raise their number from %d to at least %d.", c.Runs, MinRuns)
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
	case c.aboutPooling() && len(c.StillPooled) == len(base.Pools):
		return ": no pool could be unpooled"
	case c.aboutPooling() && base.Runs[0].Counted && base.Spawned == 0:
		return ": nothing was spawned in the timed frames"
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

// BreakEvenTopic is that of the note on the [Sweep].
const BreakEvenTopic = "Break-even"

// Notes returns the cost, the break-even, the proof of equal work and any caveats.
func (c *Comparison) Notes() (notes []Note) {
	if c.Runs >= MinRuns {
		notes = append(notes, Note{"Cost", c.cost()})
	}
	if c.Sweep != nil {
		notes = append(notes, Note{BreakEvenTopic, c.Sweep.String()})
	}
	notes = append(notes, Note{"Pool size", c.sizes()}, Note{"Same work", c.proof()})
	if c.StillPooled != nil {
		notes = append(notes, Note{"Left pooled", c.stillPooled()})
	}
	if hz := c.refreshRate(); hz != 0 {
		notes = append(notes, Note{"Vsync", fmt.Sprintf("Every mode's frame lasts 1/%v s, so drawing may be waiting for the display, which hides any difference. Turn vsync off.", hz)})
	}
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
	if costs == nil && savings == nil && c.Baseline.Runs[0].Switched {
		return c.actor() + " costs nothing measurable in live heap."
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
	var sizes []string
	pools := c.Subject.Pools
	for _, p := range pools[:min(len(pools), listed)] {
		sizes = append(sizes, fmt.Sprintf("%s for %q (now %s, peak %s)", Number(p.Recommended), p.Name, Number(p.Size), Number(p.Peak)))
	}
	if more := len(pools) - listed; more > 0 {
		sizes = append(sizes, fmt.Sprintf("and %d more, which the JSON lists", more))
	}
	return "Use " + strings.Join(sizes, ", ") + "."
}

func (c *Comparison) stillPooled() string {
	var names []string
	for _, name := range c.StillPooled[:min(len(c.StillPooled), listed)] {
		names = append(names, strconv.Quote(name))
	}
	if more := len(c.StillPooled) - listed; more > 0 {
		names = append(names, fmt.Sprint(more, " more"))
	}
	return list(names) + " could not be unpooled, as flat pools and entities cannot. What pooling gives there is in no figure."
}

// refreshRate returns that of a common display, if every mode's median frame is one period of it.
func (c *Comparison) refreshRate() float64 {
	for _, hz := range []float64{60, 75, 90, 120, 144, 165, 240} {
		if c.Windowed() && !slices.ContainsFunc(c.Modes, func(m *Mode) bool { return math.Abs(m.MsP50*hz/1000-1) > 0.005 }) {
			return hz
		}
	}
	return 0
}

func (c *Comparison) proof() string {
	first, runs := c.Modes[0].Runs[0], c.Runs*len(c.Modes)
	switch {
	case c.work == identical && first.Counted:
		return fmt.Sprintf("All %d runs ended with the same counts in every pool: %s spawned and %s live in all.", runs, Number(first.Spawned), Number(first.Live))
	case c.work == identical:
		return fmt.Sprintf("All %d runs ended in state %s.", runs, plain(first.StateHash))
	case c.work == alike:
		return "Nearly: the game does not repeat itself, but the modes do not measurably differ in what they spawned or kept alive. Seeding it would make for less noise."
	}
	ending := func(r Run) string {
		if r.Counted {
			return fmt.Sprintf("%s (%s spawned, %s live)", r.StateHash, Number(r.Spawned), Number(r.Live))
		}
		return plain(r.StateHash)
	}
	for _, m := range c.Modes {
		k := slices.IndexFunc(m.Runs, func(r Run) bool { return r.StateHash != first.StateHash })
		if k < 0 || compareWork(m.Runs, c.Modes[0].Runs) != different {
			continue
		}
		why := "The mode changes what the game does."
		if !first.Counted && compareWork(m.Runs, m.Runs) != identical {
			why = "The game does not repeat itself: it may follow the clock, unseeded random numbers or a file that changed."
		}
		return fmt.Sprintf("No: run 1 of %s ended in state %s, and run %d of %s in %s. %s", c.Modes[0].Label, ending(first), k+1, m.Label, ending(m.Runs[k]), why)
	}
	return "No."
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
	return strings.Join(missed, " ") + " Longer runs would show more."
}
