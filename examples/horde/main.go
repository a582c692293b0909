// Command horde plays the game in g3n's own window. Space pauses, F3 hides the overlay and Esc quits.
package main

import (
	"log"
	"runtime"
	"time"

	"github.com/g3n/engine/window"

	"github.com/respawn/respawn/examples/horde/game"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/overlay"
)

func init() { runtime.LockOSThread() } // macOS lets only the first thread open windows

func main() {
	if err := window.Init(1280, 720, "horde"); err != nil {
		log.Fatal(err)
	}
	win := window.Get().(*window.GlfwWindow)
	render, hud := game.Must(scene.NewRenderer(win.Gls())), game.Must(overlay.New(win.Gls()))
	g := game.New(scene.SetOptions{}, 1, game.Load("models/creature.glb"), 2000)
	paused := false
	win.Subscribe(window.OnKeyUp, func(_ string, e any) { g.Key(e.(*window.KeyEvent).Key, false) })
	win.Subscribe(window.OnKeyDown, func(_ string, e any) {
		switch key := e.(*window.KeyEvent).Key; key {
		case window.KeyEscape:
			win.SetShouldClose(true)
		case window.KeySpace:
			paused = !paused
		case window.KeyF3:
			hud.Panel = !hud.Panel
		default:
			g.Key(key, true)
		}
	})
	width, height := win.GetFramebufferSize() // which allocates, so not in each frame
	win.Subscribe(window.OnWindowSize, func(string, any) { width, height = win.GetFramebufferSize() })
	rayAt := func(x, y float32) scene.Ray {
		scaleX, scaleY := win.GetScale() // from the cursor's units to pixels
		return scene.PixelRay(g.Camera, x*float32(scaleX), y*float32(scaleY), float32(width), float32(height))
	}
	win.Subscribe(window.OnCursor, func(_ string, e any) { g.Aim(rayAt(e.(*window.CursorEvent).Xpos, e.(*window.CursorEvent).Ypos)) })
	win.Subscribe(window.OnMouseDown, func(_ string, e any) { g.Select(rayAt(e.(*window.MouseEvent).Xpos, e.(*window.MouseEvent).Ypos)) })

	for last := time.Now(); !win.ShouldClose(); win.PollEvents() {
		elapsed := time.Since(last)
		if last = last.Add(elapsed); !paused {
			g.Advance(elapsed, g.Step)
		}
		if err := g.Render(render, g.Camera, width, height); err != nil {
			log.Fatal(err)
		}
		g.Show(hud)
		hud.Draw(&g.Pools, width, height)
		win.SwapBuffers()
	}
}
