package scene_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// card returns an unlit square of one colour, 2 wide, that is so many triangles.
func card(r, g, b float32, triangles int) *scene.Model {
	p := square(0, model.Material{Color: math32.Color4{R: r, G: g, B: b, A: 1}, Unlit: true})
	p.Indices = slices.Repeat(p.Indices, triangles/2)
	return modelOf(p)
}

// signal is red, green from 40 pixels down, and blue from 10.
func signal() *scene.Model {
	return must(card(1, 0, 0, 6).WithLevels(scene.Level{Model: card(0, 0, 1, 2), Pixels: 10}, scene.Level{Model: card(0, 1, 0, 4), Pixels: 40}))
}

// shownLevel returns the level of signal that is in the middle of a picture, and its width in pixels.
func shownLevel(picture *image.RGBA) (level int, pixels float32) {
	for i := 0; i < len(picture.Pix); i += 4 {
		if k := slices.Index(picture.Pix[i:i+3], 255); k >= 0 {
			level = k
		}
	}
	return level, math32.Sqrt(float32(covered(picture)))
}

func TestTheLevelGoesByTheSizeOnScreen(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		p := s.add(k, signal().Sized(3), 1)
		for name, shrink := range map[string]func(by float32) scene.Entity{
			"distance": func(by float32) scene.Entity { return placed(0, 0, 10-10*by) },
			"scale": func(by float32) scene.Entity {
				return scene.Entity{Scale: math32.Vector3{X: 1 / by, Y: 1 / by, Z: 1 / by}}
			},
			"the pool's scale": func(by float32) scene.Entity {
				p.GetNode().SetScale(1/by, 1/by, 1/by)
				return scene.Entity{}
			},
			"an orthographic camera": func(by float32) scene.Entity {
				s.camera = camera.NewOrthographic(1, 0.5, 500, 9.3*by, camera.Vertical)
				s.camera.SetPositionZ(300)
				return scene.Entity{}
			},
		} {
			perspective := s.camera
			for level, by := range []float32{1, 3, 10} { // 64, 21 and 6 pixels
				p.put(shrink(by))
				got, pixels := shownLevel(s.picture())
				want(s, fmt.Sprint("the level at ", pixels, " pixels, by ", name), got, level)
				want(s, "triangles", p.DrawnTriangles(), 6-2*level)
			}
			s.camera = perspective
			p.GetNode().SetScale(1, 1, 1)
		}

		p.put(placed(0, 0, -20))
		p.ShowLevels(true)
		if got := at(s.picture(), 0, 0); got.R < 100 {
			s.Errorf("a green level that should be shown in red is %v", got)
		}
		p.ShowLevels(false)

		p.put(placed(0, 0, 0))
		s.render(func(root core.INode, cam camera.ICamera) error { // a minimap
			window.GL.Viewport(0, 0, side/10, side/10)
			return s.renderer.RenderStock(root, cam)
		})
		level, _ := shownLevel(window.Capture())
		want(s, "in a small viewport", level, 2)
		for detail, wanted := range map[float32]int{3: 1, 20: 2, 0: 0} {
			p.SetDetail(detail)
			p.put(placed(0, 0, 0))
			level, _ = shownLevel(s.picture())
			want(s, fmt.Sprint("at a detail of ", detail), level, wanted)
		}
	})
}

func TestAnObjectOnABoundaryDoesNotFlickerAndANewLifeForgetsIt(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		p := s.add(k, signal(), 1)
		h := p.put(placed(0, 0, 0))
		levelAt := func(distance float32) int {
			p.move(h, math32.Vector3{Z: 10 - distance})
			s.render(s.renderer.Render)
			level, _ := shownLevel(window.Capture())
			return level
		}
		boundary := float32(20)
		for levelAt(boundary) == 1 {
			boundary *= 0.99
		}
		for range 3 {
			want(s, "a little further", levelAt(boundary*1.03), 0)
			want(s, "and back", levelAt(boundary), 0)
		}
		h = p.put(placed(0, 0, 0))
		want(s, "a new life", levelAt(boundary*1.03), 1)
	})
}

func TestAutomaticLevelsLookLikeTheFullMeshWithFarFewerTriangles(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		s.withWall()
		s.root.Children()[2].SetVisible(false)
		p, objects := s.add(k, torus().Sized(0.3), 300), scattered(300)
		s.shadows.Add(p.Drawable)
		for i, e := range objects {
			if e.Position.MultiplyScalar(0.6); i%2 == 0 {
				e.Scale.X *= -1
			}
			p.put(e)
		}
		light := func() (sum float32) {
			for i, v := range s.picture().Pix {
				if i%4 < 3 {
					sum += float32(v)
				}
			}
			return sum
		}
		coarse, triangles, shadowTriangles := light(), p.DrawnTriangles(), s.shadows.DrawnTriangles()
		p.SetDetail(0)
		if full := light(); math32.Abs(coarse/full-1) > 0.05 || triangles*3 > p.DrawnTriangles() || shadowTriangles*2 > s.shadows.DrawnTriangles() {
			s.Errorf("%v of the light, with %d of %d triangles, and %d of %d for the shadows",
				coarse/full, triangles, p.DrawnTriangles(), shadowTriangles, s.shadows.DrawnTriangles())
		}
	})
}

func TestTheFirstUseOfALevelAllocatesNothing(t *testing.T) {
	s := newStudio(t)
	s.shadows = scene.NewShadows(s.sun, 8, 64)
	defer s.shadows.Close()
	p, objects := s.add(kinds[0], torus(), 50), scattered(50)
	s.shadows.Add(p.Drawable)
	s.render(s.renderer.Render)
	want(t, "allocations", allocs.Count(func() {
		for i, e := range objects {
			e.Scale.MultiplyScalar(3 / float32(i*i+1))
			p.put(e)
			s.render(s.renderer.Render)
		}
	}), 0)
}

func TestLevelsOfTheUsersLineUpAsTheirFilesDo(t *testing.T) {
	s := newStudio(t)
	quad := func(left, right float32) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil, "v %v 5 0\nv %v 5 0\nv %[2]v 7 0\nv %[1]v 7 0\nf 1 2 3 4\n", left, right)}
	}
	cache := scene.NewCacheFS(fstest.MapFS{"whole.obj": quad(10, 18), "right.obj": quad(16, 18)})
	whole, right := must(cache.Load("whole.obj")), must(cache.Load("right.obj"))
	p := s.add(kinds[0], must(whole.WithLevels(scene.Level{Model: right, Pixels: 1000})).Sized(8), 1)
	p.put(placed(0, 0, 0))
	s.shows("the level", false, false, true)
	p.SetDetail(0)
	s.shows("the full mesh", true, true, true)
	p.Close()
	cache.Prune()
	want(t, "models", cache.Stats().Models, 0)

	for _, bad := range [][]scene.Level{{{Pixels: 1}}, {{Model: right}}, slices.Repeat([]scene.Level{{Model: right, Pixels: 1}}, 16)} {
		_, err := whole.WithLevels(bad...)
		want(t, "refused", err != nil && strings.Contains(err.Error(), "of detail"), true)
	}
}

func TestALoadThatIsCancelledFailsNoOther(t *testing.T) {
	cache := scene.NewCache()
	ctx, cancel := context.WithCancel(t.Context())
	var other sync.WaitGroup
	var once sync.Once
	_, err := cache.LoadWith(ctx, "torus", scene.LoadOptions{Progress: func(float32) {
		once.Do(func() {
			other.Go(func() {
				if m, err := cache.Load("torus"); err != nil || len(m.LevelTriangles()) < 2 {
					t.Errorf("the other load: %v", err)
				}
			})
			for cache.Stats().Hits == 0 { // until it waits for this one
				runtime.Gosched()
			}
			cancel()
		})
	}})
	other.Wait()
	want(t, "cancelled", errors.Is(err, context.Canceled), true)
	bare := must(cache.LoadWith(t.Context(), "torus", scene.LoadOptions{NoLevels: true}))
	want(t, "levels", len(bare.LevelTriangles()), 1)
	must(scene.NewEntityPool(bare, pool.Options{})).Close()
}
