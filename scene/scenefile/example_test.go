package scenefile_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/g3n/engine/core"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/scenefile"
	"github.com/respawn/respawn/spawner"
)

func Example() {
	files := fstest.MapFS{"rain.toml": {Data: []byte(`
format = 1

[[pool]]
name = "drops"
model = "sphere"
size = 100

[[spawner]]
pool = "drops"
rate = 30
place = [0, 10, 0]
extent = [5, 0, 5]`)}}

	s, err := scenefile.Load("rain.toml", scenefile.Options{FS: files})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()
	root := core.NewNode()
	root.Add(s.Root)

	for range 120 {
		s.Update(spawner.Step) // or however long the frame took
		// Render root here, with s.NewCamera or a camera of your own.
	}
	fmt.Println(s.Pool("drops").Stats().Active)
	// Output: 60
}

func ExamplePool_OnStep() {
	s, err := scenefile.Load("cubes", scenefile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	cubes := s.Pool("cubes")
	cubes.OnStep(func(h pool.Handle) {
		if cubes.Motion(h).Velocity.Y < 0 { // it has begun to fall
			_ = cubes.Release(h)
		}
	})
	for range 600 {
		s.Step()
	}
	fmt.Println(cubes.Stats().Recycled)
	// Output: 0
}
