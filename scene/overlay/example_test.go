package overlay_test

import (
	"log"

	"github.com/g3n/engine/window"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/overlay"
)

func Example() {
	win := window.Get().(*window.GlfwWindow)
	var pools pool.Registry // add the game's pools to it

	hud, err := overlay.New(win.Gls())
	if err != nil {
		log.Fatal(err)
	}
	defer hud.Close()

	for score := 0; !win.ShouldClose(); score++ {
		// Update the game and render its scene here.
		hud.Print("score ", score)
		hud.Help("Esc", "quit")
		width, height := win.GetFramebufferSize()
		hud.Draw(&pools, width, height)
		win.SwapBuffers()
		win.PollEvents()
	}
}
