package simplify

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/respawn/respawn/scene/model/internal/simplify/collapse"
	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A reference is pictures of the full mesh from all sides, against which the levels that are drawn
// at about one size are fitted and measured.
type reference struct {
	scale     float32 // the size of the pictures
	pictures  []picture
	looks     []look // by layer
	meanColor vec
	covered   int     // samples in all
	contrast  float32 // of a typical covered pixel with the backdrop
}

// references are those for three ranges of size. A small level needs many views and few pixels;
// a large one has so many triangles that any view is typical.
type references struct{ small, medium, large *reference }

func (r references) all() []*reference { return []*reference{r.small, r.medium, r.large} }

type picture struct {
	raster.View
	cover    []raster.Cover
	nearness []float32
	color    []vec       // less the backdrop
	layers   [2][]uint32 // for each pixel, 1 plus the index in samples of its solid and its last blended surface
	samples  []sample
}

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

func newReferences(ctx context.Context, m *trimesh.Mesh) references {
	var jobs []func(*raster.Frame)
	zoom := zoomFor(ctx, m)
	plan := func(views int, scale, textureSize float32) *reference {
		r := &reference{scale: scale * zoom, pictures: make([]picture, views)}
		for i := range r.pictures {
			jobs = append(jobs, func(f *raster.Frame) {
				r.pictures[i].View = raster.NewView(ctx, m, i, views, r.scale, textureSize)
				r.pictures[i].take(ctx, f, m)
			})
		}
		return r
	}
	references := references{small: plan(18, 32, 7), medium: plan(8, 64, 40), large: plan(3, 128, 128)}

	const maxWorkers = 8 // each projects all the points
	var workers sync.WaitGroup
	var next atomic.Int32
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			var f raster.Frame
			for i := int(next.Add(1)); i <= len(jobs); i = int(next.Add(1)) {
				jobs[len(jobs)-i](&f)
			}
		})
	}
	workers.Wait()
	for _, r := range references.all() {
		workers.Go(r.summarise)
	}
	workers.Wait()
	return references
}

// zoomFor returns the power of two by which to enlarge the pictures of a slender mesh, so that it covers enough pixels.
func zoomFor(ctx context.Context, m *trimesh.Mesh) float32 {
	var area float32
	for i := range trimesh.Count(ctx, len(m.Triangles)) {
		area += m.Cross(m.Triangles[i]).Length() / 2
	}
	if area < 0.25 { // a ball has 3.14
		return 2
	}
	return 1
}

func (p *picture) take(ctx context.Context, f *raster.Frame, m *trimesh.Mesh) {
	f.Draw(ctx, m, &p.View)
	fragments, pixels := f.Fragments(), len(f.Cover)
	p.cover, p.nearness, p.color = f.Cover, f.Nearness, make([]vec, pixels)
	f.Cover, f.Nearness = nil, nil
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

// paint lays a sample over a pixel's colour, which is measured from the backdrop.
func paint(color *vec, v *raster.View, s *raster.Sample) {
	lit := v.Lit(s).Sub(trimesh.Grey(backdrop))
	if s.Material.Blended {
		lit = color.AddScaled(lit.Sub(*color), s.Albedo.A)
	}
	*color = lit
}

func (r *reference) samples(yield func(*sample) bool) {
	for i := range r.pictures {
		for k := range r.pictures[i].samples {
			if !yield(&r.pictures[i].samples[k]) {
				return
			}
		}
	}
}

func (r *reference) summarise() {
	r.looks = []look{r.newLook(solid), r.newLook(blended)}
	var sum vec
	var squares, n float32
	for i := range r.pictures {
		p := &r.pictures[i]
		for k := range p.samples {
			color := p.color[p.samples[k].pixel]
			sum, squares, n = sum.Add(color), squares+color.Dot(color), n+1
		}
	}
	r.covered = int(n)
	r.meanColor, r.contrast = sum.Scale(1/max(n, 1)), max(trimesh.Sqrt(squares/max(n, 1)), 0.1)
}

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
	for _, r := range rs.all() {
		seen.PerArea += r.pixelsPerArea()
		for i := range r.pictures {
			p := &r.pictures[i]
			for k := range p.samples {
				seen.Pixels[p.samples[k].triangle] += r.salience(p.color[p.samples[k].pixel])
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
			seen.Pixels[at.Triangle] += r.salience(p.color[at.Pixel])
		}
	}
	return seen
}
