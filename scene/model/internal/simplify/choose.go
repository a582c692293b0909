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
		return cmp.Or(cmp.Compare(a.Size, b.Size), cmp.Compare(a.cost(), b.cost()), cmp.Compare(a.excess, b.excess))
	})
	j.candidates = append(j.candidates, &candidate{Level: Level{Mesh: full, Size: math.MaxFloat32}})
	for price := 0.1 / float32(budget); ; {
		chosen, bytes := cheapest(j.candidates, price), 0
		for _, c := range chosen {
			bytes += c.bytes
		}
		if bytes > budget {
			price *= 1.3
		} else if j.confirm(ctx, chosen) {
			for _, c := range chosen {
				levels = append(levels, c.Level)
			}
			return levels
		}
	}
}

// cheapest returns, from fine to coarse, the run of candidates with the least sum of three things: the octaves
// of cost over all octaves of size, a price for each byte, and one for each level, which takes its own
// draw calls. The candidates rise in size, and end with the full mesh.
func cheapest(candidates []*candidate, bytePrice float32) (chosen []*candidate) {
	const (
		levelPrice = 0.08
		mostSize   = 8192 // no screen shows a larger object whole
	)
	sums, before := make([]float32, len(candidates)), make([]int, len(candidates)) // of the best run that ends in each
	for i, c := range candidates {
		over := func(from float32) float32 {
			return log2(float32(c.cost()))*log2(min(c.Size, mostSize)/min(from, mostSize)) + levelPrice + bytePrice*float32(c.bytes)
		}
		sums[i], before[i] = math.MaxFloat32, -1
		if c.follows(0) {
			sums[i] = over(tinySize / 3.0)
		}
		for k, coarser := range candidates[:i] {
			if sum := sums[k] + over(coarser.Size); sum < sums[i] && c.follows(coarser.Size) && len(coarser.Triangles) < len(c.Triangles) {
				sums[i], before[i] = sum, k
			}
		}
	}
	for i := before[len(before)-1]; i >= 0; i = before[i] {
		chosen = append(chosen, candidates[i])
	}
	return chosen
}

// confirm reports whether the chosen levels are known to be alike at all the sizes that they would serve.
// A textured one that would serve small objects may not be, since they show other mipmaps. It finds out.
func (j *judge) confirm(ctx context.Context, chosen []*candidate) bool {
	const smallSize = 12
	for k, c := range chosen {
		if c.confirmed || c.Baked || k+1 < len(chosen) && chosen[k+1].Size >= smallSize || !slices.ContainsFunc(c.Materials, trimesh.Material.Textured) {
			continue
		}
		least, most, _ := new(workspace).newTrial(j.small, c.Level).sizes(ctx, j.small.scale)
		if c.confirmed, c.least = true, max(c.least, least); most == 0 {
			c.least = j.small.scale
		}
		return false
	}
	return true
}

// cost estimates the time to draw a level, which is less for flat triangles with no texture.
func (l Level) cost() int {
	if l.Baked {
		return 3 * len(l.Triangles)
	}
	return 4 * len(l.Triangles)
}

// bytesOf returns the size of a level as parts: indices, positions and normals, and UVs and colours where they count.
func bytesOf(l *trimesh.Mesh) int {
	n := 12*len(l.Triangles) + 24*len(l.Vertices)
	for i := range l.Vertices {
		m := &l.Materials[l.Vertices[i].Material]
		if m.Textured() {
			n += 8
		}
		if m.Painted {
			n += 4
		}
	}
	return n
}
