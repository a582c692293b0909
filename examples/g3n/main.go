// Command g3n adds a pool of thrown cubes and the overlay to an ordinary g3n program, with g3n's
// own window, renderer and lights.
package main

import (
	"flag"
	"log"
	"runtime"
	"time"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/renderer"
	"github.com/g3n/engine/window"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/overlay"
	"github.com/respawn/respawn/spawner"
)

// macOS lets only the first thread open windows, and init is the last moment that is sure to be on it.
func init() { runtime.LockOSThread() }

// addFountain is all that pooling adds. It returns the function to call once a step.
func addFountain(root *core.Node, name string) (cubes *scene.NodePool, step func()) {
	cube := must(scene.NewCache().Load(name))
	cubes = must(scene.NewNodePool(cube, pool.Options{Size: 150, WhenEmpty: pool.RecycleOldest}))
	root.Add(cubes)

	motion := pool.Attach[spawner.Motion](cubes.Pool)
	ground := spawner.Ground{Height: 0.5, Restitution: 0.3}
	fly := func(h pool.Handle, n *scene.Node, dt float32) bool {
		n.Place(motion.Of(h).FlyFor(n.Position(), n.Quaternion(), ground, dt))
		return true
	}
	upwards := spawner.Range{Min: math32.Vector3{X: -3, Y: 8, Z: -3}, Max: math32.Vector3{X: 3, Y: 14, Z: 3}}
	emitter := must(spawner.NewEmitter(spawner.Options{Rate: 50, Velocity: upwards, Spin: spawner.Spread(3)}))

	return cubes, func() {
		cubes.Update(spawner.Step)
		for range emitter.Step() {
			at, thrown := emitter.Next()
			if h, _, err := cubes.Spawn(scene.Pose{Position: at}); err == nil {
				*motion.Of(h) = thrown
				_ = cubes.SetColor(h, 0xffb340)
				_ = cubes.Every(h, fly)
			}
		}
	}
}

func main() {
	name := flag.String("model", "cube", "a built-in shape or a model file")
	limit := flag.Duration("for", 24*time.Hour, "exit after this long")
	flag.Parse()

	if err := window.Init(800, 600, "respawn in g3n"); err != nil {
		log.Fatal(err)
	}
	win := window.Get().(*window.GlfwWindow)
	gs := win.Gls()
	render := renderer.NewRenderer(gs)
	if err := render.AddDefaultShaders(); err != nil {
		log.Fatal(err)
	}

	root := core.NewNode()
	sun := light.NewDirectional(math32.NewColor("white"), 0.7)
	sun.SetPosition(1, 2, 2)
	root.Add(sun).Add(light.NewAmbient(math32.NewColor("white"), 0.4))
	cam := camera.New(1)
	cam.SetPosition(0, 5, 20)

	cubes, step := addFountain(root, *name)

	var pools pool.Registry
	if err := pools.Add("cubes", cubes); err != nil {
		log.Fatal(err)
	}
	hud := must(overlay.New(gs))

	var clock spawner.Clock
	for start, last := time.Now(), time.Now(); !win.ShouldClose() && time.Since(start) < *limit; {
		now := time.Now()
		for range clock.Advance(now.Sub(last)) {
			cubes.Remember()
			step()
		}
		last = now
		cubes.SetBlend(clock.Blend())

		width, height := win.GetFramebufferSize()
		gs.Viewport(0, 0, int32(width), int32(height))
		cam.SetAspect(float32(max(width, 1)) / float32(max(height, 1)))
		gs.Clear(gls.COLOR_BUFFER_BIT | gls.DEPTH_BUFFER_BIT)
		if err := render.Render(root, cam); err != nil {
			log.Fatal(err)
		}
		hud.Print(cubes.Stats().Spawned, " cubes thrown")
		hud.Draw(&pools, width, height)
		win.SwapBuffers()
		win.PollEvents()
	}
	log.Printf("%d spawned, %d built, %d drawn in the last frame", cubes.Stats().Spawned, cubes.Stats().Created, cubes.Drawn())
	hud.Close()
	pools.Close()
	win.Destroy()
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
