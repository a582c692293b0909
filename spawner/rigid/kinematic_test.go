package rigid_test

import (
	"fmt"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

var upright = math32.Quaternion{W: 1}

func kinematic(shape *rigid.Shape, x, y, z float32) rigid.Body {
	b := at(shape, x, y, z)
	b.Kinematic = true
	return b
}

func TestAPlatformWakesAndCarriesItsRidersAndKeepsTheirContacts(t *testing.T) {
	for _, platform := range []rigid.Body{kinematic(box(t, 8, 1, 8), 0, 4.5, 0), kinematic(terrain(4, 8, flat).shape(t), 0, 5, 0)} {
		w, contacts := earth(t), 0
		w.OnContact(func(rigid.Contact) { contacts++ })
		h := spawn(t, w, platform)
		riders := stack(t, w, cube(t, 1), 1, 2)
		for i, rider := range riders {
			check(t, w.SetPose(rider, v(2, 5.5+float32(i), 0), upright))
		}
		settle(t, w)
		var goal rigid.State
		for step := range 600 {
			s := 1 - math32.Cos(float32(step)/60)
			goal = rigid.State{Position: sum(platform.Position, v(s, 0.8*s, -s)), Rotation: rotation(v(0, 1, 0), s/2)}
			check(t, w.MoveTo(h, goal.Position, goal.Rotation))
			w.Step()
		}
		nearVector(t, "the platform", state(t, w, h).Position, goal.Position, 1e-5)
		nearVector(t, "the top rider", state(t, w, riders[1]).Position, placed(goal, v(2, 6.5-platform.Position.Y, 0)), 0.05)
		settle(t, w)
		if nearVector(t, "the platform's velocity", state(t, w, h).Velocity, v(0, 0, 0), 0); contacts != 2 {
			t.Errorf("%v: %d contacts began, want 2", platform.Shape, contacts)
		}
	}
}

func TestAFastKinematicWallSweepsEverythingAhead(t *testing.T) {
	var sheet soup
	sheet.quad(v(0, -9, -90), v(0, 90, -90), v(0, 90, 90), v(0, -9, 90))
	for seed := range 40 * *thoroughness {
		rng, w := seeded(seed), earth(t)
		wall := kinematic([]*rigid.Shape{sheet.shape(t), box(t, 0.05, 180, 180)}[seed%2], -3, 0, 0)
		wall.Velocity = v(math32.Pow(10, 2*rng.Float32()), 0, 0)
		h := spawn(t, w, anySlider(t, rng))
		settle(t, w)
		pusher := spawn(t, w, wall)
		run(w, 300)
		want := -3 + 5*wall.Velocity.X
		near(t, "the wall's x", state(t, w, pusher).Position.X, want, 1e-4*math32.Abs(want)+1e-3)
		if x := state(t, w, h).Position.X; !(x > want) {
			t.Errorf("seed %d: the body is at x = %v, behind the wall at %v", seed, x, want)
		}
	}
}

func TestABodySlidesSmoothlyOverKinematicChunksThatPassUnderIt(t *testing.T) {
	w := newWorld(t, rigid.Options{NoGround: true})
	for i := range 20 {
		chunk := kinematic(box(t, 2, 1, 4), 2*float32(i), -0.5, 0)
		chunk.Velocity = v(-8, 0, 0)
		spawn(t, w, chunk)
	}
	h := spawn(t, w, rigid.Body{Shape: cube(t, 1), State: rigid.State{Position: v(0, 0.5, 0)}})
	run(w, 180)
	nearVector(t, "position", state(t, w, h).Position, v(0, 0.5, 0), 0.005)
}

func TestSetPoseTouchesNothingOnTheWayAndDropsWhatItHeld(t *testing.T) {
	shape := cube(t, 1)
	for i, base := range []rigid.Body{at(shape, 0, 0.5, 0), obstacle(shape, 0, 0.5, 0), kinematic(shape, 0, 0.5, 0)} {
		w := earth(t)
		h, rider, bystander := spawn(t, w, base), spawn(t, w, at(shape, 0, 1.5, 0)), spawn(t, w, at(shape, 2, 0.5, 0))
		settle(t, w)
		check(t, w.SetPose(h, v(4, 0.5, 0), upright))
		settle(t, w)
		for h, want := range map[pool.Handle]math32.Vector3{h: v(4, 0.5, 0), rider: v(0, 0.5, 0), bystander: v(2, 0.5, 0)} {
			nearVector(t, fmt.Sprint("case ", i), state(t, w, h).Position, want, 0.01)
		}
		if err := w.MoveTo(h, v(0, 9, 0), upright); (err == nil) != base.Kinematic {
			t.Errorf("case %d: MoveTo gave %v", i, err)
		}
	}
}

func TestSetVelocityWakesABody(t *testing.T) {
	w := earth(t)
	h := spawn(t, w, at(cube(t, 1), 0, 0.5, 0))
	settle(t, w)
	check(t, w.SetVelocity(h, v(1, g, 0), v(0, 2, 0)))
	run(w, 60)
	nearVector(t, "velocity", state(t, w, h).Velocity, v(1, 0, 0), 0.01)
	nearVector(t, "spin", state(t, w, h).Spin, v(0, 2, 0), 0.01)
}

func TestLayersSayWhatCollidesWithWhat(t *testing.T) {
	const debris, walls rigid.Layers = 2, 4
	for _, below := range []rigid.Body{at(cube(t, 1), 0, 0.5, 0), obstacle(cube(t, 1), 0, 0.5, 0), obstacle(terrain(1, 2, flat).shape(t), 0, 1, 0)} {
		for _, c := range []struct {
			belowIgnores, aboveIgnores rigid.Layers
			height                     float32
		}{{0, 0, 1.5}, {walls, debris, 1.5}, {debris, 0, 0.5}, {0, walls, 0.5}, {0, walls | rigid.DefaultLayer, 9 - 2*g}} {
			w, above := earth(t), at(cube(t, 1), 0, 9, 0)
			below.Layers, below.Ignores, above.Layers, above.Ignores = walls, c.belowIgnores, debris, c.aboveIgnores
			spawn(t, w, below)
			h := spawn(t, w, above)
			run(w, 120)
			near(t, fmt.Sprintf("%v, %+v: height", below.Shape, c), state(t, w, h).Position.Y, c.height, 0.06)
		}
	}
}
