package pool

import (
	"math"
	"time"
)

// Stats is a snapshot of a pool. The counts run from its creation.
type Stats struct {
	Active    int // live objects
	Free      int // objects that wait to be spawned
	Total     int // objects that exist
	Peak      int // the most that were live at once
	Slots     int // the most that ever existed at once: the range of [Pool.Slot]
	Tasks     int // tasks that ran in the last update
	OldestAge time.Duration

	Spawned  int // lives started
	Recycled int // lives cut short because no object was free
	Refused  int // spawns that failed with ErrExhausted
	Created  int // objects built
	Grown    int // of those, the ones that a spawn had to wait for; 0 if Unpooled
	Trimmed  int // objects destroyed by IdleTrim

	// Recommended is a Size that would have met the demand so far, with a tenth to spare. Where
	// objects only ever leave by recycling, the size is what sets their life, and it is Peak.
	Recommended int
}

// Stats returns a snapshot of the pool.
func (p *Pool[T]) Stats() Stats {
	s := p.counts
	s.Active, s.Free, s.Total, s.Slots = p.active, p.idle, p.total, len(p.table)
	s.Peak = max(s.Peak, p.demand.peak)
	if p.active > 0 {
		s.OldestAge = p.now - p.table[p.oldest].born
	}
	s.Recommended = p.recommend(s)
	return s
}

// recommend rests on Little's law: objects needed = spawns asked for a second × their life.
func (s *slots) recommend(st Stats) int {
	need := float64(st.Peak)
	switch {
	case st.Spawned == 0:
		return 1
	case st.Recycled > 0 && s.opts.Lifetime > 0 && s.now > 0:
		need = max(need, float64(st.Spawned)/s.now.Seconds()*s.opts.Lifetime.Seconds())
	case st.Recycled > 0 && st.Recycled+st.Active == st.Spawned:
		return st.Peak
	default:
		need *= float64(st.Spawned+st.Refused+st.Recycled) / float64(st.Spawned)
	}
	return int(min(math.Ceil(need*11/10), MaxObjects))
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
	if i < 0 || i >= len(p.table) {
		return SlotInfo{}
	}
	at := &p.table[i]
	info := SlotInfo{Built: at.state != vacant, Live: at.state == live || at.state == entering, Reused: at.reused}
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
