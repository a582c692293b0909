package scene

import (
	"github.com/respawn/respawn/internal/prefetch"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/internal/graph"
)

// NodePool is a pool of g3n nodes that show one model, and is itself a node to add to the scene.
// Its members are attached once and hidden while they are free. The visible ones are drawn with
// one call for each part of the model and level of detail.
//
// Close destroys the nodes and takes the pool out of the scene. The model's GL objects are freed
// with its last pool.
type NodePool struct {
	modelPool[Node]
	*pool.Pool[Node]
	tints *pool.Component[tint] // apart from the nodes, where it would cost a third cache line

	mayHaveAway bool // as of the last query
}

// A tint is a Color whose zero value is White, so that it can be a component.
type tint uint32

func tintOf(c Color) tint   { return tint(c ^ White) }
func (t tint) color() Color { return Color(t) ^ White }

// NewNodePool returns a pool of copies of m.
func NewNodePool(m *Model, opts pool.Options) (*NodePool, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	p := new(NodePool)
	p.init(p, m, graph.Pool{Members: p.members})
	allocate := nodeAllocator(opts)
	var err error
	p.Pool, err = pool.NewWith(pool.Lifecycle[Node]{
		New: func() (*Node, error) {
			n := allocate()
			n.member.Init(&p.group, n, &n.Node)
			return n, nil
		},
		Reset:    func(n *Node) { n.member.Reset(n) },
		Show:     func(n *Node) { n.SetVisible(true) },
		Hide:     func(n *Node) { n.member.Leave(n) },
		Destroy:  func(n *Node) { n.member.Destroy() },
		Close:    func() { p.dropIndex(); p.close() },
		Prefetch: prefetchNodes,
	}, opts)
	if err != nil {
		return nil, err
	}
	p.setObjects(p.Pool)
	p.queries.locator = p
	p.tints = pool.Attach[tint](p.Pool)
	p.OnSpawn(p.enter)
	return p, nil
}

// nodeAllocator lays the nodes that will last as long as the pool side by side, where a frame reads
// them faster than from between the maps that g3n gives each. Others have to be freed one by one.
// The pool builds the whole block at once, so after Unpool every node is one of those others.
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

// prefetchNodes asks for the two of a node's six cache lines that a frame uses. Waiting for them is
// otherwise over half of a large pool's frame.
func prefetchNodes(nodes []*Node) { prefetch.Each(nodes, graph.FirstDrawn, graph.LastDrawn) }

func (p *NodePool) enter(h pool.Handle, n *Node) {
	p.edits++
	n.member.Enter(h.Slot())
}

func (p *NodePool) members(visit func(*graph.Member)) {
	for slot := range p.Slots() {
		if n := p.At(slot); n != nil {
			visit(&n.member)
		}
	}
}

// Spawn shows a node at a pose. See [pool.Pool.Spawn].
func (p *NodePool) Spawn(at Pose) (pool.Handle, *Node, error) {
	return p.SpawnWith(func(_ pool.Handle, n *Node) { place(&n.Node, &at) })
}

// SetColor colours one node until its life ends.
func (p *NodePool) SetColor(h pool.Handle, c Color) error {
	t := p.tints.Of(h)
	if t == nil {
		return pool.ErrStale
	}
	*t = tintOf(c)
	p.edits++
	return nil
}

// SetInstancing chooses between drawing all nodes together, which is the default, and having g3n
// draw each by itself.
func (p *NodePool) SetInstancing(on bool) { p.group.SetInstanced(on) }

func (p *NodePool) colorAt(slot int) Color { return p.tints.Rows(spanOf(slot))[0].color() }

func (p *NodePool) write(slot int, t *Transform) { setTransform(&p.At(slot).Node, t) }

func (p *NodePool) pose(slot int) Pose { return transformOf(&p.At(slot).Node).Pose }

func (p *NodePool) setPose(slot int, to Pose) { p.At(slot).Place(to.Position, to.Rotation) }

const prefetchGroup, prefetchLead = 16, 48 // nodes; the lead covers the latency of main memory

// prefetchAhead asks for the nodes that come some way after n of them from a slot on.
func (p *NodePool) prefetchAhead(slot, n int) {
	if from := slot + prefetchLead; from < p.Slots() && n > 1 {
		prefetchNodes(p.Pointers(pool.Span{From: from, To: from + min(n, pool.MaxSpan-from%pool.MaxSpan)}))
	}
}

func (p *NodePool) read(s pool.Span, into []Transform) {
	nodes := p.Pointers(s)
	for i := 0; i < len(into); i += prefetchGroup {
		end := min(i+prefetchGroup, len(into))
		p.prefetchAhead(s.From+i, end-i)
		for k, n := range nodes[i:end] {
			t := &into[i+k]
			t.Position, t.Rotation, t.Scale = n.Position(), n.Quaternion(), n.Scale()
		}
	}
}

func (p *NodePool) rows(s pool.Span, rows []Entity) []Entity {
	nodes, tints := p.Pointers(s), p.tints.Rows(s)
	for i := 0; i < len(rows); i += prefetchGroup {
		end := min(i+prefetchGroup, len(rows))
		p.prefetchAhead(s.From+i, end-i)
		readNodes(rows[i:end], nodes[i:], tints[i:])
	}
	for _, slot := range p.group.AwayIn(s.From, s.To) { // its new parent draws it, if it has one
		rows[int(slot)-s.From].Scale = cull.Hidden()
	}
	return rows
}

func readNodes(rows []Entity, nodes []*Node, tints []tint) {
	nodes, tints = nodes[:len(rows)], tints[:len(rows)]
	for i, n := range nodes {
		row := &rows[i]
		row.Position, row.Rotation, row.Scale, row.Color = n.Position(), n.Quaternion(), n.Scale(), tints[i].color()
		if !n.Visible() {
			row.Scale = cull.Hidden()
		}
	}
}
