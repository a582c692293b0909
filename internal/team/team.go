// Package team runs the iterations of a loop on several cores, without allocating.
//
// It is made for many short loops in a row. Helpers spin briefly between loops and then sleep, and
// the caller works too, so a loop never waits for a helper that has not begun a chunk of it.
package team

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Job does the iterations from lo up to, but not including, hi. Calls that run at the same time
// have different workers, from 0 to Threads()-1, so worker can index scratch memory.
type Job func(worker, lo, hi int)

// Team is the calling goroutine and its helpers. It runs one loop at a time. The helpers end with
// Close, or when the Team is garbage, and keep nothing of a finished job alive.
type Team struct{ *state }

// state is the part of a Team that its helpers hold, so that they do not keep the Team alive.
type state struct {
	workers []worker // the first is the caller
	helpers sync.WaitGroup
	closed  atomic.Bool

	// The current loop. A helper reads it only after claiming a chunk, which holds Run back.
	job      Job
	n, grain int

	_       padding
	round   atomic.Uint64 // loops begun
	_       padding
	pending atomic.Int64 // chunks not finished
	_       padding
}

// padding keeps values that different cores write off each other's cache lines.
type padding [128]byte

type worker struct {
	share
	sleeper
	_ padding
}

// New starts a team of the given size, the caller included. A size under 1 means all cores.
func New(threads int) *Team {
	if threads < 1 {
		threads = runtime.GOMAXPROCS(0)
	}
	t := &state{workers: make([]worker, threads)}
	for i := range t.workers {
		t.workers[i].alarm = make(chan struct{}, 1)
	}
	if threads > 1 {
		stockWaitRecords()
	}
	for i := 1; i < threads; i++ {
		t.helpers.Go(func() { t.help(i) })
	}
	team := &Team{t}
	runtime.AddCleanup(team, (*state).dismiss, t)
	return team
}

// Threads returns the size of the team.
func (t *Team) Threads() int { return len(t.workers) }

// Close stops the helpers. Later loops run on the caller alone.
func (t *Team) Close() {
	t.dismiss()
	t.helpers.Wait()
}

func (t *state) dismiss() {
	t.closed.Store(true)
	t.begin(len(t.workers))
}

// Run cuts the range from 0 to n at the multiples of grain, calls job once for each chunk, and
// returns when all are done. The chunks never depend on the size of the team. Each worker begins
// with the same part of the range every time, which keeps that part's data in its cache.
//
// Run allocates nothing if job was built beforehand. A job must not call Run.
func (t *Team) Run(n, grain int, job Job) {
	grain = max(grain, 1)
	if n <= grain || len(t.workers) == 1 {
		for lo := 0; lo < n; lo += grain {
			job(0, lo, min(lo+grain, n))
		}
		return
	}
	chunks := (n-1)/grain + 1
	used := min(chunks, len(t.workers))
	t.job, t.n, t.grain = job, n, grain
	t.pending.Store(int64(chunks))
	for i := range used {
		t.workers[i].deal(i*chunks/used, (i+1)*chunks/used)
	}
	t.begin(used)
	t.work(0)
	t.workers[0].await(func() bool { return t.pending.Load() == 0 })
	t.job = nil
}

// begin announces a new round and wakes the helpers among the first used workers.
func (t *state) begin(used int) {
	t.round.Add(1)
	for i := 1; i < used; i++ {
		t.workers[i].wake()
	}
}

func (t *state) help(id int) {
	for {
		seen := t.round.Load()
		if t.closed.Load() {
			return
		}
		if t.work(id) {
			t.workers[0].wake()
		}
		t.workers[id].await(func() bool { return t.round.Load() != seen })
	}
}

// work does the worker's own share, then what is left of the others'. It reports whether that
// finished the loop.
func (t *state) work(id int) bool {
	var done int64
	for i := range t.workers {
		from := &t.workers[(id+i)%len(t.workers)]
		for chunk, ok := from.claim(i == 0); ok; chunk, ok = from.claim(i == 0) {
			lo := chunk * t.grain
			t.job(id, lo, min(lo+t.grain, t.n))
			done++
		}
	}
	return done > 0 && t.pending.Add(-done) == 0
}

// share is a range of unclaimed chunks, with both ends in one word.
type share struct{ ends atomic.Uint64 }

func (s *share) deal(lo, hi int) { s.ends.Store(uint64(lo)<<32 | uint64(hi)) }

// claim takes a chunk: from the front for the share's owner, from the back for anyone else.
func (s *share) claim(owner bool) (chunk int, ok bool) {
	for {
		ends := s.ends.Load()
		lo, hi := int(ends>>32), int(uint32(ends))
		switch {
		case lo == hi:
			return 0, false
		case owner && s.ends.CompareAndSwap(ends, ends+1<<32):
			return lo, true
		case !owner && s.ends.CompareAndSwap(ends, ends-1):
			return hi - 1, true
		}
	}
}
