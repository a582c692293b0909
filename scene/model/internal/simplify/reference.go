package simplify

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A reference is pictures of the full mesh from all sides, against which levels are fitted and measured.
type reference struct {
	scale    float32 // the size of the pictures
	pictures []picture
	// filterings is nil, or the same views with textures and light filtered for leastSize and for each doubling of it.
	// From one to the next, an atlas's colours and a cut-out's area can change by more than is tolerable.
	filterings []*reference

	covered   int     // pixels in all
	glass     int     // of those, with nothing solid
	thickness float32 // pixels for each on an outline
	meanColor vec
	contrast  float32 // of a typical pixel with the backdrop
}

// references are those for small and for large sizes.
type references struct{ small, large *reference }

// pictures yields those of both, which between them see most of what can be seen.
func (rs references) pictures(yield func(*picture) bool) {
	for _, r := range [...]*reference{rs.small, rs.large} {
		for i := range r.pictures {
			if !yield(&r.pictures[i]) {
				return
			}
		}
	}
}

func newReferences(ctx context.Context, m *trimesh.Mesh, e effort) references {
	var all []*reference
	var jobs []func(*raster.Frame)
	cutOut := slices.ContainsFunc(m.Materials, func(m trimesh.Material) bool { return m.Masked && m.Texture != nil })
	// plan returns a reference whose pictures the jobs fill in, filtered for the last of the sizes.
	plan := func(views int, scale float32, filterSizes ...float32) *reference {
		planned := make([]*reference, len(filterSizes))
		for k := range planned {
			planned[k] = &reference{scale: scale, pictures: make([]picture, views)}
			if len(planned) > 1 {
				planned[k].filterings = planned
			}
		}
		last := planned[len(planned)-1]
		for i := range views {
			jobs = append(jobs, func(f *raster.Frame) {
				view := raster.NewView(ctx, m, i, views, scale)
				for k, size := range slices.Backward(filterSizes) {
					view.FilterFor(size)
					if p := &planned[k].pictures[i]; planned[k] == last || cutOut {
						f.Draw(ctx, m, &view)
						*p = newPicture(f)
					} else {
						*p = last.pictures[i]
						p.View, p.drawing = view, nil
						p.shade(f)
					}
				}
			})
		}
		all = append(all, planned...)
		return last
	}

	smallSizes := []float32{2 * leastSize}
	if slices.ContainsFunc(m.Materials, func(m trimesh.Material) bool { return m.Textured() || m.Physical.Enabled }) {
		smallSizes = []float32{4.5, 8.5, 16} // the middles of the sizes that each stands for
	}
	scale := e.scale * zoomFor(ctx, m)
	rs := references{large: plan(e.largeViews, 2*scale, 40), small: plan(e.smallViews, scale, smallSizes...)}
	drawAll(jobs)
	for _, r := range all {
		r.summarise()
	}
	return rs
}

// drawAll shares jobs among the cores.
func drawAll(jobs []func(*raster.Frame)) {
	const mostFrames = 8 // each holds a projection of every point
	queue := make(chan func(*raster.Frame), len(jobs))
	for _, job := range jobs {
		queue <- job
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostFrames) {
		workers.Go(func() {
			var f raster.Frame
			for job := range queue {
				job(&f)
			}
		})
	}
	workers.Wait()
}

// zoomFor returns the power of two by which to enlarge the pictures of a slender mesh, so that it covers enough pixels.
func zoomFor(ctx context.Context, m *trimesh.Mesh) float32 {
	var area float32
	for i := range trimesh.Count(ctx, len(m.Triangles)) {
		area += m.Cross(m.Triangles[i]).Length() / 2
	}
	if area < 0.7 { // a ball has 3.14
		return 2
	}
	return 1
}

// filteredFor returns the reference that is filtered most nearly as at a size.
func (r *reference) filteredFor(size float32) *reference {
	if r.filterings == nil {
		return r
	}
	return r.filterings[min(int(log2(max(size, leastSize)/leastSize)+0.5), len(r.filterings)-1)]
}

// thinned returns a reference with so few of the views that they cover at most about so many pixels.
func (r *reference) thinned(pixels int) *reference {
	const leastViews = 4
	few := &reference{scale: r.scale}
	for i := 0; i < len(r.pictures); i += min(r.covered/pixels+1, len(r.pictures)/leastViews) {
		few.pictures = append(few.pictures, r.pictures[i])
	}
	few.summarise()
	return few
}

func (r *reference) mostlyGlass() bool { return 2*r.glass >= r.covered }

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
	var sum vec
	var squares, outline float32
	for i := range r.pictures {
		p := &r.pictures[i]
		for at, cover := range p.cover {
			if cover == raster.Empty {
				continue
			}
			color := p.drawing[at].RGB
			sum, squares, r.covered = sum.Add(color), squares+color.Dot(color), r.covered+1
			if cover == raster.Blended {
				r.glass++
			}
			if p.onOutline(at) {
				outline++
			}
		}
	}
	n := max(float32(r.covered), 1)
	r.thickness, r.meanColor, r.contrast = n/max(outline, 1), sum.Scale(1/n), max(trimesh.Sqrt(squares/n), 0.1)
}
