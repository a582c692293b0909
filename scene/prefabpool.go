package scene

import (
	"errors"
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
)

// PrefabPool is a pool of nodes that the user builds, such as groups or lights, and is itself a
// node to add to the scene. g3n draws the live ones as usual and never visits the hidden ones.
type PrefabPool[N core.INode] struct {
	core.Node
	*pool.Pool[Prefab[N]]
	history
	shelf shelf
}

// Prefab is one member of a [PrefabPool]. Each life starts with the node and its descendants as
// they were built: their children, transforms, visibility, names and user data. Reset anything
// else, such as a light's colour, in a spawn hook.
type Prefab[N core.INode] struct {
	Node  N
	built []snapshot // the node, then its descendants
	place int32
}

type snapshot struct {
	node             *core.Node
	pose             Pose
	scale, direction math32.Vector3
	visible          bool
	name             string
	data             any
	children         []core.INode
}

// NewPrefabPool returns a pool of the nodes that build returns. When one is destroyed, Dispose is
// called on it and its descendants, so a geometry or material that they share needs an Incref each.
func NewPrefabPool[N core.INode](build func() (N, error), opts pool.Options) (*PrefabPool[N], error) {
	if build == nil {
		return nil, errors.New("scene: a prefab pool needs a function that builds its nodes")
	}
	p := new(PrefabPool[N])
	p.Init(p)
	p.shelf.init(&p.Node, p.pick)
	var err error
	p.Pool, err = pool.NewWith(pool.Lifecycle[Prefab[N]]{
		New: func() (*Prefab[N], error) {
			n, err := build()
			if err != nil {
				return nil, err
			}
			n.SetVisible(false)
			return &Prefab[N]{Node: n, built: record(nil, n.GetNode()), place: p.shelf.attach(n)}, nil
		},
		Reset:   (*Prefab[N]).reset,
		Show:    func(f *Prefab[N]) { f.Node.SetVisible(true) },
		Hide:    p.putAway,
		Destroy: p.destroy,
	}, opts)
	if err != nil {
		return nil, err
	}
	return p, nil
}

func record(into []snapshot, n *core.Node) []snapshot {
	into = append(into, snapshot{n, poseOf(n), n.Scale(), n.Direction(), n.Visible(), n.Name(), n.UserData(), slices.Clone(n.Children())})
	for _, child := range n.Children() {
		into = record(into, child.GetNode())
	}
	return into
}

func (f *Prefab[N]) reset() {
	for i := range f.built {
		s := &f.built[i]
		setPose(s.node, s.pose)
		s.node.SetScaleVec(&s.scale)
		s.node.SetDirectionVec(&s.direction)
		s.node.SetVisible(s.visible)
		s.node.SetName(s.name)
		s.node.SetUserData(s.data)
	}
}

func (p *PrefabPool[N]) putAway(f *Prefab[N]) {
	f.Node.SetVisible(false)
	f.place = p.shelf.putBack(f.Node, f.place)
	for i := range f.built {
		if s := &f.built[i]; !slices.Equal(s.node.Children(), s.children) {
			s.node.RemoveAll(false)
			for _, child := range s.children {
				s.node.Add(child)
			}
		}
	}
}

func (p *PrefabPool[N]) destroy(f *Prefab[N]) {
	p.shelf.detach(f.Node, f.place)
	f.Node.GetNode().DisposeChildren(true)
	f.Node.Dispose()
}

// Spawn shows a node at a pose; a pose with no rotation leaves it turned as it was built.
// See [pool.Pool.Spawn].
func (p *PrefabPool[N]) Spawn(at Pose) (h pool.Handle, node N, err error) {
	h, f, err := p.SpawnWith(func(_ pool.Handle, f *Prefab[N]) {
		if at.unset() {
			at.Rotation = f.built[0].pose.Rotation
		}
		setPose(f.Node.GetNode(), at)
	})
	if err == nil {
		node = f.Node
	}
	return h, node, err
}

// Remember notes where the nodes are. To draw between fixed steps, call it before the last step of
// a frame, and SetBlend before drawing.
func (p *PrefabPool[N]) Remember() {
	remembering(&p.history, p.Pool, p)(0, 0, pool.MaxObjects/pool.MaxSpan)
}

func (p *PrefabPool[N]) poses(s pool.Span, into []Pose) {
	for i := range into {
		into[i] = poseOf(p.At(s.From + i).Node.GetNode())
	}
}

// Close disposes of the nodes and takes the pool out of the scene.
func (p *PrefabPool[N]) Close() {
	p.Pool.Close()
	leaveParent(p)
}

// Dispose is Close, under the name by which g3n calls it.
func (p *PrefabPool[N]) Dispose() { p.Close() }

func (p *PrefabPool[N]) pick() {
	// Not by age: a g3n light allocates whenever its place among the lights changes.
	for span := range p.Spans() {
		for slot := span.From; slot < span.To; slot++ {
			if n := p.At(slot).Node; n.Visible() && p.shelf.holds(n.GetNode()) {
				p.shelf.show(n, p.earlierPose(slot), p.blend)
			}
		}
	}
}
