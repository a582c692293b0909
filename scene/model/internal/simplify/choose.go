package simplify

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// choose returns levels from fine to coarse that together take at most budget bytes.
func (j *judge) choose(ctx context.Context, full *trimesh.Mesh, budget int) (levels []Level) {
	slices.SortFunc(j.candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.Size, b.Size), cmp.Compare(a.cost(), b.cost()), cmp.Compare(a.excess, b.excess), cmp.Compare(a.least, b.least), cmp.Compare(a.bytes, b.bytes))
	})
	j.candidates = append(j.candidates, &candidate{Level: Level{Mesh: full, Size: math.MaxFloat32}})
	chosen := cheapest(j.candidates, budget)
	for !j.confirm(ctx, chosen) {
		chosen = cheapest(j.candidates, budget)
	}
	for _, c := range chosen {
		levels = append(levels, c.Level)
	}
	return levels
}

// cheapest returns, from fine to coarse, the run of candidates within a budget of bytes that has the fewest
// octaves of cost, summed over all octaves of size. The candidates rise in size, and end with the full mesh.
func cheapest(candidates []*candidate, budget int) (chosen []*candidate) {
	const (
		fromSize, toSize = tinySize / 3.0, 8192 // no screen shows a larger object whole
		levelPrice       = 0.08                 // each takes its own draw calls
		shares           = 256                  // of the budget
	)
	// runs[i][n] is the best run that ends in candidate i and takes at most n shares.
	type run struct {
		sum    float32
		before int
	}
	runs := make([][shares + 1]run, len(candidates))
	sharesOf := func(c *candidate) int { return int(math.Ceil(float64(c.bytes) * shares / float64(budget))) }
	for i, c := range candidates {
		over := func(from float32) float32 {
			return log2(float32(c.cost()))*log2(min(c.Size, toSize)/min(from, toSize)) + levelPrice
		}
		own, alone := sharesOf(c), over(fromSize)
		for n := range runs[i] {
			if runs[i][n] = (run{math.MaxFloat32, -1}); n >= own && c.follows(0) {
				runs[i][n].sum = alone
			}
		}
		for k, coarser := range candidates[:i] {
			if !c.follows(coarser.Size) || len(coarser.Triangles) >= len(c.Triangles) {
				continue
			}
			for n, step := own, over(coarser.Size); n <= shares; n++ {
				if sum := runs[k][n-own].sum + step; sum < runs[i][n].sum {
					runs[i][n] = run{sum, k}
				}
			}
		}
	}
	for i, n := runs[len(runs)-1][shares].before, shares; i >= 0; i, n = runs[i][n].before, n-sharesOf(candidates[i]) {
		chosen = append(chosen, candidates[i])
	}
	return chosen
}

// confirm reports whether the chosen levels are known to be alike at all the sizes that they would serve.
// One that was measured in large pictures and would serve small objects may not be: they show other
// mipmaps, and are judged from more sides. It finds out.
func (j *judge) confirm(ctx context.Context, chosen []*candidate) bool {
	const smallSize = 12
	for k, c := range chosen {
		if c.confirmed || k+1 < len(chosen) && chosen[k+1].Size >= smallSize {
			continue
		}
		least, most, _ := new(workspace).newTrial(ctx, j.small, c.Mesh).sizes(leastSize, 16)
		if c.confirmed, c.least = true, max(c.least, least); most == 0 {
			c.least = 16
		}
		return false
	}
	return true
}

// cost estimates the time to draw a level, in that of a triangle.
func (l Level) cost() int {
	cost := len(l.Triangles) + 3*len(l.Vertices)/2
	switch {
	case l.Baked && !l.Materials[solid].Physical.Enabled && !l.Materials[cloth].Physical.Enabled: // the renderer shares the corners of flat triangles
		return 5 * len(l.Triangles) / 2
	case l.Baked:
		return cost
	case slices.ContainsFunc(l.Materials, trimesh.Material.Foldable): // it is lit physically by the pixel
		return 3 * cost
	default:
		return 3 * cost / 2
	}
}

// bytesOf returns the size of a level as parts: indices, positions and normals, and UVs and colours where they count.
func bytesOf(l *trimesh.Mesh) int {
	n := 12*len(l.Triangles) + 24*len(l.Vertices)
	for i := range l.Vertices {
		m := &l.Materials[l.Vertices[i].Material]
		if m.Textured() {
			n += 8
		}
		if m.SecondUVs && m.Textured() {
			n += 8
		}
		if m.Physical.Finished {
			n += 4
		}
		if m.Painted {
			n += 4
		}
	}
	return n
}
