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
	// filterings is nil, or the same views with textures filtered for leastSize and for each doubling of it.
	// From one to the next, an atlas's colours and a cut-out's area can change by more than is tolerable.
	filterings []*reference

	looks     [2]look // by layer
	covered   int     // samples in all
	thickness float32 // samples for each on an outline
	meanColor vec
	contrast  float32 // of a typical sample with the backdrop
}

// references are those for three ranges of size. A small level needs many views and few pixels;
// a large one has so many triangles that any view is typical.
type references struct{ small, medium, large *reference }

// pictures yields the small and the medium ones, which between them see most of what can be seen.
func (rs references) pictures(yield func(*picture) bool) {
	for _, r := range [...]*reference{rs.small, rs.medium} {
		for i := range r.pictures {
			if !yield(&r.pictures[i]) {
				return
			}
		}
	}
}

func newReferences(ctx context.Context, m *trimesh.Mesh) references {
	var all []*reference
	var jobs []func(*raster.Frame)
	zoom := zoomFor(ctx, m)
	cutOut := slices.ContainsFunc(m.Materials, func(m trimesh.Material) bool { return m.Masked && m.Texture != nil })
	// plan returns a reference for each size for which textures are filtered. The jobs fill them in.
	plan := func(views int, scale float32, filterSizes ...float32) []*reference {
		planned := make([]*reference, len(filterSizes))
		for k := range planned {
			planned[k] = &reference{scale: scale * zoom, pictures: make([]picture, views)}
			if len(planned) > 1 {
				planned[k].filterings = planned
			}
		}
		for i := range views {
			jobs = append(jobs, func(f *raster.Frame) {
				view := raster.NewView(ctx, m, i, views, scale*zoom)
				for k, size := range filterSizes {
					view.FilterFor(size)
					if k == 0 || cutOut {
						f.Draw(ctx, m, &view)
					}
					planned[k].pictures[i].take(f)
				}
			})
		}
		all = append(all, planned...)
		return planned
	}

	smallSizes := []float32{2 * leastSize}
	if slices.ContainsFunc(m.Materials, trimesh.Material.Textured) {
		smallSizes = []float32{4.5, 8.5, 16} // the middles of the sizes that each stands for
	}
	rs := references{large: plan(3, 128, 128)[0], medium: plan(8, 64, 40)[0], small: plan(18, 32, smallSizes...)[len(smallSizes)/2]}
	drawAll(jobs)
	var tasks sync.WaitGroup
	for _, r := range all {
		tasks.Go(r.summarise)
	}
	tasks.Wait()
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

// filteredFor returns the reference whose textures are filtered most nearly as at a size.
func (r *reference) filteredFor(size float32) *reference {
	if r.filterings == nil {
		return r
	}
	return r.filterings[min(int(log2(max(size, leastSize)/leastSize)+0.5), len(r.filterings)-1)]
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
	r.looks = [2]look{r.newLook(solid), r.newLook(blended)}
	var sum vec
	var squares, n, outline float32
	for i := range r.pictures {
		p := &r.pictures[i]
		for k := range p.samples {
			at := int(p.samples[k].pixel)
			color := p.color[at]
			outline += float32(p.onOutline(at))
			sum, squares, n = sum.Add(color), squares+color.Dot(color), n+1
		}
	}
	r.covered, r.thickness = int(n), n/max(outline, 1)
	r.meanColor, r.contrast = sum.Scale(1/max(n, 1)), max(trimesh.Sqrt(squares/max(n, 1)), 0.1)
}
