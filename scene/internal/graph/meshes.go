package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/math32"
)

// A Finder finds the meshes and the pools in trees of the user's nodes, where the next frame will draw them.
type Finder struct {
	// Stops reports whether to leave out a descendant and all below it.
	Stops func(*core.Node) bool
	// Mesh is called for each of g3n's graphics that is made of triangles, and Pool for each pool of a model.
	Mesh func(g *graphic.Graphic, world math32.Matrix4)
	Pool func(core.INode)

	graphics Graphics
}

// Find visits what is visible of a tree, if that is in the scene under root.
func (f *Finder) Find(tree core.INode, root *core.Node) {
	if world, under := World(tree.GetNode()); under == root && root != nil {
		f.visit(tree, world, root)
	}
}

func (f *Finder) visit(inode core.INode, world math32.Matrix4, root *core.Node) {
	n := open(inode.GetNode())
	if g := f.graphics.Of(inode); g != nil && isSolid(g) {
		f.Mesh(g.GetGraphic(), world)
	}
	children := n.children
	if g := n.group(); g != nil {
		f.visitMembers(g, world, root)
		children = g.others
	}
	for _, child := range children {
		if c := open(child.GetNode()); c.visible && !f.Stops(c.core()) {
			local := c.local()
			f.visit(child, *local.MultiplyMatrices(&world, &local), root)
		}
	}
}

func (f *Finder) visitMembers(g *Group, world math32.Matrix4, root *core.Node) {
	if g.Refresh(); g.shape != nil {
		f.Pool(g.INode)
	}
	for _, sample := range g.frame.lights.samples {
		f.visit(sample, sample.GetNode().MatrixWorld(), root)
	}
	for _, w := range g.watched {
		switch {
		case !w.node.visible || f.Stops(w.node.core()):
		case !w.away:
			local := w.drawnMatrix()
			f.visit(w.node.inode, *local.MultiplyMatrices(&world, &local), root)
		default:
			if elsewhere, under := w.World(); under == root {
				f.visit(w.node.inode, elsewhere, root)
			}
		}
	}
}

// isSolid reports whether g3n draws a graphic as triangles that stand in the world.
func isSolid(g graphic.IGraphic) bool {
	switch g.(type) {
	case *Mesh, *Anchor, *graphic.Sprite, *graphic.Skybox:
		return false
	}
	mode := *graphicMode.of(g.GetGraphic())
	return g.Renderable() && (mode == gls.TRIANGLES || mode == gls.TRIANGLE_STRIP || mode == gls.TRIANGLE_FAN)
}

// DrawGeometry makes the draw call of one material of a graphic, with whatever program is bound.
// It returns the number of triangles.
func DrawGeometry(gs *gls.GLS, g *graphic.Graphic, item *graphic.GraphicMaterial) int {
	shape, mode, start, count := g.GetGeometry(), *graphicMode.of(g), *materialStart.of(item), *materialCount.of(item)
	shape.RenderSetup(gs)
	if indices := len(shape.Indices()); indices > 0 {
		count = cmp.Or(count, indices)
		gs.DrawElements(mode, int32(count), gls.UNSIGNED_INT, 4*uint32(start))
	} else {
		count = cmp.Or(count, shape.Items())
		gs.DrawArrays(mode, int32(start), int32(count))
	}
	if mode == gls.TRIANGLES {
		return count / 3
	}
	return max(0, count-2)
}

// Extension adds a shader define and its uniforms to materials of the user's graphics. It changes
// neither the material nor the geometry, which others may share, and a clone does not inherit it.
type Extension struct {
	define   string
	setUp    func(*gls.GLS, *core.RenderInfo)
	defines  geometry.Geometry // for all whose geometry has no defines
	extended []extended
}

// An extended stands between a material and its graphic. Renderers ask it for the geometry only to
// read its defines.
type extended struct {
	graphic.IGraphic
	by           *Extension
	of           *graphic.Graphic
	defines, own *geometry.Geometry
}

func (e *extended) GetGeometry() *geometry.Geometry { return e.defines }

func (e *extended) RenderSetup(gs *gls.GLS, info *core.RenderInfo) {
	e.IGraphic.RenderSetup(gs, info)
	e.by.setUp(gs, info)
}

// NewExtension returns one that calls setUp before each draw.
func NewExtension(define string, setUp func(*gls.GLS, *core.RenderInfo)) *Extension {
	x := &Extension{define: define, setUp: setUp}
	x.defines.ShaderDefines = gls.ShaderDefines{define: ""}
	return x
}

// Apply extends one material of g until Undo.
func (x *Extension) Apply(g *graphic.Graphic, item *graphic.GraphicMaterial) {
	restore(item)
	x.extended = slices.Grow(x.extended, 1)[:len(x.extended)+1]
	e := &x.extended[len(x.extended)-1]
	e.IGraphic, e.by, e.of, e.defines = item.IGraphic(), x, g, &x.defines
	if theirs := g.GetGeometry().ShaderDefines; len(theirs) > 0 {
		if e.own == nil {
			e.own = geometry.NewGeometry()
		}
		clear(e.own.ShaderDefines)
		maps.Copy(e.own.ShaderDefines, theirs)
		e.defines, e.own.ShaderDefines[x.define] = e.own, ""
	}
	*materialGraphic.of(item) = e
}

// Undo leaves all graphics as they were.
func (x *Extension) Undo() {
	for _, e := range x.extended {
		for all, k := e.of.Materials(), 0; k < len(all); k++ { // which the user may have changed since
			restore(&all[k])
		}
	}
	for k := range x.extended {
		x.extended[k] = extended{own: x.extended[k].own}
	}
	x.extended = x.extended[:0]
}

func restore(item *graphic.GraphicMaterial) {
	drawn := materialGraphic.of(item)
	if m, is := (*drawn).(*mirrored); is { // left by a pass that failed
		drawn = &m.IGraphic
	}
	if e, is := (*drawn).(*extended); is {
		*drawn = e.IGraphic
	}
}
