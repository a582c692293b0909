package rigid_test

import (
	"math"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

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
