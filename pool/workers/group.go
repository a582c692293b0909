package workers

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

// Group is a [Runner] made for many short loops in a row. Its goroutines spin briefly between loops
// and then sleep. The caller works too, so a loop never waits for one that has not begun a chunk.
//
// A Group is safe for concurrent use. Its goroutines end with Close, or when it is garbage, and keep
// nothing of a finished job alive.
type Group struct{ state *state }

// state is the part of a Group that its goroutines hold, so that they do not keep the Group alive.
type state struct {
	workers    []worker // the first is the caller
	goroutines sync.WaitGroup
	closed     atomic.Bool

	// The current loop. A worker reads it only after claiming a chunk, which holds Run back.
	job        Job
	n, grain   int
	failed     atomic.Bool // a job did not return, so the chunks that are left are skipped
	panicValue any         // of the first that failed; nil for runtime.Goexit

	_       padding
	running atomic.Bool // a call of Run has the workers
	_       padding
	round   atomic.Uint64 // loops begun
	_       padding
	pending atomic.Int64 // chunks not finished
	_       padding
}

// padding keeps values that different cores write off each other's cache lines.
type padding [128]byte

type worker struct {
	chunkRange
	sleeper
	claimed int64 // chunks that it has not yet taken off pending
	_       padding
}

// New starts a group of so many threads, the caller of Run included. Under 1 means all cores.
func New(threads int) *Group {
	if threads < 1 {
		threads = runtime.GOMAXPROCS(0)
	}
	s := &state{workers: make([]worker, threads)}
	for i := range s.workers {
		s.workers[i].alarm = make(chan struct{}, 1)
	}
	if threads > 1 {
		stockWaitRecords()
	}
	for id := 1; id < threads; id++ {
		s.start(id)
	}
	g := &Group{s}
	runtime.AddCleanup(g, (*state).stop, s)
	return g
}

// Threads returns the size of the group.
func (g *Group) Threads() int { return len(g.state.workers) }

// Close ends the group's goroutines, and waits for them unless a loop is running. Later loops run on
// their caller alone.
func (g *Group) Close() {
	if g.state.stop(); !g.state.running.Load() {
		g.state.goroutines.Wait()
	}
}

func (s *state) stop() {
	s.closed.Store(true)
	s.begin(len(s.workers))
}

// Run implements [Runner]. It allocates nothing if job was built beforehand. Each worker begins with
// the same part of the range every time, which keeps that part's data in its cache.
//
// The group works on one loop at a time: a call that finds it busy, from another goroutine or from
// inside a job, runs its loop alone, as worker 0. If a job panics or calls [runtime.Goexit], chunks
// that have not begun are skipped, and Run does the same once the others have ended. The panic has
// the job's value; for the job's stack too, run the loop with [Serial].
func (g *Group) Run(n, grain int, job Job) {
	s, grain := g.state, max(grain, 1)
	chunks := (n-1)/grain + 1
	if n <= grain || len(s.workers) == 1 || uint64(chunks) > math.MaxUint32 ||
		s.closed.Load() || !s.running.CompareAndSwap(false, true) {
		Serial{}.Run(n, grain, job)
		return
	}
	used := min(chunks, len(s.workers))
	s.job, s.n, s.grain = job, n, grain
	s.pending.Store(int64(chunks))
	for i := range used {
		s.workers[i].set(i*chunks/used, (i+1)*chunks/used)
	}
	s.begin(used)

	returned := false
	defer func() {
		if !returned { // the caller's own job failed, and that goes on up its stack
			s.fail(nil)
			s.work(0)
			s.join()
		}
	}()
	s.work(0)
	returned = true
	if value, failed := s.join(); value != nil {
		panic(value)
	} else if failed {
		runtime.Goexit()
	}
}

// begin announces a new round and wakes the first used workers.
func (s *state) begin(used int) {
	s.round.Add(1)
	for i := 1; i < used; i++ {
		s.workers[i].wake()
	}
}

// join waits for the loop to end, and frees the group for the next.
func (s *state) join() (panicValue any, failed bool) {
	s.workers[0].await(func() bool { return s.pending.Load() == 0 })
	if failed = s.failed.Load(); failed {
		panicValue, s.panicValue = s.panicValue, nil
		s.failed.Store(false)
	}
	s.job = nil
	s.running.Store(false)
	return panicValue, failed
}

func (s *state) fail(panicValue any) {
	if s.failed.CompareAndSwap(false, true) {
		s.panicValue = panicValue
	}
}

// start gives a worker a goroutine. Nothing can keep one that calls runtime.Goexit, so after any
// failure a new one takes over, and accounts for the chunks that the old one claimed.
func (s *state) start(id int) {
	s.goroutines.Go(func() {
		returned := false
		defer func() {
			if !returned {
				s.fail(recover())
				s.start(id)
			}
		}()
		s.serve(id)
		returned = true
	})
}

func (s *state) serve(id int) {
	for {
		seen := s.round.Load()
		if s.work(id) {
			s.workers[0].wake()
		}
		if s.closed.Load() {
			return
		}
		s.workers[id].await(func() bool { return s.round.Load() != seen })
	}
}

// work does the worker's own chunks, then what is left of the others'. It reports whether that
// finished the loop.
func (s *state) work(id int) bool {
	w := &s.workers[id]
	for i := range s.workers {
		from := &s.workers[(id+i)%len(s.workers)]
		for chunk, ok := from.claim(i == 0); ok; chunk, ok = from.claim(i == 0) {
			w.claimed++
			if lo := chunk * s.grain; !s.failed.Load() {
				s.job(id, lo, lo+min(s.grain, s.n-lo))
			}
		}
	}
	done := w.claimed
	w.claimed = 0
	return done > 0 && s.pending.Add(-done) == 0
}

// chunkRange is a range of unclaimed chunks, with both ends in one word.
type chunkRange struct{ ends atomic.Uint64 }

func (r *chunkRange) set(lo, hi int) { r.ends.Store(uint64(lo)<<32 | uint64(hi)) }

// claim takes a chunk: from the front for the range's owner, from the back for anyone else.
func (r *chunkRange) claim(owner bool) (chunk int, ok bool) {
	for {
		ends := r.ends.Load()
		lo, hi := int(ends>>32), int(uint32(ends))
		switch {
		case lo == hi:
			return 0, false
		case owner && r.ends.CompareAndSwap(ends, ends+1<<32):
			return lo, true
		case !owner && r.ends.CompareAndSwap(ends, ends-1):
			return hi - 1, true
		}
	}
}
