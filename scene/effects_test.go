package scene_test

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// swatches returns an image of squares side by side.
func swatches(colors ...color.NRGBA) image.Image {
	const cell = 16
	img := image.NewNRGBA(image.Rect(5, 5, 5+cell*len(colors), 5+cell))
	for x := range img.Rect.Dx() {
		for y := range cell {
			img.SetNRGBA(5+x, 5+y, colors[x/cell])
		}
	}
	return img
}

func sprite(opts scene.SpriteOptions, colors ...color.NRGBA) *scene.Model {
	return must(scene.NewSprite(swatches(colors...), opts)).Sized(2)
}

var pureRed, pureGreen, pureBlue = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{0, 0, 255, 255}

func unlitSquare(c math32.Color4, alpha model.AlphaMode) *scene.Model {
	return modelOf(square(0, model.Material{Color: c, Alpha: alpha, Unlit: true}))
}

func (s *studio) pixel(what string, picture *image.RGBA, x, y float32, r, g, b float32) {
	s.Helper()
	if got, want := at(picture, x, y), (color.RGBA{uint8(255*r + 0.5), uint8(255*g + 0.5), uint8(255*b + 0.5), 255}); !near(got, want) {
		s.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestAnObjectOfAnyModelFadesIntoWhatIsBehindIt(t *testing.T) {
	glass := model.Material{Color: white, Alpha: model.AlphaBlend, Physical: model.Physical{Enabled: true, Transmission: 0.6, Roughness: 0.4}}
	models := map[string]*scene.Model{
		"cube": cube().Sized(2), "puppet": puppet(), "glass": modelOf(square(0, glass)),
		"blended": unlitSquare(math32.Color4{G: 1, A: 0.6}, model.AlphaBlend), "sprite": sprite(scene.SpriteOptions{Additive: true}, color.NRGBA{0, 200, 0, 128}),
	}
	for _, k := range []kind{kinds[0], kinds[3], kinds[5]} {
		t.Run(k.name, func(t *testing.T) {
			s := newStudio(t)
			s.add(kinds[2], unlitSquare(math32.Color4{R: 0.8, B: 0.4, A: 1}, model.AlphaOpaque).Sized(12), 1).put(placed(0, 0, -3))
			behind := at(s.picture(), 0, 0.5)
			for name, m := range models {
				p := s.add(k, m, 2)
				p.put(placed(3, 0, 0))
				h := p.put(placed(0, 0, 0))
				if name == "puppet" {
					check(s, p.Play(h, "Bend", scene.Playback{Start: 500 * ms}))
				}
				whole := s.picture()
				for _, opacity := range []float32{0.3, 0} {
					check(s, p.SetOpacity(h, opacity))
					mixed := func(front, back uint8) float32 { return (opacity*float32(front) + (1-opacity)*float32(back)) / 255 }
					front, picture := at(whole, 0, 0.5), s.picture()
					want(s, name+" is seen", near(front, behind), false)
					s.pixel(fmt.Sprint(name, " at ", opacity), picture, 0, 0.5, mixed(front.R, behind.R), mixed(front.G, behind.G), mixed(front.B, behind.B))
					want(s, name+": the other", at(picture, 3, 0.5), at(whole, 3, 0.5))
				}
				check(s, p.release(h))
				want(s, "the next life's opacity", p.Opacity(p.put(placed(0, 0, 0))), 1)
				p.Close()
			}
		})
	}
}

func TestAShadowFadesWithItsObject(t *testing.T) {
	for _, k := range []kind{kinds[0], kinds[5]} {
		t.Run(k.name, func(t *testing.T) {
			s := newStudio(t)
			s.withWall()
			p := s.add(k, modelOf(square(0, matte)), 1)
			s.shadows.Add(p.Drawable)
			h := p.put(placed(7, 0, 7))
			for _, opacity := range []float32{1, 0.75, 0.25, 0} {
				check(s, p.SetOpacity(h, opacity))
				picture, mean := s.picture(), float32(0)
				for i := range 400 {
					mean += float32(at(picture, float32(i%20)*0.05-0.5, float32(i/20)*0.05-0.5).G) / 400
				}
				if want := 203 - 126*opacity; math32.Abs(mean-want) > 12 {
					s.Errorf("at %v the shadow is %v, want %v", opacity, mean, want)
				}
			}
		})
	}
}

func TestTransparentObjectsOfAllPoolsAreBlendedFromFarToNear(t *testing.T) {
	type layer struct {
		at       math32.Vector3
		color    math32.Color
		alpha    float32
		additive bool
	}
	for _, k := range []kind{kinds[0], kinds[2], kinds[3]} {
		for _, each := range []int{3, 40} {
			t.Run(fmt.Sprint(each, " ", k.name), func(t *testing.T) {
				s, random := newStudio(t), rand.New(rand.NewPCG(uint64(each), 1))
				var layers []layer
				for n, c := range []struct {
					model   *scene.Model
					opacity float32
					layer
				}{
					{unlitSquare(math32.Color4{R: 1, A: 0.5}, model.AlphaBlend), 1, layer{color: math32.Color{R: 1}, alpha: 0.5}},
					{unlitSquare(math32.Color4{G: 1, A: 1}, model.AlphaOpaque), 0.4, layer{color: math32.Color{G: 1}, alpha: 0.4}},
					{sprite(scene.SpriteOptions{}, color.NRGBA{0, 0, 255, 153}), 0.5, layer{color: math32.Color{B: 1}, alpha: 0.3}},
					{sprite(scene.SpriteOptions{Additive: true}, color.NRGBA{51, 51, 0, 255}), 1, layer{color: math32.Color{R: 0.2, G: 0.2}, alpha: 1, additive: true}},
				} {
					p, shift := s.add(k, c.model, each), math32.Vector3{X: 1, Z: float32(3 - 2*n)}
					holder := core.NewNode() // where a pool is says nothing of where its objects are
					holder.SetPositionVec(&shift)
					s.root.Add(holder.Add(p.Drawable))
					for range each {
						c.at = math32.Vector3{X: 5*random.Float32() - 2.5, Y: 5*random.Float32() - 2.5, Z: 6*random.Float32() - 4}
						check(s, p.SetOpacity(p.put(placed(c.at.X-shift.X, c.at.Y, c.at.Z-shift.Z)), c.opacity))
						layers = append(layers, c.layer)
					}
				}
				slices.SortFunc(layers, func(a, b layer) int { return int(1e6 * (a.at.Z - b.at.Z)) })
				picture, compared := s.picture(), 0
				for i := range 900 {
					x, y := float32(i%30)*0.2-3, float32(i/30)*0.2-3
					var sum math32.Color
					onEdge := false
					for _, l := range layers {
						perspective := (10 - l.at.Z) / 10
						from := max(math32.Abs(x*perspective-l.at.X), math32.Abs(y*perspective-l.at.Y))
						if onEdge = onEdge || math32.Abs(from-1) < 0.05*perspective; from < 1 && l.additive {
							sum = math32.Color{R: min(sum.R+l.color.R, 1), G: min(sum.G+l.color.G, 1), B: sum.B}
						} else if from < 1 {
							sum.Lerp(&l.color, l.alpha)
						}
					}
					if !onEdge && sum != (math32.Color{}) {
						s.pixel(fmt.Sprint("at ", x, y), picture, x, y, sum.R, sum.G, sum.B)
						compared++
					}
				}
				want(s, fmt.Sprint("enough of ", compared), compared > 40, true)
			})
		}
	}
}

func TestASpriteFacesTheCameraAndKeepsItsRollAndScale(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		p := s.add(k, sprite(scene.SpriteOptions{}, pureRed, pureGreen), 2) // 2 wide and 1 high
		p.GetNode().SetRotation(0.4, 2, 0.3)
		p.GetNode().SetScale(2, 2, 2)
		h := p.put(placed(0, 0, 0))
		for _, eye := range []math32.Vector3{{Z: 10}, {X: 6, Y: 8}, {Z: -10}} {
			s.camera.SetPositionVec(&eye)
			s.camera.LookAt(&math32.Vector3{}, &math32.Vector3{Y: 1})
			picture := s.picture()
			s.pixel("left", picture, -1.85, 0.85, 1, 0, 0)
			s.pixel("right", picture, 1.85, -0.85, 0, 1, 0)
			s.pixel("above", picture, 0, 1.1, 0, 0, 0)
			s.pixel("beside", picture, 2.1, 0, 0, 0, 0)
			for x, want := range map[float32]bool{side/2 + 15: true, side/2 + 50: false} {
				if _, hit := p.Raycast(scene.PixelRay(s.camera, x, side/2, side, side)); hit != want {
					s.Errorf("from %v, a ray through column %v hits is %v", eye, x, hit)
				}
			}
		}
		quarter := scene.Transform{Scale: math32.Vector3{X: -2, Y: 1, Z: 1}}
		quarter.Rotation.SetFromAxisAngle(&math32.Vector3{Z: 1}, math32.Pi/2)
		check(s, p.SetTransform(h, quarter))
		picture := s.picture()
		s.pixel("mirrored, and turned to the top", picture, 0.85, 3.85, 1, 0, 0)
		s.pixel("beside it", picture, 1.1, 3, 0, 0, 0)
	})
}

func TestASpriteShowsOneFrameOfItsAtlasAndNothingOfTheOthers(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		atlas := image.NewNRGBA(image.Rect(0, 0, 96, 64))
		frameColor := func(frame int) color.NRGBA {
			return color.NRGBA{uint8(255 * (frame & 1)), uint8(255 * (frame >> 1 & 1)), uint8(100 + 30*frame), 255}
		}
		for i := range 96 * 64 {
			atlas.SetNRGBA(i%96, i/96, frameColor(i%96/32+3*(i/96/32)))
		}
		p := s.add(k, must(scene.NewSprite(atlas, scene.SpriteOptions{Columns: 3, Rows: 2})), 1)
		for frame, size := range []float32{6, 0.3, 1, 0.1, 0.45, 3} {
			h := p.put(scene.Entity{Scale: math32.Vector3{X: size, Y: size, Z: size}})
			if frame > 0 {
				check(s, p.SetFrame(h, frame))
			}
			picture, same := s.picture(), 0
			for i := range side * side {
				if near(picture.RGBAAt(i%side, i/side), color.RGBA(frameColor(frame))) {
					same++
				}
			}
			if same == 0 || same != covered(picture) {
				s.Errorf("frame %d: %d of %d pixels have its colour", frame, same, covered(picture))
			}
		}
	})
}

func TestAnObjectFollowsItsPoolsCurvesOverItsLife(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		grey := func(v uint8) color.NRGBA { return color.NRGBA{v, v, v, 255} }
		p := s.add(k, sprite(scene.SpriteOptions{Columns: 3}, grey(255), grey(204), grey(102)), 2)
		check(s, p.SetOverLife(scene.OverLife{Size: []float32{1, 3}, Color: []scene.Color{0xffffff, 0xff0000, 0x00ff00}, Opacity: []float32{1, 0}, Frames: 2}))
		h := p.put(scene.Entity{Color: 0xffff00})
		check(s, p.Managed.(interface {
			ReleaseAfter(pool.Handle, time.Duration) error
		}).ReleaseAfter(h, 2*time.Second))
		check(s, p.SetFrame(h, 2))
		p.put(placed(5.5, 4, 0)) // with no end, and so small enough to be mostly out of view
		shows := func(size, r, g float32) {
			s.Helper()
			picture := s.picture()
			s.pixel("inside", picture, size-0.1, 0, r, g, 0)
			s.pixel("outside", picture, size+0.1, 0, 0, 0, 0)
			s.pixel("the other", picture, 4.58, 4, 1, 1, 1)
		}
		shows(1, 0.4, 0.4)
		p.Update(500 * ms)
		shows(1.5, 0.4*0.75, 0.4*0.75*0.5)
		p.Remember()
		p.Update(1250 * ms)
		p.SetBlend(0.8) // 1.5 s, in the frame after the last
		shows(2.5, 0.25*0.5, 0.25*0.5)
		t, _ := p.Transform(h)
		want(s, "its own scale", t.Scale.X, 1)
	})
}

func TestAPoolsLifetimeIsALifesLengthAndAGrownObjectIsNotCulled(t *testing.T) {
	for _, instanced := range []bool{true, false} {
		t.Run(fmt.Sprint(instanced), func(t *testing.T) {
			s := newStudio(t)
			p := must(scene.NewNodePool(unlitSquare(white, model.AlphaOpaque), pool.Options{Lifetime: time.Second}))
			p.SetInstancing(instanced)
			s.root.Add(p)
			h, _, _ := p.Spawn(scene.At(9, 0, 0))
			check(s, p.ReleaseAfter(h, time.Minute))
			check(s, p.SetOverLife(scene.OverLife{Size: []float32{0, 16}}))
			p.Update(500 * ms)
			s.pixel("inside", s.picture(), 1.1, 0, 1, 1, 1)
			s.pixel("outside", s.picture(), 0.9, 0, 0, 0, 0)
		})
	}
}

func TestAWrongEffectIsAnErrorThatSaysWhy(t *testing.T) {
	cubes := must(scene.NewNodePool(cube(), pool.Options{}))
	defer cubes.Close()
	h, _, _ := cubes.Spawn(scene.Pose{})
	sprite := func(img image.Image, opts scene.SpriteOptions) error {
		_, err := scene.NewSprite(img, opts)
		return err
	}
	for words, err := range map[string]error{
		"nil": sprite(nil, scene.SpriteOptions{}), "0 by 0": sprite(new(image.RGBA), scene.SpriteOptions{}), "16384": sprite(image.White, scene.SpriteOptions{}),
		"17 by 1": sprite(swatches(pureBlue), scene.SpriteOptions{Columns: 17}), "1 by -1": sprite(swatches(pureBlue), scene.SpriteOptions{Rows: -1}),
		"NaN": cubes.SetOpacity(h, math32.NaN()), "no frame 0": cubes.SetFrame(h, 0), "no live object": cubes.SetOpacity(pool.Handle{}, 1),
		"Size": cubes.SetOverLife(scene.OverLife{Size: []float32{1, -1}}), "Opacity": cubes.SetOverLife(scene.OverLife{Opacity: []float32{255}}),
		"4 frames": cubes.SetOverLife(scene.OverLife{Frames: 4}),
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}

func TestEffectsAllocateNothingAsTheirPoolsFill(t *testing.T) {
	s, random := newStudio(t), rand.New(rand.NewPCG(1, 1))
	var pools []*scene.EntityPool
	for _, m := range []*scene.Model{cube(), sprite(scene.SpriteOptions{}, pureRed), sprite(scene.SpriteOptions{Additive: true}, pureBlue)} {
		p := must(scene.NewEntityPool(m.Sized(0.3), pool.Options{Size: 1000, Lifetime: time.Second}))
		check(t, p.SetOverLife(scene.OverLife{Opacity: []float32{1, 1, 0}}))
		s.root.Add(p)
		pools = append(pools, p)
	}
	frames := func(n, spawns int) {
		for range n {
			for _, p := range pools {
				for range spawns {
					_, _, _ = p.Spawn(scene.At(random.Float32(), random.Float32(), random.Float32()))
				}
				p.Update(time.Second / 30)
			}
			s.render(s.renderer.Render)
		}
	}
	frames(2, 0)
	want(t, "allocations", allocs.Count(func() { frames(35, 30) }), 0)
}
