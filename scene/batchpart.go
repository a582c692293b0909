package scene

import (
	"unsafe"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/go-gl/gl/v3.3-core/gl"
)

// A batchPart draws one part of every object in a batch. As a g3n graphic it is given a program,
// the lights and its material by either renderer, and then draws in RenderSetup.
type batchPart struct {
	graphic.Graphic
	batch *batch
	part  *part
	vao   uint32 // the part's vertices and the batch's objects; 0 until the first draw
}

// noVertices makes the draw that g3n adds after RenderSetup an empty one.
type noVertices struct{ *geometry.Geometry }

func (noVertices) RenderSetup(*gls.GLS) {}

func newBatchPart(b *batch, p *part) *batchPart {
	g := &batchPart{batch: b, part: p}
	g.Init(g, noVertices{geometry.NewGeometry()}, gls.TRIANGLES)
	g.AddMaterial(g, p.surface, 0, 0)
	g.SetCullable(false)
	g.ShaderDefines = b.defines
	return g
}

// Renderable is true once for an empty pool too, so that its first spawn does not wait for the
// shader to be built and the model to be uploaded.
func (g *batchPart) Renderable() bool {
	c := g.batch.crowd
	return c.instanced && !c.closed && (c.members.Len() > 0 || g.vao == 0)
}

func (g *batchPart) RenderSetup(gs *gls.GLS, frame *core.RenderInfo) {
	b := g.batch
	if b.stale {
		b.stale = false
		b.fill(gs, g.ModelViewMatrix(), &frame.ProjMatrix)
	}
	gs.UniformMatrix4fv(b.uniModelView.Location(gs), 1, false, &b.modelView[0])
	gs.UniformMatrix3fv(b.uniNormal.Location(gs), 1, false, &b.normal[0])
	b.crowd.shadows.receive(gs, frame)
	g.draw(b.uniOrigin.Location(gs), b.uniMVP.Location(gs), b.uniFit.Location(gs))
}

// draw draws what the batch was last filled with, given the bound program's uniforms for placing it.
func (g *batchPart) draw(origin, mvp, fit int32) {
	b := g.batch
	if g.vao == 0 {
		g.vao = g.part.newVAO(b.gs)
		for k, a := range [...]struct {
			floats int32
			offset uintptr
		}{
			{3, unsafe.Offsetof(Pose{}.Position)}, {4, unsafe.Offsetof(Pose{}.Rotation)},
			{3, unsafe.Offsetof(Entity{}.Scale)}, {bytes4, unsafe.Offsetof(Entity{}.Color)},
		} {
			attribute(uint32(attribInstance+k), b.buffer, a.floats, int32(entitySize), a.offset)
			gl.VertexAttribDivisor(uint32(attribInstance+k), 1)
		}
	}
	gl.BindVertexArray(g.vao)
	gl.Uniform3fv(origin, 1, &b.origin.X)
	gl.UniformMatrix4fv(mvp, 1, false, &b.mvp[0])
	gl.UniformMatrix3fv(fit, 1, false, &b.fit[0])
	gl.DrawElementsInstanced(gl.TRIANGLES, int32(len(g.part.cpu.Indices())), gl.UNSIGNED_INT, nil, int32(b.count))
}

func (g *batchPart) free() {
	if g.vao != 0 {
		g.batch.gs.DeleteVertexArrays(g.vao)
		g.vao = 0
	}
}
