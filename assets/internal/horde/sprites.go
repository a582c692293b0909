package main

import (
	"image"
	"image/color"
	"strconv"

	"github.com/g3n/engine/math32"
)

// paint returns an atlas of frames × frames cells, in each of which x and y go from -1 to 1.
func paint(frames, side int, pixel func(frame int, x, y float32) (color vec, alpha float32)) image.Image {
	atlas := image.NewNRGBA(image.Rect(0, 0, frames*side, frames*side))
	within := func(at int) float32 { return (2*float32(at%side)+1)/float32(side) - 1 }
	channel := func(v float32) uint8 { return uint8(255 * min(max(v, 0), 1)) }
	for y := range frames * side {
		for x := range frames * side {
			c, alpha := pixel(y/side*frames+x/side, within(x), within(y))
			atlas.SetNRGBA(x, y, color.NRGBA{channel(c.X), channel(c.Y), channel(c.Z), channel(alpha)})
		}
	}
	return atlas
}

// fire is 16 frames of a ball that billows, cools and burns out. It is added to the picture, so black is nothing.
func fire() image.Image {
	return paint(4, 96, func(frame int, x, y float32) (vec, float32) {
		t, r := float32(frame)/15, math32.Sqrt(x*x+y*y)
		spread := 1.3 - 0.5*t
		billow := 0.65*noise(3*x*spread+9, 3*y*spread+t+9) + 0.35*noise(7*x*spread+20, 7*y*spread+2*t+20)
		body := 1 - ease(r+0.5*(billow-0.5), 0.45, 0.8)
		heat := body * max(0, 1.35-1.15*t-0.5*r*(1-t)+(0.5+t)*(billow-0.55)) * (1 - ease(t, 0.7, 1))
		return times(v(min(1.15*heat, 0.8), heat*(0.2+0.36*heat), 0.16*heat*heat*heat), 1-ease(r, 0.85, 1)), 1
	})
}

func spark() image.Image {
	return paint(1, 32, func(_ int, x, y float32) (vec, float32) {
		glow := max(0, 1-math32.Sqrt(x*x+y*y))
		return times(v(1, 1, 1), 2.2*glow*glow), 1
	})
}

// strokes returns the line that draws a digit, as x and y from the top left of a box of 4 by 8.
func strokes(digit byte) []float32 {
	return [][]float32{
		{1, 0, 3, 0, 4, 1, 4, 7, 3, 8, 1, 8, 0, 7, 0, 1, 1, 0},
		{0.8, 1.4, 2.6, 0, 2.6, 8},
		{0, 1, 1, 0, 3, 0, 4, 1, 4, 3, 0, 7, 0, 8, 4, 8},
		{0, 0, 4, 0, 1.6, 3.6, 3, 3.6, 4, 4.6, 4, 7, 3, 8, 1, 8, 0, 7.2},
		{3.3, 8, 3.3, 0, 0, 5.6, 4.2, 5.6},
		{4, 0, 0.2, 0, 0.2, 3.6, 3, 3.6, 4, 4.6, 4, 7, 3, 8, 0, 8},
		{3.2, 0, 1.6, 0, 0, 2, 0, 7, 1, 8, 3, 8, 4, 7, 4, 4.6, 3, 3.6, 0, 3.6},
		{0, 0, 4, 0, 1.4, 8},
		{1, 3.8, 0.1, 2.8, 0.1, 1, 1, 0, 3, 0, 3.9, 1, 3.9, 2.8, 3, 3.8, 1, 3.8, 0, 4.8, 0, 7, 1, 8, 3, 8, 4, 7, 4, 4.8, 3, 3.8},
		{0.8, 8, 2.4, 8, 4, 6, 4, 1, 3, 0, 1, 0, 0, 1, 0, 3.4, 1, 4.4, 4, 4.4},
	}[digit-'0']
}

// fromStrokes returns how far a point is from such a line.
func fromStrokes(line []float32, x, y float32) float32 {
	nearest := float32(math32.Infinity)
	for ; len(line) >= 4; line = line[2:] {
		px, py, dx, dy := x-line[0], y-line[1], line[2]-line[0], line[3]-line[1]
		t := min(max((px*dx+py*dy)/(dx*dx+dy*dy), 0), 1)
		nearest = min(nearest, new(v(px-t*dx, py-t*dy, 0)).Length())
	}
	return nearest
}

// numbers has 0 to 99, ten to a row, white with a dark outline.
func numbers() image.Image {
	return paint(10, 48, func(frame int, x, y float32) (vec, float32) {
		const pitch = 6.6
		text, distance := strconv.Itoa(frame), float32(math32.Infinity)
		for k, digit := range []byte(text) {
			distance = min(distance, fromStrokes(strokes(digit), 8.5*x+1.2*y+2+pitch*(float32(len(text)-1)/2-float32(k)), 8.5*y+4))
		}
		return mix(v(1, 1, 1), rgb(0x201428), ease(distance, 0.8, 1.15)), 1 - ease(distance, 1.7, 2.05)
	})
}
