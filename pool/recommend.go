package pool

import (
	"math"
	"time"

	"github.com/respawn/respawn/pool/internal/demand"
)

// This file tells the estimator what happens to the pool.

// recommend returns Stats.Recommended.
func (s *slots) recommend(peak int) int {
	need := peak
	if s.short {
		estimate, known := s.estimator.Peak(s.asked(), s.sample)
		if !known {
			return max(peak, 1)
		}
		need = max(need, int(math.Round(min(estimate, MaxObjects))))
	}
	return min(max((need*11+9)/10, 1), MaxObjects)
}

// asked returns the spawns that the program has asked for.
func (s *slots) asked() int { return s.counts.Spawned + s.counts.Refused - s.uncounted }

func (s *slots) describe(at *slot) demand.Life {
	return demand.Life{Age: s.now - at.born, Deadline: at.deadline, Proxy: at.proxy}
}

// sample returns the lives of slots from all over the pool, and how many lives each stands for.
func (s *slots) sample() (lives demand.Sample) {
	n := min(s.size, len(lives.Lives))
	for k := range n {
		// Not at even steps, which could all hit one of several kinds that are spawned in turn.
		from, to := uint64(k)*uint64(s.size)/uint64(n), uint64(k+1)*uint64(s.size)/uint64(n)
		at := s.at(int32(from + uint64(uint32(k)*0x9e3779b9)*(to-from)>>32))
		if at.state == live || at.state == entering {
			lives.Lives[lives.Len] = s.describe(at)
			lives.Len++
		}
	}
	lives.Of = s.active
	return lives
}

func (s *slots) noteShortage() {
	if !s.short {
		s.short = true
		s.estimator.Start(s.asked(), s.sample())
	}
}

func (s *slots) noteRefused() {
	if s.clearing != nil {
		return
	}
	if s.estimator != nil {
		s.noteShortage()
		s.estimator.Refused(s.active, s.chooseProxies())
	}
	s.counts.Refused++
}

// chooseProxies marks the lives that were spawned last, as they are the most like those that are
// being refused. It returns how many were not marked before.
func (s *slots) chooseProxies() (n int) {
	if s.active == 0 {
		return 0
	}
	at := s.at(s.newest())
	for born := at.born; n < s.active && !at.proxy && at.born == born; at = s.at(at.prev) {
		at.proxy = true
		n++
	}
	return n
}

func (s *slots) noteRecycled(i int32) {
	s.noteShortage()
	s.counts.Recycled++
	if s.ties != nil {
		s.ties.at(i).noteRecycled(s)
	}
}

func (s *slots) noteDeadline(at *slot, d time.Duration) {
	if seconds := float32(max(d, 1).Seconds()); at.born == s.now && (at.deadline == 0 || seconds < at.deadline) {
		at.deadline = seconds
	}
}

// noteEnd comes before the life is counted out.
func (s *slots) noteEnd(at *slot, why Reason) {
	if s.short || why > Released && s.estimator != nil {
		s.tellEnd(at, why)
	}
}

func (s *slots) tellEnd(at *slot, why Reason) {
	if s.clearing != nil && s.clearing.depth > 0 {
		return
	}
	l := s.describe(at)
	switch why = why.public(); {
	case why == Recycled:
		s.estimator.Recycled(l, s.active)
	case why == Cleared || why == Closed:
		s.estimator.Interrupted(l)
	case why == Expired && (l.Deadline > 0 || s.opts.Lifetime > 0 && l.Age >= s.opts.Lifetime):
		s.estimator.Expired(l, s.active)
	default:
		s.estimator.Ended(l, s.active, s.asked())
	}
}
