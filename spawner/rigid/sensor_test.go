package rigid_test

import (
	"slices"
	"testing"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

func sensor(shape *rigid.Shape, x, y, z float32) rigid.Body {
	b := at(shape, x, y, z)
	b.Sensor = true
	return b
}

func TestVisitsAgreeWithDistancesWhateverMovesSleepsOrIsReleased(t *testing.T) {
	rng, w, small, large := seeded(1), earth(t), ball(t, 0.5), ball(t, 1.5)
	bodies := make([]pool.Handle, 60) // sensors first
	const sensors = 20
	fresh := func(i int) {
		b := at(small, 20*rng.Float32(), 0.5+2*rng.Float32(), 20*rng.Float32())
		if b.Kinematic = i%4 == 0; i < sensors {
			b.Shape, b.Sensor = large, true
		}
		b.Velocity = scaled(direction(rng), float32(rng.IntN(2)))
		bodies[i] = spawn(t, w, b)
	}
	for i := range bodies {
		fresh(i)
	}
	inside, events := map[[2]pool.Handle]bool{}, 0
	w.OnVisit(func(e rigid.Visit) {
		pair := [2]pool.Handle{e.Sensor, e.Visitor}
		if events++; inside[pair] == e.Entered || e.Entered && (!e.Sensor.Alive() || !e.Visitor.Alive()) {
			t.Fatalf("%+v out of turn", e)
		}
		if inside[pair] = true; !e.Entered {
			delete(inside, pair)
		}
	})
	for step := range 3000 {
		switch i := rng.IntN(len(bodies)); rng.IntN(12) {
		case 0:
			check(t, w.Release(bodies[i]))
			fresh(i)
		case 1:
			check(t, w.SetPose(bodies[i], v(20*rng.Float32(), 0.5, 20*rng.Float32()), upright))
		}
		w.Step()
		for pair := range inside {
			if !pair[0].Alive() || !pair[1].Alive() {
				t.Fatalf("step %d: a released body has not left", step)
			}
		}
		for _, s := range bodies[:sensors] {
			for _, b := range bodies[sensors:] {
				p, q := state(t, w, s).Position, state(t, w, b).Position
				if gap := p.DistanceTo(&q) - 2; gap < -1e-4 && !inside[[2]pool.Handle{s, b}] || gap > 0.01 && inside[[2]pool.Handle{s, b}] {
					t.Fatalf("step %d: the wrong news of a body %v m from a sensor", step, gap)
				}
			}
		}
	}
	if events < 300 {
		t.Errorf("only %d events", events)
	}
}

func TestAFastBodyEntersAndLeavesAThinSensorUnhindered(t *testing.T) {
	for seed := range 100 * *thoroughness {
		rng, w := seeded(seed), space(t)
		gate := spawn(t, w, sensor(box(t, 0.02, 4, 4), 0, 0, 0))
		b := at(anySolid(t, rng, 0.3).Shape, -5-5*rng.Float32(), 0, 0)
		b.Kinematic, b.Rotation, b.Velocity = seed%2 == 0, anyRotation(rng), v(20+280*rng.Float32(), 0, 0)
		h := spawn(t, w, b)
		b.Position.Y = 2.5
		spawn(t, w, b)
		var got []rigid.Visit
		w.OnVisit(func(e rigid.Visit) { got = append(got, e) })
		run(w, 60)
		if want := []rigid.Visit{{Sensor: gate, Visitor: h, Entered: true}, {Sensor: gate, Visitor: h}}; !slices.Equal(got, want) || state(t, w, h).Velocity != b.Velocity {
			t.Errorf("seed %d: visits %+v, and velocity %v", seed, got, state(t, w, h).Velocity)
		}
	}
}

func TestACoinThatTwoReachAtOnceIsTakenByOne(t *testing.T) {
	w := earth(t)
	spawn(t, w, sensor(ball(t, 2), 0, 0, 0))
	spawn(t, w, obstacle(cube(t, 1), 0, 0, 0))
	spawn(t, w, at(cube(t, 1), -1.5, 5, 0))
	spawn(t, w, at(cube(t, 1), 1.5, 5, 0))
	var got []rigid.Visit
	w.OnVisit(func(e rigid.Visit) {
		if got = append(got, e); e.Entered {
			check(t, w.Release(e.Sensor))
		}
	})
	if settle(t, w); len(got) != 2 || !got[0].Entered || got[1].Entered || got[0].Visitor != got[1].Visitor {
		t.Errorf("visits %+v, want one body to enter and leave", got)
	}
}
