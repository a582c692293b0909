package rigid_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/spawner/rigid"
)

func corners(x, y, z float32) (points []math32.Vector3) {
	for i := range 8 {
		points = append(points, v(x*float32(i&1), y*float32(i>>1&1), z*float32(i>>2)))
	}
	return points
}

// askew returns the points turned off every axis and moved off the origin.
func askew(points []math32.Vector3) (moved []math32.Vector3) {
	for _, p := range points {
		moved = append(moved, placed(rigid.State{Position: v(3, -2, 1), Rotation: rotation(v(0.6, 0, 0.8), 1)}, p))
	}
	return moved
}

type model struct {
	name, kind string
	points     []math32.Vector3
}

func models() []model {
	rng := seeded(1)
	upright := []model{
		{"brick", "box", corners(1, 0.5, 2)},
		{"brick with doubled and inner points", "box", slices.Concat(corners(1, 1, 1), corners(1, 1, 1), corners(0.5, 1, 0.5))},
		{"quad", "box", corners(1, 0, 2)},
		{"segment", "box", []math32.Vector3{{}, v(2, 0, 0)}},
		{"needle", "box", cylinder(8, 0.001, 2)},
		{"ball", "sphere", blob(rng, 2000, v(1, 1, 1))},
		{"rod", "hull", cylinder(8, 0.03, 2)},
		{"spike", "hull", append(ring(16, 0.05, 0), v(0, 2, 0))},
		{"triangle", "hull", ring(3, 1, 0)},
		{"disc", "hull", ring(64, 1, 0)},
		{"coin", "hull", cylinder(64, 1, 0.1)},
		{"barrel", "hull", cylinder(32, 0.5, 1)},
		{"tetrahedron", "hull", append(ring(3, 1, 0), v(0, 1.4, 0))},
		{"pebble", "hull", blob(rng, 3000, v(1, 0.4, 0.7))},
		{"rock", "hull", blob(rng, 20, v(1, 0.8, 0.9))},
		{"crumb", "hull", blob(rng, 12, v(0.03, 0.02, 0.025))},
		{"tack", "hull", append(ring(16, 0.01, 0), v(0, 0.1, 0))},
		{"penny", "hull", cylinder(32, 0.04, 0.005)},
		{"boulder", "hull", blob(rng, 12, v(25, 15, 20))},
	}
	all := slices.Clone(upright)
	for _, m := range upright {
		all = append(all, model{m.name + ", askew", m.kind, askew(m.points)})
	}
	return all
}

// extent returns the longest side of the box around the points, and the box's centre.
func extent(points []math32.Vector3) (size float32, centre math32.Vector3) {
	lo, hi := points[0], points[0]
	for _, p := range points {
		lo.Min(&p)
		hi.Max(&p)
	}
	return max(hi.X-lo.X, hi.Y-lo.Y, hi.Z-lo.Z), scaled(sum(lo, hi), 0.5)
}

func lowest(s rigid.State, points []math32.Vector3) float32 {
	y := math32.Inf(1)
	for _, p := range points {
		y = min(y, placed(s, p).Y)
	}
	return y
}

func TestFitFindsBoxesAndSpheres(t *testing.T) {
	for _, m := range models() {
		if got := fit(t, m.points).String(); !strings.HasPrefix(got, m.kind) {
			t.Errorf("%s: got a %s, want a %s", m.name, got, m.kind)
		}
	}
}

// drop throws a model from twice its size above the given height, and returns where it ends up.
func drop(t *testing.T, w *rigid.World, points []math32.Vector3, seed int, height float32) rigid.State {
	rng := seeded(seed)
	size, centre := extent(points)
	b := rigid.Body{Shape: fit(t, points), Friction: 0.6}
	b.Rotation, b.Spin = anyRotation(rng), scaled(direction(rng), 2/max(size, 1))
	b.Position = sum(scaled(placed(b.State, centre), -1), v(0, height+2*size, 0))
	h := spawn(t, w, b)
	run(w, 900+int(30*size))
	return state(t, w, h)
}

func TestADroppedModelRestsOnItsOwnShape(t *testing.T) {
	for _, m := range models() {
		size, _ := extent(m.points)
		for seed := range 4 {
			w, floor := earth(t), float32(0)
			if seed%2 == 1 {
				floor = size
				spawn(t, w, obstacle(box(t, 200*size, 2*size, 200*size), 0, 0, 0))
			}
			s := drop(t, w, m.points, seed, floor)
			what := fmt.Sprintf("%s, seed %d: ", m.name, seed)
			near(t, what+"height of its lowest point", lowest(s, m.points), floor, 0.03*size)
			if m.kind != "sphere" {
				nearVector(t, what+"velocity", s.Velocity, v(0, 0, 0), 0)
			}
		}
	}
}

func TestARandomModelRestsWithinThreePercentOfItsSize(t *testing.T) {
	for seed := range 150 {
		rng := seeded(seed)
		radius := func() float32 { return math32.Pow(0.02, rng.Float32()*rng.Float32()) }
		points := askew(blob(rng, 4+rng.IntN(1<<rng.IntN(11)), v(1, radius(), radius())))
		size, _ := extent(points)
		near(t, fmt.Sprintf("seed %d: lowest point", seed), lowest(drop(t, earth(t), points, seed, 0), points), 0, 0.03*size)
	}
}

func TestFitHandlesRepeatedCollinearAndCoplanarPoints(t *testing.T) {
	for seed := range 300 {
		rng := seeded(seed)
		points := []math32.Vector3{{}, v(1, 0, 0)}
		nx, ny, nz := 1+rng.IntN(4), 1+rng.IntN(4), 1+rng.IntN(4)
		for range rng.IntN(40) {
			points = append(points, v(float32(rng.IntN(nx)), float32(rng.IntN(ny)), float32(rng.IntN(nz))))
		}
		if seed%2 == 1 {
			points = askew(points)
		}
		size, _ := extent(points)
		near(t, fmt.Sprintf("seed %d: lowest point", seed), lowest(drop(t, earth(t), points, seed, 0), points), 0, 0.03*size)
	}
}

func TestFitHandlesAMillionPoints(t *testing.T) {
	points := blob(seeded(1), 1_000_000, v(1, 0.4, 0.7))
	near(t, "lowest point", lowest(drop(t, earth(t), points, 1, 0), points), 0, 0.06)
}

func TestPosesAreThoseOfTheModelsOrigin(t *testing.T) {
	w := space(t)
	start := rigid.State{Position: v(1, 2, 3), Rotation: rotation(v(0, 1, 0), 1), Spin: v(0, 0, 2)}
	points := append(ring(4, 1, 5), v(0, 9, 0))
	centre := v(0, 6, 0)
	h := spawn(t, w, rigid.Body{Shape: fit(t, points), State: start})
	for _, p := range points {
		nearVector(t, "a corner before any step", placed(state(t, w, h), p), placed(start, p), 1e-4)
	}
	run(w, 50)
	nearVector(t, "the centre of mass", placed(state(t, w, h), centre), placed(start, centre), 1e-3)
	if s := state(t, w, h); s.Position.DistanceTo(&start.Position) < 5 {
		t.Errorf("the origin did not swing about the centre of mass: it is at %v", s.Position)
	}
}

func BenchmarkFitAMillionPoints(b *testing.B) {
	points := blob(seeded(1), 1_000_000, v(1, 0.4, 0.7))
	for b.Loop() {
		fit(b, points)
	}
}
