package pool

import "time"

// Stats is a snapshot of a pool. The counts run from its creation, or from [Pool.ResetStats].
type Stats struct {
	Active    int // live objects
	Free      int // objects that wait to be spawned
	Total     int // objects that exist
	Peak      int // the most that were live at once
	Slots     int // the most that it ever had room for: the range of [Pool.Slot]
	Tasks     int // tasks that ran in the last update
	OldestAge time.Duration

	Spawned  int // lives started
	Recycled int // lives cut short because no object was free
	Refused  int // spawns that failed with ErrExhausted
	Created  int // objects built
	Grown    int // of those, the ones that a spawn had to wait for; 0 if Unpooled
	Trimmed  int // objects destroyed by IdleTrim

	// Recommended is the Peak that a pool with no limit would have had, and a tenth. Once spawns have
	// been refused or lives recycled it is an estimate, from how long the other lives lasted. Where
	// objects only ever leave by recycling, the size is what sets their life, and it is Peak.
	Recommended int
}

// Stats returns a snapshot of the pool.
func (p *Pool[T]) Stats() Stats {
	s := p.counts
	s.Active, s.Free, s.Total, s.Slots = p.active, p.idle, p.total, p.size
	if p.opts.Unpooled {
		s.Free, s.Total = 0, p.total-p.idle
	}
	s.Peak = max(s.Peak, p.usage.peak)
	if p.active > 0 {
		s.OldestAge = p.now - p.at(p.oldest).born
	}
	s.Recommended = p.recommend(s.Peak)
	return s
}

// ResetStats starts the counts, Peak and Recommended anew, as for a new level.
func (p *Pool[T]) ResetStats() {
	// What has not been reported yet still will be, and trimming still goes by the old peak.
	p.pressure.reported.Grown -= p.counts.Grown
	p.pressure.reported.Refused -= p.counts.Refused
	p.usage.wanted, p.usage.peak = max(p.usage.wanted, p.usage.peak), p.active
	p.counts, p.uncounted, p.peakBefore, p.short = Stats{Tasks: p.counts.Tasks}, -p.active, 0, false
	if p.estimator != nil {
		p.estimator.Reset(p.opts.Lifetime)
	}
}

// SlotInfo describes one slot, for tools that draw a pool.
type SlotInfo struct {
	Built  bool // it holds an object
	Live   bool
	Reused bool          // its object has been through the exit before
	Age    time.Duration // of the current life
}

// Slot describes slot i. Outside the range of Stats.Slots it returns the zero value.
func (p *Pool[T]) Slot(i int) SlotInfo {
	if i < 0 || i >= p.size {
		return SlotInfo{}
	}
	at := p.at(int32(i))
	info := SlotInfo{Built: at.state != vacant && (at.state != free || !p.opts.Unpooled), Live: at.state == live || at.state == entering, Reused: at.reused}
	if info.Live {
		info.Age = p.now - at.born
	}
	return info
}

// Pressure counts the spawns that found the pool too small since the last report.
type Pressure struct{ Grown, Refused int }

type pressure struct {
	report   func(Pressure)
	reported Pressure
	quiet    time.Duration // no report before this
}

// OnPressure has [Pool.Update] call report when the pool has grown or refused: at once the first
// time, then at most once a second, so that it can write to a log. It replaces any earlier one.
func (p *Pool[T]) OnPressure(report func(Pressure)) { p.pressure.report = report }

func (p *Pool[T]) reportPressure() {
	w := &p.pressure
	total := Pressure{p.counts.Grown, p.counts.Refused}
	if w.report == nil || total == w.reported || p.now < w.quiet {
		return
	}
	news := Pressure{total.Grown - w.reported.Grown, total.Refused - w.reported.Refused}
	w.reported, w.quiet = total, p.now+time.Second
	w.report(news)
}
