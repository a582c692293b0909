package scene

import (
	"cmp"
	"errors"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/gui"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/renderer"

	"github.com/respawn/respawn/internal/glstate"
	"github.com/respawn/respawn/scene/internal/gpu"
	"github.com/respawn/respawn/scene/internal/graph"
)

// Renderer draws a scene as g3n's renderer does, but allocates nothing once its shaders are built.
// It draws pools, lights and g3n's graphics. It does not draw GUI panels, cull single meshes or call
// the Render method of other nodes: for those there is [Renderer.RenderStock].
type Renderer struct {
	gs       *gls.GLS
	stock    *renderer.Renderer
	programs map[programKey]*gls.Program
	seed     maphash.Seed
	meshes   *graph.MeshSetup
	lighting graph.LightSetup

	// A g3n renderer binds a program only when it differs from the one that it bound last. So each
	// frame puts back the one that it found, and the stock renderer is handed its own again.
	found        glstate.Program
	stockProgram *gls.Program

	frame  core.RenderInfo
	lights [graph.LightKinds][]light.ILight
	queue  []*graphic.GraphicMaterial
	ends   []*graph.End
	calls  int

	walk    []visit // the last frame's, in order
	visited int
}

type visit struct {
	node    core.INode
	graphic graphic.IGraphic
}

type programKey struct {
	shader   string
	lights   [graph.LightKinds]int
	textures int
	defines  uint64 // a sum of hashes, which does not depend on the order of a map
}

// NewRenderer returns a renderer for the current GL context.
func NewRenderer(gs *gls.GLS) (*Renderer, error) {
	r := &Renderer{gs: gs, stock: renderer.NewRenderer(gs), programs: map[programKey]*gls.Program{}, seed: maphash.MakeSeed(), meshes: graph.NewMeshSetup()}
	return r, errors.Join(graph.Check(), gpu.Load(), r.stock.AddDefaultShaders())
}

// DrawCalls returns the number that the last frame made.
func (r *Renderer) DrawCalls() int { return r.calls }

// RenderStock draws the scene with g3n's own renderer.
func (r *Renderer) RenderStock(root core.INode, cam camera.ICamera) error {
	defer r.end(r.begin())
	if r.stockProgram != nil {
		r.gs.UseProgram(r.stockProgram)
	}
	found := *graph.BoundProgram(r.gs)
	err := r.stock.Render(root, cam)
	if bound := *graph.BoundProgram(r.gs); bound != found {
		r.stockProgram = bound
	}
	return err
}

func (r *Renderer) begin() (program *gls.Program, calls int) {
	r.found.Save()
	return *graph.BoundProgram(r.gs), graph.DrawCalls(r.gs)
}

func (r *Renderer) end(program *gls.Program, calls int) {
	for _, e := range r.ends {
		e.Render(r.gs)
	}
	clear(r.ends)
	r.ends, r.calls = r.ends[:0], graph.DrawCalls(r.gs)-calls
	*graph.BoundProgram(r.gs) = program
	r.found.Restore()
}

// Render draws the scene: opaque graphics first, then transparent ones from far to near.
func (r *Renderer) Render(root core.INode, cam camera.ICamera) error {
	if r.stock.Stats() != (renderer.Stats{}) { // its lists would keep all that it drew alive
		shaders := r.stock.Shaman
		r.stock = renderer.NewRenderer(r.gs)
		r.stock.Shaman = shaders
	}
	defer r.end(r.begin())
	root.UpdateMatrixWorld()
	cam.ViewMatrix(&r.frame.ViewMatrix)
	cam.ProjMatrix(&r.frame.ProjMatrix)
	for kind := range r.lights {
		r.lights[kind] = r.lights[kind][:0]
	}
	r.queue, r.visited = r.queue[:0], 0
	r.collect(root)
	clear(r.walk[r.visited:])
	r.queue = slices.Grow(r.queue, max(0, r.visited-len(r.queue))) // for pools that are empty now
	slices.SortStableFunc(r.queue, drawOrder)
	clear(r.queue[len(r.queue):cap(r.queue)]) // or it would keep closed pools alive

	var program, lit *gls.Program // lit has this frame's lights
	var key programKey
	var last *graphic.GraphicMaterial
	for _, item := range r.queue {
		if !sameShader(item, last) {
			key = r.key(item)
			var err error
			if program, err = r.program(key, item); err != nil {
				return err
			}
		}
		last = item
		if program != lit {
			lit = program
			r.gs.UseProgram(program)
			for kind, n := range key.lights {
				for i, l := range r.lights[kind][:n] {
					r.lighting.SetUp(l, r.gs, &r.frame, i)
				}
			}
		}
		r.meshes.Draw(item, r.gs, &r.frame)
	}
	r.gs.DepthMask(true) // or the next frame's depth is not cleared
	return nil
}

func (r *Renderer) collect(node core.INode) {
	if !node.Visible() {
		return
	}
	switch n := node.(type) {
	case *light.Ambient:
		r.lights[graph.Ambient] = append(r.lights[graph.Ambient], n)
	case *light.Directional:
		r.lights[graph.Directional] = append(r.lights[graph.Directional], n)
	case *light.Point:
		r.lights[graph.Point] = append(r.lights[graph.Point], n)
	case *light.Spot:
		r.lights[graph.Spot] = append(r.lights[graph.Spot], n)
	case *graph.End:
		r.ends = append(r.ends, n)
	default:
		if drawn := r.asGraphic(node); drawn != nil && drawn.Renderable() {
			g := drawn.GetGraphic()
			g.CalculateMatrices(r.gs, &r.frame)
			for i := range g.Materials() {
				r.queue = append(r.queue, &g.Materials()[i])
			}
		}
	}
	for _, child := range node.Children() {
		r.collect(child)
	}
}

// asGraphic returns nil for a node that is no graphic, or a GUI panel. It reuses the last frame's
// answer, because asserting an interface type allocates at random moments, to fill a runtime cache.
func (r *Renderer) asGraphic(node core.INode) graphic.IGraphic {
	if r.visited == len(r.walk) {
		r.walk = append(r.walk, visit{})
	}
	v := &r.walk[r.visited]
	r.visited++
	if v.node != node {
		*v = visit{node: node}
		if _, panel := node.(gui.IPanel); !panel {
			v.graphic, _ = node.(graphic.IGraphic)
		}
	}
	return v.graphic
}

func drawOrder(a, b *graphic.GraphicMaterial) int {
	ga, gb := a.IGraphic().GetGraphic(), b.IGraphic().GetGraphic()
	switch ta, tb := a.IMaterial().GetMaterial().Transparent(), b.IMaterial().GetMaterial().Transparent(); {
	case ta && tb:
		return cmp.Or(cmp.Compare(ga.RenderOrder(), gb.RenderOrder()), cmp.Compare(ga.ModelViewMatrix()[14], gb.ModelViewMatrix()[14]))
	case ta:
		return 1
	case tb:
		return -1
	}
	return cmp.Compare(gb.RenderOrder(), ga.RenderOrder()) // g3n draws opaque graphics in reverse
}

func definesOf(item *graphic.GraphicMaterial) [3]gls.ShaderDefines {
	g := item.IGraphic()
	return [...]gls.ShaderDefines{item.IMaterial().GetMaterial().ShaderDefines, g.GetGeometry().ShaderDefines, g.GetGraphic().ShaderDefines}
}

// sameShader spares working out the key for each of many pools or meshes of one material.
func sameShader(a, b *graphic.GraphicMaterial) bool {
	if b == nil || a.IMaterial().GetMaterial() != b.IMaterial().GetMaterial() {
		return false
	}
	ours, theirs := definesOf(a), definesOf(b)
	return maps.Equal(ours[1], theirs[1]) && maps.Equal(ours[2], theirs[2])
}

func (r *Renderer) key(item *graphic.GraphicMaterial) programKey {
	m := item.IMaterial().GetMaterial()
	key := programKey{shader: m.Shader(), textures: m.TextureCount()}
	for kind := range key.lights {
		if m.UseLights()&(material.UseLightAmbient<<kind) != 0 {
			key.lights[kind] = len(r.lights[kind])
		}
	}
	for _, defines := range definesOf(item) {
		for name, value := range defines {
			key.defines += maphash.Comparable(r.seed, [2]string{name, value})
		}
	}
	return key
}

func (r *Renderer) program(key programKey, item *graphic.GraphicMaterial) (*gls.Program, error) {
	if program, ok := r.programs[key]; ok {
		return program, nil
	}
	specs := renderer.ShaderSpecs{
		Name: key.shader, MatTexturesMax: key.textures, Defines: gls.ShaderDefines{},
		AmbientLightsMax: key.lights[graph.Ambient], DirLightsMax: key.lights[graph.Directional],
		PointLightsMax: key.lights[graph.Point], SpotLightsMax: key.lights[graph.Spot],
	}
	for _, defines := range definesOf(item) {
		maps.Copy(specs.Defines, defines)
	}
	program, err := r.stock.GenProgram(&specs)
	if err == nil {
		r.programs[key] = program
	}
	return program, err
}
