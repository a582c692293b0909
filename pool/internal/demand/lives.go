package demand

import "math"

const bins = lengths / 2

func binOf(units float64) int { return lengthIndex(units) / 2 }

// A tally is a weighted count of lengths.
type tally struct{ weight, sum float64 }

func (t *tally) add(length, weight float64) {
	t.weight += weight
	t.sum += length * weight
}

func (t tally) mean() float64 { return t.sum / t.weight }

// lives is a histogram of how long lives last, in units. A life has a deadline that is known from
// its start, or none, and may end before it for a cause of its own. The two are taken as independent.
type lives struct {
	bins [bins]struct {
		ended, cut tally // of their own cause; seen no further
		longestCut float64
		deadlines  tally
	}
	total               float64 // weight
	instant, instantCut float64 // weight of those that went before the clock moved, which are in no bin
	longest             float64
	anyDeadline         bool
}

// instantShare returns the share of lives that end before the clock moves.
func (l *lives) instantShare() float64 {
	if l.instant == 0 {
		return 0
	}
	return l.instant / (l.total - l.instantCut)
}

func (l *lives) addEnded(length, weight float64) {
	l.bins[binOf(length)].ended.add(length, weight)
	l.longest = max(l.longest, length)
}

func (l *lives) addCut(age, weight float64) {
	b := &l.bins[binOf(age)]
	if b.cut.add(age, weight); age > b.longestCut {
		b.longestCut, l.longest = age, max(l.longest, age)
	}
}

// An outcome is a length that a share of the lives has.
type outcome struct{ length, share float64 }

// ownEnds appends the lengths that lives have if nothing cuts them short, by Kaplan and Meier's
// estimate. It also returns the share that lasts longer than any was seen to.
func (l *lives) ownEnds(to []outcome) (_ []outcome, beyond float64) {
	const few = 5
	atRisk, alive := l.total-l.instant-l.instantCut, 1-l.instantShare()
	for k := range l.bins[:binOf(l.longest)+1] {
		b := &l.bins[k]
		if b.ended.weight > 0 {
			exposed := atRisk
			if length := b.ended.mean() * (1 + 1e-6); b.longestCut <= length {
				exposed -= b.cut.weight // those that were cut all went first
			} else if b.cut.mean() <= length {
				exposed -= b.cut.weight / 2
			}
			// The last few always end, which does not show that none would last longer, if others
			// have been ending just before.
			if n := len(to); exposed < b.ended.weight+0.5 && exposed < few && n > 0 && to[n-1].length > l.longest*3/4 {
				break
			}
			share := alive * b.ended.weight / max(exposed, b.ended.weight)
			to, alive = append(to, outcome{b.ended.mean(), share}), alive-share
		}
		atRisk -= b.ended.weight + b.cut.weight
	}
	return to, alive
}

// extrapolate returns the mean length of the lives that last longer than any was seen to, if they go
// on ending at the rate of the last quarter of the known ages. It is infinite if none ended there.
func (l *lives) extrapolate(ends []outcome, beyond float64) float64 {
	const maxFactor = 8 // a few ends say little about ages far past theirs
	before := beyond
	for _, o := range ends {
		if o.length > l.longest*3/4 {
			before += o.share
		}
	}
	if before == beyond {
		return math.Inf(1)
	}
	return l.longest * min(1+1/(4*math.Log(before/beyond)), maxFactor)
}

// deadlines appends the deadlines that lives have, and returns the share that has none.
func (l *lives) deadlines(to []outcome) (_ []outcome, none float64) {
	none = 1
	for k := range l.bins {
		if t := l.bins[k].deadlines; t.weight > 0 {
			to, none = append(to, outcome{t.mean(), t.weight / l.total}), none-t.weight/l.total
		}
	}
	return to, max(none, 0)
}
