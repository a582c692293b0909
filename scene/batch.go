package scene

import (
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/internal/gpu"
	"github.com/respawn/respawn/scene/internal/graph"
)

// Among more transparent objects than this, levels are chosen without their history.
const fewSorted = 256

// A batch draws one pool: it has the rows culled into lists, and GL draw those.
type batch struct {
	model    *Model
	rows     cull.Source
	state    func() (sourceState, workers.Runner)
	group    *graph.Group
	shape    graph.Shape
	closed   bool
	features gpu.Features
	reach    math32.Box3 // holds the model at rest and in the clips that it has played, in the asset's space

	detail     float32
	showLevels bool
	shadowMap  *gpu.ShadowMap // that it receives; nil for none
	casts      bool

	environment         *gpu.Environment
	environmentStrength float32

	culler          cull.Culler
	picture, shadow pass
	single          pass        // of one object that is drawn by itself
	gathered        sourceState // of the rows that the shadows left for the picture; zero for none
	culled, warm    bool        // the picture: in this pass of a renderer, and ever
	uniform         gls.Uniform

	growth float32 // the most by which an effect scales an object
	deferred
}

// A sourceState changes when a pool's methods change its rows.
type sourceState struct {
	live, slots, edits int
	now                time.Duration
}

// A pass is a batch as one camera sees it.
type pass struct {
	view      cull.View
	placement gpu.Placement
	instances gpu.Instances
	lists     []cull.List
	height    float32 // of its picture, in pixels
	seen      int
	work      gpu.Work
}

func (b *batch) init(m *Model, rows cull.Source, state func() (sourceState, workers.Runner), group *graph.Group) {
	b.model, b.rows, b.state, b.group, b.detail = m, rows, state, group, DefaultDetail
	b.reach, b.growth = m.asset.box, 1
	b.environment, b.environmentStrength = &m.asset.cache.studio, 1
	b.shape = graph.Shape{
		Defines: gls.ShaderDefines{}, Faces: m.asset.faces, Box: m.Bounds(), Fit: m.fit(),
		Begin: b.begin, DrawBatch: b.drawBatch, DrawMesh: b.drawMesh, DrawTransparent: b.drawTransparent,
		Retain: m.asset.retain, Release: m.asset.release,
	}
	b.shape.Materials, b.shape.Opaque, b.shape.Transparent = m.asset.drawn.Materials()
	b.programs = make([]*gls.Program, len(b.shape.Materials))
	for _, p := range []*pass{&b.picture, &b.shadow, &b.single} {
		p.placement.SetFit(&b.shape.Fit)
	}
	b.uniform.Init("Placement")
	m.asset.retain()
}

func (b *batch) close() {
	b.closed = true
	b.receive(nil)
	b.picture.instances.Free()
	b.shadow.instances.Free()
	b.sorted.Free()
	b.transparency.Leave()
	b.transparency = nil
	b.culler, b.picture.lists, b.shadow.lists = cull.Culler{}, nil, nil
	b.model.asset.release()
}

func (b *batch) receive(shadows *gpu.ShadowMap) {
	if b.shadowMap, b.casts = shadows, false; shadows != nil {
		b.shape.Defines.Set(gpu.Shadowed, "")
	} else {
		b.shape.Defines.Unset(gpu.Shadowed)
	}
}

// use adds to the features of the batch's shaders.
func (b *batch) use(more gpu.Features) {
	f := gpu.Features{Posed: b.features.Posed || more.Posed, Fading: b.features.Fading || more.Fading}
	if f == b.features {
		return
	}
	b.features, b.warm = f, false
	f.Define(b.shape.Defines)
	b.picture.placement.Features, b.shadow.placement.Features, b.single.placement.Features = f, f, f
	if b.defers() {
		b.group.DrawTransparent()
	}
}

// widen has culling allow for a model that may be anywhere in bounds.
func (b *batch) widen(bounds math32.Box3) {
	box := b.model.fitted(*b.reach.Union(&bounds))
	if b.model.asset.sprite().Frames() > 0 || b.growth > 1 {
		r := b.growth * radius(box)
		box = *new(math32.Box3).ExpandByScalar(r)
	}
	b.shape.SetReach(box)
}

// A viewpoint takes the space of the rows to a picture of so many pixels.
type viewpoint struct {
	modelView, projection *math32.Matrix4
	width, height, detail float32
}

func (b *batch) aim(p *pass, c viewpoint) {
	var toClip math32.Matrix4
	m := b.model.cullModel(b.reach)
	if m.Fading = b.features.Fading; p != &b.picture {
		m.Transparent, m.Fading = 0, false // it needs no order
	}
	p.view.Set(m, toClip.MultiplyMatrices(c.projection, c.modelView), c.width, c.height, c.detail)
	p.placement.Set(c.modelView, c.projection)
	p.height = c.height
}

// cull puts the objects that a camera sees in the buffer of a pass. The picture uses the rows that
// were gathered for the shadows, unless the pool has changed since.
func (b *batch) cull(p *pass, c viewpoint) {
	state, threads := b.state()
	asset := b.model.asset
	b.culler.Reserve(cull.Options{Slots: state.slots, Levels: asset.levels.Len(), Holds: b.defers(), Extras: b.features.Extras(), Keep: b.casts})
	rows := b.rows
	if p == &b.picture && b.casts && b.gathered == state {
		rows = nil
	}
	b.gathered, p.lists = sourceState{}, nil
	// A shadow map does not move. Among many sorted objects, a history would mix two levels and so
	// multiply the draw calls.
	p.view.Steady = p == &b.shadow || asset.transparent != 0 && state.live > fewSorted
	b.aim(p, c)
	if state.live == 0 {
		return
	}
	if !p.instances.Fill(state.live, state.slots, b.features, func(out cull.Objects) {
		p.lists = b.culler.Run(rows, &p.view, threads, out)
		p.seen = b.culler.Seen()
	}) {
		p.lists = nil
	} else if p == &b.shadow {
		b.gathered = state
	}
}

// begin is true once for an empty pool too, so that its first spawn does not wait for the shader
// to be built and the model to be uploaded.
func (b *batch) begin() bool {
	b.culled, b.picture.lists, b.picture.seen, b.picture.work = false, nil, 0, gpu.Work{}
	if b.transparency != nil {
		b.transparency.Value.clear() // in case the last pass ended early
	}
	return !b.closed && (b.group.Instanced() && b.shape.Len() > 0 || !b.warm)
}

func (b *batch) viewpoint(gs *gls.GLS, info *core.RenderInfo, modelView *math32.Matrix4) viewpoint {
	_, _, width, height := gs.GetViewport() // asking GL would wait for a threaded driver
	c := viewpoint{modelView, &info.ProjMatrix, float32(width), float32(height), b.detail}
	if width == 0 {
		c.width, c.height = b.model.asset.drawn.Viewport()
	}
	return c
}

// setUp gives the bound program, that of a material, all but the objects to draw.
func (b *batch) setUp(gs *gls.GLS, info *core.RenderInfo, p *pass, material int) {
	drawn := b.model.asset.drawn
	drawn.Surround(gs, material, b.environment, b.environmentStrength, info, p.height)
	if b.shadowMap != nil {
		b.shadowMap.Receive(gs, info, p.height)
	}
	p.placement.ShowLevels = b.showLevels
	drawn.Begin(gs, &p.placement, b.uniform.Location(gs))
}

// drawBatch draws an opaque material. It leaves a transparent one, and objects that are faded, for later.
func (b *batch) drawBatch(gs *gls.GLS, info *core.RenderInfo, modelView *math32.Matrix4, material int) int {
	p, drawn := &b.picture, b.model.asset.drawn
	if !b.culled && b.group.Instanced() {
		if b.cull(p, b.viewpoint(gs, info, modelView)); b.defers() {
			b.enqueue()
		}
	}
	b.culled, b.warm, b.programs[material] = true, true, *graph.BoundProgram(gs)
	b.setUp(gs, info, p, material)
	defer drawn.End(gs, material)
	if b.defers() {
		drawn.Prepare(gs, material, &p.placement, &b.sorted)
	}
	if b.isTransparent(material) {
		drawn.Prepare(gs, material, &p.placement, &p.instances)
		return 0
	}
	return b.count(b.drawLists(gs, p, material))
}

func (b *batch) isTransparent(material int) bool {
	return b.shape.Materials[material].GetMaterial().Transparent()
}

// drawLists draws what a pass has sent directly, but for the transparent parts that are drawn in order.
func (b *batch) drawLists(gs *gls.GLS, p *pass, material int) (work gpu.Work) {
	drawn := b.model.asset.drawn
	drawn.Prepare(gs, material, &p.placement, &p.instances)
	for _, l := range p.lists {
		if !p.view.Holds(l.Class) || !b.isTransparent(material) {
			work.Add(drawn.Draw(gs, material, &p.placement, &p.instances, l))
		}
	}
	return work
}

func (b *batch) drawMesh(gs *gls.GLS, info *core.RenderInfo, m *graph.Mesh, material int) int {
	p, drawn, o := &b.single, b.model.asset.drawn, m.Object()
	b.aim(p, b.viewpoint(gs, info, m.ModelViewMatrix()))
	b.setUp(gs, info, p, material)
	defer drawn.End(gs, material)
	return b.count(drawn.DrawOne(gs, material, &p.placement, p.view.Level(&o.Row, m.History), o, true))
}

func (b *batch) count(work gpu.Work) (calls int) {
	b.picture.work.Add(work)
	return work.Calls
}

// cast draws into the shadow map what is drawn of the scene under root. The sun's camera starts
// from the world.
func (b *batch) cast(gs *gls.GLS, root *core.Node, sun viewpoint) (work gpu.Work, err error) {
	var modelView math32.Matrix4
	view, drawn := sun.modelView, b.model.asset.drawn
	sun.modelView, sun.detail = &modelView, sun.detail*b.detail
	b.group.Refresh()
	if world, under := graph.World(b.group.GetNode()); under == root {
		p := &b.shadow
		modelView.MultiplyMatrices(view, &world)
		b.cull(p, sun)
		err = b.shadowMap.Cast(gs, drawn, &p.placement, func(material int) {
			work.Add(b.drawLists(gs, p, material))
		})
	}
	b.group.Away(func(m *graph.Member) {
		if world, under := m.World(); under == root && err == nil {
			p, o := &b.single, m.Object()
			modelView.MultiplyMatrices(view, &world)
			b.aim(p, sun)
			err = b.shadowMap.Cast(gs, drawn, &p.placement, func(material int) {
				work.Add(drawn.DrawOne(gs, material, &p.placement, p.view.Level(&o.Row, new(uint8)), o, false))
			})
		}
	})
	return work, err
}
