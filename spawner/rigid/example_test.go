package rigid_test

import (
	"fmt"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/spawner/rigid"
)

func Example() {
	world, err := rigid.NewWorld(rigid.Options{Size: 150})
	if err != nil {
		panic(err)
	}
	defer world.Close()
	cube, err := rigid.Box(math32.Vector3{X: 0.5, Y: 0.5, Z: 0.5})
	if err != nil {
		panic(err)
	}

	body := rigid.Body{Shape: cube, Friction: 0.6}
	body.Position.Y = 5
	h, err := world.Spawn(body)
	if err != nil {
		panic(err)
	}
	world.OnContact(func(c rigid.Contact) { fmt.Printf("hit at %.0f m/s\n", c.Speed) })
	for range 120 {
		world.Step()
	}
	if state, ok := world.State(h); ok {
		fmt.Printf("rests at y = %.2f\n", state.Position.Y)
	}
	// Output:
	// hit at 9 m/s
	// rests at y = 0.50
}
