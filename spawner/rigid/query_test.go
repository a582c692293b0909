package rigid_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

// known is a body whose surface a test can work out: a ball, a box, or a box's skin as a mesh.
type known struct {
	handle pool.Handle
	half   math32.Vector3
	radius float32
	hollow bool
}

// distance is signed, except for a mesh.
func (k known) distance(s rigid.State, p math32.Vector3) float32 {
	p.Sub(&s.Position).ApplyQuaternion(s.Rotation.Conjugate())
	d := v(math32.Abs(p.X)-k.half.X, math32.Abs(p.Y)-k.half.Y, math32.Abs(p.Z)-k.half.Z)
	signed := d.Clone().Max(&math32.Vector3{}).Length() + min(max(d.X, d.Y, d.Z), 0) - k.radius
	if k.hollow {
		return math32.Abs(signed)
	}
	return signed
}

func spawnKnown(t *testing.T, w *rigid.World, rng *rand.Rand) (k known) {
	k.half = v(0.2+rng.Float32(), 0.2+rng.Float32(), 0.2+rng.Float32())
	b := at(box(t, 2*k.half.X, 2*k.half.Y, 2*k.half.Z), 24*rng.Float32(), 1+8*rng.Float32(), 24*rng.Float32())
	b.Rotation, b.Velocity, b.Static = anyRotation(rng), direction(rng), rng.IntN(5) == 0
	b.Kinematic = !b.Static && rng.IntN(8) == 0
	if !b.Static && !b.Kinematic || rng.IntN(2) == 0 {
		if rng.IntN(3) == 0 {
			k = known{radius: k.half.X}
			b.Shape = ball(t, k.radius)
		}
	} else {
		var s soup
		s.block(scaled(k.half, -1), k.half)
		b.Shape, k.hollow = s.shape(t), true
	}
	k.handle = spawn(t, w, b)
	return k
}

func TestQueriesAgreeWithBruteForce(t *testing.T) {
	const slack = 2e-3
	rng, w := seeded(1), earth(t)
	spawn(t, w, sensor(cube(t, 9), 9, 5, 9))
	var all []known
	for range 100 {
		all = append(all, spawnKnown(t, w, rng))
	}
	hits := 0
	for round := range 1500 * *thoroughness {
		if round%50 == 0 { // enough queries between steps for both a scan and a tree
			run(w, 20)
		}
		if i := rng.IntN(len(all)); round%5 == 0 {
			check(t, w.Release(all[i].handle))
			all[i] = spawnKnown(t, w, rng)
		}
		distance := func(k known, p math32.Vector3) float32 { return k.distance(state(t, w, k.handle), p) }
		p, radius, ignore := v(24*rng.Float32(), 6*rng.Float32(), 24*rng.Float32()), 4*rng.Float32(), all[rng.IntN(len(all))].handle
		half := v(2*rng.Float32(), 2*rng.Float32(), 2*rng.Float32())
		inSphere, inBox := w.AppendInSphere(nil, p, radius), w.AppendInBox(nil, math32.Box3{Min: sum(p, scaled(half, -1)), Max: sum(p, half)})
		nearest, found := math32.Infinity, 0
		for _, k := range all {
			d := distance(k, p)
			if k.handle != ignore {
				nearest = min(nearest, max(d, 0))
			}
			if slices.Contains(inSphere, k.handle) != (d < radius) && math32.Abs(d-radius) > slack {
				t.Fatalf("round %d: wrong about a body %v m from the centre of a sphere of %v", round, d, radius)
			}
			if slices.Contains(inSphere, k.handle) {
				found++
			}
			if d > half.Length()+slack && !slices.Contains(inBox, k.handle) {
				continue
			}
			// The least distance over a grid in the box is within half a cell of the truth.
			const cells = 8
			least := d
			for i := range cells * cells * cells {
				q := v(float32(i%cells)+0.5, float32(i/cells%cells)+0.5, float32(i/cells/cells)+0.5)
				least = min(least, distance(k, sum(p, *q.MultiplyScalar(2.0 / cells).SubScalar(1).Multiply(&half))))
			}
			if in := slices.Contains(inBox, k.handle); in && least > half.Length()/cells || !in && least < slack/2 && (k.hollow || least < -slack) {
				t.Fatalf("round %d: in the box is %v for a body %v m from it", round, in, least)
			}
		}
		if found != len(inSphere) {
			t.Fatalf("round %d: %d in the sphere, of which %d are live and distinct", round, len(inSphere), found)
		}
		_, d, _ := w.Nearest(p, math32.Infinity, ignore)
		if _, _, ok := w.Nearest(p, radius, ignore); math32.Abs(d-nearest) > slack || ok != (d <= radius) {
			t.Fatalf("round %d: the nearest is %v m off, want %v; within %v: %v", round, d, nearest, radius, ok)
		}

		// No surface comes before the hit, and the hit is on one, whose slope is the normal.
		dir := direction(rng)
		hit, ok := w.Raycast(rigid.Ray{Origin: p, Direction: scaled(dir, 3), Length: 15, Ignore: ignore})
		if !ok {
			hit.Distance = 15
		}
		for _, k := range all {
			if k.handle == ignore || distance(k, p) < slack {
				continue
			}
			for along := float32(0); along < hit.Distance-0.05; {
				d := distance(k, sum(p, scaled(dir, along)))
				if along += max(d, 1e-3); d < -slack || k.hollow && d < 1e-4 && along < hit.Distance-0.05 {
					t.Fatalf("round %d: the ray meets a body after %v m, before %+v", round, along, hit)
				}
			}
			if k.handle == hit.Handle {
				hits++
				near(t, "the hit's height over the body", distance(k, hit.Point), 0, slack)
				near(t, "the height along the normal", distance(k, sum(hit.Point, scaled(hit.Normal, 0.002))), 0.002, 2e-4+0.002*oneIf(k.hollow))
			}
		}
		if ok && (hit.Handle == ignore || hit.Normal.Dot(&dir) > 0 || !hit.Handle.Alive() && math32.Abs(hit.Point.Y) > slack) || sum(p, scaled(dir, hit.Distance)).Y < -slack {
			t.Fatalf("round %d: %+v", round, hit)
		}
	}
	if hits < 300 {
		t.Errorf("only %d rays hit", hits)
	}
}

func oneIf(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func TestQueriesAreExactToAHull(t *testing.T) {
	w := space(t)
	h := spawn(t, w, at(fit(t, append(ring(4, 1, 0), v(0, 1, 0))), 0, 0, 0)) // its sides are |x| + y + |z| = 1
	hit, _ := w.Raycast(rigid.Ray{Origin: v(0.25, 9, 0.25), Direction: v(0, -1, 0)})
	nearVector(t, "point", hit.Point, v(0.25, 0.5, 0.25), 1e-4)
	nearVector(t, "normal", hit.Normal, scaled(v(1, 1, 1), 1/math32.Sqrt(3)), 1e-4)
	_, d, _ := w.Nearest(v(1, 1, 1), 9, pool.Handle{})
	near(t, "distance", d, 2/math32.Sqrt(3), 1e-4)
	for corner, want := range map[float32]bool{0.33: true, 0.34: false} {
		if got := slices.Contains(w.AppendInBox(nil, math32.Box3{Min: v(corner, corner, corner), Max: v(9, 9, math32.Infinity)}), h); got != want {
			t.Errorf("in a box from %v: %v", corner, got)
		}
	}
}

func TestAQueryThatMakesNoSenseFindsNothing(t *testing.T) {
	w, nan := earth(t), v(0, math32.NaN(), 0)
	spawn(t, w, at(cube(t, 1), 0, 1, 0))
	for _, r := range []rigid.Ray{{Origin: v(0, 5, 0)}, {Origin: nan, Direction: v(0, -1, 0)}, {Direction: nan}, {Origin: v(0, 5, 0), Direction: v(0, -1, 0), Length: -1}} {
		if hit, ok := w.Raycast(r); ok {
			t.Errorf("%+v hit %+v", r, hit)
		}
	}
	found := w.AppendInSphere(w.AppendInSphere(nil, nan, 9), v(0, 1, 0), -1)
	found = w.AppendInBox(w.AppendInBox(found, math32.Box3{Min: nan, Max: v(9, 9, 9)}), math32.Box3{Min: v(0.1, 1.1, 0.1), Max: v(0, 1, 0)})
	if _, _, ok := w.Nearest(nan, 9, pool.Handle{}); ok || len(found) > 0 {
		t.Errorf("found %v, and a nearest: %v", found, ok)
	}
}
