package scene_test

import (
	"errors"
	"testing"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/texture"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

type disposable struct {
	core.Node
	disposed *int
}

func (d *disposable) Dispose() { *d.disposed++ }

func TestAPrefabStartsEachLifeAsItWasBuilt(t *testing.T) {
	s := newStudio(t)
	disposed := 0
	p := must(scene.NewPrefabPool(func() (*disposable, error) {
		group := &disposable{disposed: &disposed}
		group.Init(group)
		for _, x := range []float32{0, 3} {
			cube := plainCube()
			cube.SetPositionX(x)
			group.Add(cube)
		}
		return group, nil
	}, pool.Options{Size: 1, WhenEmpty: pool.RecycleOldest}))
	s.root.Add(p)
	s.shows("hidden at first", false, false, false)
	_, group, err := p.Spawn(scene.At(-3, 0, 0))
	check(t, err)
	s.shows("spawned", true, true, false)
	fresh := s.picture()

	first, second := group.ChildAt(0).GetNode(), group.ChildAt(1)
	first.SetPosition(0, 2, 0)
	first.SetScale(2, 2, 2)
	first.SetVisible(false)
	first.Add(plainCube())
	group.SetRotationZ(1)
	s.root.Add(second).Add(group)
	h, _, err := p.Spawn(scene.At(-3, 0, 0))
	check(t, err)
	s.same("a recycled prefab and a new one", s.picture(), fresh)
	want(t, "its child's children", len(first.Children()), 0)
	check(t, p.Release(h))
	s.shows("released", false, false, false)

	p.Close()
	want(t, "disposed", disposed, 1)
	want(t, "the pool's parent", p.Parent(), nil)
}

var recycling = pool.Options{Size: 1, WhenEmpty: pool.RecycleOldest}

func TestAPrefabsOwnLightsAndMaterialsStartEachLifeAsBuilt(t *testing.T) {
	type painted struct{ *material.Standard }
	s, shared := newStudio(t), material.NewStandard(math32.NewColor("white"))
	var lamp *light.Spot
	var own *material.Standard
	var metal *material.Physical
	var picture *texture.Texture2D
	var mesh *graphic.Mesh
	p := must(scene.NewPrefabPool(func() (*core.Node, error) {
		lamp, own, metal = light.NewSpot(math32.NewColor("red"), 9), material.NewStandard(math32.NewColor("white")), material.NewPhysical()
		lamp.SetPositionZ(3)
		lamp.SetDirection(0, 0, -1)
		picture = texture.NewTexture2DFromData(2, 1, 0x1908, 0x1401, 0x1908, []byte{255, 255, 255, 255, 0, 255, 0, 255}) // RGBA bytes
		own.AddTexture(picture)
		shared.Incref()
		mesh = graphic.NewMesh(geometry.NewCube(2), painted{own})
		left, right := graphic.NewMesh(geometry.NewCube(1), metal), graphic.NewMesh(geometry.NewCube(1), shared)
		left.SetPositionX(-3)
		right.SetPositionX(3)
		return core.NewNode().Add(lamp).Add(mesh).Add(left).Add(right), nil
	}, recycling))
	s.root.Add(p)
	respawn := func() { _, _, err := p.Spawn(scene.Pose{}); check(t, err) }
	respawn()
	fresh := s.picture()
	for name, spoil := range map[string]func(){
		"intensity": func() { lamp.SetIntensity(0) },
		"colour":    func() { lamp.SetColor(math32.NewColor("blue")) },
		"cutoff":    func() { lamp.SetCutoffAngle(3) },
		"decay":     func() { lamp.SetQuadraticDecay(50) },
		"opacity":   func() { own.SetOpacity(0.2); own.SetTransparent(true) },
		"wireframe": func() { own.SetWireframe(true) },
		"metal":     func() { metal.SetEmissiveFactor(math32.NewColor("green")) },
		"offset":    func() { picture.SetOffset(0.5, 0) },
		"texture":   func() { own.RemoveTexture(picture) },
		"material":  func() { mesh.SetMaterial(shared) },
		"undrawn":   func() { mesh.SetRenderable(false) },
	} {
		spoil()
		want(t, name+" shows", differing(s.picture(), fresh) > 50, true)
		respawn()
		s.same("a new prefab and one that had its "+name+" changed", s.picture(), fresh)
	}
	shared.SetEmissiveColor(math32.NewColor("blue"))
	respawn()
	want(t, "a material that others hold too", shared.EmissiveColor(), *math32.NewColor("blue"))
}

func TestEachPrefabIsDisposedOfOnceWhoeverDoesIt(t *testing.T) {
	for name, dispose := range map[string]func(level, hand *core.Node, p core.INode, lent core.INode){
		"an ancestor": func(level, _ *core.Node, _, _ core.INode) { level.DisposeChildren(true) },
		"its parent":  func(level, _ *core.Node, _, _ core.INode) { level.DisposeChildren(false) },
		"the pool":    func(_, _ *core.Node, p, _ core.INode) { p.GetNode().DisposeChildren(true) },
		"only roots":  func(_, _ *core.Node, p, _ core.INode) { p.GetNode().DisposeChildren(false) },
		"a holder":    func(_, hand *core.Node, _, lent core.INode) { hand.Add(lent).DisposeChildren(true) },
		"the prefab":  func(_, _ *core.Node, _, lent core.INode) { lent.GetNode().DisposeChildren(true) },
		"no one":      func(level, _ *core.Node, _, _ core.INode) { level.RemoveAll(true) },
	} {
		t.Run(name, func(t *testing.T) {
			s, level, hand := newStudio(t), core.NewNode(), core.NewNode()
			shared, built, disposed := geometry.NewCube(1), 0, 0
			p := must(scene.NewPrefabPool(func() (*disposable, error) {
				built++
				group := &disposable{disposed: &disposed}
				group.Init(group)
				group.Add(graphic.NewMesh(shared.Incref(), material.NewStandard(math32.NewColor("white"))))
				return group, nil
			}, pool.Options{Size: 4}))
			s.root.Add(level.Add(p)).Add(hand)
			_, _, _ = p.Spawn(scene.Pose{})
			_, lent, _ := p.Spawn(scene.Pose{})
			s.picture()
			dispose(level, hand, p, lent)
			p.ReleaseAll()
			for range 4 {
				if h, _, err := p.Spawn(scene.At(3, 0, 0)); !errors.Is(err, pool.ErrClosed) {
					level.Add(p)
					s.shows("a later life", false, false, true)
					check(t, p.Release(h))
				}
			}
			p.Close()
			want(t, "disposals", disposed, built)
			want(t, "the shared geometry's vertices", shared.Items(), 24)
			shared.Dispose()
			want(t, "once its last holder is done", shared.Items(), 0)
		})
	}
}

func TestAPrefabThatCannotBeBuiltAgainFailsItsSpawn(t *testing.T) {
	var broken error
	p := must(scene.NewPrefabPool(func() (*graphic.Mesh, error) { return plainCube(), broken }, recycling))
	_, mesh, _ := p.Spawn(scene.Pose{})
	mesh.Dispose()
	broken = errors.New("broken")
	_, _, err := p.Spawn(scene.Pose{})
	want(t, "the builder's error", errors.Is(err, broken), true)
	broken = nil
	_, mesh, err = p.Spawn(scene.Pose{})
	check(t, err)
	want(t, "vertices", mesh.GetGeometry().Items(), 24)
}

func TestFillingAPrewarmedPoolAllocatesNothing(t *testing.T) {
	prefabs := must(scene.NewPrefabPool(func() (*graphic.Mesh, error) { return plainCube(), nil }, pool.Options{}))
	nodes := must(scene.NewNodePool(cube(), pool.Options{}))
	check(t, errors.Join(prefabs.Prewarm(300), nodes.Prewarm(300)))
	want(t, "allocations", allocs.Count(func() {
		for range 2 {
			for range 300 {
				_, _, _ = prefabs.Spawn(scene.Pose{})
				_, _, _ = nodes.Spawn(scene.Pose{})
			}
			prefabs.UpdateMatrixWorld()
			prefabs.ReleaseAll()
			nodes.ReleaseAll()
		}
	}), 0)
}

func TestAMirroredPrefabIsNotInsideOut(t *testing.T) {
	s := newStudio(t)
	card := func(side material.Side) *graphic.Mesh {
		m := material.NewStandard(math32.NewColor("white"))
		m.SetSide(side)
		mesh := graphic.NewMesh(geometry.NewPlane(2, 2), m)
		mesh.SetPositionX(3)
		return mesh
	}
	p := must(scene.NewPrefabPool(func() (*core.Node, error) { return core.NewNode().Add(card(material.SideFront)), nil }, recycling))
	s.root.Add(p)
	_, n, _ := p.Spawn(scene.Pose{})
	n.SetScaleX(-1)
	s.shows("mirrored", true, false, false)
	got := s.picture()
	p.SetScaleX(-1)
	s.shows("mirrored twice", false, false, true)
	p.Close()

	plain := card(material.SideFront)
	plain.SetPositionX(-3)
	s.root.Add(plain)
	s.same("it and a card that is not", got, s.picture())
}

func TestAPrefabIsBlendedAndDrawingNeverChangesIt(t *testing.T) {
	s := newStudio(t)
	s.add(kinds[0], modelOf(square(0, matte)).Sized(9), 1).put(placed(0, 0, 0))
	p := must(scene.NewPrefabPool(func() (*light.Point, error) { return light.NewPoint(math32.NewColor("red"), 3), nil }, recycling))
	s.root.Add(p)
	_, lamp, _ := p.Spawn(scene.At(0, 0, 1))
	halfWay, child := s.picture(), core.NewNode()
	lamp.Add(child)
	for _, degrees := range []float32{100, 120, 140, 160} {
		lamp.SetPositionX(-3)
		p.Remember()
		lamp.SetPositionX(3)
		lamp.SetRotationY(math32.DegToRad(degrees))
		p.SetBlend(0.5)
		s.same("a light between two steps and one that is there", s.picture(), halfWay)
		want(t, "rotation", lamp.Rotation(), math32.Vector3{Y: math32.DegToRad(degrees)})
		want(t, "its child's x", worldX(child), 3)
	}
}
