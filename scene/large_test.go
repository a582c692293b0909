package scene_test

import (
	"bytes"
	"runtime"
	"slices"
	"testing"
	"time"
	"weak"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// confetti returns small squares in one plane, so that where they overlap their order shows.
// The first half lie in view, and the rest spread beyond it.
func confetti(n int) []scene.Entity {
	all := scattered(n)
	for i := range all {
		e, spread := &all[i], float32(0.7)
		if i > n/2 {
			spread = 1.5
		}
		e.Pose = scene.At(e.Position.X*spread, e.Position.Y*spread, 0)
		e.Scale = math32.Vector3{X: 0.04, Y: 0.04, Z: 0.04}
	}
	return all
}

func TestALargePoolLooksLikeManySmallOnesOnAnyNumberOfThreads(t *testing.T) {
	for _, c := range []struct {
		name  string
		kind  kind
		n     int
		blend float32
	}{
		{"nodes", kinds[0], 30_000, 1}, {"nodes between steps", kinds[0], 30_000, 0.5},
		{"entities between steps", kinds[2], 30_000, 0.5}, {"entities", kinds[2], 90_000, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, flake, objects := newStudio(t), modelOf(square(0, model.Material{Color: white})), confetti(c.n)
			build := func(size int) (pools []subject) {
				for part := range slices.Chunk(objects, size) {
					p := s.add(c.kind, flake, len(part))
					handles := make([]pool.Handle, len(part))
					for i, e := range part {
						handles[i] = p.put(e)
					}
					p.Remember()
					p.SetBlend(c.blend)
					for i, h := range handles {
						if p.move(h, *part[i].Position.Clone().MultiplyScalar(0.9)); i%10_000 < 2_000 && i%4 == 0 {
							check(t, p.release(h))
						}
					}
					pools = append(pools, p)
				}
				return pools
			}
			small := build(10_000)
			s.render(s.renderer.Render)
			wanted := window.Capture()
			want(t, "a full picture", covered(wanted) > side*side/2, true)
			for _, p := range small {
				p.Close()
			}

			large := build(c.n)[0]
			for _, threads := range []int{1, 2, 5} {
				large.SetThreads(threads)
				s.render(s.renderer.Render)
				want(t, "the same pixels", bytes.Equal(window.Capture().Pix, wanted.Pix), true)
				want(t, "some are culled", large.drawn() < large.Stats().Active*9/10, true)
			}
		})
	}
}

func TestParallelVisitsEachEntityOnceAndCloseEndsItsThreads(t *testing.T) {
	s, before := newStudio(t), runtime.NumGoroutine()
	p := must(scene.NewEntityPool(cube(), pool.Options{Size: 20_000}))
	p.SetThreads(5)
	s.root.Add(p)
	rise := func(span pool.Span) {
		for i := range p.Rows(span) {
			p.Rows(span)[i].Position.Y++
		}
	}
	frame := func(spawns int) {
		for range spawns {
			_, _, _ = p.Spawn(scene.At(0, 1000, 0))
		}
		p.Remember()
		p.Parallel(rise)
		s.render(s.renderer.Render)
	}
	frame(0)
	frame(1)
	want(t, "allocations while it fills", allocs.Count(func() {
		p.ReleaseAll()
		for range 10 {
			frame(1999)
		}
	}), 0)

	k := 0
	for _, e := range p.All() {
		want(t, "height", e.Position.Y, float32(1010-k/1999))
		k++
	}
	want(t, "entities", k, 19_990)

	p.Close()
	wantGoroutines(t, before)
	runtime.KeepAlive(p)
}

func TestALargePoolThatIsNeverClosedIsGarbageWithItsThreads(t *testing.T) {
	before := runtime.NumGoroutine()
	p := must(scene.NewEntityPool(cube(), pool.Options{Size: 20_000}))
	p.SetThreads(5)
	for range 20_000 {
		_, _, _ = p.Spawn(scene.Pose{})
	}
	p.Remember()
	want(t, "it has threads", runtime.NumGoroutine() > before, true)
	dropped := weak.Make(p)
	wantGoroutines(t, before)
	want(t, "collected", dropped.Value() == nil, true)
}

// counting is a job system of the user's.
type counting struct {
	workers.Serial
	loops int
}

func (c *counting) Run(n, grain int, job workers.Job) {
	c.loops++
	c.Serial.Run(n, grain, job)
}

func TestPoolsShareOneSetOfThreadsOrTheUsers(t *testing.T) {
	cache, before := scene.NewCache(), runtime.NumGoroutine()
	var pools []*scene.EntityPool
	for k := range 10 {
		p := must(scene.NewEntityPool(must(cache.Load([]string{"cube", "sphere"}[k%2])), pool.Options{Size: 5000}))
		p.SetThreads(5)
		for range 5000 {
			_, _, _ = p.Spawn(scene.Pose{})
		}
		p.Remember()
		pools = append(pools, p)
	}
	wantGoroutines(t, before+4)

	func() {
		defer func() { want(t, "the panic of a visit", recover(), "last") }()
		pools[0].Parallel(func(s pool.Span) {
			if s.To == 5000 {
				panic("last")
			}
		})
	}()
	own := new(counting)
	pools[0].SetWorkers(own)
	pools[0].Remember()
	want(t, "loops", own.loops, 1)
	for _, p := range pools {
		p.Close()
	}
	wantGoroutines(t, before)
	runtime.KeepAlive(cache)
}

func wantGoroutines(t *testing.T, n int) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Second); runtime.NumGoroutine() > n; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines, and %d before the pool", runtime.NumGoroutine(), n)
		}
	}
}
