package overlay

import (
	"image"
	"image/color"
	"slices"
	"unsafe"

	"github.com/g3n/engine/gls"
	"github.com/go-gl/gl/v3.3-core/gl"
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
	program     *gls.Program
	vao, buffer uint32
	font        atlas
	quads       []quad
	found       glState
}

func (c *canvas) init(gs *gls.GLS) error {
	c.program, c.quads = gs.NewProgram(), make([]quad, 0, 1<<14)
	c.program.AddShader(gls.VERTEX_SHADER, vertexShader)
	c.program.AddShader(gls.FRAGMENT_SHADER, fragmentShader)
	if err := c.program.Build(); err != nil {
		return err
	}
	c.found.save()
	defer c.found.restore()
	gl.GenVertexArrays(1, &c.vao)
	gl.GenBuffers(1, &c.buffer)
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
	return c.font.init()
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

// write draws one row of text and returns where it ends.
func (c *canvas) write(x, y int, row text) int {
	cell := c.font.cell
	for _, char := range row {
		if char.rune > ' ' {
			c.quads = append(c.quads, quad{[4]int16{int16(x), int16(y), int16(cell.X), int16(cell.Y)}, c.font.glyph(char.rune), rgb(char.color)})
		}
		x += cell.X
	}
	return x
}

func (c *canvas) flush(screen image.Point) {
	if len(c.quads) == 0 {
		return
	}
	c.found.save()
	for _, capability := range capabilities() {
		enable(capability, capability == gl.BLEND)
	}
	gl.BlendEquation(gl.FUNC_ADD)
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
	gl.Viewport(0, 0, int32(screen.X), int32(screen.Y))
	gl.UseProgram(c.program.Handle())
	gl.Uniform2f(c.program.GetUniformLocation("Screen"), float32(screen.X), float32(screen.Y))
	c.font.bind()
	gl.BindVertexArray(c.vao)
	gl.BindBuffer(gl.ARRAY_BUFFER, c.buffer)
	gl.BufferData(gl.ARRAY_BUFFER, len(c.quads)*int(unsafe.Sizeof(quad{})), unsafe.Pointer(&c.quads[0]), gl.STREAM_DRAW)
	gl.DrawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, int32(len(c.quads)))
	c.found.restore()
	c.quads = c.quads[:0]
}

func (c *canvas) free() {
	var shaders [2]uint32 // g3n forgets their names, and never deletes them
	gl.GetAttachedShaders(c.program.Handle(), int32(len(shaders)), nil, &shaders[0])
	for _, shader := range shaders {
		gl.DeleteShader(shader)
	}
	gl.DeleteProgram(c.program.Handle())
	gl.DeleteVertexArrays(1, &c.vao)
	gl.DeleteBuffers(1, &c.buffer)
	gl.DeleteTextures(1, &c.font.texture)
	*c = canvas{}
}
