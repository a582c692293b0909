package simplify

import (
	"context"
	"iter"

	"github.com/respawn/respawn/scene/model/internal/simplify/collapse"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// An effort is how much work goes into the levels of a mesh. It grows with the mesh.
type effort struct {
	smallViews, largeViews int
	scale                  float32   // of the small pictures, a power of two
	rounds                 int       // of fitting a small level
	first                  float32   // the share of the triangles that the first draft has
	step                   float32   // the ratio of the triangles of successive small drafts
	hulls                  []float32 // the faces of each; how good a small draft of one is, is much a matter of luck
	bakesLarge             bool
}

func effortFor(ctx context.Context, m *trimesh.Mesh) effort {
	const simple, heavy = 1500, 40_000 // triangles
	triangles, physical := len(m.Triangles), 0
	e := effort{smallViews: min(12+triangles/5000, 30), largeViews: 8, scale: 32, rounds: 4, first: 0.4, step: 0.65, hulls: []float32{900}}
	switch {
	case triangles < simple:
		e.smallViews, e.scale, e.hulls = 30, 16, nil
		if triangles < simple/10 {
			e.first = 0.55 // or none may be alike
		}
	case triangles > heavy:
		e.smallViews, e.rounds, e.step = max(e.smallViews, 24), 8, 0.85
		e.hulls = []float32{900, 400, 600, 500, 750, 300, 1100}[:min(1+triangles/18_000, 7)]
	}
	// Glass, and materials that are not physical, cost little less when they are baked.
	for i := range trimesh.Count(ctx, triangles) {
		if material := m.MaterialOf(m.Triangles[i]); material.Physical.Enabled && !material.Blended {
			physical++
		}
	}
	if e.bakesLarge = physical > triangles*2/3; e.bakesLarge {
		e.largeViews = max(12, min(triangles/6000, 18))
	}
	return e
}

// A draft is a mesh as the collapses leave it.
type draft struct {
	*trimesh.Mesh
	limit float32 // the size at which it lies a pixel from the full mesh, as they estimate it
}

// drafts yields ever coarser meshes, from one of about the given number of triangles.
func (e effort) drafts(ctx context.Context, c *collapse.Collapser, triangles int) iter.Seq[draft] {
	const least = 5
	return func(yield func(draft) bool) {
		for ; triangles >= least; triangles = e.nextCount(triangles) {
			m, distance := c.Reduce(ctx, triangles)
			if ctx.Err() != nil || len(m.Triangles) == 0 || !yield(draft{m, 1 / distance}) {
				return
			}
		}
	}
}

// nextCount takes shorter steps among the small levels, which most objects use and which take little memory.
func (e effort) nextCount(triangles int) int {
	switch {
	case triangles > 4000:
		return triangles * 2 / 5
	case triangles > 250:
		return int(float32(triangles) * e.step * 0.8)
	default:
		return int(float32(triangles) * e.step)
	}
}
