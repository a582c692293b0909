package overlay_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"log"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/gui"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/renderer"
	"github.com/g3n/engine/window"
	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/internal/testgl"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/overlay"
)

const width, height = 640, 480

var win *window.GlfwWindow // g3n's own, as in a user's program

func init() { runtime.LockOSThread() }

func TestMain(m *testing.M) {
	stop := must(testgl.Display())
	defer stop()
	if err := window.Init(width, height, "overlay"); err != nil {
		log.Panic(err)
	}
	win = window.Get().(*window.GlfwWindow)
	win.Gls().SetCheckErrors(false)
	glfw.DetachCurrentContext()
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(t testing.TB) *overlay.Overlay {
	runtime.LockOSThread()
	win.MakeContextCurrent()
	o := must(overlay.New(win.Gls()))
	t.Cleanup(func() {
		o.Close()
		if code := gl.GetError(); code != gl.NO_ERROR {
			t.Errorf("GL error %#x", code)
		}
		glfw.DetachCurrentContext()
		runtime.UnlockOSThread()
	})
	return o
}

// picture returns what draw leaves in a black window, with its top row first.
func picture(draw func()) *image.RGBA {
	win.Gls().Clear(gls.COLOR_BUFFER_BIT | gls.DEPTH_BUFFER_BIT)
	draw()
	img, rows := image.NewRGBA(image.Rect(0, 0, width, height)), win.Gls().ReadPixels(0, 0, width, height, gls.RGBA, gls.UNSIGNED_BYTE)
	for y := range height {
		copy(img.Pix[y*img.Stride:][:img.Stride], rows[(height-1-y)*img.Stride:])
	}
	return img
}

// extent returns the box round the pixels of a colour, and their number.
func extent(img *image.RGBA, c scene.Color) (box image.Rectangle, n int) {
	for k := range width * height {
		if x, y := k%width, k/width; img.RGBAAt(x, y) == (color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255}) {
			box, n = box.Union(image.Rect(x, y, x+1, y+1)), n+1
		}
	}
	return box, n
}

func cubes(size int) *scene.EntityPool {
	return must(scene.NewEntityPool(must(scene.NewCache().Load("cube")), pool.Options{Size: size, WhenEmpty: pool.Refuse}))
}

func TestValuesAreWrittenAsTheirTextIs(t *testing.T) {
	o := open(t)
	o.Panel = false
	type lives uint8
	type name string
	line := func(values ...any) []byte {
		return picture(func() { o.Print(values...); o.Draw(nil, width, height) }).Pix
	}
	got := line(name("Zoë "), -1200, " ", lives(3), " ", float32(0.5), " ", 1250*time.Millisecond, []byte(" é "), true, struct{}{}, nil)
	if !bytes.Equal(got, line("Zoë -1200 3 0.50 1.25 s é true??")) || bytes.Equal(got, line("Zoë -1200 4 0.50 1.25 s é true??")) {
		t.Error("the values look unlike their text")
	}
	if _, n := extent(picture(func() { o.Draw(nil, width, height) }), 0); n != width*height {
		t.Error("a line outlasts its frame")
	}
}

func TestTextGrowsWithTheScaleAndWrapsWithinThePicture(t *testing.T) {
	o := open(t)
	o.Panel = false
	blocks := func(scale float32, n int) image.Rectangle {
		o.Scale = scale
		box, _ := extent(picture(func() { o.Print(scene.Color(0x00ff00), strings.Repeat("█", n)); o.Draw(nil, width, height) }), 0x00ff00)
		return box
	}
	if one, two := blocks(1, 10), blocks(2, 10); one.Empty() || two.Dx() < 2*one.Dx() {
		t.Errorf("%v at scale 1, and %v at 2", one, two)
	}
	if one, long := blocks(1, 10), blocks(1, 250); long.Dy() < 3*one.Dy() || long.Min.X == 0 {
		t.Errorf("one row fills %v, and three %v", one, long)
	}
}

func TestAMarkFramesTheObjectWhereItIsDrawn(t *testing.T) {
	o, p, cam := open(t), cubes(1), camera.New(float32(width)/height)
	defer p.Close()
	root := core.NewNode().Add(light.NewAmbient(math32.NewColor("white"), 1)).Add(p)
	p.SetPosition(1, 1, 0)
	cam.SetPosition(0, 0, 10)
	h, _, _ := p.Spawn(scene.At(2, 0, 0))
	_ = p.SetColor(h, 0xff0000)
	o.Panel = false
	r := must(scene.NewRenderer(win.Gls()))
	win.Gls().Viewport(0, 0, width, height)
	draw := func() {
		_ = r.Render(root, cam)
		o.Mark(cam, p, h)
		o.Draw(nil, width, height)
	}
	img := picture(draw)
	cube, _ := extent(img, 0xff0000)
	if frame, _ := extent(img, overlay.Bright); cube.Empty() || !cube.In(frame) || frame.Dx() > 2*cube.Dx() {
		t.Errorf("the cube fills %v, and its frame %v", cube, frame)
	}
	cam.RotateY(math32.Pi)
	if _, n := extent(picture(draw), overlay.Bright); n > 0 {
		t.Error("what is behind the camera is framed")
	}
}

func TestG3nDrawsTheSameAfterItAndItAfterG3n(t *testing.T) {
	o, cam, r := open(t), camera.New(1), renderer.NewRenderer(win.Gls())
	if err := r.AddDefaultShaders(); err != nil {
		t.Fatal(err)
	}
	cam.SetPosition(0, 0, 4)
	line := func() []byte { return picture(func() { o.Print("a line"); o.Draw(nil, width, height) }).Pix }
	o.Panel = false
	want := line()

	wires := material.NewStandard(math32.NewColor("red"))
	wires.SetWireframe(true)
	wires.SetBlending(material.BlendAdditive)
	for _, node := range []core.INode{graphic.NewMesh(geometry.NewSphere(1, 8, 8), wires), gui.NewButton("a button")} {
		root := core.NewNode().Add(light.NewAmbient(math32.NewColor("white"), 1)).Add(node)
		win.Gls().Viewport(20, 20, 300, 300)
		render := func() { _ = r.Render(root, cam) }
		before := picture(render)
		if !bytes.Equal(line(), want) {
			t.Errorf("a %T changes the overlay", node)
		}
		if _, black := extent(before, 0); black == width*height || !bytes.Equal(picture(render).Pix, before.Pix) {
			t.Errorf("the overlay changes a %T", node)
		}
	}
}

var garbage []byte

func TestItNoticesGarbageAndRefusalsByItself(t *testing.T) {
	o, p := open(t), cubes(1)
	var pools pool.Registry
	defer pools.Close()
	_ = pools.Add("cubes", p)
	o.Scale = 2 // so that strokes have whole pixels
	warned := func(work func()) image.Rectangle {
		work()
		box, _ := extent(picture(func() { o.Draw(&pools, width, height) }), overlay.Warning)
		return box
	}
	for range 3 {
		if box := warned(func() { runtime.GC(); o.Skip() }); !box.Empty() {
			t.Errorf("a skipped frame is in the graph at %v", box)
		}
	}
	if box := warned(func() { garbage = make([]byte, 1<<20); runtime.GC() }); box.Empty() || box.Max.Y > height/2 {
		t.Errorf("after a collection: %v", box)
	}
	if box := warned(func() { _, _, _ = p.Spawn(scene.Pose{}); _, _, _ = p.Spawn(scene.Pose{}) }); box.Max.Y < height-40 {
		t.Errorf("after a refusal: %v", box)
	}
}

func TestAFrameAllocatesNothingWithManyPoolsAndClosedOnes(t *testing.T) {
	o, cam := open(t), camera.New(1)
	var pools pool.Registry
	defer pools.Close()
	live := cubes(5000)
	h, _, _ := live.Spawn(scene.At(0, 0, -5))
	_ = pools.Add("live", live)
	for k := range 300 {
		p := cubes(10)
		_, _, _ = p.Spawn(scene.Pose{})
		if _ = pools.Add(fmt.Sprint("pool ", k), p); k%2 == 0 {
			p.Close()
		}
	}
	long := []byte(strings.Repeat("long ", 40))
	frames := func() {
		for k := range 50 {
			o.Print("score ", 1000*k, overlay.Dim, float64(k)/3, time.Duration(k)*time.Hour, long)
			o.Progress(float32(k)/40, "loading")
			o.Status("wave ", uint16(300+k))
			o.Help("Esc", "quit")
			o.Mark(cam, live, h)
			o.Step(time.Millisecond)
			o.Draw(&pools, width*min(k, 1), height)
			o.Draw(nil, width, height)
		}
	}
	frames()
	if n := allocs.Count(frames); n != 0 {
		t.Errorf("%d allocations in 50 frames", n)
	}
}

func TestCloseFreesItsGLObjects(t *testing.T) {
	open(t)
	before := testgl.Objects() + testgl.Programs()
	o := must(overlay.New(win.Gls()))
	o.Draw(nil, width, height)
	o.Close()
	o.Close()
	o.Draw(nil, width, height)
	if after := testgl.Objects() + testgl.Programs(); after != before {
		t.Errorf("%d objects, and %d before", after, before)
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, n := range []int{1, 20, 1000} {
		b.Run(fmt.Sprint("pools=", n), func(b *testing.B) {
			o := open(b)
			var pools pool.Registry
			defer pools.Close()
			for k := range n {
				_ = pools.Add(fmt.Sprint(k), cubes(100_000/n))
			}
			for b.Loop() {
				o.Print("score ", 1000)
				o.Draw(&pools, width, height)
				gl.Finish()
			}
		})
	}
}
