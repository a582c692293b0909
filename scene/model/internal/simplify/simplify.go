// Package simplify makes the levels of detail of a mesh.
//
// It first draws small pictures of the full mesh from all sides. Edge collapses, of the mesh and of a hull
// round it, then make drafts, whose outlines are fitted to the pictures. The smaller are baked: they take
// their colours and normals from the pictures too. Each is drawn to find the sizes at which it looks like
// the full mesh, and those that are the cheapest for some size are the levels.
//
// A size is the number of pixels across the mesh's bounding sphere.
package simplify

import (
	"context"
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

// Levels returns levels from fine to coarse, with falling Size. As parts they take at most budget bytes.
// It welds m in place.
func Levels(ctx context.Context, m *trimesh.Mesh, budget int, progress func(done float32)) ([]Level, error) {
	m.Weld(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	progress(0.1)
	j := newJudge(ctx, m)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	progress(0.25)

	j.judgeDrafts(ctx, m, progress)
	levels := j.choose(ctx, m, budget)
	return levels, ctx.Err()
}

// judgeDrafts finds the candidates, each task on a goroutine of its own.
func (j *judge) judgeDrafts(ctx context.Context, m *trimesh.Mesh, progress func(done float32)) {
	const (
		mostBaked   = 1500 // triangles
		mostWrapped = 3000 // of the draft from which a hull takes its blended triangles
		beyondBaked = 100  // a size that no baked level serves
	)
	var keeping, wrapping, baking sync.WaitGroup
	var own, waiting []draft
	var hulls [][]draft
	full := len(m.Triangles)
	for d := range j.drafts(ctx, collapse.New(ctx, m, j.sightings(full)), int(j.first*float32(full))) {
		if len(d.Triangles) <= mostBaked {
			own = append(own, d)
		}
		if len(d.Triangles) > mostBaked || d.limit > beyondBaked || !j.bakesLarge && d.limit > 2*j.smallBand().limit {
			keeping.Go(func() { j.keepMaterials(ctx, d) })
		} else {
			waiting = append(waiting, d)
		}
		if hulls == nil && len(d.Triangles) <= mostWrapped {
			hulls = make([][]draft, max(len(j.hulls), 1))
			for k, faces := range j.hulls {
				wrapping.Go(func() { hulls[k] = j.hullDrafts(ctx, d.Mesh, faces) })
			}
		}
		progress(0.9 - 0.65*float32(len(d.Triangles))/float32(full))
	}
	wrapping.Wait()

	reached := make([]float32, len(hulls)+1)
	for k, hull := range hulls {
		rival := own
		if k > 0 {
			rival = nil
		} else if j.bakesLarge {
			baking.Go(func() { reached[len(hulls)] = j.bakeSeries(ctx, j.largeBand(), own, hull) })
		}
		baking.Go(func() { reached[k] = j.bakeSeries(ctx, j.smallBand(), rival, hull) })
	}
	baking.Wait()
	for _, d := range waiting {
		if d.limit > slices.Max(reached) {
			keeping.Go(func() { j.keepMaterials(ctx, d) })
		}
	}
	keeping.Wait()
	j.bakeSpeck(ctx, m)
}
