package pool_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
)

func TestASwitchedPoolIsLikeOneThatWasMadeUnpooled(t *testing.T) {
	var destroyed int
	build, destroy := func() (*thing, error) { return &thing{id: 7}, nil }, func(*thing) { destroyed++ }
	with := func(l pool.Lifecycle[thing]) func(pool.Options) (*pool.Pool[thing], error) {
		return func(opts pool.Options) (*pool.Pool[thing], error) { return pool.NewWith(l, opts) }
	}
	for name, create := range map[string]func(pool.Options) (*pool.Pool[thing], error){
		"values":      pool.New[thing],
		"constructor": with(pool.Lifecycle[thing]{New: build, Destroy: destroy}),
		"reset":       with(pool.Lifecycle[thing]{New: build, Reset: func(obj *thing) { obj.id = 3 }, Destroy: destroy}),
		"rows":        with(pool.Lifecycle[thing]{Destroy: destroy}),
	} {
		for _, order := range []pool.Order{pool.FIFO, pool.LIFO} {
			play := func(p *pool.Pool[thing]) string {
				var seen int
				destroyed = 0
				allocated := allocs.Count(func() {
					for range 1000 {
						h, obj, _ := p.Spawn()
						seen, obj.id = seen*31+h.Slot()+obj.id, 99
						p.Update(step)
					}
				})
				return fmt.Sprintf("%+v %+v %d %d %d", p.Stats(), p.Slot(299), seen, destroyed, allocated/100)
			}
			opts := pool.Options{Size: 300, Order: order, Lifetime: 40 * step}
			var r pool.Registry
			early, late := must(create(opts)), must(create(opts))
			check(t, r.Add("early", early))
			want(t, "still pooled", len(r.Unpool()), 0)
			check(t, r.Add("late", late))
			want(t, "options", late.Options(), opts)
			opts.Unpooled = true
			made := play(must(create(opts)))
			want(t, name+", added before", play(early), made)
			want(t, name+", added after", play(late), made)
		}
	}
}

func TestUnpoolDestroysEachObjectOnceAndLetsLiveOnesFinish(t *testing.T) {
	var p *pool.Pool[thing]
	built, destroyed := 0, map[*thing]int{}
	p = must(pool.NewWith(pool.Lifecycle[thing]{
		New: func() (*thing, error) { built++; return new(thing), nil },
		Destroy: func(obj *thing) {
			if destroyed[obj]++; len(destroyed) == 2 {
				spawn(t, p)
			}
		},
	}, pool.Options{Size: 5}))
	h, obj := spawn(t, p)
	check(t, p.Every(h, func(pool.Handle, *thing, float32) bool { check(t, p.Unpool()); return true }))
	p.Update(step)
	want(t, "the live object", p.Get(h), obj)
	want(t, "destroyed", len(destroyed), 4)
	p.Close()
	want(t, "built and destroyed", [2]int{built, len(destroyed)}, [2]int{6, 6})
	for _, times := range destroyed {
		want(t, "times destroyed", times, 1)
	}
}

func TestARegistrySaysWhichPoolsItCouldNotUnpool(t *testing.T) {
	var r pool.Registry
	flat := must(pool.NewFlat[thing](pool.Options{Size: 4}))
	check(t, errors.Join(
		r.Add("flat", flat), r.Add("values", must(pool.New[thing](pool.Options{}))),
		r.Add("inside a flat one", must(pool.NewFlat[thing](pool.Options{})).Pool),
		r.Add("opaque", opaque{Managed: must(pool.New[thing](pool.Options{}))}),
	))
	if got := r.Unpool(); !slices.Equal(got, []string{"flat", "inside a flat one", "opaque"}) {
		t.Error(got)
	}
	want(t, "free rows", flat.Stats().Free, 4)
}
