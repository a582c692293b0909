package scene_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// layered returns a model of so many textured parts, each of so many squares.
func layered(parts, squares int) *scene.Model {
	var all []model.Part
	for k := range parts {
		p := square(float32(k), model.Material{Color: white, Texture: checkerboard()})
		for range squares - 1 {
			p.Indices = append(p.Indices, p.Indices[:6]...)
		}
		all = append(all, p)
	}
	return modelOf(all...).Sized(1)
}

// BenchmarkFrame draws objects that stand still. With GALLIUM_NOOP=1 it times the engine alone.
func BenchmarkFrame(b *testing.B) {
	glass := func() *scene.Model { return modelOf(square(0, model.Material{Color: white, Alpha: model.AlphaBlend})) }
	for _, c := range []struct {
		name                            string
		model                           func() *scene.Model
		pools, each                     int
		spread                          float32
		stock, blended, entities, small bool
	}{
		{name: "10k", model: cube, pools: 1, each: 10_000, spread: 0.3},
		{name: "10k-in-g3n", model: cube, pools: 1, each: 10_000, spread: 0.3, stock: true},
		{name: "10k-between-steps", model: cube, pools: 1, each: 10_000, spread: 0.3, blended: true},
		{name: "100k", model: cube, pools: 1, each: 100_000, spread: 0.3},
		{name: "100k-between-steps", model: cube, pools: 1, each: 100_000, spread: 0.3, blended: true},
		{name: "100k-mostly-off-screen", model: cube, pools: 1, each: 100_000, spread: 10},
		{name: "1M-entities-between-steps", model: cube, pools: 1, each: 1_000_000, spread: 0.3, blended: true, entities: true},
		{name: "10k-mostly-off-screen", model: cube, pools: 1, each: 10_000, spread: 10},
		{name: "10k-transparent", model: glass, pools: 1, each: 10_000, spread: 0.3},
		{name: "200-pools-of-50", model: cube, pools: 200, each: 50, spread: 0.3},
		{name: "200-pools-of-50-in-g3n", model: cube, pools: 200, each: 50, spread: 0.3, stock: true},
		{name: "400-pools-of-5", model: cube, pools: 400, each: 5, spread: 0.3},
		{name: "4000-pools-of-5", model: cube, pools: 4000, each: 5, spread: 0.3},
		{name: "20-pools-of-10k", model: cube, pools: 20, each: 10_000, spread: 0.3},
		{name: "100k-with-levels", model: torus, small: true, pools: 1, each: 100_000, spread: 0.3},
		{name: "100k-entities", model: cube, pools: 1, each: 100_000, spread: 0.3, entities: true},
		{name: "100k-entities-with-levels", model: torus, small: true, pools: 1, each: 100_000, spread: 0.3, entities: true},
		{name: "150-of-50-textured-parts", model: func() *scene.Model { return layered(50, 1) }, pools: 1, each: 150, spread: 0.3},
		{name: "150-of-100k-triangles", model: func() *scene.Model { return layered(1, 50_000) }, pools: 1, each: 150, spread: 0.3},
	} {
		b.Run(c.name, func(b *testing.B) {
			s, m := newStudio(b), c.model()
			var pools []subject
			for range c.pools {
				p := s.add(kind{entities: c.entities, instanced: true}, m, c.each)
				for _, e := range scattered(c.each) {
					if c.small {
						e.Scale.MultiplyScalar(0.1)
					}
					e.Position.MultiplyScalar(c.spread)
					p.put(e)
				}
				pools = append(pools, p)
			}
			render := s.renderer.Render
			if c.stock {
				render = s.renderer.RenderStock
			}
			s.render(render)
			for b.Loop() {
				if c.blended {
					pools[0].Remember()
					pools[0].SetBlend(0.5)
				}
				s.render(render)
				gl.Finish()
			}
		})
	}
}

// BenchmarkUnusualNodes draws 100,000 nodes of which a few are used as more than a place. It times
// that use too.
func BenchmarkUnusualNodes(b *testing.B) {
	var at math32.Vector3
	for _, c := range []struct {
		name  string
		frame func(p *scene.NodePool, some *scene.Node, hand *core.Node)
	}{
		{"none", func(*scene.NodePool, *scene.Node, *core.Node) {}},
		{"one-with-a-child", func(_ *scene.NodePool, n *scene.Node, _ *core.Node) {
			if len(n.Children()) == 0 {
				n.Add(core.NewNode())
			}
		}},
		{"one-asked-where-it-is", func(_ *scene.NodePool, n *scene.Node, _ *core.Node) { n.WorldPosition(&at) }},
		{"all-named", func(p *scene.NodePool, some *scene.Node, _ *core.Node) {
			if some.Name() == "" {
				for _, n := range p.All() {
					n.SetName("a")
				}
			}
		}},
		{"20-reparented", func(p *scene.NodePool, _ *scene.Node, hand *core.Node) {
			for range 20 {
				h, n, _ := p.Spawn(scene.Pose{})
				hand.Add(n)
				_ = p.ReleaseAfter(h, 1)
			}
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			s, hand := newStudio(b), core.NewNode()
			sub := s.add(kinds[0], cube(), 100_000)
			for _, e := range scattered(100_000 - 20) {
				e.Position.MultiplyScalar(0.3)
				sub.put(e)
			}
			s.root.Add(hand)
			p := sub.Drawable.(*scene.NodePool)
			s.render(s.renderer.Render)
			for b.Loop() {
				p.Update(1)
				c.frame(p, p.At(50_000), hand)
				s.render(s.renderer.Render)
				gl.Finish()
			}
		})
	}
}

// BenchmarkLifetimes updates 100,000 nodes with a task each, once their order has had time to drift.
func BenchmarkLifetimes(b *testing.B) {
	const step = time.Second / 60
	for name, spread := range map[string]time.Duration{"equal": 0, "random": 3 * time.Second} {
		b.Run(name, func(b *testing.B) {
			p, random := must(scene.NewNodePool(cube(), pool.Options{Size: 100_000})), rand.New(rand.NewPCG(1, 2))
			defer p.Close()
			rise := func(_ pool.Handle, n *scene.Node, dt float32) bool { n.TranslateY(dt); return true }
			frame := func() {
				p.Update(step)
				for range 100_000 / 151 {
					h, _, _ := p.Spawn(scene.Pose{})
					_ = p.Every(h, rise)
					_ = p.ReleaseAfter(h, 2500*time.Millisecond+time.Duration((random.Float64()-0.5)*float64(spread)))
				}
			}
			for range 1500 {
				frame()
			}
			for b.Loop() {
				frame()
			}
		})
	}
}

// Benchmark100k times what happens to a whole pool of 100,000 nodes at once.
func Benchmark100k(b *testing.B) {
	const n = 100_000
	empty := func() *scene.NodePool { return must(scene.NewNodePool(cube(), pool.Options{IdleTrim: time.Second})) }
	prewarm := func(p *scene.NodePool) { _ = p.Prewarm(n) }
	fill := func(p *scene.NodePool) {
		for range n {
			_, _, _ = p.Spawn(scene.Pose{})
		}
	}
	for _, c := range []struct {
		name         string
		before, work func(*scene.NodePool)
	}{
		{"prewarm", func(*scene.NodePool) {}, prewarm},
		{"grow", func(*scene.NodePool) {}, fill},
		{"spawn", prewarm, fill},
		{"release-all", fill, (*scene.NodePool).ReleaseAll},
		{"trim", prewarm, func(p *scene.NodePool) { p.Update(time.Minute) }},
		{"close", fill, (*scene.NodePool).Close},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				p := empty()
				c.before(p)
				b.StartTimer()
				c.work(p)
			}
		})
	}
}
