package graph

import (
	"slices"
	"unsafe"

	"github.com/g3n/engine/core"
)

// Group is the node of a pool. Its members are its children in all that g3n can observe, but g3n's
// own list holds only those that it has to know: see [Member]. A frame walks fewer still.
type Group struct {
	core.INode // the pool
	node       *node
	pool       Pool
	shape      *Shape // of the members; nil if they are the user's own nodes
	instanced  bool   // the anchor draws the members
	closed     bool

	dispatcher unsafe.Pointer // that it has subscribed to

	anchor    Anchor
	anchored  bool
	known     []child      // g3n's list, as it was last seen
	others    []core.INode // those of it that are no members
	watched   []watch      // the members that each frame looks at
	away      []int32      // the slots of the members that have left, in order
	walk      []core.INode // what Children last returned
	reserved  int          // members that those have room for
	materials int          // the most that one of the user's nodes was built with
	frame     frame
}

type child struct {
	core.INode
	member *Member // nil for the anchor and for what the user added
}

type watch struct {
	*Member
	parent *node // when it was last looked at
}

// Pool is what a group needs of its pool.
type Pool struct {
	// Members visits the members, or at least the live ones.
	Members func(visit func(*Member))
	// Blend moves a member to where it is to be drawn, and reports whether that is somewhere else.
	// The group moves it back.
	Blend func(slot int) bool
	// Reparented tells that a member has another parent, so that its transform means another place.
	Reparented func(slot int)
	// Update, unless it is nil, runs before the matrices are updated.
	Update func()
	// Disposed, unless it is nil, tells that g3n is disposing of a member.
	Disposed func(slot int)
}

// Init makes self, which embeds n, the node of a pool. The members show shape, unless that is nil.
func (g *Group) Init(self core.INode, n *core.Node, pool Pool, shape *Shape) {
	n.Init(self)
	g.INode, g.node, g.pool, g.shape, g.instanced = self, open(n), pool, shape, shape != nil
	g.anchor.init(g)
	g.frame.end.Node, g.frame.end.group = &g.anchor.Node, g
	g.subscribe()
	g.restoreAnchor()
}

// subscribe takes the place of g3n's own subscription, to see each change before anyone else does.
func (g *Group) subscribe() {
	subs := g.node.evmap[core.OnDescendant]
	g.dispatcher = g.node.dispatcher()
	g.node.evmap[core.OnDescendant] = append([]subscription{{ours{}, func(name string, event any) {
		if g.sync(); g.node.parent != nil {
			g.node.parent.Dispatch(name, event)
		}
	}}}, subs[min(1, len(subs)):]...)
}

// reserveOneMore sees to it that a new peak of walked members allocates nothing.
func (g *Group) reserveOneMore() {
	if g.reserved++; g.sync() {
		n := g.reserved + len(g.others)
		g.known, g.node.children, g.watched, g.walk = withRoom(g.known, n), withRoom(g.node.children, n), withRoom(g.watched, n), withRoom(g.walk, n)
		g.frame.blended, g.frame.moved = withRoom(g.frame.blended, n), withRoom(g.frame.moved, n)
	}
}

func withRoom[E any](s []E, n int) []E { return slices.Grow(s, max(0, n-len(s))) }

// Instanced reports whether the anchor draws the members.
func (g *Group) Instanced() bool { return g.instanced }

// SetInstanced chooses between that and a [Mesh] for each.
func (g *Group) SetInstanced(on bool) {
	if on == g.instanced {
		return
	}
	g.instanced = on
	g.pool.Members(func(m *Member) {
		switch {
		case !on && m.live():
			m.involve()
		case on && !m.away:
			m.detachMesh()
			m.mesh = nil
		}
	})
}

// sync takes note of what the user has done to g3n's list. It returns false in the middle of
// RemoveAll or DisposeChildren, when the list must be left alone.
func (g *Group) sync() bool {
	list := g.node.children
	if len(list) == len(g.known) && (!g.anchored || g.anchor.atHome()) {
		return len(list) == 0 || list[0] != nil
	}
	if len(list) > 0 && list[0] == nil {
		return false
	}
	g.reconcile()
	return true
}

func (g *Group) reconcile() {
	list, known := g.node.children, g.known
	same := 0
	for same < min(len(list), len(known)) && list[same] == known[same].INode {
		same++
	}
	for len(list) > same && len(known) > same && list[len(list)-1] == known[len(known)-1].INode {
		list, known = list[:len(list)-1], known[:len(known)-1]
	}
	othersChanged := len(list) > same
	for _, gone := range known[same:] {
		if gone.member != nil {
			gone.member.index = none
			gone.member.lose()
		} else {
			othersChanged = true
		}
	}
	g.known = slices.Delete(g.known, same, len(known))
	for k, added := range list[same:] {
		g.known = slices.Insert(g.known, same+k, child{INode: added})
	}
	if othersChanged {
		clear(g.others)
		g.others = g.others[:0]
		for _, c := range g.known {
			if c.member == nil {
				g.others = append(g.others, c.INode)
			}
		}
	}

	// The anchor stands for the members that are not in the list, so they go where it goes. RemoveAt,
	// which leaves its parent set, was meant for one child and takes none of them.
	if g.anchored && !g.anchor.atHome() {
		g.pool.Members(func(m *Member) {
			if m.live() && m.index == none {
				m.lose()
			}
		})
	}
	g.anchored = g.anchor.atHome() && slices.Contains(g.others, core.INode(&g.anchor))
}

func (g *Group) restoreAnchor() {
	if !g.sync() || g.anchored {
		return
	}
	open(&g.anchor.Node).leaveParent()
	g.node.inode = g.INode
	g.node.adopt(&g.anchor)
	g.known, g.others, g.anchored = append(g.known, child{INode: &g.anchor}), append(g.others, &g.anchor), true
}

// Refresh catches up with what the user has done to the pool and its members.
func (g *Group) Refresh() {
	g.frame.finish()
	if g.node.dispatcher() != g.dispatcher { // after Init or Initialize
		g.subscribe()
		g.reconcile()
	}
	g.restoreAnchor()

	kept := g.watched[:0]
	g.away = g.away[:0]
	for _, w := range g.watched {
		w.watch = none
		if !w.refresh() {
			continue
		}
		if parent := w.node.above(); w.away && parent != w.parent {
			w.parent = parent
			g.pool.Reparented(int(w.slot))
		}
		if w.away && g.shape != nil {
			g.away = append(g.away, w.slot)
		}
		w.watch, kept = int32(len(kept)), append(kept, w)
	}
	clear(g.watched[len(kept):])
	g.watched = kept
	slices.Sort(g.away)
}

// UpdateMatrixWorld updates what a renderer will walk, at the poses that are to be drawn.
func (g *Group) UpdateMatrixWorld() {
	g.Refresh()
	if g.pool.Update != nil {
		g.pool.Update()
	}
	g.node.updateSelf()
	for _, c := range g.others {
		c.UpdateMatrixWorld()
	}
	for _, w := range g.watched {
		w.updateDrawn(false)
	}
}

// Children returns the anchor, what the user added, and the members that g3n has to walk.
func (g *Group) Children() []core.INode {
	g.sync()
	before := len(g.walk)
	g.walk = append(g.walk[:0], g.others...)
	for _, w := range g.watched {
		if !w.away && w.walked() && w.node.parent == w.home() {
			g.walk = append(g.walk, w.node.inode)
		}
	}
	clear(g.walk[len(g.walk):max(before, len(g.walk))])
	return g.walk
}

// Away visits the live members that the user has taken out of the group, as of the last Refresh.
func (g *Group) Away(visit func(*Member)) {
	for _, w := range g.watched {
		if w.away && w.live() {
			visit(w.Member)
		}
	}
}

// AwayIn returns the slots of those members, from one slot up to another. Several goroutines may call it.
func (g *Group) AwayIn(from, to int) []int32 {
	if len(g.away) == 0 {
		return nil
	}
	first, _ := slices.BinarySearch(g.away, int32(from))
	end, _ := slices.BinarySearch(g.away, int32(to))
	return g.away[first:end]
}

// ListAll puts every member in g3n's list.
func (g *Group) ListAll() {
	g.pool.Members(func(m *Member) {
		if m.live() {
			m.List()
		}
	})
}

// Closed reports whether Close was called.
func (g *Group) Closed() bool { return g.closed }

// Close takes the pool out of the scene, once its members are destroyed.
func (g *Group) Close() {
	g.frame.finish()
	g.frame.lights.leave()
	g.frame.lights, g.closed = pooledLights{}, true
	g.node.leaveParent()
	g.SetMeshes(nil)
	g.known, g.watched, g.walk, g.away = slices.Clone(g.known), nil, nil, nil
	g.node.children = slices.Clone(g.node.children)
}
