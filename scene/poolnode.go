package scene

import (
	"sync/atomic"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene/internal/graph"
)

// Transformer is a pool of any kind, as code sees it that moves objects and does not care what
// they are. Transforms are relative to the object's parent, which is the pool unless you change it.
type Transformer interface {
	// Transform returns an object's transform, or false if h is stale.
	Transform(h pool.Handle) (Transform, bool)
	// SetTransform moves an object, which is drawn on its way there if the pool is blended.
	SetTransform(h pool.Handle, t Transform) error
	// Teleport moves an object, which is not.
	Teleport(h pool.Handle, to Pose) error
	// Remember and SetBlend draw the pool between two fixed steps.
	Remember()
	SetBlend(t float32)
	// PoseAt and PlaceAt read and move the object in a live slot, for a physics engine.
	PoseAt(slot int) (math32.Vector3, math32.Quaternion)
	PlaceAt(slot int, position math32.Vector3, rotation math32.Quaternion)
}

// access is the one way to the transforms of a pool's objects, whatever they are.
type access interface {
	// read fills into with those of a span. Several goroutines call it at once.
	read(s pool.Span, into []Transform)
	write(slot int, t *Transform)
	// pose and setPose leave the scale out. Several goroutines call them at once.
	pose(slot int) Pose
	setPose(slot int, to Pose)
}

// A poolNode is what all three kinds of pool share: a place in the scene graph, and transforms.
type poolNode[T any] struct {
	core.Node
	group   graph.Group
	objects *pool.Pool[T]
	access  access
	threads threads
	moves   moves

	earlier      *pool.Component[Transform] // nil until the first Remember
	remember     workers.Job
	blend        float32
	edits        int           // calls that change what is drawn
	placed       atomic.Bool   // PlaceAt has been called, and is not counted in edits yet
	rememberedAt time.Duration // on the pool's clock
	one          [1]Transform  // here because what is passed to an interface escapes to the heap
}

// A poolKind is one of the three pools.
type poolKind interface {
	core.INode
	access
}

func (p *poolNode[T]) init(self poolKind, members graph.Pool, shape *graph.Shape) {
	p.access = self
	members.Blend, members.Reparented = p.blendSlot, p.forget
	p.group.Init(self, &p.Node, members, shape)
}

func spanOf(slot int) pool.Span { return pool.Span{From: slot, To: slot + 1} }

func (p *poolNode[T]) transformAt(slot int) *Transform {
	p.access.read(spanOf(slot), p.one[:])
	return &p.one[0]
}

// Transform returns an object's transform, or false if h is stale.
func (p *poolNode[T]) Transform(h pool.Handle) (Transform, bool) {
	if p.objects.Get(h) == nil {
		return Transform{}, false
	}
	return *p.transformAt(h.Slot()), true
}

// SetTransform moves an object. A rotation of all zeros is none.
func (p *poolNode[T]) SetTransform(h pool.Handle, t Transform) error {
	if p.objects.Get(h) == nil {
		return pool.ErrStale
	}
	p.one[0] = Transform{t.orUnrotated(), t.Scale}
	p.access.write(h.Slot(), &p.one[0])
	p.moves.touch(h.Slot())
	p.edits++
	return nil
}

// PoseAt returns the position and the rotation of the object in a live slot.
func (p *poolNode[T]) PoseAt(slot int) (math32.Vector3, math32.Quaternion) {
	at := p.access.pose(slot).orUnrotated()
	return at.Position, at.Rotation
}

// PlaceAt moves the object in a live slot. Several goroutines may call it at once, for different slots.
func (p *poolNode[T]) PlaceAt(slot int, position math32.Vector3, rotation math32.Quaternion) {
	p.access.setPose(slot, Pose{position, rotation})
	p.moves.touch(slot)
	if !p.placed.Load() { // a store each time would pass its cache line between the cores
		p.placed.Store(true)
	}
}

// changes returns a number that rises when the pool's methods change what is drawn.
func (p *poolNode[T]) changes() int {
	if p.placed.Load() {
		p.placed.Store(false)
		p.edits++
	}
	return p.edits
}

// Teleport moves an object so that it is not drawn on its way there, whatever SetBlend says.
func (p *poolNode[T]) Teleport(h pool.Handle, to Pose) error {
	t, _ := p.Transform(h)
	err := p.SetTransform(h, Transform{to, t.Scale})
	if err == nil {
		p.forget(h.Slot())
	}
	return err
}

// Children returns what a renderer has to walk: a child that draws the pool, the nodes that you
// added to the pool, and the live objects that g3n draws itself. For all objects, use All.
func (p *poolNode[T]) Children() []core.INode { return p.group.Children() }

// UpdateMatrixWorld updates the matrices of the pool and of its Children, as they are to be drawn.
func (p *poolNode[T]) UpdateMatrixWorld() {
	p.moves.touchAll()
	p.group.UpdateMatrixWorld()
}

// Remove takes a child, or a live node until its life ends, out of the pool.
func (p *poolNode[T]) Remove(child core.INode) bool {
	list(child)
	return p.Node.Remove(child)
}

// ChildIndex returns the index of a child or a live node for ChildAt and RemoveAt, or -1.
func (p *poolNode[T]) ChildIndex(child core.INode) int {
	list(child)
	return p.Node.ChildIndex(child)
}

// list has a pooled node enter g3n's list of its pool's children.
func list(n core.INode) {
	if pooled, is := n.(*Node); is {
		pooled.member.List()
	}
}

// Clone returns a plain node with clones of the pool's children and live objects.
func (p *poolNode[T]) Clone() core.INode {
	clone := core.NewNode()
	p.group.Refresh()
	p.group.ListAll()
	graph.CopyInto(clone, &p.Node)
	return clone
}

// Dispose is Close, under the name by which g3n calls it.
func (p *poolNode[T]) Dispose() { p.objects.Close() }
