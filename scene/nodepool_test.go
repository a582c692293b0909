package scene_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/internal/testgl"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

func TestSwitchedPoolsHoldAndAllocateWhatUnpooledOnesDo(t *testing.T) {
	const size, spawns = 5000, 1000
	model := cube()
	play := func(unpooled bool) (held, perSpawn int) {
		var r pool.Registry
		defer r.Close()
		before, opts := testgl.LiveHeap(), pool.Options{Size: size, Unpooled: unpooled}
		nodes := must(scene.NewNodePool(model, opts))
		opts.Size = 100 // a prefab pool keeps the room that it has made in its lists
		lights := must(scene.NewPrefabPool(func() (*light.Point, error) { return light.NewPoint(&math32.Color{R: 1}, 1), nil }, opts))
		check(t, errors.Join(r.Add("nodes", nodes), r.Add("lights", lights), r.Add("rows", must(scene.NewEntityPool(model, pool.Options{})))))
		if got := r.Unpool(); !slices.Equal(got, []string{"rows"}) {
			t.Errorf("still pooled: %q", got)
		}
		allocated := allocs.Count(func() {
			for range spawns {
				_, _, err := nodes.Spawn(scene.At(0, 0, 0))
				_, _, other := lights.Spawn(scene.At(0, 0, 0))
				check(t, errors.Join(err, other))
			}
		})
		return testgl.LiveHeap() - before, int(allocated+spawns/2) / spawns
	}
	held, perSpawn := play(false)
	wantHeld, wantPerSpawn := play(true)
	if want(t, "allocations a spawn", perSpawn, wantPerSpawn); held > wantHeld*105/100 {
		t.Errorf("switched pools hold %d bytes, and unpooled ones %d", held, wantHeld)
	}
}
