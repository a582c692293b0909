package app

import (
	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/internal/view"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/overlay"
)

// A screen is the window with the scene and the overlay in it.
type screen struct {
	window  *view.Window
	view    *view.View
	overlay *overlay.Overlay
	state   screenState
	stage   *stage.Stage // nil while the first is loading
	legend  []any        // of the levels of detail, as a line of the overlay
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

// show leaves the camera where it is if the scene and its camera are the same, unless it has to frame
// another model. One that is reloaded is not another.
func (s *screen) show(st *stage.Stage, reloaded bool) {
	old := s.stage
	same := old != nil && old.Scene.Name == st.Scene.Name && old.Scene.Camera == st.Scene.Camera
	s.view.Show(st, same && (reloaded || old.Eye == st.Eye))
	s.stage, s.legend = st, legend(st)
	s.overlay.SetLabel(st.Options.Mode.String(), modeColor(st.Options.Mode))
	s.window.SetTitle("respawn: " + st.Scene.Name + ", " + st.Options.Mode.String())
}

// showLoading shows a frame before there is a stage.
func (s *screen) showLoading(l loading) {
	s.view.DrawEmpty()
	s.overlay.Panel = false
	l.print(s.overlay)
	s.overlay.Skip()
	s.drawOverlay(nil)
	s.swap(false)
}

// prepare draws frames that are not timed, which build the shaders and upload the models.
func (s *screen) prepare(frames int, capture bool) error {
	for range frames {
		s.overlay.Skip()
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
	s.addLines()
	s.drawOverlay(s.stage.Pools)
	return nil
}

func (s *screen) drawOverlay(pools *pool.Registry) {
	s.overlay.Scale = s.window.Scale
	s.overlay.Draw(pools, s.window.Picture.X, s.window.Picture.Y)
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
func (s *screen) wait() {
	glfw.WaitEventsTimeout(0.1)
	s.overlay.Skip()
}

func (s *screen) close() {
	s.overlay.Close()
	s.window.Close()
}
