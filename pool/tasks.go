package pool

import "time"

// Task updates one object. dt is the step in seconds. It returns whether to run again.
type Task[T any] func(h Handle, obj *T, dt float32) (again bool)

const (
	prefetchGroup = 16 // jobs
	prefetchLead  = 32 // jobs, to cover the latency of main memory
)

type schedule[T any] struct {
	tasks    queue[Task[T]]
	timers   timers[T]
	tests    queue[func(Handle, *T) bool]
	updating bool
	ahead    [prefetchGroup]*T // scratch for Lifecycle.Prefetch
}

// Every runs task in each [Pool.Update] until it returns false or the life ends. Objects take their
// turns in the order of their slots, and each one's tasks run in the order in which they were added.
// Nothing is allocated unless task is a new closure: keep the object's data in the object or in a
// [Component], and share one function.
func (p *Pool[T]) Every(h Handle, task Task[T]) error { return p.tasks.add(&p.slots, h, task) }

// ReleaseWhen ends the life in the first [Pool.Update] in which finished returns true. The tests run
// in the same order as tasks do.
func (p *Pool[T]) ReleaseWhen(h Handle, finished func(Handle, *T) bool) error {
	return p.tests.add(&p.slots, h, finished)
}

// Update moves the pool's clock on by dt, then runs the tasks, the timers that are due, the
// Lifetime, the tests of [Pool.ReleaseWhen], and the trimming. Call it once a frame or a fixed
// step. A call from inside another does nothing.
func (p *Pool[T]) Update(dt time.Duration) {
	if p.updating || p.closed {
		return
	}
	p.updating = true
	defer func() {
		p.updating, p.tasks.passing, p.tests.passing = false, false, false
		p.endRun()
	}()

	dt = min(max(dt, 0), never-p.now)
	p.now += dt
	if p.estimator != nil {
		p.estimator.Advance(dt, p.active, p.asked())
	}
	p.runTasks(float32(dt.Seconds()))
	p.fireTimers(dt)
	for p.opts.Lifetime > 0 && p.active > 0 && p.now-p.at(p.oldest).born >= p.opts.Lifetime {
		p.release(p.oldest, Expired)
	}
	p.runTests()
	p.trim()
	p.reportPressure()
}

// Now returns the time on the pool's clock: the sum of what [Pool.Update] has been given.
func (p *Pool[T]) Now() time.Duration { return p.now }

func (p *Pool[T]) runTasks(dt float32) {
	q := &p.tasks
	n := q.begin(&p.slots)
	for from := 0; from < n; from += prefetchGroup {
		if p.lifecycle.Prefetch != nil {
			prefetch(p, q.jobs[from:n])
		}
		// A task that adds another may move the queue. This slice then stays right, as none but
		// this loop changes a job during a pass.
		group := q.jobs[from:min(from+prefetchGroup, n)]
		for k := range group {
			j := &group[k]
			if !p.lasts(j.life) {
				q.dead++
				continue
			}
			p.beginRun(j.life)
			if !j.work(Handle{&p.slots, j.life}, p.object(j.life.slot()), dt) {
				q.jobs[from+k].cancel()
			}
			p.endRun()
		}
	}
	q.passing = false
	p.counts.Tasks = n - q.dead
}

func (p *Pool[T]) runTests() {
	q := &p.tests
	n := q.begin(&p.slots)
	for from := 0; from < n; from += prefetchGroup {
		if p.lifecycle.Prefetch != nil {
			prefetch(p, q.jobs[from:n])
		}
		for _, j := range q.jobs[from:min(from+prefetchGroup, n)] {
			if !p.lasts(j.life) {
				q.dead++
				continue
			}
			p.beginRun(j.life)
			finished := j.work(Handle{&p.slots, j.life}, p.object(j.life.slot()))
			if p.endRun(); finished && p.lasts(j.life) {
				p.release(j.life.slot(), Finished)
			}
		}
	}
	q.passing = false
}

// prefetch shows Lifecycle.Prefetch the objects of a group that lies some way into the jobs to come.
func prefetch[T, W any](p *Pool[T], coming []job[W]) {
	if p.lifecycle.New == nil || len(coming) <= prefetchLead {
		return
	}
	group := coming[prefetchLead:min(prefetchLead+prefetchGroup, len(coming))]
	span := Span{int(group[0].life.slot()), int(group[len(group)-1].life.slot()) + 1}
	if span.To-span.From <= len(group)*5/4 && span.From/pageRows == (span.To-1)/pageRows {
		p.lifecycle.Prefetch(p.built.rows(span))
		return
	}
	for k, j := range group {
		p.ahead[k] = *p.built.at(j.life.slot())
	}
	p.lifecycle.Prefetch(p.ahead[:len(group)])
	clear(p.ahead[:])
}
