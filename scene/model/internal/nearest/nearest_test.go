package nearest_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/nearest"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

func TestFindAgreesWithAGridOverEveryTriangle(t *testing.T) {
	const triangles, steps = 40, 30
	random := rand.New(rand.NewPCG(1, 2))
	point := func() math32.Vector3 {
		return math32.Vector3{X: random.Float32(), Y: random.Float32(), Z: random.Float32()}
	}
	var before, after []math32.Vector3
	var indices []uint32
	var all []int
	for i := range 3 * triangles {
		before, after, indices = append(before, point()), append(after, point()), append(indices, uint32(i))
	}
	for i := range triangles {
		all = append(all, i)
	}
	after[1] = after[0] // no area
	tree := nearest.New(before, indices, all)
	tree.Move(after)
	for range 200 {
		p, least := vec.Widen(point()).Scale(1.5), math.Inf(1)
		for _, triangle := range all {
			for u := range steps + 1 {
				for v := range steps + 1 - u {
					shares := [3]float64{float64(u) / steps, float64(v) / steps, float64(steps-u-v) / steps}
					least = min(least, tree.At(nearest.Point{Triangle: triangle, Shares: shares}).Sub(p).Length())
				}
			}
		}
		found, distance := tree.Find(p, tree.Any(), nil)
		if distance > least+1e-6 || distance < least-1.0/steps || math.Abs(tree.At(found).Sub(p).Length()-distance) > 1e-9 {
			t.Fatalf("%v is %v from %+v, and %v from the grid", p, distance, found, least)
		}
		if !tree.Within(p, tree.Any(), distance+1e-4) || tree.Within(p, tree.Any(), distance*0.99) {
			t.Fatalf("Within disagrees that %v is %v away", p, distance)
		}
	}
}
