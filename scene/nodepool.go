package scene

import (
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
)

// NodePool is a pool of g3n nodes that show one model, and is itself a node to add to the scene.
// Its members are attached once and hidden while they are free. The visible ones are drawn with
// one call for each part of the model.
type NodePool struct {
	crowd
	*pool.Pool[Node]
}

// NewNodePool returns a pool of copies of m.
func NewNodePool(m *Model, opts pool.Options) (*NodePool, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	p := new(NodePool)
	p.init(p, m)
	var err error
	p.Pool, err = pool.NewWith(pool.Lifecycle[Node]{
		New:     func() (*Node, error) { return newNode(&p.shelf), nil },
		Reset:   (*Node).reset,
		Show:    func(n *Node) { n.SetVisible(true) },
		Hide:    func(n *Node) { n.putAway(&p.shelf) },
		Destroy: func(n *Node) { p.shelf.detach(n, n.place()) },
	}, opts)
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// Spawn shows a node at a pose. See [pool.Pool.Spawn].
func (p *NodePool) Spawn(at Pose) (pool.Handle, *Node, error) {
	return p.SpawnWith(func(_ pool.Handle, n *Node) { setPose(&n.Node, at.orUnrotated()) })
}

// SetInstancing chooses between one draw call for each part of the model, which is the default,
// and a g3n mesh for each part of each node.
func (p *NodePool) SetInstancing(on bool) {
	if on && !p.instanced {
		for _, member := range *p.shelf.members {
			if n, ok := member.(*Node); ok {
				n.undress(&p.shelf)
			}
		}
	}
	p.instanced = on
}

// Remember notes where the nodes are. To draw between fixed steps, call it before the last step of
// a frame, and SetBlend before drawing.
func (p *NodePool) Remember() {
	remember(&p.history, p.Pool, func(n *Node) Pose { return poseOf(&n.Node) })
}

// Close destroys the nodes and takes the pool out of the scene. The model's GL objects are freed
// with its last pool.
func (p *NodePool) Close() {
	p.Pool.Close()
	p.close()
}

// Dispose is Close, under the name by which g3n calls it.
func (p *NodePool) Dispose() { p.Close() }

func (p *NodePool) pick() {
	if p.instanced && !p.shelf.edited {
		return
	}
	for span := range p.Spans() {
		for slot := span.From; slot < span.To; slot++ {
			n := p.At(slot)
			if !p.shelf.holds(&n.Node) { // its new parent draws it, if it has one
				n.dress(&p.crowd)
				n.UpdateMatrixWorld()
				continue
			}
			if p.instanced {
				n.undress(&p.shelf)
			} else {
				n.dress(&p.crowd)
			}
			if n.Visible() && len(n.Children()) > 0 {
				p.shelf.show(n, p.earlierPose(slot), p.blend)
			}
		}
	}
}

func (p *NodePool) gather(b *batch) {
	edited := p.shelf.edited
	for span := range p.Spans() {
		rows, hidden := b.scratch(span), false
		for i := range rows {
			n, row := p.At(span.From+i), &rows[i]
			row.Position, row.Rotation, row.Scale, row.Color = n.Position(), n.Quaternion(), n.Scale(), n.Color
			if !n.Visible() || edited && !p.shelf.holds(&n.Node) {
				row.Scale, hidden = math32.Vector3{}, true
			}
		}
		b.add(span, rows, hidden)
	}
}
