package graph

import (
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"
)

var identity = math32.Matrix4{0: 1, 5: 1, 10: 1, 15: 1}

// reset gives a node the values of a new one, but for its matrices, and hides it.
func (n *node) reset() {
	n.name, n.loaderID, n.userData = "", "", nil
	n.visible, n.matNeedsUpdate, n.rotNeedsUpdate = false, false, false
	n.position, n.scale, n.direction = math32.Vector3{}, math32.Vector3{X: 1, Y: 1, Z: 1}, math32.Vector3{Z: 1}
	n.rotation, n.quaternion = math32.Vector3{}, math32.Quaternion{W: 1}
}

// copyValues takes over all of another node but its place in the graph and its subscriptions.
func (n *node) copyValues(from *node) {
	evmap, inode, parent, children := n.evmap, n.inode, n.parent, n.children
	*n = *from
	n.evmap, n.inode, n.parent, n.children = evmap, inode, parent, children
}

// above returns the node's parent, or nil, without telling a member's group that it was asked.
func (n *node) above() *node {
	switch parent := n.parent.(type) {
	case nil:
		return nil
	case *link:
		return parent.Group.node
	default:
		return open(parent.GetNode())
	}
}

// updateSelf is UpdateMatrixWorld without the children.
func (n *node) updateSelf() {
	n.core().UpdateMatrix()
	if parent := n.above(); parent != nil {
		n.matrixWorld.MultiplyMatrices(&parent.matrixWorld, &n.matrix)
	} else {
		n.matrixWorld = n.matrix
	}
}

// adopt appends a child and sends no event.
func (n *node) adopt(child core.INode) {
	n.children = append(n.children, child)
	open(child.GetNode()).parent = n.inode
}

// orphanChildren removes all children and sends no event.
func (n *node) orphanChildren() {
	for _, child := range n.children {
		if child == nil { // g3n is in the middle of removing them
			return
		}
		if c := open(child.GetNode()); c.above() == n {
			c.parent = nil
		}
	}
	clear(n.children)
	n.children = n.children[:0]
}

// leaveParent removes a node under whichever of its interfaces it was added, as Remove compares those.
func (n *node) leaveParent() {
	parent := n.above()
	if parent == nil {
		return
	}
	if !parent.core().Remove(n.inode) {
		if k := n.indexIn(parent); k >= 0 {
			parent.core().Remove(parent.children[k])
		}
	}
	n.parent = nil // RemoveAt leaves it set
}

func (n *node) indexIn(parent *node) int {
	return slices.IndexFunc(parent.children, func(c core.INode) bool { return c != nil && open(c.GetNode()) == n })
}

// World returns a node's matrix as the next frame will have it, and the root of its graph, which is
// nil if the node or an ancestor is hidden. It changes no node.
func World(of *core.Node) (world math32.Matrix4, root *core.Node) {
	world = identity
	for n := open(of); n != nil; n = n.above() {
		if !n.visible {
			return world, nil
		}
		local := n.local()
		world.MultiplyMatrices(&local, &world)
		root = n.core()
	}
	return world, root
}

// local returns the node's matrix as the next frame will have it.
func (n *node) local() math32.Matrix4 {
	local := n.matrix
	if l, member := n.parent.(*link); member {
		local = (*Member)(l).drawnMatrix()
	} else if n.matNeedsUpdate || n.rotNeedsUpdate {
		local.Compose(&n.position, &n.quaternion, &n.scale)
	}
	return local
}

func (n *node) root() *node {
	for n.above() != nil {
		n = n.above()
	}
	return n
}

// CopyInto makes a new node a clone of another, with clones of its descendants, and of no parent.
func CopyInto(clone, of *core.Node) {
	to, from := open(clone), open(of)
	to.copyValues(from)
	to.name += " (Clone)"
	to.matNeedsUpdate = true
	for _, child := range from.children {
		switch child.(type) {
		case *Mesh, *Anchor:
		default:
			to.adopt(cloneOf(child))
		}
	}
}

// cloneOf steps round g3n's Clone, which panics on a node with children and leaves its result half made.
func cloneOf(n core.INode) core.INode {
	from := open(n.GetNode())
	if from.isGroup() {
		return n.Clone()
	}
	children := from.children
	from.children = nil
	clone := n.Clone()
	from.children = children

	to := open(clone.GetNode())
	if to.inode == nil {
		to.core().Init(clone)
	}
	to.parent = nil
	CopyInto(to.core(), from.core())
	return clone
}

func (n *node) isGroup() bool { return n.group() != nil }

// group returns the group whose node this is, or nil.
func (n *node) group() *Group {
	for _, c := range n.children {
		if a, is := c.(*Anchor); is && a.group.node == n {
			return a.group
		}
	}
	return nil
}

// ours is the id of the subscriptions that pools rely on, which no one else can name to remove them.
type ours struct{}
