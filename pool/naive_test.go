package pool_test

import (
	"cmp"
	"slices"
	"time"

	"github.com/respawn/respawn/pool"
)

// naive is the reference: lists, linear searches and recursion, and no reuse of anything.
type naive struct {
	player                 *player
	opts                   pool.Options
	hooked                 bool
	live                   []int
	entering               map[int]bool
	born                   map[int]time.Duration
	ties                   [][2]int // owner, owned
	tasks, timers, tests   []*naiveJob
	now                    time.Duration
	held                   int // live, or not yet through the exit
	recycled, refused      int
	recycling              bool
	lent, waiting, givenUp []int               // in use; of those, through the exit; and of those, free all the same
	reason, cause          map[int]pool.Reason // the cause is the reason of the first owner
	slot                   func(id int) int    // in the pool under test, which sets the order of tasks
}

type naiveJob struct {
	id   int
	due  time.Duration
	run  func() bool
	done bool
}

func (n *naive) alive(id int) bool { return slices.Contains(n.live, id) }

// needed reports whether the end of a life would end one that is in use.
func (n *naive) needed(id int, seen ...int) bool {
	return n.entering[id] || slices.Contains(n.lent, id) || slices.ContainsFunc(n.ties, func(tie [2]int) bool {
		return tie[0] == id && !slices.Contains(seen, tie[1]) && n.needed(tie[1], append(seen, id)...)
	})
}

func (n *naive) makeRoom() bool {
	if k := slices.IndexFunc(n.live, func(id int) bool { return !n.needed(id) }); k >= 0 &&
		n.opts.WhenEmpty == pool.RecycleOldest && !n.recycling {
		n.recycled++
		n.recycling = true
		n.end(n.live[k], pool.Recycled, pool.Recycled)
		n.recycling = false
		return true
	}
	k := slices.IndexFunc(n.waiting, func(id int) bool { return n.cause[id] == pool.Released || n.cause[id] == pool.Cleared })
	if k >= 0 {
		n.givenUp = append(n.givenUp, n.waiting[k])
		n.waiting = slices.Delete(n.waiting, k, k+1)
	}
	return k >= 0
}

func (n *naive) spawn() bool {
	for n.held+len(n.waiting) == n.opts.Max {
		if !n.makeRoom() {
			n.refused++
			return false
		}
	}
	id := n.player.lives
	n.player.lives++
	for _, other := range n.lent {
		if n.slot(id) == n.slot(other) && !slices.Contains(n.givenUp, other) {
			n.player.note(id, "has the memory of", other, "which is in use")
		}
	}
	n.held++
	n.live, n.born[id], n.entering[id] = append(n.live, id), n.now, true
	if n.hooked {
		n.player.called("spawned", id)
	}
	n.entering[id] = false
	if !n.alive(id) {
		n.leave(id)
		return false
	}
	return true
}

// lend runs code that has an object.
func (n *naive) lend(id int, use func()) {
	n.lent = append(n.lent, id)
	use()
	n.lent = n.lent[:len(n.lent)-1]
	n.waiting = slices.DeleteFunc(n.waiting, func(id int) bool { return !slices.Contains(n.lent, id) })
}

func (n *naive) release(id int) bool { return n.end(id, pool.Released, pool.Released) }

func (n *naive) end(id int, reason, cause pool.Reason) bool {
	if !n.alive(id) {
		return false
	}
	n.live = slices.DeleteFunc(n.live, func(other int) bool { return other == id })
	n.reason[id], n.cause[id] = reason, cause
	n.disown(id)
	if !n.entering[id] {
		n.leave(id)
	}
	return true
}

func (n *naive) leave(id int) {
	for {
		k := slices.IndexFunc(n.ties, func(tie [2]int) bool { return tie[0] == id })
		if k < 0 {
			break
		}
		reason := pool.OwnerEnded
		if n.cause[id] == pool.Cleared {
			reason = pool.Cleared
		}
		n.end(n.ties[k][1], reason, n.cause[id])
	}
	if n.hooked {
		n.player.called(n.reason[id].String(), id)
	}
	if n.held--; slices.Contains(n.lent, id) {
		n.waiting = append(n.waiting, id)
	}
}

func (n *naive) disown(id int) {
	n.ties = slices.DeleteFunc(n.ties, func(tie [2]int) bool { return tie[1] == id })
}

func (n *naive) own(owner, owned int) bool {
	if owner == owned || !n.alive(owner) || !n.alive(owned) {
		return false
	}
	n.disown(owned)
	n.ties = slices.Insert(n.ties, 0, [2]int{owner, owned})
	return true
}

func (n *naive) releaseAll() {
	for _, id := range slices.Clone(n.live) {
		n.end(id, pool.Cleared, pool.Cleared)
	}
}

func (n *naive) add(list *[]*naiveJob, job naiveJob) bool {
	*list = append(*list, &job)
	return n.alive(job.id)
}
func (n *naive) every(id int, task func() bool) bool {
	return n.add(&n.tasks, naiveJob{id: id, run: task})
}
func (n *naive) after(id int, d time.Duration, fn func()) bool {
	return n.add(&n.timers, naiveJob{id: id, due: n.now + d, run: func() bool { fn(); return false }})
}
func (n *naive) releaseAfter(id int, d time.Duration) bool {
	return n.add(&n.timers, naiveJob{id: id, due: n.now + d})
}
func (n *naive) releaseWhen(id int, finished func() bool) bool {
	return n.add(&n.tests, naiveJob{id: id, run: func() bool { return !finished() }})
}

func (n *naive) update(dt time.Duration) {
	n.now += dt
	bySlot := func(a, b *naiveJob) int { return cmp.Compare(n.slot(a.id), n.slot(b.id)) }
	byTime := func(a, b *naiveJob) int { return cmp.Compare(a.due, b.due) }
	run := func(jobs []*naiveJob, order func(a, b *naiveJob) int, whenDone pool.Reason) {
		for _, j := range slices.SortedStableFunc(slices.Values(jobs), order) {
			switch {
			case j.done || j.due > n.now || !n.alive(j.id):
			case j.run == nil:
				n.end(j.id, pool.Expired, pool.Expired)
			default:
				if n.lend(j.id, func() { j.done = !j.run() }); j.done && whenDone != 0 {
					n.end(j.id, whenDone, whenDone)
				}
			}
		}
	}
	run(n.tasks, bySlot, 0)
	run(n.timers, byTime, 0)
	for _, id := range slices.Clone(n.live) {
		if n.opts.Lifetime > 0 && n.now-n.born[id] >= n.opts.Lifetime {
			n.end(id, pool.Expired, pool.Expired)
		}
	}
	run(n.tests, bySlot, pool.Finished)
}

func (n *naive) each(visit func(int)) {
	for _, id := range slices.Clone(n.live) {
		if n.alive(id) {
			n.lend(id, func() { visit(id) })
		}
	}
}

func (n *naive) counts() [4]int { return [4]int{len(n.live), len(n.live), n.recycled, n.refused} }
