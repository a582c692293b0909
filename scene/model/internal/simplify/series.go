package simplify

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A band is a range of sizes for which levels are baked against one reference.
type band struct {
	*reference
	looks       *looks
	least, most float32 // that are read
	limit       float32 // that is served
	doubt       float32 // as in a trial
	vertexPrice float32 // in squared error, where 1 is what losing a typical triangle adds
	rounds      int     // of fitting
	coarsest    int     // the first draft has at most so many triangles
	tried       float32 // about so many have those that decide between the mesh and its hull
}

func (j *judge) smallBand() band {
	const limit = 20 // beyond it, flat triangles show
	return band{
		reference: j.small, looks: j.looks, least: leastSize, most: 16, limit: limit,
		vertexPrice: 0.22, rounds: j.rounds, coarsest: 12, tried: 50,
	}
}

func (j *judge) largeBand() band {
	most := min(j.large.scale, 64)
	mirrored := j.small.mirrored()
	return band{
		reference: j.large, looks: j.looks.large(mirrored > 0.03), least: 16, most: most, limit: 1.25 * most,
		doubt:       mirrored, // the pictures have no environment to mirror
		vertexPrice: 0.12, rounds: j.rounds / 2, coarsest: 190, tried: 250,
	}
}

// bakeSeries bakes ever finer drafts for ever larger sizes, and returns the size that they reach.
// It takes those of the mesh itself or of its hull, whichever do better in a trial.
func (j *judge) bakeSeries(ctx context.Context, b band, own, hulls []draft) (reached float32) {
	w := j.takeWorkspace()
	defer j.returnWorkspace(w)
	series, other := b.series(own), b.series(hulls)
	var tried *trimesh.Mesh
	var result *candidate
	if len(series) == 0 {
		series = other
	} else if len(other) > 0 {
		tried = nearest(series, b.tried)
		result = j.bake(ctx, w, b, tried, b.least)
		rival := nearest(other, b.tried)
		if c := j.bake(ctx, w, b, rival, b.least); c.demerit() < result.demerit() {
			series, tried, result = other, rival, c
		}
	}

	var needed float32 // triangles, with fewer than which a draft has no hope
	for _, m := range series {
		triangles, size, c := float32(len(m.Triangles)), 1.2*reached, result
		if triangles < needed {
			continue
		}
		if m != tried || b.filteredFor(size) != b.filteredFor(b.least) {
			c = j.bake(ctx, w, b, m, size)
		}
		needed = triangles * exp2(1.5*min(c.excess, 1))
		if c.follows(max(reached, b.least)) {
			reached = max(reached, c.Size)
		}
		if reached >= 0.7*b.limit {
			break
		}
	}
	return reached
}

// series returns the drafts that are worth baking, stripped, from coarse to fine.
func (b band) series(drafts []draft) (series []*trimesh.Mesh) {
	for _, d := range drafts {
		m := stripped(d.Mesh, b.looks.glass)
		if len(m.Triangles) > 0 {
			series = append(series, m)
		}
		if len(m.Triangles) <= b.coarsest {
			break
		}
	}
	slices.Reverse(series)
	return series
}

// nearest returns the mesh with about so many triangles.
func nearest(meshes []*trimesh.Mesh, triangles float32) *trimesh.Mesh {
	off := func(m *trimesh.Mesh) float32 { return trimesh.Abs(log2(float32(len(m.Triangles)) / triangles)) }
	return slices.MinFunc(meshes, func(a, b *trimesh.Mesh) int { return cmp.Compare(off(a), off(b)) })
}

// demerit compares candidates of nearly one cost. The error falls with about the cube root of that.
func (c *candidate) demerit() float32 {
	if len(c.Triangles) == 0 {
		return math.MaxFloat32
	}
	return 3*c.excess + log2(float32(c.cost()))
}

// bake fits and bakes a stripped draft for a size, and adds it to the candidates.
func (j *judge) bake(ctx context.Context, w *workspace, b band, m *trimesh.Mesh, size float32) *candidate {
	r, small := b.filteredFor(size), b.reference == j.small
	baker := w.bake(ctx, r, w.fit(ctx, r, m, b.rounds), b)
	c := &candidate{Level: Level{Mesh: baker.result(), Baked: true}, confirmed: small}
	// Its colours were fitted to these very pixels.
	t := &trial{workspace: w, reference: r, redraw: baker.draw, doubt: b.doubt + float32(len(baker.paints))/float32(r.covered+1)}
	var first reading
	c.least, c.Size, first = t.sizes(b.least, b.most)
	c.Size, c.excess = min(c.Size, b.limit), first.excess
	if c.Size <= c.least {
		c.least, c.Size = 0, 0
	}
	if small && c.least == 0 && trimesh.Abs(first.coverage-1) <= 2*coverageTolerance {
		c.Size = max(c.Size, tinySize)
	}
	if small && b.looks.glass && len(m.Triangles) <= b.coarsest {
		const unsortedSize = 2.5 // the renderer does not sort a level that serves no more
		c.Size = min(c.Size, unsortedSize)
	}
	j.add(ctx, c)
	return c
}

// bakeSpeck makes sure of a level for tiny objects. Where no coarse draft covers enough, as none of a wire cage does,
// an octahedron of the right area and colour serves.
func (j *judge) bakeSpeck(ctx context.Context, full *trimesh.Mesh) {
	b := j.smallBand()
	if slices.ContainsFunc(j.candidates, func(c *candidate) bool { return len(c.Triangles) <= b.coarsest }) {
		return
	}
	var reach vec
	for i := range trimesh.Count(ctx, len(full.Points)) {
		reach = reach.Max(full.Points[i].Scale(1.2)).Max(full.Points[i].Scale(-1.2))
	}
	m := &trimesh.Mesh{
		Points:    []vec{{X: reach.X}, {Y: reach.Y}, {Z: reach.Z}, {X: -reach.X}, {Y: -reach.Y}, {Z: -reach.Z}},
		Triangles: []trimesh.Triangle{{0, 1, 2}, {1, 3, 2}, {3, 4, 2}, {4, 0, 2}, {1, 0, 5}, {3, 1, 5}, {4, 3, 5}, {0, 4, 5}},
		Materials: []trimesh.Material{{Blended: j.small.mostlyGlass()}},
	}
	for point := range uint32(len(m.Points)) {
		m.Vertices = append(m.Vertices, trimesh.Vertex{Point: point})
	}
	b.rounds = 0
	j.bake(ctx, new(workspace), b, stripped(m, true), leastSize)
}
