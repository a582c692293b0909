package rigid_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/spawner/rigid"
)

func assorted(tb testing.TB, size float32) []*rigid.Shape {
	return []*rigid.Shape{cube(tb, size), ball(tb, size/2), fit(tb, cylinder(7, size/2, size))}
}

func TestBodiesSpawnedInOnePlacePartGently(t *testing.T) {
	for _, size := range []float32{0.2, 1, 10} {
		for _, shape := range assorted(t, size) {
			for _, n := range []int{2, 30} {
				rng, w := seeded(n), earth(t)
				var handles []pool.Handle
				for i := range n {
					b := at(shape, 0, size/2, 0)
					if i > 1 {
						b.Rotation, b.Position = anyRotation(rng), sum(v(0, size, 0), scaled(direction(rng), size/4))
					}
					handles = append(handles, spawn(t, w, b))
				}
				var fastest float32
				for range 600 {
					w.Step()
					for _, h := range handles {
						s := state(t, w, h)
						fastest = max(fastest, s.Velocity.Length())
					}
				}
				what := fmt.Sprintf("%d of %v, %v m", n, shape, size)
				// No faster than a fall from the top of the pile that they make.
				if limit := math32.Sqrt(2 * g * 4 * size); fastest > limit {
					t.Errorf("%s: one reached %v m/s, over %v", what, fastest, limit)
				}
				for i, a := range handles {
					for _, b := range handles[:i] {
						if p, q := state(t, w, a).Position, state(t, w, b).Position; p.DistanceTo(&q) < 0.87*size {
							t.Errorf("%s: two are still %v apart", what, p.DistanceTo(&q))
						}
					}
				}
			}
		}
	}
}

func TestTwoOverlappingCubesInSpacePartWithoutGainingSpeed(t *testing.T) {
	w := space(t)
	a, b := spawn(t, w, at(cube(t, 1), 0, 0, 0)), spawn(t, w, at(cube(t, 1), 0.2, 0, 0))
	run(w, 60)
	near(t, "distance", state(t, w, b).Position.X-state(t, w, a).Position.X, 1, 0.1)
	nearVector(t, "velocity", state(t, w, b).Velocity, v(0, 0, 0), 0.1)
}

func TestAFastBodyPassesThroughNeitherTheGroundNorAThinWall(t *testing.T) {
	shapes := slices.Concat(assorted(t, 0.05), assorted(t, 1), []*rigid.Shape{box(t, 2, 0.02, 0.02), fit(t, ring(9, 0.5, 0))})
	for i, shape := range shapes {
		for seed := range 20 {
			rng, w := seeded(seed), earth(t)
			spawn(t, w, obstacle(box(t, 0.05, 4000, 4000), 0, 0, 0))
			b := at(shape, -10, 10+rng.Float32(), 0)
			b.Rotation, b.Spin = anyRotation(rng), scaled(direction(rng), 20)
			b.Velocity = scaled(v(rng.Float32(), -rng.Float32(), 0), 300)
			h := spawn(t, w, b)
			for step := range 60 {
				w.Step()
				if p := state(t, w, h).Position; !(p.Y > 0 && p.X < 0) {
					t.Errorf("shape %d, seed %d, step %d: the centre is at %v", i, seed, step, p)
					break
				}
			}
		}
	}
}

func TestAHeavyBodyDoesNotPressALightOneThroughTheGround(t *testing.T) {
	w := earth(t)
	light := spawn(t, w, at(cube(t, 0.5), 0, 0.25, 0))
	heavy := at(cube(t, 5), 0, 20, 0)
	heavy.Mass = 1e6
	spawn(t, w, heavy)
	for range 300 {
		if w.Step(); !(state(t, w, light).Position.Y > 0) {
			t.Fatalf("the light cube is at %v", state(t, w, light).Position)
		}
	}
}

func TestABodySpawnedUnderTheGroundComesUpAndStays(t *testing.T) {
	w := earth(t)
	h := spawn(t, w, at(cube(t, 1), 0, -3, 0))
	run(w, 300)
	near(t, "height", state(t, w, h).Position.Y, 0.5, 0.005)
}

// brawl throws bodies of every shape, size and mass at one spot, recycling them at random, and
// returns their last states.
func brawl(t *testing.T, seed, n, threads, steps int) (states []rigid.State) {
	rng, w := seeded(seed), newWorld(t, rigid.Options{Threads: threads})
	shapes := slices.Concat(assorted(t, 0.05), assorted(t, 1), assorted(t, 1), assorted(t, 2),
		[]*rigid.Shape{box(t, 2, 0.001, 0.001), fit(t, ring(5, 1, 0))})
	spawn(t, w, obstacle(box(t, 30, 1, 8), 0, 1, -1))
	spawn(t, w, at(cube(t, 50), 0, 25, 30))
	handles := make([]pool.Handle, n)
	throw := func(i int) {
		b := at(shapes[rng.IntN(len(shapes))], 40*rng.Float32()-20, 5*rng.Float32(), 5*rng.Float32())
		b.Mass, b.Friction, b.Restitution = math32.Pow(10, 6*rng.Float32()-3), 2*rng.Float32(), rng.Float32()
		b.Rotation, b.Velocity, b.Spin = anyRotation(rng), scaled(direction(rng), 10), scaled(direction(rng), 30)
		handles[i] = spawn(t, w, b)
	}
	for i := range handles {
		throw(i)
	}
	w.OnContact(func(c rigid.Contact) {
		if i := slices.Index(handles, c.B); i >= 0 && rng.IntN(20) == 0 {
			check(t, w.Release(c.B))
			throw(i)
		}
	})
	run(w, steps)
	for _, h := range handles {
		states = append(states, state(t, w, h))
	}
	return states
}

func finite(s rigid.State) bool {
	return s.Position.Length() < 1e7 && s.Velocity.Length() < 1e3 && s.Spin.Length() < 1e3 && math32.Abs(s.Rotation.Length()-1) < 1e-3
}

func TestNothingBecomesNaNInABrawl(t *testing.T) {
	for seed := range 5 {
		for _, s := range brawl(t, seed, 300, 1, 300) {
			if !finite(s) {
				t.Fatalf("seed %d: %+v", seed, s)
			}
		}
	}
}

func TestNothingBecomesNaNAtTheLimitsOfTheInput(t *testing.T) {
	shapes := slices.Concat(assorted(t, 4e-4), assorted(t, 1), assorted(t, 1e4), []*rigid.Shape{box(t, 2e4, 2e-4, 2e-4)})
	for seed := range 300 {
		rng := seeded(seed)
		either := func(values ...float32) float32 { return values[rng.IntN(len(values))] }
		w := newWorld(t, rigid.Options{Threads: 1, Gravity: new(v(0, either(0, -g, -1e4), 0))})
		spot := scaled(direction(rng), either(0, 1, 9e5))
		var handles []pool.Handle
		for range 6 {
			h := spawn(t, w, rigid.Body{
				Shape: shapes[rng.IntN(len(shapes))], Static: rng.IntN(6) == 0,
				Mass: either(1e-6, 1, 1e9), Friction: either(0, 1, 100), Restitution: either(0, 1),
				State: rigid.State{
					Position: spot, Rotation: rotation(direction(rng), either(0, 1)),
					Velocity: scaled(direction(rng), either(0, 1, 1e17)), Spin: scaled(direction(rng), either(0, 1, 1e17)),
				},
			})
			check(t, w.PushAt(h, scaled(direction(rng), either(0, 0, 9e11)), sum(spot, scaled(direction(rng), either(0, 9e5)))))
			handles = append(handles, h)
		}
		run(w, 30)
		for _, h := range handles {
			if s := state(t, w, h); !finite(s) {
				t.Fatalf("seed %d: %+v", seed, s)
			}
		}
	}
}

func TestAnyNumberOfThreadsGivesTheSameResult(t *testing.T) {
	rain := func(threads int) (states []rigid.State) {
		h := newHeap(t, cube(t, 1), 900, threads)
		h.run(650)
		for _, handle := range h.handles {
			states = append(states, state(t, h.World, handle))
		}
		return states
	}
	wantRain, wantBrawl := rain(1), brawl(t, 1, 600, 1, 100)
	for _, threads := range []int{2, 5} {
		if !slices.Equal(rain(threads), wantRain) {
			t.Errorf("the heap differs with %d threads", threads)
		}
		if !slices.Equal(brawl(t, 1, 600, threads, 100), wantBrawl) {
			t.Errorf("the brawl differs with %d threads", threads)
		}
	}
}

// backwards is a job system of a program's own, which takes the chunks last first.
type backwards struct{ threads int }

func (b backwards) Threads() int { return b.threads }

func (b backwards) Run(n, grain int, job workers.Job) {
	for chunk := (n+grain-1)/grain - 1; chunk >= 0; chunk-- {
		job(chunk%b.threads, chunk*grain, min((chunk+1)*grain, n))
	}
}

func TestWorldsShareWorkersAndLeaveThemRunning(t *testing.T) {
	rain := func(runner workers.Runner) (states []rigid.State) {
		h := &heap{World: newWorld(t, rigid.Options{Workers: runner}), tb: t, shape: cube(t, 1), handles: make([]pool.Handle, 900), seed: 1}
		defer h.Close()
		h.run(300)
		for _, handle := range h.handles[:h.spawned] {
			states = append(states, state(t, h.World, handle))
		}
		if got := h.Stats().Threads; got != runner.Threads() {
			t.Errorf("%d threads, want the %d of the workers", got, runner.Threads())
		}
		return states
	}
	want, shared := rain(workers.Serial{}), workers.New(2)
	defer shared.Close()
	var worlds sync.WaitGroup
	for _, runner := range []workers.Runner{shared, shared, backwards{3}} {
		worlds.Go(func() {
			if !slices.Equal(rain(runner), want) {
				t.Errorf("the heap differs with a %T", runner)
			}
		})
	}
	worlds.Wait()

	met := make(chan struct{})
	shared.Run(2, 1, func(_, _, _ int) {
		select {
		case met <- struct{}{}:
		case <-met:
		case <-time.After(10 * time.Second):
			t.Error("closing a world stopped the workers")
		}
	})
	if _, err := rigid.NewWorld(rigid.Options{Workers: backwards{}}); err == nil {
		t.Error("workers with no threads were accepted")
	}
}

func TestFullBuffersGrowAndDropNoContact(t *testing.T) {
	const side = 14
	w, shape := newWorld(t, rigid.Options{Threads: 3, NoGround: true}), cube(t, 1)
	for i := range side * side * side {
		spawn(t, w, at(shape, 0.99*float32(i%side), 0.99*float32(i/side%side), 0.99*float32(i/side/side)))
	}
	w.Step()
	// Each touches all 26 around it. Along one axis, 3·side-2 ordered pairs are at most one apart.
	const near = 3*side - 2
	if s, want := w.Stats(), (near*near*near-side*side*side)/2; s.Contacts != want || s.Crowded != 0 {
		t.Fatalf("%+v, want %d contacts and no crowd", s, want)
	}
}

func TestACrowdInOnePlaceIsReportedCostsLinearMemoryAndDisperses(t *testing.T) {
	const n = 400
	rng, w, shape := seeded(1), earth(t), cube(t, 1)
	for range n {
		b := at(shape, 0, 0.5, 0)
		b.Rotation = anyRotation(rng)
		spawn(t, w, b)
	}
	w.Step()
	if s := w.Stats(); s.Crowded != n-12 || s.Contacts > 13*n {
		t.Errorf("%+v, want all but 12 crowded, with at most 13 contacts each", s)
	}
	run(w, 600)
	if s := w.Stats(); s.Crowded != 0 || s.Contacts > 4*n {
		t.Errorf("%+v, want an ordinary heap", s)
	}
}

func TestAWarmHeapAllocatesNothing(t *testing.T) {
	h := newHeap(t, cube(t, 1), 1000, 0)
	h.OnContact(func(rigid.Contact) {})
	h.run(heapWarmUp)
	if n := allocs.Count(func() { h.run(600) }); n != 0 {
		t.Fatalf("%d allocations in 600 steps", n)
	}
}

func TestAWarmFountainAllocatesNothing(t *testing.T) {
	for _, c := range []struct {
		shape *rigid.Shape
		steps int
	}{{cube(t, 1), 3600}, {fit(t, cylinder(7, 0.5, 1)), 300}} {
		rng, w, shape := seeded(1), newWorld(t, rigid.Options{}), c.shape
		var handles [150]pool.Handle
		step, spawned := 0, 0
		fountain := func(steps int) {
			for range steps {
				for step++; spawned < step*50/60; spawned++ {
					h := &handles[spawned%len(handles)]
					if h.Alive() {
						check(t, w.Release(*h))
					}
					b := at(shape, 0, 1, 0)
					b.Velocity, b.Spin = sum(v(0, 10, 0), scaled(direction(rng), 3)), scaled(direction(rng), 3)
					*h = spawn(t, w, b)
				}
				w.Step()
			}
		}
		fountain(200)
		if n := allocs.Count(func() { fountain(c.steps) }); n != 0 {
			t.Errorf("%v: %d allocations in %d steps", shape, n, c.steps)
		}
	}
}

func TestBadInputGetsAnErrorThatNamesIt(t *testing.T) {
	w, shape, nan, inf := earth(t), cube(t, 1), math32.NaN(), math32.Inf(1)
	h := spawn(t, w, at(shape, 0, 1, 0))
	world := func(o rigid.Options) error { _, err := rigid.NewWorld(o); return err }
	body := func(b rigid.Body) error { _, err := w.Spawn(b); return err }
	moving := func(s rigid.State) error { return body(rigid.Body{Shape: shape, State: s}) }
	made := func(_ *rigid.Shape, err error) error { return err }
	for i, c := range []struct {
		err  error
		word string
	}{
		{world(rigid.Options{Threads: -1}), "Threads"},
		{world(rigid.Options{Threads: 1 << 20}), "Threads"},
		{world(rigid.Options{Size: -1}), "Size"},
		{world(rigid.Options{Size: 1 << 30}), "Size"},
		{world(rigid.Options{Gravity: new(v(0, nan, 0))}), "Gravity"},
		{world(rigid.Options{GroundFriction: new(float32(-1))}), "GroundFriction"},
		{made(rigid.Box(v(1, 0, 1))), "half extents"},
		{made(rigid.Box(v(1, 1, nan))), "half extents"},
		{made(rigid.Box(v(inf, 1, 1))), "half extents"},
		{made(rigid.Sphere(-1)), "radius"},
		{made(rigid.Fit(nil)), "no points"},
		{made(rigid.Fit([]math32.Vector3{v(1, 2, 3), v(1, 2, 3)})), "span 0"},
		{made(rigid.Fit([]math32.Vector3{{}, v(nan, 2, 3)})), "point 1"},
		{made(rigid.Mesh(nil, nil)), "0 indices"},
		{made(rigid.Mesh(ring(3, 1, 0), []uint32{0, 1, 2, 0})), "4 indices"},
		{made(rigid.Mesh(ring(3, 1, 0), []uint32{0, 1, 3})), "index 2 is 3"},
		{made(rigid.Mesh(ring(3, nan, 0), []uint32{0, 1, 2})), "position 0"},
		{made(rigid.Mesh(ring(3, 1, 0), []uint32{0, 1, 1})), "area"},
		{body(rigid.Body{Shape: terrain(1, 1, flat).shape(t)}), "Static or Kinematic"},
		{body(rigid.Body{Shape: shape, Static: true, Kinematic: true}), "choose one"},
		{body(rigid.Body{Shape: shape, SpinDamping: -1}), "damping"},
		{body(rigid.Body{Shape: shape, RollingResistance: &nan}), "rolling"},
		{w.SetPose(h, v(nan, 0, 0), upright), "position"},
		{w.SetVelocity(h, v(0, 0, 0), v(inf, 0, 0)), "spin"},
		{w.MoveTo(h, v(0, 0, 0), upright), "Kinematic"},
		{body(rigid.Body{}), "no shape"},
		{body(rigid.Body{Shape: &rigid.Shape{}}), "no shape"},
		{body(rigid.Body{Shape: shape, Mass: -1}), "mass"},
		{body(rigid.Body{Shape: shape, Friction: nan}), "friction"},
		{body(rigid.Body{Shape: shape, Restitution: 1.5}), "restitution"},
		{moving(rigid.State{Position: v(inf, 0, 0)}), "position"},
		{moving(rigid.State{Rotation: math32.Quaternion{W: nan}}), "rotation"},
		{moving(rigid.State{Velocity: v(0, nan, 0)}), "velocity"},
		{moving(rigid.State{Spin: v(0, 0, inf)}), "spin"},
		{w.Push(h, v(nan, 0, 0)), "impulse"},
		{w.PushAt(h, v(1, 0, 0), v(inf, 0, 0)), "impulse"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.word) {
			t.Errorf("case %d: error %v, want one with %q", i, c.err, c.word)
		}
	}
	if n := w.Stats().Bodies; n != 1 {
		t.Errorf("%d bodies, want only the valid one", n)
	}
}
