package scene

import (
	"unsafe"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"
)

const entitySize = int(unsafe.Sizeof(Entity{}))

// A batch sends a crowd's visible objects to GL once a frame, and draws them for each part.
type batch struct {
	crowd   *crowd
	parts   []*batchPart
	defines gls.ShaderDefines
	stale   bool // the buffer does not hold this frame's objects

	gatherer gatherer
	sorter   depthSorter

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
	b.crowd, b.fit = c, c.model.fit()
	b.gatherer.init(c)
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
		b.gs, b.buffer = gs, gs.GenBuffer()
	}
	b.gatherer.reserve()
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
	b.gatherer.view.set(b.mvp.MultiplyMatrices(projection, modelView))
	b.origin.SetFromMatrixPosition(&viewModel)
	b.modelView = *modelView
	b.modelView[12], b.modelView[13], b.modelView[14] = 0, 0, 0
	b.mvp.MultiplyMatrices(projection, &b.modelView)
	b.normal.SetFromMatrix4(&viewModel).Transpose()

	gl.BindBuffer(gl.ARRAY_BUFFER, b.buffer)
	if live > b.capacity || live < b.capacity/8 {
		b.capacity = min(live+live/4, b.crowd.members.Stats().Slots)
		gl.BufferData(gl.ARRAY_BUFFER, b.capacity*entitySize, nil, gl.STREAM_DRAW)
	}
	// Invalidating lets the driver hand out fresh memory while the GPU still reads the last frame's.
	memory := gl.MapBufferRange(gl.ARRAY_BUFFER, 0, live*entitySize, gl.MAP_WRITE_BIT|gl.MAP_INVALIDATE_BUFFER_BIT)
	if memory == nil {
		return
	}
	mapped := unsafe.Slice((*Entity)(memory), live)
	if blended {
		staged := b.sorter.staged[:live] // mapped memory is too slow to read back
		b.count = b.gatherer.into(staged)
		b.sorter.farToNear(mapped, staged[:b.count], modelView)
	} else {
		b.count = b.gatherer.into(mapped)
	}
	if !gl.UnmapBuffer(gl.ARRAY_BUFFER) {
		b.count = 0
	}
}

func (b *batch) free() {
	if b.gs != nil {
		b.gs.DeleteBuffers(b.buffer)
	}
	for _, g := range b.parts {
		g.free()
	}
	b.gs, b.capacity, b.count, b.sorter, b.gatherer.wave = nil, 0, 0, depthSorter{}, nil
}
