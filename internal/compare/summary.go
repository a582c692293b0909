package compare

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/respawn/respawn/internal/measure"
)

const (
	// Alpha is the p-value below which a difference counts. A verdict rests on up to five tests, so
	// it takes noise for a difference at most once in forty.
	Alpha = 0.005
	// MinRuns is the fewest with which the U-test can get below Alpha, and a median has an interval.
	MinRuns = 6

	confidence = 0.95
)

// Comparison is the outcome of [Compare].
type Comparison struct {
	Modes             []*Mode
	Subject, Baseline *Mode // the verdict is on the first, and every change is against the second
	Runs              int   // of each mode
	SameState         bool
	Ladder            *Ladder // nil unless pooled and unpooled were compared
	Sweep             *Sweep  // likewise, and unless the game can spawn at any rate
	StillPooled       []string
	work              likeness

	Screenshot   []byte // PNG
	NoScreenshot error  // why there is none, though one was asked for
	Warnings     []string
}

// Mode is the runs of one mode.
type Mode struct {
	measure.Result                   // each number is the median over the runs
	Figures        map[string]Figure `json:"figures"` // by Metric.Key
	Label          string            `json:"-"`       // the mode's name, numbered if it is a repeat
	Runs           []Run             `json:"-"`
}

// Figure is one metric of one mode. Its samples are runs, not frames, which depend on each other.
type Figure struct {
	Values   []float64 `json:"values"` // in the order of the runs
	Median   float64   `json:"median"`
	Interval []float64 `json:"interval,omitempty"` // the median's low and high bound, from MinRuns runs on
	P        float64   `json:"p"`                  // against the baseline
	Differs  bool      `json:"differs"`
	baseline float64
}

func summarise(runs [][]Run) *Comparison {
	c := &Comparison{Runs: len(runs[0])}
	repeats := map[string]int{}
	for _, of := range runs {
		m := &Mode{Result: medians(of), Label: of[0].Mode, Runs: of, Figures: map[string]Figure{}}
		if repeats[m.Mode]++; repeats[m.Mode] > 1 {
			m.Label = fmt.Sprintf("%s#%d", m.Mode, repeats[m.Mode]) // benchstat would read "-2" as a count of cores
		}
		if c.work = max(c.work, compareWork(of, runs[0])); m.Mode == Unpooled {
			c.StillPooled = of[0].StillPooled
		}
		c.Modes = append(c.Modes, m)
	}
	c.SameState = c.work == identical
	c.Baseline = prefer(Unpooled, c.Modes)
	c.Subject = prefer(Pooled, slices.DeleteFunc(slices.Clone(c.Modes), func(m *Mode) bool { return m == c.Baseline }))
	for _, metric := range Metrics() {
		for _, m := range c.Modes {
			m.Figures[metric.Key] = newFigure(m.values(metric), c.Baseline.values(metric))
		}
	}
	return c
}

// prefer returns the mode with a label, or else the first.
func prefer(label string, modes []*Mode) *Mode {
	return modes[max(0, slices.IndexFunc(modes, func(m *Mode) bool { return m.Label == label }))]
}

func (c *Comparison) aboutPooling() bool {
	return c.Subject.Mode == Pooled && c.Baseline.Mode == Unpooled
}

// Windowed reports whether the runs drew their frames.
func (c *Comparison) Windowed() bool { return c.Baseline.Renderer != measure.Headless }

func (m *Mode) values(metric Metric) []float64 {
	return valuesOf(m.Runs, func(run Run) float64 { return metric.of(&run.Result) })
}

func newFigure(values, baseline []float64) Figure {
	f := Figure{Values: values, Median: median(values), baseline: median(baseline)}
	if len(values) >= MinRuns {
		summary := benchmath.AssumeNothing.Summary(sample(values), confidence)
		f.Interval = []float64{summary.Lo, summary.Hi}
	}
	f.P = min(1, benchmath.AssumeNothing.Compare(sample(baseline), sample(values)).P)
	f.Differs = f.P < Alpha && f.Median != f.baseline
	return f
}

func sample(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.Thresholds{CompareAlpha: Alpha}) // which sorts
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// medians goes by reflection, so that a number added to Result cannot be left as the first run's.
func medians(runs []Run) measure.Result {
	result := runs[0].Result
	for i, fields := 0, reflect.ValueOf(&result).Elem(); i < fields.NumField(); i++ {
		field := fields.Field(i)
		if !field.CanFloat() && !field.CanInt() && !field.CanUint() {
			continue
		}
		var values []float64
		for _, run := range runs {
			values = append(values, reflect.ValueOf(run.Result).Field(i).Convert(reflect.TypeFor[float64]()).Float())
		}
		middle := median(values)
		if !field.CanFloat() {
			middle = math.Round(middle)
		}
		field.Set(reflect.ValueOf(middle).Convert(field.Type()))
	}
	return result
}

// Spread returns how far the interval reaches from the median, as in "±3%", or "" if there is none.
func (f Figure) Spread() string {
	if f.Interval == nil || f.Median == 0 {
		return ""
	}
	reach := max(f.Interval[1]/f.Median-1, 1-f.Interval[0]/f.Median)
	if reach >= 0.995 {
		return ">99%"
	}
	return fmt.Sprintf("±%.0f%%", 100*reach)
}

// Change returns the difference from the baseline, as in "-62%": "~" if it is within the noise, and
// "?" if the runs are too few to tell.
func (f Figure) Change() string {
	switch ratio := f.Median / f.baseline; {
	case len(f.Values) < MinRuns:
		return "?"
	case !f.Differs:
		return "~"
	case ratio >= 1000:
		return "more"
	case ratio >= 10:
		return fmt.Sprintf("×%.0f", ratio)
	case math.Abs(ratio-1) < 0.01:
		return fmt.Sprintf("%+.1f%%", 100*(ratio-1))
	default:
		return fmt.Sprintf("%+.0f%%", 100*(ratio-1))
	}
}

// Rose reports whether the figure is measurably above the baseline's.
func (f Figure) Rose() bool { return f.Differs && f.Median > f.baseline }
