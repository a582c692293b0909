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
// once a frame until it is done. Each call builds at least one object.
func (p *Pool[T]) PrewarmFor(total int, budget time.Duration) (done bool, err error) {
	if total < 0 || total > p.opts.ceiling() {
		return false, fmt.Errorf("pool: cannot prewarm %d objects: Max is %d", total, p.opts.ceiling())
	}
	if p.closed {
		return false, ErrClosed
	}
	p.limit = max(p.limit, total)
	if p.opts.Unpooled {
		return true, nil
	}
	p.reserve(total)
	for start := clock.Now(); p.total < total; {
		if err := p.build(); err != nil {
			return false, err
		}
		p.demand.prewarmed = p.total
		if budget < math.MaxInt64 && clock.Now()-start >= budget {
			break
		}
	}
	return p.total >= total, nil
}

const periods = 8 // in one IdleTrim

// demand remembers the most objects that were needed at once during the last IdleTrim. Timing each
// object would not do: first in, first out, even a slow trickle of spawns touches them all.
type demand struct {
	peak      int // in the current period
	prewarmed int // likewise: objects just asked for are not surplus
	start     time.Duration
	earlier   [periods]int // the periods before, which together last IdleTrim
}

func (s *slots) trim() {
	if s.opts.IdleTrim == 0 {
		return
	}
	d := &s.demand
	period := max(1, s.opts.IdleTrim/periods)
	passed := (s.now - d.start) / period
	if passed == 0 {
		return
	}
	d.start += passed * period
	s.counts.Peak = max(s.counts.Peak, d.peak)
	needed := max(d.peak, d.prewarmed)
	for range min(passed, periods+1) {
		copy(d.earlier[:], d.earlier[1:])
		d.earlier[len(d.earlier)-1] = needed
		needed = s.active
	}
	keep := max(s.opts.Min, slices.Max(d.earlier[:]))
	d.peak, d.prewarmed = s.active, 0
	for s.total > keep && s.idle > 0 {
		s.counts.Trimmed++
		s.destroyFree()
	}
}

func (s *slots) destroyFree() {
	i := s.nextFree
	s.unlink(i)
	s.idle--
	s.vacate(i)
}

// Close releases and destroys every object. A closed pool refuses to spawn. Closing again does nothing.
func (p *Pool[T]) Close() {
	p.closed, p.direct = true, false
	defer func() {
		if p.active+p.idle > 0 { // a hook or Destroy panicked
			p.Close()
		}
	}()
	p.ReleaseAll()
	for p.idle > 0 {
		p.destroyFree()
	}
	p.finishClosing()
}

// finishClosing runs Lifecycle.Close once the last object of a closed pool is gone.
func (s *slots) finishClosing() {
	if done := s.onClosed; done != nil && s.closed && s.total+s.destroying == 0 {
		s.onClosed = nil
		done()
	}
}
