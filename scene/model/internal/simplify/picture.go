package simplify

import (
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A picture is the full mesh in one view.
type picture struct {
	raster.View
	drawing
	cover    []raster.Cover
	nearness []float32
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

// newPicture returns the picture in a frame.
func newPicture(f *raster.Frame) picture {
	fragments, pixels := f.Fragments(), len(f.Cover)
	p := picture{
		View: *f.View, drawing: make(drawing, pixels),
		cover: slices.Clone(f.Cover), nearness: slices.Clone(f.Nearness), samples: make([]sample, len(fragments)),
	}
	for i, at := range fragments {
		s := &p.samples[i]
		*s = sample{f.Sample(at), at.Pixel, at.Triangle}
		layer := layerOf(s.Material)
		if p.layers[layer] == nil {
			p.layers[layer] = make([]uint32, pixels)
		}
		p.layers[layer][at.Pixel] = uint32(i + 1)
		p.add(at.Pixel, &p.View, &s.Sample)
	}
	return p
}

// at returns the surface of a layer at a pixel, or else that of the other layer, or nil.
func (p *picture) at(layer int, pixel uint32) *sample {
	for _, indices := range [...][]uint32{p.layers[layer], p.layers[1-layer]} {
		if indices != nil && indices[pixel] != 0 {
			return &p.samples[indices[pixel]-1]
		}
	}
	return nil
}

// onOutline reports whether a covered pixel lies beside an empty one.
func (p *picture) onOutline(at int) bool {
	return min(p.cover[at-1], p.cover[at+1], p.cover[at-p.Width], p.cover[at+p.Width]) == raster.Empty
}

// tone returns about the colour of a sample, whatever the light.
func (s *sample) tone() trimesh.Color {
	tone := s.Albedo
	if p := &s.Material.Physical; p.Enabled {
		tone.RGB = tone.RGB.AddScaled(p.Sheen, sheenTone).Scale(trimesh.Sqrt(max(s.Finish.Occlusion, 0)))
		tone.A *= 1 - 0.8*p.Transmission
	}
	if tone.RGB = tone.RGB.Add(s.Emissive); !s.Material.Blended {
		tone.A = 1
	}
	return tone
}

// backdrop is the grey behind every drawing. On a dark one, faults of shading count the most.
const backdrop = 0.1

// A drawing holds each pixel's colour, less the backdrop, and its opacity, which is 0 only where nothing is drawn.
type drawing []trimesh.Color

// shade replaces the drawing with the colours of a frame.
func (d *drawing) shade(f *raster.Frame) {
	*d = zeroed(*d, len(f.Cover))
	for _, at := range f.Fragments() {
		s := f.Sample(at)
		d.add(at.Pixel, f.View, &s)
	}
}

// add lays a sample over a pixel.
func (d drawing) add(at uint32, v *raster.View, s *raster.Sample) {
	lit := trimesh.Color{RGB: v.Lit(s).Sub(trimesh.Grey(backdrop)), A: 1}
	if !s.Material.Blended {
		d[at] = lit
		return
	}
	if s.Material.Physical.Transmission > 0 {
		through := s.Through().Mul(trimesh.Grey(1 - backdrop).Sub(lit.RGB))
		lit.RGB, lit.A = lit.RGB.Add(d[at].RGB.Add(trimesh.Grey(backdrop)).Mul(through)), 1-(1-d[at].A)*through.Sum()/3
	}
	d.blend(at, lit, s.Albedo.A)
}

func (d drawing) blend(at uint32, over trimesh.Color, share float32) {
	d[at] = d[at].Scale(1-share).AddScaled(over, share)
}

func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }
