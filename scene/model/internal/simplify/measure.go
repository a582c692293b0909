package simplify

import (
	"context"
	"math"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A comparison is how a level's pictures differ from the reference's.
type comparison struct {
	coverage float32 // the ratio of the pixels covered
	shift    float32 // the mean distance between the outlines, in units
	// errors[k] is for an object of size leastSize<<k: the difference in colour over blocks of 4x4 pixels,
	// as a share of how far the full mesh differs from the backdrop.
	errors []float32
	scale  float32
}

const (
	block     = 4
	leastSize = 4 // below this a block holds the whole object, and the error grows little more
)

// A spot is a pixel that the level or the full mesh covers.
type spot struct {
	x, y, view uint16
	covers     [2]raster.Cover
	colors     [2]vec // the level's and the full mesh's
}

func (r *reference) compare(ctx context.Context, f *raster.Frame, m *trimesh.Mesh) comparison {
	var got, want, apart, outline int
	var colors []vec
	spots := make([]spot, 0, r.covered*5/4)
	for i := range r.pictures {
		p := &r.pictures[i]
		f.Draw(ctx, m, &p.View)
		colors = zeroed(colors, len(p.color))
		for _, at := range f.Fragments() {
			s := f.Sample(at)
			paint(&colors[at.Pixel], &p.View, &s)
		}
		for y := raster.Margin; y < p.Height-raster.Margin; y++ {
			for at := y*p.Width + raster.Margin; at < (y+1)*p.Width-raster.Margin; at++ {
				if f.Cover[at]|p.cover[at] == raster.Empty {
					continue
				}
				own, full := covered(f.Cover[at]), covered(p.cover[at])
				got, want, apart = got+own, want+full, apart+(own^full)
				outline += full &^ covered(min(p.cover[at-1], p.cover[at+1], p.cover[at-p.Width], p.cover[at+p.Width]))
				spots = append(spots, spot{uint16(at - y*p.Width), uint16(y), uint16(i), [2]raster.Cover{f.Cover[at], p.cover[at]}, [2]vec{colors[at], p.color[at]}})
			}
		}
	}
	if want == 0 {
		return comparison{}
	}
	c := comparison{coverage: float32(got) / float32(want), shift: float32(apart) / float32(outline) / r.scale, scale: r.scale}
	var canvas [][2]vec
	for k := 0; r.scale >= float32(int(leastSize)<<k); k++ {
		c.errors = append(c.errors, r.crowdError(spots, k, &canvas))
	}
	slices.Reverse(c.errors)
	return c
}

func covered(c raster.Cover) int { return int(c+1) >> 1 }

// crowdError returns the error in a picture of many objects that are drawn 2^k times smaller than the
// reference's, without anti-aliasing. Every 2^k-th pixel of a picture shows one such, so each gives 4^k.
func (r *reference) crowdError(spots []spot, k int, canvas *[][2]vec) float32 {
	// Small objects come in crowds, where one hides the faults in another's outline.
	size := r.scale / float32(int(1)<<k)
	density := min(max(3*8/size, 1), 3) // objects over a square of their size
	const width = 256
	height := int(float32(len(r.pictures))*r.scale*r.scale/density)/width&^(block-1) + block
	*canvas = zeroed(*canvas, width*height)
	pixels, phase := *canvas, uint16(1)<<k-1
	for i := range spots {
		s := &spots[i]
		object := (uint32(s.view)<<16 | uint32(s.x&phase)<<8 | uint32(s.y&phase) + 1) * 0x9e3779b1
		object = (object ^ object>>15) * 0x85ebca6b
		at := int(uint64(object)*uint64(len(pixels))>>32) + int(s.y>>k)*width + int(s.x>>k)
		for at >= len(pixels) {
			at -= len(pixels)
		}
		through := [4]float32{raster.Empty: 1, raster.Blended: 0.6}
		pixel := &pixels[at]
		pixel[0], pixel[1] = s.colors[0].AddScaled(pixel[0], through[s.covers[0]&3]), s.colors[1].AddScaled(pixel[1], through[s.covers[1]&3])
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

// tolerance returns the error that an object of a size may have. A large one gets less, since the eye
// sees a patch of it change.
func tolerance(size float32) float32 {
	return min(0.18, 0.18*float32(math.Pow(float64(size/16), -0.4)))
}

// measure finds the sizes at which a level is like the full mesh. It first scales the level to cover as much.
func (r *reference) measure(ctx context.Context, f *raster.Frame, level Level) candidate {
	c := r.compare(ctx, f, level.Mesh)
	if off := trimesh.Abs(c.coverage - 1); off > 0.012 && off < 0.25 {
		level.Mesh = enlarged(level.Mesh, 1/c.coverage)
		c = r.compare(ctx, f, level.Mesh)
	}
	if trimesh.Abs(c.coverage-1) > 0.025 || len(c.errors) == 0 {
		return candidate{Level: level}
	}
	out := candidate{Level: level, error: (c.errors[0] + c.errors[1]) / 2}
	// The outline's greatest shift is about this many times its mean.
	out.least, out.Size = c.sizes()
	if out.Size = min(out.Size, 1/(3*c.shift)); out.Size <= max(out.least, tinySize) || level.Baked && out.least > 0 {
		out.least, out.Size = 0, tinySize*min(trimesh.Sqrt(tolerance(leastSize)/out.error), 1)
	}
	return out
}

// sizes returns the first range of sizes in which the error is tolerable, or zeros.
func (c comparison) sizes() (least, most float32) {
	var before float64 // the logarithm of the error over the tolerance, at half the size
	for k, e := range c.errors {
		size := float32(int(leastSize) << k)
		excess := math.Log2(float64((e + 1e-4) / tolerance(size)))
		crossing := size * float32(math.Exp2(excess/(before-excess)))
		switch {
		case k > 0 && before > 0 && excess <= 0:
			least = crossing
		case k > 0 && before <= 0 && excess > 0:
			return least, crossing
		}
		before = excess
	}
	if before > 0 {
		return 0, 0
	}
	// In larger pictures, blocks would hide less of the error, and the tolerance would fall.
	return least, c.scale * float32(math.Exp2(-before/(0.4+0.3)))
}
