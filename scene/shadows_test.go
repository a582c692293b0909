package scene_test

import (
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

func TestAShadowLeavesOnlyTheAmbientLight(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		s.sun.SetPosition(1, 0, 1)
		s.shadows = scene.NewShadows(s.sun, 8, 512)
		wall := s.add(k, modelOf(square(0, model.Material{Color: white})).Sized(9), 1)
		cutouts := s.add(k, modelOf(square(0, model.Material{Color: white, Texture: checkerboard(), Alpha: model.AlphaMask, Cutoff: 0.5})), 1)
		s.shadows.Add(wall.Drawable)
		s.shadows.Add(cutouts.Drawable)
		wall.put(placed(0, 0, 0))
		h := cutouts.put(placed(7, 0, 7)) // out of view, with its shadow in the middle
		picture := s.picture()
		lit, shaded := color.RGBA{203, 203, 203, 255}, color.RGBA{77, 77, 77, 255}
		if !near(at(picture, -0.5, 0.5), shaded) || !near(at(picture, 0.5, -0.5), lit) || !near(at(picture, -3, 0), lit) {
			s.Errorf("shadow %v, hole %v, beside it %v", at(picture, -0.5, 0.5), at(picture, 0.5, -0.5), at(picture, -3, 0))
		}
		check(s, cutouts.release(h))
		want(s, "lit after the release", near(at(s.picture(), -0.5, 0.5), lit), true)
		s.shadows.Close()
		s.shadows = nil
		want(s, "lit with the shadows closed", near(at(s.picture(), -0.5, 0.5), lit), true)
	})
}

// withWall lights the scene from the right, and puts a wall that receives shadows at z = 0.
func (s *studio) withWall() {
	s.sun.SetPosition(1, 0, 1)
	s.shadows = scene.NewShadows(s.sun, 8, 1024)
	s.Cleanup(s.shadows.Close)
	wall := s.add(kinds[0], modelOf(square(0, matte)).Sized(10), 1)
	wall.put(placed(0, 0, 0))
	s.shadows.AddReceiver(wall.Drawable)
}

// caster adds a pool with one object that is out of view, and whose shadow falls in the middle.
func (s *studio) caster(k kind, part model.Part) subject {
	p := s.add(k, modelOf(part), 1)
	p.put(placed(7, 0, 7))
	s.shadows.Add(p.Drawable)
	return p
}

func (s *studio) shaded(x float32) bool { return at(s.picture(), x, 0).G < 100 }

func TestAShadowTakesAwayItsOwnLightAlone(t *testing.T) {
	for name, other := range map[string]func() core.INode{
		"a point light": func() core.INode { return light.NewPoint(math32.NewColor("red"), 4) },
		"another sun":   func() core.INode { return light.NewDirectional(math32.NewColor("white"), 0.7) },
	} {
		t.Run(name, func(t *testing.T) {
			s, lamp := newStudio(t), other()
			lamp.GetNode().SetPosition(0, 1, 2)
			s.root.Add(lamp)
			s.withWall()
			s.caster(kinds[0], square(0, matte))
			shadow := at(s.picture(), 0, 0)
			s.sun.SetVisible(false)
			if sunless := at(s.picture(), 0, 0); !near(shadow, sunless) || shadow.R < 150 {
				t.Errorf("%v in the shadow, and %v without the sun", shadow, sunless)
			}
		})
	}
}

func TestAShadowIsOfWhatIsDrawn(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		s.withWall()
		halved := square(0, model.Material{Color: white, Alpha: model.AlphaMask, Cutoff: 0.5})
		halved.Colors = [][4]uint8{{255, 255, 255, 255}, {255, 255, 255, 0}, {255, 255, 255, 0}, {255, 255, 255, 255}}
		p := s.caster(k, halved)
		want(s, "cut out by its vertices", s.shaded(-0.5) && !s.shaded(0.5), true)
		p.SetVisible(false)
		want(s, "hidden", s.shaded(-0.5), false)
		p.SetVisible(true)
		s.root.Remove(p.Drawable)
		want(s, "out of the scene", s.shaded(-0.5), false)
		p.Close()

		s.caster(k, square(0, model.Material{Color: math32.Color4{R: 1, A: 0.3}, Alpha: model.AlphaMask, Cutoff: 0.5}))
		want(s, "cut out by its colour", s.shaded(0), false)
	})
}

func TestANodeWithAnotherParentCastsItsShadowFromThere(t *testing.T) {
	everyWayToDrawNodes(t, func(s *studio, p *scene.NodePool) {
		s.withWall()
		s.shadows.Add(p)
		hand := core.NewNode()
		hand.SetPosition(3, 0, 0)
		s.root.Add(hand)
		_, n, _ := p.Spawn(scene.At(7, 0, 7))
		hand.Add(n)
		want(s, "moved with the hand", s.shaded(3) && !s.shaded(0), true)
		hand.SetVisible(false)
		want(s, "hidden with it", s.shaded(3), false)
		hand.SetVisible(true)
		hand.RemoveAt(0)
		want(s, "dropped", s.shaded(3) || s.shaded(0), false)
	})
}

func TestWhatEndsBetweenTheShadowsAndThePictureIsNotDrawn(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		shadows, p := scene.NewShadows(s.sun, 8, 64), s.add(k, cube(), 2)
		defer shadows.Close()
		shadows.Add(p.Drawable)
		h := p.put(placed(-3, 0, 0))
		check(s, shadows.Render(window.GL))
		check(s, p.release(h))
		p.put(placed(3, 0, 0))
		s.shows("the new life alone", false, false, true)
	})
}

// bake returns one part of many copies of a convex one, each placed by a matrix. It takes each
// face's winding and normal from where its corners land.
func bake(convex model.Part, matrices []math32.Matrix4) (baked model.Part) {
	baked.Material = convex.Material
	for _, m := range matrices {
		for triangle := range slices.Chunk(convex.Indices, 3) {
			var corners [3]math32.Vector3
			for k, v := range triangle {
				corners[k] = *convex.Positions[v].Clone().ApplyMatrix4(&m)
			}
			normal := corners[1].Clone().Sub(&corners[0]).Cross(corners[2].Clone().Sub(&corners[0])).Normalize()
			if normal.Dot(corners[0].Clone().Sub(&math32.Vector3{X: m[12], Y: m[13], Z: m[14]})) < 0 {
				corners[1], corners[2] = corners[2], corners[1]
				normal.Negate()
			}
			first := uint32(len(baked.Positions))
			baked.Positions, baked.Normals = append(baked.Positions, corners[:]...), append(baked.Normals, *normal, *normal, *normal)
			baked.Indices = append(baked.Indices, first, first+1, first+2)
		}
	}
	return baked
}

func TestPicturesAndShadowsAreThoseOfBakedMeshesForAnyScale(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		s.withWall()
		random := rand.New(rand.NewPCG(3, 4))
		signed := func(v math32.Vector3) math32.Vector3 {
			sign := func() float32 { return float32(random.IntN(2)*2 - 1) }
			return math32.Vector3{X: v.X * sign(), Y: v.Y * sign(), Z: v.Z * sign()}
		}
		for round, unit := range []float32{1, 1, 1, 1e-4, 1e4} { // of the pool, which its objects make up for
			objects, p := scattered(8+round), s.add(k, cube(), 20)
			s.shadows.Add(p.Drawable)
			scale := signed(math32.Vector3{X: 0.6 * unit, Y: 0.5 * unit, Z: 0.25 * unit})
			p.GetNode().SetScaleVec(&scale)
			p.GetNode().SetPositionZ(2.5)
			p.GetNode().SetRotationZ(0.3)
			if round == 2 {
				p.GetNode().SetScaleZ(0)
			}
			p.GetNode().UpdateMatrix()
			var matrices []math32.Matrix4
			for i, e := range objects {
				if e.Scale, e.Color = signed(e.Scale), scene.White; i == 0 {
					e.Scale.Y = 0
				}
				e.Position.DivideScalar(unit)
				e.Scale.DivideScalar(unit)
				p.put(e)

				var local math32.Matrix4
				world := p.GetNode().Matrix()
				if e.Scale.Y == 0 { // flat, with a front and a back
					e.Scale.Y = 1e-5 / unit
				}
				if round == 2 {
					world[10] = 1e-5
				}
				matrices = append(matrices, *world.Multiply(local.Compose(&e.Position, &e.Rotation, &e.Scale)))
			}
			got := s.picture()
			p.Close()

			shape, _ := model.Shape("cube")
			data := &model.Model{Parts: []model.Part{bake(shape.Parts[0], matrices)}}
			bounds := data.Bounds()
			baked := s.add(kinds[0], must(scene.NewModel(data)), 1)
			baked.SetDetail(0)
			baked.put(scene.Entity{Pose: scene.Pose{Position: *bounds.Center(nil)}})
			s.shadows.Add(baked.Drawable)
			wanted := s.picture()
			baked.Close()
			if wrong := differing(got, wanted); wrong > 60 || differing(wanted, s.picture()) < 1500 {
				s.Errorf("round %d: %d pixels differ, of %d that the objects change", round, wrong, differing(wanted, s.picture()))
			}
		}
	})
}
