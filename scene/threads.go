package scene

import (
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
)

const (
	worthSharing = 4096 // objects; a loop over fewer ends before another core has joined in
	pagesPerJob  = 4
)

// threads says who shares a pool's loops.
type threads struct {
	runner workers.Runner // nil until the pool is large, unless it is the user's
	cache  *Cache         // where a runner comes from; nil for a pool that never shares
	count  int
}

// SetWorkers has w share the loops over a pool of 4,096 objects or more: drawing, Remember and
// [EntityPool.Parallel]. The picture does not depend on it. With nil, the default, the pools whose
// models are of one [Cache] share a set of threads, which ends with the last of them.
func (p *modelPool[T]) SetWorkers(w workers.Runner) { p.threads.runner = w }

// SetThreads has the pool share its cache's set of n threads. The default, 0, is one for each core.
func (p *modelPool[T]) SetThreads(n int) {
	p.threads.runner, p.threads.count = nil, max(n, 0)
	p.runner()
}

// runner goes by a pool's size, not by its use, to start the threads, so that filling a warm pool
// allocates nothing.
func (p *poolNode[T]) runner() workers.Runner {
	t := &p.threads
	if t.runner == nil && t.cache != nil && p.objects.Slots() >= worthSharing {
		t.runner = t.cache.workers(t.count)
	}
	if t.runner == nil || p.objects.Len() < worthSharing {
		return workers.Serial{}
	}
	return t.runner
}

// forPages runs job over the pool's pages: runs of pool.MaxSpan slots, which no span crosses.
func (p *poolNode[T]) forPages(job workers.Job) {
	p.runner().Run((p.objects.Slots()+pool.MaxSpan-1)/pool.MaxSpan, pagesPerJob, job)
}

// slotsOf returns the slots of the pages from lo up to hi.
func slotsOf(lo, hi int) (from, to int) { return lo * pool.MaxSpan, hi * pool.MaxSpan }
