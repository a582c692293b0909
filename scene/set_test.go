package scene_test

import (
	"errors"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
	"github.com/respawn/respawn/spawner/rigid"
)

func everySet(t *testing.T, test func(*testing.T, *scene.Set)) {
	for name, opts := range map[string]scene.SetOptions{"nodes": {}, "unpooled": {Unpooled: true}, "entities": {Entities: true}} {
		t.Run(name, func(t *testing.T) { test(t, scene.NewSet(opts)) })
	}
}

func TestAPoolWithDataActsAlikeInEverySet(t *testing.T) {
	everySet(t, func(t *testing.T, set *scene.Set) {
		defer set.Close()
		p := must(scene.NewPool[int](set, "cubes", cube(), pool.Options{Size: 3, WhenEmpty: pool.Refuse}))
		var heard []int
		p.OnSpawn(func(h pool.Handle, n *int) { heard = append(heard, *n, int(p.PositionOf(h).X)) })
		p.OnDespawn(func(_ pool.Handle, n *int) { heard = append(heard, -*n) })
		spawn := func(n int) pool.Handle { return must(p.Spawn(scene.At(float32(10*n), 0, 0).Scaled(2), n)) }
		first, second, _ := spawn(1), spawn(2), spawn(3)
		_, err := p.Spawn(scene.Transform{}, 9)
		want(t, "a spawn too many is refused", errors.Is(err, pool.ErrExhausted), true)
		check(t, p.Release(first))
		spawn(4)
		for _, n := range p.All() {
			heard = append(heard, *n)
		}
		if all := []int{1, 10, 2, 20, 3, 30, -1, 4, 40, 2, 3, 4}; !slices.Equal(heard, all) {
			t.Errorf("heard %v, want %v", heard, all)
		}

		want(t, "the moved object", p.Move(second, math32.Vector3{Y: 5}), math32.Vector3{X: 20, Y: 5})
		found, _, _ := p.Nearest(math32.Vector3{X: 20, Y: 5}, 1, pool.Handle{})
		moved, _ := p.Transform(found)
		want(t, "its scale", moved.Scale.Z, 2)
		want(t, "a stale handle's data", p.Get(first), nil)
		want(t, "a stale handle's place", p.Move(first, math32.Vector3{Y: 5}), p.PositionOf(first))

		world := must(rigid.NewWorld(rigid.Options{}))
		defer world.Close()
		must(rigid.Bind(world, p, rigid.Body{Shape: must(rigid.Fit(cube().Vertices()))}))
		world.Step()
		want(t, "it falls as a body", p.PositionOf(second).Y < 5, true)

		_, err = scene.NewPool[int](set, "cubes", cube(), pool.Options{})
		want(t, "a second pool of that name is refused", err != nil && len(set.Root.Children()) == 1, true)
	})
}

func TestASetStepsBlendsAndDrawsItsPools(t *testing.T) {
	everySet(t, func(t *testing.T, set *scene.Set) {
		s := newStudio(t)
		set.Root.Add(s.root)
		set.Background, set.Shadows = math32.Color{B: 1}, scene.NewShadows(s.sun, 10, 64)
		p := must(scene.NewPool[float32](set, "cubes", cube(), pool.Options{Size: 1}))
		set.Shadows.Add(p)
		must(p.Spawn(scene.At(-6, 0, 0).Scaled(1), 4))
		wall := must(set.AddScenery(cube()))
		step := func() {
			set.Pools.Update(spawner.Step)
			for h, speed := range p.All() {
				p.Move(h, math32.Vector3{X: *speed})
			}
		}
		frame := func(elapsed time.Duration) {
			set.Advance(elapsed, step)
			check(t, set.Render(s.renderer, s.camera, side, side))
		}
		frame(spawner.Step * 11 / 4) // three quarters of the way from -2 to 2
		picture, blue := window.Capture(), color.RGBA{B: 255, A: 255}
		shows := func(x int) bool { return !near(picture.RGBAAt(side/2+x, side/2), blue) }
		const metre = 22 // pixels
		want(t, "what shows at 0, 1 and 2", [...]bool{shows(0), shows(metre), shows(2 * metre)}, [...]bool{true, true, false})
		want(t, "shadows are drawn", set.Shadows.DrawCalls(), 1)
		want(t, "allocations", testing.AllocsPerRun(1, func() { frame(spawner.Step) }), 0)

		set.Pools.ReleaseAll()
		want(t, "objects and scenery after ReleaseAll", [...]int{p.Len(), wall.Len()}, [...]int{0, 1})
		set.Close()
		want(t, "scenery after Close", wall.Len(), 0)
	})
}

func TestFacingTurnsZAheadAndYUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	direction := func() math32.Vector3 { // often zero, or along another
		return math32.Vector3{X: float32(random.IntN(3) - 1), Y: float32(random.IntN(5) - 2), Z: 3 * float32(random.IntN(3)-1)}
	}
	for range 5000 {
		ahead, up := direction(), direction()
		turn := scene.Facing(math32.Vector3{}, ahead, up).Rotation
		axis := func(v math32.Vector3) *math32.Vector3 { return v.ApplyQuaternion(&turn) }
		is := func(a, b *math32.Vector3) bool {
			return b.Length() < 1e-4 || a.DistanceTo(b.Clone().Normalize()) < 1e-4
		}
		level := ahead.Clone().Sub(up.Clone().MultiplyScalar(ahead.Dot(&up) / max(up.LengthSq(), 1)))
		rolls := up == math32.Vector3{} && (math32.Abs(axis(math32.Vector3{X: 1}).Y) > 1e-4 || axis(math32.Vector3{Y: 1}).Y < -1e-4)
		if !(math32.Abs(turn.Length()-1) < 1e-4) || !is(axis(math32.Vector3{Y: 1}), &up) || !is(axis(math32.Vector3{Z: 1}), level) || rolls {
			t.Fatalf("ahead %v and up %v give %v", ahead, up, turn)
		}
	}
}
