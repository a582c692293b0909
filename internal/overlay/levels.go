package overlay

import (
	"image/color"

	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/scene"
)

// Loading is a load under way, or none if it has no name.
type Loading struct {
	Name string
	Done float32 // how far the levels of detail are, from 0 to 1; 0 while the files are read
}

// Percent returns Done as a whole number from 0 to 100.
func (l Loading) Percent() int { return int(100 * l.Done) }

// drawLoading centres a line and a bar above bottom, and returns their top.
func (o *Overlay) drawLoading(bottom int, l Loading) int {
	cell, mark := o.font.cell, len(o.quads)
	const numberColumns = 5 // " 100%"
	across := max(min(48, (o.screen.X-4*o.pad)/cell.X), numberColumns)
	width, bar := across*cell.X, max(cell.Y/4, 2)
	x, top := (o.screen.X-width)/2, bottom-cell.Y-bar-2*o.pad
	y := top + o.pad/2

	if o.start("loading ").add(l.Name); l.Done > 0 && l.Done < 1 {
		o.start("building levels of ").add(l.Name)
	}
	o.clip(across-numberColumns).print(x, y, rgb(bright))
	if l.Done > 0 {
		o.start("").count(l.Percent()).add("%").printRight(x+width, y, rgb(bright))
	}
	y += cell.Y + o.pad/2
	o.box(x, y, width, bar, rgb(freeSlot))
	o.box(x, y, int(l.Done*float32(width)), bar, modeColor(stage.Pooled))
	o.behind(mark, x-o.pad, top, width+2*o.pad, bottom-top, faded(rgb(backdrop), 215))
	return top - o.pad/2
}

// levelColor is the one that a pool's ShowLevels gives a level.
func levelColor(level int) color.NRGBA { return rgb(uint32(scene.LevelColor(level))) }

// A legend is the key to the colours of a stage's levels of detail.
type legend struct {
	stage     *stage.Stage
	levels    int   // the most that any pool can draw
	triangles []int // of each level of the main pool
}

func (l *legend) update(st *stage.Stage) {
	if l.stage == st {
		return
	}
	*l = legend{stage: st, levels: 1, triangles: st.Models[0].LevelTriangles()}
	if st.Scene.Detail > 0 {
		for _, m := range st.Models {
			l.levels = max(l.levels, len(m.LevelTriangles()))
		}
	}
}

// drawLegend centres a table above bottom, in as many rows as the window needs, and returns its top.
func (o *Overlay) drawLegend(bottom int) int {
	const entryColumns, heading = 7, "triangles "
	cell, mark, l := o.font.cell, len(o.quads), &o.legend
	headWidth, entryWidth := len(heading)*cell.X, entryColumns*cell.X
	across := min(max((o.screen.X-4*o.pad-headWidth)/entryWidth, 1), l.levels)
	width, rows := headWidth+across*entryWidth-cell.X, (l.levels+across-1)/across
	left, top := (o.screen.X-width)/2, bottom-rows*2*cell.Y-o.pad

	o.start("level").print(left, top+o.pad/2, rgb(dim))
	o.start(heading).print(left, top+o.pad/2+cell.Y, rgb(dim))
	for level := range l.levels {
		x, y := left+headWidth+level%across*entryWidth, top+o.pad/2+level/across*2*cell.Y
		o.box(x, y+2, 2*cell.X, cell.Y-4, levelColor(level))
		o.start("").count(level).print(x+cell.X*5/2, y, rgb(bright))
		if level < len(l.triangles) {
			o.start("").count(l.triangles[level]).print(x, y+cell.Y, rgb(bright))
		}
	}
	o.behind(mark, left-o.pad, top, width+2*o.pad, bottom-top, faded(rgb(backdrop), 215))
	return top - o.pad/2
}
