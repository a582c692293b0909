package pool

import (
	"math"
	"slices"
	"time"

	"github.com/respawn/respawn/internal/radix"
)

const (
	never     = time.Duration(math.MaxInt64)
	lookAhead = 16 // updates between two looks at all the timers
)

type timer[T any] struct {
	due  time.Duration
	fire func(Handle, *T) // nil releases
}

// timers holds timers in the order in which they were added, and lists those that are due soon, so
// that most updates look at no others.
type timers[T any] struct {
	jobs     []job[timer[T]]
	soon     []int32       // indices in jobs, of at least those due before the horizon
	horizon  time.Duration // at most later
	later    time.Duration // no other is due before this
	eligible int           // the jobs after these were added while timers fired, and wait
	moved    bool          // indices have changed

	keys, spare []uint64 // scratch for due
}

// After calls fn once, when d has passed on the pool's clock, unless the life has ended by then.
// Timers fire in the order of their times, and equal ones in the order in which they were added.
func (p *Pool[T]) After(h Handle, d time.Duration, fn func(Handle, *T)) error {
	if !p.holds(h) {
		return ErrStale
	}
	if fn == nil {
		p.noteDeadline(p.at(h.life.slot()), d)
	}
	t := &p.timers
	if len(t.jobs) == cap(t.jobs) {
		t.rescan(t.horizon, p.lasts)
		t.jobs = withRoom(t.jobs, p.total)
		if n := cap(t.jobs); n > len(t.keys) {
			t.soon = slices.Grow(t.soon, n-len(t.soon))
			t.keys, t.spare = make([]uint64, n), make([]uint64, n)
		}
	}
	due := p.now + min(max(d, 0), never-p.now)
	t.note(len(t.jobs), due)
	t.jobs = append(t.jobs, job[timer[T]]{h.life, timer[T]{due, fn}})
	return nil
}

// ReleaseAfter ends the life when d has passed on the pool's clock.
func (p *Pool[T]) ReleaseAfter(h Handle, d time.Duration) error { return p.After(h, d, nil) }

func (t *timers[T]) note(index int, due time.Duration) {
	if due <= t.horizon {
		t.soon = append(t.soon, int32(index))
	} else {
		t.later = min(t.later, due)
	}
}

// rescan drops the timers that have fired, and those whose life does not last if it is told which do.
// It lists the rest anew.
func (t *timers[T]) rescan(horizon time.Duration, lasts func(life) bool) {
	t.soon, t.horizon, t.later, t.moved = t.soon[:0], horizon, never, true
	kept, eligible := t.jobs[:0], 0
	for k, j := range t.jobs {
		if j.life != 0 && (lasts == nil || lasts(j.life)) {
			t.note(len(kept), j.work.due)
			if kept = append(kept, j); k < t.eligible {
				eligible++
			}
		}
	}
	clear(t.jobs[len(kept):])
	t.jobs, t.eligible = kept, eligible
}

// due returns the eligible timers that are due, in order, with each one's index in the low 32 bits.
// They stay listed until they have fired, so that those after one that panics fire in the next update.
func (t *timers[T]) due(now time.Duration) []uint64 {
	keys, spare, soon := t.keys[:0], t.spare, t.soon[:0]
	first := now
	for _, k := range t.soon {
		j := &t.jobs[k]
		if j.life == 0 {
			continue
		}
		if soon = append(soon, k); j.work.due <= now && int(k) < t.eligible {
			keys, first = append(keys, uint64(k)), min(first, j.work.due)
		}
	}
	t.soon, t.moved = soon, false
	for shift := 0; shift < 64 && (now-first)>>shift != 0; shift += 32 {
		for n, key := range keys {
			k := uint32(key)
			keys[n] = uint64(t.jobs[k].work.due-first)>>shift<<32 | uint64(k)
		}
		keys, spare = radix.Sort(keys, spare)
	}
	return keys
}

func (p *Pool[T]) fireTimers(dt time.Duration) {
	t := &p.timers
	if len(t.jobs) == 0 {
		return
	}
	if horizon := p.now + min(dt, (never-p.now)/lookAhead)*lookAhead; p.now >= t.later {
		t.rescan(horizon, nil)
	} else {
		t.horizon = min(horizon, t.later)
	}
	t.eligible = len(t.jobs)
	for again := true; again; again = t.moved {
		for _, key := range t.due(p.now) {
			if p.fire(&t.jobs[uint32(key)]); t.moved {
				break
			}
		}
	}
}

func (p *Pool[T]) fire(j *job[timer[T]]) {
	l, fire := j.life, j.work.fire
	*j = job[timer[T]]{}
	switch {
	case !p.lasts(l):
	case fire == nil:
		p.release(l.slot(), Expired)
	default:
		p.beginRun(l)
		fire(Handle{&p.slots, l}, p.object(l.slot()))
		p.endRun()
	}
}
