package rigid_test

import (
	"fmt"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

const g = 9.81

func TestAThrownBodyFollowsAParabola(t *testing.T) {
	w := earth(t)
	b := at(cube(t, 1), 0, 20, 0)
	b.Velocity = v(3, 5, -1)
	h := spawn(t, w, b)
	run(w, 120)
	s := state(t, w, h)
	nearVector(t, "velocity", s.Velocity, v(3, 5-2*g, -1), 1e-3)
	// Integrating in substeps of 1/180 s leaves the body lower by g·t/360.
	nearVector(t, "position", s.Position, v(6, 20+10-2*g-2*g/360, -2), 2e-3)
}

func TestABounceReachesTheSquareOfRestitutionTimesTheDrop(t *testing.T) {
	for _, shape := range []*rigid.Shape{ball(t, 0.5), cube(t, 1)} {
		for _, e := range []float32{0, 0.3, 0.6, 0.9} {
			for _, drop := range []float32{3, 5, 5.1, 8} {
				w := earth(t)
				b := at(shape, 0, 0.5+drop, 0)
				b.Restitution = e
				h := spawn(t, w, b)
				run(w, int(60*math32.Sqrt(2*drop/g))+3)
				var top float32
				for range 90 {
					top = max(top, state(t, w, h).Position.Y-0.5)
					w.Step()
				}
				near(t, fmt.Sprintf("%v from %v m with restitution %v: height", shape, drop, e), top, e*e*drop, 0.02+0.04*e*e*drop)
			}
		}
	}
}

func TestABoxSlidesOnlyOnASlopeSteeperThanItsFriction(t *testing.T) {
	for _, friction := range []float32{0.2, 0.6} {
		for _, extra := range []float32{-0.01, 0.01, 0.15} {
			angle := math32.Atan(friction) + extra
			w := newWorld(t, rigid.Options{NoGround: true})
			ramp := obstacle(box(t, 100, 1, 10), 0, 0, 0)
			ramp.Friction, ramp.Rotation = friction, rotation(v(0, 0, 1), angle)
			spawn(t, w, ramp)
			b := rigid.Body{Shape: box(t, 1, 0.5, 1), Friction: friction, State: ramp.State}
			b.Position = placed(ramp.State, v(0, 0.75, 0))
			h := spawn(t, w, b)
			run(w, 180)

			s, want := state(t, w, h), max(0, 3*g*(math32.Sin(angle)-friction*math32.Cos(angle)))
			what := fmt.Sprintf("friction %v, %v rad past its angle: ", friction, extra)
			near(t, what+"speed", s.Velocity.Length(), want, 0.001+0.05*want)
			near(t, what+"distance", s.Position.DistanceTo(&b.Position), 1.5*want, 0.01+0.1*want)
		}
	}
}

func TestASkiddingBallRollsOnAtFiveSeventhsOfItsSpeed(t *testing.T) {
	w := earth(t)
	b := at(ball(t, 0.5), 0, 0.5, 0)
	b.Velocity, b.RollingResistance = v(7, 0, 0), new(float32(0))
	h := spawn(t, w, b)
	run(w, 120)
	nearVector(t, "velocity", state(t, w, h).Velocity, v(5, 0, 0), 0.02)
	nearVector(t, "spin", state(t, w, h).Spin, v(0, 0, -10), 0.04)
}

func TestFrictionStopsABoxSpinningOnTheGround(t *testing.T) {
	w := earth(t)
	b := at(cube(t, 1), 0, 0.5, 0)
	b.Spin = v(0, 10, 0)
	h := spawn(t, w, b)
	run(w, 15)
	// Its weight rests on the corners, √½ from the axis, and its moment of inertia is 1/6.
	near(t, "spin", state(t, w, h).Spin.Y, 10-0.25*0.6*g*math32.Sqrt(0.5)*6, 0.2)
	run(w, 30)
	near(t, "spin", state(t, w, h).Spin.Y, 0, 1e-3)
}

func TestElasticBallsPartAsTheirMassesDictate(t *testing.T) {
	w := space(t)
	shape := ball(t, 0.5)
	light := spawn(t, w, rigid.Body{Shape: shape, Restitution: 1, State: rigid.State{Velocity: v(4, 0, 0)}})
	heavy := spawn(t, w, rigid.Body{Shape: shape, Mass: 3, State: rigid.State{Position: v(3, 0, 0)}})
	run(w, 60)
	nearVector(t, "light", state(t, w, light).Velocity, v(-2, 0, 0), 1e-3)
	nearVector(t, "heavy", state(t, w, heavy).Velocity, v(2, 0, 0), 1e-3)
}

func TestACollisionOfTumblingCubesKeepsMomentum(t *testing.T) {
	for seed := range 30 {
		rng, w := seeded(seed), space(t)
		masses := []float32{1, 2.5}
		var handles []pool.Handle
		for i, mass := range masses {
			side := float32(2*i - 1)
			b := at(cube(t, 1), 2*side, 0.3*side, 0)
			b.Mass, b.Restitution = mass, rng.Float32()
			b.Rotation, b.Velocity, b.Spin = anyRotation(rng), v(-side, 0, 0), direction(rng)
			handles = append(handles, spawn(t, w, b))
		}
		momentum := func() (linear, angular math32.Vector3) {
			for i, h := range handles {
				s := state(t, w, h)
				p := scaled(s.Velocity, masses[i])
				linear, angular = sum(linear, p), sum(angular, sum(*s.Position.Cross(&p), scaled(s.Spin, masses[i]/6)))
			}
			return linear, angular
		}
		linear, angular := momentum()
		run(w, 150)
		if speed := state(t, w, handles[0]).Velocity.X; speed > 0.8 {
			t.Fatalf("seed %d: the cubes missed: speed %v", seed, speed)
		}
		linearAfter, angularAfter := momentum()
		nearVector(t, "momentum", linearAfter, linear, 1e-3)
		// Impulses act where the bodies were as the step began, which is up to a step's travel off.
		nearVector(t, "angular momentum", angularAfter, angular, 0.04*angular.Length())
	}
}

func TestAnImpulseSpinsABodyByItsTrueInertia(t *testing.T) {
	// Each has a mass of 2, and is struck along x, 1 m above its centre of mass.
	for _, c := range []struct {
		shape          *rigid.Shape
		centre, moment float32
	}{
		{box(t, 1, 2, 3), 0, 2 * (1 + 4) / 12.0},
		{ball(t, 2), 0, 2 * 0.4 * 4},
		// A square pyramid with a base of edge √2 and a height of 4.
		{fit(t, append(ring(4, 1, 0), v(0, 4, 0))), 1, 2 * (2/20.0 + 3*16/80.0)},
	} {
		w := space(t)
		h := spawn(t, w, rigid.Body{Shape: c.shape, Mass: 2})
		check(t, w.PushAt(h, v(3, 0, 0), v(0, c.centre+1, 0)))
		check(t, w.Push(h, v(0, 0, 1)))
		nearVector(t, c.shape.String()+": velocity", state(t, w, h).Velocity, v(1.5, 0, 0.5), 1e-5)
		nearVector(t, c.shape.String()+": spin", state(t, w, h).Spin, v(0, 0, -3/c.moment), 1e-3)
	}
}

func TestABoxSpunAboutItsMiddleAxisFlipsAndKeepsItsAngularMomentum(t *testing.T) {
	w := space(t)
	h := spawn(t, w, rigid.Body{Shape: box(t, 1, 2, 3), State: rigid.State{Spin: v(0.05, 4, 0)}})
	moments := v(13.0/12, 10.0/12, 5.0/12)
	flipped := false
	for range 600 {
		w.Step()
		s := state(t, w, h)
		back := s.Rotation
		momentum := *s.Spin.ApplyQuaternion(back.Conjugate()).Multiply(&moments).ApplyQuaternion(&s.Rotation)
		if nearVector(t, "angular momentum", momentum, v(0.05*moments.X, 4*moments.Y, 0), 0.1); t.Failed() {
			return
		}
		flipped = flipped || placed(s, v(0, 1, 0)).Y < -0.95
	}
	if !flipped {
		t.Error("the box never flipped")
	}
}

func TestEnergyNeverRisesInASettlingHeap(t *testing.T) {
	rng, w, shape := seeded(1), earth(t), cube(t, 1)
	var handles []pool.Handle
	for i := range 200 {
		b := at(shape, float32(i%4)*1.8, 1+float32(i/16)*1.8, float32(i/4%4)*1.8)
		b.Rotation, b.Spin = anyRotation(rng), direction(rng)
		handles = append(handles, spawn(t, w, b))
	}
	energy := func() (e float32) {
		for _, h := range handles {
			s := state(t, w, h)
			e += g*s.Position.Y + s.Velocity.LengthSq()/2 + s.Spin.LengthSq()/12
		}
		return e
	}
	least := energy()
	for step := range 1200 {
		w.Step()
		// Contacts are stiff springs, so allow for the heap rising by a tenth of a millimetre.
		if e := energy(); e > least+200*g*1e-4 {
			t.Fatalf("step %d: energy rose from %v to %v", step, least, e)
		}
		least = min(least, energy())
	}
	if awake := w.Stats().Awake; awake != 0 {
		t.Errorf("%d bodies are still awake", awake)
	}
}

func stack(tb testing.TB, w *rigid.World, shape *rigid.Shape, edge float32, n int) (handles []pool.Handle) {
	rng := seeded(n)
	for i := range n {
		b := at(shape, 0.03*edge*(rng.Float32()-0.5), edge*(0.5+float32(i)), 0.03*edge*(rng.Float32()-0.5))
		b.Rotation = rotation(v(0, 1, 0), 0.1*rng.Float32())
		handles = append(handles, spawn(tb, w, b))
	}
	return handles
}

func TestAStackStandsForAMinuteEvenIfKeptAwake(t *testing.T) {
	for _, c := range []struct {
		shape *rigid.Shape
		edge  float32
		n     int
	}{
		{cube(t, 1), 1, 10}, {cube(t, 50), 50, 10}, {cube(t, 0.25), 0.25, 10}, {cube(t, 0.05), 0.05, 5},
		{fit(t, cylinder(12, 0.7, 1)), 1, 10},
	} {
		w := earth(t)
		handles := stack(t, w, c.shape, c.edge, c.n)
		top := handles[c.n-1]
		start := state(t, w, top).Position
		for range 3600 {
			check(t, w.Push(top, v(0, 0, 0)))
			w.Step()
		}
		what := fmt.Sprintf("%d of %v, %v m: the top one's ", c.n, c.shape, c.edge)
		nearVector(t, what+"position", state(t, w, top).Position, start, 0.03+0.02*c.edge)
		nearVector(t, what+"velocity", state(t, w, top).Velocity, v(0, 0, 0), 0.01)
	}
}
