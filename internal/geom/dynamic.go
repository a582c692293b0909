package geom

// maxImbalance is how far the heights of two siblings may differ. Some freedom lets rotations shrink the boxes,
// and the height stays near twice that of a perfect tree at worst.
const maxImbalance = 3

const noNode = -1

// Proxy names a box in a DynamicTree until it is removed.
type Proxy int32

// DynamicTree is a tree of boxes that come, move and go, each in logarithmic time and in any order.
// It allocates only to hold more boxes than ever before. The zero DynamicTree is empty.
type DynamicTree struct {
	hierarchy
	links []link // beside nodes: what only a change needs
	free  []int32
}

type link struct {
	parent, height int32
}

// Len returns the number of boxes.
func (t *DynamicTree) Len() int { return (len(t.nodes) - len(t.free) + 1) / 2 }

// Insert adds a box, for which queries will report id. No query finds a box that is not valid.
func (t *DynamicTree) Insert(box Box, id int32) Proxy {
	leaf := t.take()
	t.nodes[leaf], t.links[leaf] = node{a: id, b: -1}, link{parent: noNode}
	t.attach(leaf, box)
	return Proxy(leaf)
}

// Remove takes a box out.
func (t *DynamicTree) Remove(p Proxy) {
	if t.Len() == 1 {
		t.nodes, t.links, t.free = t.nodes[:0], t.links[:0], t.free[:0]
		return
	}
	t.detach(int32(p))
	t.free = append(t.free, int32(p))
}

// Move replaces a box. For something that moves often, store a grown box and move it only when that no longer contains the true one.
func (t *DynamicTree) Move(p Proxy, box Box) {
	if t.Len() > 1 {
		t.detach(int32(p))
	}
	t.attach(int32(p), box)
}

// Box returns the box that is stored for p.
func (t *DynamicTree) Box(p Proxy) Box { return t.nodes[p].box }

// AppendOverlapping appends the ids of the boxes that overlap box.
func (t *DynamicTree) AppendOverlapping(dst []int32, box Box) []int32 {
	t.overlap(&box, func(id, _ int32) { dst = append(dst, id) })
	return dst
}

// Cast is as Tree.Cast. hit must not change the tree.
func (t *DynamicTree) Cast(r *Ray, limit float32, hit func(id int32, limit float32) float32) {
	t.cast(r, limit, func(id, _ int32, limit float32) float32 { return hit(id, limit) })
}

func (t *DynamicTree) take() int32 {
	if n := len(t.free); n > 0 {
		at := t.free[n-1]
		t.free = t.free[:n-1]
		return at
	}
	t.nodes, t.links = append(t.nodes, node{}), append(t.links, link{})
	if cap(t.free) < cap(t.nodes) {
		t.free = make([]int32, 0, cap(t.nodes))
	}
	return int32(len(t.nodes) - 1)
}

// attach gives a loose leaf its box, and pairs it with the leaf that is reached by always taking the child that grows less.
func (t *DynamicTree) attach(leaf int32, box Box) {
	if !box.Valid() {
		// A NaN would spread to every box above it, and hide their other leaves.
		box = Empty()
	}
	t.nodes[leaf].box = box
	if len(t.nodes)-len(t.free) == 1 {
		t.root = leaf
		return
	}
	sibling := t.root
	for n := &t.nodes[sibling]; !n.leaf(); n = &t.nodes[sibling] {
		sibling = n.a
		if t.cost(n.b, &box) < t.cost(n.a, &box) {
			sibling = n.b
		}
	}
	branch := t.take()
	t.replace(sibling, branch)
	t.nodes[branch].a, t.nodes[branch].b = sibling, leaf
	t.links[sibling].parent, t.links[leaf].parent = branch, branch
	t.repair(branch)
}

// cost estimates the area that putting box under a node would add to the tree.
func (t *DynamicTree) cost(at int32, box *Box) float32 {
	n := &t.nodes[at]
	both := n.box
	both.Include(box)
	if n.leaf() {
		return both.area()
	}
	// Of two branches that hold the box already, the smaller is the better home.
	return both.area() - n.box.area()*(15.0/16) + box.area()
}

// detach loosens a leaf that has a sibling, which takes their parent's place.
func (t *DynamicTree) detach(leaf int32) {
	branch := t.links[leaf].parent
	sibling := t.sibling(leaf)
	t.replace(branch, sibling)
	t.free = append(t.free, branch)
	t.repair(t.links[sibling].parent)
}

func (t *DynamicTree) sibling(at int32) int32 {
	parent := &t.nodes[t.links[at].parent]
	return parent.a ^ parent.b ^ at
}

// replace hangs next where old hangs.
func (t *DynamicTree) replace(old, next int32) {
	parent := t.links[old].parent
	t.links[next].parent = parent
	switch {
	case parent == noNode:
		t.root = next
	case t.nodes[parent].a == old:
		t.nodes[parent].a = next
	default:
		t.nodes[parent].b = next
	}
}

// repair rotates and refits a branch and all above it.
func (t *DynamicTree) repair(at int32) {
	for ; at != noNode; at = t.links[at].parent {
		if child, nephew := t.bestRotation(at); child != noNode {
			lower := t.links[nephew].parent
			t.replace(nephew, child)
			t.nodes[at].a, t.nodes[at].b = lower, nephew
			t.links[nephew].parent = at
			t.refit(lower)
		}
		t.refit(at)
	}
}

func (t *DynamicTree) refit(at int32) {
	n := &t.nodes[at]
	n.box = t.nodes[n.a].box
	n.box.Include(&t.nodes[n.b].box)
	t.links[at].height = 1 + max(t.links[n.a].height, t.links[n.b].height)
}

// bestRotation returns a child of a branch and a child of the other child that should change places, or noNode.
// Balance comes first, and then the least area.
func (t *DynamicTree) bestRotation(at int32) (child, nephew int32) {
	height := func(at int32) int32 { return t.links[at].height }
	excess := func(a, b int32) int32 { return max(a-b, b-a, maxImbalance) - maxImbalance }
	children := [2]int32{t.nodes[at].a, t.nodes[at].b}
	child, nephew = noNode, noNode
	leastExcess, leastGrowth := excess(height(children[0]), height(children[1])), float32(0)
	for i, down := range children {
		lower := &t.nodes[children[1-i]]
		if lower.leaf() {
			continue
		}
		for _, up := range [2]int32{lower.a, lower.b} {
			stays := lower.a ^ lower.b ^ up
			e := excess(height(down), height(stays)) + excess(height(up), 1+max(height(down), height(stays)))
			if e > leastExcess {
				continue
			}
			box := t.nodes[down].box
			box.Include(&t.nodes[stays].box)
			if growth := box.area() - lower.box.area(); e < leastExcess || growth < leastGrowth {
				child, nephew, leastExcess, leastGrowth = down, up, e, growth
			}
		}
	}
	return child, nephew
}
