package compare

import (
	"slices"

	"github.com/respawn/respawn/internal/measure"
)

// The rungs, each of which adds one thing to the one below.
const (
	plainRung, pooledRung, instancedRung, levelsRung, entitiesRung = "plain", "pooled", "instanced", "levels", "entities"
)

// Ladder goes from what a game would be without the library to all that it can have, one step at a time.
type Ladder struct {
	Gain     string  `json:"gain"`     // Total, in words
	Measured string  `json:"measured"` // what the figures are of, and which rungs there are not
	Rungs    []*Rung `json:"rungs"`
	Total    Step    `json:"total"` // from the first rung to the last that has as many objects
}

// Rung is one way to play the game, and the step that leads to it.
type Rung struct {
	Name   string  `json:"name"`
	Title  string  `json:"-"`
	Share  float64 `json:"share"` // of the game's objects
	Live   int     `json:"live"`  // when the timing began
	Runs   int     `json:"runs"`
	Frames int     `json:"frames"` // the first so many of each run count
	Ms     Figure  `json:"ms_p50"`
	Step   *Step   `json:"step"` // nil if the rung below has other objects, or there is none

	AllocsPerFrame float64 `json:"allocs_per_frame"`
	DrawCalls      int     `json:"draw_calls"`
	Triangles      int     `json:"triangles"`

	runs []Run
}

// Step is the change in the median frame from one rung to another.
type Step struct {
	Outcome Outcome `json:"outcome"`
	Speedup float64 `json:"speedup,omitzero"` // the time before by the time after, if they differ measurably
}

// Outcome is what a step was found to do.
type Outcome string

// The outcomes.
const (
	Faster       Outcome = "faster"
	Slower       Outcome = "slower"
	NoDifference Outcome = "no measurable difference"
	TooFewRuns   Outcome = "too few runs to tell"
	OtherWork    Outcome = "not the same work"
)

// newLadder sets the plan's rungs against each other, with the modes' own runs wherever they fit.
func (c *Comparison) newLadder(plan *ladderPlan) *Ladder {
	runsOf := func(v Variant) []Run {
		if k := slices.IndexFunc(c.Modes, func(m *Mode) bool { return whole(m.Mode) == v }); k >= 0 {
			return c.Modes[k].Runs
		}
		return plan.runs[v]
	}
	var groups [][]*Rung // of the rungs that have the same objects
	for _, planned := range plan.rungs {
		r := &Rung{Name: planned.name, Title: plan.title(planned.name), Share: planned.Share, runs: runsOf(planned.Variant)}
		if len(groups) == 0 || groups[len(groups)-1][0].Share != r.Share {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], r)
	}
	for _, group := range groups {
		measureGroup(group)
	}
	l := &Ladder{Rungs: slices.Concat(groups...)}
	first := groups[0]
	l.Total = stepBetween(first[0], first[len(first)-1])
	l.Gain, l.Measured = l.gain(plan, first), l.measured(plan)
	return l
}

// measureGroup takes the same frames of the same rounds from each rung, so that their times compare
// even if the game gets heavier or the machine busier.
func measureGroup(rungs []*Rung) {
	runs, frames := len(rungs[0].runs), rungs[0].runs[0].Frames
	for _, r := range rungs {
		runs = min(runs, len(r.runs))
		for _, run := range r.runs {
			frames = min(frames, run.Frames)
		}
	}
	for k, r := range rungs {
		r.runs = r.runs[:runs]
		middle := medians(r.runs)
		r.Runs, r.Frames, r.AllocsPerFrame, r.DrawCalls, r.Triangles = runs, frames, middle.AllocsPerFrame, middle.DrawCalls, middle.Triangles
		r.Live = int(median(valuesOf(r.runs, func(run Run) float64 { return float64(run.Start.Live) })))
		times := valuesOf(r.runs, func(run Run) float64 { return run.medianOfFirst(frames) })
		if k == 0 {
			r.Ms = newFigure(times, times)
			continue
		}
		r.Ms = newFigure(times, rungs[k-1].Ms.Values)
		r.Step = new(stepBetween(rungs[k-1], r))
	}
}

func (r *Run) medianOfFirst(frames int) float64 {
	if frames == r.Frames {
		return r.MsP50
	}
	ms := make([]float64, frames)
	for k := range ms {
		ms[k] = measure.Ms(r.Trace[k].Time)
	}
	slices.Sort(ms)
	return ms[(frames-1)/2] // as a run takes it
}

func stepBetween(from, to *Rung) Step {
	switch f := newFigure(to.Ms.Values, from.Ms.Values); {
	case compareWork(from.runs, to.runs) == different:
		return Step{Outcome: OtherWork}
	case to.Runs < MinRuns:
		return Step{Outcome: TooFewRuns}
	case !f.Differs || f.Median == 0 || f.baseline == 0: // too short for the clock
		return Step{Outcome: NoDifference}
	case f.Rose():
		return Step{Slower, f.baseline / f.Median}
	default:
		return Step{Faster, f.baseline / f.Median}
	}
}
