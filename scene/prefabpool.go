package scene

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/g3n/engine/core"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/internal/graph"
)

// PrefabPool is a pool of nodes that the user builds, such as groups or lights, and is itself a
// node to add to the scene. g3n draws the live ones as usual and never visits the hidden ones.
//
// The lights in its nodes come and go without a shader being built, up to 32 point, 16 spot and 4
// directional lights in the scene. Each further such number costs one wait.
//
// Close disposes of the nodes and takes the pool out of the scene.
type PrefabPool[N core.INode] struct {
	poolNode[Prefab[N]]
	*pool.Pool[Prefab[N]]
	build    func() (N, error)
	holders  graph.Holders // nil if no node has a second life
	expected int           // prefabs, if the pool grows
	failure  error         // of building a node again, in the spawn under way
}

// Prefab is one member of a [PrefabPool]. Each life starts with the node and its descendants as
// they were built: all that core.Node has, and the settings of g3n's lights and graphics. So do the
// materials and textures that the prefab alone holds. Reset fields of your own in a spawn hook.
// A prefab of which something was disposed is built again.
type Prefab[N core.INode] struct {
	Node     N
	member   graph.Member
	snapshot *graph.Snapshot
}

// NewPrefabPool returns a pool of the nodes that build returns. When one is destroyed, Dispose is
// called on it and its descendants, so a geometry or material that they share needs an Incref each.
func NewPrefabPool[N core.INode](build func() (N, error), opts pool.Options) (*PrefabPool[N], error) {
	if build == nil {
		return nil, errors.New("scene: a prefab pool needs a function that builds its nodes")
	}
	if err := graph.Check(); err != nil {
		return nil, err
	}
	p := &PrefabPool[N]{build: build}
	if !opts.Unpooled {
		p.holders = graph.Holders{}
	}
	if opts.WhenEmpty == pool.Grow {
		p.expected = cmp.Or(opts.Max, pool.MaxObjects)
	}
	p.init(p, graph.Pool{Members: p.members, Disposed: func(slot int) { p.At(slot).snapshot.MarkDisposed() }}, nil)
	var err error
	p.Pool, err = pool.NewWith(pool.Lifecycle[Prefab[N]]{
		New: func() (*Prefab[N], error) {
			f := new(Prefab[N])
			return f, p.fill(f)
		},
		Reset:   p.reset,
		Show:    func(f *Prefab[N]) { f.Node.SetVisible(true) },
		Hide:    (*Prefab[N]).hide,
		Destroy: (*Prefab[N]).destroy,
		Close:   p.group.Close,
	}, opts)
	if err != nil {
		return nil, err
	}
	p.objects = p.Pool
	p.OnSpawn(p.enter)
	return p, nil
}

func (p *PrefabPool[N]) fill(f *Prefab[N]) error {
	n, err := p.build()
	if err != nil {
		return err
	}
	f.member.Destroy()
	f.Node = n
	n.SetVisible(false)
	f.member.Init(&p.group, n, n.GetNode())
	f.snapshot = graph.NewSnapshot(n, p.holders)
	if p.holders != nil {
		p.group.ReserveLights(n, p.expected)
	}
	return nil
}

func (p *PrefabPool[N]) reset(f *Prefab[N]) {
	if p.failure = nil; f.snapshot.Disposed() {
		f.snapshot.Dispose()
		if err := p.fill(f); err != nil {
			p.failure = fmt.Errorf("scene: building a prefab again: %w", err)
		}
	}
	f.member.Reset(f.Node)
	f.snapshot.Reset()
}

func (p *PrefabPool[N]) enter(h pool.Handle, f *Prefab[N]) {
	if f.snapshot.Disposed() {
		_ = p.Release(h) // which fails the spawn
		return
	}
	f.member.Enter(h.Slot())
	f.Node.UpdateMatrixWorld() // which its descendants' WorldPosition relies on
}

func (f *Prefab[N]) hide() {
	f.Node.SetVisible(false)
	if f.snapshot.Disposed() {
		f.snapshot.Dispose()
	}
	f.snapshot.Detach()
	f.member.Leave(f.Node)
}

func (f *Prefab[N]) destroy() {
	f.member.Destroy()
	f.snapshot.Dispose()
}

// Spawn shows a node at a pose; a pose with no rotation leaves it turned as it was built.
// See [pool.Pool.Spawn].
func (p *PrefabPool[N]) Spawn(at Pose) (h pool.Handle, node N, err error) {
	p.failure = nil
	h, f, err := p.SpawnWith(func(_ pool.Handle, f *Prefab[N]) { place(f.Node.GetNode(), &at) })
	if err != nil {
		return h, node, cmp.Or(p.failure, err)
	}
	return h, f.Node, nil
}

func (p *PrefabPool[N]) isClosed() bool { return p.group.Closed() }

// Unpool is [pool.Pool.Unpool]. The prefabs then no longer record how to reset themselves.
func (p *PrefabPool[N]) Unpool() error {
	p.holders = nil
	return p.Pool.Unpool()
}

func (p *PrefabPool[N]) members(visit func(*graph.Member)) {
	for slot := range p.Slots() {
		if f := p.At(slot); f != nil {
			visit(&f.member)
		}
	}
}

func (p *PrefabPool[N]) read(s pool.Span, into []Transform) {
	for i := range into {
		into[i] = transformOf(p.At(s.From + i).Node.GetNode())
	}
}

func (p *PrefabPool[N]) write(slot int, t *Transform) { setTransform(p.At(slot).Node.GetNode(), t) }

func (p *PrefabPool[N]) pose(slot int) Pose { return transformOf(p.At(slot).Node.GetNode()).Pose }

func (p *PrefabPool[N]) setPose(slot int, to Pose) { place(p.At(slot).Node.GetNode(), &to) }
