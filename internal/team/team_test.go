package team_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/internal/team"
)

func start(tb testing.TB, threads int) *team.Team {
	crew := team.New(threads)
	tb.Cleanup(crew.Close)
	return crew
}

func TestEveryIterationRunsOnceInTheSameChunksForAnyTeam(t *testing.T) {
	for _, threads := range []int{0, 1, 2, 5, 33} {
		crew := start(t, threads)
		busy := make([]atomic.Bool, crew.Threads())
		for n := range 300 {
			grain := 1 + n%7
			visits := make([]int, n)
			crew.Run(n, grain, func(worker, lo, hi int) {
				if busy[worker].Swap(true) {
					t.Errorf("worker %d runs two chunks at once", worker)
				}
				if lo%grain != 0 || hi != min(lo+grain, n) {
					t.Errorf("chunk %d to %d of %d with grain %d", lo, hi, n, grain)
				}
				for i := lo; i < hi; i++ {
					visits[i]++
				}
				busy[worker].Store(false)
			})
			for i, v := range visits {
				if v != 1 {
					t.Fatalf("%d threads: iteration %d of %d ran %d times", threads, i, n, v)
				}
			}
		}
	}
}

func TestSleepingHelpersWakeAndTheCallerWaitsForThem(t *testing.T) {
	const threads = 4
	crew := start(t, threads)
	for range 5 {
		time.Sleep(5 * time.Millisecond)
		var together sync.WaitGroup
		together.Add(threads)
		var finished atomic.Int32
		crew.Run(threads, 1, func(worker, _, _ int) {
			together.Done()
			together.Wait()
			time.Sleep(time.Duration(worker) * time.Millisecond)
			finished.Add(1)
		})
		if got := finished.Load(); got != threads {
			t.Fatalf("Run returned after %d of %d chunks", got, threads)
		}
	}
}

func TestAClosedTeamHasNoHelpersAndStillRunsLoops(t *testing.T) {
	crew := start(t, 5)
	crew.Close()
	sum := 0
	crew.Run(100, 3, func(worker, lo, hi int) { sum += (hi - lo) * (worker + 1) })
	if sum != 100 {
		t.Fatalf("sum = %d, want 100 iterations, all on worker 0", sum)
	}
}

func TestLoopsAllocateNothingEvenWithSleepInBetween(t *testing.T) {
	crew := start(t, 0)
	data := make([]int, 1<<16)
	job := func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			data[i] += i
		}
	}
	frames := func() {
		for range 100 {
			for range 10 {
				crew.Run(len(data), 1024, job)
			}
			time.Sleep(time.Millisecond)
		}
	}
	// Sleeping and waking can still make the runtime allocate a timer, so take the best of a few.
	if n := min(allocs.Count(frames), allocs.Count(frames), allocs.Count(frames)); n != 0 {
		t.Fatalf("%d allocations in 1,000 loops", n)
	}
}

func BenchmarkEmptyLoop(b *testing.B) {
	crew := start(b, 0)
	for b.Loop() {
		crew.Run(crew.Threads(), 1, func(_, _, _ int) {})
	}
}
