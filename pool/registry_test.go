package pool_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/respawn/respawn/pool"
)

func TestEmptyingARegistryLeavesNothingThatHooksSpawnAndNoTraceInTheStats(t *testing.T) {
	for reason, empty := range map[pool.Reason]func(*pool.Registry){pool.Cleared: (*pool.Registry).ReleaseAll, pool.Closed: (*pool.Registry).Close} {
		for _, opts := range []pool.Options{{Size: 20}, recycling(20), recycling(8)} {
			var r pool.Registry
			opts.Lifetime = 10 * step
			explosions, smoke, enemies := must(pool.New[thing](opts)), must(pool.New[thing](opts)), must(pool.New[thing](pool.Options{}))
			check(t, errors.Join(r.Add("explosions", explosions), r.Add("enemies", enemies), r.Add("smoke", smoke)))
			for range 3000 {
				spawn(t, enemies)
			}
			for range 100 {
				r.Update(step)
				spawn(t, explosions)
				spawn(t, smoke)
			}
			for from, into := range map[*pool.Pool[thing]]*pool.Pool[thing]{enemies: explosions, explosions: smoke} {
				from.OnDespawn(func(h pool.Handle, _ *thing) {
					want(t, "reason", h.Reason(), reason)
					spawn(t, into)
				})
			}
			demand := func(s pool.Stats) [6]int {
				return [6]int{s.Recommended, s.Peak, s.Slots, s.Grown, s.Recycled, s.Refused}
			}
			before := [2][6]int{demand(explosions.Stats()), demand(smoke.Stats())}
			empty(&r)
			want(t, "live", enemies.Len()+explosions.Len()+smoke.Len(), 0)
			want(t, "explosions", explosions.Stats().Spawned, 3100)
			want(t, "demand", [2][6]int{demand(explosions.Stats()), demand(smoke.Stats())}, before)
		}
	}
}

// opaque is a Managed that does not let a registry see its pool, and cannot be compared.
type opaque struct {
	pool.Managed
	_ []int
}

func TestEmptyingARegistryEndsAlthoughEveryLifeSpawnsMore(t *testing.T) {
	everyKind(t, pool.Options{}, func(t *testing.T, p *pool.Pool[thing]) {
		var r pool.Registry
		hidden := must(pool.New[thing](pool.Options{}))
		check(t, errors.Join(r.Add("hidden", opaque{Managed: hidden}), r.Add("things", p)))
		check(t, r.Add("more", opaque{Managed: must(pool.New[int](pool.Options{}))}))
		p.OnDespawn(func(pool.Handle, *thing) {
			_, _, _ = p.Spawn()
			_, _, _ = p.Spawn()
			spawn(t, hidden)
			r.ReleaseAll()
		})
		for range 100 {
			spawn(t, p)
		}
		r.ReleaseAll()
		want(t, "live", p.Len()+hidden.Len(), 0)
		want(t, "lives, in five generations", p.Stats().Spawned, 100*31)
		spawn(t, p)
	})
}

func TestARegistryKnowsAPoolInsideAnOuterType(t *testing.T) {
	var r pool.Registry
	flat := must(pool.NewFlat[thing](pool.Options{}))
	check(t, r.Add("outer", flat))
	for _, again := range []pool.Managed{flat.Pool, struct{ *pool.Flat[thing] }{flat}} {
		if err := r.Add("again", again); err == nil || !strings.Contains(err.Error(), `"outer"`) {
			t.Errorf("%T: got %v, want an error that names the first", again, err)
		}
	}
}
