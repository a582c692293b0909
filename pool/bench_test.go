package pool_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/respawn/respawn/pool"
)

type bullet struct {
	position, velocity [3]float32
	damage             int
}

// BenchmarkCycle releases the oldest of 10,000 live objects and spawns one, which starts out zero.
func BenchmarkCycle(b *testing.B) {
	const live = 10_000
	b.Run("impl=pool", func(b *testing.B) {
		p := must(pool.New[bullet](pool.Options{Size: live}))
		held := make([]pool.Handle, live)
		for i := range held {
			held[i], _, _ = p.Spawn()
		}
		oldest := 0
		for b.Loop() {
			if err := p.Release(held[oldest]); err != nil {
				b.Fatal(err)
			}
			h, obj, err := p.Spawn()
			if err != nil {
				b.Fatal(err)
			}
			obj.damage = oldest
			held[oldest] = h
			if oldest++; oldest == live {
				oldest = 0
			}
		}
	})
	b.Run("impl=sync.Pool", func(b *testing.B) {
		p := sync.Pool{New: func() any { return new(bullet) }}
		held := make([]*bullet, live)
		for i := range held {
			held[i] = p.Get().(*bullet)
		}
		oldest := 0
		for b.Loop() {
			p.Put(held[oldest])
			obj := p.Get().(*bullet)
			*obj = bullet{}
			obj.damage = oldest
			held[oldest] = obj
			if oldest++; oldest == live {
				oldest = 0
			}
		}
	})
}

func BenchmarkReleaseAll(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprintf("n=%d", n), func(b *testing.B) {
			p := must(pool.New[bullet](pool.Options{Size: n}))
			for b.Loop() {
				b.StopTimer()
				for range n {
					_, _, _ = p.Spawn()
				}
				b.StartTimer()
				p.ReleaseAll()
			}
		})
	}
}

// BenchmarkUpdate steps 100,000 objects that have a task and a timer each, and replaces 1 in 150.
func BenchmarkUpdate(b *testing.B) {
	const n = 100_000
	p := must(pool.New[bullet](pool.Options{Size: n, WhenEmpty: pool.RecycleOldest}))
	fly := func(_ pool.Handle, obj *bullet, dt float32) bool {
		obj.position[0] += obj.velocity[0] * dt
		return true
	}
	step := func() {
		for range n / 150 {
			h, _, _ := p.Spawn()
			_ = p.Every(h, fly)
			_ = p.ReleaseAfter(h, 2500*time.Millisecond)
		}
		p.Update(time.Second / 60)
	}
	for range 300 {
		step()
	}
	for b.Loop() {
		step()
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// BenchmarkRecycle spawns into a full pool that places each object, as a fountain does.
func BenchmarkRecycle(b *testing.B) {
	p := must(pool.NewWith(pool.Lifecycle[bullet]{Reset: func(obj *bullet) { *obj = bullet{damage: 1} }}, recycling(10_000)))
	for n := 0; b.Loop(); n++ {
		if _, _, err := p.SpawnWith(func(_ pool.Handle, obj *bullet) { obj.position[0] = 1 }); err != nil {
			b.Fatal(err)
		}
		if n%64 == 0 {
			p.Update(time.Second / 60)
		}
	}
}

// BenchmarkStats asks a pool that is too small for its stats.
func BenchmarkStats(b *testing.B) {
	p := must(pool.New[bullet](recycling(10_000)))
	for n := range 100_000 {
		h, _, _ := p.Spawn()
		if _ = p.ReleaseAfter(h, time.Duration(n%4000)*time.Millisecond); n%200 == 0 {
			p.Update(time.Second / 60)
		}
	}
	for b.Loop() {
		p.Stats()
	}
}
