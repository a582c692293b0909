package rigid_test

import (
	"bufio"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

var dumpDir = flag.String("dump", "", "a folder for the last poses of each heap benchmark")

// heap rains n cubes on a square, and recycles each after 600 steps.
type heap struct {
	*rigid.World
	tb             testing.TB
	shape          *rigid.Shape
	handles        []pool.Handle
	steps, spawned int
	seed           uint32
}

const heapWarmUp = 900

func newHeap(tb testing.TB, shape *rigid.Shape, n, threads int) *heap {
	w := newWorld(tb, rigid.Options{Size: n, Threads: threads})
	return &heap{World: w, tb: tb, shape: shape, handles: make([]pool.Handle, n), seed: 1}
}

func (h *heap) random(limit float32) float32 {
	h.seed = h.seed*1664525 + 1013904223
	return -limit + 2*limit*(float32(h.seed>>8)/(1<<24))
}

func (h *heap) run(steps int) {
	n := len(h.handles)
	side := int(math.Ceil(math.Sqrt(float64(n) / 6)))
	place := func(i int) float32 { return (float32(i) - float32(side-1)/2) * 1.8 }
	for range steps {
		for h.steps++; h.spawned < h.steps*n/600; h.spawned++ {
			if h.spawned >= n {
				check(h.tb, h.Release(h.handles[h.spawned%n]))
			}
			cell := h.spawned * 7919 % (side * side)
			h.handles[h.spawned%n] = spawn(h.tb, h.World, rigid.Body{Shape: h.shape, Friction: 0.6, State: rigid.State{
				Position: v(place(cell%side), 12, place(cell/side)),
				Velocity: v(h.random(1), 0, h.random(1)),
				Spin:     math32.Vector3{X: h.random(2), Y: h.random(2), Z: h.random(2)},
			}})
		}
		h.Step()
	}
}

// dump writes a line for each body: x y z qx qy qz qw speed.
func (h *heap) dump(path string) {
	file, err := os.Create(path)
	check(h.tb, err)
	out := bufio.NewWriter(file)
	for _, handle := range h.handles {
		s := state(h.tb, h.World, handle)
		p, q := s.Position, s.Rotation
		fmt.Fprintln(out, p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W, s.Velocity.Length())
	}
	check(h.tb, out.Flush())
	check(h.tb, file.Close())
}

// BenchmarkHeap times a step of a full heap, spawning and releasing included.
func BenchmarkHeap(b *testing.B) {
	shapes := map[string]*rigid.Shape{"cubes": cube(b, 1), "spheres": ball(b, 0.5), "hulls": fit(b, cylinder(24, 0.5, 1))}
	for _, c := range []struct {
		shape string
		n     int
	}{{"cubes", 1000}, {"cubes", 10000}, {"spheres", 1000}, {"hulls", 1000}} {
		b.Run(fmt.Sprintf("%s/%d", c.shape, c.n), func(b *testing.B) {
			h := newHeap(b, shapes[c.shape], c.n, 0)
			h.run(heapWarmUp)
			times := make([]time.Duration, 0, 1<<16)
			b.ReportAllocs()
			for b.Loop() {
				start := time.Now()
				h.run(1)
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1e3, "ms-p50")
			b.ReportMetric(float64(h.Stats().Contacts), "contacts")
			if *dumpDir != "" {
				h.dump(filepath.Join(*dumpDir, fmt.Sprintf("%s-%d.txt", c.shape, c.n)))
			}
		})
	}
}
