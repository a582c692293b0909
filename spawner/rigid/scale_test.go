package rigid_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

// field spawns n copies of a body on a square, far from the origin.
func field(tb testing.TB, w *rigid.World, b rigid.Body, n int) (handles []pool.Handle) {
	for i := range n {
		b.Position = v(100+2*float32(i%300), 0.5, 2*float32(i/300))
		handles = append(handles, spawn(tb, w, b))
	}
	return handles
}

func TestNoSpawnPaysForMuchGrowth(t *testing.T) {
	w, b := earth(t), at(cube(t, 1), 0, 0, 0)
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	for batch := range 900 {
		before := stats.TotalAlloc
		field(t, w, b, 100)
		if runtime.ReadMemStats(&stats); stats.TotalAlloc-before > 6<<20 {
			t.Fatalf("100 spawns at %d bodies allocated %d MB", 100*batch, (stats.TotalAlloc-before)>>20)
		}
	}
}

func TestDistantStaticsAndSleepersChangeNothing(t *testing.T) {
	rain := func(others int) (states []rigid.State) {
		h := newHeap(t, cube(t, 1), 300, 1)
		field(t, h.World, obstacle(cube(t, 0.2), 0, 0, 0), others)
		run(h.World, 60)
		sleeper := at(ball(t, 0.5), 0, 0.5, 0)
		for i := range others {
			sleeper.Position.X = -100 - 2*float32(i)
			spawn(t, h.World, sleeper)
		}
		settle(t, h.World)
		if h.run(600); h.Stats().Awake > 300 {
			t.Errorf("%+v", h.Stats())
		}
		for _, handle := range h.handles {
			states = append(states, state(t, h.World, handle))
		}
		return states
	}
	alone := rain(0)
	for i, s := range rain(1000) {
		if s != alone[i] {
			t.Fatalf("body %d is %+v, want %+v", i, s, alone[i])
		}
	}
}

// BenchmarkBeside times a step of 100 falling bodies, beside 50,000 that do not move.
func BenchmarkBeside(b *testing.B) {
	for _, others := range []string{"nothing", "statics", "sleepers"} {
		b.Run(others, func(b *testing.B) {
			w, body := earth(b), at(cube(b, 1), 0, 0, 0)
			if body.Static = others == "statics"; others != "nothing" {
				field(b, w, body, 50_000)
			}
			stepsToSleep(w, 100)
			var falling []pool.Handle
			for range 100 {
				falling = append(falling, spawn(b, w, at(body.Shape, 0, 0, 0)))
			}
			for step := 0; b.Loop(); step++ {
				for i := 0; i < len(falling) && step%200 == 0; i++ {
					check(b, w.SetPose(falling[i], v(0, 100, 2*float32(i)), upright))
					check(b, w.SetVelocity(falling[i], v(0, 0, 0), v(0, 0, 0)))
				}
				w.Step()
			}
		})
	}
}

// BenchmarkGrowth reports the longest spawn on the way from an empty world to 200,000 bodies.
func BenchmarkGrowth(b *testing.B) {
	for _, static := range []bool{false, true} {
		b.Run(fmt.Sprint("static=", static), func(b *testing.B) {
			var longest time.Duration
			for b.Loop() {
				w, body := earth(b), at(cube(b, 1), 0, 0, 0)
				for i := range 200_000 {
					body.Static, body.Position = static, v(2*float32(i%500), 1, 2*float32(i/500))
					start := time.Now()
					spawn(b, w, body)
					longest = max(longest, time.Since(start))
				}
				w.Close()
			}
			b.ReportMetric(longest.Seconds()*1e3, "ms-longest")
		})
	}
}

// BenchmarkChunk times the release of one static body among 50,000 and the spawning of another.
func BenchmarkChunk(b *testing.B) {
	w, body := earth(b), obstacle(cube(b, 1), 0, 0.5, 0)
	handles := field(b, w, body, 50_000)
	for i := 0; b.Loop(); i++ {
		h := &handles[i%len(handles)]
		body.Position = state(b, w, *h).Position
		check(b, w.Release(*h))
		*h = spawn(b, w, body)
	}
}

// BenchmarkHills times a step of 1,000 cubes that tumble on the plane, and on 115,200 triangles.
func BenchmarkHills(b *testing.B) {
	hills := terrain(240, 240, func(x, z float32) float32 { return 0.5 * math32.Sin(x/2) * math32.Sin(z/3) }).shape(b)
	for _, ground := range []string{"plane", "mesh"} {
		b.Run(ground, func(b *testing.B) {
			rng, w, shape := seeded(1), newWorld(b, rigid.Options{Size: 1001, NoGround: ground == "mesh"}), cube(b, 0.5)
			if ground == "mesh" {
				spawn(b, w, obstacle(hills, 0, 0, 0))
			}
			var handles [1000]pool.Handle
			for step := 0; b.Loop(); step++ {
				for i := range 5 {
					h := &handles[(5*step+i)%len(handles)]
					_ = w.Release(*h) // none at first
					body := at(shape, 60*rng.Float32(), 5, 60*rng.Float32())
					body.Spin = scaled(direction(rng), 2)
					*h = spawn(b, w, body)
				}
				w.Step()
			}
		})
	}
}

// BenchmarkQueries times queries in a heap of 10,000 cubes.
func BenchmarkQueries(b *testing.B) {
	rng, h := seeded(1), newHeap(b, cube(b, 1), 10_000, 0)
	h.run(600)
	found := make([]pool.Handle, 0, 1000)
	for _, c := range []struct {
		name string
		ask  func(p math32.Vector3)
	}{
		{"ray", func(p math32.Vector3) { h.Raycast(rigid.Ray{Origin: v(0, 30, 0), Direction: sum(p, v(0, -30, 0))}) }},
		{"sphere", func(p math32.Vector3) { h.AppendInSphere(found, p, 2) }},
		{"nearest", func(p math32.Vector3) { h.Nearest(p, math32.Infinity, pool.Handle{}) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.ask(v(60*rng.Float32()-30, 1, 60*rng.Float32()-30))
			}
		})
	}
}

func TestALevelGivesTheSameResultWithAnyNumberOfThreads(t *testing.T) {
	hills := terrain(40, 80, func(x, z float32) float32 { return 0.5 * math32.Sin(x) * math32.Sin(z) }).shape(t)
	play := func(threads int) (states []rigid.State, events []int) {
		rng, w, shapes := seeded(1), newWorld(t, rigid.Options{Threads: threads, NoGround: true}), assorted(t, 0.8)
		spawn(t, w, obstacle(hills, 0, 0, 0))
		spawn(t, w, sensor(cube(t, 20), 0, 0, 0))
		plough := kinematic(box(t, 1, 3, 30), -30, 0, 2)
		plough.Velocity, plough.Spin = v(4, 0, 0), v(0, 0.2, 0)
		spawn(t, w, plough)
		w.OnContact(func(c rigid.Contact) { events = append(events, c.A.Slot(), c.B.Slot()) })
		w.OnVisit(func(e rigid.Visit) { events = append(events, e.Visitor.Slot()) })
		var handles []pool.Handle
		for step := range 300 {
			for i := range 4 {
				handles = append(handles, spawn(t, w, at(shapes[(step+i)%3], 60*rng.Float32()-30, 3, 60*rng.Float32()-30)))
			}
			w.Step()
		}
		if s := w.Stats(); s.Awake < 300 || s.Awake > s.Bodies-100 {
			t.Errorf("%+v, want enough awake for threads, and some asleep", s)
		}
		for _, h := range handles {
			states = append(states, state(t, w, h))
		}
		return states, events
	}
	wantStates, wantEvents := play(1)
	if states, events := play(3); !slices.Equal(states, wantStates) || !slices.Equal(events, wantEvents) {
		t.Error("the result differs with 3 threads")
	}
}
