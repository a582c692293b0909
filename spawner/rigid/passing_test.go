package rigid_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/spawner/rigid"
)

// solid is a shape and what a test knows of it: it is all within radius of the hull of its corners.
type solid struct {
	*rigid.Shape
	corners []math32.Vector3
	radius  float32
}

func anySolid(tb testing.TB, rng *rand.Rand, size float32) solid {
	x, y, z := size*(0.3+rng.Float32()), size*(0.3+rng.Float32()), size*(0.3+rng.Float32())
	switch rng.IntN(3) {
	case 0:
		return solid{ball(tb, x/2), []math32.Vector3{{}}, x / 2}
	case 1:
		var corners []math32.Vector3
		for i := range 8 {
			corners = append(corners, v(x*(float32(i&1)-0.5), y*(float32(i>>1&1)-0.5), z*(float32(i>>2)-0.5)))
		}
		return solid{box(tb, x, y, z), corners, 0}
	}
	corners := cylinder(3+2*rng.IntN(3), x/2, y)
	return solid{fit(tb, corners), corners, 0}
}

// reach returns the point of a solid that lies farthest along a unit vector.
func (s solid) reach(at rigid.State, dir math32.Vector3) math32.Vector3 {
	best := placed(at, s.corners[0])
	for _, corner := range s.corners {
		if p := placed(at, corner); p.Dot(&dir) > best.Dot(&dir) {
			best = p
		}
	}
	return sum(best, scaled(dir, s.radius))
}

// across returns a unit vector that is square to another.
func across(rng *rand.Rand, dir math32.Vector3) math32.Vector3 {
	d := direction(rng)
	return *d.Cross(&dir).Normalize()
}

// The two solids' farthest points towards each other pass at a known distance, so that is their closest
// approach. If it is negative, and under their thickness, they must collide.
func TestAMovingPairCollidesOnlyIfItsPathsMeet(t *testing.T) {
	for seed := range 800 * *thoroughness {
		rng, w := seeded(seed), space(t)
		size := 0.1 + rng.Float32()
		target, shot := anySolid(t, rng, 1), anySolid(t, rng, size)
		a, b := at(target.Shape, 0, 0, 0), at(shot.Shape, 0, 0, 0)
		a.Rotation, b.Rotation = anyRotation(rng), anyRotation(rng)
		heading, speed := direction(rng), math32.Pow(10, 0.5+2*rng.Float32())
		switch seed / 2 % 4 {
		case 0:
			a.Static = true
		case 1:
			a.Kinematic, a.Velocity = true, scaled(direction(rng), speed/4)
		case 2:
			a.Velocity = scaled(direction(rng), speed/4)
		case 3:
			s := soup{direction(rng), direction(rng), direction(rng)}
			target = solid{s.shape(t), s, 0}
			a.Shape, a.Static = target.Shape, true
		}
		side := across(rng, heading)
		tip := target.reach(a.State, side)
		misses := seed%2 == 0
		if misses {
			b.Position = sum(sum(tip, scaled(side, 0.02+0.2*rng.Float32())), scaled(shot.reach(b.State, scaled(side, -1)), -1))
		} else {
			b.Position = sum(tip, scaled(shot.reach(b.State, scaled(side, -1)), -0.7))
		}
		steps := int(60*3/speed) + 2
		b.Position, b.Velocity = sum(b.Position, scaled(heading, -speed*(float32(steps)+rng.Float32())/60)), sum(a.Velocity, scaled(heading, speed))
		spawn(t, w, a)
		h, hits := spawn(t, w, b), 0
		w.OnContact(func(rigid.Contact) { hits++ })
		run(w, 2*steps+2)
		if deflected := state(t, w, h).Velocity != b.Velocity; deflected == misses || (hits == 0) != misses {
			t.Errorf("seed %d, %v past %v at %v m/s, misses %v: %d hits, deflected %v", seed, shot, target, speed, misses, hits, deflected)
		}
	}
}

func TestSpinningBodiesPassIfTheSpheresRoundThemDo(t *testing.T) {
	for seed := range 300 * *thoroughness {
		rng, w := seeded(seed), space(t)
		a, b := at(box(t, 1.2, 0.4, 0.3), 0, 0, 0), at(box(t, 0.3, 0.4, 1.2), 0, 0, 0) // each reaches 0.65 m
		if a.Rotation, a.Spin = anyRotation(rng), scaled(direction(rng), 40*rng.Float32()); seed%2 == 0 {
			a.Shape, a.Static = ball(t, 0.65), true
		}
		heading, speed := direction(rng), math32.Pow(10, 0.5+2*rng.Float32())
		b.Position, b.Velocity = sum(scaled(across(rng, heading), 1.34), scaled(heading, -3)), scaled(heading, speed)
		b.Rotation, b.Spin = anyRotation(rng), scaled(direction(rng), 40*rng.Float32())
		spawn(t, w, a)
		h := spawn(t, w, b)
		run(w, 120)
		nearVector(t, fmt.Sprintf("seed %d: velocity", seed), state(t, w, h).Velocity, b.Velocity, 0)
	}
}

func TestAGlancingBallLeavesAlongTheTangent(t *testing.T) {
	for seed := range 200 * *thoroughness {
		rng, w := seeded(seed), space(t)
		spawn(t, w, obstacle(ball(t, 0.5), 0, 0, 0))
		sin, speed := 0.95*rng.Float32(), 30+270*rng.Float32()
		shot := rigid.Body{Shape: ball(t, 0.1), State: rigid.State{Position: v(-6-5*rng.Float32(), 0.6*sin, 0), Velocity: v(speed, 0, 0)}}
		h := spawn(t, w, shot)
		run(w, 30)
		want := v(speed*sin*sin, speed*sin*math32.Sqrt(1-sin*sin), 0)
		nearVector(t, fmt.Sprintf("seed %d: velocity", seed), state(t, w, h).Velocity, want, 0.02*speed)
	}
}

func TestNothingLeavesAClosedRoomOfTriangles(t *testing.T) {
	var room soup
	room.block(v(-3, 0, -3), v(3, 4, 3))
	room = append(room, terrain(12, 6, func(x, z float32) float32 { return 0.3 + 0.3*math32.Sin(3*x)*math32.Cos(2*z) })...)
	shapes := append(append(assorted(t, 0.06), assorted(t, 0.7)...), box(t, 1.5, 0.02, 0.02), box(t, 0.5, 0.004, 0.8))
	for seed := range 12 * *thoroughness {
		rng, w := seeded(seed), newWorld(t, rigid.Options{Threads: 1, NoGround: true})
		spawn(t, w, obstacle(room.shape(t), 0, 0, 0))
		for i := range 32 {
			b := at(shapes[i%len(shapes)], 4*rng.Float32()-2, 1.5+1.5*rng.Float32(), 4*rng.Float32()-2)
			b.Mass, b.Restitution = math32.Pow(10, 4*rng.Float32()-2), float32(seed%2)*rng.Float32()
			b.Rotation, b.Spin, b.Velocity = anyRotation(rng), scaled(direction(rng), 30), scaled(direction(rng), 300*rng.Float32())
			spawn(t, w, b)
		}
		run(w, 120)
		for _, h := range w.AppendInSphere(nil, v(0, 0, 0), math32.Infinity) {
			if p := state(t, w, h).Position; p != v(0, 0, 0) && !(math32.Abs(p.X) < 3 && math32.Abs(p.Z) < 3 && p.Y > 0 && p.Y < 4) {
				t.Errorf("seed %d: a body is at %v", seed, p)
			}
		}
	}
}

func TestWhatIsUnderAFloorDoesNotStopABodyThatLandsOnIt(t *testing.T) {
	for seed := range 100 * *thoroughness {
		rng, w := seeded(seed), newWorld(t, rigid.Options{Threads: 1, NoGround: true})
		var s soup
		s.level(-50, -50, 50, 50, 0)
		for x := range 20 {
			s.block(v(float32(x), -5, -9), v(float32(x)+0.2, -0.3, 9))
		}
		spawn(t, w, obstacle(s.shape(t), 0, 0, 0))
		b := anySlider(t, rng)
		b.Position.Y, b.Friction, b.Velocity = 1+rng.Float32(), 0, v(100, -20-100*rng.Float32(), 0)
		h := spawn(t, w, b)
		run(w, 10)
		near(t, fmt.Sprintf("seed %d, %v: speed", seed, b.Shape), state(t, w, h).Velocity.X, 100, 0.5)
	}
}
