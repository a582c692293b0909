package workers

import (
	"sync/atomic"
	"time"

	"github.com/respawn/respawn/internal/clock"
)

// spinLimit is how long a worker spins before it sleeps. Waking a thread takes some 50 µs, so this
// bridges the serial work between two loops, and is still a hundredth of a frame.
const spinLimit = 200 * time.Microsecond

// sleeper lets one goroutine wait for a condition that others make true.
type sleeper struct {
	asleep atomic.Bool   // whoever clears it for another goroutine owes that one an alarm
	alarm  chan struct{} // holds one

	// Spins in a row that were in vain. Each halves the next: on a busy machine, the thread that a
	// spinner waits for may be waiting for its core.
	misses int
}

// await returns once ready is true. Whoever makes it true must call wake afterwards.
func (s *sleeper) await(ready func() bool) {
	for !ready() {
		if spin(spinLimit>>s.misses, ready) {
			s.misses = 0
			return
		}
		s.misses = min(s.misses+1, 5)
		s.asleep.Store(true)
		if ready() && s.asleep.CompareAndSwap(true, false) {
			return
		}
		<-s.alarm
	}
}

func (s *sleeper) wake() {
	if s.asleep.Load() && s.asleep.CompareAndSwap(true, false) {
		s.alarm <- struct{}{}
	}
}

// spin reports whether ready became true within the limit.
func spin(limit time.Duration, ready func() bool) bool {
	for start := clock.Now(); clock.Now()-start < limit; {
		if ready() {
			return true
		}
	}
	return false
}
