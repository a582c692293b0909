package rigid_test

import (
	"fmt"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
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

// crates is a pool of a program's own. The pools of package scene have both methods already.
type crates struct{ *pool.Flat[crate] }

type crate struct {
	position math32.Vector3
	rotation math32.Quaternion
}

func (p crates) PoseAt(slot int) (math32.Vector3, math32.Quaternion) {
	return p.At(slot).position, p.At(slot).rotation
}

func (p crates) PlaceAt(slot int, position math32.Vector3, rotation math32.Quaternion) {
	*p.At(slot) = crate{position, rotation}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ExampleBind() {
	world := must(rigid.NewWorld(rigid.Options{NoGround: true}))
	defer world.Close()
	level := must(rigid.Mesh([]math32.Vector3{{X: -9, Y: 2, Z: -9}, {X: 9, Y: 2, Z: -9}, {Y: 2, Z: 9}}, []uint32{0, 1, 2}))
	must(world.Spawn(rigid.Body{Shape: level, Static: true, Friction: 0.6}))

	objects := crates{must(pool.NewFlat[crate](pool.Options{Size: 100}))}
	cube := must(rigid.Box(math32.Vector3{X: 0.5, Y: 0.5, Z: 0.5}))
	must(rigid.Bind(world, objects, rigid.Body{Shape: cube, Friction: 0.6}))

	h, object, _ := objects.Spawn()
	object.position.Y = 4
	_ = world.SetVelocity(h, math32.Vector3{Y: 3}, math32.Vector3{})
	for range 180 {
		world.Step()
	}
	hit, _ := world.Raycast(rigid.Ray{Origin: math32.Vector3{Y: 9}, Direction: math32.Vector3{Y: -1}})
	fmt.Printf("rests at y = %.2f, and is what the ray hits: %v\n", object.position.Y, hit.Handle == h)
	// Output: rests at y = 2.50, and is what the ray hits: true
}
