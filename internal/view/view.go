package view

import (
	"cmp"
	"image"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/scene"
)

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

	stage   *stage.Stage
	blended []scene.Transformer
	pools   []scene.Drawable
	counted []triangleCounter // with the level and the ground
}

type triangleCounter interface{ DrawnTriangles() int }

// New returns a view with no stage yet.
func New(w *Window, instanced bool) (_ *View, err error) {
	v := &View{window: w, instanced: instanced}
	if v.renderer, err = scene.NewRenderer(w.GL); err == nil {
		v.multisampler, err = newMultisampler(w.GL)
	}
	return v, err
}

// Show takes the place of the earlier stage. With keepOrbit, the camera stays where the user has put it.
func (v *View) Show(st *stage.Stage, keepOrbit bool) {
	if !keepOrbit {
		v.Orbit = newOrbit(st.Eye, st.Target, st.Scene.Camera.FOV, 8*st.Eye.DistanceTo(&st.Target)+200)
	}
	v.stage, v.pools, v.blended, v.counted = st, st.Drawables(), stage.PoolsOf[scene.Transformer](st), countersUnder(st.Root)
	v.SetInstancing(v.instanced)
	v.ShowLevels(v.showLevels)
	for _, p := range v.pools {
		p.SetDetail(st.Scene.Detail)
	}
}

func countersUnder(node core.INode) (all []triangleCounter) {
	if counter, is := node.(triangleCounter); is {
		return []triangleCounter{counter}
	}
	for _, child := range node.Children() {
		all = append(all, countersUnder(child)...)
	}
	return all
}

// Camera returns the game's own, or the one that orbits.
func (v *View) Camera() *camera.Camera { return cmp.Or(v.stage.Camera, v.Orbit.camera) }

// RayAt returns the ray through a point of the window.
func (v *View) RayAt(x, y float64) scene.Ray {
	size := v.window.Points
	return scene.PixelRay(v.Camera(), float32(x), float32(y), float32(size.X), float32(size.Y))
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
	for _, p := range v.blended {
		p.Remember()
	}
}

// Draw draws the stage at share blend of the way through its last step, and leaves the picture bound
// for an overlay. With capture, [View.Capture] can read it.
func (v *View) Draw(blend float32, capture bool) error {
	for _, p := range v.blended {
		p.SetBlend(blend)
	}
	v.stage.Frame(blend)
	if v.stage.Shadows != nil {
		if err := v.stage.Shadows.Render(v.window.GL); err != nil {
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
func (v *View) DrawEmpty() { v.clear(v.window.Picture, math32.Color{R: 0.063, G: 0.075, B: 0.11}) }

func (v *View) clear(size image.Point, c math32.Color) {
	gs := v.window.GL
	gs.Viewport(0, 0, int32(size.X), int32(size.Y))
	gs.ClearColor(c.R, c.G, c.B, 1)
	gs.Clear(gls.COLOR_BUFFER_BIT | gls.DEPTH_BUFFER_BIT)
}

func (v *View) render(size image.Point) error {
	v.clear(size, v.stage.Background)
	v.Orbit.aim()
	v.Camera().SetAspect(float32(size.X) / float32(size.Y))
	if v.instanced {
		return v.renderer.Render(v.stage.Root, v.Camera())
	}
	return v.renderer.RenderStock(v.stage.Root, v.Camera())
}

// DrawCalls returns the number that the last Draw made, shadows included.
func (v *View) DrawCalls() int {
	if v.stage.Shadows == nil {
		return v.renderer.DrawCalls()
	}
	return v.renderer.DrawCalls() + v.stage.Shadows.DrawCalls()
}

// Triangles returns how many the last Draw sent to GL, those of the shadows and the ground included.
func (v *View) Triangles() (n int) {
	for _, p := range v.counted {
		n += p.DrawnTriangles()
	}
	if v.stage.Shadows != nil {
		n += v.stage.Shadows.DrawnTriangles()
	}
	return n
}
