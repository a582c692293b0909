package scene_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/experimental/collision"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

// A fountain is the flight of the demo's: a position for each object, which lives for 150 steps.
type fountain struct {
	rng                   *rand.Rand
	reach                 float32
	positions, velocities []vec3
	ages                  []int
}

func newFountain(n int) *fountain {
	f := &fountain{rand.New(rand.NewPCG(1, 1)), math32.Sqrt(float32(n)) / 2, make([]vec3, n), make([]vec3, n), make([]int, n)}
	for i := range n {
		for range 150 - i*150/n {
			f.step(i)
		}
	}
	return f
}

func (f *fountain) step(i int) vec3 {
	p, v := &f.positions[i], &f.velocities[i]
	if f.ages[i]--; f.ages[i] < 0 {
		*p, *v, f.ages[i] = vecWithin(f.rng, f.reach), vecWithin(f.rng, 3), 149
		p.Y, v.Y = 1, v.Y+11
	}
	v.Y -= 9.81 / 60
	p.X, p.Y, p.Z = p.X+v.X/60, p.Y+v.Y/60, p.Z+v.Z/60
	if p.Y < 0.5 {
		p.Y, v.Y = 0.5, -0.3*v.Y
	}
	return *p
}

// ray goes from the demo's camera to the ground.
func (f *fountain) ray() scene.Ray {
	eye, target := vec3{Y: 1.2*f.reach + 12, Z: 2.4*f.reach + 24}, vecWithin(f.rng, f.reach)
	target.Y = 0
	return scene.Ray{Origin: eye, Direction: *target.Sub(&eye).Normalize()}
}

func fill[T any](b *testing.B, p askedPool[T], f *fountain) {
	b.Cleanup(p.Close)
	for _, at := range f.positions {
		_, _, _ = p.Spawn(scene.Pose{Position: at, Rotation: anyRotation(f.rng)})
	}
}

// BenchmarkNeighbours times a step in which each object moves and finds those within 2 m.
func BenchmarkNeighbours(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		var f *fountain
		var found []pool.Handle
		entities := func(name string, prepare func(p *scene.EntityPool), step func(p *scene.EntityPool)) {
			b.Run(fmt.Sprint(n, "/entities/", name), func(b *testing.B) {
				p := must(scene.NewEntityPool(cube(), pool.Options{Size: n}))
				f = newFountain(n)
				if fill(b, p, f); prepare != nil {
					prepare(p)
				}
				for b.Loop() {
					p.Update(time.Second / 60)
					step(p)
				}
			})
		}
		moveThenAsk := func(ask func(p *scene.EntityPool, slot int, at vec3)) func(p *scene.EntityPool) {
			return func(p *scene.EntityPool) {
				for s := range p.Spans() {
					rows := p.Rows(s)
					for i := range rows {
						rows[i].Position = f.step(s.From + i)
					}
				}
				for slot, at := range f.positions {
					ask(p, slot, at)
				}
			}
		}
		entities("all move, then all ask", nil, moveThenAsk(func(p *scene.EntityPool, _ int, at vec3) { found = p.AppendInSphere(found[:0], at, 2) }))
		entities("the nearest", nil, moveThenAsk(func(p *scene.EntityPool, slot int, at vec3) { p.Nearest(at, math32.Infinity, p.HandleAt(slot)) }))
		entities("each task asks and moves", func(p *scene.EntityPool) {
			for h := range p.All() {
				_ = p.Every(h, func(h pool.Handle, e *scene.Entity, _ float32) bool {
					found = p.AppendInSphere(found[:0], e.Position, 2)
					e.Position = f.step(h.Slot())
					return true
				})
			}
		}, func(*scene.EntityPool) {})
		entities("each row asks and moves", nil, func(p *scene.EntityPool) {
			for s := range p.Spans() {
				rows := p.Rows(s)
				for i := range rows {
					found = p.AppendInSphere(found[:0], rows[i].Position, 2)
					rows[i].Position = f.step(s.From + i)
				}
			}
		})
		entities("each asks and is respawned", nil, func(p *scene.EntityPool) {
			for h, e := range p.All() {
				found = p.AppendInSphere(found[:0], e.Position, 2)
				_ = p.Release(h)
				_, _, _ = p.Spawn(scene.Pose{Position: f.step(f.rng.IntN(n))})
			}
		})
		b.Run(fmt.Sprint(n, "/nodes/each task asks and moves"), func(b *testing.B) {
			p, f := must(scene.NewNodePool(cube(), pool.Options{Size: n})), newFountain(n)
			fill(b, p, f)
			for h := range p.All() {
				_ = p.Every(h, func(h pool.Handle, n *scene.Node, _ float32) bool {
					found = p.AppendInSphere(found[:0], n.Position(), 2)
					n.SetPositionVec(new(f.step(h.Slot())))
					return true
				})
			}
			for b.Loop() {
				p.Update(time.Second / 60)
			}
		})
	}
}

// BenchmarkRays times rays into 10,000 cubes, of which the pool has to assume at each step that all have moved.
func BenchmarkRays(b *testing.B) {
	const n = 10_000
	b.Run("g3n", func(b *testing.B) {
		f, root := newFountain(n), core.NewNode()
		shape, look := geometry.NewCube(1), material.NewStandard(&math32.Color{})
		for _, at := range f.positions {
			mesh := graphic.NewMesh(shape, look)
			mesh.SetPositionVec(&at)
			mesh.SetQuaternionQuat(new(anyRotation(f.rng)))
			root.Add(mesh)
		}
		root.UpdateMatrixWorld()
		for b.Loop() {
			ray := f.ray()
			collision.NewRaycaster(&ray.Origin, &ray.Direction).IntersectObject(root, true)
		}
	})
	for _, rays := range []int{1, 10, 100, 1000} {
		b.Run(fmt.Sprint("entities/", rays), func(b *testing.B) { castRays(b, must(scene.NewEntityPool(cube(), pool.Options{Size: n})), n, rays) })
		b.Run(fmt.Sprint("nodes/", rays), func(b *testing.B) { castRays(b, must(scene.NewNodePool(cube(), pool.Options{Size: n})), n, rays) })
	}
}

func castRays[T any](b *testing.B, p askedPool[T], n, rays int) {
	f := newFountain(n)
	fill(b, p, f)
	for b.Loop() {
		p.Update(time.Second / 60)
		for range rays {
			p.Raycast(f.ray())
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rays), "ns/ray")
}
