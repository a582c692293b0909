package graph

import (
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/internal/cull"
)

const none = -1

// Member ties a pooled node to its group.
//
// A member that is only moved about costs g3n nothing: it is in no list. It is listed, until its
// life ends, once someone could look for it among the group's children. It is watched, once a
// frame, while it has children, another parent, or a mesh of its own.
type Member struct {
	*Group
	node *node
	mesh *Mesh // kept for later lives once it is made

	slot  int32
	index int32 // in the group's list, or about there; none if it is not listed
	watch int32 // in the group's watched members, or none

	state   state
	away    bool // it has left the group for the rest of its life
	used    bool // this life has done more to it than to set its values
	blended bool // its matrices are those of the frame being drawn
}

type state uint8

const (
	free     state = iota
	entering       // it is being placed, and its slot is not known yet
	live
)

func (m *Member) live() bool { return m.state == live }

// A link is the parent of a member that shows a shape. It answers as the pool does, and so learns
// which member g3n is working on: every change to the graph round a node goes through its parent.
type link Member

func (l *link) GetNode() *core.Node {
	(*Member)(l).involve()
	return l.Group.node.core()
}

func (l *link) Dispatch(name string, event any) int {
	if (*Member)(l).involve(); l.away {
		return 0
	}
	return l.Group.Dispatch(name, event)
}

// Init makes self, a new node that embeds n, a hidden member of g.
func (m *Member) Init(g *Group, self core.INode, n *core.Node) {
	*m = Member{Group: g, node: open(n), index: none, watch: none}
	if g.shape != nil {
		m.initNode(self)
	} else {
		g.reserveOneMore()
		g.materials = max(g.materials, countMaterials(self))
	}
	m.node.leaveParent()
	m.node.inode, m.node.parent, m.node.visible = self, m.home(), false
}

// InitClone makes self, a new node that embeds n, a clone of a member, or of an entity if that is
// nil. The clone belongs to no pool.
func (m *Member) InitClone(g *Group, self core.INode, n *core.Node, of *Member, o cull.Object) {
	n.Init(self)
	if of != nil {
		CopyInto(n, of.node.core())
	}
	*m = Member{Group: g, node: open(n), mesh: g.shape.NewMesh(), slot: none, index: none, watch: none, state: live, away: true}
	m.mesh.SetObject(o)
	m.attachMesh()
	g.shape.Retain()
}

func (m *Member) isClone() bool { return m.slot == none }

// Dispose ends a clone, which then shows nothing. It leaves any other member alone.
func (m *Member) Dispose() {
	if m.isClone() && m.live() {
		m.state = free
		m.detachMesh()
		m.shape.Release()
	}
}

// Object says how to draw a member of a group that has a shape.
func (m *Member) Object() cull.Object {
	if m.isClone() {
		return m.mesh.object
	}
	return m.shape.Object(int(m.slot))
}

// Shape returns what the member shows.
func (m *Member) Shape() *Shape { return m.shape }

func (m *Member) initNode(self core.INode) {
	parent := m.node.parent
	m.node.core().Init(self)
	m.node.parent, m.node.evmap[core.OnDescendant][0].id = parent, ours{}
}

func (m *Member) home() core.INode {
	if m.shape != nil {
		return (*link)(m)
	}
	return m.INode // the user's nodes could not hide a link from their callers
}

// Reset makes a member that shows a shape like a new node, and sees that any other is in its group.
func (m *Member) Reset(self core.INode) {
	if m.used || m.shape == nil && m.node.parent != m.home() { // through a pointer that was kept past the last life
		m.Leave(self)
	}
	if m.state = entering; m.shape != nil {
		m.node.reset()
	}
}

// Enter starts a life.
func (m *Member) Enter(slot int) {
	if !m.anchored || !m.anchor.atHome() || len(m.known) != len(m.Group.node.children) {
		m.restoreAnchor()
	}
	m.slot, m.state = int32(slot), live
	if m.used || !m.instanced {
		m.involve()
	}
}

// Leave ends a life: it hides the member and takes it back from wherever the user has put it. One
// that shows a shape also loses its subscriptions and children.
func (m *Member) Leave(self core.INode) {
	n := m.node
	n.visible = false
	if m.shape != nil && (m.used || len(n.evmap) != 1) { // looking into the map would cost three cache misses a life
		m.unsubscribe(self)
	}
	if !m.used && (m.shape != nil || n.parent == m.home()) { // a link would have seen it change
		m.state = free
		return
	}
	m.frame.finish()
	n.inode = self
	m.unlist()
	m.state = free // so that nothing below lists it again
	if m.away || n.parent != m.home() {
		n.leaveParent()
	}
	if m.shape != nil {
		m.detachMesh()
		n.orphanChildren()
		n.matrix, n.matrixWorld = identity, identity
	}
	n.parent, m.index = m.home(), none
	m.away, m.used, m.blended = false, false, false
	if m.watch != none {
		m.watched[m.watch].parent = nil
	}
}

func (m *Member) unsubscribe(self core.INode) {
	subs := m.node.evmap[core.OnDescendant]
	if len(m.node.evmap) > 1 || len(subs) != 1 || subs[0].id != (ours{}) {
		m.node.orphanChildren()
		m.initNode(self)
		m.node.visible = false
	}
}

// Destroy takes a free member out of its group.
func (m *Member) Destroy() {
	if m.Group == nil {
		return
	}
	if m.used {
		m.Leave(m.node.inode)
	}
	if m.shape == nil {
		m.reserved--
	}
	if last := len(m.watched) - 1; m.watch != none {
		moved := m.watched[last]
		m.watched[m.watch], moved.watch = moved, m.watch
		m.watched[last] = watch{}
		m.watched = m.watched[:last]
	}
	m.node.parent, m.watch, m.away = nil, none, true
}

// Subscribed notes that the member has a subscription to lose with its life.
func (m *Member) Subscribed() { m.used = true }

// List puts the member in g3n's list of the group's children, where FindPath and Remove look.
func (m *Member) List() {
	if m.used = true; m.sync() && m.index == none && !m.away && m.state != free {
		g := m.Group
		m.index = int32(len(g.known))
		g.known, g.node.children = append(g.known, child{m.node.inode, m}), append(g.node.children, m.node.inode)
	}
}

func (m *Member) unlist() {
	g := m.Group
	intact := g.sync()
	if m.index == none || m.away {
		return
	}
	k, last := m.find(), len(g.known)-1
	if m.index = none; !intact {
		g.known[k].member = nil
		return
	}
	if g.known[k], g.node.children[k] = g.known[last], g.node.children[last]; k < last && g.known[k].member != nil {
		g.known[k].member.index = int32(k)
	}
	g.known[last], g.node.children[last] = child{}, nil
	g.known, g.node.children = g.known[:last], g.node.children[:last]
}

// find looks outwards from the member's index, which each child added or removed before it has shifted.
func (m *Member) find() int {
	for distance := 0; ; distance++ {
		for _, k := range [...]int{int(m.index) - distance, int(m.index) + distance} {
			if k >= 0 && k < len(m.known) && m.known[k].member == m {
				return k
			}
		}
	}
}

// involve has g3n and the next frame take notice of the member.
func (m *Member) involve() {
	m.List()
	m.startWatching()
}

func (m *Member) startWatching() {
	if m.used = true; m.watch == none {
		m.watch = int32(len(m.watched))
		m.watched = append(m.watched, watch{Member: m})
	}
}

// lose notes that the member is no longer the group's child.
func (m *Member) lose() {
	if m.away {
		return
	}
	if m.away = true; m.node.parent == m.home() {
		m.node.parent = nil
	}
	m.startWatching()
}

// walked reports whether g3n has anything to do for the member.
func (m *Member) walked() bool {
	return m.live() && (m.away || !m.instanced || len(m.node.children) > 0)
}

// refresh gives the member its mesh or takes it away, and reports whether to go on watching.
func (m *Member) refresh() bool {
	if !m.live() {
		return false
	}
	if !m.away && m.node.parent != m.home() { // added elsewhere as a bare *core.Node, which g3n does not find to remove
		m.unlist()
		m.away = true
	}
	if m.shape != nil && (m.away || !m.instanced) {
		m.attachMesh()
	} else {
		m.detachMesh()
	}
	return m.walked()
}

// attachMesh makes the mesh the last child, whatever the user has done to it.
func (m *Member) attachMesh() {
	if m.mesh == nil {
		m.mesh = m.shape.NewMesh()
	}
	n, mesh := m.node, open(&m.mesh.Node)
	if last := len(n.children) - 1; last < 0 || n.children[last] != core.INode(m.mesh) || mesh.parent != n.inode {
		m.detachMesh()
		m.mesh.reset()
		n.children, mesh.parent = append(n.children, m.mesh), n.inode
	}
	m.mesh.attachFaces(n.inode)
	m.mesh.SetObject(m.Object())
}

func (m *Member) detachMesh() {
	if m.mesh == nil {
		return
	}
	if k := slices.Index(m.node.children, core.INode(m.mesh)); k >= 0 && m.node.children[0] != nil {
		m.node.children = slices.Delete(m.node.children, k, k+1)
	} else {
		open(&m.mesh.Node).leaveParent()
	}
	open(&m.mesh.Node).parent = nil
}

// Parent returns the member's parent, which is ready to have it removed.
func (m *Member) Parent() core.INode {
	if m.List(); m.node.parent == m.home() {
		return m.INode
	}
	return m.node.parent
}

// Expose readies the member for a caller who has its core.Node, and so bypasses the pooled node's methods.
func (m *Member) Expose() {
	if m.List(); !m.blended {
		m.node.matNeedsUpdate = true
		m.node.updateSelf()
	}
}

// UpdateMatrixWorld updates a member that shows a shape, and its descendants.
func (m *Member) UpdateMatrixWorld() {
	m.used = true
	m.sync()
	m.refresh()
	m.node.matNeedsUpdate = true // g3n drops a new quaternion from the matrix if Rotation was read since
	m.node.updateSelf()
	blended := m.blended
	m.blended = true // so that the children's calls of Expose do not repeat the work
	for _, c := range m.node.children {
		c.UpdateMatrixWorld()
	}
	m.blended = blended
}

// World is as the function [World], at the pose that is to be drawn, for a member that is away.
func (m *Member) World() (world math32.Matrix4, root *core.Node) {
	parent := m.node.above()
	if parent == nil || !m.node.visible {
		return identity, nil
	}
	// RemoveAt leaves the parent set. The index is free to remember the place there.
	if k := int(m.index); k < 0 || k >= len(parent.children) || open(parent.children[k].GetNode()) != m.node {
		if m.index = int32(m.node.indexIn(parent)); m.index == none {
			return identity, nil
		}
	}
	world, root = World(parent.core())
	local := m.drawnMatrix()
	return *world.Multiply(&local), root
}
