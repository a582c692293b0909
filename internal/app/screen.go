package app

import (
	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/respawn/respawn/internal/overlay"
	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/internal/view"
)

// A screen is the window with the scene and the overlay in it.
type screen struct {
	window  *view.Window
	view    *view.View
	overlay *overlay.Overlay
	state   overlay.State
}

func openScreen(o *options) (_ *screen, err error) {
	s := new(screen)
	if s.window, err = view.Open(o.window, o.measuring()); err != nil {
		return nil, err
	}
	if s.view, err = view.New(s.window, o.instancing); err == nil {
		s.overlay, err = overlay.New(s.window.GL)
	}
	if err != nil {
		s.window.Close()
		return nil, err
	}
	s.window.SetKeyCallback(func(w *glfw.Window, key glfw.Key, _ int, _ glfw.Action, _ glfw.ModifierKey) {
		if key == glfw.KeyEscape { // all that a measured run listens to
			w.SetShouldClose(true)
		}
	})
	return s, nil
}

func (s *screen) show(st *stage.Stage) error {
	s.state.Stage = st
	s.window.SetTitle("respawn: " + st.Scene.Name + ", " + st.Options.Mode.String())
	return s.view.Show(st)
}

// prepare draws frames that are not timed, which build the shaders and upload the models.
func (s *screen) prepare(frames int) (err error) {
	for ; frames > 0 && err == nil; frames-- {
		err = s.draw(1)
		gl.Finish()
		s.window.SwapBuffers()
	}
	return err
}

func (s *screen) draw(blend float32) error {
	if s.window.Hidden() {
		return nil
	}
	if err := s.view.Draw(blend); err != nil {
		return err
	}
	s.state.Instanced, s.state.DrawCalls = s.view.Instanced(), s.view.DrawCalls()
	return s.overlay.Draw(s.window.Pixels, s.window.Scale, s.state)
}

// finish waits for GL, so that a measured frame includes all of its drawing, and presents it.
func (s *screen) finish() {
	gl.Finish()
	s.present()
}

func (s *screen) present() {
	if !s.window.Hidden() { // some drivers wait here until the window is seen again
		s.window.SwapBuffers()
	}
	glfw.PollEvents()
}

func (s *screen) close() {
	s.view.Close()
	s.window.Close()
}
