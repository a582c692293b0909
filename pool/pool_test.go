package pool_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
)

const step = time.Second / 50

func TestReuseOrder(t *testing.T) {
	for order, next := range map[pool.Order]int{pool.FIFO: 1, pool.LIFO: 0} {
		p := must(pool.New[thing](pool.Options{Size: 3, Order: order}))
		var handles [3]pool.Handle
		var objects [3]*thing
		for i := range handles {
			handles[i], objects[i] = spawn(t, p)
		}
		check(t, p.Release(handles[1]))
		check(t, p.Release(handles[0]))
		_, obj := spawn(t, p)
		want(t, "object", obj, objects[next])
	}
}

func TestRecycleMakesRoomAheadOnlyInAPoolThatRecycles(t *testing.T) {
	for policy, live := range map[pool.Policy]int{pool.RecycleOldest: 1, pool.Refuse: 3, pool.Grow: 3} {
		p := must(pool.New[thing](pool.Options{Size: 4, WhenEmpty: policy}))
		spawn(t, p)
		spawn(t, p)
		newest, _ := spawn(t, p)
		p.Recycle(3)
		want(t, "live and recycled", [2]int{p.Len(), p.Stats().Recycled}, [2]int{live, 3 - live})
		want(t, "the newest is alive", newest.Alive(), true)
	}
}

func TestPrewarmForSpreadsTheWorkAndRaisesTheSize(t *testing.T) {
	p := must(pool.New[thing](pool.Options{Size: 1, WhenEmpty: pool.Refuse}))
	calls := 1
	for !must(p.PrewarmFor(5, 0)) {
		calls++
	}
	want(t, "calls with no time to spare", calls, 4)
	for range 5 {
		spawn(t, p)
	}
	_, _, err := p.Spawn()
	wantError(t, err, pool.ErrExhausted)
	want(t, "grown", p.Stats().Grown, 0)
}

func TestTrimmingFollowsDemandEvenWhenEveryObjectIsTouched(t *testing.T) {
	for _, floor := range []int{0, 30} {
		p := must(pool.New[thing](pool.Options{Size: 100, Min: floor, IdleTrim: 4 * time.Second, Lifetime: 10 * step}))
		run := func(d time.Duration) {
			for range d / step {
				spawn(t, p)
				p.Update(step)
			}
		}
		run(4*time.Second - step)
		want(t, "total before IdleTrim", p.Stats().Total, 100)
		run(time.Second)
		s := p.Stats()
		want(t, "total", s.Total, max(floor, 10))
		want(t, "trimmed", s.Trimmed, 100-s.Total)
		run(20 * time.Second)
		want(t, "grown", p.Stats().Grown, 0)
		want(t, "peak", p.Stats().Peak, 10)
	}
}

func TestATrimmedPoolBuildsItsObjectsAgain(t *testing.T) {
	p := must(pool.New[thing](pool.Options{Size: 2, WhenEmpty: pool.RecycleOldest, IdleTrim: time.Second}))
	old, _ := spawn(t, p)
	check(t, p.Release(old))
	p.Update(time.Hour)
	want(t, "total", p.Stats().Total, 0)
	for range 3 {
		spawn(t, p)
	}
	s := p.Stats()
	want(t, "total, grown, recycled", [3]int{s.Total, s.Grown, s.Recycled}, [3]int{2, 2, 1})
	want(t, "old handle alive", old.Alive(), false)
}

func TestStatsAndPressure(t *testing.T) {
	p := must(pool.New[thing](pool.Options{Size: 10, Max: 25, Lifetime: time.Second}))
	var reports int
	var sum pool.Pressure
	p.OnPressure(func(news pool.Pressure) {
		reports++
		sum.Grown += news.Grown
		sum.Refused += news.Refused
	})
	for range 500 { // ten seconds in which 50 objects are wanted at once
		p.Update(step)
		_, _, _ = p.Spawn()
	}
	want(t, "stats", p.Stats(), pool.Stats{
		Active: 25, Total: 25, Peak: 25, Slots: 25, OldestAge: 49 * step,
		Spawned: 250, Refused: 250, Created: 25, Grown: 15, Recommended: 55,
	})
	want(t, "reports", reports, 10)
	p.Update(time.Second)
	want(t, "reported", sum, pool.Pressure{Grown: 15, Refused: 250})
}

func TestTheRecommendedSizeEndsEarlyRecycling(t *testing.T) {
	run := func(size int, lifetime time.Duration) pool.Stats {
		p := must(pool.New[thing](pool.Options{Size: size, WhenEmpty: pool.RecycleOldest, Lifetime: lifetime}))
		for range 500 {
			p.Update(step)
			spawn(t, p)
		}
		return p.Stats()
	}
	want(t, "recommended", run(10, time.Second).Recommended, 55)
	want(t, "recycled at that size", run(55, time.Second).Recycled, 0)
	want(t, "recommended without a lifetime", run(10, 0).Recommended, 10)
}

func TestRegistry(t *testing.T) {
	var r pool.Registry
	things := must(pool.New[thing](pool.Options{Lifetime: time.Second}))
	words := must(pool.New[string](pool.Options{}))
	check(t, r.Add("things", things))
	check(t, r.Add("words", words))
	want(t, "found", must(pool.Lookup[*pool.Pool[string]](&r, "words")), words)

	_, unknown := pool.Lookup[*pool.Pool[thing]](&r, "thinks")
	_, mistyped := pool.Lookup[*pool.Pool[thing]](&r, "words")
	for name, err := range map[string]error{
		`named "thinks"`: unknown, `"words" is a`: mistyped, `named "things"`: r.Add("things", words), `"again"`: r.Add("again", words),
	} {
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want an error that says %s", err, name)
		}
	}

	spawn(t, things)
	spawn(t, words)
	r.Update(time.Second)
	live := map[string]int{}
	for name, p := range r.All() {
		live[name] = p.Stats().Active + 1
	}
	want(t, "live after an update, plus one", [2]int{live["things"], live["words"]}, [2]int{1, 2})
	r.ReleaseAll()
	want(t, "live after releasing all", words.Len(), 0)
	r.Close()
	want(t, "total after closing", things.Stats().Total+words.Stats().Total, 0)
}

func TestSpansCoverExactlyTheLiveRows(t *testing.T) {
	p := must(pool.NewFlat[thing](pool.Options{Size: 1000}))
	twice := pool.Attach[int](p.Pool)
	for id := range 1000 {
		h, obj := spawn(t, p.Pool)
		obj.id, *twice.Of(h) = id, 2*id
	}
	gone := func(id int) bool { return id == 0 || id == 63 || id == 128 || (id > 600 && id < 800) || id%331 == 0 }
	for h, obj := range p.All() {
		if gone(obj.id) {
			check(t, p.Release(h))
		}
	}
	seen := map[int]bool{}
	for span := range p.Spans() {
		for i, row := range p.Rows(span) {
			want(t, "released or seen before", gone(row.id) || seen[row.id], false)
			want(t, "component", twice.Rows(span)[i], 2*row.id)
			want(t, "by handle", p.Get(p.HandleAt(span.From+i)), p.At(span.From+i))
			seen[row.id] = true
		}
	}
	want(t, "rows", len(seen), p.Len())
	want(t, "slots", p.Slots(), 1000)

	for _, r := range [][2]int{{-5, 1}, {1, 63}, {60, 70}, {64, 256}, {250, 700}, {700, 790}, {900, 5000}, {9, 3}} {
		var got, live []int
		for span := range p.SpansIn(r[0], r[1]) {
			for _, row := range p.Rows(span) {
				got = append(got, row.id)
			}
		}
		for id := r[0]; id < r[1]; id++ {
			if seen[id] {
				live = append(live, id)
			}
		}
		if !slices.Equal(got, live) {
			t.Errorf("slots %v: got %v, want %v", r, got, live)
		}
	}
}

func TestAWarmPoolAllocatesNothing(t *testing.T) {
	p := must(pool.New[thing](recycling(100)))
	coins := must(pool.New[thing](pool.Options{Size: 100, Order: pool.LIFO}))
	age := pool.Attach[float32](p)
	age.OnDespawn(func(pool.Handle, *float32) {})
	grow := func(h pool.Handle, _ *thing, dt float32) bool { *age.Of(h) += dt; return true }
	old := func(h pool.Handle, _ *thing) bool { return *age.Of(h) > 0.5 }
	frame := func(spawns int) {
		for i := range spawns {
			h, _, _ := p.SpawnWith(func(_ pool.Handle, obj *thing) { obj.id = i })
			coin, _, _ := coins.Spawn()
			_, _, _, _ = pool.Own(h, coin), p.Every(h, grow), p.ReleaseAfter(h, time.Second), p.ReleaseWhen(h, old)
		}
		for _, obj := range p.All() {
			obj.id++
		}
		for span := range p.Spans() {
			p.At(span.From).id++
		}
		p.Update(step)
		_ = p.Stats()
	}
	frame(1) // the pool is warm although it has been nearly empty
	if n := allocs.Count(func() {
		for i := range 600 {
			frame(i * i % 500)
		}
		p.ReleaseAll()
	}); n != 0 {
		t.Fatalf("%v allocations in 600 frames", n)
	}
}

func TestAPoolWithAResetAndNoConstructorIsFlat(t *testing.T) {
	f := &pool.Flat[thing]{Pool: must(pool.NewWith(pool.Lifecycle[thing]{Reset: func(obj *thing) { obj.id = 7 }}, recycling(2)))}
	for range 3 {
		spawn(t, f.Pool)
	}
	var rows []thing
	for span := range f.Spans() {
		rows = append(rows, f.Rows(span)...)
	}
	want(t, "rows", [2]thing(rows), [2]thing{{7}, {7}})
}
