package pool_test

import (
	"testing"

	"github.com/respawn/respawn/pool"
)

// everyUse runs a test for each way in which a pool hands the object of h to code.
func everyUse(t *testing.T, opts pool.Options, test func(t *testing.T, p *pool.Pool[thing], use func(h pool.Handle, code func(*thing)))) {
	for name, use := range map[string]func(*pool.Pool[thing], pool.Handle, func(*thing)){
		"task": func(p *pool.Pool[thing], h pool.Handle, code func(*thing)) {
			_ = p.Every(h, func(_ pool.Handle, obj *thing, _ float32) bool { code(obj); return false })
			p.Update(step)
		},
		"timer": func(p *pool.Pool[thing], h pool.Handle, code func(*thing)) {
			_ = p.After(h, 0, func(_ pool.Handle, obj *thing) { code(obj) })
			p.Update(step)
		},
		"test": func(p *pool.Pool[thing], h pool.Handle, code func(*thing)) {
			_ = p.ReleaseWhen(h, func(_ pool.Handle, obj *thing) bool { code(obj); return false })
			p.Update(step)
		},
		"loop": func(p *pool.Pool[thing], h pool.Handle, code func(*thing)) {
			for visited, obj := range p.All() {
				if visited == h {
					code(obj)
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			everyKind(t, opts, func(t *testing.T, p *pool.Pool[thing]) {
				ran := false
				test(t, p, func(h pool.Handle, code func(*thing)) {
					use(p, h, func(obj *thing) { ran = true; code(obj) })
				})
				s := p.Stats()
				want(t, "ran", ran, true)
				want(t, "live and free", s.Active+s.Free, s.Total)
			})
		})
	}
}

func TestAnObjectInUseAndItsOwnersAreNotRecycled(t *testing.T) {
	everyUse(t, recycling(3), func(t *testing.T, p *pool.Pool[thing], use func(pool.Handle, func(*thing))) {
		owner, _ := spawn(t, p)
		user, _ := spawn(t, p)
		other, _ := spawn(t, p)
		between, _ := spawn(t, must(pool.New[int](pool.Options{})))
		check(t, pool.Own(owner, between))
		check(t, pool.Own(between, user))
		use(user, func(obj *thing) {
			_, child := spawn(t, p)
			obj.id = 7
			want(t, "the new object", *child, thing{})
		})
		want(t, "alive", [3]bool{owner.Alive(), user.Alive(), other.Alive()}, [3]bool{true, true, false})
		spawn(t, p)
		want(t, "the owner, afterwards", owner.Alive(), false)
	})
}

func TestAPoolOfOneRefusesWhileItsObjectIsInUse(t *testing.T) {
	everyUse(t, recycling(1), func(t *testing.T, p *pool.Pool[thing], use func(pool.Handle, func(*thing))) {
		h, _ := spawn(t, p)
		use(h, func(*thing) {
			_, _, err := p.Spawn()
			wantError(t, err, pool.ErrExhausted)
			check(t, p.Release(h))
			spawn(t, p) // there is no other memory to give it
		})
	})
}

func TestAnObjectThatReleasesItselfKeepsItsMemoryUntilItsCodeReturns(t *testing.T) {
	for _, opts := range []pool.Options{{Size: 2}, recycling(2)} {
		everyUse(t, opts, func(t *testing.T, p *pool.Pool[thing], use func(pool.Handle, func(*thing))) {
			h, obj := spawn(t, p)
			obj.id = 7
			spawn(t, p)
			use(h, func(obj *thing) {
				check(t, p.Release(h))
				_, child := spawn(t, p)
				child.id++
				want(t, "the released object", obj.id, 7)
			})
			next, _ := spawn(t, p)
			want(t, "slot of the next spawn", next.Slot(), h.Slot())
		})
	}
}

func TestAnObjectWhoseOwnerIsRecycledKeepsItsMemoryEvenInAFullPool(t *testing.T) {
	everyUse(t, pool.Options{Size: 1, WhenEmpty: pool.Refuse}, func(t *testing.T, p *pool.Pool[thing], use func(pool.Handle, func(*thing))) {
		owners := must(pool.New[thing](recycling(1)))
		owner, _ := spawn(t, owners)
		h, _ := spawn(t, p)
		check(t, pool.Own(owner, h))
		use(h, func(*thing) {
			spawn(t, owners)
			_, _, err := p.Spawn()
			wantError(t, err, pool.ErrExhausted)
		})
		spawn(t, p)
	})
}

func TestAPanicFreesTheObjectThatWasInUse(t *testing.T) {
	everyUse(t, pool.Options{Size: 1}, func(t *testing.T, p *pool.Pool[thing], use func(pool.Handle, func(*thing))) {
		h, _ := spawn(t, p)
		panics(t, func() {
			use(h, func(*thing) {
				check(t, p.Release(h))
				panic("broken")
			})
		})
	})
}

func TestADespawnHookThatSpawnsRecyclesOneObjectASpawn(t *testing.T) {
	everyKind(t, recycling(150), func(t *testing.T, p *pool.Pool[thing]) {
		var last pool.Handle
		for range 150 {
			last, _ = spawn(t, p)
		}
		p.OnDespawn(func(pool.Handle, *thing) {
			_, _, _ = p.Spawn()
			_, _, _ = p.Spawn()
		})
		check(t, p.Release(last))
		want(t, "recycled by a release", p.Stats().Recycled, 2)
		spawn(t, p)
		spawn(t, p)
		want(t, "and by a spawn into the full pool", p.Stats().Recycled, 3)
	})
}

func TestAReasonIsKnownOnlyDuringTheExit(t *testing.T) {
	p := must(pool.New[thing](pool.Options{}))
	coins := must(pool.New[thing](pool.Options{}))
	var reasons []pool.Reason
	note := func(h pool.Handle, _ *thing) { reasons = append(reasons, h.Reason()) }
	p.OnDespawn(note)
	coins.OnDespawn(note)
	h, _ := spawn(t, p)
	coin, _ := spawn(t, coins)
	check(t, pool.Own(h, coin))
	note(h, nil)
	p.Close()
	note(h, nil)
	note(pool.Handle{}, nil)
	want(t, "reasons", [5]pool.Reason(reasons), [5]pool.Reason{0, pool.Closed, pool.Closed, 0, 0})
}
