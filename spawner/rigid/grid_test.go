package rigid

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

func TestTheGridFindsEachOverlapOnceForAnyMixOfSizes(t *testing.T) {
	overlaps := 0
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		random := func() vec.V { return vec.V{X: rng.Float32(), Y: rng.Float32(), Z: rng.Float32()} }
		var r bodyList
		r.init(&body{})
		width, largest := float32(1+rng.IntN(300)), rng.Float64()*math.Log(1000)
		for range rng.IntN(400) {
			b := &body{shape: &Shape{}}
			r.add(b, vec.V{})
			centre := random().Sub(vec.Splat(0.5)).Scale(width)
			half := random().Scale(0.05 * float32(math.Exp(largest*math.Pow(rng.Float64(), float64(1+seed%9)))))
			r.bounds[b.rank] = bounds{centre.Sub(half), centre.Add(half)}
		}
		r.sort()
		var g grid
		g.build(r.bounds)
		if len(g.entries) > entriesPerBody*len(r.bounds) {
			t.Fatalf("seed %d: %d entries for %d bodies", seed, len(g.entries), len(r.bounds))
		}
		for i := groundRank + 1; i < len(r.bounds); i++ {
			var want []int32
			for j := i + 1; j < len(r.bounds); j++ {
				if a, b := r.bounds[i], r.bounds[j]; a.hi.Min(b.hi).Sub(a.lo.Max(b.lo)).Least() >= 0 {
					want = append(want, int32(j))
				}
			}
			got := g.appendNeighbours(nil, int32(i))
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("seed %d: neighbours of %d are %v, want %v", seed, i, got, want)
			}
			overlaps += len(want)
		}
	}
	if overlaps < 5000 {
		t.Fatalf("only %d overlaps were tried", overlaps)
	}
}
