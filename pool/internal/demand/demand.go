// Package demand estimates the most objects that would have been live at once in a pool that was
// too small, had it had no limit.
//
// If every life lasts for a time L, that is the most spawns asked for in any window of length L. So
// the estimator keeps that number for windows of every length, learns apart from it how long lives
// last, and takes the mean of the first over the second. Both have a fixed size, and what is learnt
// late still applies to an early burst.
package demand

import (
	"cmp"
	"slices"
	"time"
)

// Life describes a life when it ends, or so far.
type Life struct {
	Age      time.Duration
	Deadline float32 // seconds after its start, if that was known then; else 0
	Proxy    bool    // it stands for refused spawns as well as for itself
}

// Sample is some of the lives that have not ended.
type Sample struct {
	Lives   [128]Life
	Len, Of int
}

// Estimator follows one pool. Until Start it only adds up the time that objects were live.
// Its methods take asked, the spawns asked for so far, and active, the objects live before the event.
type Estimator struct {
	lifetime time.Duration // of every life at most; 0 if there is none
	now, dt  time.Duration // dt is the last step
	started  bool

	// Before Start.
	liveTime    float64 // in ns, summed over the objects
	notOwnEnds  int     // lives that expired or were interrupted
	earlierMean float64 // length of the others in units, or 0

	perNano     float64 // units in a ns
	askedBefore int     // at the last step
	windows     windows
	lives       lives
	run         struct { // the last recycled lives, which are all alike and not yet in lives
		life  Life
		count int
	}

	full                                           int // the most objects that were live when one was recycled
	refused, proxies, recycled, ended, releasedAll int

	lost lost // since the clock last moved; in a pool that is never updated, all there is to go by
	wave wave

	// Recycled lives that the program has not yet tried to release, which is exact if it tries all.
	unreleased, unreleasedPeak, releasedLate int
}

// Reset forgets everything. lifetime is the pool's Lifetime.
func (e *Estimator) Reset(lifetime time.Duration) {
	*e = Estimator{lifetime: lifetime, dt: e.dt}
}

// Advance moves the clock on.
func (e *Estimator) Advance(dt time.Duration, active, asked int) {
	if dt == 0 {
		return
	}
	e.now, e.dt = e.now+dt, dt
	if !e.started {
		e.liveTime += float64(active) * float64(dt)
		return
	}
	e.windows.advance(int64(e.units(e.now)), asked)
	e.askedBefore, e.lost.alive, e.wave.ends = asked, 0, 0
}

func (e *Estimator) units(d time.Duration) float64 { return float64(d) * e.perNano }

// Start begins the estimate, when the pool first is too small.
func (e *Estimator) Start(asked int, live Sample) {
	// A unit resolves a step, and halves the Lifetime or a second evenly, so that those are windows.
	unit := float64(cmp.Or(e.lifetime, time.Second))
	for limit := min(max(cmp.Or(e.dt, time.Second)/2, time.Second/4096), time.Second/128); unit > float64(limit); {
		unit /= 2
	}
	e.started, e.perNano, e.askedBefore = true, 1/unit, asked-1

	lives := live.Lives[:live.Len]
	slices.SortFunc(lives, func(a, b Life) int { return cmp.Compare(b.Age, a.Age) })
	ended := asked - live.Of
	e.windows.begin(ended)
	for k, l := range lives {
		age := min(l.Age, e.now)
		e.windows.advance(int64(e.units(e.now-age)), ended+k*live.Of/live.Len)
		e.liveTime -= float64(age) * float64(live.Of) / float64(live.Len)
	}
	e.windows.advance(int64(e.units(e.now)), asked)
	// Early on, only the short lives have ended.
	if mean := e.liveTime / float64(ended); ended > live.Of/8 && ended > 2*e.notOwnEnds && mean > 0 && 4*mean < float64(e.now) {
		e.earlierMean = mean * e.perNano
	}
}

// Refused counts a refused spawn, and so many lives that have become proxies for such.
func (e *Estimator) Refused(active, proxies int) {
	e.refused++
	e.proxies += proxies
	e.lost.add(active)
	e.wave.lost.add(active)
}

// Recycled counts a life that makes room for another.
func (e *Estimator) Recycled(l Life, active int) {
	if l != e.run.life {
		e.addRun(&e.lives)
		e.run.life, e.run.count = l, 0
	}
	e.run.count++
	e.recycled++
	e.unreleased++
	// The spawn that takes its place may come later, after more have been recycled.
	e.full = max(e.full, active)
	e.lost.add(e.full)
	e.wave.lost.add(e.full)
	e.unreleasedPeak = max(e.unreleasedPeak, e.full+e.unreleased)
}

// ReleasedLate counts releases of lives that had ended already.
func (e *Estimator) ReleasedLate(n int) {
	e.releasedLate += n
	e.unreleased = max(e.unreleased-n, 0)
}

// Interrupted counts a life that ends because all do.
func (e *Estimator) Interrupted(l Life) {
	if e.notOwnEnds++; e.started {
		e.cut(&e.lives, l, e.dt/2, 1)
	}
}

// Expired counts a life that reaches its deadline or the Lifetime.
func (e *Estimator) Expired(l Life, active int) {
	e.Interrupted(l)
	e.lost.thin(active)
	e.wave.lost = lost{} // such lives do not last until a wave ends
}

// Ended counts a life that ends in any other way.
func (e *Estimator) Ended(l Life, active, asked int) {
	if !e.started {
		return
	}
	e.ended++
	e.lost.thin(active)
	e.wave.ended(l.Age, active)
	weight := e.count(&e.lives, l, 1)
	if l.Age == 0 {
		e.lives.instant += weight
		return
	}
	// A window of this length holds as many steps' spawns as the life was there for.
	length := l.Age - e.dt/2
	if asked > e.askedBefore {
		length += e.dt
	}
	e.lives.addEnded(e.units(max(length, 0)), weight)
}

// Emptied says that every life ends now, so the lost ones would too.
func (e *Estimator) Emptied(asked int) {
	e.windows.split(asked)
	e.lost.alive, e.wave.lost, e.unreleased = 0, lost{}, 0
}

// ReleasedAll says that the program empties this one pool. If it does so again, that is how lives end.
func (e *Estimator) ReleasedAll() { e.releasedAll++ }

// count adds a life and its deadline to a histogram, and returns its weight.
func (e *Estimator) count(to *lives, l Life, weight float64) float64 {
	if l.Proxy && e.proxies > 0 {
		weight *= 1 + float64(e.refused)/float64(e.proxies)
	}
	if to.total += weight; l.Deadline > 0 {
		length := float64(l.Deadline) * 1e9 * e.perNano
		to.bins[binOf(length)].deadlines.add(length, weight)
		to.anyDeadline = true
	}
	return weight
}

func (e *Estimator) addRun(to *lives) {
	if e.run.count > 0 {
		e.cut(to, e.run.life, 0, float64(e.run.count))
	}
}

// cut adds a life that is seen no further. slack is how long before its age it was last sure to go on.
func (e *Estimator) cut(to *lives, l Life, slack time.Duration, weight float64) {
	if weight = e.count(to, l, weight); l.Age == 0 {
		to.instantCut += weight
	} else {
		to.addCut(e.units(max(l.Age-slack, 0)), weight)
	}
}
