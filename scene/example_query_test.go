package scene_test

import (
	"fmt"
	"log"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

func ExampleQuerier() {
	cube, err := scene.NewCache().Load("cube")
	if err != nil {
		log.Fatal(err)
	}
	ships, err := scene.NewNodePool(cube, pool.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer ships.Close()
	for x := range 5 {
		_, _, _ = ships.Spawn(scene.At(2*float32(x), 0, 0))
	}
	cam := camera.New(1280.0 / 720)
	cam.SetPosition(0, 0, 10)

	hit, ok := ships.Raycast(scene.PixelRay(cam, 640, 360, 1280, 720)) // a click in the middle
	fmt.Println(ok, hit.Point, hit.Distance)

	var found []pool.Handle // keep it, and no query allocates
	found = ships.AppendInSphere(found[:0], hit.Point, 5)
	for _, h := range found {
		_ = ships.Release(h)
	}
	_, distance, _ := ships.Nearest(math32.Vector3{}, math32.Infinity, pool.Handle{})
	fmt.Println(len(found), "destroyed; the next is at", distance)
	// Output:
	// true {0 0 0.5} 9.5
	// 3 destroyed; the next is at 6
}
