package simplify

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A judge turns drafts into candidates, and chooses among them.
type judge struct {
	references

	mu         sync.Mutex
	candidates []*candidate
}

// A candidate is like the full mesh at the sizes from least to Size.
type candidate struct {
	Level
	least     float32
	confirmed bool    // least comes from the small reference
	excess    float32 // the octaves by which its error at leastSize is over the tolerance
	bytes     int
}

const mostBakedSize = 20 // beyond it, flat triangles and the lack of a texture show

// follows reports whether the candidate can take over from a level that reaches a size.
// A narrow gap is less than the doubt in either figure.
func (c *candidate) follows(size float32) bool { return c.least <= max(1.25*size, 1.15*tinySize) }

func (j *judge) add(ctx context.Context, c *candidate) {
	c.Mesh = c.WithNormals(ctx)
	c.bytes = bytesOf(c.Mesh)
	j.mu.Lock()
	defer j.mu.Unlock()
	if c.Size > 0 && len(c.Triangles) > 0 {
		j.candidates = append(j.candidates, c)
	}
}

// keepMaterials judges drafts with the materials that they have, until one serves no more than a size.
func (j *judge) keepMaterials(ctx context.Context, drafts <-chan draft, downTo float32) {
	var w workspace
	r := j.large
	for d := range drafts {
		if len(d.Triangles) <= mostMedium {
			r = j.medium
		}
		if len(d.Triangles) <= mostOneSided {
			d.Mesh = j.oneSided(ctx, &w.Frame, d.Mesh)
		}
		// Fitting adds the noise of the pixels, so a draft that is more exact is spared it, unless it has thinned.
		var c *candidate
		if d.distance*r.scale < 0.6 {
			c = w.measure(ctx, r, Level{Mesh: d.Mesh}, r.scale)
		}
		if c == nil || c.Mesh != d.Mesh {
			c = w.measure(ctx, r, Level{Mesh: w.fit(ctx, r, d.Mesh, 2)}, r.scale)
		}
		c.Size = min(c.Size, 1/d.distance) // the pictures miss a small part that has moved far
		if folded := w.fold(ctx, r, c); folded == nil {
			j.add(ctx, c)
		} else if j.add(ctx, folded); c.Size > folded.Size {
			j.add(ctx, c)
		}
		if r == j.medium && c.Size < downTo {
			return
		}
	}
}

// fold returns a candidate with its physical materials lit per vertex, or nil if it has none.
func (w *workspace) fold(ctx context.Context, r *reference, c *candidate) *candidate {
	if !slices.ContainsFunc(c.Materials, trimesh.Material.Foldable) {
		return nil
	}
	folded := *c
	folded.Mesh = c.Folded(ctx)
	if slices.ContainsFunc(c.Materials, func(m trimesh.Material) bool { return m.Physical.Mapped() }) {
		folded = *w.measure(ctx, r, folded.Level, r.scale)
	}
	// The pictures are lit by the pixel. Vertices give the same while triangles are a few pixels wide.
	const mostFoldedSize = 128
	folded.Size = min(folded.Size, c.Size, mostFoldedSize, 4*trimesh.Sqrt(float32(len(c.Triangles))))
	return &folded
}

// A series is drafts from fine to coarse, of which one has been baked to try it.
type series struct {
	workspace
	drafts []draft
	tried  int
	result *candidate
}

// bakeBest bakes one draft of the mesh itself and one of its hull, and goes on with the series that did better.
func (j *judge) bakeBest(ctx context.Context, own, hulls []draft) {
	const triedTriangles = 70
	var all []*series
	var tasks sync.WaitGroup
	for _, drafts := range [][]draft{own, hulls} {
		if len(drafts) == 0 {
			continue
		}
		s := &series{drafts: drafts}
		for s.tried < len(drafts)-1 && len(drafts[s.tried].Triangles) > triedTriangles {
			s.tried++
		}
		all = append(all, s)
		tasks.Go(func() { s.result = j.bake(ctx, &s.workspace, drafts[s.tried], leastSize) })
	}
	tasks.Wait()
	if all == nil {
		return
	}

	slices.SortStableFunc(all, func(a, b *series) int { return cmp.Compare(a.result.demerit(), b.result.demerit()) })
	best := all[0]
	if best.result.Size > tinySize { // otherwise it is too early to tell
		all = all[:1]
	}
	for _, s := range all {
		tasks.Go(func() { j.bakeFiner(ctx, s) })
	}
	var w workspace
	for _, d := range best.drafts[best.tried+1:] {
		if j.bake(ctx, &w, d, leastSize).Size == 0 {
			break
		}
	}
	tasks.Wait()
}

// bakeFiner bakes ever finer drafts for ever larger sizes, while that gains.
func (j *judge) bakeFiner(ctx context.Context, s *series) {
	const middleSize = 2 * leastSize
	reached := s.result.Size
	// The tried draft may go further with textures filtered for a larger size.
	if j.small.filterings != nil && reached > tinySize && reached < 0.7*mostBakedSize {
		if c := j.bake(ctx, &s.workspace, s.drafts[s.tried], middleSize); c.follows(reached) {
			reached = max(reached, c.Size)
		}
	}
	for i, misses := s.tried-1, 0; i >= 0 && misses < 2 && reached < 0.7*mostBakedSize; i-- {
		c := j.bake(ctx, &s.workspace, s.drafts[i], 1.2*reached)
		if c.follows(reached) && c.Size > reached {
			reached = c.Size
		} else if reached > middleSize {
			misses++
		}
	}
}

// demerit compares candidates of nearly one count. The error falls with about the root of the triangles.
func (c *candidate) demerit() float32 {
	if c.Size == 0 {
		return math.MaxFloat32
	}
	return 2*c.excess + log2(float32(len(c.Triangles)))
}

// bake fits and bakes a draft for a size.
func (j *judge) bake(ctx context.Context, w *workspace, d draft, size float32) *candidate {
	r := j.small.filteredFor(size)
	const rounds, mostRead = 4, 16
	baked := r.bake(ctx, &w.Frame, w.fit(ctx, r, stripped(d.Mesh), rounds))
	c := w.measure(ctx, r, Level{Mesh: baked, Baked: true}, mostRead)
	c.Size = min(c.Size, mostBakedSize)
	j.add(ctx, c)
	return c
}
