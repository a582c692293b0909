package rigid_test

import (
	"fmt"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

// stepsToSleep returns limit if the world is still awake then.
func stepsToSleep(w *rigid.World, limit int) (steps int) {
	for w.Step(); w.Stats().Awake > 0 && steps < limit; steps++ {
		w.Step()
	}
	return steps
}

func TestAThrownBodyComesToRestAndSleeps(t *testing.T) {
	for seed := range 60 * *thoroughness {
		rng, w := seeded(seed), earth(t)
		size := math32.Pow(10, 1.5*rng.Float32()-1)
		shapes := []*rigid.Shape{
			ball(t, size/2), fit(t, blob(rng, 300, v(size/2, size/3, size/3))),
			fit(t, cylinder(48, size/2, size/10)), fit(t, cylinder(32, size/10, size)), fit(t, append(ring(32, size/2, 0), v(0, size, 0))),
		}
		b := at(shapes[seed%len(shapes)], 0, 2*size, 0)
		b.Restitution = 0.8 * rng.Float32()
		b.Rotation, b.Velocity, b.Spin = anyRotation(rng), scaled(direction(rng), 10), scaled(direction(rng), 10)
		h := spawn(t, w, b)
		if stepsToSleep(w, 3600) == 3600 {
			t.Errorf("seed %d, %v of %v m: awake after a minute: %+v", seed, b.Shape, size, state(t, w, h))
		}
	}
}

func TestAPileOfThinThingsSleeps(t *testing.T) {
	for name, shape := range map[string]*rigid.Shape{
		"coins": fit(t, cylinder(16, 0.5, 0.05)), "small coins": fit(t, cylinder(24, 0.1, 0.02)), "cards": box(t, 0.6, 0.01, 0.9),
		"rods": box(t, 2, 0.05, 0.05), "round rods": fit(t, cylinder(12, 0.04, 1.5)), "planks": box(t, 2, 0.05, 0.3), "balls": ball(t, 0.3),
	} {
		for seed := range *thoroughness {
			rng, w := seeded(seed), earth(t)
			for range 150 {
				b := at(shape, 0.5*rng.Float32(), 3, 0.5*rng.Float32())
				b.Rotation = anyRotation(rng)
				spawn(t, w, b)
				run(w, 4)
			}
			if stepsToSleep(w, 1800) == 1800 {
				t.Errorf("%s, seed %d: %+v after half a minute", name, seed, w.Stats())
			}
		}
	}
}

func TestARollingBallSlowsByItsResistanceAndStillRollsDownASlope(t *testing.T) {
	for _, slope := range []float32{0, 0.04, 0.1} {
		w := newWorld(t, rigid.Options{Gravity: new(v(g*slope, -g, 0))})
		b := at(ball(t, 0.5), 0, 0.5, 0)
		b.Velocity, b.Spin = v(2, 0, 0), v(0, 0, -4)
		h := spawn(t, w, b)
		run(w, 120)
		near(t, fmt.Sprint("speed on a slope of ", slope), state(t, w, h).Velocity.X, 2+2*g*(slope-0.05)*5/7, 0.01)
	}
}

func TestDampingSlowsABodyExponentially(t *testing.T) {
	w := space(t)
	h := spawn(t, w, rigid.Body{Shape: cube(t, 1), Damping: 0.5, SpinDamping: 1, State: rigid.State{Velocity: v(1, 0, 0), Spin: v(0, 1, 0)}})
	run(w, 120)
	near(t, "speed", state(t, w, h).Velocity.X, 0.3679, 0.002)
	near(t, "spin", state(t, w, h).Spin.Y, 0.1353, 0.003)
}

func TestABouncingBodyGainsNoEnergy(t *testing.T) {
	for seed := range 150 * *thoroughness {
		rng, w := seeded(seed), newWorld(t, rigid.Options{Threads: 1, NoGround: seed%3 > 0})
		switch seed % 3 {
		case 1:
			spawn(t, w, obstacle(box(t, 900, 1, 900), 0, -0.5, 0))
		case 2:
			spawn(t, w, obstacle(terrain(4, 900, flat).shape(t), 0, 0, 0))
		}
		x, y, z := 0.5+2*rng.Float32(), 0.05+0.5*rng.Float32()*rng.Float32(), 0.3+rng.Float32()
		b := at(box(t, x, y, z), 0, 5, 0)
		b.Restitution, b.Friction, b.Rotation = 1, float32(seed%2)*rng.Float32(), anyRotation(rng)
		h := spawn(t, w, b)
		var most float32
		for range 900 {
			w.Step()
			s := state(t, w, h)
			most = max(most, s.Position.Y+kineticEnergy(s, boxMoments(x, y, z))/g)
		}
		if most > 5.05 {
			t.Errorf("seed %d: dropped from 5 m, it had the energy for %v m", seed, most)
		}
	}
}

func TestElasticBodiesThatCollideGainNoEnergy(t *testing.T) {
	for seed := range 100 * *thoroughness {
		rng, w := seeded(seed), space(t)
		var handles []pool.Handle
		var moments []math32.Vector3
		for i := range 4 {
			x, y, z := 0.5+2*rng.Float32(), 0.05+rng.Float32()*rng.Float32(), 0.3+rng.Float32()
			b := at(box(t, x, y, z), 0, 0, 0)
			b.Position, b.Rotation, b.Spin = ring(4, 3, 0)[i], anyRotation(rng), scaled(direction(rng), 5)
			b.Velocity, b.Restitution, b.Friction = scaled(b.Position, -2), 1, float32(seed%2)
			handles, moments = append(handles, spawn(t, w, b)), append(moments, boxMoments(x, y, z))
		}
		energy := func() (e float32) {
			for i, h := range handles {
				e += kineticEnergy(state(t, w, h), moments[i])
			}
			return e
		}
		before := energy()
		if run(w, 120); energy() > 1.02*before {
			t.Errorf("seed %d: energy rose from %v to %v", seed, before, energy())
		}
	}
}

// boxMoments and kineticEnergy are for a mass of 1.
func boxMoments(x, y, z float32) math32.Vector3 { return scaled(v(y*y+z*z, x*x+z*z, x*x+y*y), 1.0/12) }

func kineticEnergy(s rigid.State, moments math32.Vector3) float32 {
	spin := s.Spin.ApplyQuaternion(s.Rotation.Conjugate())
	return (s.Velocity.LengthSq() + spin.Multiply(spin).Dot(&moments)) / 2
}
