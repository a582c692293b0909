package scene_test

import (
	"bytes"
	"image"
	"strings"
	"testing"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/texture"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

func redAndGreen() *texture.Texture2D {
	return texture.NewTexture2DFromData(2, 1, gls.RGBA, gls.UNSIGNED_BYTE, gls.RGBA, []byte{255, 99, 0, 255, 99, 255, 0, 255})
}

// hills is 8 units wide, faces the camera, and is nowhere steeper than the studio's sun.
func hills(m material.IMaterial) *graphic.Mesh {
	shape := geometry.NewSegmentedPlane(8, 8, 24, 24)
	shape.OperateOnVertices(func(v *math32.Vector3) bool {
		v.Z = 0.3 * math32.Sin(v.X) * math32.Cos(v.Y)
		return false
	})
	return graphic.NewMesh(shape, m)
}

func samePixels(a, b *image.RGBA, within image.Rectangle) bool {
	for y := within.Min.Y; y < within.Max.Y; y++ {
		if from, to := a.PixOffset(within.Min.X, y), a.PixOffset(within.Max.X, y); !bytes.Equal(a.Pix[from:to], b.Pix[from:to]) {
			return false
		}
	}
	return true
}

func TestAG3nMeshKeepsItsLookAndLosesOnlyTheSunInAShadow(t *testing.T) {
	standard := material.NewStandard(math32.NewColor("white"))
	standard.AddTexture(redAndGreen())
	for name, m := range map[string]material.IMaterial{
		"standard": standard, "physical": material.NewPhysical().SetMetallicFactor(0).SetBaseColorMap(redAndGreen()),
	} {
		t.Run(name, func(t *testing.T) {
			s, ground, other := newStudio(t), hills(m), light.NewDirectional(math32.NewColor("blue"), 0.5)
			s.sun.SetPosition(1, 0, 1)
			other.SetPosition(0, 1, 1)
			s.root.Add(ground).Add(other)
			plain := s.untouched()
			s.sun.SetIntensity(0)
			sunless := plain()
			s.sun.SetIntensity(0.7)
			sunny := plain()

			s.shadows = scene.NewShadows(s.sun, 8, 512)
			s.shadows.Add(ground) // before it is first drawn by these renderers
			s.caster(kinds[0], square(0, matte))
			got := s.picture()
			want(t, "in the shadow, as without the sun", samePixels(got, sunless, image.Rect(88, 88, 112, 112)), true)
			for _, beside := range []image.Rectangle{image.Rect(0, 0, side, 70), image.Rect(0, 130, side, side), image.Rect(0, 0, 65, side)} {
				want(t, "beside it, as in plain g3n", samePixels(got, sunny, beside), true)
			}
			s.shadows.Close()
			s.shadows = nil
			want(t, "with the shadows closed", samePixels(s.picture(), sunny, sunny.Rect), true)
		})
	}
}

// interleaved is a card without indices, whose positions come after its normals. Its first 6 vertices
// are its left half.
func interleaved() *geometry.Geometry {
	var data math32.ArrayF32
	for _, left := range []float32{-1, 0} {
		for _, corner := range [][2]float32{{0, -1}, {1, -1}, {1, 1}, {0, -1}, {1, 1}, {0, 1}} {
			data.Append(0, 0, 1, left+corner[0], corner[1], 0)
		}
	}
	shape := geometry.NewGeometry()
	shape.AddVBO(gls.NewVBO(data).AddAttrib(gls.VertexNormal).AddAttrib(gls.VertexPosition))
	return shape
}

func TestAG3nMeshCastsTheShadowOfWhatIsDrawn(t *testing.T) {
	s, level, arm := newStudio(t), core.NewNode(), core.NewNode()
	s.withWall()
	glass := plainMatte()
	glass.SetTransparent(true)
	card := graphic.NewMesh(interleaved(), plainMatte())
	s.root.Add(level.Add(arm))
	s.shadows.Add(level)
	level.SetPosition(7, 0, 7)
	arm.Add(card)
	shades := func(what string, wanted ...bool) {
		t.Helper()
		for k, x := range []float32{-1.5, -0.5, 0.5, 1.5} {
			want(t, what, s.shaded(x), wanted[k])
		}
	}
	shades("added to the tree later", false, true, true, false)
	card.ClearMaterials()
	card.AddMaterial(glass, 0, 6)
	card.AddMaterial(plainMatte(), 6, 6)
	shades("half of it transparent", false, false, true, false)
	arm.SetScaleX(-2)
	shades("mirrored and stretched", true, true, false, false)
	card.GetGeometry().OperateOnVertices(func(v *math32.Vector3) bool { v.X--; return false })
	shades("with its vertices moved", false, false, true, true)
	arm.SetVisible(false)
	shades("hidden", false, false, false, false)
	arm.SetVisible(true)
	s.shadows.AddReceiver(card)
	shades("added by itself as a receiver", false, false, false, false)
	s.shadows.Remove(card)
	shades("and removed again", false, false, true, true)
	card.Dispose()
	check(t, s.shadows.Render(window.GL))
	want(t, "draw calls once it is disposed of", s.shadows.DrawCalls(), 0)
	arm.Remove(card)

	arm.SetScaleX(1)
	cards := s.add(kinds[2], modelOf(square(0, matte)), 1)
	cards.put(placed(1, 0, 0))
	arm.Add(cards.Drawable)
	shades("a pool in the tree", false, false, true, true)
	s.shadows.Remove(level)
	shades("the tree removed", false, false, false, false)
}

func TestAMeshThatIsFirstDrawnIntoTheShadowMapKeepsItsAttributes(t *testing.T) {
	s := newStudio(t)
	textured := func() *graphic.Mesh {
		m := plainMatte()
		m.AddTexture(redAndGreen())
		return plainCard(0, 0, m)
	}
	first, second := textured(), textured()
	s.root.Add(first)
	plain := s.picture()
	first.SetVisible(false)
	s.root.Add(second)
	shadows := scene.NewShadows(s.sun, 8, 256)
	shadows.Add(second)
	check(t, shadows.Render(window.GL))
	want(t, "triangles cast", shadows.DrawnTriangles(), 2)
	shadows.Close()
	s.same("it and one that never cast", s.picture(), plain)
}

func TestOnlyTheMeshThatWasAddedReceivesAShadow(t *testing.T) {
	s, shared := newStudio(t), plainMatte()
	s.sun.SetPosition(1, 0, 1)
	s.shadows = scene.NewShadows(s.sun, 8, 512)
	defer s.shadows.Close()
	added := plainCard(-1, 0, shared)
	s.root.Add(added)
	s.shadows.AddReceiver(added)
	s.caster(kinds[0], square(0, matte))
	s.picture()
	other := graphic.NewMesh(added.GetGeometry().Incref(), shared)
	shared.Incref()
	other.SetPositionX(1)
	s.root.Add(other)
	want(t, "shaded, and not the other", s.shaded(-0.5) && !s.shaded(0.5), true)
	want(t, "its material", added.GetMaterial(0), material.IMaterial(shared))
}

func TestAShaderThatCannotReceiveIsNamed(t *testing.T) {
	s, custom := newStudio(t), plainMatte()
	custom.SetShader("water")
	lake, shadows := plainCard(0, 0, custom), scene.NewShadows(s.sun, 8, 64)
	defer shadows.Close()
	lake.SetName("lake")
	s.root.Add(lake).Add(plainCube())
	shadows.Add(s.root)
	if err := shadows.Render(window.GL); err == nil || !strings.Contains(err.Error(), `"lake"`) || !strings.Contains(err.Error(), `"water"`) {
		t.Errorf("got %v", err)
	}
	want(t, "the other mesh's triangles", shadows.DrawnTriangles(), 12)
}

func TestPrefabsCastAndReceiveWithoutAllocating(t *testing.T) {
	s := newStudio(t)
	s.sun.SetPosition(1, 0, 1)
	s.shadows = scene.NewShadows(s.sun, 8, 512)
	defer s.shadows.Close()
	cards := must(scene.NewPrefabPool(func() (*core.Node, error) { return core.NewNode().Add(plainCard(0, 0, plainMatte())), nil },
		pool.Options{Size: 2, WhenEmpty: pool.RecycleOldest}))
	s.root.Add(cards)
	s.add(kinds[0], cube(), 1).put(placed(0, 3, 0))
	s.shadows.Add(s.root)
	_, receiver, _ := cards.Spawn(scene.Pose{})
	receiver.SetScaleX(-1)
	_, caster, _ := cards.Spawn(scene.At(4, 0, 7))
	cards.Remember()
	caster.SetPositionX(12)
	cards.SetBlend(0.5)
	want(t, "the shadow of a blended prefab on a mirrored one", s.shaded(0.5) && !s.shaded(-0.5), true)
	frames := func() {
		for k := range 50 {
			_, _, _ = cards.Spawn(scene.At(0, 0, float32(k%3)))
			_ = s.shadows.Render(window.GL)
			_ = s.renderer.Render(s.root, s.camera)
		}
	}
	frames()
	want(t, "allocations", allocs.Count(frames), 0)
}

func TestShadowsOfMeshesLeaveNoGLObjects(t *testing.T) {
	s, objects := newStudio(t), 0
	for round := range 3 {
		box := plainCube()
		s.root.Add(box)
		s.shadows = scene.NewShadows(s.sun, 8, 64)
		s.shadows.Add(box)
		s.render(s.renderer.Render)
		s.shadows.Close()
		s.root.Remove(box)
		box.Dispose()
		n := 0
		for name := range uint32(20000) {
			for _, is := range []bool{gl.IsBuffer(name), gl.IsVertexArray(name), gl.IsTexture(name), gl.IsFramebuffer(name), gl.IsProgram(name), gl.IsShader(name)} {
				if is {
					n++
				}
			}
		}
		if round > 0 {
			want(t, "GL objects", n, objects)
		}
		objects = n
	}
}

func TestOnlySolidGraphicsThatKeepTheirShapeCast(t *testing.T) {
	s, wire := newStudio(t), plainMatte()
	wire.SetWireframe(true)
	morphed := geometry.NewMorphGeometry(geometry.NewCube(1))
	morphed.AddMorphTargets(geometry.NewCube(2))
	s.root.Add(plainCard(0, 0, material.NewBasic())).Add(plainCard(3, 0, wire)).Add(graphic.NewMesh(morphed, plainMatte()))
	s.root.Add(graphic.NewLines(geometry.NewCube(1), material.NewBasic())).Add(graphic.NewSprite(1, 1, plainMatte()))
	s.root.Add(graphic.NewPoints(geometry.NewCube(1), material.NewPoint(math32.NewColor("red"))))
	s.shadows = scene.NewShadows(s.sun, 8, 64)
	defer s.shadows.Close()
	s.shadows.Add(s.root)
	s.render(s.renderer.Render)
	want(t, "triangles, which are the unlit card's", s.shadows.DrawnTriangles(), 2)
}

func TestAGlowingPrefabWithShadowsHasItsShaderBeforeItsFirstSpawn(t *testing.T) {
	s := newStudio(t)
	bullets := lampPool(func() core.INode { return core.NewNode().Add(plainCube()).Add(lampKinds["point"]()) }, recycling)
	s.root.Add(bullets)
	s.shadows = scene.NewShadows(s.sun, 8, 64)
	defer s.shadows.Close()
	s.shadows.Add(bullets)
	s.render(s.renderer.Render)
	want(t, "pixels before it", covered(window.Capture()), 0)
	built := programs()
	_, _, _ = bullets.Spawn(scene.Pose{})
	s.render(s.renderer.Render)
	want(t, "shaders", programs(), built)
	want(t, "triangles cast", s.shadows.DrawnTriangles(), 12)
}
