package scene_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

// row spawns n objects along x, 10 apart, and asks until the pool has an index.
func row[T any](p askedPool[T], n int) (handles []pool.Handle, objects []*T) {
	for i := range n {
		h, obj, _ := p.Spawn(scene.At(10*float32(i), 0, 0))
		handles, objects = append(handles, h), append(objects, obj)
	}
	for range 10 {
		p.AppendInSphere(nil, vec3{}, 1)
	}
	return handles, objects
}

func TestQueriesSeeEverySetterOfANodeThatWasKept(t *testing.T) {
	p := must(scene.NewNodePool(cube(), pool.Options{}))
	defer p.Close()
	handles, nodes := row(p, 200)
	for i, move := range []func(*scene.Node){
		func(n *scene.Node) { n.SetPosition(1, 5, 3) },
		func(n *scene.Node) { n.SetPositionVec(&vec3{Y: 9}) },
		func(n *scene.Node) { n.SetPositionX(-20) },
		func(n *scene.Node) { n.SetPositionY(3) },
		func(n *scene.Node) { n.SetPositionZ(3) },
		func(n *scene.Node) { n.TranslateOnAxis(&vec3{Z: 1}, 3) },
		func(n *scene.Node) { n.TranslateX(3) },
		func(n *scene.Node) { n.TranslateY(3) },
		func(n *scene.Node) { n.TranslateZ(3) },
		func(n *scene.Node) { n.SetScale(5, 5, 5) },
		func(n *scene.Node) { n.SetScaleVec(&vec3{X: 5, Y: 1, Z: 1}) },
		func(n *scene.Node) { n.SetScaleX(5) },
		func(n *scene.Node) { n.SetScaleY(5) },
		func(n *scene.Node) { n.SetScaleZ(5) },
		func(n *scene.Node) { n.SetMatrix(math32.NewMatrix4().MakeTranslation(0, -30, 0)) },
		func(n *scene.Node) { n.Place(vec3{Z: 40}, math32.Quaternion{W: 1}) },
	} {
		move(nodes[i])
		corner := *new(nodes[i].Scale()).MultiplyScalar(0.45).Add(new(nodes[i].Position()))
		for _, direction := range []vec3{{X: 1}, {Y: 1}} {
			if hit, _ := p.Raycast(scene.Ray{Origin: corner, Direction: direction, Length: 0.3}); hit.Handle != handles[i] {
				t.Errorf("setter %d went unseen", i)
			}
		}
	}
}

func TestQueriesSeeAnEntityThatWasKept(t *testing.T) {
	p := must(scene.NewEntityPool(cube(), pool.Options{}))
	defer p.Close()
	handles, entities := row(p, 200)
	for i, then := range []func(){func() { p.Update(time.Millisecond) }, p.UpdateMatrixWorld, func() { p.Get(handles[2]) }} {
		for range 10 {
			p.AppendInSphere(nil, vec3{}, 1)
		}
		entities[i].Position.Y = 50
		then()
		h, _, _ := p.Nearest(entities[i].Position, 1, pool.Handle{})
		want(t, "nearest", h, handles[i])
	}
}

func TestAPointerIsFollowedOverFourQueries(t *testing.T) {
	for askedBefore := range 8 {
		p := must(scene.NewEntityPool(cube(), pool.Options{}))
		for range 200 {
			_, _, _ = p.Spawn(scene.Pose{})
		}
		for range askedBefore {
			p.AppendInSphere(nil, vec3{}, 1)
		}
		h, e, _ := p.Spawn(scene.Pose{})
		for range 4 {
			p.AppendInSphere(nil, vec3{}, 1)
		}
		e.Position.Y = 50
		got, _, _ := p.Nearest(e.Position, 1, pool.Handle{})
		want(t, "nearest", got, h)
		p.Close()
	}
}

func TestQueriesOfOddVolumesAndPools(t *testing.T) {
	p := must(scene.NewEntityPool(cube(), pool.Options{}))
	handles, _ := row(p, 200)
	_, _, _ = p.Spawn(scene.At(3e38, -3e38, 0))
	_, _, _ = p.Spawn(scene.At(math32.Infinity, 0, 0))
	nan := vec3{X: math32.NaN()}
	want(t, "in an endless sphere", len(p.AppendInSphere(nil, vec3{}, math32.Infinity)), 201)
	want(t, "in a huge sphere", len(p.AppendInSphere(nil, vec3{}, 1e30)), 200)
	want(t, "in a sphere of radius 0", len(p.AppendInSphere(nil, vec3{X: 10}, 0)), 1)
	want(t, "in a negative sphere", len(p.AppendInSphere(nil, vec3{}, -20)), 0)
	want(t, "in a sphere at NaN", len(p.AppendInSphere(nil, nan, 20))+len(p.AppendInSphere(nil, vec3{}, nan.X)), 0)
	want(t, "in a box that is inside out", len(p.AppendInBox(nil, math32.Box3{Min: vec3{X: 50}})), 0)
	for _, ray := range []scene.Ray{{}, {Origin: nan, Direction: vec3{X: 1}}, {Direction: nan}, {Direction: vec3{X: 1}, Length: -1}} {
		_, ok := p.Raycast(ray)
		want(t, fmt.Sprint("a hit of ", ray), ok, false)
	}
	ray := scene.Ray{Direction: vec3{X: 1e-30}, Ignore: handles[0]}
	hit, _ := p.Raycast(ray)
	want(t, "hit", hit, scene.Hit{Handle: handles[1], Point: vec3{X: 9.5}, Normal: vec3{X: -1}, Distance: 9.5})

	p.SetVisible(false)
	_, ok := p.Raycast(ray)
	want(t, "a hit in a hidden pool", ok, false)
	want(t, "near, in a hidden pool", len(p.AppendInSphere(nil, vec3{}, 10)), 2)
	p.Close()
	want(t, "in a closed pool", len(p.AppendInSphere(nil, vec3{}, 10)), 0)
}

func TestParallelAsksASnapshot(t *testing.T) {
	p := must(scene.NewEntityPool(cube(), pool.Options{}))
	defer p.Close()
	handles, _ := row(p, 6000)
	var wrong atomic.Int32
	visit := func(s pool.Span) {
		var buf [4]pool.Handle
		rows := p.Rows(s)
		for i := range rows {
			slot, at := s.From+i, rows[i].Position
			rows[i].Position.Y = 100
			hit, _ := p.Raycast(scene.Ray{Origin: at, Direction: vec3{X: 1}, Ignore: handles[slot]})
			_, d, _ := p.Nearest(at, math32.Infinity, handles[slot])
			if slot > 0 && slot < 5999 && (hit.Handle != handles[slot+1] || d != 10 || len(p.AppendInSphere(buf[:0], at, 10)) != 3) {
				wrong.Add(1)
			}
		}
	}
	p.WithSnapshot(func() { p.Parallel(visit) })
	want(t, "wrong answers", wrong.Load(), 0)
	want(t, "moved, afterwards", len(p.AppendInSphere(nil, vec3{Y: 100}, 10)), 2)

	p.WithSnapshot(func() {
		p.ReleaseAll()
		_, _, _ = p.Spawn(scene.At(500, 0, 0))
		want(t, "released since the snapshot", len(p.AppendInSphere(nil, vec3{}, math.MaxFloat32)), 0)
	})
	defer func() { want(t, "a panic without a snapshot", recover() != nil, true) }()
	p.Parallel(func(pool.Span) { p.AppendInSphere(nil, vec3{}, 1) })
}

func askEveryWay[T any](t *testing.T, p askedPool[T]) {
	defer p.Close()
	handles, _ := row(p, 500)
	rng, found := rand.New(rand.NewPCG(1, 1)), make([]pool.Handle, 0, 500)
	ask := func() {
		at := vecWithin(rng, 20)
		found = p.AppendInSphere(found[:0], at, 5)
		found = p.AppendInBox(found[:0], math32.Box3{Min: at, Max: vec3{X: 20, Y: 20, Z: 20}})
		p.Nearest(at, 50, pool.Handle{})
		p.Raycast(scene.Ray{Origin: at, Direction: *at.Clone().Negate()})
	}
	step := func() {
		p.Update(time.Millisecond)
		for range 100 {
			k := rng.IntN(len(handles))
			_ = p.Release(handles[k])
			handles[k], _, _ = p.Spawn(scene.Pose{Position: vecWithin(rng, 20)})
			ask()
		}
		p.WithSnapshot(ask)
	}
	step()
	want(t, "allocations", allocs.Count(func() {
		for range 30 {
			step()
		}
	}), 0)
}

func TestQueriesAllocateNothing(t *testing.T) {
	askEveryWay(t, must(scene.NewEntityPool(cube(), pool.Options{})))
	askEveryWay(t, must(scene.NewNodePool(cube(), pool.Options{})))
}
