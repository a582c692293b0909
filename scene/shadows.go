package scene

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"
)

var (
	//go:embed shaders/shadow.vert
	shadowVertex string
	//go:embed shaders/shadow.frag
	shadowFragment string
)

const shadowUnit = 2 // the texture unit after a surface's own

// Drawable is a [NodePool] or an [EntityPool].
type Drawable interface {
	core.INode
	// Model returns the model that the pool copies.
	Model() *Model
	// SetInstancing chooses between drawing as one batch and object by object.
	SetInstancing(on bool)
	// SetThreads sets how many cores share the work on a large pool.
	SetThreads(n int)
	// Remember and SetBlend draw the pool between two fixed steps.
	Remember()
	SetBlend(t float32)
	asCrowd() *crowd
}

// Shadows are those that pools cast on each other under one directional light. A shadowed point
// keeps only its ambient light. Transparent parts cast none.
type Shadows struct {
	// Centre and Radius are the sphere of the world in which there are shadows.
	Centre math32.Vector3
	Radius float32

	sun   *light.Directional
	side  int32
	pools []*crowd
	calls int

	gs                   *gls.GLS // nil until the first Render
	texture, framebuffer uint32
	solid, masked        *gls.Program
	saved                struct {
		program, framebuffer int32
		viewport             [4]int32
	}

	worldToMap, viewToMap       math32.Matrix4
	uniMatrix, uniTexel, uniMap gls.Uniform
}

// NewShadows returns the shadows of sun within radius of the origin, in a map of side × side texels.
func NewShadows(sun *light.Directional, radius float32, side int) *Shadows {
	s := &Shadows{Radius: radius, sun: sun, side: int32(side)}
	s.uniMatrix.Init("ViewToShadow")
	s.uniTexel.Init("ShadowTexel")
	s.uniMap.Init("ShadowMap")
	return s
}

// Add has a pool cast and receive shadows until it is closed.
func (s *Shadows) Add(p Drawable) {
	s.AddReceiver(p)
	p.asCrowd().casts = true
}

// AddReceiver has a pool receive shadows and cast none, which is cheaper for a ground.
func (s *Shadows) AddReceiver(p Drawable) {
	c := p.asCrowd()
	c.shadows.remove(c)
	c.shadows, s.pools = s, append(s.pools, c)
	c.meshDefines.Set("SHADOWED", "")
	c.batch.defines.Set("SHADOWED", "")
}

func (s *Shadows) remove(c *crowd) {
	if s != nil {
		s.pools = slices.DeleteFunc(s.pools, func(other *crowd) bool { return other == c })
		c.shadows, c.casts = nil, false
		c.meshDefines.Unset("SHADOWED")
		c.batch.defines.Unset("SHADOWED")
	}
}

// DrawCalls returns the number that the last Render made.
func (s *Shadows) DrawCalls() int { return s.calls }

// Render draws the shadow map. Call it each frame before the scene is drawn, by either renderer.
func (s *Shadows) Render(gs *gls.GLS) error {
	if err := loadGL(); err != nil {
		return err
	}
	// g3n's renderer takes it that the program it bound last is still bound.
	gl.GetIntegerv(gl.CURRENT_PROGRAM, &s.saved.program)
	gl.GetIntegerv(gl.DRAW_FRAMEBUFFER_BINDING, &s.saved.framebuffer)
	gl.GetIntegerv(gl.VIEWPORT, &s.saved.viewport[0])
	defer func() {
		gl.UseProgram(uint32(s.saved.program))
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, uint32(s.saved.framebuffer))
		v := s.saved.viewport
		gl.Viewport(v[0], v[1], v[2], v[3])
	}()
	if s.gs == nil {
		if err := s.create(gs); err != nil {
			return err
		}
	}
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, s.framebuffer)
	gl.Viewport(0, 0, s.side, s.side)
	gs.Enable(gls.DEPTH_TEST)
	gs.DepthFunc(gls.LEQUAL)
	gs.DepthMask(true)
	gs.FrontFace(gls.CCW)
	gs.PolygonMode(gls.FRONT_AND_BACK, gls.FILL)
	gs.PolygonOffset(1, 1)
	gs.Clear(gls.DEPTH_BUFFER_BIT)

	view, projection := s.aim()
	s.calls = 0
	for _, c := range s.pools {
		if world, visible := worldMatrix(c.GetINode()); visible && c.casts {
			c.batch.fill(gs, world.MultiplyMatrices(&view, &world), &projection)
			s.cast(&c.batch)
		}
	}
	return nil
}

// aim points an orthographic camera from the sun at the sphere.
func (s *Shadows) aim() (view, projection math32.Matrix4) {
	var toSun math32.Vector3
	s.sun.WorldPosition(&toSun)
	up := math32.Vector3{Y: 1}
	if toSun.X == 0 && toSun.Z == 0 {
		up = math32.Vector3{Z: 1}
	}
	var shift math32.Matrix4
	view.Identity().LookAt(&toSun, &math32.Vector3{}, &up).Transpose()
	view.Multiply(shift.MakeTranslation(-s.Centre.X, -s.Centre.Y, -s.Centre.Z))
	r := s.Radius
	projection.MakeOrthographic(-r, r, r, -r, -4*r, 2*r) // deeper towards the sun, for casters above the sphere
	clipToMap := math32.Matrix4{0: .5, 5: .5, 10: .5, 12: .5, 13: .5, 14: .5, 15: 1}
	s.worldToMap.MultiplyMatrices(&clipToMap, &projection).Multiply(&view)
	return view, projection
}

// worldMatrix does not rely on the last frame's matrices, as the shadows come first in this one.
func worldMatrix(n core.INode) (world math32.Matrix4, visible bool) {
	world.Identity()
	for ; n != nil; n = n.Parent() {
		if !n.Visible() {
			return world, false
		}
		n.GetNode().UpdateMatrix()
		local := n.GetNode().Matrix()
		world.MultiplyMatrices(&local, &world)
	}
	return world, true
}

func (s *Shadows) cast(b *batch) {
	for _, g := range b.parts {
		p := g.part
		if b.count == 0 || p.surface.Transparent() {
			continue
		}
		program := s.solid
		if cutout := &p.surface.textures[0]; p.surface.masked && cutout.image != nil {
			program = s.masked
			gl.UseProgram(program.Handle())
			cutout.bind(s.gs, 0)
			gl.Uniform1f(program.GetUniformLocation("Cutoff"), p.surface.values.cutoff/p.surface.values.color.A)
		} else {
			gl.UseProgram(program.Handle())
		}
		if p.surface.Side() == material.SideDouble {
			s.gs.Disable(gls.CULL_FACE)
		} else {
			s.gs.Enable(gls.CULL_FACE)
		}
		g.draw(program.GetUniformLocation("Origin"), program.GetUniformLocation("MVP"), program.GetUniformLocation("Fit"))
		s.calls++
	}
}

func (s *Shadows) create(gs *gls.GLS) (err error) {
	build := func(defines string) *gls.Program {
		header := "#version 330 core\n#define INSTANCED\n" + defines
		program := gs.NewProgram()
		program.AddShader(gls.VERTEX_SHADER, header+placeSource+shadowVertex)
		program.AddShader(gls.FRAGMENT_SHADER, header+shadowFragment)
		if err = errors.Join(err, program.Build()); err == nil {
			// g3n never deletes a program's shaders. Marked now, they go with the program.
			var stages [2]uint32
			gl.GetAttachedShaders(program.Handle(), 2, nil, &stages[0])
			gs.DeleteShader(stages[0])
			gs.DeleteShader(stages[1])
		}
		return program
	}
	if s.solid, s.masked = build(""), build("#define MASKED\n"); err != nil {
		return err
	}
	s.gs, s.texture = gs, gs.GenTexture()
	gs.ActiveTexture(gl.TEXTURE0 + shadowUnit)
	gl.BindTexture(gl.TEXTURE_2D, s.texture)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT16, s.side, s.side, 0, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT, nil)
	for name, value := range map[uint32]int32{
		gl.TEXTURE_MIN_FILTER: gl.LINEAR, gl.TEXTURE_MAG_FILTER: gl.LINEAR,
		gl.TEXTURE_WRAP_S: gl.CLAMP_TO_BORDER, gl.TEXTURE_WRAP_T: gl.CLAMP_TO_BORDER,
		gl.TEXTURE_COMPARE_MODE: gl.COMPARE_REF_TO_TEXTURE,
	} {
		gl.TexParameteri(gl.TEXTURE_2D, name, value)
	}
	lit := [4]float32{1, 1, 1, 1}
	gl.TexParameterfv(gl.TEXTURE_2D, gl.TEXTURE_BORDER_COLOR, &lit[0])

	gl.GenFramebuffers(1, &s.framebuffer)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, s.framebuffer)
	gl.FramebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, s.texture, 0)
	gl.DrawBuffer(gl.NONE)
	if gl.CheckFramebufferStatus(gl.DRAW_FRAMEBUFFER) != gl.FRAMEBUFFER_COMPLETE {
		s.Close()
		return fmt.Errorf("scene: GL cannot make a shadow map of side %d; try 1024 or 2048", s.side)
	}
	return nil
}

// receive gives the bound program the shadow map. s may be nil.
func (s *Shadows) receive(gs *gls.GLS, frame *core.RenderInfo) {
	if s == nil {
		return
	}
	var viewToWorld math32.Matrix4
	_ = viewToWorld.GetInverse(&frame.ViewMatrix) // a camera's matrix always has one
	s.viewToMap.MultiplyMatrices(&s.worldToMap, &viewToWorld)
	gs.UniformMatrix4fv(s.uniMatrix.Location(gs), 1, false, &s.viewToMap[0])
	gs.Uniform1f(s.uniTexel.Location(gs), 2*s.Radius/float32(s.side))
	gs.Uniform1i(s.uniMap.Location(gs), shadowUnit)
	gs.ActiveTexture(gl.TEXTURE0 + shadowUnit)
	gl.BindTexture(gl.TEXTURE_2D, s.texture)
}

// Close frees the GL objects, and leaves the pools without shadows.
func (s *Shadows) Close() {
	for len(s.pools) > 0 {
		s.remove(s.pools[0])
	}
	if s.gs == nil {
		return
	}
	s.gs.DeleteTextures(s.texture)
	s.gs.DeleteProgram(s.solid.Handle())
	s.gs.DeleteProgram(s.masked.Handle())
	gl.DeleteFramebuffers(1, &s.framebuffer)
	s.gs, s.texture = nil, 0
}
