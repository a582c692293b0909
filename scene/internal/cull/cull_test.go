package cull_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene/internal/cull"
)

// rows is a source in which each row's colour is its index.
type rows struct {
	all      []cull.Row
	history  []uint8
	gathered []int // by page
}

func (r *rows) Gather(page int, p *cull.Page) {
	from, to := page*cull.PageSize, min((page+1)*cull.PageSize, len(r.all))
	p.Rows, p.History = r.all[from:to], r.history[from:to]
	for i := range p.Rows {
		p.Slots[i] = uint8(i)
	}
	r.gathered[page]++
}

func scatter(n int, spread float32, seed uint64) *rows {
	random := rand.New(rand.NewPCG(seed, 1))
	between := func(lo, hi float32) float32 { return lo + (hi-lo)*random.Float32() }
	r := &rows{history: make([]uint8, n), gathered: make([]int, (n+cull.PageSize-1)/cull.PageSize)}
	for i := range n {
		row := cull.Row{Color: uint32(i), Position: math32.Vector3{X: between(-spread, spread), Y: between(-spread, spread), Z: between(-300, -20)}}
		row.Scale.Set(between(0.5, 2), between(0.5, 2), between(0.5, 2))
		switch luck := random.IntN(1000); {
		case luck == 0:
			row.Scale = cull.Hidden()
		case luck < 3:
			row.Scale.Y *= -1
		}
		r.all = append(r.all, row)
	}
	return r
}

// The camera looks down -z, 90° wide and high, at 1,000 pixels a side.
const focal = 500

func TestListsAgreeWithTheGeometryOfEachObject(t *testing.T) {
	errors, threads := []float32{0.05, 0.1, 0.3}, workers.New(3)
	defer threads.Close()
	var projection math32.Matrix4
	projection.MakeFrustum(-1, 1, -1, 1, 1, 250)
	for seed, c := range []struct {
		n           int
		spread      float32
		triangles   []int
		transparent uint16
	}{
		{100, 200, []int{900, 300, 100, 80}, 0}, {40_000, 200, []int{900, 300, 100, 80}, 0}, {40_000, 10, []int{900, 30, 20, 10}, 0},
		{200, 50, []int{900, 300, 100, 80}, 0b1111}, {40_000, 50, []int{900, 300, 100, 80}, 0b0011},
	} {
		source, out := scatter(c.n, c.spread, uint64(seed)), make([]cull.Row, c.n)
		var view cull.View
		view.Set(cull.Model{Radius: 1, Size: 1, Triangles: c.triangles, Transparent: c.transparent, Levels: cull.NewLevels(errors)}, &projection, 2*focal, 2*focal, 1)
		var culler cull.Culler
		culler.Reserve(cull.Options{Slots: c.n, Levels: 4, Sorted: c.transparent != 0, Keep: true})
		lists, first := slices.Clone(culler.Run(source, &view, threads, cull.Objects{Rows: out})), slices.Clone(out)
		if again := culler.Run(nil, &view, workers.Serial{}, cull.Objects{Rows: out}); !slices.Equal(again, lists) || !slices.Equal(out, first) || slices.Max(source.gathered) != 1 {
			t.Fatalf("case %d: the kept rows, on one thread, gave other lists", seed)
		}

		listed, lastDepth := make([]bool, c.n), float32(1e9)
		for _, l := range lists {
			sorted := c.transparent>>l.Level&1 != 0
			for _, row := range out[l.First:][:l.Count] {
				scale, depth := max(row.Scale.X, math32.Abs(row.Scale.Y), row.Scale.Z), -row.Position.Z
				pixels := func(level uint8) float32 { return errors[level-1] * scale * focal / (depth - scale) }
				switch {
				case listed[row.Color] || row != source.all[row.Color] || scale == 0 || l.Mirrored != (row.Scale.Y < 0):
					t.Fatalf("case %d: %+v is in %+v", seed, row, l)
				case l.Level > 0 && pixels(l.Level) > 1.001, !sorted && l.Level < 3 && pixels(l.Level+1) < 0.93:
					t.Fatalf("case %d: %+v has level %d", seed, row, l.Level)
				case sorted && depth > lastDepth*1.0001:
					t.Fatalf("case %d: %v is drawn after %v", seed, depth, lastDepth)
				case sorted:
					lastDepth = depth
				}
				listed[row.Color] = true
			}
		}
		for i, row := range source.all {
			scale, p := max(row.Scale.X, math32.Abs(row.Scale.Y), row.Scale.Z), row.Position
			outside := max((max(math32.Abs(p.X), math32.Abs(p.Y))+p.Z)/math32.Sqrt(2), -p.Z-250) - scale
			if outside < -0.01 && scale > 0 && !listed[i] || outside > 0.01 && listed[i] && c.triangles[3] > 64 {
				t.Fatalf("case %d: %+v is %v outside, and listed is %v", seed, row, outside, listed[i])
			}
		}
	}
}
