package convex

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

func normal(rng *rand.Rand) vec.V {
	return vec.V{X: float32(rng.NormFloat64()), Y: float32(rng.NormFloat64()), Z: float32(rng.NormFloat64())}
}

// anyShape returns a box or a hull, from stout to thin.
func anyShape(rng *rand.Rand) *Shape {
	half := vec.V{X: 0.02 + rng.Float32(), Y: 0.02 + rng.Float32(), Z: 0.3 + rng.Float32()}
	if rng.IntN(2) == 0 {
		return NewBox(half)
	}
	points := make([]vec.V, 4+rng.IntN(8))
	for i := range points {
		points[i] = normal(rng).Unit().Mul(half)
	}
	return Fit(points)
}

// placeAny puts two shapes near each other, one time in four with their axes lined up.
func placeAny(c *Collider, rng *rand.Rand, a, b *Shape) {
	turn := vec.Quat{W: 1}
	if rng.IntN(4) > 0 {
		turn = vec.Turn(normal(rng))
	}
	c.Place(a, b, normal(rng).Scale(0.5), turn)
}

func edges(s *Shape) (all []vec.V) {
	for _, f := range s.faces {
		for i, k := range f.loop {
			all = append(all, s.verts[k].Sub(s.verts[f.loop[(i+1)%len(f.loop)]]))
		}
	}
	return all
}

func gapAlong(c *Collider, dir vec.V) float32 {
	return c.farthestOfB(dir.Neg()).Sub(farthest(c.a.verts, dir)).Dot(dir)
}

// exhaustiveGap tries every face normal and every pair of edges.
func exhaustiveGap(c *Collider) float32 {
	gap := float32(-math.MaxFloat32)
	try := func(dir vec.V) { gap = max(gap, gapAlong(c, dir), gapAlong(c, dir.Neg())) }
	for _, f := range c.a.faces {
		try(f.Normal)
	}
	for _, f := range c.b.faces {
		try(c.rot.Mul(f.Normal))
	}
	for _, e := range edges(c.a) {
		for _, f := range edges(c.b) {
			try(e.Cross(c.rot.Mul(f)).Unit())
		}
	}
	return gap
}

func TestCollisionsAgreeWithAnExhaustiveSearch(t *testing.T) {
	const trials, tolerance = 2400, 0.01
	c, rng, overlaps := NewCollider(), rand.New(rand.NewPCG(1, 1)), 0
	for trial := range trials {
		a := anyShape(rng)
		if trial%3 == 0 {
			size := float32(1 + trial%2*4)
			p, q, r := normal(rng).Scale(size), normal(rng).Scale(size), normal(rng).Scale(size)
			a = NewTriangle()
			a.SetTriangle(p, q, r, q.Sub(p).Cross(r.Sub(p)).Unit())
		}
		placeAny(c, rng, a, anyShape(rng))
		want := exhaustiveGap(c)
		dir, gap := c.Separate(10, vec.V{})
		if !(vec.Abs(gap-gapAlong(c, dir)) < tolerance) {
			t.Fatalf("trial %d: gap %v, but %v along the normal", trial, gap, gapAlong(c, dir))
		}
		if want > 0 {
			if gap < -tolerance {
				t.Fatalf("trial %d: gap %v, but the shapes are %v apart", trial, gap, want)
			}
			continue
		}
		overlaps++
		if !(vec.Abs(gap-want) < tolerance) {
			t.Fatalf("trial %d: gap %v, want %v", trial, gap, want)
		}
		points, _ := c.Points(0.02, vec.V{})
		deepest := float32(math.MaxFloat32)
		for _, p := range points {
			deepest = min(deepest, p.Gap)
			if _, height := c.b.Toward(c.rot.Dots(p.At.Sub(c.pos))); vec.Abs(height) > tolerance {
				t.Fatalf("trial %d: a point is %v off B's surface", trial, height)
			}
		}
		if len(points) > MaxPoints || !(vec.Abs(deepest-gap) < 2*tolerance) {
			t.Fatalf("trial %d: %d points, the deepest at %v, want %v", trial, len(points), deepest, gap)
		}
	}
	if overlaps < trials/4 {
		t.Fatalf("only %d overlaps were tried", overlaps)
	}
}

func TestASphereMeetsABoxAtTheNearestPoint(t *testing.T) {
	c, rng := NewCollider(), rand.New(rand.NewPCG(2, 1))
	half := vec.V{X: 1, Y: 0.5, Z: 0.2}
	for range 1000 {
		centre := normal(rng)
		want := centre.Abs().Sub(half).Max(vec.V{}).Len() + min(centre.Abs().Sub(half).Greatest(), 0) - 0.3
		c.Place(NewBox(half), NewSphere(0.3), centre, vec.Quat{W: 1})
		dir, gap := c.Separate(10, vec.V{})
		turn := vec.Turn(normal(rng))
		c.Place(NewSphere(0.3), NewBox(half), turn.Rotate(centre.Neg()), turn)
		back, swapped := c.Separate(10, vec.V{})
		if vec.Abs(gap-want) > 1e-5 || vec.Abs(swapped-want) > 1e-5 || back.Add(turn.Rotate(dir)).Len() > 1e-3 {
			t.Fatalf("centre %v: gaps %v and %v, want %v; normals %v and %v", centre, gap, swapped, want, dir, back)
		}
	}
}

func TestAFitIsWithinThreePercentOfTheModelsSizeInEveryDirection(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	clouds := []func() vec.V{
		func() vec.V { return normal(rng) },
		func() vec.V { return normal(rng).Unit() },
		func() vec.V { return vec.V{X: rng.Float32(), Y: rng.Float32(), Z: rng.Float32()} },
	}
	for trial := range 1500 {
		stretch, turn := vec.Splat(1), vec.Turn(normal(rng).Scale(float32(trial%2)))
		if rng.IntN(2) == 0 {
			stretch = normal(rng).Mul(normal(rng))
		}
		points := make([]vec.V, 2+rng.IntN(1<<rng.IntN(11)))
		for i := range points {
			points[i] = turn.Rotate(clouds[trial%3]().Mul(stretch))
		}
		s, size := Fit(points), 2*enclose(points, vec.Quat{W: 1}).half.Greatest()
		for range 200 {
			dir := normal(rng).Unit()
			reach := s.Radius
			if local := s.Turn.Inverse().Rotate(dir); s.Kind != Sphere {
				reach = farthest(s.verts, local).Dot(local)
			}
			if off := (farthest(points, dir).Sub(s.Centre).Dot(dir) - reach) / size; !(vec.Abs(off) <= 0.03) {
				t.Errorf("trial %d: off by %v of its size along %v", trial, off, dir)
				break
			}
		}
	}
}

func TestAHullsTableGivesItsFarthestCorner(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 1))
	for trial := range 100 {
		points, stretch := make([]vec.V, 4+rng.IntN(200)), normal(rng)
		for i := range points {
			points[i] = normal(rng).Unit().Mul(stretch)
		}
		s := Fit(points)
		for i := 0; i < 1000 && s.Kind == Hull; i++ {
			dir := normal(rng).Mul(vec.Splat(1).Sub(vec.Axis(i % 3).Scale(float32(i % 2)))).Unit()
			if got, want := s.Reach(dir), farthest(s.verts, dir).Dot(dir); !(want-got < 1e-4*s.Radius) {
				t.Fatalf("trial %d: it reaches %v along %v, want %v", trial, got, dir, want)
			}
		}
	}
}
