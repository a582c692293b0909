package cull

import (
	"image"
	"math"
)

const tilesAcross = 48

// tiles divide the screen, and know the last turn in which something is drawn on each.
type tiles struct {
	all, blended [tilesAcross][tilesAcross]uint32 // the latter leave out what is additive
}

// cover returns the first turn of a kind, among so many, that is not before any object that has to lie
// under the given tiles, and notes it.
func (t *tiles) cover(r image.Rectangle, kind, kinds uint32, additive bool) (turn uint32) {
	under := &t.all
	if additive {
		under = &t.blended
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for _, last := range under[y][r.Min.X:r.Max.X] {
			turn = max(turn, last)
		}
	}
	turn += (kind + kinds - turn%kinds) % kinds
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if t.all[y][x] = max(t.all[y][x], turn); !additive {
				t.blended[y][x] = turn
			}
		}
	}
	return turn
}

// tilesOf returns the tiles that an object's bounding sphere can cover.
func (v *View) tilesOf(r *Row) image.Rectangle {
	scale, w := math.Float32frombits(r.largestScale()), dot(&v.w, &r.Position)
	nearest, farthest := w-scale*v.reach, w+scale*v.reach
	if !(nearest > 0) {
		return image.Rect(0, 0, tilesAcross, tilesAcross)
	}
	across := func(centre, radius float32) (from, to int) {
		tile := func(at float32) int {
			return min(max(int(min(max(at, -1), 1)*(tilesAcross/2)+tilesAcross/2), 0), tilesAcross-1)
		}
		lo, hi := centre-radius, centre+radius
		return tile(min(lo/nearest, lo/farthest)), tile(max(hi/nearest, hi/farthest)) + 1
	}
	var covered image.Rectangle
	covered.Min.X, covered.Max.X = across(dot(&v.x, &r.Position), scale*v.radiusX)
	covered.Min.Y, covered.Max.Y = across(dot(&v.y, &r.Position), scale*v.radiusY)
	return covered
}
