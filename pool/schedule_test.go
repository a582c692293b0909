package pool_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
)

// planned is a task or a timer, as a plain list would keep it.
type planned struct {
	h    pool.Handle
	due  time.Duration
	done bool
}

// The pools of the naive reference are too small to merge in batches or to hold timers back.
func TestTasksAndTimersOfALargePoolRunInOrder(t *testing.T) {
	everyKind(t, recycling(3000), func(t *testing.T, p *pool.Pool[thing]) {
		r := rand.New(rand.NewPCG(1, 2))
		var tasks, timers, ran []*planned
		var handles []pool.Handle
		var now time.Duration
		var after func(h pool.Handle)
		after = func(h pool.Handle) {
			d := time.Duration(r.IntN(40)) * []time.Duration{1, step, time.Second}[r.IntN(3)]
			timer := &planned{h: h, due: now + d}
			timers = append(timers, timer)
			_ = p.After(h, d, func(pool.Handle, *thing) {
				ran, timer.done = append(ran, timer), true
				for range r.IntN(3) * r.IntN(2) {
					after(h)
				}
			})
		}
		every := func(h pool.Handle) {
			task := &planned{h: h}
			tasks = append(tasks, task)
			_ = p.Every(h, func(pool.Handle, *thing, float32) bool {
				ran, task.done = append(ran, task), r.IntN(30) == 0
				return !task.done
			})
		}
		over := func(j *planned) bool { return j.done || !j.h.Alive() }
		for f := range 200 {
			for range 20 + 2500*(1-min(f%70, 1)) {
				h, _ := spawn(t, p)
				handles = append(handles, h)
				for _, do := range []func(pool.Handle){every, every, after, func(h pool.Handle) { _ = p.Release(h) }} {
					do(handles[max(0, len(handles)-1-r.IntN(1+r.IntN(4000)))])
				}
			}
			dt := step * time.Duration(r.IntN(3)+500*(1-min(f%90, 1)))
			now += dt
			tasks, timers, ran = slices.DeleteFunc(tasks, over), slices.DeleteFunc(timers, over), nil
			due := slices.DeleteFunc(slices.Clone(timers), func(j *planned) bool { return j.due > now })
			slices.SortStableFunc(due, func(a, b *planned) int { return cmp.Compare(a.due, b.due) })
			slices.SortStableFunc(tasks, func(a, b *planned) int { return cmp.Compare(a.h.Slot(), b.h.Slot()) })
			if p.Update(dt); !slices.Equal(ran, slices.Concat(tasks, due)) {
				t.Fatalf("update %d: %d ran, of %d tasks and %d timers, or not in order", f, len(ran), len(tasks), len(due))
			}
			want(t, "tasks", p.Stats().Tasks, len(tasks))
		}
	})
}

func TestPrefetchIsShownObjectsBeforeTheirTasksRun(t *testing.T) {
	for _, gap := range []int{1, 7} {
		shown, missed := map[*thing]bool{}, 0
		p := must(pool.NewWith(pool.Lifecycle[thing]{
			New: func() (*thing, error) { return new(thing), nil },
			Prefetch: func(objects []*thing) {
				for _, obj := range objects {
					shown[obj] = true
				}
			},
		}, pool.Options{}))
		for n := range 2000 {
			if h, _ := spawn(t, p); n%gap == 0 {
				check(t, p.Every(h, func(_ pool.Handle, obj *thing, _ float32) bool {
					if !shown[obj] {
						missed++
					}
					return true
				}))
			}
		}
		if p.Update(step); missed > 32 {
			t.Errorf("with a task on one object in %d, %d were not shown", gap, missed)
		}
	}
}

func TestRandomLifetimesAndTasksThatSpawnAllocateNothing(t *testing.T) {
	var registry pool.Registry
	p := must(pool.New[thing](pool.Options{Size: 2000, WhenEmpty: pool.RecycleOldest, Order: pool.LIFO}))
	check(t, registry.Add("things", p))
	r := rand.New(rand.NewPCG(1, 2))
	var split pool.Task[thing]
	var tick func(pool.Handle, *thing)
	start := func() {
		h, _, _ := p.Spawn()
		_, _, _ = p.Every(h, split), p.After(h, step, tick), p.ReleaseAfter(h, time.Duration(r.IntN(200))*step)
	}
	split = func(h pool.Handle, _ *thing, _ float32) bool {
		if r.IntN(100) == 0 {
			_ = p.Release(h)
			start()
		}
		return true
	}
	tick = func(h pool.Handle, _ *thing) { _ = p.After(h, step, tick) }
	run := func() {
		for range 500 {
			for range 25 {
				start()
			}
			registry.Update(step)
		}
		registry.ReleaseAll()
	}
	run()
	want(t, "allocations", allocs.Count(run), 0)
}
