package pool_test

import (
	"fmt"
	"log"
	"time"

	"github.com/respawn/respawn/pool"
)

func Example() {
	type bullet struct{ x, speed float32 }
	bullets, err := pool.New[bullet](pool.Options{Size: 64, WhenEmpty: pool.RecycleOldest})
	if err != nil {
		log.Fatal(err)
	}
	fly := func(_ pool.Handle, b *bullet, dt float32) bool {
		b.x += b.speed * dt
		return true
	}

	h, b, _ := bullets.Spawn()
	b.speed = 10
	_ = bullets.Every(h, fly)
	_ = bullets.ReleaseAfter(h, 3*time.Second)

	bullets.Update(2 * time.Second)
	fmt.Println(bullets.Get(h).x)
	bullets.Update(2 * time.Second)
	fmt.Println(h.Alive(), bullets.Get(h))
	// Output:
	// 20
	// false <nil>
}

func ExampleNewWith() {
	type path struct{ points []int }
	paths, _ := pool.NewWith(pool.Lifecycle[path]{
		New: func() (*path, error) { return &path{points: make([]int, 0, 100)}, nil },
	}, pool.Options{Size: 1})

	h, p, _ := paths.Spawn()
	p.points = append(p.points, 1, 2, 3)
	_ = paths.Release(h)

	_, p, _ = paths.Spawn()
	fmt.Println(len(p.points), cap(p.points))
	// Output: 0 100
}

func ExampleAttach() {
	type enemy struct{}
	enemies, _ := pool.New[enemy](pool.Options{Size: 8})
	health := pool.Attach[int](enemies)
	health.OnSpawn(func(_ pool.Handle, points *int) { *points = 100 })

	h, _, _ := enemies.Spawn()
	*health.Of(h) -= 30
	fmt.Println(*health.Of(h))
	// Output: 70
}

func ExampleOwn() {
	chunks, _ := pool.New[struct{}](pool.Options{Size: 4})
	coins, _ := pool.New[int](pool.Options{Size: 40})

	chunk, _, _ := chunks.Spawn()
	coin, _, _ := coins.Spawn()
	_ = pool.Own(chunk, coin)

	_ = chunks.Release(chunk)
	fmt.Println(coin.Alive())
	// Output: false
}

func ExampleFlat() {
	sparks, _ := pool.NewFlat[float32](pool.Options{Size: 1000})
	speed := pool.Attach[float32](sparks.Pool)
	h, _, _ := sparks.Spawn()
	*speed.Of(h) = 2

	for span := range sparks.Spans() {
		heights := sparks.Rows(span)
		for i, v := range speed.Rows(span) {
			heights[i] += v
		}
	}
	fmt.Println(*sparks.Get(h))
	// Output: 2
}

func ExampleRegistry() {
	var pools pool.Registry
	defer pools.Close()
	scores, _ := pool.New[int](pool.Options{Size: 10})
	_ = pools.Add("scores", scores)

	found, _ := pool.Lookup[*pool.Pool[int]](&pools, "scores")
	_, _, _ = found.Spawn()
	for name, p := range pools.All() {
		fmt.Println(name, p.Stats().Active, p.Stats().Free)
	}
	// Output: scores 1 9
}

func ExamplePool_OnPressure() {
	shells, _ := pool.New[int](pool.Options{Size: 2, Max: 3})
	shells.OnPressure(func(p pool.Pressure) { fmt.Printf("grew by %d, refused %d\n", p.Grown, p.Refused) })
	for range 1000 {
		_, _, _ = shells.Spawn()
	}
	shells.Update(time.Second / 60)
	// Output: grew by 1, refused 997
}

func ExampleHandle_Reason() {
	enemies, _ := pool.New[struct{}](pool.Options{})
	enemies.OnDespawn(func(h pool.Handle, _ *struct{}) {
		if h.Reason() == pool.Released {
			fmt.Println("explosion")
		}
	})
	shot, _, _ := enemies.Spawn()
	_, _, _ = enemies.Spawn()
	_ = enemies.Release(shot)
	enemies.ReleaseAll()
	// Output: explosion
}
