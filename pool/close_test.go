package pool_test

import (
	"errors"
	"testing"
	"time"

	"github.com/respawn/respawn/pool"
)

// tracked is a pool of ten objects, five of them live, in which any callback can be made to panic.
type tracked struct {
	*pool.Pool[thing]
	failIn string
	calls  map[string]int
}

func newTracked(t *testing.T, opts pool.Options) *tracked {
	p := &tracked{calls: map[string]int{}}
	call := func(name string) {
		if p.calls[name]++; p.failIn == name {
			panic(p.calls[name])
		}
	}
	opts.Size = 10
	p.Pool = must(pool.NewWith(pool.Lifecycle[thing]{
		New:     func() (*thing, error) { call("new"); return new(thing), nil },
		Hide:    func(*thing) { call("hide") },
		Destroy: func(*thing) { call("destroy") },
		Close: func() {
			want(t, "destroyed before Close", p.calls["destroy"], p.calls["new"])
			call("close")
		},
	}, opts))
	p.OnDespawn(func(pool.Handle, *thing) { call("despawn") })
	for range 5 {
		spawn(t, p.Pool)
	}
	return p
}

func TestPanicsStopNoCallFromFinishingAndTheFirstReachesTheCaller(t *testing.T) {
	for _, failIn := range []string{"despawn", "hide", "destroy", "close"} {
		for _, unpooled := range []bool{false, true} {
			var r pool.Registry
			pools := [2]*tracked{}
			for k := range pools {
				pools[k] = newTracked(t, pool.Options{Unpooled: unpooled})
				pools[k].failIn = failIn
				check(t, r.Add(string(rune('a'+k)), pools[k]))
			}
			alone := newTracked(t, pool.Options{Unpooled: unpooled})
			alone.failIn = failIn
			for _, closing := range []func(){r.Close, alone.Close} {
				func() {
					defer func() { want[any](t, "panic in "+failIn, recover(), 1) }()
					closing()
				}()
				closing()
			}
			for _, p := range append(pools[:], alone) {
				want(t, "hooks, hidden, closed, left", [4]int{p.calls["despawn"], p.calls["hide"], p.calls["close"], p.Stats().Total}, [4]int{5, 5, 1, 0})
			}
			check(t, r.Add("a", alone))
		}
	}
}

func TestReleasingAllUpdatingAndTrimmingGoOnAfterAPanic(t *testing.T) {
	var r pool.Registry
	a, b := newTracked(t, pool.Options{IdleTrim: time.Second}), newTracked(t, pool.Options{IdleTrim: time.Second})
	check(t, errors.Join(r.Add("a", a), r.Add("b", b)))
	a.failIn, b.failIn = "despawn", "despawn"
	panics(t, a.ReleaseAll)
	want(t, "live", a.Len(), 0)
	spawn(t, a.Pool)
	panics(t, r.ReleaseAll)
	want(t, "live", a.Len()+b.Len(), 0)
	a.failIn, b.failIn = "destroy", "destroy"
	panics(t, func() { r.Update(time.Minute) })
	want(t, "destroyed, left", [2]int{a.calls["destroy"] + b.calls["destroy"], a.Stats().Total + b.Stats().Total}, [2]int{20, 0})
}

func TestAHookThatAlwaysPanicsDoesNotPileUpTheStack(t *testing.T) {
	p := must(pool.New[thing](pool.Options{}))
	owner, _ := spawn(t, p)
	for n := range 100_000 {
		if h, _ := spawn(t, p); n%2 == 0 {
			check(t, pool.Own(owner, h))
		}
	}
	p.OnDespawn(func(pool.Handle, *thing) { panic("broken") })
	panics(t, p.Close)
	want(t, "left", p.Stats().Total, 0)
}

func TestLifecycleCloseRunsOnceAfterTheLastObject(t *testing.T) {
	for name, closing := range map[string]func(p *tracked, h pool.Handle){
		"spawn hook": func(p *tracked, _ pool.Handle) {
			p.OnSpawn(func(pool.Handle, *thing) { p.Close() })
			_, _, _ = p.Spawn()
		},
		"despawn hook": func(p *tracked, h pool.Handle) {
			p.OnDespawn(func(pool.Handle, *thing) { p.Close() })
			_ = p.Release(h)
		},
		"loop that has released its object": func(p *tracked, _ pool.Handle) {
			for h := range p.All() {
				_ = p.Release(h)
				p.Close()
			}
		},
	} {
		for _, unpooled := range []bool{false, true} {
			p := newTracked(t, pool.Options{Unpooled: unpooled})
			closing(p, p.HandleAt(0))
			want(t, "closed from a "+name, p.calls["close"], 1)
			p.Close()
			want(t, "closed again", p.calls["close"], 1)
		}
	}

	closed := 0
	lifecycle := pool.Lifecycle[thing]{New: func() (*thing, error) { return nil, errors.New("broken") }, Close: func() { closed++ }}
	for n, size := range []int{-1, 1} {
		_, err := pool.NewWith(lifecycle, pool.Options{Size: size})
		want(t, "failed and closed", err != nil && closed == n+1, true)
	}
}

func TestAConstructorThatClosesThePoolLeavesNoObject(t *testing.T) {
	for _, unpooled := range []bool{false, true} {
		var p *pool.Pool[thing]
		destroyed := 0
		p = must(pool.NewWith(pool.Lifecycle[thing]{
			New:     func() (*thing, error) { p.Close(); return new(thing), nil },
			Destroy: func(*thing) { destroyed++ },
		}, pool.Options{Unpooled: unpooled}))
		_, _, err := p.Spawn()
		wantError(t, err, pool.ErrClosed)
		want(t, "destroyed, left", [2]int{destroyed, p.Stats().Total}, [2]int{1, 0})
	}
}
