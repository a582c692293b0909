package pool

import (
	"slices"

	"github.com/respawn/respawn/internal/radix"
)

// A job is work for one life. Ending the life cancels it, because the two no longer match.
type job[W any] struct {
	life life
	work W
}

// cancel leaves the job its slot, with a generation that no life has.
func (j *job[W]) cancel() { j.life = life(j.life.slot()) }

// withRoom returns jobs with room for half as many again, and for a job on every object, so that a
// new peak of live objects allocates nothing.
func withRoom[W any](jobs []job[W], objects int) []job[W] {
	return slices.Grow(jobs, max(len(jobs), objects)*3/2+1-len(jobs))
}

// A queue holds jobs in the order of their slots, which is that of memory, and those of one life in
// the order in which they were added.
//
// A cancelled job keeps its place for the next life of its slot, so a steady frame moves nothing.
// They are swept out when they make up a quarter of the queue, which costs O(1) a job.
type queue[W any] struct {
	jobs    []job[W]
	ordered int  // the jobs after these were added since the last pass began
	dead    int  // cancelled jobs that the last pass met
	passing bool // a pass is under way, so no job may change its index

	batch       []job[W] // scratch for insert, an eighth of the queue
	keys, spare []uint64
}

func (q *queue[W]) add(s *slots, h Handle, work W) error {
	if !s.holds(h) {
		return ErrStale
	}
	if len(q.jobs) == cap(q.jobs) {
		if !q.passing {
			q.sweep(s)
		}
		q.jobs = withRoom(q.jobs, s.total)
		if n := cap(q.jobs)/8 + 8; n > len(q.batch) {
			q.batch, q.keys, q.spare = make([]job[W], n), make([]uint64, n), make([]uint64, n)
		}
	}
	q.jobs = append(q.jobs, job[W]{h.life, work})
	return nil
}

func (q *queue[W]) sweep(s *slots) {
	kept, ordered := q.jobs[:0], 0
	for k, j := range q.jobs {
		if s.lasts(j.life) {
			if kept = append(kept, j); k < q.ordered {
				ordered++
			}
		}
	}
	clear(q.jobs[len(kept):])
	q.jobs, q.ordered, q.dead = kept, ordered, 0
}

// begin starts a pass and returns its length: jobs added during a pass wait for the next one.
func (q *queue[W]) begin(s *slots) int {
	if q.dead > len(q.jobs)/4 {
		q.sweep(s)
	}
	if q.ordered < len(q.jobs) {
		for added := range slices.Chunk(q.jobs[q.ordered:], len(q.batch)) {
			q.insert(s, added)
		}
		clear(q.jobs[q.ordered:])
		q.jobs = q.jobs[:q.ordered]
	}
	q.dead, q.passing = 0, true
	return len(q.jobs)
}

// insert puts jobs from the end of the queue in their places among the ordered ones.
func (q *queue[W]) insert(s *slots, added []job[W]) {
	batch, keys := q.batch[:copy(q.batch, added)], q.keys[:0]
	for k, j := range batch {
		if s.lasts(j.life) {
			keys = append(keys, uint64(j.life.slot())<<32|uint64(k))
		}
	}
	keys, _ = radix.Sort(keys, q.spare)

	// Each takes the place of a cancelled job if it can. The keys of the rest get their index.
	jobs, rest := q.jobs[:q.ordered], keys[:0]
	at, end, slot := 0, 0, int32(none)
	for _, key := range keys {
		j := batch[uint32(key)]
		if j.life.slot() != slot {
			slot = j.life.slot()
			end = endOfSlot(jobs, end, slot)
			for at = end; at > 0 && jobs[at-1].life.slot() == slot && jobs[at-1].life != j.life; {
				at--
			}
		}
		if at < end {
			jobs[at] = j
			at++
		} else {
			rest = append(rest, uint64(end)<<32|uint64(uint32(key)))
		}
	}
	end = q.ordered
	for k, key := range slices.Backward(rest) {
		at := int(key >> 32)
		copy(q.jobs[at+k+1:], q.jobs[at:end])
		q.jobs[at+k], end = batch[uint32(key)], at
	}
	q.ordered += len(rest)
	clear(batch)
}

// endOfSlot returns the first index, at or after from, of a job of a later slot.
func endOfSlot[W any](jobs []job[W], from int, slot int32) int {
	for _, stride := range [...]int{256, 16, 1} {
		for from+stride <= len(jobs) && jobs[from+stride-1].life.slot() <= slot {
			from += stride
		}
	}
	return from
}
