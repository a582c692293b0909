package simplify

import (
	"context"
	"math/bits"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A workspace is memory that one goroutine uses again for each draft.
type workspace struct {
	raster.Frame
	drawings  []drawing           // of a level, by view
	fragments [][]raster.Fragment // of a level that is being baked, by view
	canvas    [][2]vec
}

// resize makes an empty drawing for each view of a reference.
func (w *workspace) resize(r *reference) {
	w.drawings = slices.Grow(w.drawings[:0], len(r.pictures))[:len(r.pictures)]
	for i := range r.pictures {
		w.drawings[i] = zeroed(w.drawings[i], len(r.pictures[i].cover))
	}
}

// draw draws m in each view of a reference.
func (w *workspace) draw(ctx context.Context, r *reference, m *trimesh.Mesh) {
	w.resize(r)
	for i := range r.pictures {
		w.Draw(ctx, m, &r.pictures[i].View)
		w.drawings[i].shade(&w.Frame)
	}
}

// meanColor returns that of the pixels that the drawings cover.
func (w *workspace) meanColor() (sum trimesh.Color) {
	var n float32
	for _, d := range w.drawings {
		for _, pixel := range d {
			if pixel.A > 0 {
				sum, n = sum.AddScaled(pixel, 1), n+1
			}
		}
	}
	return sum.Scale(1 / max(n, 1))
}

// A comparison is how drawings differ from a reference.
type comparison struct {
	coverage float32 // the ratio of the pixels that they cover
	shift    float32 // the mean distance between their outlines
	// error is that in a picture of many objects, without anti-aliasing: the difference in colour over
	// blocks of pixels, as a share of how far the full mesh's picture differs from the backdrop.
	error float32
}

// compare compares the drawings with a reference, as objects of a size.
//
// If the size is 2^k times under the reference's, every 2^k-th pixel of a view shows one such object,
// so each view gives 4^k of them. A hash scatters them over the canvas, which wraps round.
func (w *workspace) compare(r *reference, size float32) comparison {
	const block, width = 4, 128
	// Small objects come in crowds, where one hides the faults in another's outline.
	density := min(max(24/size, 1), 3) // objects over a square of their size
	height := int(float32(len(r.pictures))*r.scale*r.scale/density)/width&^(block-1) + block
	w.canvas = zeroed(w.canvas, width*height)
	pixels, k := w.canvas, bits.TrailingZeros(uint(r.scale/size))
	var got, apart int
	for i := range r.pictures {
		p, d := &r.pictures[i], w.drawings[i]
		for phase := range 1 << (2 * k) {
			object := uint32(i<<16|phase+1) * 0x9e3779b1
			row := int(uint64((object^object>>15)*0x85ebca6b) * uint64(len(pixels)) >> 32)
			for y := phase >> k; y < p.Height; y, row = y+1<<k, row+width {
				for from, to := y*p.Width+phase&(1<<k-1), row; from < (y+1)*p.Width; from, to = from+1<<k, to+1 {
					own, full := &d[from], &p.drawing[from]
					if own.A+full.A == 0 {
						continue
					}
					if own.A > 0 {
						got++
					}
					if own.A*full.A == 0 {
						apart++
					}
					for to >= len(pixels) {
						to -= len(pixels)
					}
					pixel := &pixels[to]
					pixel[0], pixel[1] = own.RGB.AddScaled(pixel[0], 1-own.A), full.RGB.AddScaled(pixel[1], 1-full.A)
				}
			}
		}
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
	covered := max(float32(r.covered), 1)
	return comparison{float32(got) / covered, float32(apart) * r.thickness / covered / r.scale, difference / max(contrast, leastContrast*covered)}
}
