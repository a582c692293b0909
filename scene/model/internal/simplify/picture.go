package simplify

import (
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A picture is the full mesh in one view.
type picture struct {
	raster.View
	cover    []raster.Cover
	nearness []float32
	color    []vec       // less the backdrop
	layers   [2][]uint32 // for each pixel, 1 plus the index in samples of its solid and its last blended surface
	samples  []sample
}

// A sample is the surface that one pixel shows in one layer.
type sample struct {
	raster.Sample
	pixel, triangle uint32
}

// The layers of a picture, and the materials of a baked level.
const (
	solid = iota
	blended
)

func layerOf(m *trimesh.Material) int {
	if m.Blended {
		return blended
	}
	return solid
}

// backdrop is the grey behind every picture. On a dark one, faults of shading count the most.
const backdrop = 0.1

// take makes the picture that of a frame.
func (p *picture) take(f *raster.Frame) {
	fragments, pixels := f.Fragments(), len(f.Cover)
	p.View, p.cover, p.nearness, p.color = *f.View, slices.Clone(f.Cover), slices.Clone(f.Nearness), make([]vec, pixels)
	p.samples = make([]sample, len(fragments))
	for i, at := range fragments {
		s := &p.samples[i]
		*s = sample{f.Sample(at), at.Pixel, at.Triangle}
		layer := layerOf(s.Material)
		if p.layers[layer] == nil {
			p.layers[layer] = make([]uint32, pixels)
		}
		p.layers[layer][at.Pixel] = uint32(i + 1)
		paint(&p.color[at.Pixel], &p.View, &s.Sample)
	}
}

// at returns the surface of a layer at a pixel, or nil.
func (p *picture) at(layer int, pixel uint32) *sample {
	if p.layers[layer] == nil || p.layers[layer][pixel] == 0 {
		return nil
	}
	return &p.samples[p.layers[layer][pixel]-1]
}

// onOutline returns 1 for a covered pixel beside an empty one, and otherwise 0.
func (p *picture) onOutline(at int) int {
	return covered(p.cover[at]) &^ covered(min(p.cover[at-1], p.cover[at+1], p.cover[at-p.Width], p.cover[at+p.Width]))
}

// paint lays a sample over a pixel's colour, which is measured from the backdrop.
func paint(color *vec, v *raster.View, s *raster.Sample) {
	lit := v.Lit(s).Sub(trimesh.Grey(backdrop))
	if s.Material.Blended {
		if s.Material.Physical.Transmission > 0 {
			lit = lit.Add(color.Add(trimesh.Grey(backdrop)).Mul(s.Through()).Mul(trimesh.Grey(1 - backdrop).Sub(lit)))
		}
		lit = color.AddScaled(lit.Sub(*color), s.Albedo.A)
	}
	*color = lit
}

// covered returns 1 or 0.
func covered(c raster.Cover) int { return atLeast(c, raster.Blended) }

// atLeast returns 1 or 0, without a branch.
func atLeast(a, b raster.Cover) int { return int(b-a-1) >> 7 }
