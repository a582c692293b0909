package view

import (
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"slices"
)

// Animation collects frames for a GIF.
type Animation struct{ gif gif.GIF }

// Add appends a frame that is shown for so many hundredths of a second.
func (a *Animation) Add(frame *image.RGBA, delay int) {
	// The standard palettes band a dark gradient badly, so each frame takes its commonest colours.
	// Bright ones are counted coarsely, which leaves room for the few pixels of each small object.
	at := func(i int) color.RGBA {
		c := color.RGBA{frame.Pix[i], frame.Pix[i+1], frame.Pix[i+2], 255}
		if max(c.R, c.G, c.B) > 115 {
			return color.RGBA{c.R | 7, c.G | 7, c.B | 7, 255}
		}
		return color.RGBA{c.R | 1, c.G | 1, c.B | 1, 255}
	}
	counts := map[color.RGBA]int{}
	for i := 0; i < len(frame.Pix); i += 4 {
		counts[at(i)]++
	}
	common := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int { return cmp.Compare(counts[b], counts[a]) })
	out := image.NewPaletted(frame.Rect, nil)
	for _, c := range common[:min(len(common), 256)] {
		out.Palette = append(out.Palette, c)
	}
	nearest := make(map[color.RGBA]uint8, len(common))
	for _, c := range common {
		nearest[c] = uint8(out.Palette.Index(c))
	}
	for i := range out.Pix {
		out.Pix[i] = nearest[at(4*i)]
	}
	a.gif.Image, a.gif.Delay = append(a.gif.Image, out), append(a.gif.Delay, delay)
}

// Encode writes the GIF.
func (a *Animation) Encode(w io.Writer) error { return gif.EncodeAll(w, &a.gif) }
