package geom

import "slices"

// Reserve makes room for n boxes in all, so that the tree allocates nothing until it holds more.
func (t *DynamicTree) Reserve(n int) {
	more := max(2*n-len(t.nodes), 0)
	t.nodes, t.links = slices.Grow(t.nodes, more), slices.Grow(t.links, more)
	t.free = slices.Grow(t.free, cap(t.nodes)-len(t.free))
}

// Reserve makes room for n boxes, so that Build allocates nothing for as many.
func (t *Tree) Reserve(n int) {
	t.items, t.nodes = slices.Grow(t.items, max(n-len(t.items), 0)), slices.Grow(t.nodes, max(2*n-len(t.nodes), 0))
}
