package rigid_test

import (
	"errors"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

func settle(t *testing.T, w *rigid.World) {
	t.Helper()
	run(w, 240)
	if n := w.Stats().Awake; n != 0 {
		t.Fatalf("%d bodies have not come to rest", n)
	}
}

func TestStaleZeroAndForeignHandlesAreRefused(t *testing.T) {
	w, b := newWorld(t, rigid.Options{Size: 1}), at(cube(t, 1), 0, 5, 0)
	stale := spawn(t, w, b)
	check(t, w.Release(stale))
	occupant := spawn(t, w, b)
	for _, h := range []pool.Handle{stale, {}, spawn(t, earth(t), b)} {
		for _, err := range []error{
			w.Release(h), w.Push(h, v(1, 0, 0)), w.PushAt(h, v(1, 0, 0), v(0, 0, 0)),
			w.SetPose(h, v(0, 0, 0), upright), w.MoveTo(h, v(0, 0, 0), upright), w.SetVelocity(h, v(1, 0, 0), v(0, 0, 0)),
		} {
			if !errors.Is(err, pool.ErrStale) {
				t.Errorf("error %v, want ErrStale", err)
			}
		}
		if _, ok := w.State(h); ok {
			t.Error("State accepted the handle")
		}
	}
	if got, want := state(t, w, occupant), (rigid.State{Position: b.Position, Rotation: math32.Quaternion{W: 1}}); got != want {
		t.Errorf("the new occupant is %+v, want %+v", got, want)
	}
}

func TestARecycledBodyTakesThePathOfANewOne(t *testing.T) {
	launch := at(cube(t, 1), 0, 0.5, 0)
	launch.Velocity, launch.Spin = v(2, 0, 0), v(0, 1, -3)
	fresh, used := earth(t), newWorld(t, rigid.Options{Size: 1})
	// The slot's last life sleeps on the same spot, with a far greater impulse from the ground.
	last := at(cube(t, 1), 0, 0.5, 0)
	last.Mass = 1000
	old := spawn(t, used, last)
	settle(t, used)
	check(t, used.Release(old))

	a, b := spawn(t, fresh, launch), spawn(t, used, launch)
	if b.Slot() != old.Slot() {
		t.Fatal("the slot was not reused")
	}
	for step := range 120 {
		fresh.Step()
		used.Step()
		if got, want := state(t, used, b), state(t, fresh, a); got != want {
			t.Fatalf("step %d: %+v, want %+v", step, got, want)
		}
	}
}

func TestNothingIsLeftWhereAReleasedBodyLay(t *testing.T) {
	w, shape := space(t), cube(t, 1)
	settled := spawn(t, w, at(shape, 0, 0, 0))
	run(w, 60)
	unstepped := spawn(t, w, at(shape, 2, 0, 0))
	bullet := at(shape, -3, 0, 0)
	bullet.Velocity = v(6, 0, 0)
	h := spawn(t, w, bullet)
	check(t, w.Release(settled))
	check(t, w.Release(unstepped))
	w.OnContact(func(c rigid.Contact) { t.Errorf("contact: %+v", c) })
	run(w, 60)
	nearVector(t, "position", state(t, w, h).Position, v(3, 0, 0), 1e-4)
}

func TestASleepingStackFallsWhenItsBottomIsReleased(t *testing.T) {
	for _, static := range []bool{false, true} {
		w, shape := earth(t), cube(t, 1)
		base := at(shape, 0, 0.5, 0)
		base.Static = static
		bottom := spawn(t, w, base)
		spawn(t, w, at(shape, 0, 1.5, 0))
		top := spawn(t, w, at(shape, 0, 2.5, 0))
		spawn(t, w, at(shape, 5, 0.5, 0))
		settle(t, w)
		check(t, w.Release(bottom))
		if w.Step(); w.Stats().Awake != 2 {
			t.Errorf("%d bodies woke, want the two above it", w.Stats().Awake)
		}
		settle(t, w)
		near(t, "height of the top box", state(t, w, top).Position.Y, 1.5, 0.02)
	}
}

func TestASleepingStackFallsWhenItsBottomIsKnockedOut(t *testing.T) {
	w := newWorld(t, rigid.Options{GroundFriction: new(float32(0))})
	shape := cube(t, 1)
	bottom := spawn(t, w, rigid.Body{Shape: shape, State: rigid.State{Position: v(0, 0.5, 0)}})
	middle := spawn(t, w, at(shape, 0, 1.5, 0))
	spawn(t, w, at(shape, 0, 2.5, 0))
	settle(t, w)
	check(t, w.Push(bottom, v(100, 0, 0)))
	run(w, 60)
	near(t, "height of the middle box", state(t, w, middle).Position.Y, 0.5, 0.02)
}

func TestASleeperWakesWhenHitOrWhenAnObstacleAppearsInIt(t *testing.T) {
	bullet := at(ball(t, 0.3), -3, 0.5, 0)
	bullet.Velocity = v(20, 0, 0)
	for _, intruder := range []rigid.Body{bullet, obstacle(cube(t, 1), -0.5, 0.5, 0)} {
		w := earth(t)
		sleeper := spawn(t, w, at(cube(t, 1), 0, 0.5, 0))
		settle(t, w)
		spawn(t, w, intruder)
		run(w, 60)
		if x := state(t, w, sleeper).Position.X; x < 0.45 {
			t.Errorf("the sleeper is at x = %v", x)
		}
	}
}

func TestAStaticBodyNeverMoves(t *testing.T) {
	w, b := earth(t), obstacle(cube(t, 1), 0, 3, 0)
	b.Velocity = v(1, 0, 0)
	h := spawn(t, w, b)
	spawn(t, w, obstacle(cube(t, 1), 0.2, 2.5, 0))
	rider := spawn(t, w, at(cube(t, 1), 0, 5, 0))
	check(t, w.PushAt(h, v(5, 0, 0), v(0, 0, 0)))
	settle(t, w)
	if got, want := state(t, w, h), (rigid.State{Position: b.Position, Rotation: math32.Quaternion{W: 1}}); got != want {
		t.Errorf("the obstacle is %+v, want %+v", got, want)
	}
	near(t, "height of the rider", state(t, w, rider).Position.Y, 4, 0.005)
}

func TestAContactIsReportedOnceWithItsPlaceAndSpeed(t *testing.T) {
	w := earth(t)
	var got []rigid.Contact
	w.OnContact(func(c rigid.Contact) { got = append(got, c) })
	h := spawn(t, w, at(ball(t, 0.5), 1, 5.5, 2))
	settle(t, w)
	if len(got) != 1 || got[0].A != (pool.Handle{}) || got[0].B != h {
		t.Fatalf("contacts %+v, want one between the ground and the ball", got)
	}
	nearVector(t, "point", got[0].Point, v(1, 0, 2), 0.05)
	nearVector(t, "normal", got[0].Normal, v(0, 1, 0), 0)
	near(t, "speed", got[0].Speed, math32.Sqrt(2*g*5), 0.2)
}

// row drops n cubes that all land in the same step.
func row(t *testing.T, w *rigid.World, n int) (handles []pool.Handle) {
	for i := range n {
		handles = append(handles, spawn(t, w, at(cube(t, 1), 2*float32(i), 1, 0)))
	}
	return handles
}

func TestACallbackMayReleaseItsBodyAndSpawnOthers(t *testing.T) {
	w := earth(t)
	handles, heard := row(t, w, 100), map[pool.Handle]int{}
	w.OnContact(func(c rigid.Contact) {
		heard[c.B]++
		check(t, w.Release(c.B))
		for i := range 3 { // enough to make the world grow
			spawn(t, w, at(cube(t, 1), c.Point.X, 100, 2*float32(i)))
		}
		w.Step()
	})
	run(w, 30)
	for _, h := range handles {
		if heard[h] != 1 {
			t.Errorf("heard of a body %d times", heard[h])
		}
	}
	if len(heard) != 100 || w.Stats().Bodies != 300 {
		t.Errorf("heard of %d bodies and %d live, want 100 and 300", len(heard), w.Stats().Bodies)
	}
}

func TestACallbackNeverHearsOfAReleasedBody(t *testing.T) {
	for _, closing := range []bool{false, true} {
		w := earth(t)
		handles, calls := row(t, w, 10), 0
		w.OnContact(func(rigid.Contact) {
			calls++
			for _, h := range handles {
				check(t, w.Release(h))
			}
			if closing {
				w.Close()
			}
		})
		run(w, 60)
		if s := w.Stats(); calls != 1 || s.Bodies != 0 || s.Contacts != 0 {
			t.Errorf("%d calls and %+v, want one call and an empty world", calls, s)
		}
	}
}

func TestTheWorldGoesOnAfterACallbackPanics(t *testing.T) {
	w := earth(t)
	row(t, w, 2)
	w.OnContact(func(rigid.Contact) { panic("callback") })
	func() {
		defer func() {
			if recover() == nil {
				t.Error("the panic did not reach the caller")
			}
		}()
		run(w, 60)
	}()
	w.OnContact(nil)
	settle(t, w)
}

func TestAClosedWorldIsEmptyAndRefusesBodies(t *testing.T) {
	w := earth(t)
	h := row(t, w, 1)[0]
	w.Close()
	w.Step()
	if _, err := w.Spawn(at(cube(t, 1), 0, 1, 0)); !errors.Is(err, pool.ErrClosed) || h.Alive() {
		t.Errorf("error %v, body alive %v: want ErrClosed and no body", err, h.Alive())
	}
}

// Whatever is done to a world, what sleeps in the end rests on something, and releasing all leaves nothing.
func TestRandomCallsLeaveNoBodyHangingInTheAir(t *testing.T) {
	shapes, sheet := assorted(t, 1), terrain(3, 4, flat).shape(t)
	for seed := range 20 * *thoroughness {
		rng, w := seeded(seed), earth(t)
		spot := func() math32.Vector3 { return v(12*rng.Float32(), 0.5+3*rng.Float32(), 6*rng.Float32()) }
		var handles [40]pool.Handle
		const dynamic = 28
		act := func() {
			i := rng.IntN(len(handles))
			switch h := handles[i]; rng.IntN(8) {
			case 0:
				_ = w.Release(h)
			case 1:
				_ = w.SetPose(h, spot(), anyRotation(rng))
			case 2:
				_ = w.Push(h, direction(rng))
			case 3:
				s, _ := w.State(h)
				_ = w.MoveTo(h, sum(s.Position, scaled(direction(rng), 0.1)), s.Rotation)
			case 4:
				w.AppendInSphere(nil, spot(), 3)
			default:
				_ = w.Release(h)
				b := rigid.Body{Shape: shapes[i%3], Friction: 0.6, State: rigid.State{Position: spot()}}
				if i >= dynamic {
					b.Static, b.Kinematic, b.Sensor = i%2 == 0, i%2 == 1, i%3 == 0
					if i%3 == 1 {
						b.Shape = sheet
					}
				}
				handles[i] = spawn(t, w, b)
			}
		}
		w.OnVisit(func(rigid.Visit) { act() })
		for range 60 {
			for range rng.IntN(8) {
				act()
			}
			run(w, rng.IntN(2)*rng.IntN(100))
		}
		w.OnVisit(nil)
		stepsToSleep(w, 600)
		for _, h := range handles[dynamic:] {
			_ = w.Release(h)
		}
		if stepsToSleep(w, 1800) == 1800 {
			t.Errorf("seed %d: %+v", seed, w.Stats())
		}
		for _, h := range handles[:dynamic] {
			if s, ok := w.State(h); ok {
				if _, d, _ := w.Nearest(s.Position, 99, h); s.Position.Y > 0.88 && d > 0.88 {
					t.Errorf("seed %d: a body hangs at %v", seed, s.Position)
				}
			}
		}
		for _, h := range handles {
			_ = w.Release(h)
		}
		if w.Step(); w.Stats() != (rigid.Stats{Threads: 1}) {
			t.Errorf("seed %d: %+v", seed, w.Stats())
		}
	}
}
