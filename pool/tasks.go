package pool

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Task updates one object. dt is the step in seconds. It returns whether to run again.
type Task[T any] func(h Handle, obj *T, dt float32) (again bool)

type timer[T any] struct {
	due  time.Duration
	fire func(Handle, *T) // nil releases
}

// A job is work for one life. Ending the life cancels it, because the two no longer match.
type job[W any] struct {
	life life
	work W
}

// A queue holds jobs in the order in which they were added. Cancelled jobs stay until they make up
// a quarter of it, so that both cancelling and sweeping cost O(1) a job.
type queue[W any] struct {
	jobs []job[W]
	dead int // cancelled jobs that the last pass met
}

type schedule[T any] struct {
	tasks    queue[Task[T]]
	timers   queue[timer[T]]
	polls    queue[func(Handle, *T) bool]
	nextDue  time.Duration // no timer is due before this
	due      []int32       // scratch: the timers to fire in this update
	updating bool
}

func (q *queue[W]) add(s *slots, inPass bool, h Handle, work W) error {
	if !s.holds(h) {
		return ErrStale
	}
	if len(q.jobs) == cap(q.jobs) {
		if !inPass {
			q.sweep(s)
		}
		// Room for a job on every object, so that a new peak of live objects allocates nothing.
		q.jobs = slices.Grow(q.jobs, max(len(q.jobs), s.total)*3/2+1-len(q.jobs))
	}
	q.jobs = append(q.jobs, job[W]{h.life, work})
	return nil
}

func (q *queue[W]) sweep(s *slots) {
	kept := q.jobs[:0]
	for _, j := range q.jobs {
		if s.lasts(j.life) {
			kept = append(kept, j)
		}
	}
	clear(q.jobs[len(kept):])
	q.jobs, q.dead = kept, 0
}

// begin starts a pass and returns its length: jobs added during a pass wait for the next one.
func (q *queue[W]) begin(s *slots) int {
	if q.dead > len(q.jobs)/4 {
		q.sweep(s)
	}
	q.dead = 0
	return len(q.jobs)
}

// Every runs task in each [Pool.Update] until it returns false or the life ends. Tasks run in the
// order in which they were added. Nothing is allocated unless task is a new closure: keep the
// object's data in the object or in a [Component], and share one function.
func (p *Pool[T]) Every(h Handle, task Task[T]) error {
	return p.tasks.add(&p.slots, p.updating, h, task)
}

// After calls fn once, when d has passed on the pool's clock, unless the life has ended by then.
func (p *Pool[T]) After(h Handle, d time.Duration, fn func(Handle, *T)) error {
	due := p.now + min(max(d, 0), math.MaxInt64-p.now)
	if err := p.timers.add(&p.slots, p.updating, h, timer[T]{due, fn}); err != nil {
		return err
	}
	p.nextDue = min(p.nextDue, due)
	return nil
}

// ReleaseAfter ends the life when d has passed on the pool's clock.
func (p *Pool[T]) ReleaseAfter(h Handle, d time.Duration) error { return p.After(h, d, nil) }

// ReleaseWhen ends the life in the first [Pool.Update] in which finished returns true.
func (p *Pool[T]) ReleaseWhen(h Handle, finished func(Handle, *T) bool) error {
	return p.polls.add(&p.slots, p.updating, h, finished)
}

// Update moves the pool's clock on by dt, then runs the tasks, the timers that are due, the
// Lifetime, the tests of [Pool.ReleaseWhen], and the trimming. Call it once a frame or a fixed
// step. A call from inside another does nothing.
func (p *Pool[T]) Update(dt time.Duration) {
	if p.updating || p.closed {
		return
	}
	p.updating = true
	defer func() { p.updating = false }()

	dt = max(dt, 0)
	p.now += dt
	p.runTasks(float32(dt.Seconds()))
	p.fireTimers()
	for p.opts.Lifetime > 0 && p.active > 0 && p.now-p.table[p.oldest].born >= p.opts.Lifetime {
		p.release(p.oldest)
	}
	p.poll()
	p.trim()
	p.reportPressure()
}

func (p *Pool[T]) runTasks(dt float32) {
	q := &p.tasks
	n := q.begin(&p.slots)
	const group, lead = 8, 24 // the lead covers the latency of main memory
	for from := 0; from < n; from += group {
		if p.lifecycle.Prefetch != nil && from+lead < n {
			// A guess that costs nothing: tasks are mostly in the order of their slots.
			ahead := p.built[min(int(q.jobs[from+lead].life.slot()), len(p.built)):]
			p.lifecycle.Prefetch(ahead[:min(group, len(ahead))])
		}
		// A task that adds another may move the queue. This slice then stays right, as none but
		// this loop changes a job during a pass.
		for k, j := range q.jobs[from:min(from+group, n)] {
			if !p.lasts(j.life) {
				q.dead++
			} else if !j.work(Handle{&p.slots, j.life}, p.object(j.life.slot()), dt) {
				q.jobs[from+k].life = 0
			}
		}
	}
	p.counts.Tasks = n - q.dead
}

func (p *Pool[T]) fireTimers() {
	if p.now < p.nextDue {
		return
	}
	q := &p.timers
	p.due = slices.Grow(p.due[:0], cap(q.jobs))
	next := time.Duration(math.MaxInt64)
	n := q.begin(&p.slots)
	for k := range n {
		switch j := &q.jobs[k]; {
		case !p.lasts(j.life):
			q.dead++
		case j.work.due <= p.now:
			p.due = append(p.due, int32(k))
		default:
			next = min(next, j.work.due)
		}
	}
	slices.SortStableFunc(p.due, func(a, b int32) int { return cmp.Compare(q.jobs[a].work.due, q.jobs[b].work.due) })
	for _, k := range p.due {
		j := q.jobs[k]
		q.jobs[k].life = 0
		switch {
		case !p.lasts(j.life):
		case j.work.fire == nil:
			p.release(j.life.slot())
		default:
			j.work.fire(Handle{&p.slots, j.life}, p.object(j.life.slot()))
		}
	}
	for _, added := range q.jobs[n:] {
		next = min(next, added.work.due)
	}
	p.nextDue = next // last, so that the timers after one that panicked fire in the next update
}

func (p *Pool[T]) poll() {
	q := &p.polls
	for k := range q.begin(&p.slots) {
		j := q.jobs[k]
		if !p.lasts(j.life) {
			q.dead++
		} else if j.work(Handle{&p.slots, j.life}, p.object(j.life.slot())) && p.lasts(j.life) {
			p.release(j.life.slot())
		}
	}
}
