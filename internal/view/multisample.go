package view

import (
	"fmt"

	"github.com/g3n/engine/gls"
	"github.com/go-gl/gl/v3.3-core/gl"
)

const resolveVertexShader = `#version 330 core
void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }`

const resolveFragmentShader = `#version 330 core
const int Samples = %d;
uniform sampler2DMS Picture;
out vec4 FragColor;
void main() {
    vec3 sum = vec3(0.0);
    for (int k = 0; k < Samples; k++) {
        sum += texelFetch(Picture, ivec2(gl_FragCoord.xy), k).rgb;
    }
    FragColor = vec4(sum / float(Samples), 1.0);
}`

// A multisampler draws with anti-aliasing, which a window's own could not turn on and off with the
// scene. It resolves with a shader: a blit may do so only into the same format, and a second blit
// from there to the window costs a software renderer a tenth of its frame.
type multisampler struct {
	framebuffer
	gs       *gls.GLS
	program  *gls.Program
	vao      uint32
	previous int32 // the program that g3n takes to be bound
}

func newMultisampler(gs *gls.GLS) (*multisampler, error) {
	m := &multisampler{gs: gs, program: gs.NewProgram(), vao: gs.GenVertexArray()}
	gl.GetIntegerv(gl.MAX_COLOR_TEXTURE_SAMPLES, &m.samples)
	m.samples = min(m.samples, 4)
	m.program.AddShader(gls.VERTEX_SHADER, resolveVertexShader)
	m.program.AddShader(gls.FRAGMENT_SHADER, fmt.Sprintf(resolveFragmentShader, m.samples))
	return m, m.program.Build()
}

// resolve draws the mean of each pixel's samples into the bound framebuffer.
func (m *multisampler) resolve() {
	m.gs.Disable(gls.DEPTH_TEST)
	m.gs.Disable(gls.CULL_FACE)
	m.gs.Disable(gls.BLEND)
	m.gs.PolygonMode(gls.FRONT_AND_BACK, gls.FILL)
	m.gs.ActiveTexture(gls.TEXTURE0)
	gl.BindTexture(gl.TEXTURE_2D_MULTISAMPLE, m.color)
	gl.GetIntegerv(gl.CURRENT_PROGRAM, &m.previous)
	gl.UseProgram(m.program.Handle())
	gl.BindVertexArray(m.vao)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
	gl.UseProgram(uint32(m.previous))
}
