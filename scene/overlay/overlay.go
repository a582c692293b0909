// Package overlay shows frame times, allocations, collections and the state of pools over a g3n
// program's picture, without allocating:
//
//	hud, err := overlay.New(gs)
//	defer hud.Close()
//
//	// Each frame, after the scene:
//	hud.Print("score ", score)
//	hud.Draw(&pools, width, height)
//
// Draw times the frames by itself. Lines and marks last for one Draw, so add them anew in each frame:
//
//   - a score or a message: [Overlay.Print], [Overlay.Progress]
//   - figures of your own in the panel: [Overlay.Status]
//   - a list of keys: [Overlay.Help]
//   - a frame round a picked object: [Overlay.Mark], [Overlay.MarkSphere]
//   - a graph of the game's own work: [Overlay.Step], [Overlay.SetLabel]
package overlay

import (
	"image"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/internal/gpu"
)

// Overlay belongs to the goroutine that has the GL context.
type Overlay struct {
	// Panel is whether the graphs, the pools and the Status lines are shown. It starts true.
	Panel bool
	// Scale is the size of the text: 1 is 13 pixels, and 2 suits a typical HiDPI screen. With 0 it is
	// 1, and grows with a picture above 1280x720.
	Scale float32

	canvas
	history
	lines   []line
	chars   text // of the lines
	marks   []mark
	refused refusals

	row              text
	screen           image.Point
	pad              int
	view, projection math32.Matrix4 // here because what is passed to an interface escapes to the heap
}

// New returns an overlay for the current GL context.
func New(gs *gls.GLS) (*Overlay, error) {
	if err := gpu.Load(); err != nil {
		return nil, err
	}
	o := &Overlay{Panel: true, lines: make([]line, 0, maxLines), chars: make(text, 0, 4096), marks: make([]mark, 0, maxLines), row: make(text, 0, 256)}
	o.means = make([]labelMean, 0, maxLabels)
	o.SetLabel("", teal)
	o.Skip()
	if err := o.init(gs); err != nil {
		return nil, err
	}
	return o, nil
}

// Draw ends a frame, and draws into the bound framebuffer, whose size in pixels is given. With nil
// for pools it shows none. It leaves GL as it found it.
func (o *Overlay) Draw(pools *pool.Registry, width, height int) {
	if pools == nil {
		pools = new(pool.Registry)
	}
	if o.program != nil && width > 0 && height > 0 {
		o.record()
		o.fit(image.Pt(width, height))
		o.drawMarks()
		o.drawHelp()
		if o.Panel { // before the banners, which have to be read where a small window makes them overlap
			o.drawPanel(pools)
		}
		o.drawBanners(o.refused.latest(pools, o.Panel))
		o.flush(o.screen)
	} else {
		o.Skip()
	}
	o.lines, o.chars, o.marks = o.lines[:0], o.chars[:0], o.marks[:0]
}

// fit chooses the size of the text.
func (o *Overlay) fit(screen image.Point) {
	width, height, scale := float32(screen.X), float32(screen.Y), o.Scale
	if !(scale > 0) {
		scale = max(min(width/1280, height/720), 1)
	}
	points := float32(13)
	if width < 900*scale || height < 500*scale {
		points = 10.5
	}
	if size := int(min(max(points*scale, 6), 64)); size != o.font.size {
		o.font.resize(size)
		o.Skip() // painting the glyphs is not the game's work
	}
	o.screen, o.pad = screen, o.font.cell.Y/2
}

// Close frees the GL objects. A later Draw draws nothing.
func (o *Overlay) Close() {
	if o.program != nil {
		o.free()
	}
}

// format returns a row that lasts until the next call.
func (o *Overlay) format(values ...any) text {
	o.row = o.row[:0].with(values...)
	return o.row
}

// left draws values from x on, and returns where they end.
func (o *Overlay) left(x, y int, values ...any) int { return o.write(x, y, o.format(values...)) }

// right draws values up to x, and returns where they begin.
func (o *Overlay) right(x, y int, values ...any) int {
	x -= len(o.format(values...)) * o.font.cell.X
	o.write(x, y, o.row)
	return x
}
