package scene_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

func redLamp() (*light.Point, error) { return light.NewPoint(math32.NewColor("red"), 1), nil }

func (s *studio) timedFrame() time.Duration {
	start := time.Now()
	s.render(s.renderer.Render)
	gl.Finish()
	return time.Since(start)
}

// BenchmarkLights fills the window with one material, under so many live lights.
func BenchmarkLights(b *testing.B) {
	for _, wall := range []string{"pool", "g3n"} {
		for _, size := range []int{0, 150} { // 0 is no pool
			for _, live := range []int{0, 1, 4, 16} {
				b.Run(fmt.Sprintf("%s/size=%d/live=%d", wall, size, live), func(b *testing.B) {
					s := newStudio(b)
					if wall == "pool" {
						s.add(kinds[0], modelOf(square(0, matte)).Sized(10), 1).put(placed(0, 0, 0))
					} else {
						s.root.Add(graphic.NewMesh(geometry.NewPlane(10, 10), material.NewStandard(math32.NewColor("white"))))
					}
					lamps := must(scene.NewPrefabPool(redLamp, pool.Options{Size: max(size, live, 1), Unpooled: size == 0}))
					s.root.Add(lamps)
					for k := range live {
						_, _, _ = lamps.Spawn(scene.At(float32(k), 0, 1))
					}
					best := s.timedFrame()
					for b.Loop() {
						best = min(best, s.timedFrame())
					}
					b.ReportMetric(float64(best.Microseconds()), "µs/best")
				})
			}
		}
	}
}

// BenchmarkLightsWorstFrame spawns one light a frame. Run it once, with MESA_SHADER_CACHE_DISABLE=true.
func BenchmarkLightsWorstFrame(b *testing.B) {
	s := newStudio(b)
	s.add(kinds[0], cube(), 1).put(placed(0, 0, 2))
	lamps := must(scene.NewPrefabPool(redLamp, pool.Options{Size: 150}))
	s.root.Add(lamps).Add(graphic.NewMesh(geometry.NewPlane(10, 10), material.NewStandard(math32.NewColor("white"))))
	first, worst := s.timedFrame(), time.Duration(0)
	for b.Loop() {
		lamps.ReleaseAll()
		for k := range 12 {
			_, _, _ = lamps.Spawn(scene.At(float32(k), 0, 1))
			worst = max(worst, s.timedFrame())
		}
	}
	b.ReportMetric(first.Seconds()*1e3, "ms/first")
	b.ReportMetric(worst.Seconds()*1e3, "ms/worst")
}
