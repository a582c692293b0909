package demand

import "math"

// Peak returns the estimate. It is not known where lives have only ever ended by recycling.
func (e *Estimator) Peak(asked int, sample func() Sample) (peak float64, known bool) {
	triesAll := 2*e.releasedLate >= e.recycled && e.releasedLate <= e.recycled && e.recycled > 0
	bounded := triesAll || e.releasedAll > 1 // by more than what the lengths of lives say
	timed := e.lifetime > 0 || e.lives.anyDeadline || e.run.life.Deadline > 0
	if e.recycled > 0 && e.ended == 0 && e.earlierMean == 0 && !timed && !bounded {
		return 0, false
	}
	peak = max(e.lost.peak, e.wave.peak)
	if e.now > 0 {
		lives, live := e.lives, sample()
		e.addRun(&lives)
		for _, l := range live.Lives[:live.Len] {
			e.cut(&lives, l, e.dt/2, float64(live.Of)/float64(live.Len))
		}
		if lives.total > 0 {
			peak = max(peak, e.meanPeak(&lives, asked, bounded))
		}
	}
	if triesAll {
		peak = min(peak, float64(e.unreleasedPeak+e.refused))
	}
	return peak, true
}

// meanPeak returns the mean, over the lengths of lives, of the most requests in a window that long.
func (e *Estimator) meanPeak(l *lives, asked int, bounded bool) float64 {
	var endsBuf, deadlinesBuf [bins + 1]outcome
	ends, beyond := l.ownEnds(endsBuf[:0])
	deadlines, none := l.deadlines(deadlinesBuf[:0])

	unseen := math.Inf(1) // the length of those that last longer than any was seen to
	if beyond > 1e-9 && !bounded {
		unseen = e.unseenLength(l, ends, beyond)
	}
	limit := math.Inf(1) // of those with no deadline
	switch {
	case e.lifetime > 0:
		limit = e.units(e.lifetime)
	case math.IsInf(unseen, 1) && !bounded:
		limit = 2*l.longest + e.units(e.dt) // nothing says; in a pool that refuses, this is all its past
	}
	ends, deadlines = append(ends, outcome{unseen, beyond}), append(deadlines, outcome{limit, none})

	// The earlier of a life's two ends has the smaller window.
	for _, list := range [...][]outcome{ends, deadlines} {
		for k, o := range list {
			if e.lifetime > 0 {
				o.length = min(o.length, limit)
			}
			list[k].length = e.windows.peak(o.length, asked)
		}
	}
	sum := l.instantShare() * min(e.lost.peak, e.windows.peak(0, asked))
	for _, end := range ends {
		for _, deadline := range deadlines {
			sum += end.share * deadline.share * min(end.length, deadline.length)
		}
	}
	return sum
}

// unseenLength keeps the mean length that lives had before the pool was short, if that is known.
func (e *Estimator) unseenLength(l *lives, ends []outcome, beyond float64) float64 {
	extrapolated := l.extrapolate(ends, beyond)
	if e.earlierMean == 0 || e.recycled == 0 {
		return extrapolated
	}
	rest := e.earlierMean
	for _, o := range ends {
		rest -= o.length * o.share
	}
	return min(max(rest/beyond, l.longest), extrapolated)
}
