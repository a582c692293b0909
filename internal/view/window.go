// Package view shows a stage in a window: the GL context, the camera and anti-aliasing.
// Everything here belongs to the main thread.
package view

import (
	"errors"
	"fmt"
	"image"
	"log"
	"os"
	"strings"

	"github.com/g3n/engine/gls"
	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// Window is a GLFW window with an OpenGL 3.3 context. g3n's own forces 8x MSAA and never sets vsync.
type Window struct {
	*glfw.Window
	GL       *gls.GLS
	Renderer string

	// Callbacks keep these, since asking GLFW allocates.
	Pixels    image.Point // of the window's framebuffer
	Picture   image.Point // the pixels to draw: the same, but never none, and fixed when measuring
	Points    image.Point // of the window, in which the cursor moves; fewer on some HiDPI screens
	Scale     float32     // of text
	Minimised bool
}

// Open opens a window. One for measuring has no vsync, and its picture has exactly the pixels
// asked for, whatever size the system gives the window.
func Open(size image.Point, measuring bool) (*Window, error) {
	if err := connect(); err != nil {
		return nil, err
	}
	keepFreedMemory()
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
	adapts, vsync := glfw.True, 1
	if measuring {
		adapts, vsync = glfw.False, 0
	}
	glfw.WindowHint(glfw.Resizable, adapts)
	glfw.WindowHint(glfw.ScaleToMonitor, adapts)
	glfw.WindowHint(glfw.CocoaRetinaFramebuffer, adapts)

	w := &Window{Scale: 1, Picture: size}
	err := catchErrors(func() (err error) {
		if w.Window, err = glfw.CreateWindow(size.X, size.Y, "respawn", nil, nil); err != nil {
			return err
		}
		w.MakeContextCurrent()
		glfw.SwapInterval(vsync)
		if w.GL, err = gls.New(); err != nil {
			return err
		}
		return gl.Init()
	})
	if err != nil {
		glfw.Terminate()
		return nil, fmt.Errorf("OpenGL 3.3 is not available (%w); update the graphics driver, install Mesa (libgl1-mesa-dri), or use -headless", err)
	}
	w.GL.SetCheckErrors(false) // g3n's check exits the process from C
	w.Renderer = w.GL.GetString(gls.RENDERER)

	resized := func(_ *glfw.Window, x, y int) {
		if w.Pixels = image.Pt(x, y); !measuring && x > 0 && y > 0 {
			w.Picture = w.Pixels
		}
	}
	x, y := w.GetFramebufferSize()
	resized(nil, x, y)
	w.SetFramebufferSizeCallback(resized)
	w.Points, w.Minimised = image.Pt(w.GetSize()), w.GetAttrib(glfw.Iconified) == glfw.True
	w.SetSizeCallback(func(_ *glfw.Window, x, y int) { w.Points = image.Pt(x, y) })
	w.SetIconifyCallback(func(_ *glfw.Window, minimised bool) { w.Minimised = minimised })
	if !measuring {
		w.Scale, _ = w.GetContentScale()
		w.SetContentScaleCallback(func(_ *glfw.Window, scale, _ float32) { w.Scale = scale })
	}
	return w, nil
}

func connect() error {
	err := catchErrors(func() error {
		if err := glfw.Init(); err != nil {
			return err
		}
		glfw.DefaultWindowHints() // with no display Init only logs, and this panics
		return nil
	})
	if err != nil {
		return fmt.Errorf("there is no display to open a window on (%w); use -headless, or run under xvfb-run as `make run` does", err)
	}
	return nil
}

// catchErrors turns the errors that the GLFW binding logs or panics with into one that is returned.
func catchErrors(call func() error) (err error) {
	var logged strings.Builder
	log.SetOutput(&logged)
	defer func() {
		log.SetOutput(os.Stderr)
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("%v", panicked)
		}
		if _, cause, found := strings.Cut(logged.String(), "PlatformError: "); found && err != nil {
			first, _, _ := strings.Cut(cause, "\n")
			err = errors.New(first)
		}
	}()
	return call()
}

// Hidden reports whether there is nothing to draw on.
func (w *Window) Hidden() bool { return w.Minimised || w.Pixels.X == 0 || w.Pixels.Y == 0 }

// Capture returns what has been drawn into the window since the last swap. Where the window is
// covered that is undefined, which [View.Capture] is not.
func (w *Window) Capture() *image.RGBA { return readPixels(w.Pixels) }

// Err returns the first error that GL has noted since it was last asked.
func (w *Window) Err() error {
	switch code := gl.GetError(); code {
	case gl.NO_ERROR:
		return nil
	case gl.OUT_OF_MEMORY, gl.INVALID_FRAMEBUFFER_OPERATION:
		return errors.New("the graphics driver is out of memory; use a smaller -n, -window or model")
	default:
		return fmt.Errorf("OpenGL reported error %#x on %s; update the graphics driver", code, w.Renderer)
	}
}

// Close closes the window.
func (w *Window) Close() {
	w.Destroy()
	glfw.Terminate()
}
