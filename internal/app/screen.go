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
		if key == glfw.KeyEscape { // all that a measured run, or one that is starting, listens to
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

// showLoading shows a frame before there is a stage.
func (s *screen) showLoading(l overlay.Loading) error {
	s.view.DrawEmpty()
	err := s.overlay.Draw(s.window.Picture, s.window.Scale, overlay.State{Loading: l})
	s.swap(false)
	return err
}

// prepare draws frames that are not timed, which build the shaders and upload the models.
func (s *screen) prepare(frames int, capture bool) error {
	for range frames {
		if err := s.draw(1, capture); err != nil {
			return err
		}
		s.swap(true)
	}
	return s.window.Err()
}

// draw draws a frame. With capture, the view can read it back until it is presented.
func (s *screen) draw(blend float32, capture bool) error {
	if err := s.view.Draw(blend, capture); err != nil {
		return err
	}
	s.state.Instanced, s.state.ShowLevels = s.view.Instanced(), s.view.ShowsLevels()
	s.state.DrawCalls, s.state.Triangles = s.view.DrawCalls(), s.view.Triangles()
	if picked, ok := s.state.Stage.Picked(); ok {
		s.state.Frame = s.view.Orbit.Around(picked.Centre, picked.Radius, s.window.Picture)
	}
	return s.overlay.Draw(s.window.Picture, s.window.Scale, s.state)
}

// present shows the frame and handles events. With finish it waits for GL, so that a measured frame
// includes all of its drawing.
func (s *screen) present(finish bool) {
	s.swap(finish)
	glfw.PollEvents()
}

func (s *screen) swap(finish bool) {
	if s.window.Hidden() { // some drivers wait in the swap until the window is seen again
		return
	}
	if s.view.CopyToWindow(); finish {
		gl.Finish()
	}
	s.window.SwapBuffers()
}

// wait sleeps until an event, or briefly, so that a signal or a finished load is noticed.
func (s *screen) wait() { glfw.WaitEventsTimeout(0.1) }

func (s *screen) close() {
	s.view.Close()
	s.window.Close()
}
