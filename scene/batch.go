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

// A batch draws one pool: it has the rows culled into lists, and GL draw those.
type batch struct {
	model  *Model
	rows   cull.Source
	state  func() (sourceState, workers.Runner)
	group  *graph.Group
	shape  graph.Shape
	closed bool
	posed  bool        // it has played a clip
	reach  math32.Box3 // holds the model at rest and in those clips, in the asset's space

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
	work      gpu.Work
}

func (b *batch) init(m *Model, rows cull.Source, state func() (sourceState, workers.Runner), group *graph.Group) {
	b.model, b.rows, b.state, b.group, b.detail = m, rows, state, group, DefaultDetail
	b.reach = m.asset.box
	b.environment, b.environmentStrength = &m.asset.cache.studio, 1
	b.shape = graph.Shape{
		Materials: m.asset.drawn.Materials(), Defines: gls.ShaderDefines{}, Faces: m.asset.faces, Box: m.Bounds(), Fit: m.fit(),
		Begin: b.begin, DrawBatch: b.drawBatch, DrawMesh: b.drawMesh, Retain: m.asset.retain, Release: m.asset.release,
	}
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

// pose has the batch drawn by the phases of its objects, which may be anywhere in bounds.
func (b *batch) pose(bounds math32.Box3) {
	b.posed, b.warm = true, b.warm && b.posed
	b.shape.Defines.Set(gpu.Posed, "")
	for _, p := range []*pass{&b.picture, &b.shadow, &b.single} {
		p.placement.Posed = true
	}
	b.reach.Union(&bounds)
	b.shape.SetReach(b.model.fitted(b.reach))
}

// A viewpoint takes the space of the rows to a picture of so many pixels.
type viewpoint struct {
	modelView, projection *math32.Matrix4
	width, height, detail float32
}

func (b *batch) aim(p *pass, c viewpoint) {
	var toClip math32.Matrix4
	m := b.model.cullModel(b.reach)
	if p != &b.picture {
		m.Transparent = 0 // it needs no order
	}
	p.view.Set(m, toClip.MultiplyMatrices(c.projection, c.modelView), c.width, c.height, c.detail)
	p.placement.Set(c.modelView, c.projection)
}

// cull puts the objects that a camera sees in the buffer of a pass. The picture uses the rows that
// were gathered for the shadows, unless the pool has changed since.
func (b *batch) cull(p *pass, c viewpoint) {
	state, threads := b.state()
	asset := b.model.asset
	b.culler.Reserve(cull.Options{Slots: state.slots, Levels: asset.levels.Len(), Sorted: asset.transparent != 0, Posed: b.posed, Keep: b.casts})
	rows := b.rows
	if p == &b.picture && b.casts && b.gathered == state {
		rows = nil
	}
	b.gathered, p.lists = sourceState{}, nil
	// A shadow map does not move. Among many sorted objects, a history would mix two levels and so
	// multiply the draw calls.
	p.view.Steady = p == &b.shadow || asset.transparent != 0 && state.live > cull.FewSorted
	b.aim(p, c)
	if state.live == 0 {
		return
	}
	if !p.instances.Fill(state.live, state.slots, b.posed, func(out cull.Objects) { p.lists = b.culler.Run(rows, &p.view, threads, out) }) {
		p.lists = nil
	} else if p == &b.shadow {
		b.gathered = state
	}
}

// begin is true once for an empty pool too, so that its first spawn does not wait for the shader
// to be built and the model to be uploaded.
func (b *batch) begin() bool {
	b.culled, b.picture.lists, b.picture.work = false, nil, gpu.Work{}
	return !b.closed && (b.group.Instanced() && b.shape.Len() > 0 || !b.warm)
}

func (b *batch) pictureViewpoint(gs *gls.GLS, info *core.RenderInfo, modelView *math32.Matrix4, material int) viewpoint {
	_, _, width, height := gs.GetViewport() // asking GL would wait for a threaded driver
	c := viewpoint{modelView, &info.ProjMatrix, float32(width), float32(height), b.detail}
	if width == 0 {
		c.width, c.height = b.model.asset.drawn.Viewport()
	}
	b.model.asset.drawn.Surround(gs, material, b.environment, b.environmentStrength, info, c.height)
	if b.posed {
		b.model.asset.drawn.Pose(gs)
	}
	if b.shadowMap != nil {
		b.shadowMap.Receive(gs, info, c.height)
	}
	return c
}

func (b *batch) drawBatch(gs *gls.GLS, info *core.RenderInfo, modelView *math32.Matrix4, material int) int {
	p, c := &b.picture, b.pictureViewpoint(gs, info, modelView, material)
	if !b.culled && b.group.Instanced() {
		b.cull(p, c)
	}
	b.culled, b.warm, p.placement.ShowLevels = true, true, b.showLevels
	p.placement.Upload(gs, b.uniform.Location(gs))
	work := b.model.asset.drawn.Draw(gs, material, &p.placement, &p.instances, p.lists)
	p.work.Add(work)
	return work.Calls
}

func (b *batch) drawMesh(gs *gls.GLS, info *core.RenderInfo, m *graph.Mesh, material int) int {
	p := &b.single
	b.aim(p, b.pictureViewpoint(gs, info, m.ModelViewMatrix(), material))
	p.placement.ShowLevels = b.showLevels
	p.placement.Upload(gs, b.uniform.Location(gs))
	work := b.model.asset.drawn.DrawOne(gs, material, &p.placement, p.view.Level(m.History), m.Style)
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
			work.Add(drawn.Draw(gs, material, &p.placement, &p.instances, p.lists))
		})
	}
	b.group.Away(func(m *graph.Member) {
		if world, under := m.World(); under == root && err == nil {
			p := &b.single
			modelView.MultiplyMatrices(view, &world)
			b.aim(p, sun)
			err = b.shadowMap.Cast(gs, drawn, &p.placement, func(material int) {
				work.Add(drawn.DrawOne(gs, material, &p.placement, p.view.Level(new(uint8)), m.Style()))
			})
		}
	})
	return work, err
}
