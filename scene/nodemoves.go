package scene

import (
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/internal/graph"
	"github.com/respawn/respawn/scene/internal/spatial"
)

// moved tells the pool's index, if that holds the node, to read it again.
func (n *Node) moved() {
	if *graph.Indexed(&n.Node) {
		n.leaveIndex()
	}
}

func (n *Node) leaveIndex() {
	*graph.Indexed(&n.Node) = false
	if p, is := n.member.INode.(*NodePool); is {
		p.moves.touch(n.member.Slot())
	}
}

// lent tells the pool that someone has the embedded node, and may move or reparent it.
func (n *Node) lent() {
	if p, is := n.member.INode.(*NodePool); is {
		p.moves.lend(n.member.Slot())
	}
}

// The methods below mean what core.Node's do, and the pool's queries see what they have done.

// SetPosition sets the position.
func (n *Node) SetPosition(x, y, z float32) { n.Node.SetPosition(x, y, z); n.moved() }

// SetPositionVec sets the position.
func (n *Node) SetPositionVec(v *math32.Vector3) { n.Node.SetPositionVec(v); n.moved() }

// SetPositionX sets the position's x.
func (n *Node) SetPositionX(x float32) { n.Node.SetPositionX(x); n.moved() }

// SetPositionY sets the position's y.
func (n *Node) SetPositionY(y float32) { n.Node.SetPositionY(y); n.moved() }

// SetPositionZ sets the position's z.
func (n *Node) SetPositionZ(z float32) { n.Node.SetPositionZ(z); n.moved() }

// TranslateOnAxis moves the node along an axis of its own.
func (n *Node) TranslateOnAxis(axis *math32.Vector3, d float32) {
	n.Node.TranslateOnAxis(axis, d)
	n.moved()
}

// TranslateX moves the node along its x axis.
func (n *Node) TranslateX(d float32) { n.Node.TranslateX(d); n.moved() }

// TranslateY moves the node along its y axis.
func (n *Node) TranslateY(d float32) { n.Node.TranslateY(d); n.moved() }

// TranslateZ moves the node along its z axis.
func (n *Node) TranslateZ(d float32) { n.Node.TranslateZ(d); n.moved() }

// SetScale sets the scale.
func (n *Node) SetScale(x, y, z float32) { n.Node.SetScale(x, y, z); n.moved() }

// SetScaleVec sets the scale.
func (n *Node) SetScaleVec(v *math32.Vector3) { n.Node.SetScaleVec(v); n.moved() }

// SetScaleX sets the scale's x.
func (n *Node) SetScaleX(x float32) { n.Node.SetScaleX(x); n.moved() }

// SetScaleY sets the scale's y.
func (n *Node) SetScaleY(y float32) { n.Node.SetScaleY(y); n.moved() }

// SetScaleZ sets the scale's z.
func (n *Node) SetScaleZ(z float32) { n.Node.SetScaleZ(z); n.moved() }

// SetMatrix sets the position, the rotation and the scale.
func (n *Node) SetMatrix(m *math32.Matrix4) { n.Node.SetMatrix(m); n.moved() }

func (p *NodePool) catchUp() { p.mayHaveAway = p.group.MayHaveAway() }

func (p *NodePool) locate(s pool.Span, items []spatial.Item) []spatial.Item {
	nodes := p.Pointers(s)
	added := items[len(items):][:len(nodes)]
	for i := 0; i < len(nodes); i += prefetchGroup {
		end := min(i+prefetchGroup, len(nodes))
		p.prefetchAhead(s.From+i, end-i)
		for k, n := range nodes[i:end] {
			it := &added[i+k]
			it.Position, it.Scale, it.Slot = n.Position(), largest(new(n.Scale())), int32(s.From+i+k)
			if p.moves.sorted {
				*graph.Indexed(&n.Node) = true
			}
		}
	}
	p.queries.space.carry(added)
	if p.mayHaveAway {
		for i, n := range nodes {
			if n.member.IsAway() {
				var world math32.Matrix4
				graph.Placement(&n.Node, &world)
				added[i].Position, added[i].Scale = translation(&world), stretch(&world)
				p.moves.touch(s.From + i) // nothing tells of a move of its parent
			}
		}
	}
	return items[:len(items)+len(nodes)]
}

func (p *NodePool) placement(slot int, world *math32.Matrix4) bool {
	n := p.At(slot)
	if p.mayHaveAway && n.member.IsAway() {
		visible, _ := graph.Placement(&n.Node, world)
		return visible && n.member.HasParent()
	}
	return p.queries.space.place(new(transformOf(&n.Node)), world) && n.Visible()
}
