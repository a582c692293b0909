package pool_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn/respawn/pool"
)

type thing struct{ id int }

// everyKind runs a test on each way in which a pool can keep its objects.
func everyKind(t *testing.T, opts pool.Options, test func(t *testing.T, p *pool.Pool[thing])) {
	t.Helper()
	built := pool.Lifecycle[thing]{New: func() (*thing, error) { return new(thing), nil }}
	unpooled, lifo := opts, opts
	unpooled.Unpooled, lifo.Order = true, pool.LIFO
	t.Run("flat", func(t *testing.T) { test(t, must(pool.NewFlat[thing](opts)).Pool) })
	t.Run("built", func(t *testing.T) { test(t, must(pool.NewWith(built, opts))) })
	t.Run("lifo", func(t *testing.T) { test(t, must(pool.New[thing](lifo))) })
	t.Run("unpooled", func(t *testing.T) { test(t, must(pool.New[thing](unpooled))) })
}

func spawn[T any](t *testing.T, p *pool.Pool[T]) (pool.Handle, *T) {
	t.Helper()
	h, obj, err := p.Spawn()
	check(t, err)
	return h, obj
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func wantError(t *testing.T, got, target error) {
	t.Helper()
	if !errors.Is(got, target) {
		t.Fatalf("got error %v, want %v", got, target)
	}
}

func panics(t *testing.T, f func()) {
	t.Helper()
	defer func() { want(t, "panic", recover() != nil, true) }()
	f()
}

func recycling(size int) pool.Options { return pool.Options{Size: size, WhenEmpty: pool.RecycleOldest} }

func TestReleasingTwiceIsAnErrorAndFreesOneObject(t *testing.T) {
	everyKind(t, pool.Options{Size: 1}, func(t *testing.T, p *pool.Pool[thing]) {
		h, _ := spawn(t, p)
		check(t, p.Release(h))
		wantError(t, p.Release(h), pool.ErrStale)
		_, a := spawn(t, p)
		_, b := spawn(t, p)
		want(t, "same object", a == b, false)
	})
}

func TestStaleZeroAndForeignHandlesAreRefused(t *testing.T) {
	everyKind(t, recycling(1), func(t *testing.T, p *pool.Pool[thing]) {
		health := pool.Attach[int](p)
		stale, _ := spawn(t, p)
		current, obj := spawn(t, p)
		obj.id = 7
		other := must(pool.New[thing](recycling(1)))
		spawn(t, other)
		foreign, _ := spawn(t, other) // the same slot and generation as current
		for _, h := range []pool.Handle{stale, {}, foreign} {
			wantError(t, p.Release(h), pool.ErrStale)
			wantError(t, p.ReleaseAfter(h, 0), pool.ErrStale)
			wantError(t, p.Every(h, func(_ pool.Handle, o *thing, _ float32) bool { o.id++; return true }), pool.ErrStale)
			wantError(t, p.ReleaseWhen(h, func(pool.Handle, *thing) bool { return true }), pool.ErrStale)
			want(t, "object", p.Get(h), nil)
			want(t, "component", health.Of(h), nil)
		}
		wantError(t, pool.Own(stale, current), pool.ErrStale)
		wantError(t, pool.Own(current, stale), pool.ErrStale)
		p.Update(time.Second)
		want(t, "occupant", *p.Get(current), thing{7})
	})
}

func TestATimerDoesNotOutliveItsLife(t *testing.T) {
	everyKind(t, recycling(1), func(t *testing.T, p *pool.Pool[thing]) {
		first, _ := spawn(t, p)
		check(t, p.ReleaseAfter(first, 3*time.Second))
		p.Update(time.Second)
		second, _ := spawn(t, p)
		p.Update(3 * time.Second)
		want(t, "alive", second.Alive(), true)
	})
}

func TestATaskCancelledEarlierInTheSameUpdateDoesNotRun(t *testing.T) {
	everyKind(t, pool.Options{Size: 2, WhenEmpty: pool.Refuse}, func(t *testing.T, p *pool.Pool[thing]) {
		killer, _ := spawn(t, p)
		victim, _ := spawn(t, p)
		check(t, p.Every(killer, func(pool.Handle, *thing, float32) bool {
			check(t, p.Release(victim))
			spawn(t, p)
			return false
		}))
		check(t, p.Every(victim, func(pool.Handle, *thing, float32) bool {
			t.Error("the task of an ended life ran")
			return true
		}))
		p.Update(time.Second)
		p.Update(time.Second)
		want(t, "live", p.Len(), 2)
		want(t, "tasks", p.Stats().Tasks, 0)
	})
}

func TestEntranceAndExitKeepTheirOrder(t *testing.T) {
	var steps []string
	note := func(step string) func(*thing) { return func(*thing) { steps = append(steps, step) } }
	hook := func(step string) func(pool.Handle, *thing) {
		return func(h pool.Handle, o *thing) {
			want(t, "alive in "+step, h.Alive(), !strings.HasPrefix(step, "despawn"))
			note(step)(o)
		}
	}
	p := must(pool.NewWith(pool.Lifecycle[thing]{
		Reset: note("reset"), Show: note("show"), Hide: note("hide"), Destroy: note("destroy"),
	}, pool.Options{}))
	part := pool.Attach[thing](p)
	p.OnSpawn(hook("spawn"))
	p.OnDespawn(hook("despawn"))
	part.OnSpawn(hook("spawn part"))
	part.OnDespawn(hook("despawn part"))
	coins := must(pool.New[thing](pool.Options{}))
	coins.OnDespawn(hook("despawn owned"))

	h, _, err := p.SpawnWith(hook("place"))
	check(t, err)
	coin, _ := spawn(t, coins)
	check(t, pool.Own(h, coin))
	p.Close()
	want(t, "steps", strings.Join(steps, ", "),
		"reset, place, spawn, spawn part, show, despawn owned, despawn part, despawn, hide, destroy")
	_, _, err = p.Spawn()
	wantError(t, err, pool.ErrClosed)
}

func TestAChunkLeavesACoinThatAnotherHasReused(t *testing.T) {
	everyKind(t, pool.Options{Size: 2}, func(t *testing.T, coins *pool.Pool[thing]) {
		chunks := must(pool.New[string](pool.Options{}))
		first, _ := spawn(t, chunks)
		second, _ := spawn(t, chunks)
		collected, _ := spawn(t, coins)
		kept, _ := spawn(t, coins)
		check(t, pool.Own(first, collected))
		check(t, pool.Own(first, kept))
		check(t, coins.Release(collected))
		reused, _ := spawn(t, coins)
		check(t, pool.Own(second, reused))
		check(t, chunks.Release(first))
		want(t, "coin of the released chunk", kept.Alive(), false)
		want(t, "coin of the other chunk", reused.Alive(), true)

		check(t, pool.Own(pool.Handle{}, reused))
		check(t, chunks.Release(second))
		want(t, "coin set free", reused.Alive(), true)
	})
}

func TestOwnershipThatIsDeepOrCircularEnds(t *testing.T) {
	everyKind(t, pool.Options{}, func(t *testing.T, p *pool.Pool[thing]) {
		first, _ := spawn(t, p)
		want(t, "owning itself fails", pool.Own(first, first) != nil, true)
		last := first
		for range 100_000 {
			next, _ := spawn(t, p)
			check(t, pool.Own(last, next))
			last = next
		}
		check(t, pool.Own(last, first))
		check(t, p.Release(first))
		want(t, "live", p.Len(), 0)
	})
}

func TestGrowingKeepsPointersValid(t *testing.T) {
	everyKind(t, pool.Options{Size: 1}, func(t *testing.T, p *pool.Pool[thing]) {
		health := pool.Attach[int](p)
		h, first := spawn(t, p)
		firstHealth := health.Of(h)
		holders := map[*thing]bool{first: true}
		for range 2000 {
			_, obj := spawn(t, p)
			holders[obj] = true
		}
		want(t, "distinct objects", len(holders), 2001)
		want(t, "object", p.Get(h), first)
		want(t, "component", health.Of(h), firstHealth)
	})
}

func TestNoMoreObjectsAreBuiltThanAskedFor(t *testing.T) {
	built := 0
	p := must(pool.NewWith(pool.Lifecycle[thing]{New: func() (*thing, error) {
		built++
		return new(thing), nil
	}}, pool.Options{Size: 100, Max: 101}))
	for range 100 {
		spawn(t, p)
	}
	want(t, "built", built, 100)
	spawn(t, p)
	_, _, err := p.Spawn()
	wantError(t, err, pool.ErrExhausted)
	want(t, "prewarming past Max fails", p.Prewarm(102) != nil, true)
	want(t, "built", built, 101)
}

func TestAFailingConstructorReachesTheCaller(t *testing.T) {
	broken := errors.New("broken")
	alive, allowed := 0, 2
	lifecycle := pool.Lifecycle[thing]{
		New: func() (*thing, error) {
			if alive == allowed {
				return nil, broken
			}
			alive++
			return new(thing), nil
		},
		Destroy: func(*thing) { alive-- },
	}
	_, err := pool.NewWith(lifecycle, pool.Options{Size: 3})
	wantError(t, err, broken)
	want(t, "objects left behind", alive, 0)

	p := must(pool.NewWith(lifecycle, pool.Options{}))
	spawn(t, p)
	spawn(t, p)
	_, _, err = p.Spawn()
	wantError(t, err, broken)
	s := p.Stats()
	want(t, "counts", [4]int{s.Active, s.Free, s.Total, s.Spawned}, [4]int{2, 0, 2, 2})
}

func TestCountsAddUpAfterAPanic(t *testing.T) {
	everyKind(t, recycling(3), func(t *testing.T, p *pool.Pool[thing]) {
		failIn, despawned := "", 0
		fail := func(where string) func(pool.Handle, *thing) {
			return func(pool.Handle, *thing) {
				if failIn == where {
					panic(where)
				}
			}
		}
		p.OnDespawn(func(pool.Handle, *thing) { despawned++ })
		p.OnSpawn(fail("spawn"))
		p.OnDespawn(fail("despawn"))
		settled := func(live int) {
			t.Helper()
			s := p.Stats()
			want(t, "live", s.Active, live)
			want(t, "live and free", s.Active+s.Free, s.Total)
			want(t, "despawn hooks", despawned, s.Spawned-live)
		}

		failIn = "spawn"
		panics(t, func() { _, _, _ = p.Spawn() })
		settled(0)

		failIn = "despawn"
		owner, _ := spawn(t, p)
		for range 2 {
			owned, _ := spawn(t, p)
			check(t, pool.Own(owner, owned))
		}
		panics(t, func() { _ = p.Release(owner) })
		settled(0)

		failIn = "timer"
		h, _ := spawn(t, p)
		check(t, p.After(h, 1, fail("timer")))
		check(t, p.ReleaseAfter(h, 2))
		panics(t, func() { p.Update(time.Second) })
		p.Update(0)
		settled(0)
	})
}

func TestAReusedObjectIsLikeANewOne(t *testing.T) {
	type ship struct {
		health int
		trail  []int
	}
	p := must(pool.NewWith(pool.Lifecycle[ship]{New: func() (*ship, error) {
		return &ship{health: 100, trail: make([]int, 0, 8)}, nil
	}}, recycling(1)))
	ammo := pool.Attach[int](p)
	h, s := spawn(t, p)
	s.health, s.trail, *ammo.Of(h) = 3, append(s.trail, 1), 9
	h, s = spawn(t, p)
	want(t, "state", [4]int{s.health, len(s.trail), cap(s.trail), *ammo.Of(h)}, [4]int{100, 0, 8, 0})
}

func TestClosingFromInsideAHookOrTaskDestroysEverything(t *testing.T) {
	for _, from := range []string{"spawn", "despawn", "task"} {
		destroyed := 0
		p := must(pool.NewWith(pool.Lifecycle[thing]{Destroy: func(*thing) { destroyed++ }}, pool.Options{Size: 4}))
		first, _ := spawn(t, p)
		spawn(t, p)
		closer := func(pool.Handle, *thing) { p.Close() }
		switch from {
		case "spawn":
			p.OnSpawn(closer)
			_, _, err := p.Spawn()
			wantError(t, err, pool.ErrStale)
		case "despawn":
			p.OnDespawn(closer)
			check(t, p.Release(first))
		case "task":
			check(t, p.After(first, 0, closer))
			p.Update(0)
		}
		want(t, "destroyed from "+from, destroyed, 4)
		want(t, "total", p.Stats().Total, 0)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for _, c := range []struct {
		opts pool.Options
		name string
	}{
		{recycling(0), "Size is 0"},
		{pool.Options{WhenEmpty: pool.Refuse}, "Size is 0"},
		{pool.Options{Size: -1}, "Size is -1"},
		{pool.Options{Size: pool.MaxObjects + 1}, "Size is 16777217"},
		{pool.Options{Size: 5, Max: 4}, "Max is 4"},
		{pool.Options{Max: 4, Min: 5}, "Min is 5"},
		{pool.Options{Size: 1, WhenEmpty: 9}, "WhenEmpty"},
		{pool.Options{Order: 9}, "Order"},
		{pool.Options{Lifetime: -1}, "Lifetime"},
		{pool.Options{IdleTrim: -1}, "IdleTrim"},
	} {
		if _, err := pool.New[thing](c.opts); err == nil || !strings.Contains(err.Error(), c.name) {
			t.Errorf("%+v: got %v, want an error that says %q", c.opts, err, c.name)
		}
	}
}

func TestTimersFireInTheOrderOfTheirTimes(t *testing.T) {
	p := must(pool.New[thing](pool.Options{}))
	h, _ := spawn(t, p)
	var fired []int
	check(t, p.ReleaseAfter(h, 3*time.Second))
	for _, s := range []int{4, 2, 1} {
		check(t, p.After(h, time.Duration(s)*time.Second, func(pool.Handle, *thing) { fired = append(fired, s) }))
	}
	p.Update(time.Minute)
	if !slices.Equal(fired, []int{1, 2}) {
		t.Fatalf("fired %v, want [1 2]", fired)
	}
}
