package rigid_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/g3n/engine/math32"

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
