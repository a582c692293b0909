package scene

import (
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/prefetch"
)

// Node is a g3n node that shows a model. Move, scale, hide or reparent it, or give it children, as
// you would any other; all of that is undone when its life ends.
type Node struct {
	core.Node
	place      int32 // on the shelf
	subscribed bool
	dressed    bool // it has a mesh for each of the model's parts
}

// prefetchNodes asks for the two of a node's five cache lines that a frame uses: in core.Node, the
// flags start at byte 96 and the quaternion ends at 184. Waiting for them is otherwise over half
// of a large pool's frame.
func prefetchNodes(nodes []*Node) { prefetch.Each(nodes, 96, 183) }

// A tint is a Color whose zero value is White, so that it can be a component.
type tint uint32

func tintOf(c Color) tint   { return tint(c ^ White) }
func (t tint) color() Color { return Color(t) ^ White }

// shelve readies a zero Node and attaches it, hidden.
func (n *Node) shelve(s *shelf) *Node {
	n.Init(n)
	n.SetVisible(false)
	n.place = s.attach(n)
	return n
}

// Place sets the node's position and rotation.
func (n *Node) Place(position math32.Vector3, rotation math32.Quaternion) {
	n.SetPosition(position.X, position.Y, position.Z)
	n.SetQuaternion(rotation.X, rotation.Y, rotation.Z, rotation.W)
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
	n.subscribed = true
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
}

// putAway hides the node and undoes what the user did to the graph round it.
func (n *Node) putAway(s *shelf) {
	if n.subscribed {
		n.undress(s)
		n.RemoveAll(false)
		n.Init(n) // the only way to drop subscriptions
		n.subscribed = false
	}
	n.SetVisible(false)
	if s.edited || s.asked {
		n.place = s.putBack(n, n.place)
		n.removeChildren(false)
	}
}

// removeChildren removes either the node's own meshes or all the others.
func (n *Node) removeChildren(meshes bool) {
	for _, child := range slices.Backward(n.Children()) {
		if _, isMesh := child.(*mesh); isMesh == meshes {
			n.Remove(child)
		}
	}
}

// dress gives the node a mesh for each part, so that g3n can draw it by itself.
func (n *Node) dress(c *crowd, t *tint) {
	if n.dressed {
		return
	}
	n.dressed, c.shelf.editing = true, true
	for _, p := range c.model.asset.parts {
		n.Add(newMesh(c, p, t))
	}
	c.shelf.editing = false
}

func (n *Node) undress(s *shelf) {
	if !n.dressed {
		return
	}
	n.dressed, s.editing = false, true
	n.removeChildren(true)
	s.editing = false
}

// A mesh is one part of one object, for drawing node by node.
type mesh struct {
	graphic.Mesh
	crowd *crowd
	tint  *tint
}

func newMesh(c *crowd, p *part, t *tint) *mesh {
	m := &mesh{crowd: c, tint: t}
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
	channel := func(k int) float32 { return float32(uint8(m.tint.color()>>(8*k))) / 255 }
	gs.Uniform4f(m.crowd.tint.Location(gs), channel(0), channel(1), channel(2), channel(3))
	m.crowd.shadows.receive(gs, frame)
}
