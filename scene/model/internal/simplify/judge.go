package simplify

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A judge turns drafts into candidates, and chooses among them.
type judge struct {
	references

	mu         sync.Mutex
	candidates []candidate
}

// A candidate is like the full mesh at the sizes from least to Size.
type candidate struct {
	Level
	least float32
	error float32 // at the smallest sizes
}

const (
	mostBakedSize = 20 // beyond it, flat triangles and the lack of a texture show
	tinySize      = 2  // below it, the mean colour and the covered area are all that shows
)

func (j *judge) add(c candidate) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if c.Size > 0 {
		j.candidates = append(j.candidates, c)
	}
}

// keepMaterials judges drafts with the materials that they have, until they are fit only for baking.
func (j *judge) keepMaterials(ctx context.Context, drafts <-chan draft) {
	var f raster.Frame
	r := j.large
	for d := range drafts {
		if len(d.Triangles) <= mostFitted {
			r = j.medium
		}
		m := d.Mesh
		if r == j.medium {
			m = r.fit(ctx, &f, m, nil, 2)
		}
		c := r.measure(ctx, &f, Level{Mesh: m})
		// The pictures miss a small part that has moved far.
		c.Size = min(c.Size, 1.5/d.distance)
		j.add(c)
		if r == j.medium && c.Size < 1.5*mostBakedSize {
			return
		}
	}
}

// bakeBest bakes drafts of the mesh itself and of its hull. It tries one of each, and goes on with the better:
// to coarser ones while they are of use, and to finer ones until they last up to mostBakedSize.
func (j *judge) bakeBest(ctx context.Context, own, hulls []draft) {
	const trialTriangles = 70
	type chain struct {
		drafts []draft
		trial  int
		result candidate
	}
	var chains []*chain
	var tasks sync.WaitGroup
	for _, drafts := range [][]draft{own, hulls} {
		if len(drafts) == 0 {
			continue
		}
		c := &chain{drafts: drafts}
		for c.trial < len(drafts)-1 && len(drafts[c.trial].Triangles) > trialTriangles {
			c.trial++
		}
		chains = append(chains, c)
		tasks.Go(func() { c.result = j.bake(ctx, new(raster.Frame), c.drafts[c.trial]) })
	}
	tasks.Wait()

	slices.SortStableFunc(chains, func(a, b *chain) int { return cmp.Compare(a.result.demerit(), b.result.demerit()) })
	for k, c := range chains {
		if k == 0 {
			tasks.Go(func() {
				var f raster.Frame
				for _, d := range c.drafts[c.trial+1:] {
					if j.bake(ctx, &f, d).Size == 0 {
						return
					}
				}
			})
		} else if chains[0].result.Size > tinySize {
			break // otherwise it is too early to tell
		}
		tasks.Go(func() {
			var f raster.Frame
			for i, last := c.trial-1, c.result; i >= 0 && last.Size < 0.7*mostBakedSize; i-- {
				last = j.bake(ctx, &f, c.drafts[i])
			}
		})
	}
	tasks.Wait()
}

// demerit compares candidates of nearly one count. The error falls with about the root of the triangles.
func (c candidate) demerit() float32 {
	if c.Size == 0 {
		return 1e30
	}
	return c.error * c.error * float32(len(c.Triangles))
}

func (j *judge) bake(ctx context.Context, f *raster.Frame, d draft) candidate {
	r := j.small
	c := r.measure(ctx, f, Level{Mesh: r.bake(ctx, f, r.fit(ctx, f, stripped(d.Mesh), r.looks, 4)), Baked: true})
	c.Size = min(c.Size, mostBakedSize)
	j.add(c)
	return c
}

// choose returns, from fine to coarse, the cheapest candidate for each size, if it is worth a level.
func (j *judge) choose(ctx context.Context, fullTriangles int) (levels []Level) {
	slices.SortFunc(j.candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.cost(), b.cost()), cmp.Compare(b.Size, a.Size), cmp.Compare(a.error, b.error))
	})
	var reached float32
	for _, c := range j.candidates {
		if len(c.Triangles) > fullTriangles*3/4 || c.Size < 1.15*reached || c.least > max(reached, tinySize) {
			continue
		}
		// A small object shows other mipmaps than the pictures by which this one was measured.
		if !c.Baked && reached < 8 && slices.ContainsFunc(c.Materials, textured) {
			if small := j.small.measure(ctx, new(raster.Frame), c.Level); small.Size <= tinySize || small.least > max(reached, tinySize) {
				continue
			}
		}
		levels, reached = append(levels, c.Level), c.Size
	}
	slices.Reverse(levels)
	return levels
}

func textured(m trimesh.Material) bool { return m.Texture != nil || m.EmissiveTexture != nil }

// cost estimates the time to draw a level, which is less for flat triangles with no texture.
func (l Level) cost() int {
	if l.Baked {
		return 3 * len(l.Triangles)
	}
	return 4 * len(l.Triangles)
}
