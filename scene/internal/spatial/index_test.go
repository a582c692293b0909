package spatial

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
)

type vec = math32.Vector3

func TestIndexAgreesWithBruteForceOnAnySpread(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	within := func(size float32) vec {
		return *new(vec{X: rng.Float32(), Y: rng.Float32(), Z: rng.Float32()}).SubScalar(0.5).MultiplyScalar(size)
	}
	for name, spread := range map[string]func() vec{
		"even":         func() vec { return within(30) },
		"flat":         func() vec { return *new(within(100)).SetY(0) },
		"a line":       func() vec { return vec{Z: within(1000).Z} },
		"one point":    func() vec { return vec{X: 1} },
		"far clusters": func() vec { return *new(within(10)).AddScalar(1e4 * float32(rng.IntN(3))) },
		"every scale":  func() vec { return within(float32(math.Pow(10, 80*rng.Float64()-40))) },
	} {
		t.Run(name, func(t *testing.T) {
			items := make([]Item, 3000)
			for i := range items {
				items[i] = Item{spread(), 1, int32(i)}
			}
			var x Index
			x.Reserve(len(items))
			x.Fill(func(dst []Item) []Item { return append(dst, items...) })
			x.Sort()
			for range 400 {
				it := &items[rng.IntN(len(items))]
				it.Position.Add(new(within(4 * rng.Float32())))
				it.Scale = 1 / (rng.Float32() + 0.01)
				x.Move(it)
				checkQueries(t, &x, items, *new(within(2)).Add(&it.Position), 3*rng.Float32(), *new(within(1)).Normalize())
			}
		})
	}
}

func checkQueries(t *testing.T, x *Index, items []Item, point vec, radius float32, direction vec) {
	t.Helper()
	if !new(Item{Position: point}).finite() {
		return
	}
	box, least := geom.Point(point).Grown(radius), math.Inf(1)
	var want, got [3][]int32
	for _, it := range items {
		d, p := math.Sqrt(squaredDistance(&point, &it.Position)), geom.Point(it.Position)
		least = min(least, d)
		for query, is := range []bool{d <= float64(radius), box.Contains(&p), crosses(&it, point, direction, 20, 0.5)} {
			if is {
				want[query] = append(want[query], it.Slot)
			}
		}
	}
	x.InSphere(point, radius, func(slot int32) { got[0] = append(got[0], slot) })
	x.InBox(box, func(slot int32) { got[1] = append(got[1], slot) })
	x.Cast(point, direction, 20, 0.5, func(slot int32, length float32) float32 { got[2] = append(got[2], slot); return length })
	for query, name := range []string{"sphere", "box", "ray"} {
		if slices.Sort(got[query]); !slices.Equal(got[query], want[query]) {
			t.Fatalf("the %s finds %d items, want %d", name, len(got[query]), len(want[query]))
		}
	}
	nearest := float32(-1)
	x.Nearest(point, math32.Infinity, func(_ int32, d float32) bool { nearest = d; return true })
	if nearest != float32(least) {
		t.Fatalf("the nearest is at %v, want %v", nearest, least)
	}
}
