package graph

import (
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/graphic"
)

// Snapshot is a tree of the user's nodes as it was built.
type Snapshot struct {
	nodes    []savedNode  // each before its descendants
	restores []func()     // of lights, graphics and materials
	held     map[*int]int // how often it uses each material and texture, by the address of its reference count
	holders  Holders
	disposed bool // g3n has disposed of some of it
}

// Holders counts the snapshots of one pool that use each material and texture.
type Holders map[*int]int

type savedNode struct {
	inode  core.INode
	node   *node
	built  node // with a list of children of its own
	events []savedEvent
	guard  *guard
	pool   bool // it looks after its own children
}

type savedEvent struct {
	name string
	subs []subscription
}

// A guard is the geometry of a graphic in a snapshot. It is the only sign of the graphic's disposal.
type guard struct {
	*geometry.Geometry
	snapshot *Snapshot
	disposed bool
}

func (g *guard) Dispose() {
	g.disposed, g.snapshot.disposed = true, true
	g.Geometry.Dispose()
}

// NewSnapshot records a tree. Without holders it records only what Detach and Dispose need.
func NewSnapshot(root core.INode, holders Holders) *Snapshot {
	s := &Snapshot{holders: holders}
	s.record(root)
	return s
}

func (s *Snapshot) record(inode core.INode) {
	n := open(inode.GetNode())
	saved := savedNode{inode: inode, node: n, built: *n, pool: n.isGroup()}
	saved.built.children = slices.Clone(n.children)
	if g, drawn := inode.(graphic.IGraphic); drawn {
		// Users ask other kinds of geometry for their type, and do not share them.
		if plain, is := g.IGeometry().(*geometry.Geometry); is {
			saved.guard = &guard{Geometry: plain, snapshot: s}
			*graphicGeometry.of(g.GetGraphic()) = saved.guard
		}
	}
	if s.holders != nil && !saved.pool {
		for name, subs := range n.evmap {
			saved.events = append(saved.events, savedEvent{name, slices.Clone(subs)})
		}
		s.recordLook(inode)
	}
	s.nodes = append(s.nodes, saved)
	for _, c := range saved.built.children {
		if !saved.pool {
			s.record(c)
		}
	}
}

// MarkDisposed notes that g3n is disposing of the root.
func (s *Snapshot) MarkDisposed() { s.disposed = true }

// Disposed reports whether g3n has disposed of some of the tree, which then cannot be used again.
func (s *Snapshot) Disposed() bool { return s.disposed }

// Detach gives every node the subscriptions and the children that it was built with.
func (s *Snapshot) Detach() {
	for k := range s.nodes {
		saved := &s.nodes[k]
		if saved.pool || s.holders == nil {
			continue
		}
		evmap := saved.node.evmap
		if len(evmap) != len(saved.events) {
			clear(evmap)
		}
		for _, e := range saved.events {
			evmap[e.name] = append(evmap[e.name][:0], e.subs...)
		}
	}
	for k := range s.nodes {
		saved := &s.nodes[k]
		if k > 0 && saved.node.parent != saved.built.parent {
			saved.node.leaveParent()
		}
	}
	for k := range s.nodes {
		saved := &s.nodes[k]
		if n := saved.node; !saved.pool && !slices.Equal(n.children, saved.built.children) {
			n.orphanChildren()
			n.children = append(n.children, saved.built.children...)
		}
	}
	for k := 1; k < len(s.nodes); k++ {
		saved := &s.nodes[k]
		saved.node.parent, saved.node.inode = saved.built.parent, saved.built.inode
	}
}

// Reset gives every node, light and material the values that it was built with.
func (s *Snapshot) Reset() {
	for k := range s.nodes {
		s.nodes[k].node.copyValues(&s.nodes[k].built)
	}
	for _, restore := range s.restores {
		restore()
	}
}

// Dispose disposes of each node that g3n has not, the deepest first. If g3n has disposed of any,
// call it before the tree is put together again.
func (s *Snapshot) Dispose() {
	var left []core.INode
	for _, saved := range slices.Backward(s.nodes) {
		// Only a graphic tells, but DisposeChildren also takes each node from its parent.
		if saved.guard != nil && !saved.guard.disposed || saved.guard == nil && (!s.disposed || saved.node.parent != nil) {
			left = append(left, saved.inode)
		}
	}
	for k, saved := range s.nodes {
		if !saved.pool {
			saved.node.orphanChildren()
		}
		if k > 0 {
			saved.node.leaveParent()
		}
	}
	for refs := range s.held {
		if s.holders[refs]--; s.holders[refs] == 0 {
			delete(s.holders, refs)
		}
	}
	s.nodes, s.restores, s.held = nil, nil, nil
	for _, n := range left {
		n.Dispose()
	}
	s.disposed = true
}
