package view

import (
	"fmt"
	"image"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// A framebuffer has RGBA8 colour and depth. A window's own has a format that the system chose, and
// its pixels are undefined where it is covered. The zero value has no multisampling.
type framebuffer struct {
	samples     int32
	name, depth uint32
	color       uint32 // a texture if it is multisampled, so that a shader can read it; else a renderbuffer
	size        image.Point
}

// bind makes it the one that is drawn and read, with that size.
func (f *framebuffer) bind(size image.Point) error {
	if f.name == 0 {
		gl.GenFramebuffers(1, &f.name)
		gl.GenRenderbuffers(1, &f.depth)
		if f.samples > 0 {
			gl.GenTextures(1, &f.color)
		} else {
			gl.GenRenderbuffers(1, &f.color)
		}
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, f.name)
	if f.size == size {
		return nil
	}
	x, y := int32(size.X), int32(size.Y)
	attach := func(renderbuffer, format, attachment uint32) {
		gl.BindRenderbuffer(gl.RENDERBUFFER, renderbuffer)
		gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, f.samples, format, x, y)
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, renderbuffer)
	}
	attach(f.depth, gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT)
	if f.samples > 0 {
		gl.BindTexture(gl.TEXTURE_2D_MULTISAMPLE, f.color)
		gl.TexImage2DMultisample(gl.TEXTURE_2D_MULTISAMPLE, f.samples, gl.RGBA8, x, y, true) // fixed places, as beside a renderbuffer they must be
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D_MULTISAMPLE, f.color, 0)
	} else {
		attach(f.color, gl.RGBA8, gl.COLOR_ATTACHMENT0)
	}
	if gl.CheckFramebufferStatus(gl.FRAMEBUFFER) != gl.FRAMEBUFFER_COMPLETE {
		return fmt.Errorf("the graphics driver cannot draw %dx%d pixels; use a smaller -window", x, y)
	}
	f.size = size
	return nil
}

// copyToWindow stretches the colours, which must not be multisampled, over a window of that size.
func (f *framebuffer) copyToWindow(size image.Point) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, f.name)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
	gl.BlitFramebuffer(0, 0, int32(f.size.X), int32(f.size.Y), 0, 0, int32(size.X), int32(size.Y), gl.COLOR_BUFFER_BIT, gl.LINEAR)
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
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
