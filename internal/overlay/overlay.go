// Package overlay draws the frame times, the pools, the help, a legend, progress and messages over
// the scene, without allocating.
package overlay

import (
	"image"
	"image/color"
	"path/filepath"
	"strconv"
	"unicode/utf8"

	"github.com/g3n/engine/gls"

	"github.com/respawn/respawn/internal/stage"
)

const columns = 56 // of text in the panel

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

func faded(c color.NRGBA, alpha uint8) color.NRGBA { return color.NRGBA{c.R, c.G, c.B, alpha} }

const (
	bright   = 0xeef1f6
	dim      = 0x98a2b3
	warning  = 0xff5d6c
	backdrop = 0x0b0d13
	freeSlot = 0x4a5263
)

func modeColor(m stage.Mode) color.NRGBA {
	return rgb([...]uint32{stage.Pooled: 0x35c9b4, stage.Unpooled: 0xffa23e, stage.ECS: 0x8f9dff}[m])
}

// Overlay is drawn once a frame.
type Overlay struct {
	Panel, Help bool // whether each is shown; the score and refusals go with the panel

	canvas
	history
	line    []byte
	screen  image.Point
	pad     int
	refused refusals
	legend  legend
}

// State is what the overlay shows besides its own history.
type State struct {
	Stage      *stage.Stage // nil while the first is loading
	Instanced  bool
	Paused     bool
	ShowLevels bool // the objects have the colours of their levels, whose legend is shown even without the panel
	DrawCalls  int
	Triangles  int
	Frame      image.Rectangle // round the picked object, if there is one
	Loading    Loading         // shown even without the panel
	Message    string          // likewise
	Failure    bool            // the message is of one
}

// New returns an overlay for the current GL context.
func New(gs *gls.GLS) (*Overlay, error) {
	o := &Overlay{line: make([]byte, 0, 1024)}
	return o, o.init(gs)
}

// Draw draws over the window's picture. scale is the screen's, 2 on a typical HiDPI one.
func (o *Overlay) Draw(screen image.Point, scale float32, s State) error {
	size := 13 * scale
	if float32(screen.X) < 900*scale || float32(screen.Y) < 500*scale {
		size = 10.5 * scale
	}
	if err := o.font.resize(int(min(max(size, 6), 64))); err != nil {
		return err
	}
	o.screen, o.pad = screen, o.font.cell.Y/2

	if s.Stage == nil {
		o.drawLoading(screen.Y/2+o.font.cell.Y, s.Loading)
	} else {
		o.drawStage(s)
	}
	o.flush(screen)
	return nil
}

func (o *Overlay) drawStage(s State) {
	bottom := o.screen.Y - o.pad
	picked, isPicked := s.Stage.Picked()
	if isPicked {
		o.drawFrame(s.Frame)
	}
	if o.Help {
		o.drawHelp()
	}
	if o.Panel { // before the rest, which has to be read where a small window makes them overlap
		o.drawPanel(s)
	}
	if o.legend.update(s.Stage); s.ShowLevels {
		bottom = o.drawLegend(bottom)
	}
	if s.Loading.Name != "" {
		bottom = o.drawLoading(bottom, s.Loading)
	}
	if s.Message != "" {
		tint := rgb(bright)
		if s.Failure {
			tint = rgb(warning)
		}
		bottom = o.banner(bottom, o.start(s.Message).line, tint)
	}
	if isPicked {
		bottom = o.banner(bottom, o.describe(picked), rgb(bright))
	}
	if o.Panel {
		if o.line = s.Stage.AppendScore(o.line[:0]); len(o.line) > 0 {
			bottom = o.banner(bottom, o.line, rgb(bright))
		}
		if name := o.refused.latest(s.Stage); name != "" {
			o.banner(bottom, o.start("pool ").add(name).add(" is empty and refuses to spawn").line, rgb(warning))
		}
	}
}

// start begins a line, which add, count and ms extend and print draws.
func (o *Overlay) start(text string) *Overlay {
	o.line = o.line[:0]
	return o.add(text)
}

func (o *Overlay) add(text string) *Overlay {
	o.line = append(o.line, text...)
	return o
}

// count adds a number in at most six characters.
func (o *Overlay) count(n int) *Overlay {
	unit := 0
	for ; n >= 1_000_000 || unit > 0 && n >= 10_000; n /= 1000 {
		unit++
	}
	o.line = strconv.AppendInt(o.line, int64(n), 10)
	return o.add([...]string{"", "k", "M", "G", "T", "P"}[unit])
}

func (o *Overlay) ms(v float32) *Overlay {
	digits := 1
	if v < 1 {
		digits = 3
	} else if v < 10 {
		digits = 2
	}
	o.line = strconv.AppendFloat(o.line, float64(v), 'f', digits, 32)
	return o
}

func (o *Overlay) print(x, y int, tint color.NRGBA) int { return o.text(x, y, o.line, tint) }

func (o *Overlay) printRight(right, y int, tint color.NRGBA) {
	o.print(right-utf8.RuneCount(o.line)*o.font.cell.X, y, tint)
}

// clip cuts the line to so many characters.
func (o *Overlay) clip(n int) *Overlay {
	o.line = o.line[:prefix(o.line, n)]
	return o
}

// prefix returns the length in bytes of the first n characters.
func prefix(text []byte, n int) (end int) {
	for ; n > 0 && end < len(text); n-- {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return end
}

// banner centres text above bottom, wrapped to the window, and returns its top.
func (o *Overlay) banner(bottom int, text []byte, tint color.NRGBA) int {
	cell, mark := o.font.cell, len(o.quads)
	width := max(1, min(utf8.RuneCount(text), (o.screen.X-4*o.pad)/cell.X))
	rows := min((utf8.RuneCount(text)+width-1)/width, 6)
	x, top := (o.screen.X-width*cell.X)/2, bottom-rows*cell.Y-o.pad
	for row := range rows {
		end := prefix(text, width)
		o.text(x, top+o.pad/2+row*cell.Y, text[:end], tint)
		text = text[end:]
	}
	o.behind(mark, x-o.pad, top, width*cell.X+2*o.pad, bottom-top, faded(rgb(backdrop), 215))
	return top - o.pad/2
}

func (o *Overlay) drawHelp() {
	keys := [...][2]string{
		{"M", "mode"}, {"S", "scene"}, {"O", "model"}, {"C", "clip"}, {"I", "instancing"}, {"L", "levels"}, {"+ -", "rate"},
		{"space", "pause"}, {".", "one step"}, {"R", "release all"}, {"P", "screenshot"}, {"F3", "overlay"}, {"H", "help"}, {"Esc", "quit"},
		{"drag", "orbit"}, {"wheel", "zoom"}, {"click", "pick, throw"}, {"drop", "your model"},
	}
	cell, mark := o.font.cell, len(o.quads)
	x, y := o.screen.X-17*cell.X-2*o.pad, 2*o.pad
	for k, key := range keys {
		o.start(key[0]).printRight(x+5*cell.X, y+k*cell.Y, rgb(bright))
		o.start(key[1]).print(x+6*cell.X, y+k*cell.Y, rgb(dim))
	}
	o.behind(mark, x-o.pad, o.pad, 17*cell.X+2*o.pad, len(keys)*cell.Y+2*o.pad, faded(rgb(backdrop), 150))
}

// figure draws a label and a count, and returns where they end.
func (o *Overlay) figure(x, y int, label string, n int) int {
	x = o.start(label).print(x, y, rgb(dim))
	return o.start("").count(n).print(x, y, rgb(bright))
}

func (o *Overlay) drawPanel(s State) {
	cell, mark, st := o.font.cell, len(o.quads), s.Stage
	x, y, width := 2*o.pad, 2*o.pad, columns*cell.X

	end := o.start(st.Options.Mode.String()).print(x, y, modeColor(st.Options.Mode))
	o.start("  ").add(filepath.Base(st.Scene.Name)).clip(18).add("  ")
	switch {
	case s.Paused:
		o.add("paused")
	case !s.Instanced:
		o.add("node by node")
	}
	o.print(end, y, rgb(bright))
	if rate := st.Scene.Rate(0); rate > 0 {
		o.start("").count(int(rate+0.5)).add("/s").printRight(x+width, y, rgb(dim))
	}
	y += cell.Y

	recent := o.recent()
	end = o.start("allocs/frame ").print(x, y, rgb(dim))
	tint := rgb(bright)
	if recent.allocs > 0 {
		tint = rgb(warning)
	}
	end = o.start("").count(recent.allocs).print(end, y, tint)
	o.figure(end, y, "   tasks ", st.Totals().Tasks)
	y += cell.Y

	end = o.figure(x, y, "draws ", s.DrawCalls)
	end = o.figure(end, y, "   triangles ", s.Triangles)
	end = o.start("   detail ").print(end, y, rgb(dim))
	o.line = strconv.AppendFloat(o.line[:0], float64(st.Scene.Detail), 'g', 5, 32)
	o.add(" px").print(end, y, rgb(bright))

	y = o.drawGraphs(x, y+cell.Y+o.pad/2, width, recent)
	y = o.drawPools(x, y+o.pad/2, width, st)
	o.behind(mark, o.pad, o.pad, width+2*o.pad, y, faded(rgb(backdrop), 190))
}
