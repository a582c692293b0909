package graph

import (
	"slices"
	"unsafe"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/internal/cull"
)

// Shape is the model of a pool, as g3n has to know it, and the way to draw it.
type Shape struct {
	// Materials are the model's. Opaque and Transparent are the same ones as if they were all so: a batch is
	// set up among the opaque graphics, and a mesh that is faded is drawn among the transparent ones.
	Materials, Opaque, Transparent []material.IMaterial
	Defines                        gls.ShaderDefines
	Box                            math32.Box3
	Faces                          []Faces
	Fit                            math32.Matrix4 // takes Faces to the space of Box

	// Begin is called once in each pass of a renderer that meets the pool, and reports whether to draw the batch.
	Begin func() bool
	// DrawBatch and DrawMesh draw with one material, which is set up, and return their draw calls.
	DrawBatch func(gs *gls.GLS, info *core.RenderInfo, modelView *math32.Matrix4, material int) int
	DrawMesh  func(gs *gls.GLS, info *core.RenderInfo, m *Mesh, material int) int
	// DrawTransparent is called among the transparent graphics, once [Group.DrawTransparent] has asked for it.
	DrawTransparent func(gs *gls.GLS, info *core.RenderInfo) int
	// Len returns the number of live objects, and Object says how to draw one.
	Len    func() int
	Object func(slot int) cull.Object
	// Retain and Release keep the model for as long as a clone shows it.
	Retain, Release func()

	bounds cpuGeometry
}

// SetReach sets the box by which g3n culls a mesh, which is Box at first.
func (s *Shape) SetReach(box math32.Box3) { s.bounds = noVertices(box) }

// Faces are triangles for g3n's raycaster.
type Faces struct {
	geometry geometry.IGeometry
	material material.IMaterial
}

// NewFaces shares the memory of its arguments.
func NewFaces(positions []math32.Vector3, indices []uint32, doubleSided bool) Faces {
	g, m := geometryOf(positions), lasting{material.NewMaterial()}
	g.SetIndices(indices)
	if doubleSided {
		m.SetSide(material.SideDouble)
	}
	return Faces{g, m}
}

// lasting is a material that outlasts the graphics that share it.
type lasting struct{ *material.Material }

func (lasting) Dispose() {}

// cpuGeometry is never uploaded, and outlasts the graphics that share it.
type cpuGeometry struct{ *geometry.Geometry }

func (cpuGeometry) RenderSetup(*gls.GLS) {}
func (cpuGeometry) Dispose()             {}

func geometryOf(positions []math32.Vector3) cpuGeometry {
	g := geometry.NewGeometry()
	g.AddVBO(gls.NewVBO(unsafe.Slice(&positions[0].X, 3*len(positions))).AddAttrib(gls.VertexPosition))
	return cpuGeometry{g}
}

// noVertices has a bounding box, by which g3n culls, and makes the draw that g3n adds an empty one.
func noVertices(box math32.Box3) cpuGeometry {
	g := geometryOf([]math32.Vector3{box.Min, box.Max})
	g.BoundingBox() // which it keeps
	g.VBOs()[0].SetBuffer(nil)
	return g
}

// A drawer is a graphic that makes its own draw calls.
type drawer interface {
	graphic.IGraphic
	draw(gs *gls.GLS, info *core.RenderInfo, material int) (calls int)
}

// A materialDraw is given a program, the lights and one material by either renderer, and then draws.
type materialDraw struct {
	drawer
	material int
}

func (d *materialDraw) RenderSetup(gs *gls.GLS, info *core.RenderInfo) {
	glStats.of(gs).Drawcalls += uint64(d.draw(gs, info, d.material) - 1) // g3n counts its empty one
}

// initGraphic returns one more draw than there are materials, and leaves adding them to its caller.
func (s *Shape) initGraphic(self drawer, g *graphic.Graphic) []materialDraw {
	if s.bounds.Geometry == nil {
		s.SetReach(s.Box)
	}
	g.Init(self, &s.bounds, gls.TRIANGLES)
	g.ShaderDefines = s.Defines
	draws := make([]materialDraw, len(s.Materials)+1)
	for k := range draws {
		draws[k] = materialDraw{self, k}
	}
	return draws
}

func setMaterials(g *graphic.Graphic, draws []materialDraw, materials []material.IMaterial) {
	g.ClearMaterials()
	for k, m := range materials {
		g.AddMaterial(&draws[k], m, 0, 0)
	}
}

// Mesh draws one object by itself.
type Mesh struct {
	graphic.Graphic
	History *uint8 // of its level of detail

	object  cull.Object
	draws   []materialDraw
	history uint8
	shape   *Shape
	faces   []graphic.Mesh // the raycaster takes no other type. It finds them, and a renderer does not
}

// NewMesh returns a mesh of the shape.
func (s *Shape) NewMesh() *Mesh {
	m := &Mesh{shape: s, faces: make([]graphic.Mesh, len(s.Faces))}
	m.History = &m.history
	m.draws = s.initGraphic(m, &m.Graphic)
	setMaterials(&m.Graphic, m.draws, s.Materials)
	for k, f := range s.Faces {
		m.faces[k].Init(f.geometry, f.material)
		open(&m.faces[k].Node).matrix = s.Fit
	}
	m.attachFaces(m)
	return m
}

// Object returns what SetObject was given.
func (m *Mesh) Object() cull.Object { return m.object }

// SetObject says how to draw the mesh.
func (m *Mesh) SetObject(o cull.Object) {
	switch was, is := m.object.Transparency > 0, o.Transparency > 0; {
	case is && !was:
		setMaterials(&m.Graphic, m.draws, m.shape.Transparent)
	case was && !is:
		setMaterials(&m.Graphic, m.draws, m.shape.Materials)
	}
	m.object = o
}

// attachFaces has a hit on the mesh name owner as its parent.
func (m *Mesh) attachFaces(owner core.INode) {
	n := open(&m.Node)
	if len(n.children) == len(m.faces) && open(&m.faces[0].Node).parent == owner {
		return
	}
	n.orphanChildren()
	for k := range m.faces {
		n.children, open(&m.faces[k].Node).parent = append(n.children, &m.faces[k]), owner
	}
}

func (m *Mesh) reset() {
	n := open(&m.Node)
	n.reset()
	n.visible, n.matrix, m.history = true, identity, 0
	m.SetRenderable(true)
}

// UpdateMatrixWorld also places the faces, wherever their parent is.
func (m *Mesh) UpdateMatrixWorld() {
	n := open(&m.Node)
	n.updateSelf()
	for k := range m.faces {
		open(&m.faces[k].Node).matrixWorld.MultiplyMatrices(&n.matrixWorld, &m.shape.Fit)
	}
}

// Children returns none.
func (*Mesh) Children() []core.INode { return nil }

// RenderSetup does nothing: each material has its own.
func (*Mesh) RenderSetup(*gls.GLS, *core.RenderInfo) {}

// Clone returns another mesh of the shape.
func (m *Mesh) Clone() core.INode {
	clone := m.shape.NewMesh()
	open(&clone.Node).copyValues(open(&m.Node))
	clone.SetObject(m.object)
	return clone
}

func (m *Mesh) draw(gs *gls.GLS, info *core.RenderInfo, material int) int {
	return m.shape.DrawMesh(gs, info, m, material)
}

// Anchor is the child by which a group takes part in a frame. It draws the batch, and stands for the
// members that g3n's list leaves out.
type Anchor struct {
	graphic.Graphic
	group  *Group
	draws  []materialDraw
	meshes []core.INode
}

func (a *Anchor) init(g *Group) {
	if a.group = g; g.shape == nil {
		a.Init(a, noVertices(math32.Box3{}), gls.TRIANGLES)
	} else {
		a.draws = g.shape.initGraphic(a, &a.Graphic)
		setMaterials(&a.Graphic, a.draws, g.shape.Opaque)
	}
}

// DrawTransparent has each frame from now on call the shape's DrawTransparent.
func (g *Group) DrawTransparent() {
	if a, last := &g.anchor, len(g.shape.Materials); len(a.Materials()) == last {
		a.AddMaterial(&a.draws[last], g.shape.Transparent[0], 0, 0) // any would do, and this one's shader is built
	}
}

func (a *Anchor) atHome() bool { return open(&a.Node).parent == a.group.INode }

// SetMeshes gives the anchor children, for objects that have no node of their own.
func (g *Group) SetMeshes(meshes []*Mesh) {
	a := &g.anchor
	n := open(&a.Node)
	clear(a.meshes)
	a.meshes = a.meshes[:0]
	for _, m := range meshes {
		a.meshes, open(&m.Node).parent = append(a.meshes, m), a
		m.attachFaces(m)
	}
	if meshes == nil {
		a.meshes = nil
	}
	n.children = slices.Clip(a.meshes)
}

// Renderable is a renderer's first call to a graphic once all matrices are updated, and nothing
// else in g3n makes it. So it is where a pass begins.
func (a *Anchor) Renderable() bool {
	a.group.beginFrame()
	return a.group.shape != nil && a.group.shape.Begin()
}

// Children returns the meshes, or the group's [End] when that has something to do.
func (a *Anchor) Children() []core.INode {
	if f := &a.group.frame; f.changed() {
		f.end.alone[0] = &f.end
		return f.end.alone[:]
	}
	return open(&a.Node).children
}

// UpdateMatrixWorld keeps the anchor where the group is.
func (a *Anchor) UpdateMatrixWorld() {
	n := open(&a.Node)
	n.matrixWorld, n.position, n.visible = a.group.node.matrixWorld, math32.Vector3{}, true
	for _, c := range n.children {
		c.UpdateMatrixWorld()
	}
}

// Visible is always true: it is the group that can be hidden.
func (*Anchor) Visible() bool { return true }

// Cullable is false, as the objects are culled one by one.
func (*Anchor) Cullable() bool { return false }

// RenderSetup does nothing: each material has its own.
func (*Anchor) RenderSetup(*gls.GLS, *core.RenderInfo) {}

// BoundingBox is the shape's while the group has a member. As everywhere in g3n, it ignores transforms.
func (a *Anchor) BoundingBox() math32.Box3 {
	g, away := a.group, 0
	g.Away(func(*Member) { away++ })
	if g.shape != nil && g.shape.Len() > away {
		return g.shape.Box
	}
	return new(core.Node).BoundingBox()
}

// Clone returns an empty node.
func (*Anchor) Clone() core.INode { return core.NewNode() }

// Dispose tells the listed members that DisposeChildren is disposing of them too.
func (a *Anchor) Dispose() {
	if list := a.group.node.children; len(list) == 0 || list[0] != nil {
		return
	}
	for _, c := range a.group.known {
		if c.member != nil && a.group.pool.Disposed != nil {
			a.group.pool.Disposed(int(c.member.slot))
		}
	}
}

func (a *Anchor) draw(gs *gls.GLS, info *core.RenderInfo, material int) int {
	if material == len(a.group.shape.Materials) {
		return a.group.shape.DrawTransparent(gs, info)
	}
	return a.group.shape.DrawBatch(gs, info, a.ModelViewMatrix(), material)
}
