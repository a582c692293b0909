package gpu

import (
	"fmt"
	"strings"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/internal/glstate"
)

// Shadowed is the shader define of whatever receives a shadow map.
const Shadowed = "SHADOWED"

// ShadowMap is the depth of the scene as a directional light sees it.
type ShadowMap struct {
	sun  *light.Directional
	side int32

	texture, framebuffer uint32 // 0 until the first Begin
	programs             map[casterKey]*caster
	meshProgram          *gls.Program // for the meshes of g3n; nil until one is drawn
	meshToClip           math32.Matrix4
	viewport             [4]int32
	saved                struct {
		program    glstate.Program
		draw, read int32 // framebuffers
		viewport   [4]int32
		scissor    bool
	}

	worldToMap math32.Matrix4
	view       math32.Matrix4 // for which viewToMap holds
	values     struct {       // the uniform of shaders/shadowed.glsl
		viewToMap math32.Matrix4
		toSun     math32.Vector3
		texel     float32 // its width, in the scene's units
		sunColor  math32.Color4

		texelsPerPixel, texelInMap, depthSquash, _ float32
	}
	uniform, sampler gls.Uniform
}

// NewShadowMap returns a map of side × side texels.
func NewShadowMap(sun *light.Directional, side int) *ShadowMap {
	s := &ShadowMap{sun: sun, side: int32(side), programs: map[casterKey]*caster{}}
	s.uniform.Init("Shadow")
	s.sampler.Init("ShadowMap")
	return s
}

// Begin clears the map and has GL draw into it until End, which must follow even after an error.
// worldToClip is the sun's camera, which is width units wide.
func (s *ShadowMap) Begin(gs *gls.GLS, worldToClip *math32.Matrix4, width float32) error {
	s.saved.program.Save()
	gl.GetIntegerv(gl.DRAW_FRAMEBUFFER_BINDING, &s.saved.draw)
	gl.GetIntegerv(gl.READ_FRAMEBUFFER_BINDING, &s.saved.read)
	gl.GetIntegerv(gl.VIEWPORT, &s.saved.viewport[0])
	s.saved.scissor = gl.IsEnabled(gl.SCISSOR_TEST)
	if s.texture == 0 {
		if err := s.create(gs); err != nil {
			return err
		}
	}
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, s.framebuffer)
	gl.Viewport(0, 0, s.side, s.side)
	gl.Disable(gl.SCISSOR_TEST)
	gs.Enable(gls.DEPTH_TEST)
	gs.DepthFunc(gls.LEQUAL)
	gs.DepthMask(true)
	gs.PolygonMode(gls.FRONT_AND_BACK, gls.FILL)
	gs.PolygonOffset(1, 1)
	gs.Clear(gls.DEPTH_BUFFER_BIT)

	clipToMap := math32.Matrix4{0: .5, 5: .5, 10: .5, 12: .5, 13: .5, 14: .5, 15: 1}
	s.worldToMap.MultiplyMatrices(&clipToMap, worldToClip)
	s.view, s.values.texel = math32.Matrix4{}, width/float32(s.side)
	depthwise := math32.Vector3{X: s.worldToMap[2], Y: s.worldToMap[6], Z: s.worldToMap[10]}
	s.values.texelInMap, s.values.depthSquash = 1/float32(s.side), depthwise.LengthSq()*width*width
	return nil
}

// End puts back what Begin and Cast changed behind g3n's back.
func (s *ShadowMap) End() {
	s.saved.program.Restore()
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, uint32(s.saved.draw))
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, uint32(s.saved.read))
	v := s.saved.viewport
	gl.Viewport(v[0], v[1], v[2], v[3])
	if s.saved.scissor {
		gl.Enable(gl.SCISSOR_TEST)
	}
}

func (s *ShadowMap) create(gs *gls.GLS) error {
	var largest int32
	if gl.GetIntegerv(gl.MAX_TEXTURE_SIZE, &largest); s.side < 1 || s.side > largest {
		return fmt.Errorf("scene: a shadow map's side is %d; it must lie between 1 and %d", s.side, largest)
	}
	s.texture = gs.GenTexture()
	s.bind(gs)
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
	gl.BindFramebuffer(gl.FRAMEBUFFER, s.framebuffer)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, s.texture, 0)
	gl.DrawBuffer(gl.NONE)
	gl.ReadBuffer(gl.NONE) // GL 3.3 wants both of a framebuffer with no colour
	if gl.CheckFramebufferStatus(gl.FRAMEBUFFER) != gl.FRAMEBUFFER_COMPLETE {
		s.Free(gs)
		return fmt.Errorf("scene: GL cannot make a shadow map of side %d; try 1024 or 2048", s.side)
	}
	return nil
}

func (s *ShadowMap) bind(gs *gls.GLS) {
	gs.ActiveTexture(gl.TEXTURE0 + uint32(shadowUnit))
	gl.BindTexture(gl.TEXTURE_2D, s.texture)
}

// Cast sets up each material of m that casts a shadow, and calls draw with its index.
func (s *ShadowMap) Cast(gs *gls.GLS, m *Model, placement *Placement, draw func(material int)) error {
	for k, surface := range m.materials {
		if surface.Transparent() {
			continue
		}
		program, err := s.program(gs, casterKey{surface.cutout, placement.Features, placement.Posed && surface.meshes[0].hasMorphs()})
		if err != nil {
			return err
		}
		gl.UseProgram(program.Handle()) // not through gs, which would keep the program for good
		placement.Upload(gs, program.GetUniformLocation("Placement"))
		if placement.Posed {
			m.frames.use(gs, program.pose)
		}
		if surface.cutout.masked {
			surface.upload(gs, program.GetUniformLocation("Surface"))
		}
		if surface.cutout.texture != "" {
			surface.textures[colorUnit].bind(gs, colorUnit) // the unit that a sampler starts with
		}
		if surface.Side() == material.SideDouble {
			gs.Disable(gls.CULL_FACE)
		} else {
			gs.Enable(gls.CULL_FACE)
		}
		draw(k)
	}
	return nil
}

// A caster is a program that draws into the map.
type caster struct {
	*gls.Program
	pose poseLocations
}

type casterKey struct {
	cutout
	Features
	morphs bool
}

func (s *ShadowMap) program(gs *gls.GLS, c casterKey) (*caster, error) {
	if program := s.programs[c]; program != nil {
		return program, nil
	}
	lines := []string{"#version 330 core"}
	for define, on := range map[string]bool{
		"MASKED": c.masked, "VERTEX_COLORS": c.vertices, posedDefine: c.Posed, fadingDefine: c.Fading, morphsDefine: c.morphs,
		"TEXTURED": c.texture != "", "COLOR_MAP " + c.texture: c.texture != "", "SECOND_UVS": strings.Contains(c.texture, "SecondUV"),
	} {
		if on {
			lines = append(lines, "#define "+define)
		}
	}
	header := strings.Join(lines, "\n") + "\n"
	built, err := build(gs, header+vertexSource("albedo.glsl", "shadow.vert"), header+fragmentSource("albedo.glsl", "shadow.frag"))
	if err != nil {
		return nil, err
	}
	program := &caster{Program: built}
	for k, name := range poseUniforms {
		program.pose[k] = gs.GetUniformLocation(program.Handle(), name)
	}
	s.programs[c] = program
	return program, nil
}

func build(gs *gls.GLS, vertex, fragment string) (*gls.Program, error) {
	program := gs.NewProgram()
	program.AddShader(gls.VERTEX_SHADER, vertex)
	program.AddShader(gls.FRAGMENT_SHADER, fragment)
	if err := program.Build(); err != nil {
		return nil, err
	}
	// g3n never deletes a program's shaders. Marked now, they go with the program.
	var stages [2]uint32
	gl.GetAttachedShaders(program.Handle(), 2, nil, &stages[0])
	gs.DeleteShader(stages[0])
	gs.DeleteShader(stages[1])
	return program, nil
}

// Receive gives the map to the bound program, which was built with [Shadowed], for a camera
// whose picture is height pixels high.
func (s *ShadowMap) Receive(gs *gls.GLS, camera *core.RenderInfo, height float32) {
	v, view := &s.values, &camera.ViewMatrix
	v.texelsPerPixel = 1 / max(v.texel*pixelsPerUnit(camera, height), 1e-9)
	if s.view != *view {
		s.view = *view
		var viewToWorld math32.Matrix4
		_ = viewToWorld.GetInverse(view) // a camera's matrix always has one
		v.viewToMap.MultiplyMatrices(&s.worldToMap, &viewToWorld)
	}
	// The shader knows the sun among the lights by its colour and its direction.
	world, color := s.sun.MatrixWorld(), s.sun.Color()
	toSun := math32.Vector4{X: world[12], Y: world[13], Z: world[14]}
	toSun.ApplyMatrix4(view)
	v.toSun.Set(toSun.X, toSun.Y, toSun.Z).Normalize()
	if s.texture == 0 { // not drawn yet
		v.toSun.Zero()
	}
	v.sunColor.FromColor(color.MultiplyScalar(s.sun.Intensity()), 0)

	gs.Uniform4fv(s.uniform.Location(gs), 7, &v.viewToMap[0])
	gs.Uniform1i(s.sampler.Location(gs), int32(shadowUnit))
	s.bind(gs)
}

// pixelsPerUnit returns how long a unit is on screen where clip space's w is 1.
func pixelsPerUnit(camera *core.RenderInfo, height float32) float32 {
	return math32.Abs(camera.ProjMatrix[5]) * height / 2
}

// Free deletes the GL objects, which Begin makes again.
func (s *ShadowMap) Free(gs *gls.GLS) {
	if s.texture == 0 {
		return
	}
	for _, program := range s.programs {
		gs.DeleteProgram(program.Handle())
	}
	clear(s.programs)
	if s.meshProgram != nil {
		gs.DeleteProgram(s.meshProgram.Handle())
		s.meshProgram = nil
	}
	gs.DeleteTextures(s.texture)
	gl.DeleteFramebuffers(1, &s.framebuffer)
	s.texture = 0
}
