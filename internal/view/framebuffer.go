package view

import (
	"fmt"
	"image"

	"github.com/go-gl/gl/v3.3-core/gl"
)

const multisamples = 4 // the most that every OpenGL 3.3 has to offer

// A framebuffer has RGBA8 colour and depth. A window's own has a format that the system chose, and
// its pixels are undefined where it is covered. The zero value has no multisampling.
type framebuffer struct {
	samples int32
	name    uint32
	buffers [2]uint32
	size    image.Point
}

// bind makes it the one that is drawn and read, with that size.
func (f *framebuffer) bind(size image.Point) error {
	if f.name == 0 {
		gl.GenFramebuffers(1, &f.name)
		gl.GenRenderbuffers(2, &f.buffers[0])
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, f.name)
	if f.size == size {
		return nil
	}
	for k, kind := range [...]struct{ format, attachment uint32 }{{gl.RGBA8, gl.COLOR_ATTACHMENT0}, {gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT}} {
		gl.BindRenderbuffer(gl.RENDERBUFFER, f.buffers[k])
		gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, f.samples, kind.format, int32(size.X), int32(size.Y))
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, kind.attachment, gl.RENDERBUFFER, f.buffers[k])
	}
	if gl.CheckFramebufferStatus(gl.FRAMEBUFFER) != gl.FRAMEBUFFER_COMPLETE {
		return fmt.Errorf("the graphics driver cannot draw %dx%d pixels; use a smaller -window", size.X, size.Y)
	}
	f.size = size
	return nil
}

// copyTo stretches the colours over another framebuffer, and leaves that one bound.
// Multisamples are resolved, which GL allows only between equal sizes and formats.
func (f *framebuffer) copyTo(name uint32, size image.Point) {
	filter := uint32(gl.NEAREST)
	if size != f.size {
		filter = gl.LINEAR
	}
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, f.name)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, name)
	gl.BlitFramebuffer(0, 0, int32(f.size.X), int32(f.size.Y), 0, 0, int32(size.X), int32(size.Y), gl.COLOR_BUFFER_BIT, filter)
	gl.BindFramebuffer(gl.FRAMEBUFFER, name)
}

// readPixels returns the picture in the bound framebuffer.
func readPixels(size image.Point) *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: size})
	bottomUp := make([]byte, len(img.Pix))
	gl.ReadPixels(0, 0, int32(size.X), int32(size.Y), gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(bottomUp))
	for y := range size.Y {
		copy(img.Pix[y*img.Stride:][:img.Stride], bottomUp[(size.Y-1-y)*img.Stride:])
	}
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255 // blending leaves other values, which a window ignores
	}
	return img
}
