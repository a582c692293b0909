package scene

import (
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/math32"
)

// Node is a g3n node that shows a model. Move, scale, hide or reparent it, or give it children, as
// you would any other; all of that is undone when its life ends.
type Node struct {
	core.Node
	Color Color

	// Its place on the shelf, and the flags below. With one word for all, a node is 320 bytes:
	// five whole cache lines, of which a frame reads the same few in every node.
	state int32
}

const (
	subscribed = 1 << (30 - iota)
	dressed    // it has a mesh for each of the model's parts
)

func (n *Node) place() int32 { return n.state & (dressed - 1) }

func (n *Node) shelve(s *shelf) { n.state = n.state&(subscribed|dressed) | s.attach(n) }

func newNode(s *shelf) *Node {
	n := new(Node)
	n.Init(n)
	n.SetVisible(false)
	n.shelve(s)
	return n
}

// MatrixWorld returns the node's matrix in the world, which an instanced frame does not compute.
func (n *Node) MatrixWorld() math32.Matrix4 {
	n.UpdateMatrixWorld()
	return n.Node.MatrixWorld()
}

// Subscribe subscribes to the node's events for as long as this life lasts.
func (n *Node) Subscribe(event string, callback core.Callback) { n.SubscribeID(event, nil, callback) }

// SubscribeID is like [Node.Subscribe], with an id by which to unsubscribe.
func (n *Node) SubscribeID(event string, id any, callback core.Callback) {
	n.state |= subscribed
	n.Node.SubscribeID(event, id, callback)
}

func (n *Node) reset() {
	n.SetPosition(0, 0, 0)
	n.SetQuaternion(0, 0, 0, 1)
	n.SetScale(1, 1, 1)
	n.SetDirection(0, 0, 1)
	n.SetName("")
	n.SetLoaderID("")
	n.SetUserData(nil)
	n.Color = RGB(0xffffff)
}

// putAway hides the node and undoes what the user did to the graph round it.
func (n *Node) putAway(s *shelf) {
	if n.state&subscribed != 0 {
		n.undress(s)
		n.RemoveAll(false)
		n.Init(n) // the only way to drop subscriptions
		n.state &^= subscribed
	}
	n.SetVisible(false)
	if !s.edited {
		return
	}
	if !s.holds(&n.Node) {
		n.shelve(s)
	}
	for k := len(n.Children()) - 1; k >= 0; k-- {
		if _, ours := n.ChildAt(k).(*mesh); !ours {
			n.Remove(n.ChildAt(k))
		}
	}
}

// dress gives the node a mesh for each part, so that g3n can draw it by itself.
func (n *Node) dress(c *crowd) {
	if n.state&dressed != 0 {
		return
	}
	n.state, c.shelf.editing = n.state|dressed, true
	for _, p := range c.model.asset.parts {
		n.Add(newMesh(c, p, &n.Color))
	}
	c.shelf.editing = false
}

func (n *Node) undress(s *shelf) {
	if n.state&dressed == 0 {
		return
	}
	n.state, s.editing = n.state&^dressed, true
	for k := len(n.Children()) - 1; k >= 0; k-- {
		if m, ours := n.ChildAt(k).(*mesh); ours {
			n.Remove(m)
		}
	}
	s.editing = false
}

// A mesh is one part of one object, for drawing node by node.
type mesh struct {
	graphic.Mesh
	crowd *crowd
	color *Color
}

func newMesh(c *crowd, p *part, color *Color) *mesh {
	m := &mesh{crowd: c, color: color}
	m.Init(p, nil)
	m.Graphic.AddMaterial(m, p.surface, 0, 0)
	m.ShaderDefines = c.meshDefines
	m.SetScale(c.model.size, c.model.size, c.model.size)
	if c.model.zUp {
		m.SetRotationX(-math32.Pi / 2)
	}
	return m
}

func (m *mesh) RenderSetup(gs *gls.GLS, frame *core.RenderInfo) {
	m.Mesh.RenderSetup(gs, frame)
	c := m.color
	gs.Uniform4f(m.crowd.tint.Location(gs), float32(c.R)/255, float32(c.G)/255, float32(c.B)/255, float32(c.Glow)/255)
	m.crowd.shadows.receive(gs, frame)
}
