package compare

import "slices"

// Work is what a game has done by some step.
type Work struct {
	State         string
	Spawned, Live int
}

func (r *Run) end() Work { return Work{r.StateHash, r.Spawned, r.Live} }

// A likeness says whether the times of two sets of runs can be compared.
type likeness uint8

const (
	identical likeness = iota
	alike              // the game does not repeat itself, and the two differ by no more than its runs do
	different
)

// compareWork goes by the end of the runs or, if their lengths differ, by the end of the warm-up.
func compareWork(a, b []Run) likeness {
	all := slices.Concat(a, b)
	uneven := slices.ContainsFunc(all, func(r Run) bool { return r.Frames != a[0].Frames })
	work := func(r Run) Work {
		if uneven {
			return r.Start
		}
		return r.end()
	}
	varies := func(runs []Run) bool {
		return slices.ContainsFunc(runs, func(r Run) bool { return work(r).State != work(runs[0]).State })
	}
	differs := func(count func(Work) int) bool {
		value := func(r Run) float64 { return float64(count(work(r))) }
		return newFigure(valuesOf(a, value), valuesOf(b, value)).Differs
	}
	switch {
	case !varies(all):
		return identical
	case !a[0].Counted, !varies(a) && !varies(b), differs(func(w Work) int { return w.Spawned }), differs(func(w Work) int { return w.Live }):
		return different
	}
	return alike
}

func valuesOf(runs []Run, value func(Run) float64) (values []float64) {
	for _, run := range runs {
		values = append(values, value(run))
	}
	return values
}
