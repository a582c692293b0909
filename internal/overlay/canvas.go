package overlay

import (
	"image"
	"image/color"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/g3n/engine/gls"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/internal/glstate"
)

const vertexShader = `#version 330 core
layout(location = 0) in vec4 Box;   // x, y, width and height, in pixels from the top left
layout(location = 1) in vec2 Glyph; // its corner in the atlas; negative for a plain box
layout(location = 2) in vec4 Color;
uniform vec2 Screen;
out vec2 Texel;
flat out vec4 Tint;
void main() {
    vec2 corner = vec2(gl_VertexID >> 1, gl_VertexID & 1) * Box.zw;
    Texel = Glyph.x < 0.0 ? vec2(0.5) : Glyph + corner;
    Tint = Color;
    gl_Position = vec4(((Box.xy + corner) / Screen * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}`

const fragmentShader = `#version 330 core
uniform sampler2D Atlas;
in vec2 Texel;
flat in vec4 Tint;
out vec4 FragColor;
void main() { FragColor = vec4(Tint.rgb, Tint.a * texelFetch(Atlas, ivec2(Texel), 0).r); }`

type quad struct {
	box   [4]int16
	glyph [2]int16
	color color.NRGBA
}

// A canvas draws boxes and text in one call. g3n's labels allocate kilobytes for each change.
type canvas struct {
	gs          *gls.GLS
	program     *gls.Program
	vao, buffer uint32
	font        atlas
	quads       []quad
	previous    glstate.Program
}

func (c *canvas) init(gs *gls.GLS) error {
	c.gs, c.program, c.quads = gs, gs.NewProgram(), make([]quad, 0, 1<<14)
	c.program.AddShader(gls.VERTEX_SHADER, vertexShader)
	c.program.AddShader(gls.FRAGMENT_SHADER, fragmentShader)
	if err := c.program.Build(); err != nil {
		return err
	}
	c.vao, c.buffer = gs.GenVertexArray(), gs.GenBuffer()
	gl.BindVertexArray(c.vao)
	gl.BindBuffer(gl.ARRAY_BUFFER, c.buffer)
	const stride = int32(unsafe.Sizeof(quad{}))
	gl.VertexAttribPointerWithOffset(0, 4, gl.SHORT, false, stride, unsafe.Offsetof(quad{}.box))
	gl.VertexAttribPointerWithOffset(1, 2, gl.SHORT, false, stride, unsafe.Offsetof(quad{}.glyph))
	gl.VertexAttribPointerWithOffset(2, 4, gl.UNSIGNED_BYTE, true, stride, unsafe.Offsetof(quad{}.color))
	for location := range uint32(3) {
		gl.EnableVertexAttribArray(location)
		gl.VertexAttribDivisor(location, 1)
	}
	return c.font.init(gs)
}

func (c *canvas) box(x, y, width, height int, tint color.NRGBA) {
	c.quads = append(c.quads, quad{[4]int16{int16(x), int16(y), int16(width), int16(height)}, [2]int16{-1, -1}, tint})
}

// behind puts a box under all that has been drawn since the canvas held so many quads.
func (c *canvas) behind(quads, x, y, width, height int, tint color.NRGBA) {
	c.box(x, y, width, height, tint)
	last := len(c.quads) - 1
	c.quads = slices.Insert(c.quads[:last], quads, c.quads[last])
}

// text draws one line and returns where it ends.
func (c *canvas) text(x, y int, line []byte, tint color.NRGBA) int {
	cell := c.font.cell
	for len(line) > 0 {
		r, n := utf8.DecodeRune(line)
		if line = line[n:]; r > ' ' {
			c.quads = append(c.quads, quad{[4]int16{int16(x), int16(y), int16(cell.X), int16(cell.Y)}, c.font.glyph(r), tint})
		}
		x += cell.X
	}
	return x
}

func (c *canvas) flush(screen image.Point) {
	if len(c.quads) == 0 {
		return
	}
	gs := c.gs
	gs.Disable(gls.DEPTH_TEST)
	gs.Disable(gls.CULL_FACE)
	gs.Enable(gls.BLEND)
	gs.BlendEquation(gls.FUNC_ADD)
	gs.BlendFunc(gls.SRC_ALPHA, gls.ONE_MINUS_SRC_ALPHA)
	c.previous.Save()
	gl.UseProgram(c.program.Handle())
	gl.Uniform2f(c.program.GetUniformLocation("Screen"), float32(screen.X), float32(screen.Y))
	c.font.bind()
	gl.BindVertexArray(c.vao)
	gl.BindBuffer(gl.ARRAY_BUFFER, c.buffer)
	gl.BufferData(gl.ARRAY_BUFFER, len(c.quads)*int(unsafe.Sizeof(quad{})), unsafe.Pointer(&c.quads[0]), gl.STREAM_DRAW)
	gl.DrawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, int32(len(c.quads)))
	c.previous.Restore()
	c.quads = c.quads[:0]
}
