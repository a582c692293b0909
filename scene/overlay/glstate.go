package overlay

import (
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/internal/glstate"
)

func capabilities() [5]uint32 {
	return [...]uint32{gl.BLEND, gl.DEPTH_TEST, gl.CULL_FACE, gl.SCISSOR_TEST, gl.STENCIL_TEST}
}

func enable(capability uint32, on bool) {
	if on {
		gl.Enable(capability)
	} else {
		gl.Disable(capability)
	}
}

// A glState is all that the canvas changes. Putting it back keeps g3n's caches true, which setting
// it through g3n would not: those of BlendFunc and BlendFuncSeparate do not know of each other.
type glState struct {
	program                    glstate.Program
	enabled                    [5]bool
	unit, texture, vao, buffer int32
	equations, polygonModes    [2]int32
	factors, viewport          [4]int32
}

// save leaves the first texture unit active.
func (s *glState) save() {
	s.program.Save()
	for k, capability := range capabilities() {
		s.enabled[k] = gl.IsEnabled(capability)
	}
	gl.GetIntegerv(gl.ACTIVE_TEXTURE, &s.unit)
	gl.ActiveTexture(gl.TEXTURE0)
	gl.GetIntegerv(gl.TEXTURE_BINDING_2D, &s.texture)
	gl.GetIntegerv(gl.VERTEX_ARRAY_BINDING, &s.vao)
	gl.GetIntegerv(gl.ARRAY_BUFFER_BINDING, &s.buffer)
	gl.GetIntegerv(gl.BLEND_EQUATION_RGB, &s.equations[0])
	gl.GetIntegerv(gl.BLEND_EQUATION_ALPHA, &s.equations[1])
	for k, factor := range [...]uint32{gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA} {
		gl.GetIntegerv(factor, &s.factors[k])
	}
	gl.GetIntegerv(gl.POLYGON_MODE, &s.polygonModes[0]) // some drivers write one mode, and some two
	gl.GetIntegerv(gl.VIEWPORT, &s.viewport[0])
}

func (s *glState) restore() {
	s.program.Restore()
	for k, capability := range capabilities() {
		enable(capability, s.enabled[k])
	}
	gl.BindTexture(gl.TEXTURE_2D, uint32(s.texture))
	gl.ActiveTexture(uint32(s.unit))
	gl.BindVertexArray(uint32(s.vao))
	gl.BindBuffer(gl.ARRAY_BUFFER, uint32(s.buffer))
	gl.BlendEquationSeparate(uint32(s.equations[0]), uint32(s.equations[1]))
	gl.BlendFuncSeparate(uint32(s.factors[0]), uint32(s.factors[1]), uint32(s.factors[2]), uint32(s.factors[3]))
	gl.PolygonMode(gl.FRONT_AND_BACK, uint32(s.polygonModes[0]))
	gl.Viewport(s.viewport[0], s.viewport[1], s.viewport[2], s.viewport[3])
}
