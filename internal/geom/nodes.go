package geom

// node is a branch or a leaf of either kind of tree, in half a cache line.
type node struct {
	box Box
	// A branch has its two children here. A leaf has its first item, and its number of items negated.
	a, b int32
}

func (n *node) leaf() bool { return n.b < 0 }

// hierarchy is what a query needs of a tree.
type hierarchy struct {
	nodes []node // empty if the tree is
	root  int32
}

// stackDepth is more than the height of any static tree, and of any dynamic one that fits in memory.
const stackDepth = 72

// Bounds returns the box round everything in the tree.
func (h *hierarchy) Bounds() Box {
	if len(h.nodes) == 0 {
		return Empty()
	}
	return h.nodes[h.root].box
}

// overlap calls visit with the items of each leaf that overlaps box.
func (h *hierarchy) overlap(box *Box, visit func(first, count int32)) {
	if len(h.nodes) == 0 {
		return
	}
	stack := append(make([]int32, 0, stackDepth), h.root)
	for len(stack) > 0 {
		n := &h.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		for n.box.Overlaps(box) {
			if n.leaf() {
				// An endless box overlaps even the empty one.
				if n.box.Min.X <= n.box.Max.X {
					visit(n.a, -n.b)
				}
				break
			}
			stack = append(stack, n.b)
			n = &h.nodes[n.a]
		}
	}
}

// cast calls visit with the items of each leaf that r enters within limit, nearer branches first.
// visit returns the limit from then on.
func (h *hierarchy) cast(r *Ray, limit float32, visit func(first, count int32, limit float32) float32) {
	if len(h.nodes) == 0 {
		return
	}
	stack := append(make([]int32, 0, stackDepth), h.root)
next:
	for len(stack) > 0 {
		n := &h.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		// The limit may have shrunk since the node was put by.
		if _, ok := r.Box(&n.box, limit); !ok {
			continue
		}
		for !n.leaf() {
			near, far := n.a, n.b
			toNear, hitNear := r.Box(&h.nodes[near].box, limit)
			toFar, hitFar := r.Box(&h.nodes[far].box, limit)
			switch {
			case hitNear && hitFar:
				if toFar < toNear {
					near, far = far, near
				}
				stack = append(stack, far)
			case hitFar:
				near = far
			case !hitNear:
				continue next
			}
			n = &h.nodes[near]
		}
		limit = visit(n.a, -n.b, limit)
	}
}
