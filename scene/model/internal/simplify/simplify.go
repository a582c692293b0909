// Package simplify makes the levels of detail of a mesh.
//
// It first draws small pictures of the full mesh from all sides. Edge collapses, of the mesh and of a hull
// round it, then make drafts, whose outlines are fitted to the pictures. The smallest are baked: they take
// their colours and normals from the pictures too. Each is drawn to find the sizes at which it looks like
// the full mesh, and those that are the cheapest for some size are the levels.
//
// A size is the number of pixels across the mesh's bounding sphere.
package simplify

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/respawn/respawn/scene/model/internal/simplify/collapse"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

type vec = trimesh.Vec

// Level is a coarser stand-in for a mesh.
type Level struct {
	*trimesh.Mesh
	Size  float32 // up to which it looks like the full mesh
	Baked bool    // it has materials of its own, in place of the full mesh's
}

// Counts of triangles.
const (
	leastDraft   = 8
	mostBaked    = 1200
	mostMedium   = 2500 // of a draft that the medium reference judges
	mostOneSided = 4000 // with more, too few pixels show each
	mostWrapped  = 3000 // of the draft from which the hull takes its blended triangles
)

// A draft is a mesh as the collapses leave it.
type draft struct {
	*trimesh.Mesh
	distance float32 // from the full mesh, as they estimate it
}

// Levels returns levels from fine to coarse, with falling Size. As parts they take at most budget bytes.
// It welds m in place.
func Levels(ctx context.Context, m *trimesh.Mesh, budget int, progress func(done float32)) ([]Level, error) {
	m.Weld(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	progress(0.1)
	j := &judge{references: newReferences(ctx, m)}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	progress(0.25)

	var tasks, hull sync.WaitGroup
	var own, hulls []draft
	full, wrapping := len(m.Triangles), false
	fitted := make(chan draft, 64) // more than there can be, so that no send waits
	downTo := float32(1.5 * mostBakedSize)
	if full <= mostBaked {
		downTo = mostBakedSize / 2 // baked triangles share no vertices, so the budget holds few of them
	}
	tasks.Go(func() { j.keepMaterials(ctx, fitted, downTo) })
	for d := range drafts(ctx, collapse.New(ctx, m, j.sightings(full)), full*2/5, isPhysical(m)) {
		fitted <- d
		if len(d.Triangles) <= mostBaked {
			own = append(own, d)
		}
		if !wrapping && len(d.Triangles) <= mostWrapped {
			wrapping = true
			hull.Go(func() { hulls = j.hullDrafts(ctx, d.Mesh) })
		}
		progress(0.9 - 0.65*float32(len(d.Triangles))/float32(full))
	}
	close(fitted)
	hull.Wait()
	j.bakeBest(ctx, own, hulls)
	tasks.Wait()
	levels := j.choose(ctx, m, budget)
	return levels, ctx.Err()
}

// drafts yields ever coarser meshes, from one of about the given number of triangles.
func drafts(ctx context.Context, c *collapse.Collapser, triangles int, physical bool) iter.Seq[draft] {
	return func(yield func(draft) bool) {
		for ; triangles >= leastDraft; triangles = nextCount(triangles, physical) {
			m, distance := c.Reduce(ctx, triangles)
			if ctx.Err() != nil || len(m.Triangles) == 0 || !yield(draft{m, distance}) {
				return
			}
		}
	}
}

// nextCount takes shorter steps among the small levels, which most objects use and which take little memory.
// A physical mesh gets shorter ones still, as its triangles cost more to draw.
func nextCount(triangles int, physical bool) int {
	switch {
	case triangles > 4000:
		return triangles * 2 / 5
	case physical && triangles > 130:
		return triangles * 5 / 8
	case physical:
		return triangles * 3 / 4
	case triangles > 200:
		return triangles / 2
	default:
		return triangles * 3 / 5
	}
}

func isPhysical(m *trimesh.Mesh) bool {
	return slices.ContainsFunc(m.Materials, func(m trimesh.Material) bool { return m.Physical.Enabled })
}
