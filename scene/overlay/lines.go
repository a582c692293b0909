package overlay

import "slices"

const (
	maxLines = 256 // and marks, between two Draws
	maxRows  = 6   // of one banner
)

type place uint8

const (
	banner place = iota
	progress
	status
	helpKey
	helpAction
)

type line struct {
	place    place
	from, to int     // in the overlay's chars
	done     float32 // of progress
}

func (o *Overlay) add(to place, done float32, values ...any) {
	if from := len(o.chars); len(o.lines) < maxLines {
		o.chars = o.chars.with(values...)
		o.lines = append(o.lines, line{to, from, len(o.chars), done})
	}
}

func (o *Overlay) textOf(l line) text { return o.chars[l.from:l.to] }

// Print adds a line at the bottom of the picture, under those printed before it, and wraps it to fit.
//
// It writes the values with nothing between them: strings, byte slices, booleans, integers, and floats
// and durations with two decimals. A [scene.Color] colours the values after it. Any other type shows
// as "?", and no String method is called, so that nothing is allocated.
func (o *Overlay) Print(values ...any) { o.add(banner, 0, values...) }

// Progress is like Print, with a bar that is filled by done, from 0 to 1.
func (o *Overlay) Progress(done float32, values ...any) {
	if !(done > 0) {
		done = 0
	}
	o.add(progress, min(done, 1), values...)
}

// Status is like Print, for a line at the top of the panel.
func (o *Overlay) Status(values ...any) { o.add(status, 0, values...) }

// Help adds a row to the list of keys at the top right.
func (o *Overlay) Help(key, action string) {
	o.add(helpKey, 0, key)
	o.add(helpAction, 0, Dim, action)
}

func (o *Overlay) drawHelp() {
	var widest [helpAction + 1]int
	for _, l := range o.lines {
		widest[l.place] = max(widest[l.place], l.to-l.from)
	}
	cell, under := o.font.cell, len(o.quads)
	width := (widest[helpKey] + 1 + widest[helpAction]) * cell.X
	x, y := o.screen.X-width-2*o.pad, 2*o.pad
	for _, l := range o.lines {
		switch row := o.textOf(l); l.place {
		case helpKey:
			o.write(x+(widest[helpKey]-len(row))*cell.X, y, row)
		case helpAction:
			o.write(x+(widest[helpKey]+1)*cell.X, y, row)
			y += cell.Y
		default:
		}
	}
	if y > 2*o.pad {
		o.behind(under, x-o.pad, o.pad, width+2*o.pad, y, faded(backdrop, 150))
	}
}

// drawBanners stacks them from the bottom up. refusing is the name of a pool, or empty.
func (o *Overlay) drawBanners(refusing string) {
	bottom := o.screen.Y - o.pad
	columns := max(1, (o.screen.X-4*o.pad)/o.font.cell.X)
	for _, l := range slices.Backward(o.lines) {
		switch {
		case bottom < 0:
			return
		case l.place == banner && l.to > l.from:
			bottom = o.drawBanner(bottom, columns, o.textOf(l))
		case l.place == progress:
			bottom = o.drawProgress(bottom, min(columns, 48), l)
		}
	}
	if refusing != "" {
		o.drawBanner(bottom, columns, o.format(Warning, "pool ", refusing, " is empty and refuses to spawn"))
	}
}

// drawBanner centres text above bottom, and returns its top.
func (o *Overlay) drawBanner(bottom, columns int, rest text) int {
	var rows [maxRows]text
	cell, under, n, width := o.font.cell, len(o.quads), 0, 0
	for ; len(rest) > 0 && n < maxRows; n++ {
		rows[n], rest = rest.cut(columns)
		width = max(width, len(rows[n])*cell.X)
	}
	x, top := (o.screen.X-width)/2, bottom-n*cell.Y-o.pad
	for k, row := range rows[:n] {
		o.write(x, top+o.pad/2+k*cell.Y, row)
	}
	return o.backBanner(under, x, top, width, bottom)
}

func (o *Overlay) drawProgress(bottom, columns int, l line) int {
	const numberColumns = len(" 100%")
	cell, under, row := o.font.cell, len(o.quads), o.textOf(l)
	width, bar := columns*cell.X, max(cell.Y/4, 2)
	x, top := (o.screen.X-width)/2, bottom-cell.Y-bar-2*o.pad
	y := top + o.pad/2
	if o.write(x, y, row[:min(len(row), max(columns-numberColumns, 0))]); l.done > 0 {
		o.right(x+width, y, int(100*l.done), "%")
	}
	y += cell.Y + o.pad/2
	o.box(x, y, width, bar, rgb(freeSlot))
	o.box(x, y, int(l.done*float32(width)), bar, rgb(teal))
	return o.backBanner(under, x, top, width, bottom)
}

func (o *Overlay) backBanner(under, x, top, width, bottom int) int {
	o.behind(under, x-o.pad, top, width+2*o.pad, bottom-top, faded(backdrop, 215))
	return top - o.pad/2
}
