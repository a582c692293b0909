package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// BreakEvenMs is the saving a frame from which pooling counts as worth its trouble.
const BreakEvenMs = 1.0

const (
	minSweepTime, maxSweepTime = 4 * time.Second, 10 * time.Second

	sweepFrames = 120 // near the break-even, enough for several collections
	sweepPasses = 5
)

// Sweep is a scene, pooled and unpooled, at rising spawn rates. It runs headless, because the
// modes draw alike and drawing would only add noise.
type Sweep struct {
	Scene     string  `json:"-"`
	Model     string  `json:"model"`
	N         int     `json:"n"`
	Reached   bool    `json:"reached"`
	BreakEven float64 `json:"rate,omitzero"` // spawns a second
	Rough     bool    `json:"rough"`         // under three runs a rate, or their extremes put the break-even a factor of 3 apart
	Points    []Point `json:"points"`
}

// Point is one rate of a sweep. Its times are of the mean frame, as medians over the runs.
type Point struct {
	Rate       float64 `json:"rate"`
	Runs       int     `json:"runs"`
	MsPooled   float64 `json:"ms_pooled"`
	MsUnpooled float64 `json:"ms_unpooled"`
	MsSaved    float64 `json:"ms_saved"` // between runs that followed each other
	MsSavedMin float64 `json:"ms_saved_min"`
	MsSavedMax float64 `json:"ms_saved_max"`
}

// rateRuns holds the mean frames of the runs at one rate.
type rateRuns struct {
	rate                    float64
	pooled, unpooled, saved []float64
}

// sweep goes up the rates as often as time allows, and at least once.
func (s *schedule) sweep() (*Sweep, error) {
	// The last replaces nearly all of 10,000 objects in every frame.
	rates := []rateRuns{{rate: 8e3}, {rate: 32e3}, {rate: 64e3}, {rate: 128e3}, {rate: 256e3}, {rate: 512e3}}
	deadline := s.spent + min(max(totalBudget-s.spent, minSweepTime), maxSweepTime)
	passes := min(cmp.Or(s.Runs, sweepPasses), sweepPasses)
	sweep := new(Sweep)
	for pass := range passes {
		start := s.spent
		below := 0.0 // the saving at the rate before
		for k := range rates {
			// Late, as with a model that is slow to load. The saving is nearly linear, so the ends will do.
			if pass == 0 && s.spent > deadline && k < len(rates)-1 {
				continue
			}
			if err := s.runBoth(sweep, &rates[k], pass, pass*len(rates)+k, passes*len(rates)); err != nil {
				return nil, err
			}
			saved := median(rates[k].saved)
			if saved > 2*BreakEvenMs && below > BreakEvenMs/2 {
				break // well past it, and the rate before shows that this is no stray slow run
			}
			below = saved
		}
		if lasted := s.spent - start; s.spent+lasted > deadline {
			break
		}
	}
	for _, r := range rates {
		if len(r.saved) > 0 {
			sweep.Points = append(sweep.Points, Point{
				r.rate, len(r.saved), median(r.pooled), median(r.unpooled), median(r.saved), slices.Min(r.saved), slices.Max(r.saved),
			})
		}
	}
	sweep.findBreakEven()
	return sweep, nil
}

// runBoth adds a run of each mode at one rate. They take turns to go first.
func (s *schedule) runBoth(sweep *Sweep, r *rateRuns, pass, done, total int) error {
	var ms [2]float64
	for turn := range ms {
		k := (pass + turn) % 2
		run, err := s.run(Job{Variant: whole([...]string{Pooled, Unpooled}[k]), Frames: sweepFrames, Rate: r.rate}, "break-even", done, total)
		if err != nil {
			return err
		}
		ms[k], sweep.Scene, sweep.Model, sweep.N = run.MsMean, run.Scene, run.Model, run.N
	}
	r.pooled, r.unpooled, r.saved = append(r.pooled, ms[0]), append(r.unpooled, ms[1]), append(r.saved, ms[1]-ms[0])
	return nil
}

func (s *Sweep) findBreakEven() {
	s.BreakEven = s.crossing(func(p Point) float64 { return p.MsSaved })
	s.Reached = s.BreakEven > 0
	early, late := s.crossing(func(p Point) float64 { return p.MsSavedMax }), s.crossing(func(p Point) float64 { return p.MsSavedMin })
	s.Rough = s.Points[0].Runs < 3 || s.Reached && (late == 0 || late > 3*early)
}

// crossing interpolates the rate from which a saving stays above BreakEvenMs, or returns 0.
func (s *Sweep) crossing(saved func(Point) float64) (rate float64) {
	var below Point // nothing is saved where nothing spawns
	for _, p := range s.Points {
		switch {
		case saved(p) <= BreakEvenMs:
			below, rate = p, 0
		case rate == 0:
			rate = below.Rate + (p.Rate-below.Rate)*(BreakEvenMs-saved(below))/(saved(p)-saved(below))
			unit := math.Pow(10, math.Floor(math.Log10(rate))-1) // two digits are all that the noise allows
			rate = math.Round(rate/unit) * unit
		}
	}
	return rate
}

func (s *Sweep) String() string {
	end := "(" + plain(strings.TrimSuffix(s.Scene+", "+s.Model, ", ")) + ")."
	if s.Rough {
		end += " This is rough: the runs were few or noisy."
	}
	if s.Reached {
		return fmt.Sprintf("Pooling saves over %v ms a frame from about %s spawns a second %s", BreakEvenMs, Number(s.BreakEven), end)
	}
	top := s.Points[len(s.Points)-1]
	return fmt.Sprintf("Not reached: at %s spawns a second pooling saves %s ms a frame, short of %v ms %s", Number(top.Rate), Number(max(0, top.MsSaved)), BreakEvenMs, end)
}
