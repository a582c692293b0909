package view

import (
	"image"

	"github.com/go-gl/gl/v3.3-core/gl"
)

const samples = 4 // the most that every OpenGL 3.3 has to offer

// A smoother is a multisampled target. The window's own could not be turned on and off with the scene.
type smoother struct {
	framebuffer uint32
	buffers     [2]uint32
	size        image.Point
}

func (s *smoother) begin(size image.Point) {
	if s.framebuffer == 0 {
		gl.GenFramebuffers(1, &s.framebuffer)
		gl.GenRenderbuffers(2, &s.buffers[0])
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, s.framebuffer)
	if s.size == size {
		return
	}
	s.size = size
	for k, kind := range [...]struct{ format, attachment uint32 }{{gl.RGBA8, gl.COLOR_ATTACHMENT0}, {gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT}} {
		gl.BindRenderbuffer(gl.RENDERBUFFER, s.buffers[k])
		gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, samples, kind.format, int32(size.X), int32(size.Y))
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, kind.attachment, gl.RENDERBUFFER, s.buffers[k])
	}
}

// end resolves the picture into the window.
func (s *smoother) end() {
	x, y := int32(s.size.X), int32(s.size.Y)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
	gl.BlitFramebuffer(0, 0, x, y, 0, 0, x, y, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
}
