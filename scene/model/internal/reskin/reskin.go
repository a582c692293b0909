// Package reskin gives the levels of detail of an animated model their skins, and measures what
// animation does to them. A level may be any mesh near the model's surface.
package reskin

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/rig"
)

// Part is a mesh at rest, measured from the model's origin, and its skin.
type Part struct {
	mesh.Mesh
	Skin *rig.Skin
}

// Level is a stand-in for a model, and the length within which it looks like it.
type Level struct {
	Parts []Part
	Error float64
}

// Levels gives each part of each level a skin, and raises the errors that animation adds to.
//
// For each part of the model, it returns the triangles that are all but nothing at rest and that clips
// may reveal. No level is taken to stand for those. The only error is that of ctx.
func Levels(ctx context.Context, r *rig.Rig, model []Part, levels []Level) (hidden [][]int, err error) {
	from := newSource(r, model)
	if from.tree == nil {
		return from.hidden, ctx.Err()
	}
	pairs := make([]*pairing, len(levels))
	each(ctx, len(levels), func() func(int) {
		return func(i int) { pairs[i] = from.pair(from.transfer(ctx, &levels[i]), levels[i].Error) }
	})
	if ctx.Err() == nil {
		for i, raised := range from.errorsInPoses(ctx, pairs) {
			levels[i].Error = raised
		}
	}
	return from.hidden, ctx.Err()
}

// each does n jobs on all cores, until ctx is done. Each goroutine has a worker of its own.
func each(ctx context.Context, n int, newWorker func() func(job int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			do := newWorker()
			for job := int(next.Add(1)) - 1; job < n && ctx.Err() == nil; job = int(next.Add(1)) - 1 {
				do(job)
			}
		})
	}
	workers.Wait()
}
