package scene

import (
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
)

const (
	worthSharing = 16_384 // objects; a loop over fewer ends before another core has woken
	pagesPerJob  = 4
)

// A crew shares the loops over a large pool among the cores. It counts in pages: runs of
// pool.MaxSpan slots, which no span crosses.
type crew struct {
	threads int
	team    *workers.Group // nil until the pool is large
}

// SetThreads sets how many cores share the loops over a pool of 16,384 objects or more: drawing,
// Remember and [EntityPool.Parallel]. The default, 0, is all. The picture does not depend on it.
func (c *crowd) SetThreads(n int) {
	c.crew.dismiss()
	c.crew.threads = n
	c.pages()
}

// pages returns how many the pool has. It goes by size, not by use, to start the threads, so that
// filling a warm pool allocates nothing.
func (c *crowd) pages() int {
	slots := c.members.Stats().Slots
	if c.crew.team == nil && slots >= worthSharing && !c.closed {
		c.crew.team = workers.New(c.crew.threads)
	}
	return (slots + pool.MaxSpan - 1) / pool.MaxSpan
}

// share runs job over the range from 0 to pages.
func (c *crowd) share(pages int, job workers.Job) {
	if c.crew.team != nil && c.members.Len() >= worthSharing {
		c.crew.team.Run(pages, pagesPerJob, job)
	} else {
		job(0, 0, pages)
	}
}

func (c *crew) size() int {
	if c.team == nil {
		return 1
	}
	return c.team.Threads()
}

func (c *crew) dismiss() {
	if c.team != nil {
		c.team.Close()
		c.team = nil
	}
}

// slotsOf returns the slots of the pages from lo up to hi.
func slotsOf(lo, hi int) (from, to int) { return lo * pool.MaxSpan, hi * pool.MaxSpan }
