package scene

import (
	"math"
	"unsafe"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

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
	Effects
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
	effects   effects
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
	p.batch.shape.Object = p.objectAt
	p.poolNode.init(self, members, &p.batch.shape)
	if m.asset.transparent != 0 {
		p.group.DrawTransparent()
	}
}

func (p *modelPool[T]) setObjects(objects *pool.Pool[T]) {
	if p.objects = objects; p.batch.model.asset.levels != nil {
		p.levels = pool.Attach[uint8](objects)
	}
	if p.Model().asset.sprite().Frames() > 0 {
		p.startEffects()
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

// objectAt says how to draw the object in a slot by itself, under a node that has its transform.
func (p *modelPool[T]) objectAt(slot int) cull.Object {
	row := [1]Entity{{Pose{Rotation: math32.Quaternion{W: 1}}, math32.Vector3{X: 1, Y: 1, Z: 1}, p.kind.colorAt(slot)}}
	if p.Model().asset.sprite().Frames() > 0 { // it faces the camera, so it takes only a size from that transform
		t := p.transformAt(slot)
		row[0].Rotation, row[0].Scale.X, row[0].Scale.Y = t.Rotation, float32(math.Copysign(1, float64(t.Scale.X))), float32(math.Copysign(1, float64(t.Scale.Y)))
	}
	var extra [1]cull.Extra
	p.applyFeatures(spanOf(slot), row[:], row[:], extra[:])
	return cull.Object{Row: cast[cull.Row](row[:])[0], Extra: extra[0]}
}

// applyFeatures sets the extras of a span's objects, if the pool has any. It returns their rows as they are
// to be drawn, which are in scratch if they have changed.
func (p *modelPool[T]) applyFeatures(s pool.Span, rows, scratch []Entity, extras []cull.Extra) []Entity {
	f := p.batch.features
	if f.Posed {
		p.animation.frames(s, extras, p.drawnTime())
	}
	if f.Fading {
		if !f.Posed {
			clear(extras[:len(rows)])
		}
		if &rows[0] != &scratch[0] {
			rows = scratch[:copy(scratch, rows)]
		}
		p.applyEffects(s, rows, extras)
	}
	return rows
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
func (p *modelPool[T]) Drawn() int { return p.batch.picture.seen }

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
		if p.batch.features.Extras() {
			rows = (*modelPool[T])(p).applyFeatures(span, rows, room, page.Extras[n:])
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
