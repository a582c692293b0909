package spatial

import (
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
)

const (
	perCube = 8 // items, where they are spread evenly
	// A query scans a row of cells along x in one run, so thin cells there spare it items and cost nothing.
	cellsPerCube = 6
	crowded      = 32 // items in a cell that has a grid of its own
	maxDepth     = 16 // of grids within grids
)

type grid struct {
	box        geom.Box // round the homes of its items
	x, y, z    axis
	first      int32 // of its cells, which are followed by one that marks their end
	parent     int32
	drift      math32.Vector3 // the farthest that an item is from its home
	driftLimit float32
}

type cell struct {
	first int32 // of its items
	grid  int32 // or 0, since the outermost grid is in no cell
}

type axis struct {
	low, scale, last float32
	cells            int32
}

func newAxis(low float32, extent, side float64) axis {
	cells := min(max(1, math.Round(extent/side)), 1<<24)
	return axis{low, float32(cells / extent), float32(cells - 1), int32(cells)}
}

// cell never falls as v rises, and takes the NaN of a flat axis to 0.
func (a *axis) cell(v float32) int32 {
	at := (v - a.low) * a.scale
	if !(at > 0) {
		return 0
	}
	if at > a.last {
		at = a.last
	}
	return int32(at)
}

func (g *grid) row(y, z int32) int32 { return g.first + (z*g.y.cells+y)*g.x.cells }

// cubeSide returns the side of so many cubes as fill a box, in which an extent under that side counts for one cube.
func cubeSide(extents [3]float64, cubes float64) (side float64) {
	for range extents {
		volume, dimensions := 1.0, 0.0
		for _, e := range extents {
			if e > side {
				volume, dimensions = volume*e, dimensions+1
			}
		}
		if dimensions == 0 {
			break
		}
		side = math.Pow(volume/cubes, 1/dimensions)
	}
	return side
}

func newGrid(items []Item) grid {
	box := geom.Empty()
	for i := range items {
		// Comparisons, as they are nearly always false, are quicker here than min and max.
		if p := geom.Point(items[i].Position); !box.Contains(&p) {
			box.Include(&p)
		}
	}
	e := [3]float64{float64(box.Max.X) - float64(box.Min.X), float64(box.Max.Y) - float64(box.Min.Y), float64(box.Max.Z) - float64(box.Min.Z)}
	side := cubeSide(e, max(1, float64(len(items))/perCube))
	side = max(side, math.SmallestNonzeroFloat32) // if all are at one point
	return grid{
		box: box, driftLimit: float32(side / 2),
		x: newAxis(box.Min.X, e[0], side/cellsPerCube), y: newAxis(box.Min.Y, e[1], side), z: newAxis(box.Min.Z, e[2], side),
	}
}

// addGrid sorts a range of the items, by counting, and returns the number of their grid.
func (x *Index) addGrid(from, to, parent int32, depth int) int32 {
	items, number := x.items[from:to], int32(len(x.grids))
	g := newGrid(items)
	g.first, g.parent = int32(len(x.cells)), parent
	x.grids = append(x.grids, g)
	end := g.row(0, g.z.cells)
	x.cells = withRoom(x.cells, int(end)+1)[:end+1]
	clear(x.cells[g.first:])

	cells, cellOf, unsorted := x.cells, x.cellOf[:len(items)], x.spare[:len(items)]
	copy(unsorted, items)
	for i := range items {
		p := &items[i].Position
		c := g.row(g.y.cell(p.Y), g.z.cell(p.Z)) + g.x.cell(p.X)
		cellOf[i] = c
		cells[c].first++
	}
	next := from
	for c := g.first; c <= end; c++ {
		next += cells[c].first
		cells[c].first = next
	}
	for i, c := range cellOf {
		cells[c].first--
		it, at := &unsorted[i], cells[c].first
		x.items[at], x.places[it.Slot] = *it, place{at, number, it.Position}
	}

	if depth < maxDepth && end > g.first+1 {
		for c := g.first; c < end; c++ {
			if from, to := x.cells[c].first, x.cells[c+1].first; to-from > crowded {
				inner := x.addGrid(from, to, number, depth+1) // before x.cells is read, as this may move it
				x.cells[c].grid = inner
			}
		}
	}
	return number
}

// drift reports whether an item is near enough to its home to stay in its cell, and if so has queries reach that much farther.
func (x *Index) drift(at *place, to *math32.Vector3) bool {
	const slack = 1.001 // for rounding
	dx, dy, dz := math32.Abs(to.X-at.home.X)*slack, math32.Abs(to.Y-at.home.Y)*slack, math32.Abs(to.Z-at.home.Z)*slack
	if limit := x.grids[at.grid].driftLimit; !(dx < limit && dy < limit && dz < limit) {
		return false
	}
	for number := at.grid; number != none; {
		g := &x.grids[number]
		if dx <= g.drift.X && dy <= g.drift.Y && dz <= g.drift.Z {
			break
		}
		g.drift, number = math32.Vector3{X: max(g.drift.X, dx), Y: max(g.drift.Y, dy), Z: max(g.drift.Z, dz)}, g.parent
	}
	return true
}

// runs calls scan with runs of items, among which are all that lie in box.
func (x *Index) runs(box *geom.Box, scan func([]Item)) {
	if x.sorted > 0 {
		x.runsOf(&x.grids[0], box, scan)
	}
	if x.sorted < len(x.items) {
		scan(x.items[x.sorted:])
	}
}

func (x *Index) runsOf(g *grid, box *geom.Box, scan func([]Item)) {
	homes := *box
	homes.Min.Sub(&g.drift)
	homes.Max.Add(&g.drift)
	if !homes.Overlaps(&g.box) {
		return
	}
	x0, x1 := g.x.cell(homes.Min.X), g.x.cell(homes.Max.X)
	y0, y1 := g.y.cell(homes.Min.Y), g.y.cell(homes.Max.Y)
	for z, z1 := g.z.cell(homes.Min.Z), g.z.cell(homes.Max.Z); z <= z1; z++ {
		for y := y0; y <= y1; y++ {
			row := g.row(y, z)
			cells := x.cells[row+x0 : row+x1+2]
			from, to := cells[0].first, cells[len(cells)-1].first
			if to-from > crowded {
				for i, c := range cells[:len(cells)-1] {
					if c.grid != 0 {
						scan(x.items[from:c.first])
						x.runsOf(&x.grids[c.grid], box, scan)
						from = cells[i+1].first
					}
				}
			}
			scan(x.items[from:to])
		}
	}
}
