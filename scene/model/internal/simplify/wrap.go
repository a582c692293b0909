package simplify

import (
	"context"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/collapse"
	"github.com/respawn/respawn/scene/model/internal/simplify/hull"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// hullDrafts returns drafts of a hull of about so many faces round the mesh of which m is a draft.
// Where a mesh is many pieces or has much inside, its own collapses leave holes and waste triangles, and the hull's do not.
func (j *judge) hullDrafts(ctx context.Context, m *trimesh.Mesh, faces float32) []draft {
	const firstTriangles, leastSide = 700, 1.0 / 40
	if j.small.mostlyGlass() {
		return nil // it would be mostly the same blended triangles
	}
	area := float32(j.small.covered) / j.small.pixelsPerArea()
	wrapped := j.wrap(m, max(trimesh.Sqrt(area/faces), leastSide))
	return slices.Collect(j.drafts(ctx, collapse.New(ctx, wrapped, j.small.sightingsOf(ctx, wrapped)), firstTriangles))
}

// wrap returns a closed surface round all that is solid in the pictures, made of cells of the given
// side, and with it the blended triangles of m.
func (rs references) wrap(m *trimesh.Mesh, side float32) *trimesh.Mesh {
	pictures := slices.Collect(rs.pictures)
	var low, high vec
	for _, p := range m.Points {
		low, high = low.Min(p), high.Max(p)
	}
	grid := hull.NewGrid(low, high, side)
	for _, p := range pictures {
		for k := range p.samples {
			if s := &p.samples[k]; !s.Material.Blended {
				grid.Add(p.Point(int(s.pixel), p.nearness[s.pixel]), s.tone().RGB)
			}
		}
	}
	grid.Fill(func(at vec) bool {
		for _, p := range pictures {
			if p.Passes(at, p.nearness) {
				return false
			}
		}
		return true
	})
	out := grid.Mesh()

	points, vertices := uint32(len(out.Points)), uint32(len(out.Vertices))
	for _, t := range m.Triangles {
		if m.MaterialOf(t).Blended {
			out.Triangles = append(out.Triangles, trimesh.Triangle{t[0] + vertices, t[1] + vertices, t[2] + vertices})
		}
	}
	for _, v := range m.Vertices {
		v.Point, v.Material = v.Point+points, v.Material+1
		out.Vertices = append(out.Vertices, v)
	}
	out.Points, out.Materials = append(out.Points, m.Points...), append(out.Materials, m.Materials...)
	return out
}
