package scene_test

import (
	"errors"
	"image"
	"image/color"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/renderer"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

var (
	white = math32.Color4{R: 1, G: 1, B: 1, A: 1}
	matte = model.Material{Color: white}
	black = color.RGBA{A: 255}
)

func scattered(n int) (all []scene.Entity) {
	random := rand.New(rand.NewPCG(1, 2))
	between := func(lo, hi float32) math32.Vector3 {
		return math32.Vector3{X: lo + (hi-lo)*random.Float32(), Y: lo + (hi-lo)*random.Float32(), Z: lo + (hi-lo)*random.Float32()}
	}
	for range n {
		e := scene.Entity{Pose: scene.Pose{Position: between(-6, 6)}, Scale: between(0.3, 2), Color: scene.Color(random.Uint32()>>8 | 0x202020)}
		angles := between(-3, 3)
		e.Rotation.SetFromEuler(&angles)
		all = append(all, e)
	}
	return all
}

func stockMeshes(part model.Part, objects []scene.Entity) *core.Node {
	geom := geometry.NewGeometry()
	geom.AddVBO(gls.NewVBO(unsafe.Slice(&part.Positions[0].X, 3*len(part.Positions))).AddAttrib(gls.VertexPosition))
	geom.AddVBO(gls.NewVBO(unsafe.Slice(&part.Normals[0].X, 3*len(part.Normals))).AddAttrib(gls.VertexNormal))
	geom.SetIndices(part.Indices)
	group := core.NewNode()
	for _, e := range objects {
		mat := material.NewStandard(&math32.Color{R: float32(uint8(e.Color>>16)) / 255, G: float32(uint8(e.Color>>8)) / 255, B: float32(uint8(e.Color)) / 255})
		mat.SetSpecularColor(&part.Material.Specular)
		mesh := graphic.NewMesh(geom.Incref(), mat)
		mesh.SetPositionVec(&e.Position)
		mesh.SetQuaternionQuat(&e.Rotation)
		mesh.SetScaleVec(&e.Scale)
		group.Add(mesh)
	}
	return group
}

func TestAPoolLooksLikePlainG3nMeshes(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		for _, c := range []struct {
			shape         string
			glossy, lamps bool
		}{{"cube", false, false}, {"torus", true, false}, {"cube", false, true}} {
			if c.lamps {
				lamp, spot := light.NewPoint(math32.NewColor("orange"), 9), light.NewSpot(math32.NewColor("cyan"), 9)
				spot.SetPosition(0, 0, 9)
				spot.SetDirection(0, 0, -1)
				s.root.Add(lamp).Add(spot)
			}
			data, _ := model.Shape(c.shape)
			if c.glossy {
				data.Parts[0].Material.Specular, data.Parts[0].Material.Shininess = math32.Color{R: 0.5, G: 0.5, B: 0.5}, 30
			}
			objects := scattered(300)
			p, plain := s.add(k, must(scene.NewModel(data)), len(objects)), stockMeshes(data.Parts[0], objects)
			p.SetDetail(0)
			for _, e := range objects {
				p.put(e)
			}
			for _, parent := range []*core.Node{p.GetNode(), plain} {
				parent.SetPosition(1, 0, -4)
				parent.SetRotation(0.3, 0.5, 0)
				parent.SetScale(0.8, 0.5, 0.6)
			}
			got := s.picture()
			want(s, "a full picture", covered(got) > side*side/8, true)
			p.Close()
			s.root.Add(plain)
			s.same("the pool and plain meshes", got, s.picture())
			s.root.Remove(plain)
		}
	})
}

func TestAReleasedObjectLeavesNoPixelAndNoTint(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		p := s.add(k, cube(), 2)
		first := p.put(placed(-2, 0, 0))
		p.put(placed(2, 0, 0))
		fresh := s.picture()
		check(s, p.release(first))
		want(s, "where it was", at(s.picture(), -2, 0), black)

		tinted := p.put(scene.Entity{Pose: scene.At(-2, 0, 0), Color: 0xff0000, Scale: math32.Vector3{X: 2, Y: 2, Z: 2}})
		picture := s.picture()
		want(s, "the tinted one is red", at(picture, -2, 0).R > 100 && at(picture, -2, 0).G == 0, true)
		want(s, "the other", at(picture, 2, 0), at(fresh, 2, 0))
		check(s, p.release(tinted))
		p.put(placed(-2, 0, 0))
		s.same("a reused object and a new one", s.picture(), fresh)

		p.ReleaseAll()
		want(s, "pixels", covered(s.picture()), 0)
	})
}

func TestBetweenStepsALifeIsDrawnOnItsWayAndANewOneWhereItStarts(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		p := s.add(k, cube(), 1)
		h := p.put(placed(-3, 0, 0))
		p.Remember()
		p.move(h, math32.Vector3{X: 3})
		p.SetBlend(0.5)
		for range 2 { // drawing moves nothing
			picture := s.picture()
			want(s, "drawn half way only", at(picture, 0, 0) != black && at(picture, 3, 0) == black && at(picture, -3, 0) == black, true)
		}
		p.put(placed(3, 0, 0))
		picture := s.picture()
		want(s, "drawn at its start only", at(picture, 3, 0) != black && at(picture, 0, 0) == black, true)
	})
}

func TestObjectsFarAwayAreDrawnAndThoseOutOfViewAreNot(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		p := s.add(k, cube(), 1000)
		h := p.put(placed(0, 0, 0))
		near := s.picture()
		p.move(h, math32.Vector3{X: 4096})
		s.camera.SetPosition(4096, 0, 10)
		for range 999 {
			p.put(placed(0, 0, 0))
		}
		s.same("near and far", s.picture(), near)
		if k.instanced {
			want(s, "drawn", p.drawn(), 1)
		}
	})
}

func checkerboard() model.Texture {
	img := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	copy(img.Pix, []byte{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0})
	return model.Texture{Image: &model.Image{NRGBA: img}, Nearest: true}
}

func TestEveryKindOfMaterialShowsItsColours(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		s.sun.SetPosition(0, 0, 1) // with the ambient light, exactly 1
		painted := square(-1, model.Material{Color: white})
		painted.Colors = [][4]uint8{{200, 100, 50, 255}, {200, 100, 50, 255}, {200, 100, 50, 255}, {200, 100, 50, 255}}
		back := square(3, model.Material{Color: math32.Color4{G: 0.4, A: 1}, Unlit: true, DoubleSided: true})
		back.Indices = []uint32{0, 2, 1, 0, 3, 2}
		p := s.add(k, modelOf(
			square(-3, model.Material{Color: white, Texture: checkerboard(), Alpha: model.AlphaMask, Cutoff: 0.5}),
			painted,
			square(1, model.Material{Color: math32.Color4{A: 1}, Emissive: math32.Color{R: 0.4, G: 0.4}, EmissiveTexture: checkerboard()}),
			back,
		), 1)
		p.put(placed(0, 0, 0))
		picture := s.picture()
		for _, c := range []struct {
			x, y float32
			want color.RGBA
		}{
			{-3.5, 0.5, color.RGBA{R: 255}}, {-2.5, 0.5, color.RGBA{G: 255}}, {-3.5, -0.5, color.RGBA{B: 255}}, {-2.5, -0.5, black},
			{-1, 0, color.RGBA{R: 200, G: 100, B: 50}}, {0.5, 0.5, color.RGBA{R: 102}}, {0.5, -0.5, black}, {3, 0, color.RGBA{G: 102}},
		} {
			if got := at(picture, c.x, c.y); !near(got, c.want) {
				s.Errorf("at %v, %v: got %v, want %v", c.x, c.y, got, c.want)
			}
		}
		want(s, "draw calls", s.renderer.DrawCalls(), 4)
	})
}

func TestTransparentObjectsAreDrawnLastAndFarToNear(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		glass := s.add(k, modelOf(square(0, model.Material{Color: math32.Color4{R: 1, G: 1, B: 1, A: 0.5}, Alpha: model.AlphaBlend, Unlit: true})), 2)
		glass.put(scene.Entity{Pose: scene.At(0, 0, 2), Color: 0xff0000})
		glass.put(scene.Entity{Pose: scene.At(0, 0, 1), Color: 0x00ff00})
		s.add(k, modelOf(square(0, model.Material{Color: math32.Color4{B: 1, A: 1}, Unlit: true})), 1).put(placed(0, 0, 0))
		if got := at(s.picture(), 0, 0); !near(got, color.RGBA{R: 128, G: 64, B: 64}) {
			s.Errorf("got %v, want half red, a quarter green and a quarter blue", got)
		}
	})
}

func TestSizedAndZUp(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		flat := modelOf(square(0, model.Material{Color: white})).ZUp().Sized(4)
		want(s, "extent", flat.Extent(), math32.Vector3{X: 4, Z: 4})
		s.add(k, flat, 1).put(placed(0, 0, 0))
		s.camera.SetPosition(0, 10, 0)
		s.camera.SetRotationX(-math32.Pi / 2)
		picture := s.picture()
		want(s, "seen from above, 4 wide", at(picture, 1.8, 1.8) != black && at(picture, 2.2, 0) == black, true)
	})
}

func TestScaleIsBlendedAndATeleportIsNot(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		p := s.add(k, cube(), 1)
		h := p.put(scene.Entity{Pose: scene.At(3, 0, 0), Scale: math32.Vector3{X: 2, Y: 2, Z: 2}})
		wanted := s.picture()
		sized := func(x, size float32) scene.Transform {
			return scene.Transform{Pose: scene.At(x, 0, 0), Scale: math32.Vector3{X: size, Y: size, Z: size}}
		}
		p.SetBlend(0.5)
		for _, earlier := range []float32{1, -1} { // being mirrored is no size to pass through
			check(s, p.SetTransform(h, sized(3, earlier)))
			p.Remember()
			check(s, p.SetTransform(h, sized(3, 3)))
			s.same("half way from 1 to 3, and 2", s.picture(), wanted)
		}

		check(s, p.SetTransform(h, sized(-3, 2)))
		p.Remember()
		check(s, p.Teleport(h, scene.At(3, 0, 0)))
		s.same("teleported, and there all along", s.picture(), wanted)
		got, _ := p.Transform(h)
		want(s, "transform", got.Position.X == 3 && got.Scale.X == 2 && got.Rotation.W == 1, true)

		check(s, p.release(h))
		_, alive := p.Transform(h)
		want(s, "a stale handle", !alive && errors.Is(p.Teleport(h, scene.Pose{}), pool.ErrStale) && errors.Is(p.SetColor(h, 0), pool.ErrStale), true)
	})
}

func TestTheSameFrameIsLitAlikeInTheWindowAndInAFramebuffer(t *testing.T) {
	s := newStudio(t)
	s.add(kinds[0], torus().Sized(6), 1).put(placed(0, 0, 0))
	s.sun.SetPosition(0, 0, 1)
	s.render(s.renderer.Render)
	wanted := window.Capture()

	var framebuffer uint32
	var buffers [2]uint32
	gl.GenFramebuffers(1, &framebuffer)
	gl.GenRenderbuffers(2, &buffers[0])
	defer gl.DeleteFramebuffers(1, &framebuffer)
	defer gl.DeleteRenderbuffers(2, &buffers[0])
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	for k, kind := range [][2]uint32{{gl.RGBA8, gl.COLOR_ATTACHMENT0}, {gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT}} {
		gl.BindRenderbuffer(gl.RENDERBUFFER, buffers[k])
		gl.RenderbufferStorage(gl.RENDERBUFFER, kind[0], side, side)
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, kind[1], gl.RENDERBUFFER, buffers[k])
	}
	s.render(s.renderer.Render)
	s.same("the two", window.Capture(), wanted)
}

func TestRenderersTakeTurnsWithTheUsersOwn(t *testing.T) {
	s := newStudio(t)
	s.shadows = scene.NewShadows(s.sun, 8, 64)
	defer s.shadows.Close()
	p := s.add(kinds[0], cube(), 1)
	p.put(placed(-3, 0, 0))
	s.shadows.Add(p.Drawable)
	own, second, mesh := renderer.NewRenderer(window.GL), core.NewNode(), plainCube()
	check(t, own.AddDefaultShaders())
	mesh.SetPositionX(3)
	second.Add(mesh).Add(light.NewAmbient(math32.NewColor("white"), 1))
	for _, render := range []func(core.INode, camera.ICamera) error{s.renderer.Render, s.renderer.Render, s.renderer.RenderStock, s.renderer.RenderStock, s.renderer.Render} {
		s.render(render)
		check(t, own.Render(second, s.camera))
		picture := window.Capture()
		want(t, "both scenes", at(picture, -3, 0) != black && at(picture, 3, 0) != black, true)
	}
}

func TestAWarmFrameAllocatesNothing(t *testing.T) {
	s := newStudio(t)
	s.shadows = scene.NewShadows(s.sun, 8, 64)
	defer s.shadows.Close()
	pools := []subject{
		s.add(kinds[0], cube(), 50),
		s.add(kinds[2], modelOf(square(0, model.Material{Color: white, Texture: checkerboard(), Alpha: model.AlphaBlend})), 50),
	}
	s.shadows.Add(pools[0].Drawable)
	lamps := must(scene.NewPrefabPool(func() (*light.Point, error) { return light.NewPoint(math32.NewColor("red"), 1), nil },
		pool.Options{Size: 2, WhenEmpty: pool.RecycleOldest}))
	s.root.Add(lamps)
	objects, render := scattered(60), s.renderer.Render
	frames := func() {
		for _, e := range objects {
			for _, p := range pools {
				p.Remember()
				p.put(e)
				p.SetBlend(0.5)
			}
			_, _, _ = lamps.Spawn(e.Pose)
			s.render(render)
		}
	}
	frames()
	if n := allocs.Count(frames); n != 0 {
		t.Fatalf("%v allocations in 60 frames", n)
	}
}
