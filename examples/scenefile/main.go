// Command scenefile plays a scene file, with the overlay, in g3n's own window and renderer.
package main

import (
	"flag"
	"log"
	"runtime"
	"time"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/renderer"
	"github.com/g3n/engine/window"

	"github.com/respawn/respawn/scene/overlay"
	"github.com/respawn/respawn/scene/scenefile"
)

// macOS lets only the first thread open windows, and init is the last moment that is sure to be on it.
func init() { runtime.LockOSThread() }

func main() {
	name := flag.String("scene", "cubes", "a scene file or a built-in scene")
	limit := flag.Duration("for", 24*time.Hour, "exit after this long")
	flag.Parse()

	s, err := scenefile.Load(*name, scenefile.Options{})
	check(err)
	cam := s.NewCamera(1)

	check(window.Init(800, 600, *name))
	win := window.Get().(*window.GlfwWindow)
	gs := win.Gls()
	render := renderer.NewRenderer(gs)
	check(render.AddDefaultShaders())
	gs.ClearColor(s.Background.R, s.Background.G, s.Background.B, 1)
	hud, err := overlay.New(gs)
	check(err)

	for start, last := time.Now(), time.Now(); !win.ShouldClose() && time.Since(start) < *limit; {
		now := time.Now()
		s.Update(now.Sub(last))
		last = now

		if s.Shadows != nil {
			check(s.Shadows.Render(gs))
		}
		width, height := win.GetFramebufferSize()
		gs.Viewport(0, 0, int32(width), int32(height))
		cam.SetAspect(float32(max(width, 1)) / float32(max(height, 1)))
		gs.Clear(gls.COLOR_BUFFER_BIT | gls.DEPTH_BUFFER_BIT)
		check(render.Render(s.Root, cam))
		hud.Draw(s.Pools, width, height)
		win.SwapBuffers()
		win.PollEvents()
	}
	for name, p := range s.Pools.All() {
		log.Printf("%s: %d spawned", name, p.Stats().Spawned)
	}
	hud.Close()
	s.Close()
	win.Destroy()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
