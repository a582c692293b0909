package scene

import (
	"errors"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene/internal/graph"
)

// EntityPool is a pool of rows in flat arrays that show one model, and is itself a node to add to
// the scene. An entity has no node, so it is smaller and quicker to update than a [Node]: change
// [pool.Flat.Rows] in one loop, over [pool.Pool.Spans] or in [EntityPool.Parallel].
//
// Each life starts white, of scale 1 and at the origin. Close ends the entities and takes the pool
// out of the scene. The model's GL objects are freed with its last pool.
type EntityPool struct {
	modelPool[Entity]
	*pool.Flat[Entity]
	meshes     []*graph.Mesh   // what g3n draws when instancing is off
	visit      func(pool.Span) // of the Parallel under way
	visitPages workers.Job
	inParallel bool
	lent       lentRows
}

// NewEntityPool returns a pool of entities that show m.
func NewEntityPool(m *Model, opts pool.Options) (*EntityPool, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	if opts.Unpooled {
		return nil, errors.New("scene: entities cannot be Unpooled; use NewNodePool")
	}
	p := new(EntityPool)
	p.init(p, m, graph.Pool{Members: func(func(*graph.Member)) {}, Update: p.beginFrame})
	rows, err := pool.NewWith(pool.Lifecycle[Entity]{
		Reset: func(e *Entity) {
			*e = Entity{Pose{Rotation: math32.Quaternion{W: 1}}, math32.Vector3{X: 1, Y: 1, Z: 1}, White}
			p.edits++
		},
		Close: func() { p.meshes = nil; p.dropIndex(); p.close() },
	}, opts)
	if err != nil {
		return nil, err
	}
	p.Flat = &pool.Flat[Entity]{Pool: rows}
	p.setObjects(rows)
	p.queries.locator = p
	p.visitPages = func(_, lo, hi int) {
		for span := range p.SpansIn(slotsOf(lo, hi)) {
			p.visit(span)
		}
	}
	return p, nil
}

// Spawn shows an entity at a pose. See [pool.Pool.Spawn].
func (p *EntityPool) Spawn(at Pose) (pool.Handle, *Entity, error) {
	return p.SpawnWith(func(_ pool.Handle, e *Entity) { e.Pose = at.orUnrotated() })
}

// Parallel calls visit for each span of live entities, and returns when all are done. In a large
// pool several calls run at once, so visit may change only the rows and components of its own span,
// and must not spawn or release. A panic in visit reaches the caller. Nothing is allocated unless
// visit is a new closure. To ask queries in visit, call Parallel inside WithSnapshot of each pool that is asked.
func (p *EntityPool) Parallel(visit func(pool.Span)) {
	p.visit, p.inParallel = visit, true
	defer func() { p.inParallel = false }()
	p.moves.touchAll()
	p.edits++
	p.forPages(p.visitPages)
}

// SetColor colours one entity until its life ends.
func (p *EntityPool) SetColor(h pool.Handle, c Color) error {
	e := p.objects.Get(h)
	if e == nil {
		return pool.ErrStale
	}
	e.Color = c
	p.edits++
	return nil
}

// SetInstancing chooses between drawing all entities together, which is the default, and having
// g3n draw a mesh for each.
func (p *EntityPool) SetInstancing(on bool) {
	if p.group.SetInstanced(on); on {
		p.meshes = nil
		p.group.SetMeshes(nil)
	}
}

// Clone returns a plain node with clones of the pool's children, and a *Node for each entity.
func (p *EntityPool) Clone() core.INode {
	clone := p.poolNode.Clone()
	for h, e := range p.All() {
		n := new(Node)
		n.member.InitClone(&p.group, n, &n.Node, nil, p.objectAt(h.Slot()))
		setTransform(&n.Node, &Transform{e.orUnrotated(), e.Scale})
		clone.GetNode().Add(n)
	}
	return clone
}

// beginFrame stops following the last slice of rows, which would cost each query a comparison for good.
func (p *EntityPool) beginFrame() {
	p.lendRows(pool.Span{})
	p.updateMeshes()
}

func (p *EntityPool) updateMeshes() {
	if p.group.Instanced() {
		return
	}
	shown := 0
	var one [1]Entity
	for span := range p.objects.Spans() {
		for i, e := range p.Flat.Rows(span) {
			if e.Scale == (math32.Vector3{}) {
				continue
			}
			if one[0] = e; p.blending() {
				blendRows(one[:], p.earlier.Rows(spanOf(span.From+i)), one[:], p.blend)
			}
			if shown == len(p.meshes) {
				p.meshes = append(p.meshes, p.batch.shape.NewMesh())
			}
			mesh := p.meshes[shown]
			setTransform(&mesh.Node, &Transform{one[0].Pose, one[0].Scale})
			if mesh.SetObject(p.objectAt(span.From + i)); p.levels != nil {
				mesh.History = &p.levels.Rows(span)[i]
			}
			shown++
		}
	}
	p.group.SetMeshes(p.meshes[:shown])
}

func (p *EntityPool) rows(s pool.Span, _ []Entity) []Entity { return p.Flat.Rows(s) }

func (p *EntityPool) colorAt(slot int) Color { return p.objects.At(slot).Color }

func (p *EntityPool) read(s pool.Span, into []Transform) {
	rows := p.Flat.Rows(s)[:len(into)]
	for i := range into {
		into[i].Pose, into[i].Scale = rows[i].Pose, rows[i].Scale
	}
}

func (p *EntityPool) write(slot int, t *Transform) {
	e := p.objects.At(slot)
	e.Pose, e.Scale = t.Pose, t.Scale
}

func (p *EntityPool) pose(slot int) Pose { return p.objects.At(slot).Pose }

func (p *EntityPool) setPose(slot int, to Pose) { p.objects.At(slot).Pose = to }
