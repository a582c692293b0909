package simplify

import (
	"context"
	"math/bits"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A drawing is a level in one of the reference's views.
type drawing struct {
	cover []raster.Cover
	color []vec // less the backdrop
}

// A spot is a pixel that the level or the full mesh covers.
type spot struct {
	x, y, view uint16
	covers     [2]raster.Cover // the level's and the full mesh's
	colors     [2]vec
}

// A workspace is memory that one goroutine uses again for each draft.
type workspace struct {
	raster.Frame
	drawings []drawing
	spots    []spot
	canvas   [][2]vec
}

// draw draws m in each view of a reference.
func (w *workspace) draw(ctx context.Context, r *reference, m *trimesh.Mesh) {
	for i := range r.pictures {
		if i == len(w.drawings) {
			w.drawings = append(w.drawings, drawing{})
		}
		d := &w.drawings[i]
		w.Draw(ctx, m, &r.pictures[i].View)
		d.cover, d.color = append(d.cover[:0], w.Cover...), zeroed(d.color, len(w.Cover))
		for _, at := range w.Fragments() {
			s := w.Sample(at)
			paint(&d.color[at.Pixel], w.View, &s)
		}
	}
}

// findSpots compares the drawings with a reference. It returns the ratio of the pixels that they cover,
// and the mean distance between their outlines.
func (w *workspace) findSpots(r *reference) (coverage, shift float32) {
	var got, want, apart, outline int
	w.spots = slices.Grow(w.spots[:0], r.covered*5/4)
	for i := range r.pictures {
		p, d := &r.pictures[i], &w.drawings[i]
		for y := raster.Margin; y < p.Height-raster.Margin; y++ {
			for at := y*p.Width + raster.Margin; at < (y+1)*p.Width-raster.Margin; at++ {
				if d.cover[at]|p.cover[at] == raster.Empty {
					continue
				}
				own, full := covered(d.cover[at]), covered(p.cover[at])
				got, want, apart = got+own, want+full, apart+(own^full)
				outline += p.onOutline(at)
				w.spots = append(w.spots, spot{uint16(at - y*p.Width), uint16(y), uint16(i), [2]raster.Cover{d.cover[at], p.cover[at]}, [2]vec{d.color[at], p.color[at]}})
			}
		}
	}
	return float32(got) / float32(max(want, 1)), float32(apart) / float32(max(outline, 1)) / r.scale
}

// crowdError returns the error in a picture of many objects of a size, without anti-aliasing: the difference
// in colour over blocks of pixels, as a share of how far the full mesh's picture differs from the backdrop.
//
// If the size is 2^k times under the reference's, every 2^k-th pixel of a view shows one such object,
// so each view gives 4^k of them. A hash scatters them over the canvas, which wraps round.
func (w *workspace) crowdError(r *reference, size float32) float32 {
	k, spots := bits.TrailingZeros(uint(r.scale/size)), w.spots
	const block, width = 4, 256
	// Small objects come in crowds, where one hides the faults in another's outline.
	density := min(max(24/size, 1), 3) // objects over a square of their size
	height := int(float32(len(r.pictures))*r.scale*r.scale/density)/width&^(block-1) + block
	w.canvas = zeroed(w.canvas, width*height)
	pixels, phase := w.canvas, uint16(1)<<k-1
	through := [...]float32{raster.Empty: 1, raster.Blended: 0.6, raster.Solid: 0} // the share of what lies behind
	for i := range spots {
		s := &spots[i]
		object := (uint32(s.view)<<16 | uint32(s.x&phase)<<8 | uint32(s.y&phase) + 1) * 0x9e3779b1
		object = (object ^ object>>15) * 0x85ebca6b
		at := int(uint64(object)*uint64(len(pixels))>>32) + int(s.y>>k)*width + int(s.x>>k)
		for at >= len(pixels) {
			at -= len(pixels)
		}
		pixel := &pixels[at]
		pixel[0], pixel[1] = s.colors[0].AddScaled(pixel[0], through[s.covers[0]]), s.colors[1].AddScaled(pixel[1], through[s.covers[1]])
	}

	var difference, contrast float32
	for y := 0; y < height; y += block {
		for x := 0; x < width; x += block {
			var own, full vec
			for row := range block {
				for _, pixel := range pixels[(y+row)*width+x:][:block] {
					own, full = own.Add(pixel[0]), full.Add(pixel[1])
				}
			}
			difference, contrast = difference+own.Sub(full).Sum(), contrast+full.Sum()
		}
	}
	const leastContrast = 0.05 // a mesh of the backdrop's colour is judged as on another
	return difference / max(contrast, leastContrast*float32(len(spots)))
}

func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }
