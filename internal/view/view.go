package view

import (
	"image"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/scene"
)

const shadowMapSide = 1024

// View draws one stage at a time.
type View struct {
	Orbit Orbit

	window     *Window
	renderer   *scene.Renderer
	instanced  bool
	showLevels bool

	multisampler *multisampler
	offscreen    framebuffer // stands in for the window's, for a capture or a picture of another size
	isOffscreen  bool        // the last frame is there

	home   math32.Vector3 // where the camera started
	framed bool           // that was chosen for the model, and not by the scene

	stage   *stage.Stage
	pools   []scene.Drawable
	root    *core.Node
	look    look
	ground  *scene.EntityPool // nil without one
	shadows *scene.Shadows    // nil in the plain look
}

// New returns a view with no stage yet.
func New(w *Window, instanced bool) (_ *View, err error) {
	v := &View{window: w, instanced: instanced}
	if v.renderer, err = scene.NewRenderer(w.GL); err == nil {
		v.multisampler, err = newMultisampler(w.GL)
	}
	return v, err
}

// Show takes the place of the earlier stage. The camera stays where it is if the scene is the same,
// unless it has to frame another model.
func (v *View) Show(st *stage.Stage) (err error) {
	v.Close()
	s := st.Scene
	eye, target := st.Camera()
	distance := eye.DistanceTo(&target)
	framed := eye != s.Eye()
	if v.stage == nil || v.stage.Scene.Name != s.Name || (framed || v.framed) && eye != v.home {
		v.Orbit = newOrbit(eye, target, s.Camera.FOV, 8*distance+200)
	}
	v.home, v.framed = eye, framed
	v.stage, v.pools, v.look, v.root = st, st.Drawables(), lookFor(s.Studio), core.NewNode()
	sun := light.NewDirectional(&v.look.sun, 1)
	sun.SetPositionVec(&v.look.toSun)
	v.root.Add(sun).Add(light.NewAmbient(&v.look.ambient, 1)).Add(st.Root)
	v.SetInstancing(v.instanced)
	v.ShowLevels(v.showLevels)
	for _, p := range v.pools {
		p.SetDetail(s.Detail)
	}

	if s.Studio {
		v.shadows = scene.NewShadows(sun, max(0.9*distance, 1.45*s.Reach()+8), shadowMapSide)
		if v.shadows.Centre = target; s.Level.Name == "" {
			v.shadows.Centre.Y = 0
		}
		for _, p := range v.pools {
			v.shadows.Add(p)
		}
	}
	if s.Ground {
		if v.ground, err = v.look.newGround(max(1.25*distance, 2*s.Reach())); err != nil {
			return err
		}
		v.ground.SetPosition(target.X, 0, target.Z)
		v.root.Add(v.ground) // last, so that what stands on it spares its pixels
		if v.shadows != nil {
			v.shadows.AddReceiver(v.ground)
		}
	}
	return nil
}

// Instanced reports whether pools are drawn as batches.
func (v *View) Instanced() bool { return v.instanced }

// SetInstancing chooses between batches and handing every node to g3n's renderer.
func (v *View) SetInstancing(on bool) {
	v.instanced = on
	for _, p := range v.pools {
		p.SetInstancing(on)
	}
}

// ShowsLevels reports whether objects are coloured by their level of detail.
func (v *View) ShowsLevels() bool { return v.showLevels }

// ShowLevels colours the objects of this and later stages by their level of detail. The ground stays as it is.
func (v *View) ShowLevels(on bool) {
	v.showLevels = on
	for _, p := range v.pools {
		p.ShowLevels(on)
	}
}

// Remember notes the poses from which Draw blends. Call it before a frame's last step.
func (v *View) Remember() {
	for _, p := range v.pools {
		p.Remember()
	}
}

// Draw draws the stage at share blend of the way through its last step, and leaves the picture bound
// for an overlay. With capture, [View.Capture] can read it.
func (v *View) Draw(blend float32, capture bool) error {
	for _, p := range v.pools {
		p.SetBlend(blend)
	}
	if v.shadows != nil {
		if err := v.shadows.Render(v.window.GL); err != nil {
			return err
		}
	}
	size := v.window.Picture
	v.isOffscreen = capture || size != v.window.Pixels
	if !v.stage.Scene.Studio {
		if err := v.bindPicture(size); err != nil {
			return err
		}
		return v.render(size)
	}
	err := v.multisampler.bind(size)
	if err == nil {
		err = v.render(size)
	}
	if err == nil {
		err = v.bindPicture(size)
	}
	if err == nil {
		v.multisampler.resolve()
	}
	return err
}

func (v *View) bindPicture(size image.Point) error {
	if v.isOffscreen {
		return v.offscreen.bind(size)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	return nil
}

// Capture returns the picture of a Draw with capture. Call it before CopyToWindow.
func (v *View) Capture() *image.RGBA { return readPixels(v.offscreen.size) }

// CopyToWindow puts the picture into the window, if it was not drawn there.
func (v *View) CopyToWindow() {
	if v.isOffscreen {
		v.offscreen.copyToWindow(v.window.Pixels)
	}
}

// DrawEmpty takes the place of Draw while there is no stage yet.
func (v *View) DrawEmpty() { v.clear(v.window.Picture, lookFor(true).background) }

func (v *View) clear(size image.Point, c math32.Color) {
	gs := v.window.GL
	gs.Viewport(0, 0, int32(size.X), int32(size.Y))
	gs.ClearColor(c.R, c.G, c.B, 1)
	gs.Clear(gls.COLOR_BUFFER_BIT | gls.DEPTH_BUFFER_BIT)
}

func (v *View) render(size image.Point) error {
	v.clear(size, v.look.background)
	v.Orbit.aim(float32(size.X) / float32(size.Y))
	if v.instanced {
		return v.renderer.Render(v.root, v.Orbit.camera)
	}
	return v.renderer.RenderStock(v.root, v.Orbit.camera)
}

// DrawCalls returns the number that the last Draw made, shadows included.
func (v *View) DrawCalls() int {
	if v.shadows == nil {
		return v.renderer.DrawCalls()
	}
	return v.renderer.DrawCalls() + v.shadows.DrawCalls()
}

// Triangles returns how many the last Draw sent to GL, those of the shadows and the ground included.
func (v *View) Triangles() (n int) {
	for _, p := range v.pools {
		n += p.DrawnTriangles()
	}
	if v.ground != nil {
		n += v.ground.DrawnTriangles()
	}
	if v.shadows != nil {
		n += v.shadows.DrawnTriangles()
	}
	return n
}

// Close frees what Show made. The stage is its maker's to close.
func (v *View) Close() {
	if v.ground != nil {
		v.ground.Close()
	}
	if v.shadows != nil {
		v.shadows.Close()
	}
	v.ground, v.shadows = nil, nil
}
