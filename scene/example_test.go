package scene_test

import (
	"fmt"
	"log"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner/rigid"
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
	}, pool.Options{Size: 1, WhenEmpty: pool.RecycleOldest})

	h, flare, _ := flares.Spawn(scene.At(0, 3, 0))
	flare.SetIntensity(0)
	_ = flares.Release(h)
	fmt.Println(flare.Visible())
	_, flare, _ = flares.Spawn(scene.At(0, 3, 0))
	fmt.Println(flare.Visible(), flare.Intensity())
	// Output:
	// false
	// true 2
}

func ExampleModel_WithLevels() {
	cache := scene.NewCache()
	ship, _ := cache.Load("sphere") // or "ship.glb"
	far, _ := cache.Load("cube")    // or "ship-far.glb"

	ship, err := ship.WithLevels(scene.Level{Model: far, Pixels: 30})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ship.LevelTriangles()[1:])
	// Output: [12]
}

func Example_sharedThreads() {
	cube, _ := scene.NewCache().Load("cube")
	sparks, _ := scene.NewEntityPool(cube, pool.Options{Size: 100_000})
	defer sparks.Close()

	threads := workers.New(4)
	defer threads.Close()
	sparks.SetWorkers(threads)
	world, err := rigid.NewWorld(rigid.Options{Workers: threads})
	if err != nil {
		log.Panic(err)
	}
	defer world.Close()
	fmt.Println(world.Stats().Threads)
	// Output: 4
}
