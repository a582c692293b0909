package pool_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/prefetch"
	"github.com/respawn/respawn/pool"
)

// node is as large as a scene's, and its task touches as many cache lines.
type node struct {
	_        [96]byte
	position [3]float32
	_        [72]byte
	age      float32
	_        [136]byte
}

func nodeLifecycle(size int) pool.Lifecycle[node] {
	block := make([]node, size)
	return pool.Lifecycle[node]{
		New: func() (*node, error) {
			if len(block) == 0 {
				return new(node), nil
			}
			n := &block[0]
			block = block[1:]
			return n, nil
		},
		Reset:    func(n *node) { n.position, n.age = [3]float32{}, 0 },
		Prefetch: func(nodes []*node) { prefetch.Each(nodes, 96, 183) },
	}
}

// BenchmarkLifetimes times the update of 100,000 nodes after 1,500 frames in which their lives have
// been 2.5 s, or anything from 1 to 4 s.
func BenchmarkLifetimes(b *testing.B) {
	const live, size = 100_000, 110_000
	move := func(_ pool.Handle, n *node, dt float32) bool {
		n.position[1] += dt
		n.age += dt
		return true
	}
	lost := func(_ pool.Handle, n *node) bool { return n.position[1]+n.age < 0 }
	for _, work := range []struct {
		name  string
		start func(*pool.Pool[node], pool.Handle)
	}{
		{"task", func(p *pool.Pool[node], h pool.Handle) { _ = p.Every(h, move) }},
		{"two-tasks", func(p *pool.Pool[node], h pool.Handle) { _, _ = p.Every(h, move), p.Every(h, move) }},
		{"test", func(p *pool.Pool[node], h pool.Handle) { _ = p.ReleaseWhen(h, lost) }},
		{"timer", func(*pool.Pool[node], pool.Handle) {}},
	} {
		for _, c := range []struct {
			name   string
			order  pool.Order
			spread time.Duration
		}{{"equal", pool.FIFO, 0}, {"random-fifo", pool.FIFO, 3 * time.Second}, {"random-lifo", pool.LIFO, 3 * time.Second}} {
			b.Run(fmt.Sprintf("work=%s/lives=%s", work.name, c.name), func(b *testing.B) {
				p := must(pool.NewWith(nodeLifecycle(size), pool.Options{Size: size, Order: c.order}))
				random := rand.New(rand.NewPCG(1, 2))
				step := func() {
					for range live / 150 {
						h, _, _ := p.Spawn()
						work.start(p, h)
						_ = p.ReleaseAfter(h, 2500*time.Millisecond+time.Duration((random.Float64()-0.5)*float64(c.spread)))
					}
					p.Update(time.Second / 60)
				}
				for range 1500 {
					step()
				}
				b.ReportAllocs()
				for b.Loop() {
					step()
				}
			})
		}
	}
}

// BenchmarkPrewarmFor builds a million objects in calls of 2 ms, and reports how long those take. The
// calls follow at once, or after a rest, as in a game that waits for its next frame.
func BenchmarkPrewarmFor(b *testing.B) {
	built := pool.Lifecycle[node]{New: func() (*node, error) { return new(node), nil }}
	for _, c := range []struct {
		name      string
		lifecycle pool.Lifecycle[node]
		rest      time.Duration
	}{{"rows", pool.Lifecycle[node]{}, 0}, {"built", built, 0}, {"built", built, 5 * time.Millisecond}} {
		b.Run(fmt.Sprintf("objects=%s/rest=%v", c.name, c.rest), func(b *testing.B) {
			var calls []time.Duration
			for b.Loop() {
				p := must(pool.NewWith(c.lifecycle, pool.Options{}))
				pool.Attach[bullet](p)
				for done := false; !done; {
					start := time.Now()
					done = must(p.PrewarmFor(1e6, 2*time.Millisecond))
					calls = append(calls, time.Since(start))
					time.Sleep(c.rest)
				}
			}
			slices.Sort(calls)
			b.ReportMetric(calls[len(calls)*99/100].Seconds()*1e3, "ms-p99")
			b.ReportMetric(calls[len(calls)-1].Seconds()*1e3, "ms-max")
		})
	}
}
