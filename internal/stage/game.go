package stage

import (
	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/window"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/overlay"
)

// Game is all that the program needs of what it plays. Root, Pools, Step and Close are required.
//
// A game that builds its own nodes and pools joins the program in three moves:
//
//  1. A scene file, assets/scenes/NAME.toml, with game = "NAME" and one [[pool]] that has the name, the
//     size and the model of the game's main pool. That pool is not built: it is what -n and -model change.
//  2. NAME in Builtins and games, in internal/scenefile/games.go.
//  3. A case in [Stage.start] that returns a Game. It finds the mode, the seed and the threads in
//     st.Options, the size in st.Scene.Pools[0].Options.Size, and the model, loaded, in st.Models[0].
//     It may run on any goroutine, and calls no GL.
//
// The program does the rest through Pools. It blends them, sets their detail and instancing, colours
// their levels, takes state_hash and -dump from their poses, and calls ReleaseAll for R.
type Game struct {
	Root  *core.Node // with its lights and its ground
	Pools *pool.Registry
	Step  func() // by 1/60 s. It counts as tasks, unless it enters other phases of the stage's Watch
	Close func()

	Background math32.Color
	Shadows    *scene.Shadows // the program renders them, and Close closes them

	// Camera is one that the game moves. Without it, the user orbits Target, starting at Eye.
	Camera      *camera.Camera
	Eye, Target math32.Vector3

	// Frame is called before each frame, which is drawn at share blend of the way through the last step.
	Frame func(blend float32)
	// Overlay adds the game's lines and marks.
	Overlay func(hud *overlay.Overlay, cam camera.ICamera)

	// Key is told when a key goes down or up. It reports whether it is the game's, and not the program's.
	Key func(key window.Key, down bool) (taken bool)
	// Aim is told the ray under the pointer before each frame's steps, and Click that of a click.
	Aim, Click func(scene.Ray)

	Speed func(name string, h pool.Handle) float32 // of an object of that pool, for -dump
	Err   func() error                             // what has failed since it was last asked
}

// start is the one place where the game is chosen.
func (st *Stage) start() (Game, error) {
	switch st.Scene.Game {
	case "runner":
		return st.playFile(newRunner)
	case "bullets":
		return st.playFile(newBullets)
	case "horde":
		return st.playHorde()
	}
	return st.playFile(nil)
}

// fillIn gives the optional functions one that does nothing.
func (g *Game) fillIn() {
	if g.Frame == nil {
		g.Frame = func(float32) {}
	}
	if g.Overlay == nil {
		g.Overlay = func(*overlay.Overlay, camera.ICamera) {}
	}
	if g.Key == nil {
		g.Key = func(window.Key, bool) bool { return false }
	}
	if g.Aim == nil {
		g.Aim = func(scene.Ray) {}
	}
	if g.Click == nil {
		g.Click = func(scene.Ray) {}
	}
	if g.Speed == nil {
		g.Speed = func(string, pool.Handle) float32 { return 0 }
	}
	if g.Err == nil {
		g.Err = func() error { return nil }
	}
}
