package scene_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/respawn/respawn/scene"
)

func ExampleLoadOptions() {
	const knight = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 3 1 0\no Body\nf 1 2 3\no Round_Shield\nf 2 4 3\n"
	cache := scene.NewCacheFS(fstest.MapFS{"knight.obj": {Data: []byte(knight)}})

	m, err := cache.LoadWith(context.Background(), "knight.obj", scene.LoadOptions{
		KeepOrigin: true,
		Without:    []string{"*_Shield"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Bounds())
	for _, node := range m.Nodes() {
		fmt.Println(node.Name, node.Kept, "of", node.Triangles)
	}
	// Output:
	// {{0 0 0} {1 2 0}}
	// Body 1 of 1
	// Round_Shield 0 of 1
}
