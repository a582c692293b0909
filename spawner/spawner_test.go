package spawner_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner"
)

func emitter(t *testing.T, opts spawner.Options) *spawner.Emitter {
	t.Helper()
	e, err := spawner.NewEmitter(opts)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestEveryDisplayRateGivesSixtyStepsASecond(t *testing.T) {
	for _, hertz := range []int{8, 24, 59, 60, 144, 1000} {
		var clock spawner.Clock
		steps := 0
		for range 100 * hertz {
			steps += clock.Advance(time.Second / time.Duration(hertz))
			if blend := clock.Blend(); blend < 0 || blend > 1 {
				t.Fatalf("blend %v", blend)
			}
		}
		if played := float32(steps) + clock.Blend(); math32.Abs(played-6000) > 0.01 {
			t.Errorf("%d Hz: %v steps in 100 s", hertz, played)
		}
	}
}

func TestAStallCausesNoBurst(t *testing.T) {
	var clock spawner.Clock
	var got []int
	for _, elapsed := range []time.Duration{time.Hour, spawner.Step, 400 * time.Millisecond, spawner.Step, -time.Hour} {
		got = append(got, clock.Advance(elapsed))
	}
	if want := []int{1, 1, 8, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheRateHoldsExactlyForAnHour(t *testing.T) {
	for rate, want := range map[float64]int{0: 0, 0.1: 360, 50: 180_000, 4000.0 * 151 / 10000: 217_440, 400_000: 1_440_000_000} {
		e, total := emitter(t, spawner.Options{Rate: rate}), 0
		for range 3600 * 60 {
			due := e.Step()
			if total += due; float64(due) > rate/60+1 {
				t.Fatalf("rate %v: %d in one step", rate, due)
			}
		}
		if total != want {
			t.Errorf("rate %v: %d in an hour, want %d", rate, total, want)
		}
	}
}

func TestFractionsCarryOverAChangeOfRate(t *testing.T) {
	for name, rateAt := range map[string]func(step int) float64{
		"ramp":       func(step int) float64 { return 40 + (float64(step)+0.5)/60 },
		"set again":  func(int) float64 { return 0.3 },
		"on and off": func(step int) float64 { return float64(step / 7 % 2 * 5) },
		"wide":       func(step int) float64 { return math.Pow(10, float64(step%9-2)) },
	} {
		e, total, integral := emitter(t, spawner.Options{}), 0, 0.0
		for step := range 600 {
			if err := e.SetRate(rateAt(step)); err != nil {
				t.Fatal(err)
			}
			total, integral = total+e.Step(), integral+rateAt(step)/60
			if want := int(integral + 1e-6); total != want {
				t.Fatalf("%s: %d after step %d, want %d", name, total, step, want)
			}
		}
	}
}

func TestLaunchesFillTheirShapeAndRangesEvenly(t *testing.T) {
	for _, c := range []struct {
		shape     spawner.Shape
		height    float32
		innerHalf float64 // share of the points within half the radius
	}{{spawner.Box, 0, math.Pi / 16}, {spawner.Sphere, 0, 0.25}, {spawner.Sphere, 2, 0.125}} {
		opts := spawner.Options{
			Shape: c.shape, Place: math32.Vector3{Y: 5}, Extent: math32.Vector3{X: 2, Y: c.height, Z: 2}, Seed: 7,
			Velocity: spawner.Range{Min: math32.Vector3{Y: 8}, Max: math32.Vector3{Y: 14}}, Spin: spawner.Spread(3),
		}
		e, twin := emitter(t, opts), emitter(t, opts)
		const n = 20_000
		var inner, up, spin float64
		for range n {
			at, l := e.Next()
			if twinAt, twinL := twin.Next(); at != twinAt || l != twinL || l.Velocity.Y < 8 || l.Velocity.Y > 14 || math32.Abs(at.Z) > 2 {
				t.Fatalf("%v %+v", at, l)
			}
			if at.DistanceTo(&opts.Place) < 1 {
				inner++
			}
			up, spin = up+float64(l.Velocity.Y), spin+float64(l.Spin.LengthSq())
		}
		if math.Abs(inner/n-c.innerHalf) > 0.01 || math.Abs(up/n-11) > 0.05 || math.Abs(spin/n-9) > 0.15 {
			t.Errorf("%+v: inner share %v, mean upward speed %v, mean squared spin %v", c, inner/n, up/n, spin/n)
		}
	}
}

func TestAGridTakesCell7919TimesI(t *testing.T) {
	e := emitter(t, spawner.Options{Shape: spawner.Grid, Cells: 13, Extent: math32.Vector3{X: 6, Z: 6}})
	for i := range 400 {
		cell := 7919 * i % 169
		got, _ := e.Next()
		if want := (math32.Vector3{X: float32(cell%13 - 6), Z: float32(cell/13 - 6)}); got.DistanceTo(&want) > 1e-5 {
			t.Fatalf("spawn %d: got %v, want %v", i, got, want)
		}
	}
}

func TestSenselessOptionsAreNamed(t *testing.T) {
	for says, opts := range map[string]spawner.Options{
		"Rate is -1": {Rate: -1}, "Rate is NaN": {Rate: math.NaN()}, "Rate is 1e+09": {Rate: 1e9},
		"Shape": {Shape: 9}, "Cells": {Shape: spawner.Grid}, "finite": {Spin: spawner.Spread(math32.NaN())},
	} {
		if _, err := spawner.NewEmitter(opts); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestFlightFollowsTheClosedForms(t *testing.T) {
	m := spawner.Motion{Velocity: math32.Vector3{X: 2}, Spin: math32.Vector3{X: 0.6, Z: 0.8}}
	p, q := math32.Vector3{Y: 20.5}, math32.Quaternion{W: 1}
	ground := spawner.Ground{Height: 0.5, Restitution: 0.5}
	for range 60 {
		p, q = m.Fly(p, q, ground)
	}
	var turned math32.Quaternion
	turned.SetFromAxisAngle(&m.Spin, 1)
	// Each step falls at the speed that it ends with.
	if want := (math32.Vector3{X: 2, Y: 20.5 - 9.81*61/120}); p.DistanceTo(&want) > 1e-3 || q.Dot(&turned) < 0.99999 {
		t.Errorf("after a second: %v %v, want %v %v", p, q, want, turned)
	}
	for m.Velocity.Y < 0 {
		p, q = m.Fly(p, q, ground)
	}
	for m.Velocity.Y > 0 {
		p, q = m.Fly(p, q, ground)
	}
	if want := float32(0.5 + 20*0.25); math32.Abs(p.Y-want) > 0.1 {
		t.Errorf("bounced to %v, want %v", p.Y, want)
	}
}

func TestFlyForGivesOnePathAtAnyFrameRate(t *testing.T) {
	// From 4.905 m it lands after 1 s, rises for 0.5 s to a quarter of that, and is still after 3 s.
	ground, axis := spawner.Ground{Height: 0.5, Restitution: 0.5}, math32.Vector3{X: 0.6, Z: 0.8}
	start := math32.Quaternion{Y: 0.6, W: 0.8}
	for seconds, height := range map[float32]float32{0.5: 4.905 * 0.75, 1.5: 4.905 / 4, 4: 0} {
		for _, hertz := range []float32{2, 30, 60, 144, 1000} {
			m := spawner.Motion{Velocity: math32.Vector3{X: 2}, Spin: *axis.Clone().MultiplyScalar(5)}
			p, q := math32.Vector3{Y: 5.405}, start
			for range int(seconds * hertz) {
				p, q = m.FlyFor(p, q, ground, 1/hertz)
			}
			var turned math32.Quaternion
			turned.SetFromAxisAngle(&axis, 5*seconds)
			turned.Multiply(&start)
			if want := (math32.Vector3{X: 2 * seconds, Y: 0.5 + height}); p.DistanceTo(&want) > 2e-3 || math32.Abs(q.Dot(&turned)) < 0.99999 {
				t.Errorf("%v s at %v Hz: %v %v, want %v %v", seconds, hertz, p, q, want, turned)
			}
		}
	}
}

func TestFlyForEndsWhateverTheTime(t *testing.T) {
	for _, dt := range []float32{0, -1, math32.NaN(), 1e30} {
		var m spawner.Motion
		if p, _ := m.FlyFor(math32.Vector3{Y: 1}, math32.Quaternion{W: 1}, spawner.Ground{Restitution: 1}, dt); !(p.Y >= 0 && p.Y <= 1) {
			t.Errorf("after %v s: %v", dt, p)
		}
	}
}

func TestRotationsStayOfUnitLengthAtAnySpin(t *testing.T) {
	for _, speed := range []float32{0, 0.01, 3, 500} {
		m, q := spawner.Motion{Spin: math32.Vector3{X: 0.6 * speed, Y: 0.8 * speed}}, math32.Quaternion{Z: 1}
		for range 100_000 {
			if _, q = m.Fly(math32.Vector3{}, q, spawner.Ground{}); math32.Abs(q.Length()-1) > 4e-7 {
				t.Fatalf("length %v at %v rad/s", q.Length(), speed)
			}
		}
	}
}

func Example() {
	fountain, _ := spawner.NewEmitter(spawner.Options{
		Rate:     50,
		Velocity: spawner.Range{Min: math32.Vector3{X: -3, Y: 8, Z: -3}, Max: math32.Vector3{X: 3, Y: 14, Z: 3}},
		Spin:     spawner.Spread(3),
	})
	var clock spawner.Clock
	var starts []math32.Vector3
	for range 145 { // just over a second of a 144 Hz display
		for range clock.Advance(time.Second / 144) {
			for range fountain.Step() {
				at, _ := fountain.Next() // the second value is how it is thrown
				starts = append(starts, at)
			}
		}
	}
	fmt.Println(len(starts))
	// Output: 50
}

func ExampleMotion_FlyFor() {
	type spark struct {
		spawner.Motion
		position math32.Vector3
		rotation math32.Quaternion
	}
	fly := func(_ pool.Handle, s *spark, dt float32) bool {
		s.position, s.rotation = s.FlyFor(s.position, s.rotation, spawner.Ground{}, dt)
		return true
	}
	for _, hertz := range []time.Duration{30, 144} {
		sparks, _ := pool.New[spark](pool.Options{Size: 1})
		h, s, _ := sparks.Spawn()
		s.Velocity.Y, s.rotation.W = 9.905, 1
		_ = sparks.Every(h, fly)
		for range hertz {
			sparks.Update(time.Second / hertz) // once a frame
		}
		fmt.Printf("%.2f m\n", s.position.Y)
	}
	// Output:
	// 5.00 m
	// 5.00 m
}
