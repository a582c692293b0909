package pool

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/respawn/respawn/internal/clock"
)

// Prewarm builds objects until the pool holds total of them. A pool that recycles or refuses does
// so at the new size from then on.
func (p *Pool[T]) Prewarm(total int) error {
	_, err := p.PrewarmFor(total, math.MaxInt64)
	return err
}

// PrewarmFor is like [Pool.Prewarm], but stops when budget has passed on the wall clock. Call it
// once a frame until it is done. Each call builds at least one object. A constructor that allocates
// can start the garbage collector, which may hold up a call for a few milliseconds more.
func (p *Pool[T]) PrewarmFor(total int, budget time.Duration) (done bool, err error) {
	if total < 0 || total > p.opts.ceiling() {
		return false, fmt.Errorf("pool: cannot prewarm %d objects: Max is %d", total, p.opts.ceiling())
	}
	if p.closed {
		return false, ErrClosed
	}
	p.limit = max(p.limit, total)
	timed := budget < math.MaxInt64
	if !timed { // one block for all of them could take many budgets to allocate
		p.reserve(total)
	}
	for start := clock.Now(); p.total < total; {
		if err := p.build(); err != nil {
			return false, err
		}
		p.usage.wanted = max(p.usage.wanted, p.total)
		if timed && clock.Now()-start >= budget {
			break
		}
	}
	return p.total >= total, nil
}

const periods = 8 // in one IdleTrim

// usage remembers the most objects that were needed at once during the last IdleTrim. Timing each
// object would not do: first in, first out, even a slow trickle of spawns touches them all.
type usage struct {
	peak    int // in the current period, since the stats were reset
	wanted  int // in that period too, though not live: objects just prewarmed are not surplus
	start   time.Duration
	earlier [periods]int // the periods before, which together last IdleTrim
}

func (s *slots) trim() {
	if s.opts.IdleTrim == 0 {
		return
	}
	u := &s.usage
	period := max(1, s.opts.IdleTrim/periods)
	passed := (s.now - u.start) / period
	if passed == 0 {
		return
	}
	u.start += passed * period
	s.counts.Peak = max(s.counts.Peak, u.peak)
	needed := max(u.peak, u.wanted)
	for range min(passed, periods+1) {
		copy(u.earlier[:], u.earlier[1:])
		u.earlier[len(u.earlier)-1] = needed
		needed = s.active
	}
	keep := max(s.opts.Min, slices.Max(u.earlier[:]))
	u.peak, u.wanted = s.active, 0
	surplus := s.total - keep // fixed now, as Destroy may build more
	despitePanics(func() {
		for surplus > 0 && s.idle > 0 {
			if surplus--; !s.opts.Unpooled {
				s.counts.Trimmed++
			}
			s.destroyFree()
		}
	})
}

func (s *slots) destroyFree() {
	i := s.nextFree
	s.unlink(i, s.at(i))
	s.idle--
	defer s.vacate(i)
	if !s.opts.Unpooled {
		s.destroy(i)
	}
}

// Close releases and destroys every object, even if hooks panic. A closed pool refuses to spawn.
// Closing again does nothing.
func (p *Pool[T]) Close() {
	p.closed, p.indirect, p.direct = true, true, false
	despitePanics(func() {
		p.releaseAll(Closed)
		p.freeUnused()
		for p.idle > 0 {
			p.destroyFree()
		}
		p.finishClosing()
	})
}

// finishClosing runs Lifecycle.Close once the last object of a closed pool is gone.
func (s *slots) finishClosing() {
	if done := s.onClosed; done != nil && s.closed && s.total == 0 {
		s.onClosed = nil
		done()
	}
}
