package simplify

import (
	"context"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// fit returns m with its points moved so that its outlines lie on the reference's, and it covers as much.
//
// Each pixel on an outline pushes its triangle outwards by the area that is missing round it, or pulls it
// in by the area that is too much. That descends the squared difference of the blurred pictures, at whose
// least what a level cannot follow, such as a spike or a gap, is made up for close by.
func (w *workspace) fit(ctx context.Context, r *reference, m *trimesh.Mesh, rounds int) *trimesh.Mesh {
	const (
		thick     = 3 // under this thickness both edges of a part answer one need, so each takes less of it
		overshoot = 2 // the pushes on a point partly cancel, so this gets there sooner
		inertia   = 2 // in pixels; a point that few have seen moves less
	)
	fitted := *m
	fitted.Points = slices.Clone(m.Points)
	pushes := make([]push, len(m.Points))
	for round := range rounds {
		clear(pushes)
		for i := range r.pictures {
			w.Draw(ctx, &fitted, &r.pictures[i].View)
			pushOutline(&w.Frame, &fitted, r.pictures[i].cover, pushes)
		}
		step := min(r.thickness/thick, 1) / r.scale
		if round < rounds-1 {
			step *= overshoot
		}
		for p, push := range pushes {
			fitted.Points[p] = fitted.Points[p].AddScaled(push.sum, step/(push.weight+inertia))
		}
	}
	// Beyond noise, but short of a lost shape.
	if coverage := w.coverage(ctx, r, &fitted); trimesh.Abs(coverage-1) > coverageNoise && coverage > 0.5 {
		return enlarged(&fitted, 1/coverage)
	}
	return &fitted
}

const coverageNoise = 0.012

// coverage returns the ratio of the pixels that m and the full mesh cover.
func (w *workspace) coverage(ctx context.Context, r *reference, m *trimesh.Mesh) float32 {
	covered := 0
	for i := range r.pictures {
		w.Draw(ctx, m, &r.pictures[i].View)
		for _, cover := range w.Cover {
			covered += atLeast(cover, raster.Blended)
		}
	}
	return float32(covered) / float32(max(r.covered, 1))
}

// atLeast returns 1 or 0, without a branch.
func atLeast(a, b raster.Cover) int { return int(b-a-1) >> 7 }

// A push is a weighted sum of the moves, in pixels, that are asked of a point.
type push struct {
	sum    vec
	weight float32
}

func pushOutline(f *raster.Frame, m *trimesh.Mesh, wanted []raster.Cover, pushes []push) {
	const reach = 2 // of the blur; at most raster.Margin
	width, cover := f.Width, f.Cover
	for at := raster.Margin * width; at < len(cover)-raster.Margin*width; at++ {
		own := cover[at]
		if own == raster.Empty || min(cover[at-1], cover[at+1], cover[at-width], cover[at+width]) >= own {
			continue
		}
		// The outline runs between this kind of cover and those that are less opaque.
		var missing, outwardsX, outwardsY int
		for dy := -reach; dy <= reach; dy++ {
			row := at + dy*width - reach
			want := wanted[row:][:2*reach+1]
			for k, got := range cover[row:][:2*reach+1] {
				inside := atLeast(got, own)
				missing += atLeast(want[k], own) - inside
				outwardsX -= inside * (k - reach)
				outwardsY -= inside * dy
			}
		}
		move := f.Right.Scale(float32(outwardsX)).AddScaled(f.Up, float32(outwardsY)).Unit().Scale(float32(missing) / (2*reach + 1))
		weights, corners := f.Fragment(f.Triangle[at], at%width, at/width).Weights, m.Corners(m.Triangles[f.Triangle[at]])
		for k, weight := range weights.Array() {
			push := &pushes[corners[k]]
			push.sum, push.weight = push.sum.AddScaled(move, weight), push.weight+weight
		}
	}
}

// enlarged returns m scaled about its middle so that it covers the given number of times as much.
func enlarged(m *trimesh.Mesh, cover float32) *trimesh.Mesh {
	var middle vec
	var area float32
	for _, t := range m.Triangles {
		weight := m.Cross(t).Length()
		area += 3 * weight
		for _, p := range m.Corners(t) {
			middle = middle.AddScaled(m.Points[p], weight)
		}
	}
	middle = middle.Scale(1 / area)
	out, scale := *m, trimesh.Sqrt(cover)
	out.Points = make([]vec, len(m.Points))
	for i, p := range m.Points {
		out.Points[i] = middle.AddScaled(p.Sub(middle), scale)
	}
	return &out
}
