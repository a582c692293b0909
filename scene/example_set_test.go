package scene_test

import (
	"fmt"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
)

// The same code runs on nodes if Entities is false.
func ExampleSet() {
	set := scene.NewSet(scene.SetOptions{Entities: true})
	defer set.Close()
	dart := must(scene.NewCache().Load("cylinder"))
	darts := must(scene.NewPool[math32.Vector3](set, "darts", dart, pool.Options{Size: 64, Lifetime: time.Second}))
	at, velocity := math32.Vector3{Y: 1}, math32.Vector3{X: 30}
	first := must(darts.Spawn(scene.Facing(at, velocity, math32.Vector3{}).Scaled(1), velocity))

	step := func() {
		set.Pools.Update(spawner.Step)
		for h, velocity := range darts.All() {
			darts.Move(h, *velocity.Clone().DivideScalar(spawner.StepsPerSecond))
		}
	}
	set.Advance(105*time.Millisecond, step) // in each frame, before set.Render
	fmt.Printf("%.1f\n", darts.PositionOf(first))
	// Output: {3.0 1.0 0.0}
}
