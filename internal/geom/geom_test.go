package geom

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/g3n/engine/math32"
)

type vec = math32.Vector3

var inf = float32(math.Inf(1))

func randomVec(rng *rand.Rand, size float32) vec {
	return vec{X: (2*rng.Float32() - 1) * size, Y: (2*rng.Float32() - 1) * size, Z: (2*rng.Float32() - 1) * size}
}

// untidyBox is mostly small, and now and then equal to others, huge, endless or not a box at all.
func untidyBox(rng *rand.Rand) Box {
	switch rng.IntN(40) {
	case 0, 1, 2:
		return Point(vec{X: 1})
	case 3:
		return Point(randomVec(rng, 3e38)).Grown(1e37)
	case 4:
		return Point(vec{}).Grown(inf)
	case 5:
		return Point(vec{Y: float32(math.NaN())})
	case 6:
		return Empty()
	}
	return Point(randomVec(rng, 20)).Grown(rng.Float32() * 3)
}

type boxTree interface {
	AppendOverlapping([]int32, Box) []int32
	Cast(*Ray, float32, func(int32, float32) float32)
}

func checkAgainstBruteForce(t *testing.T, rng *rand.Rand, tree boxTree, boxes []Box) {
	t.Helper()
	query, ray, limit := untidyBox(rng), NewRay(randomVec(rng, 20), randomVec(rng, 1)), rng.Float32()*60
	var overlapping, crossed, cast []int32
	for i, b := range boxes {
		if b.Valid() && b.Overlaps(&query) {
			overlapping = append(overlapping, int32(i))
		}
		if _, ok := ray.Box(&b, limit); ok && b.Valid() {
			crossed = append(crossed, int32(i))
		}
	}
	if got := slices.Sorted(slices.Values(tree.AppendOverlapping(nil, query))); !slices.Equal(got, overlapping) {
		t.Fatalf("%v overlaps %v, want %v", query, got, overlapping)
	}
	tree.Cast(&ray, limit, func(id int32, limit float32) float32 { cast = append(cast, id); return limit })
	if slices.Sort(cast); !slices.Equal(cast, crossed) {
		t.Fatalf("the ray crosses %v, want %v", cast, crossed)
	}
}

func (h *hierarchy) height(at int32) int {
	if n := &h.nodes[at]; !n.leaf() {
		return 1 + max(h.height(n.a), h.height(n.b))
	}
	return 0
}

func TestTreeAgreesWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var tree Tree
	for n := range 60 {
		boxes := make([]Box, n*n/4)
		for i := range boxes {
			boxes[i] = untidyBox(rng)
		}
		tree.Build(boxes)
		for range 30 {
			checkAgainstBruteForce(t, rng, &tree, boxes)
		}
	}
}

func TestDynamicTreeAgreesWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, n := range []int{1, 2, 3, 10, 400} {
		var tree DynamicTree
		boxes, proxies := slices.Repeat([]Box{Empty()}, n), map[int]Proxy{}
		for range 3000 {
			i := rng.IntN(n)
			p, in := proxies[i]
			switch boxes[i] = untidyBox(rng); {
			case !in:
				proxies[i] = tree.Insert(boxes[i], int32(i))
			case rng.IntN(2) == 0:
				tree.Move(p, boxes[i])
				if boxes[i].Valid() && tree.Box(p) != boxes[i] {
					t.Fatalf("stored %v, want %v", tree.Box(p), boxes[i])
				}
			default:
				tree.Remove(p)
				delete(proxies, i)
				boxes[i] = Empty()
			}
			if tree.Len() != len(proxies) {
				t.Fatalf("Len is %d, want %d", tree.Len(), len(proxies))
			}
			checkAgainstBruteForce(t, rng, &tree, boxes)
		}
	}
}

func TestTreesStayShallowOnDegenerateInput(t *testing.T) {
	const n = 1 << 13
	for name, box := range map[string]func(i int) Box{
		"sorted":      func(i int) Box { return Point(vec{X: float32(i)}).Grown(0.5) },
		"equal":       func(int) Box { return Point(vec{}) },
		"nested":      func(i int) Box { return Point(vec{}).Grown(float32(i)) },
		"exponential": func(i int) Box { return Point(vec{X: float32(math.Pow(1.02, float64(i-n/2)))}) },
	} {
		var static Tree
		var dynamic DynamicTree
		boxes := make([]Box, n)
		for i := range boxes {
			boxes[i] = box(i)
			dynamic.Insert(boxes[i], int32(i))
		}
		static.Build(boxes)
		if s, d := static.height(static.root), dynamic.height(dynamic.root); s > maxSplitDepth+13 || d > 28 {
			t.Errorf("%s: heights are %d (static) and %d (dynamic)", name, s, d)
		}
	}
}

// terrain returns a bumpy square of side by side cells.
func terrain(side int) (positions []vec, indices []uint32) {
	for z := range side + 1 {
		for x := range side + 1 {
			positions = append(positions, vec{X: float32(x) * 0.3, Y: math32.Sin(float32(x*z)) * 0.02, Z: float32(z) * 0.3})
			if at, row := uint32(len(positions)-1), uint32(side+1); x < side && z < side {
				indices = append(indices, at, at+row, at+1, at+1, at+row, at+row+1)
			}
		}
	}
	return positions, indices
}

func TestNoRayPassesThroughAnEdgeOrACorner(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	positions, indices := terrain(20)
	mesh := NewMesh(positions, indices)
	for i := range 20000 {
		at := (2+rng.IntN(17))*21 + 2 + rng.IntN(17)
		target := positions[at]
		target.Lerp(&positions[at+[]int{0, 1, 20, 21}[i%4]], rng.Float32())
		direction := vec{Y: -1}
		if i%3 > 0 {
			direction.Add(new(randomVec(rng, 0.5)))
		}
		origin := target
		ray := NewRay(*origin.Sub(&direction), direction)
		if _, d, ok := mesh.Raycast(&ray, inf); !ok || math32.Abs(d-1) > 1e-4 {
			t.Fatalf("from %v along %v: distance %v, hit %v", origin, direction, d, ok)
		}
	}
}

func TestMeshAgreesWithG3nTriangleByTriangle(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	var positions []vec
	var indices []uint32
	for i := range uint32(500) {
		centre := randomVec(rng, 10)
		for j := range uint32(3) {
			positions, indices = append(positions, *new(randomVec(rng, 3)).Add(&centre)), append(indices, 3*i+j)
		}
	}
	mesh := NewMesh(positions, indices)
	for range 1000 {
		origin, direction := randomVec(rng, 12), *new(randomVec(rng, 1)).Normalize()
		query := Point(origin).Grown(2)
		want, nearest := int32(-1), float32(15)
		var overlapping []int32
		for i := range int32(500) {
			var p vec
			a, b, c := mesh.Triangle(i)
			if math32.NewRay(&origin, &direction).IntersectTriangle(a, b, c, false, &p) && p.DistanceTo(&origin) < nearest {
				want, nearest = i, p.DistanceTo(&origin)
			}
			if box := Point(*a).Union(Point(*b)).Union(Point(*c)); box.Overlaps(&query) {
				overlapping = append(overlapping, i)
			}
		}
		got, d, ok := mesh.Raycast(new(NewRay(origin, direction)), 15)
		if ok != (want >= 0) || ok && (got != want || math32.Abs(d-nearest) > 1e-3) {
			t.Fatalf("hit %v triangle %d at %v, want %d at %v", ok, got, d, want, nearest)
		}
		if got := slices.Sorted(slices.Values(mesh.AppendOverlapping(nil, query))); !slices.Equal(got, overlapping) {
			t.Fatalf("overlaps %v, want %v", got, overlapping)
		}
	}
}

func TestRayAgainstABox(t *testing.T) {
	box := Point(vec{}).Grown(1)
	for _, c := range []struct {
		name              string
		origin, direction vec
		want              float32 // -1 for a miss
	}{
		{"ahead", vec{X: -5}, vec{X: 2}, 2},
		{"inside", vec{}, vec{Z: -1}, 0},
		{"behind", vec{X: 5}, vec{X: 1}, -1},
		{"along a face", vec{X: 5, Y: 1, Z: -1}, vec{X: -1}, 4},
		{"above", vec{X: 5, Y: 2}, vec{X: -1}, -1},
		{"below", vec{X: 5, Y: -2}, vec{X: -1}, -1},
		{"no direction", vec{}, vec{}, -1},
		{"NaN", vec{X: float32(math.NaN())}, vec{X: 1}, -1},
	} {
		if d, ok := new(NewRay(c.origin, c.direction)).Box(&box, inf); ok != (c.want >= 0) || ok && d != c.want {
			t.Errorf("%s: %v, %v, want %v", c.name, d, ok, c.want)
		}
	}
}

func TestWarmTreesAllocateNothing(t *testing.T) {
	mesh := NewMesh(terrain(10))
	var static Tree
	var dynamic DynamicTree
	boxes, proxies, found := make([]Box, 300), make([]Proxy, 300), make([]int32, 0, 300)
	if n := testing.AllocsPerRun(1, func() {
		for i := range boxes {
			boxes[i] = Point(vec{X: float32(i)}).Grown(1)
			proxies[i] = dynamic.Insert(boxes[i], int32(i))
		}
		static.Build(boxes)
		ray := NewRay(vec{X: 1, Y: 1, Z: 1}, vec{X: 0.1, Y: -1})
		for i, p := range proxies {
			dynamic.Move(p, boxes[i].Grown(1))
			found = dynamic.AppendOverlapping(found[:0], boxes[i])
			found = static.AppendOverlapping(found[:0], boxes[i])
			found = mesh.AppendOverlapping(found[:0], boxes[i])
			dynamic.Cast(&ray, inf, func(_ int32, limit float32) float32 { return limit + float32(i) })
			mesh.Raycast(&ray, inf)
			dynamic.Remove(p)
		}
	}); n != 0 {
		t.Fatalf("%v allocations", n)
	}
}

func BenchmarkBuildMillionTriangles(b *testing.B) {
	positions, indices := terrain(707)
	for b.Loop() {
		NewMesh(positions, indices)
	}
}

func BenchmarkRayIntoMillionTriangles(b *testing.B) {
	rng, mesh := rand.New(rand.NewPCG(5, 5)), NewMesh(terrain(707))
	for b.Loop() {
		mesh.Raycast(new(NewRay(vec{X: 100, Y: 50, Z: 100}, *new(randomVec(rng, 0.5)).Add(&vec{Y: -1}))), inf)
	}
}

func BenchmarkDynamicTree(b *testing.B) {
	rng := rand.New(rand.NewPCG(6, 6))
	var tree DynamicTree
	place := func() Box { return Point(randomVec(rng, 30)).Grown(0.5) }
	proxies := make([]Proxy, 10000)
	for i := range proxies {
		proxies[i] = tree.Insert(place(), int32(i))
	}
	b.Run("Move", func(b *testing.B) {
		for b.Loop() {
			tree.Move(proxies[rng.IntN(len(proxies))], place())
		}
	})
	b.Run("Overlap", func(b *testing.B) {
		var found []int32
		for b.Loop() {
			found = tree.AppendOverlapping(found[:0], place())
		}
	})
}
