package scene_test

import (
	"cmp"
	"image"
	"image/color"
	"log"
	"runtime"
	"testing"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/respawn/respawn/internal/testgl"
	"github.com/respawn/respawn/internal/view"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

const side = 200 // of the window

var window *view.Window

func init() { runtime.LockOSThread() }

func TestMain(m *testing.M) {
	stop, err := testgl.Display()
	if err != nil {
		log.Fatal(err)
	}
	defer stop()
	if window, err = view.Open(image.Pt(side, side), true); err != nil {
		log.Panic(err)
	}
	defer window.Close()
	glfw.DetachCurrentContext()
	m.Run()
}

// A studio is a scene with a sun, an ambient light and a camera on the z axis, drawn by real GL.
type studio struct {
	testing.TB
	root     *core.Node
	sun      *light.Directional
	camera   *camera.Camera
	renderer *scene.Renderer
	shadows  *scene.Shadows
}

func newStudio(t testing.TB) *studio {
	runtime.LockOSThread()
	window.MakeContextCurrent()
	s := &studio{
		TB: t, root: core.NewNode(), renderer: must(scene.NewRenderer(window.GL)),
		sun: light.NewDirectional(math32.NewColor("white"), 0.7), camera: camera.NewPerspective(1, 0.5, 500, 50, camera.Vertical),
	}
	s.sun.SetPosition(1, 2, 3)
	s.root.Add(s.sun).Add(light.NewAmbient(math32.NewColor("white"), 0.3))
	s.camera.SetPosition(0, 0, 10)
	t.Cleanup(func() {
		s.root.DisposeChildren(true) // as a g3n program ends
		if err := window.Err(); err != nil {
			t.Error(err)
		}
		glfw.DetachCurrentContext()
		runtime.UnlockOSThread()
	})
	return s
}

func (s *studio) render(render func(core.INode, camera.ICamera) error) {
	s.Helper()
	if s.shadows != nil {
		check(s, s.shadows.Render(window.GL))
	}
	window.GL.Viewport(0, 0, side, side)
	window.GL.ClearColor(0, 0, 0, 1)
	window.GL.Clear(gls.COLOR_BUFFER_BIT | gls.DEPTH_BUFFER_BIT)
	check(s, render(s.root, s.camera))
}

// picture draws the scene with both renderers, which must agree.
func (s *studio) picture() *image.RGBA {
	s.Helper()
	s.render(s.renderer.RenderStock)
	stock := window.Capture()
	s.render(s.renderer.Render)
	s.same("the two renderers", window.Capture(), stock)
	return stock
}

// same allows rounding, and a few edge pixels that fall to the other side.
func (s *studio) same(what string, got, want *image.RGBA) {
	s.Helper()
	if wrong := differing(got, want); wrong > 8 {
		s.Fatalf("%s differ in %d pixels; %d and %d are not black", what, wrong, covered(got), covered(want))
	}
}

func differing(a, b *image.RGBA) (pixels int) {
	for i := 0; i < len(a.Pix); i += 4 {
		if !near(color.RGBA{a.Pix[i], a.Pix[i+1], a.Pix[i+2], 255}, color.RGBA{b.Pix[i], b.Pix[i+1], b.Pix[i+2], 255}) {
			pixels++
		}
	}
	return pixels
}

func near(a, b color.RGBA) bool {
	apart := func(x, y uint8) uint8 { return max(x, y) - min(x, y) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B)) <= 2
}

func covered(img *image.RGBA) (pixels int) {
	for i := 0; i < len(img.Pix); i += 4 {
		if img.Pix[i]|img.Pix[i+1]|img.Pix[i+2] != 0 {
			pixels++
		}
	}
	return pixels
}

// at returns the pixel that shows a point of the plane z = 0.
func at(img *image.RGBA, x, y float32) color.RGBA {
	perUnit := side / 2 / (10 * math32.Tan(math32.DegToRad(25)))
	return img.RGBAAt(int(side/2+x*perUnit), int(side/2-y*perUnit))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func cube() *scene.Model { return must(scene.NewCache().Load("cube")) }

func torus() *scene.Model { return must(scene.NewCache().Load("torus")) }

// square returns a part that faces the camera, 2 units wide.
func square(x float32, m model.Material) model.Part {
	front := math32.Vector3{Z: 1}
	return model.Part{
		Positions: []math32.Vector3{{X: x - 1, Y: -1}, {X: x + 1, Y: -1}, {X: x + 1, Y: 1}, {X: x - 1, Y: 1}},
		Normals:   []math32.Vector3{front, front, front, front},
		UVs:       []math32.Vector2{{Y: 1}, {X: 1, Y: 1}, {X: 1}, {}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
		Material:  m,
	}
}

func modelOf(parts ...model.Part) *scene.Model {
	return must(scene.NewModel(&model.Model{Parts: parts}))
}

// A subject is a pool of any kind, drawn in either way.
type subject struct {
	scene.Drawable
	pool.Managed
	put     func(scene.Entity) pool.Handle
	move    func(pool.Handle, math32.Vector3)
	release func(pool.Handle) error
	drawn   func() int
}

type kind struct {
	name                          string
	entities, unpooled, instanced bool
}

var kinds = []kind{
	{"nodes", false, false, true}, {"unpooled", false, true, true}, {"entities", true, false, true},
	{"nodes one by one", false, false, false}, {"unpooled one by one", false, true, false}, {"entities one by one", true, false, false},
}

func everyKind(t *testing.T, test func(*studio, kind)) { forKinds(t, kinds, test) }

// bothWays is for tests whose shaders take long to build: instanced entities, and nodes one by one.
func bothWays(t *testing.T, test func(*studio, kind)) { forKinds(t, kinds[2:4], test) }

func forKinds(t *testing.T, kinds []kind, test func(*studio, kind)) {
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) { test(newStudio(t), k) })
	}
}

// add adds a pool to the scene. put leaves the scale and colour of an object alone where they are zero.
func (s *studio) add(k kind, m *scene.Model, size int) (sub subject) {
	opts := pool.Options{Size: size, WhenEmpty: pool.RecycleOldest, Unpooled: k.unpooled}
	if k.entities {
		p := must(scene.NewEntityPool(m, opts))
		sub = subject{Drawable: p, Managed: p, release: p.Release, drawn: p.Drawn}
		sub.move = func(h pool.Handle, to math32.Vector3) { p.Get(h).Position = to }
		sub.put = func(e scene.Entity) pool.Handle {
			h, row, err := p.Spawn(e.Pose)
			check(s, err)
			row.Scale, row.Color = cmp.Or(e.Scale, row.Scale), cmp.Or(e.Color, row.Color)
			return h
		}
	} else {
		p := must(scene.NewNodePool(m, opts))
		sub = subject{Drawable: p, Managed: p, release: p.Release, drawn: p.Drawn}
		sub.move = func(h pool.Handle, to math32.Vector3) { p.Get(h).SetPositionVec(&to) }
		sub.put = func(e scene.Entity) pool.Handle {
			h, n, err := p.Spawn(e.Pose)
			check(s, err)
			scale := cmp.Or(e.Scale, n.Scale())
			n.SetScaleVec(&scale)
			check(s, p.SetColor(h, cmp.Or(e.Color, p.Color(h))))
			return h
		}
	}
	sub.SetInstancing(k.instanced)
	s.root.Add(sub.Drawable)
	return sub
}

func placed(x, y, z float32) scene.Entity { return scene.Entity{Pose: scene.At(x, y, z)} }
