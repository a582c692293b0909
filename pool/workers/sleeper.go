package workers

import (
	"runtime"
	"sync"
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

// stockWaitRecords keeps sleeping free of allocations. A goroutine that blocks takes a record from a
// cache on its processor, and the runtime allocates one if that is empty. The scheduler moves busy
// workers between processors, so now and then one would be. Here many goroutines block, and then wake
// in groups that occupy every processor, which leaves all the caches nearly full.
func stockWaitRecords() {
	const each = 100 // a cache holds 128
	processors := int64(runtime.GOMAXPROCS(0))
	var blocking, done sync.WaitGroup
	var woken atomic.Int64
	gate := make(chan struct{})
	for range each * processors {
		blocking.Add(1)
		done.Go(func() {
			blocking.Done()
			<-gate
			group := (woken.Add(1) + processors - 1) / processors
			spin(spinLimit, func() bool { return woken.Load() >= group*processors })
		})
	}
	blocking.Wait()
	close(gate)
	done.Wait()
}
