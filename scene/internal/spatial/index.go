// Package spatial finds the objects of a pool by where they are. It knows slots and positions, and no pool.
//
// An index is quick to build, because most pools need a new one in each step. It sorts its items into the cells
// of a grid, and those of a crowded cell into a grid of their own, so no spread of positions needs tuning.
// Boxes round runs of the sorted items guide rays and the search for the nearest.
package spatial

import (
	"math"
	"slices"

	"github.com/g3n/engine/math32"
)

// Item is an object. It lies within Scale times its model's radius of Position.
// No query finds one whose position is not finite.
type Item struct {
	Position math32.Vector3
	Scale    float32
	Slot     int32
}

func (it *Item) finite() bool {
	return it.Position.X*0+it.Position.Y*0+it.Position.Z*0 == 0
}

const none = -1

// Index holds an item for each slot at most. The zero Index is empty.
// Queries do not change it once it has its boxes, and may then run on several goroutines.
type Index struct {
	items  []Item // the sorted ones, and then the loose ones, which every query scans
	sorted int
	places []place // by slot

	grids  []grid
	cells  []cell
	levels [maxLevels][]bounds
	height int // of the boxes; 0 until they are needed

	spare  []Item // for sorting
	cellOf []int32
}

// A place says where a slot's item is kept.
type place struct {
	item, grid int32
	home       math32.Vector3 // its position when it was sorted
}

// Reserve makes room for so many slots.
func (x *Index) Reserve(slots int) {
	if slots <= len(x.places) {
		return
	}
	for len(x.places) < slots {
		x.places = append(x.places, place{item: none})
	}
	// A slot's item leaves the sorted ones once at most, and a hole behind.
	n := cap(x.places)
	x.items, x.spare, x.cellOf = withRoom(x.items, 2*n), withRoom(x.spare, n), withRoom(x.cellOf, n)
	x.grids, x.cells = withRoom(x.grids, n/crowded+maxDepth), withRoom(x.cells, 2*n+64)
	for level := range x.levels {
		n = n/fanout + 1
		x.levels[level] = withRoom(x.levels[level], n)
	}
}

func withRoom[E any](s []E, n int) []E { return slices.Grow(s, max(0, n-len(s))) }

// Fill replaces the items with those that add appends to its argument. They are all loose.
func (x *Index) Fill(add func([]Item) []Item) {
	x.items, x.sorted, x.grids, x.height = add(x.items[:0]), 0, x.grids[:0], 0
}

// Sort sorts the items that Fill gave.
func (x *Index) Sort() {
	x.items = slices.DeleteFunc(x.items, func(it Item) bool { return !it.finite() })
	x.sorted, x.cells = len(x.items), x.cells[:0]
	for i := range x.places {
		x.places[i].item = none
	}
	if x.sorted > 0 {
		x.addGrid(0, int32(x.sorted), none, 0)
	}
}

// Waste returns about how many items a query looks at in vain, if only so many slots are still in use.
func (x *Index) Waste(live int) int {
	return len(x.items) - x.sorted + max(0, x.sorted-live)
}

// Move adds or replaces the item of a slot, after Sort.
func (x *Index) Move(it *Item) {
	at := &x.places[it.Slot]
	if at.item != none {
		old := &x.items[at.item]
		if *old == *it {
			return
		}
		if int(at.item) >= x.sorted {
			*old = *it
			return
		}
		if x.drift(at, &it.Position) {
			*old = *it
			x.widenBoxes(int(at.item))
			return
		}
		old.Position.X = float32(math.NaN())
	}
	at.item = int32(len(x.items))
	x.items = append(x.items, *it)
}
