package workers_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool/workers"
)

func start(tb testing.TB, threads int) *workers.Group {
	group := workers.New(threads)
	tb.Cleanup(group.Close)
	return group
}

func TestEveryIterationRunsOnceInTheSameChunksForAnyGroup(t *testing.T) {
	for _, threads := range []int{0, 1, 2, 5, 33} {
		group := start(t, threads)
		busy := make([]atomic.Bool, group.Threads())
		for n := range 300 {
			grain := 1 + n%7
			visits := make([]int, n)
			group.Run(n, grain, func(worker, lo, hi int) {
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

func TestSleepingWorkersWakeAndTheCallerWaitsForThem(t *testing.T) {
	const threads = 4
	group := start(t, threads)
	for range 5 {
		time.Sleep(5 * time.Millisecond)
		var together sync.WaitGroup
		together.Add(threads)
		var finished atomic.Int32
		group.Run(threads, 1, func(worker, _, _ int) {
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

func TestAClosedGroupHasNoWorkersAndStillRunsLoops(t *testing.T) {
	group := start(t, 5)
	group.Close()
	sum := 0
	group.Run(100, 3, func(worker, lo, hi int) { sum += (hi - lo) * (worker + 1) })
	if sum != 100 {
		t.Fatalf("sum = %d, want 100 iterations, all on worker 0", sum)
	}
}

func TestLoopsAllocateNothingEvenWithSleepInBetween(t *testing.T) {
	group := start(t, 0)
	data := make([]int, 1<<16)
	job := func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			data[i] += i
		}
	}
	frames := func() {
		for range 100 {
			for range 10 {
				group.Run(len(data), 1024, job)
			}
			time.Sleep(time.Millisecond)
		}
	}
	// Sleeping and waking can still make the runtime allocate a timer, so take the best of a few.
	if n := min(allocs.Count(frames), allocs.Count(frames), allocs.Count(frames)); n != 0 {
		t.Fatalf("%d allocations in 1,000 loops", n)
	}
}

func TestLoopsFromManyGoroutinesAndFromInsideJobsAllComplete(t *testing.T) {
	group := start(t, 4)
	var callers sync.WaitGroup
	for range 6 {
		callers.Go(func() {
			for range 200 {
				var visits [20][10]int
				group.Run(len(visits), 1, func(_, i, _ int) {
					group.Run(len(visits[i]), 1, func(_, k, _ int) { visits[i][k]++ })
				})
				for _, row := range visits {
					if row != [10]int{1, 1, 1, 1, 1, 1, 1, 1, 1, 1} {
						t.Errorf("visits: %v", visits)
						return
					}
				}
			}
		})
	}
	callers.Wait()
}

// onEveryWorker runs a loop in which each worker has one chunk, and all are inside it at once.
func onEveryWorker(group *workers.Group, job func(worker int)) {
	var together sync.WaitGroup
	together.Add(group.Threads())
	group.Run(group.Threads(), 1, func(worker, _, _ int) {
		together.Done()
		together.Wait()
		job(worker)
	})
}

func TestAFailingJobReachesTheCallerAfterTheOthersHaveEnded(t *testing.T) {
	const threads = 3
	group := start(t, threads)
	for _, value := range []any{"broken", nil} {
		for failing := range threads {
			var ended atomic.Int32
			var caller sync.WaitGroup
			caller.Go(func() {
				defer func() {
					if got := recover(); got != value || ended.Load() != threads-1 {
						t.Errorf("worker %d: got %v after %d other chunks, want %v after all", failing, got, ended.Load(), value)
					}
				}()
				onEveryWorker(group, func(worker int) {
					switch {
					case worker != failing:
						time.Sleep(2 * time.Millisecond)
						ended.Add(1)
					case value != nil:
						panic(value)
					default:
						runtime.Goexit()
					}
				})
				t.Errorf("worker %d failed with %v, and Run returned", failing, value)
			})
			caller.Wait()
		}
	}
	for range 200 {
		func() {
			defer func() {
				if got := recover(); got != "all" {
					t.Fatalf("got %v", got)
				}
			}()
			group.Run(100, 1, func(_, _, _ int) { panic("all") })
		}()
	}
	onEveryWorker(group, func(int) {}) // ends only if every worker still has a goroutine
}

func TestGoroutinesEndWithCloseEvenFromAJobAndWhenTheGroupIsGarbage(t *testing.T) {
	for name, end := range map[string]func(*workers.Group){
		"closed":          (*workers.Group).Close,
		"closed in a job": func(g *workers.Group) { onEveryWorker(g, func(int) { g.Close() }) },
		"garbage":         func(*workers.Group) {},
	} {
		before := runtime.NumGoroutine()
		end(workers.New(50))
		for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > before; runtime.GC() {
			if time.Now().After(deadline) {
				t.Fatalf("%s: %d goroutines, from %d", name, runtime.NumGoroutine(), before)
			}
		}
	}
}

func BenchmarkEmptyLoop(b *testing.B) {
	group := start(b, 0)
	for b.Loop() {
		group.Run(group.Threads(), 1, func(_, _, _ int) {})
	}
}
