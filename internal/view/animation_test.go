package view

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"testing"
)

func TestAnAnimationKeepsASmallBrightObjectAndLeavesNoTrail(t *testing.T) {
	frame := func(k int) *image.RGBA { // a spark that crosses a dark gradient of thousands of colours
		f := image.NewRGBA(image.Rect(0, 0, 100, 100))
		for i := range 100 * 100 {
			f.SetRGBA(i%100, i/100, color.RGBA{uint8(i % 100), uint8(i / 100), 50, 255})
		}
		draw.Draw(f, image.Rect(3*k, 40, 3*k+2, 42), image.NewUniform(color.RGBA{255, 160, 20, 255}), image.Point{}, draw.Src)
		return f
	}
	var a Animation
	for k := range 2 * paletteFrames {
		a.Add(frame(k), 5)
	}
	var file bytes.Buffer
	if err := a.Encode(&file); err != nil {
		t.Fatal(err)
	}
	film, err := gif.DecodeAll(&file)
	if err != nil || len(film.Image) != 2*paletteFrames {
		t.Fatal(err, film)
	}
	shown := image.NewRGBA(frame(0).Rect)
	for k, f := range film.Image {
		draw.Draw(shown, f.Rect, f, image.Point{}, draw.Over)
		want := frame(k)
		for i := range 100 * 100 {
			if off := pixel(shown, i).distance(pixel(want, i)); off > 80*80 || off > 15*15 && (i/100 < 40 || i/100 > 42) {
				t.Fatalf("frame %d, pixel %d is %v, want %v", k, i, pixel(shown, i), pixel(want, i))
			}
		}
	}
}
