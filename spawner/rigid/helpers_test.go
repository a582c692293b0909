package rigid_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

var thoroughness = flag.Int("thoroughness", 1, "multiplies the number of random cases")

func v(x, y, z float32) math32.Vector3 { return math32.Vector3{X: x, Y: y, Z: z} }

func check(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}

func newWorld(tb testing.TB, opts rigid.Options) *rigid.World {
	w, err := rigid.NewWorld(opts)
	check(tb, err)
	tb.Cleanup(w.Close)
	return w
}

func box(tb testing.TB, x, y, z float32) *rigid.Shape {
	s, err := rigid.Box(v(x/2, y/2, z/2))
	check(tb, err)
	return s
}

func cube(tb testing.TB, edge float32) *rigid.Shape { return box(tb, edge, edge, edge) }

func ball(tb testing.TB, radius float32) *rigid.Shape {
	s, err := rigid.Sphere(radius)
	check(tb, err)
	return s
}

func fit(tb testing.TB, points []math32.Vector3) *rigid.Shape {
	s, err := rigid.Fit(points)
	check(tb, err)
	return s
}

func spawn(tb testing.TB, w *rigid.World, b rigid.Body) pool.Handle {
	h, err := w.Spawn(b)
	check(tb, err)
	return h
}

func state(tb testing.TB, w *rigid.World, h pool.Handle) rigid.State {
	s, ok := w.State(h)
	if !ok {
		tb.Helper()
		tb.Fatal("the body is gone")
	}
	return s
}

// ring returns points on a circle about the y axis.
func ring(n int, radius, y float32) (points []math32.Vector3) {
	for i := range n {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		points = append(points, v(radius*float32(cos), y, radius*float32(sin)))
	}
	return points
}

func cylinder(sides int, radius, height float32) []math32.Vector3 {
	return append(ring(sides, radius, -height/2), ring(sides, radius, height/2)...)
}

// blob returns points on an ellipsoid with the given radii.
func blob(rng *rand.Rand, n int, radii math32.Vector3) []math32.Vector3 {
	points := make([]math32.Vector3, n)
	for i := range points {
		points[i] = direction(rng)
		points[i].Multiply(&radii)
	}
	return points
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func direction(rng *rand.Rand) math32.Vector3 {
	d := v(float32(rng.NormFloat64()), float32(rng.NormFloat64()), float32(rng.NormFloat64()))
	return *d.Normalize()
}

func scaled(a math32.Vector3, s float32) math32.Vector3 { return *a.MultiplyScalar(s) }

func sum(a, b math32.Vector3) math32.Vector3 { return *a.Add(&b) }

func rotation(axis math32.Vector3, angle float32) (q math32.Quaternion) {
	return *q.SetFromAxisAngle(&axis, angle)
}

func anyRotation(rng *rand.Rand) math32.Quaternion { return rotation(direction(rng), 6*rng.Float32()) }

// placed returns where a point of the model is.
func placed(s rigid.State, p math32.Vector3) math32.Vector3 {
	return *p.ApplyQuaternion(&s.Rotation).Add(&s.Position)
}

// at describes a body at rest, with the ground's friction.
func at(shape *rigid.Shape, x, y, z float32) rigid.Body {
	return rigid.Body{Shape: shape, Friction: 0.6, State: rigid.State{Position: v(x, y, z)}}
}

func obstacle(shape *rigid.Shape, x, y, z float32) rigid.Body {
	b := at(shape, x, y, z)
	b.Static = true
	return b
}

// space returns a world with no gravity and no ground.
func space(tb testing.TB) *rigid.World {
	return newWorld(tb, rigid.Options{Threads: 1, Gravity: &math32.Vector3{}, NoGround: true})
}

func earth(tb testing.TB) *rigid.World { return newWorld(tb, rigid.Options{Threads: 1}) }

func run(w *rigid.World, steps int) {
	for range steps {
		w.Step()
	}
}

func near(tb testing.TB, what string, got, want, tolerance float32) {
	tb.Helper()
	if !(math32.Abs(got-want) <= tolerance) {
		tb.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

func nearVector(tb testing.TB, what string, got, want math32.Vector3, tolerance float32) {
	tb.Helper()
	if !(got.DistanceTo(&want) <= tolerance) {
		tb.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}
