package scene

import (
	"unsafe"

	"github.com/g3n/engine/core"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/internal/graph"
)

// Drawable is a [NodePool] or an [EntityPool].
type Drawable interface {
	core.INode
	Transformer
	Animator
	Querier
	// Model returns the model that the pool copies.
	Model() *Model
	// Color and SetColor read and change the colour of one object.
	Color(pool.Handle) Color
	SetColor(pool.Handle, Color) error
	// SetInstancing chooses between drawing as one batch and object by object.
	SetInstancing(on bool)
	// SetDetail sets how coarse a level of detail may be, in pixels.
	SetDetail(pixels float32)
	// ShowLevels colours the objects by their level of detail.
	ShowLevels(on bool)
	// SetEnvironment sets what physical materials reflect, and how strongly.
	SetEnvironment(e *Environment, strength float32)
	// SetThreads and SetWorkers say who shares the work on a large pool.
	SetThreads(n int)
	SetWorkers(workers.Runner)
	// DrawnTriangles returns how many the last frame sent to GL.
	DrawnTriangles() int

	asBatch() *batch
}

// A modelPool is what node pools and entity pools share: they hand out rows that show one model.
type modelPool[T any] struct {
	poolNode[T]
	batch     batch
	animation animation[T]
	queries   queries
	kind      modelPoolKind
	levels    *pool.Component[uint8] // the one that each object had last; nil if the model has none
}

type modelPoolKind interface {
	poolKind
	// rows returns the objects of a span, in scratch unless they are rows already. Several goroutines
	// call it at once.
	rows(s pool.Span, scratch []Entity) []Entity
	colorAt(slot int) Color
}

func (p *modelPool[T]) init(self modelPoolKind, m *Model, members graph.Pool) {
	p.kind, p.threads.cache = self, m.asset.cache
	p.batch.init(m, (*rowSource[T])(p), p.state, &p.group)
	p.batch.shape.Len = func() int { return p.objects.Len() }
	p.batch.shape.Style = p.styleAt
	p.poolNode.init(self, members, &p.batch.shape)
}

func (p *modelPool[T]) setObjects(objects *pool.Pool[T]) {
	if p.objects = objects; p.batch.model.asset.levels != nil {
		p.levels = pool.Attach[uint8](objects)
	}
}

func (p *modelPool[T]) close() {
	p.group.Close()
	p.threads = threads{}
	p.batch.close()
}

func (p *modelPool[T]) asBatch() *batch { return &p.batch }

// Model returns the model that the pool copies.
func (p *modelPool[T]) Model() *Model { return p.batch.model }

func (p *modelPool[T]) styleAt(slot int) cull.Style {
	var phase [1]cull.Phase
	if p.batch.posed {
		p.phases(spanOf(slot), phase[:])
	}
	return cull.Style{Color: uint32(p.kind.colorAt(slot)), Phase: phase[0]}
}

// Color returns an object's colour, or 0 if h is stale.
func (p *modelPool[T]) Color(h pool.Handle) Color {
	if p.objects.Get(h) == nil {
		return 0
	}
	return p.kind.colorAt(h.Slot())
}

// SetDetail lets each object be drawn with the coarsest level of its model that looks wrong by at
// most so many pixels. The default is [DefaultDetail], and 0 always draws the full mesh.
func (p *modelPool[T]) SetDetail(pixels float32) { p.batch.detail = pixels }

// ShowLevels draws each object in the [LevelColor] of its level of detail.
func (p *modelPool[T]) ShowLevels(on bool) { p.batch.showLevels = on }

// Drawn returns how many objects the last instanced frame sent to GL, after culling.
func (p *modelPool[T]) Drawn() (n int) {
	for _, l := range p.batch.picture.lists {
		n += int(l.Count)
	}
	return n
}

// DrawnTriangles returns how many triangles the last frame sent to GL, not counting its shadows.
func (p *modelPool[T]) DrawnTriangles() int { return p.batch.picture.work.Triangles }

func (p *modelPool[T]) state() (sourceState, workers.Runner) {
	return sourceState{p.objects.Len(), p.objects.Slots(), p.changes(), p.objects.Now()}, p.runner()
}

// A rowSource is a pool as culling sees it.
type rowSource[T any] modelPool[T]

// Gather puts together the spans of a page.
func (p *rowSource[T]) Gather(number int, page *cull.Page) {
	from, to := slotsOf(number, number+1)
	scratch, n := cast[Entity](page.Scratch), 0
	page.Rows = nil
	for span := range p.objects.SpansIn(from, to) {
		room := scratch[n:][:span.To-span.From]
		rows := p.kind.rows(span, room)
		if p.blending() {
			blendRows(room, p.earlier.Rows(span), rows, p.blend)
			rows = room
		}
		if p.batch.posed {
			(*modelPool[T])(p).phases(span, page.Phases[n:])
		}
		if p.levels != nil {
			page.History = p.levels.Rows(pool.Span{From: from, To: span.To})
			for i := range len(rows) % pool.MaxSpan {
				page.Slots[uint8(n+i)] = uint8(span.From + i)
			}
		}
		if len(rows) == pool.MaxSpan {
			page.Rows = cast[cull.Row](rows)
			return
		}
		if n += len(rows); &rows[0] != &room[0] {
			copy(room, rows)
		}
		page.Rows = page.Scratch[:n]
	}
}

// cast spares a copy of each row. The rest of this declaration fails to compile if it stops being safe.
func cast[To, From Entity | cull.Row](rows []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows))
}

var (
	_ [unsafe.Sizeof(cull.Row{})]byte            = [unsafe.Sizeof(Entity{})]byte{}
	_ [unsafe.Offsetof(cull.Row{}.Rotation)]byte = [unsafe.Offsetof(Pose{}.Rotation)]byte{}
	_ [unsafe.Offsetof(cull.Row{}.Scale)]byte    = [unsafe.Offsetof(Entity{}.Scale)]byte{}
	_ [cull.PageSize]byte                        = [pool.MaxSpan]byte{}
)
