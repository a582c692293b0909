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
	tints *pool.Component[tint] // apart from the nodes, where it would cost a third cache line
}

// NewNodePool returns a pool of copies of m.
func NewNodePool(m *Model, opts pool.Options) (*NodePool, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	p := new(NodePool)
	p.init(p, m)
	allocate := nodeAllocator(opts)
	var err error
	p.Pool, err = pool.NewWith(pool.Lifecycle[Node]{
		New:      func() (*Node, error) { return allocate().shelve(&p.shelf), nil },
		Reset:    (*Node).reset,
		Show:     func(n *Node) { n.SetVisible(true) },
		Hide:     func(n *Node) { n.putAway(&p.shelf) },
		Destroy:  func(n *Node) { p.shelf.detach(n, n.place) },
		Prefetch: prefetchNodes,
	}, opts)
	if err != nil {
		p.close()
		return nil, err
	}
	p.tints = pool.Attach[tint](p.Pool)
	return p, nil
}

// nodeAllocator lays the nodes that will last as long as the pool side by side, where a frame reads
// them faster than from between the maps that g3n gives each. Others have to be freed one by one.
func nodeAllocator(opts pool.Options) func() *Node {
	lasting := opts.Size
	if opts.Unpooled || opts.IdleTrim > 0 {
		lasting = 0
	}
	var block []Node
	return func() *Node {
		if lasting == 0 {
			return new(Node)
		}
		if block == nil { // not before the pool has checked the size
			block = make([]Node, lasting)
		}
		n := &block[len(block)-lasting]
		if lasting--; lasting == 0 {
			block = nil // or a closed pool would keep every node
		}
		return n
	}
}

// Spawn shows a node at a pose. See [pool.Pool.Spawn].
func (p *NodePool) Spawn(at Pose) (pool.Handle, *Node, error) {
	return p.SpawnWith(func(_ pool.Handle, n *Node) { setPose(&n.Node, at.orUnrotated()) })
}

// SetColor colours one node until its life ends.
func (p *NodePool) SetColor(h pool.Handle, c Color) error {
	t := p.tints.Of(h)
	if t == nil {
		return pool.ErrStale
	}
	*t = tintOf(c)
	return nil
}

// Color returns a node's colour, or 0 if h is stale.
func (p *NodePool) Color(h pool.Handle) Color {
	if t := p.tints.Of(h); t != nil {
		return t.color()
	}
	return 0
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
func (p *NodePool) Remember() { p.share(p.pages(), remembering(&p.history, p.Pool, p)) }

func (p *NodePool) poses(s pool.Span, into []Pose) {
	for i := range into {
		into[i] = poseOf(&p.At(s.From + i).Node)
	}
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
	if p.instanced && !p.shelf.edited && !p.shelf.asked {
		return
	}
	for span := range p.Spans() {
		for slot := span.From; slot < span.To; slot++ {
			n, t := p.At(slot), &p.tints.Rows(span)[slot-span.From]
			if !p.shelf.holds(&n.Node) { // its new parent draws it, if it has one
				p.shelf.edited = true
				n.dress(&p.crowd, t)
				n.UpdateMatrixWorld()
				continue
			}
			if p.instanced {
				n.undress(&p.shelf)
			} else {
				n.dress(&p.crowd, t)
			}
			if n.Visible() && len(n.Children()) > 0 {
				p.shelf.show(n, p.earlierPose(slot), p.blend)
			}
		}
	}
}

func (p *NodePool) gather(into *page, from, to int) {
	for first := range p.SpansIn(from, to) { // so that a page with none live costs nothing
		p.gatherFrom(into, first.From, to)
		return
	}
}

func (p *NodePool) gatherFrom(into *page, from, to int) {
	const group, lead = 16, 48
	var pointers [pool.MaxSpan + lead]*Node // some of the next page too
	known := pointers[:min(to+lead, p.Stats().Slots)-from]
	for i := range known {
		known[i] = p.At(from + i)
	}
	for span := range p.SpansIn(from, to) {
		rows, nodes, tints, hidden := into.room(span), known[span.From-from:], p.tints.Rows(span), false
		for i := 0; i < len(rows); i += group {
			end := min(i+group, len(rows))
			prefetchNodes(nodes[min(i+lead, len(nodes)):min(end+lead, len(nodes))])
			hidden = readNodes(rows[i:end], nodes[i:], tints[i:]) || hidden
		}
		for i := 0; p.shelf.edited && i < len(rows); i++ {
			if !p.shelf.holds(&nodes[i].Node) {
				rows[i].Scale, hidden = math32.Vector3{}, true
			}
		}
		into.add(span, rows, hidden)
	}
}

// readNodes fills rows, with no scale for a node that is hidden, and reports whether one is.
func readNodes(rows []Entity, nodes []*Node, tints []tint) (hidden bool) {
	nodes, tints = nodes[:len(rows)], tints[:len(rows)]
	for i, n := range nodes {
		row := &rows[i]
		row.Position, row.Rotation, row.Scale, row.Color = n.Position(), n.Quaternion(), n.Scale(), tints[i].color()
		if !n.Visible() {
			row.Scale, hidden = math32.Vector3{}, true
		}
	}
	return hidden
}
