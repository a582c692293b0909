package report

import (
	"math"

	"github.com/respawn/respawn/internal/compare"
)

// A rung is a bar of the ladder.
type rung struct {
	*compare.Rung
	Heading string // above the first of those that have the same objects, if not all have
	Width   float64
	Class   string // of its step
}

// rungs gives each number of objects a scale of its own, since their times do not compare.
func rungs(l *compare.Ladder) (all []rung) {
	longest := map[float64]float64{}
	for _, r := range l.Rungs {
		longest[r.Share] = max(longest[r.Share], r.Ms.Median, math.SmallestNonzeroFloat64)
	}
	for _, r := range l.Rungs {
		bar := rung{Rung: r, Width: math.Floor(r.Ms.Median/longest[r.Share]*1e4) / 100, Class: "unproven"}
		switch {
		case r.Step == nil && len(longest) > 1:
			bar.Heading = "Objects: " + compare.Number(r.Live)
		case r.Step == nil:
		case r.Step.Outcome == compare.Faster:
			bar.Class = "better"
		case r.Step.Outcome == compare.Slower:
			bar.Class = "worse"
		}
		all = append(all, bar)
	}
	return all
}
