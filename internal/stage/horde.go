package stage

import (
	"fmt"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/window"

	"github.com/respawn/respawn/examples/horde/game"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/overlay"
)

// playHorde plays the game of examples/horde, which knows nothing of this program.
func (st *Stage) playHorde() (Game, error) {
	o, enemies := st.Options, st.Scene.Pools[0].Options
	if enemies.Lifetime > 0 || enemies.WhenEmpty != pool.Refuse {
		return Game{}, fmt.Errorf("%s: the game keeps its pool of enemies full, so it takes no lifetime, and when empty it must refuse", st.Scene.Name)
	}
	pools := scene.SetOptions{Entities: o.Mode == ECS, Unpooled: o.Mode == Unpooled, Workers: o.Workers}
	g := game.New(pools, o.Seed, st.Models[0], enemies.Size)
	keys := map[window.Key]window.Key{
		window.KeyW: window.KeyW, window.KeyA: window.KeyA, window.KeyS: window.KeyS, window.KeyD: window.KeyD, window.KeyR: window.KeyR,
		window.KeyUp: window.KeyW, window.KeyLeft: window.KeyA, window.KeyDown: window.KeyS, window.KeyRight: window.KeyD,
	}
	return Game{
		Root: g.Root, Pools: &g.Pools, Step: g.Step, Close: g.Close,
		Background: g.Background, Shadows: g.Shadows, Camera: g.Camera, Aim: g.Aim, Click: g.Select,
		Overlay: func(hud *overlay.Overlay, _ camera.ICamera) { g.Show(hud) },
		Key: func(key window.Key, down bool) bool {
			meaning, taken := keys[key]
			if taken = taken && (key != window.KeyS || g.Manual); taken { // until someone drives, S is the next scene
				g.Key(meaning, down)
			}
			return taken
		},
	}, nil
}
