package simplify

import (
	"context"

	"github.com/respawn/respawn/scene/model/internal/simplify/collapse"
	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// pixelsPerArea returns how many pixels show a unit of area that nothing hides.
// Over all directions, a surface shows its front at a quarter of its area (Cauchy).
func (r *reference) pixelsPerArea() float32 { return float32(len(r.pictures)) * r.scale * r.scale / 4 }

// salience is the weight of a pixel: more where it stands out from the rest of the mesh.
func (r *reference) salience(color vec) float32 {
	d := color.Sub(r.meanColor)
	return 1 + 2*d.Dot(d)/(r.contrast*r.contrast)
}

// sightings returns those of the full mesh.
func (rs references) sightings(triangles int) collapse.Sightings {
	seen := collapse.Sightings{Pixels: make([]float32, triangles)}
	for _, r := range []*reference{rs.small, rs.large} {
		seen.PerArea += r.pixelsPerArea()
		for i := range r.pictures {
			p := &r.pictures[i]
			for k := range p.samples {
				seen.Pixels[p.samples[k].triangle] += r.salience(p.drawing[p.samples[k].pixel].RGB)
			}
		}
	}
	return seen
}

// sightingsOf returns those of a mesh that lies where the full one does.
func (r *reference) sightingsOf(ctx context.Context, m *trimesh.Mesh) collapse.Sightings {
	seen := collapse.Sightings{Pixels: make([]float32, len(m.Triangles)), PerArea: r.pixelsPerArea()}
	var f raster.Frame
	for i := range r.pictures {
		p := &r.pictures[i]
		f.Draw(ctx, m, &p.View)
		for _, at := range f.Fragments() {
			seen.Pixels[at.Triangle] += r.salience(p.drawing[at.Pixel].RGB)
		}
	}
	return seen
}
