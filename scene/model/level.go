package model

import (
	"context"

	"github.com/respawn/respawn/scene/model/internal/simplify"
)

// Level is a coarser stand-in for a model.
type Level struct {
	Parts []Part // with vertices of their own, in the model's space
	// Error is a length in the model's units. Where it covers at most a pixel on screen, the level looks
	// like the model: in outline, covered area, shading and colour.
	Error float32
}

// maxUnsimplified is the most triangles that cost too little for a level to pay.
const maxUnsimplified = 24

// Levels returns levels of detail from fine to coarse, with rising Error. It does not change m, and
// the levels share its images. Together they take at most [Model.Bytes]. A model of a few triangles has none.
// With a Rig, the levels have skins, and their Error also holds in a sample of the clips' poses.
//
// Levels uses all cores, and gives the same result on any number. If progress is not nil, it is called
// on the caller's goroutine with the share that is done, up to 1. The only error is that of ctx.
func (m *Model) Levels(ctx context.Context, progress func(done float32)) ([]Level, error) {
	if progress == nil {
		progress = func(float32) {}
	}
	var levels []Level
	if m.Triangles() > maxUnsimplified {
		mesh, sphere := m.levelSource(ctx)
		made, err := simplify.Levels(ctx, mesh, m.Bytes()-m.skinBytes(), progress)
		if err != nil {
			return nil, err
		}
		for _, level := range made {
			levels = append(levels, Level{m.levelParts(ctx, level, sphere), float32(sphere.diameter / float64(level.Size))})
		}
	}
	if m.Animated() {
		skinned, err := m.SkinLevels(ctx, levels)
		if err != nil {
			return nil, err
		}
		levels = m.worthwhile(skinned)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	progress(1)
	return levels, nil
}
