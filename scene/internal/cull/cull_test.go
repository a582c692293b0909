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
		view.Set(cull.Model{Radius: 1, Size: 1, Triangles: c.triangles, Opaque: ^c.transparent, Transparent: c.transparent, Levels: cull.NewLevels(errors)}, &projection, 2*focal, 2*focal, 1)
		var culler cull.Culler
		culler.Reserve(cull.Options{Slots: c.n, Levels: 4, Holds: c.transparent != 0, Keep: true})
		lists, first := slices.Clone(culler.Run(source, &view, threads, cull.Objects{Rows: out})), slices.Clone(out)
		if again := culler.Run(nil, &view, workers.Serial{}, cull.Objects{Rows: out}); !slices.Equal(again, lists) || !slices.Equal(out, first) || slices.Max(source.gathered) != 1 {
			t.Fatalf("case %d: the kept rows, on one thread, gave other lists", seed)
		}

		var order cull.Order
		order.Add(&culler, &view, false)
		var sortedFrom int32
		for _, l := range lists {
			sortedFrom += l.Count
		}
		for _, run := range order.Sort() {
			run.First += sortedFrom
			lists = append(lists, run.List)
		}
		order.CopyTo(cull.Objects{Rows: out[sortedFrom:]}, 0, threads)

		listed := make([]bool, c.n)
		for _, l := range lists {
			for _, row := range out[l.First:][:l.Count] {
				scale, depth := max(row.Scale.X, math32.Abs(row.Scale.Y), row.Scale.Z), -row.Position.Z
				pixels := func(level uint8) float32 { return errors[level-1] * scale * focal / (depth - scale) }
				switch {
				case listed[row.Color] || row != source.all[row.Color] || scale == 0 || l.Mirrored() != (row.Scale.Y < 0):
					t.Fatalf("case %d: %+v is in %+v", seed, row, l)
				case l.Level() > 0 && pixels(l.Level()) > 1.001, l.Level() < 3 && pixels(l.Level()+1) < 0.93:
					t.Fatalf("case %d: %+v has level %d", seed, row, l.Level())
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

func TestOfTwoTransparentObjectsThatOverlapTheFartherIsDrawnFirst(t *testing.T) {
	var projection math32.Matrix4
	projection.MakeFrustum(-1, 1, -1, 1, 1, 400)
	for _, c := range []struct {
		each, runs int
		spread     float32
		slack      int // how far apart in depth two objects can be, in objects, and be the wrong way round
	}{{5, 15, 3, 0}, {200, 600, 1, 0}, {700, 300, 100, 0}, {1500, 800, 1, 80}} {
		type drawn struct {
			cull.Row
			additive bool
		}
		var order cull.Order
		var all []drawn
		var out [4][]cull.Row
		for k := range out {
			view, culler := new(cull.View), new(cull.Culler)
			view.Set(cull.Model{Radius: 1, Size: 1, Triangles: []int{2}, Transparent: 1}, &projection, 2*focal, 2*focal, 1)
			culler.Reserve(cull.Options{Slots: c.each, Levels: 1, Holds: true})
			culler.Run(scatter(c.each, c.spread, uint64(k)), view, workers.Serial{}, cull.Objects{})
			order.Add(culler, view, k >= 2)
		}
		runs := order.Sort()
		for k := range out {
			out[k] = make([]cull.Row, order.Len(k))
			order.CopyTo(cull.Objects{Rows: out[k]}, k, workers.Serial{})
		}
		for _, run := range runs {
			for _, row := range out[run.Source][run.First:][:run.Count] {
				all = append(all, drawn{row, run.Source >= 2})
			}
		}
		if len(all) < 3*c.each || len(runs) > 4*c.runs/3 {
			t.Errorf("%+v: %d objects in %d runs", c, len(all), len(runs))
		}
		gap := 0.01 + 280*float32(c.slack)/float32(len(all))
		for i, first := range all {
			for _, second := range all[i+1:] {
				a, b := first.Position, second.Position
				apart := max(math32.Abs(a.X/a.Z-b.X/b.Z), math32.Abs(a.Y/a.Z-b.Y/b.Z))
				if a.Z > b.Z+gap && apart < -first.Scale.X/a.Z-second.Scale.X/b.Z && (!first.additive || !second.additive) {
					t.Fatalf("%+v: %v is drawn before %v", c, a, b)
				}
			}
		}
	}
}

func TestOneNearObjectAmongManySpecksGetsItsOwnLevel(t *testing.T) {
	var projection math32.Matrix4
	projection.MakeFrustum(-1, 1, -1, 1, 1, 400)
	var view cull.View
	view.Set(cull.Model{Radius: 1, Size: 1, Triangles: []int{60, 10}, Opaque: 3, Levels: cull.NewLevels([]float32{0.01})}, &projection, 2*focal, 2*focal, 1)
	source, out := scatter(cull.PageSize, 1, 1), cull.Objects{Rows: make([]cull.Row, cull.PageSize)}
	for i := range source.all {
		source.all[i].Scale.Set(1, 1, 1)
	}
	var culler cull.Culler
	culler.Reserve(cull.Options{Slots: cull.PageSize, Levels: 2})
	// The level's error covers a pixel at a depth of 6. An object takes it only with room to spare, and keeps it.
	for _, step := range []struct {
		depth float32
		fine  bool
	}{{100, false}, {6.3, false}, {5.9, true}, {6.3, true}, {9, false}, {6.3, false}} {
		source.all[250].Position = math32.Vector3{Z: -step.depth}
		lists := culler.Run(source, &view, workers.Serial{}, out)
		if fine := lists[0].Level() == 0; fine != step.fine || fine && (lists[0].Count != 1 || out.Rows[0].Color != 250) {
			t.Fatalf("at %v: %+v", step.depth, lists)
		}
	}
}
