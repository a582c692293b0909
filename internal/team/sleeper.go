package team

import (
	"sync/atomic"
	"time"
)

// patience is how long a worker spins before it sleeps. Waking a thread takes some 50 µs, so this
// bridges the serial work between two loops, and is still a hundredth of a frame.
const patience = 200 * time.Microsecond

// sleeper lets one goroutine wait for a condition that others make true.
type sleeper struct {
	asleep atomic.Bool   // whoever clears it for another goroutine owes that one an alarm
	alarm  chan struct{} // holds one
}

// await returns once ready is true. Whoever makes it true must call wake afterwards.
func (s *sleeper) await(ready func() bool) {
	for !spin(ready) {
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

// spin reports whether ready became true before patience ran out.
func spin(ready func() bool) bool {
	if ready() {
		return true
	}
	for start := time.Now(); time.Since(start) < patience; {
		if ready() {
			return true
		}
	}
	return ready()
}
