// Package allocs keeps the Go runtime's own allocations out of a count of the program's.
package allocs

import (
	"runtime"
	"sync"
	"time"
)

// Count returns the allocations that all goroutines make while f runs.
func Count(f func()) uint64 {
	var before, after runtime.MemStats
	Settle()
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs
}

// Settle collects garbage, and has the runtime make its spare threads, timer queues and wait records
// now. It allocates each once, at a moment of its own choosing, which could fall in some frame.
func Settle() {
	runtime.GC()
	threads := runtime.GOMAXPROCS(0) + 6
	var locked, done sync.WaitGroup
	locked.Add(threads)
	for range threads {
		done.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			locked.Done()
			locked.Wait()
			for range 8 {
				time.Sleep(100 * time.Microsecond)
			}
		})
	}
	done.Wait()
}
