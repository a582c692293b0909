package scene_test

import (
	"fmt"
	"log"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

func Example() {
	root := core.NewNode()

	ship, err := scene.NewCache().Load("cube") // or "ship.glb"
	if err != nil {
		log.Fatal(err)
	}
	ships, err := scene.NewNodePool(ship, pool.Options{Size: 150, WhenEmpty: pool.RecycleOldest})
	if err != nil {
		log.Fatal(err)
	}
	root.Add(ships) // an ordinary g3n node, drawn by g3n's own renderer

	fly := func(_ pool.Handle, n *scene.Node, dt float32) bool {
		n.TranslateZ(10 * dt)
		return true
	}
	h, node, _ := ships.Spawn(scene.At(0, 1, 0))
	_ = ships.Every(h, fly) // cancelled when this life ends
	_ = ships.ReleaseAfter(h, 3*time.Second)

	ships.Update(time.Second / 2) // once a frame
	fmt.Println(node.Position())
	// Output: {0 1 5}
}

func ExampleEntityPool() {
	cube, _ := scene.NewCache().Load("cube")
	sparks, _ := scene.NewEntityPool(cube.Sized(0.1), pool.Options{Size: 100_000, Lifetime: time.Second})
	defer sparks.Close()
	_, spark, _ := sparks.Spawn(scene.At(0, 1, 0))
	spark.Color = 0xffb340

	rise := func(span pool.Span) {
		rows := sparks.Rows(span)
		for i := range rows {
			rows[i].Position.Y += 0.5
		}
	}
	sparks.Parallel(rise) // once a frame
	fmt.Println(spark.Position)
	// Output: {0 1.5 0}
}

func ExamplePrefabPool() {
	flares, _ := scene.NewPrefabPool(func() (*light.Point, error) {
		return light.NewPoint(math32.NewColor("orange"), 2), nil
	}, pool.Options{Size: 4, WhenEmpty: pool.RecycleOldest})
	flares.OnSpawn(func(_ pool.Handle, f *scene.Prefab[*light.Point]) { f.Node.SetIntensity(2) })

	h, flare, _ := flares.Spawn(scene.At(0, 3, 0))
	fmt.Println(flare.Visible())
	_ = flares.Release(h)
	fmt.Println(flare.Visible())
	// Output:
	// true
	// false
}
