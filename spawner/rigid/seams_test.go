package rigid_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

// soup is triangles that share no corners.
type soup []math32.Vector3

func (s *soup) quad(a, b, c, d math32.Vector3) { *s = append(*s, a, b, c, a, c, d) }

// level adds a rectangle at a height.
func (s *soup) level(x0, z0, x1, z1, y float32) {
	s.quad(v(x0, y, z0), v(x0, y, z1), v(x1, y, z1), v(x1, y, z0))
}

// block adds the six sides of a box.
func (s *soup) block(lo, hi math32.Vector3) {
	s.level(lo.X, lo.Z, hi.X, hi.Z, lo.Y)
	s.level(lo.X, lo.Z, hi.X, hi.Z, hi.Y)
	corners := [...][2]float32{{lo.X, lo.Z}, {lo.X, hi.Z}, {hi.X, hi.Z}, {hi.X, lo.Z}}
	for i, p := range corners {
		q := corners[(i+1)%4]
		s.quad(v(p[0], lo.Y, p[1]), v(q[0], lo.Y, q[1]), v(q[0], hi.Y, q[1]), v(p[0], hi.Y, p[1]))
	}
}

func (s soup) shape(tb testing.TB) *rigid.Shape {
	indices := make([]uint32, len(s))
	for i := range indices {
		indices[i] = uint32(i)
	}
	shape, err := rigid.Mesh(s, indices)
	check(tb, err)
	return shape
}

// terrain returns a square of so many cells each way, with the heights that a function gives.
func terrain(cells int, width float32, height func(x, z float32) float32) (s soup) {
	corner := func(i, k int) math32.Vector3 {
		x, z := width*(float32(i)/float32(cells)-0.5), width*(float32(k)/float32(cells)-0.5)
		return v(x, height(x, z), z)
	}
	for i := range cells {
		for k := range cells {
			s.quad(corner(i, k), corner(i, k+1), corner(i+1, k+1), corner(i+1, k))
		}
	}
	return s
}

func flat(_, _ float32) float32 { return 0 }

const floorWidth = 64

// floors returns ways to build one square floor whose top is y = 0.
func floors(tb testing.TB) map[string][]rigid.Body {
	rng, all := seeded(1), map[string][]rigid.Body{}
	add := func(name string, shape *rigid.Shape, x, y, z float32) {
		all[name] = append(all[name], obstacle(shape, x, y, z))
	}
	var sheet, blocks, uneven, slivers soup
	sheet.level(-1, -1, 1, 1, 0)
	tile, chunk, prism := box(tb, 2, 1, 2), sheet.shape(tb), fit(tb, []math32.Vector3{v(-1, 0, -1), v(1, 0, -1), v(1, 0, 1), v(-1, 0, 1), v(0, -1, 0)})
	for x := float32(1 - floorWidth/2); x < floorWidth/2; x += 2 {
		for z := float32(1 - floorWidth/2); z < floorWidth/2; z += 2 {
			add("boxes", tile, x, -0.5, z)
			add("hulls", prism, x, 0, z)
			add("meshes", chunk, x, 0, z)
			blocks.block(v(x-1, -1, z-1), v(x+1, 0, z+1))
			// T-junctions, cracks and either winding.
			cut := x + 1.8*rng.Float32() - 0.9
			uneven.level(x-1, z-1, cut, z+1, 0)
			uneven.level(x+1, z-1, cut+2e-4, z+1, 0)
		}
		for i := range 8 {
			slivers.level(x-1+float32(i)/4, -floorWidth/2, x-0.751+float32(i)/4, floorWidth/2, 0)
			slivers.level(x-0.751+float32(i)/4, -floorWidth/2, x-0.75+float32(i)/4, floorWidth/2, 0)
		}
	}
	add("triangles", terrain(32, floorWidth, flat).shape(tb), 0, 0, 0)
	add("fine triangles", terrain(256, floorWidth, flat).shape(tb), 0, 0, 0)
	add("mesh of blocks", blocks.shape(tb), 0, 0, 0)
	add("T-junctions", uneven.shape(tb), 0, 0, 0)
	add("slivers", slivers.shape(tb), 0, 0, 0)
	return all
}

// anySlider returns a body that lies flat on y = 0.
func anySlider(tb testing.TB, rng *rand.Rand) rigid.Body {
	width, height := 0.3+1.2*rng.Float32(), 0.2+0.5*rng.Float32()
	shapes := []*rigid.Shape{cube(tb, height), box(tb, width, height, 1), ball(tb, height/2), fit(tb, cylinder(3+rng.IntN(10), width, height))}
	b := at(shapes[rng.IntN(len(shapes))], 2*rng.Float32(), height/2, 2*rng.Float32())
	b.Rotation = rotation(v(0, 1, 0), float32(rng.IntN(2))*6*rng.Float32())
	return b
}

func TestAFloorInPiecesIsAsSmoothAsOneSlab(t *testing.T) {
	build := func(pieces ...rigid.Body) *rigid.World {
		w := newWorld(t, rigid.Options{Threads: 1, NoGround: true})
		for _, piece := range pieces {
			spawn(t, w, piece)
		}
		return w
	}
	slab := build(obstacle(box(t, floorWidth, 1, floorWidth), 0, -0.5, 0))
	for name, pieces := range floors(t) {
		w := build(pieces...)
		for seed := range 40 * *thoroughness {
			rng := seeded(seed)
			b, speed, heading := anySlider(t, rng), math32.Pow(10, 2*rng.Float32()-0.3), 6.28*rng.Float32()
			if seed%4 == 0 {
				heading = float32(rng.IntN(8)) * math32.Pi / 4
			}
			b.Velocity, b.Friction = v(speed*math32.Cos(heading), 0, speed*math32.Sin(heading)), 0.02*float32(seed%2)
			what := fmt.Sprintf("%s, seed %d, %v at %v m/s: ", name, seed, b.Shape, speed)
			w.OnContact(func(c rigid.Contact) {
				if c.Normal.Y < 0.999 || c.Speed > 0.2 {
					t.Errorf("%sa contact along %v at %v m/s", what, c.Normal, c.Speed)
				}
			})
			h, truth := spawn(t, w, b), spawn(t, slab, b)
			var hop float32
			for range min(120, int(60*27/speed)) {
				w.Step()
				slab.Step()
				hop = max(hop, math32.Abs(state(t, w, h).Position.Y-state(t, slab, truth).Position.Y))
			}
			near(t, what+"hop", hop, 0, 0.003)
			nearVector(t, what+"position", state(t, w, h).Position, state(t, slab, truth).Position, 0.03)
			check(t, w.Release(h))
			check(t, slab.Release(truth))
		}
	}
}

// A ramp and the floor before it are one surface, so a body on ice keeps the speed that geometry leaves it.
func TestABallRunsUpARampWithoutCatchingOrSinking(t *testing.T) {
	for seed := range 60 * *thoroughness {
		rng, w := seeded(seed), newWorld(t, rigid.Options{Threads: 1, NoGround: true})
		slope, speed, radius := 0.02+0.3*rng.Float32(), 8+20*rng.Float32(), 0.2+0.3*rng.Float32()
		s := terrain(16<<(seed%3), 32, func(x, _ float32) float32 { return slope * max(x, 0) })
		spawn(t, w, obstacle(s.shape(t), 0, 0, 0))
		h := spawn(t, w, rigid.Body{Shape: ball(t, radius), State: rigid.State{Position: v(-3-rng.Float32(), radius, rng.Float32()), Velocity: v(speed, 0, 1)}})
		for cos := 1 / math32.Sqrt(1+slope*slope); state(t, w, h).Position.X < 3; {
			w.Step()
			at, what := state(t, w, h), fmt.Sprintf("seed %d: ", seed)
			if near(t, what+"height", min(at.Position.Y, (at.Position.Y-slope*at.Position.X)*cos), radius, 0.02); t.Failed() {
				return
			}
			if at.Position.X > 1 {
				near(t, what+"energy", at.Velocity.LengthSq()+2*g*(at.Position.Y-radius), speed*speed*cos*cos+1, 0.03*speed*speed)
			}
		}
	}
}

func TestABoxSlidesAlongAWallInPiecesAndOffTheEndOfTheFloor(t *testing.T) {
	for seed := range 40 * *thoroughness {
		rng, w := seeded(seed), newWorld(t, rigid.Options{Threads: 1, NoGround: true, Gravity: new(v(0, -g, -3))})
		var s soup
		for x := float32(0); x < 10; x++ {
			if seed%2 == 0 {
				s.block(v(x, -1, 0), v(x+1, 0, 2))
				s.block(v(x, -1, -1), v(x+1, 2, 0))
			} else {
				spawn(t, w, obstacle(box(t, 1, 1, 2), x+0.5, -0.5, 1))
				spawn(t, w, obstacle(box(t, 1, 3, 1), x+0.5, 0.5, -0.5))
			}
		}
		if s != nil {
			spawn(t, w, obstacle(s.shape(t), 0, 0, 0))
		}
		edge, speed := 0.3+rng.Float32(), 3+20*rng.Float32()
		h := spawn(t, w, rigid.Body{Shape: cube(t, edge), State: rigid.State{Position: v(1, edge/2, edge/2), Velocity: v(speed, 0, 0)}})
		run(w, int(60*12/speed))
		near(t, fmt.Sprintf("seed %d: speed", seed), state(t, w, h).Velocity.X, speed, 0.1+0.3/speed)
	}
}

func TestABoxBouncesOffSeamsAsOffOneSlab(t *testing.T) {
	for name, pieces := range floors(t) {
		w := newWorld(t, rigid.Options{Threads: 1, NoGround: true})
		for _, piece := range pieces {
			spawn(t, w, piece)
		}
		for seed := range 20 * *thoroughness {
			b := anySlider(t, seeded(seed))
			b.Position.Y, b.Restitution = b.Position.Y+3, 0.7
			h := spawn(t, w, b)
			run(w, 80)
			what := fmt.Sprintf("%s, seed %d, %v: ", name, seed, b.Shape)
			nearVector(t, what+"top of the bounce", state(t, w, h).Position, sum(b.Position, v(0, 3*0.49-3, 0)), 0.15)
			nearVector(t, what+"spin", state(t, w, h).Spin, v(0, 0, 0), 0.5)
			check(t, w.Release(h))
		}
	}
}

func TestBodiesDroppedOnRoughGroundStayAboveItAndSleep(t *testing.T) {
	height := func(x, z float32) float32 { return 0.03*(x*x+z*z) + 0.25*math32.Sin(2*x)*math32.Sin(3*z) }
	rng, w, shapes := seeded(1), newWorld(t, rigid.Options{NoGround: true}), slices.Concat(assorted(t, 0.3), assorted(t, 1))
	spawn(t, w, obstacle(terrain(240, 30, height).shape(t), 0, 0, 0))
	var handles []pool.Handle
	for i := range 100 {
		b := at(shapes[i%len(shapes)], 1.8*float32(i%10)-8, 9, 1.8*float32(i/10)-8)
		b.Rotation = anyRotation(rng)
		handles = append(handles, spawn(t, w, b))
	}
	if stepsToSleep(w, 1800) == 1800 {
		t.Errorf("%+v after half a minute", w.Stats())
	}
	for i, h := range handles {
		p, radius := state(t, w, h).Position, []float32{0.15, 0.5}[i%6/3]
		if _, d, _ := w.Nearest(p, 9, h); p.Y < height(p.X, p.Z) || d < 0.85*radius {
			t.Errorf("body %d is at %v, %v m from the nearest surface", i, p, d)
		}
	}
}

func TestABodyPassesACrackAndASmallStepButNotAKerb(t *testing.T) {
	for _, shape := range assorted(t, 1) {
		for step, passes := range map[float32]bool{-0.009: true, 0.009: true, 0.6: false} {
			var s soup
			s.block(v(-9, -1, -9), v(0, 0, 9))
			s.block(v(0.005, -1, -9), v(20, step, 9))
			w := newWorld(t, rigid.Options{NoGround: true})
			spawn(t, w, obstacle(s.shape(t), 0, 0, 0))
			h := spawn(t, w, rigid.Body{Shape: shape, State: rigid.State{Position: v(-2, 0.5, 0), Velocity: v(5, 0, 0)}})
			run(w, 120)
			near(t, fmt.Sprintf("%v at a step of %v m: speed", shape, step), state(t, w, h).Velocity.X, 5*oneIf(passes), 0.2)
		}
	}
}

func TestABodyThatSlidesAlongAKerbGoesOnWhereOnlyASeamIsLeft(t *testing.T) {
	for _, shape := range assorted(t, 1) {
		var s soup
		s.block(v(-9, -1, -9), v(0, 0, 19))
		s.block(v(0, -1, -9), v(29, 0, 19))
		s.block(v(0, 0, -9), v(1, 1, 2))
		w := newWorld(t, rigid.Options{NoGround: true, Gravity: new(v(2, -g, 0))})
		spawn(t, w, obstacle(s.shape(t), 0, 0, 0))
		h := spawn(t, w, rigid.Body{Shape: shape, State: rigid.State{Position: v(-0.5, 0.5, 0), Velocity: v(0, 0, 2.5)}})
		run(w, 180)
		near(t, shape.String()+": speed", state(t, w, h).Velocity.X, 4, 0.6)
	}
}

func TestAThinBodyTipsOffALedgeOnlyIfItsCentreIsPastIt(t *testing.T) {
	for seed := range 60 * *thoroughness {
		rng, w := seeded(seed), newWorld(t, rigid.Options{Threads: 1, NoGround: true})
		spawn(t, w, obstacle(terrain(1<<(seed%6), 8, flat).shape(t), -4, 0, 0))
		thickness, past := 0.01+0.05*rng.Float32(), (0.03+0.2*rng.Float32())*float32(seed/6%2*2-1)
		b := at([]*rigid.Shape{box(t, 1.5, thickness, 1), fit(t, cylinder(12, 0.7, thickness))}[rng.IntN(2)], past, 0.05, 4*rng.Float32()-2)
		b.Rotation = rotation(v(0, 1, 0), 6*rng.Float32())
		h := spawn(t, w, b)
		if run(w, 180); (state(t, w, h).Position.Y < -1) != (past > 0) || past < 0 && w.Stats().Awake > 0 {
			t.Errorf("seed %d, %v, %v m past the edge: %+v", seed, b.Shape, past, state(t, w, h))
		}
	}
}

// However a body tumbles and bounces on level ice, nothing may change its speed along it.
func TestABodyThrownOnIceInPiecesKeepsItsCourse(t *testing.T) {
	for name, pieces := range floors(t) {
		w := newWorld(t, rigid.Options{Threads: 1, NoGround: true})
		for _, piece := range pieces {
			spawn(t, w, piece)
		}
		for seed := range 40 * *thoroughness {
			rng := seeded(seed)
			b := rigid.Body{Shape: anySolid(t, rng, 0.2+rng.Float32()).Shape, Restitution: float32(seed%2) * rng.Float32()}
			b.Position, b.Rotation, b.Spin = v(rng.Float32(), 2, rng.Float32()), anyRotation(rng), scaled(direction(rng), 10*rng.Float32())
			b.Velocity = v(24*rng.Float32()-12, -15*rng.Float32(), 24*rng.Float32()-12)
			h := spawn(t, w, b)
			run(w, 120)
			got := state(t, w, h).Velocity
			got.Y = b.Velocity.Y
			nearVector(t, fmt.Sprintf("%s, seed %d, %v: velocity", name, seed, b.Shape), got, b.Velocity, 0.1)
			check(t, w.Release(h))
		}
	}
}
