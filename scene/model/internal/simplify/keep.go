package simplify

import (
	"context"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// keepMaterials makes candidates of a draft with the materials that it has.
func (j *judge) keepMaterials(ctx context.Context, d draft) {
	const (
		mostFitted     = 2500 // triangles, to all the large pictures
		mostOneSided   = 4000 // with more, too few pixels show each
		mostFoldedSize = 128
	)
	w := j.takeWorkspace()
	defer j.returnWorkspace(w)
	r := j.few
	if len(d.Triangles) <= mostFitted {
		r = j.large
	}
	if len(d.Triangles) <= mostOneSided {
		d.Mesh = j.oneSided(ctx, &w.Frame, d.Mesh)
	}
	// Fitting adds the noise of the pixels, so a draft that is more exact is spared it, unless it has thinned.
	if d.limit <= r.scale || trimesh.Abs(w.coverage(ctx, r, d.Mesh)-1) > coverageNoise {
		d.Mesh = w.fit(ctx, r, d.Mesh, 2)
	}
	// The pictures can miss a small part that has moved far, most of all beyond their own size.
	limit := max(d.limit, min(1.7*d.limit, j.few.scale))
	measure := func(m *trimesh.Mesh, limit float32) float32 {
		c := &candidate{Level: Level{Mesh: m}}
		c.least, c.Size, _ = w.newTrial(ctx, j.few, m).sizes(j.few.scale/4, j.few.scale)
		c.Size = min(c.Size, limit)
		j.add(ctx, c)
		return c.Size
	}
	var folded float32
	if d.limit < 1.5*mostFoldedSize && slices.ContainsFunc(d.Materials, trimesh.Material.Foldable) {
		// The pictures are lit by the pixel. Vertices give the same while triangles are a few pixels wide.
		folded = measure(d.Folded(ctx), min(limit, mostFoldedSize, 4*trimesh.Sqrt(float32(len(d.Triangles)))))
	}
	if folded < 0.7*min(d.limit, mostFoldedSize) {
		measure(d.Mesh, limit)
	}
}
