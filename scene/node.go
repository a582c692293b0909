package scene

import (
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/internal/graph"
)

// Node is a g3n node that shows a model. Move, scale, hide or reparent it, or give it children, as
// you would any other; all of that is undone when its life ends.
//
// While g3n draws it by itself, because it has another parent or instancing is off, its last child
// is the model's mesh. Where g3n wants a *core.Node, use GetNode: the embedded field bypasses the
// methods here.
type Node struct {
	core.Node
	member graph.Member
}

// Place sets the node's position and rotation.
func (n *Node) Place(position math32.Vector3, rotation math32.Quaternion) {
	n.Node.SetPosition(position.X, position.Y, position.Z)
	n.SetQuaternion(rotation.X, rotation.Y, rotation.Z, rotation.W)
	n.moved()
}

// The methods below mean what core.Node's do. A frame neither visits an ordinary pooled node nor
// computes its matrices, and these make up for that when someone could tell.

// GetNode returns the embedded node, with its matrices up to date.
func (n *Node) GetNode() *core.Node {
	n.member.Expose()
	n.lent()
	return &n.Node
}

// Parent returns the pool, unless the node has been given another parent.
func (n *Node) Parent() core.INode { return n.member.Parent() }

// SetName names the node, for FindPath.
func (n *Node) SetName(name string) {
	n.member.List()
	n.Node.SetName(name)
}

// SetLoaderID gives the node an id, for FindLoaderID.
func (n *Node) SetLoaderID(id string) {
	n.member.List()
	n.Node.SetLoaderID(id)
}

// Subscribe subscribes to the node's events for as long as this life lasts.
func (n *Node) Subscribe(event string, callback core.Callback) { n.SubscribeID(event, nil, callback) }

// SubscribeID is like [Node.Subscribe], with an id by which to unsubscribe.
func (n *Node) SubscribeID(event string, id any, callback core.Callback) {
	n.member.Subscribed()
	n.Node.SubscribeID(event, id, callback)
}

// UpdateMatrixWorld updates the matrices of the node and its descendants.
func (n *Node) UpdateMatrixWorld() { n.member.UpdateMatrixWorld() }

// Matrix returns the node's matrix in its parent.
func (n *Node) Matrix() (local math32.Matrix4) {
	t := transformOf(&n.Node)
	return *local.Compose(&t.Position, &t.Rotation, &t.Scale)
}

// MatrixWorld returns the node's matrix in the world.
func (n *Node) MatrixWorld() math32.Matrix4 {
	n.UpdateMatrixWorld()
	return n.Node.MatrixWorld()
}

// BoundingBox holds the model and the boxes of the children. As everywhere in g3n, it ignores transforms.
func (n *Node) BoundingBox() math32.Box3 {
	box := n.Node.BoundingBox()
	return *box.Union(&n.member.Shape().Box)
}

// Clone returns a *Node that looks the same, with clones of the children and no parent. It belongs
// to no pool, and keeps the model's GL objects until it is disposed of.
func (n *Node) Clone() core.INode {
	clone := new(Node)
	clone.member.InitClone(n.member.Group, clone, &clone.Node, &n.member, n.member.Object())
	return clone
}

// Dispose lets go of the model if the node is a clone. A pool's own nodes are the pool's to destroy.
func (n *Node) Dispose() { n.member.Dispose() }
