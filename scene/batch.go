package scene

import (
	"unsafe"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/pool"
)

const (
	entitySize = int(unsafe.Sizeof(Entity{}))

	// Testing an object against the frustum costs more than drawing a few unseen triangles, so a
	// span of a light model goes unculled when a sample of it is all in view.
	lightModel = 64 // triangles
	cullSample = 8
)

// A batch sends a crowd's visible objects to GL once a frame, and draws them for each part.
type batch struct {
	crowd   *crowd
	parts   []*batchPart
	defines gls.ShaderDefines
	stale   bool // the buffer does not hold this frame's objects

	view   frustum
	radius float32 // of a sphere round the model
	out    []Entity
	rows   []Entity // scratch for one span
	sorter depthSorter

	gs       *gls.GLS // nil until the first draw
	buffer   uint32
	capacity int
	count    int

	// Uniform values live here because anything whose address goes to GL escapes to the heap.
	origin                                             math32.Vector3
	modelView, mvp                                     math32.Matrix4
	normal, fit                                        math32.Matrix3
	uniOrigin, uniModelView, uniMVP, uniNormal, uniFit gls.Uniform
}

func (b *batch) init(c *crowd) {
	extent := c.model.Extent()
	b.crowd, b.radius, b.fit = c, extent.Length()/2, c.model.fit()
	b.defines = gls.ShaderDefines{"INSTANCED": ""}
	b.uniOrigin.Init("Origin")
	b.uniModelView.Init("ModelViewMatrix")
	b.uniMVP.Init("MVP")
	b.uniNormal.Init("NormalMatrix")
	b.uniFit.Init("Fit")
	for _, p := range c.model.asset.parts {
		g := newBatchPart(b, p)
		b.parts = append(b.parts, g)
		c.Add(g)
	}
}

// fill puts in the buffer the objects that a camera sees. Both matrices start from the pool's space.
func (b *batch) fill(gs *gls.GLS, modelView, projection *math32.Matrix4) {
	if b.gs == nil {
		b.gs, b.buffer, b.rows = gs, gs.GenBuffer(), make([]Entity, pool.MaxSpan)
	}
	blended := b.crowd.model.asset.blended
	if blended {
		b.sorter.reserve(b.crowd.members.Stats().Total)
	}
	b.count = 0
	var viewModel math32.Matrix4
	live := b.crowd.members.Len()
	if live == 0 || modelView.Determinant() == 0 || viewModel.GetInverse(modelView) != nil {
		return
	}
	b.view.set(b.mvp.MultiplyMatrices(projection, modelView))
	b.origin.SetFromMatrixPosition(&viewModel)
	b.modelView = *modelView
	b.modelView[12], b.modelView[13], b.modelView[14] = 0, 0, 0
	b.mvp.MultiplyMatrices(projection, &b.modelView)
	b.normal.SetFromMatrix4(&viewModel).Transpose()

	gl.BindBuffer(gl.ARRAY_BUFFER, b.buffer)
	if live > b.capacity || live < b.capacity/8 {
		b.capacity = live + live/4
		gl.BufferData(gl.ARRAY_BUFFER, b.capacity*entitySize, nil, gl.STREAM_DRAW)
	}
	// Invalidating lets the driver hand out fresh memory while the GPU still reads the last frame's.
	memory := gl.MapBufferRange(gl.ARRAY_BUFFER, 0, live*entitySize, gl.MAP_WRITE_BIT|gl.MAP_INVALIDATE_BUFFER_BIT)
	if memory == nil {
		return
	}
	mapped := unsafe.Slice((*Entity)(memory), live)
	if blended {
		b.out = b.sorter.staged // mapped memory is too slow to read back
		b.crowd.members.gather(b)
		b.sorter.farToNear(mapped, b.out, modelView)
	} else {
		b.out = mapped[:0]
		b.crowd.members.gather(b)
	}
	if gl.UnmapBuffer(gl.ARRAY_BUFFER) {
		b.count = len(b.out)
	}
	b.out = nil
}

// scratch returns room for the rows of a span, valid until the next call.
func (b *batch) scratch(s pool.Span) []Entity { return b.rows[:s.To-s.From] }

// add appends the rows that are in view. hidden says that some of them have no scale.
func (b *batch) add(s pool.Span, rows []Entity, hidden bool) {
	if c := b.crowd; c.blending() {
		rows = append(b.scratch(s)[:0], rows...)
		earlier := c.earlier.Rows(s)
		for i := range rows {
			rows[i].blendFrom(&earlier[i], c.blend)
		}
	}
	if !hidden && b.sampleInView(rows) {
		b.out = append(b.out, rows...)
		return
	}
	for i := range rows {
		if b.sees(&rows[i]) {
			b.out = append(b.out, rows[i])
		}
	}
}

func (b *batch) sampleInView(rows []Entity) bool {
	if len(rows) < 4*cullSample || b.crowd.model.Triangles() > lightModel {
		return false
	}
	for k := range cullSample {
		if !b.sees(&rows[k*(len(rows)-1)/(cullSample-1)]) {
			return false
		}
	}
	return true
}

func (b *batch) sees(e *Entity) bool {
	x, y, z := e.Scale.X*e.Scale.X, e.Scale.Y*e.Scale.Y, e.Scale.Z*e.Scale.Z
	if y > x {
		x = y
	}
	if z > x {
		x = z
	}
	return x > 0 && b.view.touches(&e.Position, b.radius*math32.Sqrt(x))
}

func (b *batch) free() {
	if b.gs != nil {
		b.gs.DeleteBuffers(b.buffer)
	}
	for _, g := range b.parts {
		g.free()
	}
	b.gs, b.capacity, b.count, b.sorter = nil, 0, 0, depthSorter{}
}
