package pool_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
)

var seeds = flag.Int("seeds", 6, "random demands to compare Recommended on")

const frame = (time.Second + 59) / 60

// A request is a spawn that a game asks for, and how many frames that life should last.
type request struct{ frame, frames int }

// An ending is a way in which a game ends lives. start is called for each life that it is granted.
type ending struct {
	name  string
	start func(g *game, h pool.Handle, frames int)
	known bool // the pool can tell how long even a recycled life would have lasted
}

type game struct {
	*pool.Pool[int] // of the frame in which each life should end
	owners          *pool.Pool[int]
	frame           int
	releases        map[int][]pool.Handle
}

func endings() []ending {
	release := func(g *game, h pool.Handle, frames int) {
		g.releases[g.frame+frames] = append(g.releases[g.frame+frames], h)
	}
	return []ending{
		{"Lifetime", func(*game, pool.Handle, int) {}, true},
		{"ReleaseAfter", func(g *game, h pool.Handle, frames int) { _ = g.ReleaseAfter(h, time.Duration(frames)*frame) }, true},
		{"Release", release, true},
		{"owner", func(g *game, h pool.Handle, frames int) {
			owner, _, _ := g.owners.Spawn()
			_, _ = pool.Own(owner, h), g.owners.ReleaseAfter(owner, time.Duration(frames)*frame)
		}, true},
		{"ReleaseWhen", func(g *game, h pool.Handle, _ int) {
			_ = g.ReleaseWhen(h, func(_ pool.Handle, end *int) bool { return g.frame >= *end })
		}, false},
		{"task", func(g *game, h pool.Handle, _ int) {
			_ = g.Every(h, func(h pool.Handle, end *int, _ float32) bool { return g.frame < *end || g.Release(h) != nil })
		}, false},
		{"ReleaseWhen before a distant ReleaseAfter", func(g *game, h pool.Handle, _ int) {
			_ = g.ReleaseAfter(h, 8*time.Second)
			_ = g.ReleaseWhen(h, func(_ pool.Handle, end *int) bool { return g.frame >= *end })
		}, false},
	}
}

// play runs the requests, which are in order, against a pool.
func (e ending) play(opts pool.Options, requests []request) pool.Stats {
	if e.name == "Lifetime" {
		opts.Lifetime = time.Duration(requests[0].frames) * frame
	}
	g := &game{Pool: must(pool.New[int](opts)), owners: must(pool.New[int](pool.Options{})), releases: map[int][]pool.Handle{}}
	for ; len(requests) > 0; g.frame++ {
		g.Update(frame)
		g.owners.Update(frame)
		for _, h := range g.releases[g.frame] {
			_ = g.Release(h)
		}
		for ; len(requests) > 0 && requests[0].frame == g.frame; requests = requests[1:] {
			if h, end, err := g.Spawn(); err == nil {
				*end = g.frame + requests[0].frames
				e.start(g, h, requests[0].frames)
			}
		}
	}
	return g.Stats()
}

func limits(size int) map[string]pool.Options {
	return map[string]pool.Options{
		"refuse": {Size: size, WhenEmpty: pool.Refuse}, "recycle": recycling(size), "max": {Max: size},
	}
}

func near(t *testing.T, what string, got int, want, under, over float64) {
	t.Helper()
	if ratio := float64(got) / want; ratio < 1-under || ratio > 1+over {
		t.Errorf("%s: recommended %d, want about %.0f", what, got, want)
	}
}

func TestABurstOnTopOfATrickleIsRecommendedFor(t *testing.T) {
	var requests []request
	for f := range 150 * 60 {
		if f%6 == 0 {
			requests = append(requests, request{f, 120})
		}
		for n := 0; f%3600 == 1800 && n < 500; n++ {
			requests = append(requests, request{f, 120})
		}
	}
	for _, e := range endings() {
		want(t, "with no limit", e.play(pool.Options{}, requests).Recommended, 572)
		for limit, opts := range limits(100) {
			near(t, e.name+", "+limit, e.play(opts, requests).Recommended, 572, 0.01, 0.02)
		}
	}
}

// randomDemand returns a minute of steady, swelling or stepping demand, often with bursts.
func randomDemand(r *rand.Rand, equalLives bool) (requests []request) {
	life := 10 + r.IntN(200)
	spread := []func() int{
		func() int { return life },
		func() int { return 1 + life/2 + r.IntN(life) },
		func() int { return 1 + min(int(r.ExpFloat64()*float64(life)/2), 400) },
	}
	frames := spread[r.IntN(len(spread))]
	if equalLives {
		frames = spread[0]
	}
	base, period := (100+300*r.Float64())/float64(life), 300+r.IntN(1500)
	rate := []func(f int) float64{
		func(int) float64 { return base },
		func(f int) float64 { return base * (1 - math.Cos(2*math.Pi*float64(f)/float64(period))) },
		func(f int) float64 { return base * float64(1+f/period%2*5) },
	}[r.IntN(3)]
	bursts, burstEnd, burstRate := r.IntN(3) > 0, 0, 0.0
	for f := range 3600 {
		if bursts && r.IntN(900) == 0 {
			length := 1 + r.IntN(2)*r.IntN(120)
			burstEnd, burstRate = f+length, (200+2000*r.Float64())/float64(length)
		}
		mean := rate(f)
		if f < burstEnd {
			mean += burstRate
		}
		for mean -= r.ExpFloat64(); mean > 0; mean -= r.ExpFloat64() {
			requests = append(requests, request{f, frames()})
		}
	}
	return requests
}

func TestRecommendedIsThePeakOfAPoolWithNoLimitAndATenth(t *testing.T) {
	for seed := range uint64(*seeds) {
		for _, e := range endings() {
			r := rand.New(rand.NewPCG(seed, 1))
			requests := randomDemand(r, e.name == "Lifetime")
			truth := e.play(pool.Options{}, requests)
			size := int(float64(truth.Peak) * (0.1 + 0.85*r.Float64()))
			for limit, opts := range limits(size) {
				got := e.play(opts, requests)
				what := fmt.Sprintf("seed %d, %s, %s at %d", seed, e.name, limit, size)
				switch {
				case e.known || got.Recycled < got.Spawned/2:
					near(t, what, got.Recommended, float64(truth.Recommended), 0.1, 0.2)
				case got.Recycled+got.Active < got.Spawned: // the longer lives may never have been seen to end
					near(t, what, got.Recommended, float64(truth.Recommended), 0.1, 0.8)
				case got.Recommended < got.Peak: // no life was seen to end, so none has a length
					t.Errorf("%s: %+v", what, got)
				}
			}
		}
	}
}

func TestRecommendedWhereLivesEndInOtherWays(t *testing.T) {
	spawn := func(p *pool.Pool[int], n int) (granted []pool.Handle) {
		for range n {
			if h, _, err := p.Spawn(); err == nil {
				granted = append(granted, h)
			}
		}
		return granted
	}
	release := func(p *pool.Pool[int], lives []pool.Handle) {
		for _, h := range lives {
			if h.Alive() {
				_ = p.Release(h)
			}
		}
	}
	waves := func(end func(*pool.Pool[int])) func(*pool.Pool[int]) {
		return func(p *pool.Pool[int]) {
			for f := range 3600 {
				if p.Update(frame); f%500 == 0 {
					end(p)
				}
				spawn(p, 1)
			}
		}
	}
	for name, play := range map[string]func(*pool.Pool[int]){
		"waves that end in ReleaseAll": waves((*pool.Pool[int]).ReleaseAll),
		"waves that end in a loop": waves(func(p *pool.Pool[int]) {
			for h := range p.All() {
				_ = p.Release(h)
			}
		}),
		"never updated": func(p *pool.Pool[int]) {
			for range 50 {
				release(p, spawn(p, 300))
			}
		},
		"several lives in one frame": func(p *pool.Pool[int]) {
			for f := range 500 {
				if release(p, spawn(p, 300)); f%10 == 0 {
					p.Update(frame)
				}
			}
		},
		"lasting objects beside short bursts": func(p *pool.Pool[int]) {
			spawn(p, 90)
			granted := map[int][]pool.Handle{}
			for f := range 3600 {
				p.Update(frame)
				if release(p, granted[f-30]); f%300 < 10 {
					granted[f] = spawn(p, 50)
				}
			}
		},
	} {
		unlimited := must(pool.New[int](pool.Options{}))
		play(unlimited)
		for limit, opts := range limits(100) {
			p := must(pool.New[int](opts))
			play(p)
			near(t, name+", "+limit, p.Stats().Recommended, float64(unlimited.Stats().Recommended), 0.15, 0.15)
		}
	}
}

func TestAPoolThatOnlyRecyclesIsRecommendedItsSizeEvenAfterItIsEmptied(t *testing.T) {
	var r pool.Registry
	p := must(pool.New[int](recycling(150)))
	check(t, r.Add("cubes", p))
	for _, empty := range []func(){r.ReleaseAll, p.ReleaseAll, r.ReleaseAll, r.Close} {
		for range 1000 {
			p.Update(frame)
			spawn(t, p)
		}
		empty()
		want(t, "recommended", p.Stats().Recommended, 150)
	}
}

func TestAShortPoolAllocatesNothingToRecommend(t *testing.T) {
	for limit, opts := range limits(100) {
		p := must(pool.New[int](opts))
		check(t, p.Prewarm(100))
		h, _ := spawn(t, p)
		check(t, p.ReleaseAfter(h, time.Second))
		if n := allocs.Count(func() {
			for f := range 2000 {
				for range f % 7 {
					h, _, _ := p.Spawn()
					_ = p.ReleaseAfter(h, time.Duration(f%200)*frame)
				}
				p.Update(frame)
				_ = p.Stats()
			}
		}); n != 0 || p.Stats().Recommended <= 110 {
			t.Errorf("%s: %d allocations, and %+v", limit, n, p.Stats())
		}
	}
}

func TestResetStatsForgetsAShortage(t *testing.T) {
	everyKind(t, pool.Options{Size: 10, WhenEmpty: pool.Refuse, Lifetime: 5 * step}, func(t *testing.T, p *pool.Pool[thing]) {
		var r pool.Registry
		check(t, r.Add("things", p))
		refused := 0
		p.OnPressure(func(news pool.Pressure) { refused += news.Refused })
		run := func(each int) {
			for range 20 {
				p.Update(step)
				for range each {
					_, _, _ = p.Spawn()
				}
			}
		}
		run(100)
		want(t, "recommended", p.Stats().Recommended, 550)
		before := p.Stats().Refused
		p.ReleaseAll()
		r.ResetStats()
		run(1)
		s := p.Stats()
		want(t, "after", [4]int{s.Spawned, s.Refused, s.Peak, s.Recommended}, [4]int{20, 0, 5, 6})
		p.Update(time.Second)
		want(t, "refusals reported", refused, before)
		p.ResetStats()
		run(4)
		near(t, "short again", p.Stats().Recommended, 22, 0.05, 0.05)
	})
}
