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
	programs map[programKey]*program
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
	frames int // that Render has begun

	graphics           graph.Graphics
	expected, reserved int // room in the queue for pools that are not full: this frame's, and the most
}

type program struct {
	*gls.Program
	key programKey
	lit int // the frame whose lights it has
}

type programKey struct {
	shader   string
	lights   [graph.LightKinds]int
	textures int
	defines  uint64 // a sum of hashes, which does not depend on the order of a map
}

// NewRenderer returns a renderer for the current GL context.
func NewRenderer(gs *gls.GLS) (*Renderer, error) {
	r := &Renderer{gs: gs, stock: renderer.NewRenderer(gs), programs: map[programKey]*program{}, seed: maphash.MakeSeed(), meshes: graph.NewMeshSetup()}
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
	r.queue, r.expected = r.queue[:0], 0
	r.collect(root)
	if r.expected > r.reserved {
		r.queue, r.reserved = slices.Grow(r.queue, r.expected), r.expected
	}
	slices.SortStableFunc(r.queue, drawOrder)
	clear(r.queue[len(r.queue):cap(r.queue)]) // or it would keep closed pools alive

	r.frames++
	var bound *program
	var last *graphic.GraphicMaterial
	for _, item := range r.queue {
		if !sameShader(item, last) {
			p, err := r.program(r.key(item), item)
			if err != nil {
				return err
			}
			if p != bound {
				bound = p
				r.use(p)
			}
		}
		last = item
		r.meshes.Draw(item, r.gs, &r.frame)
	}
	r.gs.DepthMask(true) // or the next frame's depth is not cleared
	return nil
}

// use binds a program, and gives it the lights once a frame.
func (r *Renderer) use(p *program) {
	if r.gs.UseProgram(p.Program); p.lit == r.frames {
		return
	}
	p.lit = r.frames
	for kind, n := range p.key.lights {
		for i, l := range r.lights[kind][:n] {
			r.lighting.SetUp(l, r.gs, &r.frame, i)
		}
	}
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
		if pool, is := n.(*graph.Anchor); is {
			r.expected += pool.Expected()
		}
		if drawn := r.graphics.Of(node); drawn != nil && drawn.Renderable() {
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

func (r *Renderer) program(key programKey, item *graphic.GraphicMaterial) (*program, error) {
	if p, ok := r.programs[key]; ok {
		return p, nil
	}
	specs := renderer.ShaderSpecs{
		Name: key.shader, MatTexturesMax: key.textures, Defines: gls.ShaderDefines{},
		AmbientLightsMax: key.lights[graph.Ambient], DirLightsMax: key.lights[graph.Directional],
		PointLightsMax: key.lights[graph.Point], SpotLightsMax: key.lights[graph.Spot],
	}
	for _, defines := range definesOf(item) {
		maps.Copy(specs.Defines, defines)
	}
	built, err := r.stock.GenProgram(&specs)
	if err != nil {
		return nil, err
	}
	r.programs[key] = &program{Program: built, key: key}
	return r.programs[key], nil
}
