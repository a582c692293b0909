package view

import (
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"math"
	"slices"
)

// paletteFrames is how many frames are kept until the palette is made of them. All frames share it, so
// what stands still keeps its colour and need not be stored again.
const paletteFrames = 16

// By how much a pixel that moves may be more wrong than it has to be, as squared distances: anywhere, and beside an edge.
const slightError, mostHiddenError = 40, 4500

// Animation collects frames of one size for a GIF.
type Animation struct {
	gif     gif.GIF
	waiting []*image.RGBA

	palette       color.Palette // its last entry leaves a pixel as it was
	colors        []rgb
	nearest       map[rgb]uint8
	shown, source []rgb // of each pixel: what the GIF has so far, and what the last frame had
}

type rgb [3]int32

func pixel(frame *image.RGBA, i int) rgb {
	return rgb{int32(frame.Pix[4*i]), int32(frame.Pix[4*i+1]), int32(frame.Pix[4*i+2])}
}

// distance is squared.
func (a rgb) distance(b rgb) int32 {
	r, g, blue := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	return r*r + g*g + blue*blue
}

// Add appends a frame, which it keeps, to be shown for so many hundredths of a second.
func (a *Animation) Add(frame *image.RGBA, delay int) {
	a.waiting, a.gif.Delay = append(a.waiting, frame), append(a.gif.Delay, delay)
	if a.palette != nil || len(a.waiting) == paletteFrames {
		a.flush()
	}
}

// Encode writes the GIF.
func (a *Animation) Encode(w io.Writer) error {
	a.flush()
	return gif.EncodeAll(w, &a.gif)
}

func (a *Animation) flush() {
	if a.palette == nil && len(a.waiting) > 0 {
		a.colors, a.nearest = chooseColors(a.waiting, 255), map[rgb]uint8{}
		for _, c := range a.colors {
			a.palette = append(a.palette, color.RGBA{uint8(c[0]), uint8(c[1]), uint8(c[2]), 255})
		}
		a.palette = append(a.palette, color.RGBA{})
	}
	for _, frame := range a.waiting {
		a.gif.Image, a.gif.Disposal = append(a.gif.Image, a.index(frame)), append(a.gif.Disposal, gif.DisposalNone)
	}
	a.waiting = nil
}

// chooseColors halves the group of colours with the greatest spread until there are n. A colour weighs the
// root of its count, which leaves room for the few pixels of a spark.
func chooseColors(frames []*image.RGBA, n int) (colors []rgb) {
	counts := map[rgb]int{}
	for _, frame := range frames {
		for i := 0; i < len(frame.Pix)/4; i += 3 {
			c := pixel(frame, i)
			counts[rgb{c[0] | 1, c[1] | 1, c[2] | 1}]++
		}
	}
	type group struct {
		colors []rgb
		mean   rgb
		axis   int // along which it is widest
		spread float64
	}
	newGroup := func(colors []rgb) group {
		var weight float64
		var sum, squares [3]float64
		for _, c := range colors {
			w := math.Sqrt(float64(counts[c]))
			weight += w
			for k, v := range c {
				sum[k], squares[k] = sum[k]+w*float64(v), squares[k]+w*float64(v*v)
			}
		}
		g := group{colors: colors}
		for k := range sum {
			g.mean[k] = int32(sum[k] / weight)
			if spread := squares[k] - sum[k]*sum[k]/weight; spread > g.spread {
				g.axis, g.spread = k, spread
			}
		}
		return g
	}
	groups := []group{newGroup(slices.SortedFunc(maps.Keys(counts), func(a, b rgb) int { return slices.Compare(a[:], b[:]) }))}
	for len(groups) < n {
		slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.spread, a.spread) })
		var halves [2][]rgb
		for _, c := range groups[0].colors {
			side := min(max(c[groups[0].axis]-groups[0].mean[groups[0].axis], 0), 1)
			halves[side] = append(halves[side], c)
		}
		if halves[0] == nil || halves[1] == nil { // every colour has a group of its own
			break
		}
		groups = append(groups[1:], newGroup(halves[0]), newGroup(halves[1]))
	}
	for _, g := range groups {
		colors = append(colors, g.mean)
	}
	return colors
}

func (a *Animation) nearestTo(c rgb) uint8 {
	c = rgb{c[0] | 1, c[1] | 1, c[2] | 1}
	best, known := a.nearest[c]
	if !known {
		for k, other := range a.colors {
			if other.distance(c) < a.colors[best].distance(c) {
				best = uint8(k)
			}
		}
		a.nearest[c] = best
	}
	return best
}

// index chooses a frame's pixels. It follows the dictionary that LZW will build of them, and takes a colour
// that lengthens the present run wherever the contrast round the pixel hides the difference.
func (a *Animation) index(frame *image.RGBA) *image.Paletted {
	out, unchanged, width := image.NewPaletted(frame.Rect, a.palette), uint8(len(a.colors)), frame.Rect.Dx()
	first := len(a.shown) != len(out.Pix)
	if first {
		a.shown, a.source = make([]rgb, len(out.Pix)), make([]rgb, len(out.Pix))
	}
	const firstCode, codes = 258, 4096
	type branch struct {
		index uint8
		code  int
	}
	var dictionary [codes][]branch
	run, next := firstCode-1, firstCode // a code that is no run
	for i := range out.Pix {
		c := pixel(frame, i)
		nearest := a.nearestTo(c)
		allowed, still := a.colors[nearest].distance(c), first || c == a.source[i]
		contrast := max(c.distance(pixel(frame, min(i+1, len(out.Pix)-1))), c.distance(pixel(frame, max(i-width, 0))))
		if !first {
			allowed += slightError + min(contrast, mostHiddenError)
		}
		// Of the colours that would do, the first is taken, so that few are in use.
		best := unchanged
		if first || a.shown[i].distance(c) > allowed {
			if best = nearest; !still {
				best = uint8(slices.IndexFunc(a.colors, func(other rgb) bool { return other.distance(c) <= allowed }))
			}
		}

		longer, least := -1, allowed
		for _, b := range dictionary[run] {
			off := a.shown[i].distance(c)
			if b.index != unchanged {
				off = a.colors[b.index].distance(c)
			}
			if b.index == best {
				out.Pix[i], longer = b.index, b.code
				break
			}
			if off <= least && !still { // what stands still may not flicker
				out.Pix[i], longer, least = b.index, b.code, off
			}
		}
		if longer < 0 {
			out.Pix[i], longer = best, int(best)
			if i > 0 {
				dictionary[run] = append(dictionary[run], branch{best, next})
				if next++; next == codes {
					for k := range dictionary {
						dictionary[k] = dictionary[k][:0]
					}
					next = firstCode
				}
			}
		}
		if run, a.source[i] = longer, c; out.Pix[i] != unchanged {
			a.shown[i] = a.colors[out.Pix[i]]
		}
	}
	return out
}
