package scene_test

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/experimental/collision"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/internal/testgl"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

func everyWayToDrawNodes(t *testing.T, test func(*studio, *scene.NodePool)) {
	for _, k := range kinds {
		if !k.entities {
			t.Run(k.name, func(t *testing.T) {
				s := newStudio(t)
				test(s, s.add(k, cube(), 3).Drawable.(*scene.NodePool))
			})
		}
	}
}

func spawn(t testing.TB, p *scene.NodePool, x, y float32) (pool.Handle, *scene.Node) {
	t.Helper()
	h, n, err := p.Spawn(scene.At(x, y, 0))
	check(t, err)
	return h, n
}

func plainCube() *graphic.Mesh {
	return graphic.NewMesh(geometry.NewCube(1), material.NewStandard(math32.NewColor("white")))
}

// shows checks which of the points x = -3, 0 and 3 have something drawn on them.
func (s *studio) shows(what string, left, middle, right bool) {
	s.Helper()
	picture := s.picture()
	want(s, what, [3]bool{at(picture, -3, 0) != black, at(picture, 0, 0) != black, at(picture, 3, 0) != black}, [3]bool{left, middle, right})
}

func TestTheNodeIsTheTruth(t *testing.T) {
	everyWayToDrawNodes(t, func(s *studio, p *scene.NodePool) {
		_, n := spawn(s, p, 0, 0)
		n.GetNode().SetPositionX(3)
		s.shows("moved", false, false, true)
		p.SetPositionX(-6)
		s.shows("its pool moved", true, false, false)
		want(s, "world matrix", n.MatrixWorld()[12], -3)
		n.SetVisible(false)
		s.shows("hidden", false, false, false)
		n.SetVisible(true)
		p.SetVisible(false)
		s.shows("its pool hidden", false, false, false)
	})
}

func TestWhatTheUserDidToANodeEndsWithItsLife(t *testing.T) {
	everyWayToDrawNodes(t, func(s *studio, p *scene.NodePool) {
		hand := core.NewNode()
		hand.SetPositionX(3)
		s.root.Add(hand)
		_, carried := spawn(s, p, 0, 0)
		_, detached := spawn(s, p, -3, 0)
		_, parent := spawn(s, p, 0, 3)
		home, child := carried.Parent(), plainCube()
		hand.Add(carried)
		detached.Parent().GetNode().Remove(detached)
		s.shows("one reparented and one detached", false, false, true)
		child.SetPositionY(-3)
		parent.Add(child)
		s.shows("a child", false, true, true)
		parent.SetName("old")
		parent.SetUserData(1)
		parent.Subscribe("hit", func(string, any) { s.Error("a subscription outlived its life") })

		p.ReleaseAll()
		s.shows("released", false, false, false)
		want(s, "left in the hand", len(hand.Children()), 0)
		want(s, "the child's parent", child.Parent(), nil)
		for _, x := range []float32{-3, 0, 3} {
			_, n := spawn(s, p, x, 0)
			n.Dispatch("hit", nil)
			want(s, "as new", n.Parent() == home && n.Name() == "" && n.UserData() == nil && n.Visible(), true)
		}
		s.shows("spawned again", true, true, true)
	})
}

func TestAMemberReparentedAsABareNodeIsPutRightToo(t *testing.T) {
	everyWayToDrawNodes(t, func(s *studio, p *scene.NodePool) {
		hand := core.NewNode()
		hand.SetPositionX(3)
		s.root.Add(hand)
		for _, drawn := range []bool{false, true} {
			h, n := spawn(s, p, 0, 0)
			members := n.Parent()
			hand.Add(n.GetNode())
			if drawn {
				s.shows("in the hand", false, false, true)
			}
			check(s, p.Release(h))
			want(s, "left in the hand", len(hand.Children()), 0)
			want(s, "left in g3n's list", len(members.GetNode().Children()), 1)
		}
	})
}

func TestANodeAddedBesideAMemberIsDrawn(t *testing.T) {
	everyWayToDrawNodes(t, func(s *studio, p *scene.NodePool) {
		_, n := spawn(s, p, 3, 0)
		n.Parent().GetNode().Add(plainCube())
		s.shows("both", false, true, true)
		p.SetInstancing(true)
		s.shows("both, instanced", false, true, true)
		want(s, "draw calls", s.renderer.DrawCalls(), 2)
	})
}

func TestSpawnHooksSeeTheNodePlacedAndNotYetShown(t *testing.T) {
	p := must(scene.NewNodePool(cube(), pool.Options{Size: 1}))
	var seen []bool
	p.OnSpawn(func(_ pool.Handle, n *scene.Node) { seen = append(seen, n.Position().X == 5 && !n.Visible()) })
	p.OnDespawn(func(_ pool.Handle, n *scene.Node) { seen = append(seen, n.Visible()) })
	h, n := spawn(t, p, 5, 0)
	check(t, p.Release(h))
	want(t, "hooks", slices.Equal(seen, []bool{true, true}), true)
	want(t, "hidden and attached", !n.Visible() && n.Parent() != nil, true)
}

func TestTrimmedNodesAreDetachedEvenAfterTheUserShiftedThem(t *testing.T) {
	p := must(scene.NewNodePool(cube(), pool.Options{Size: 100, IdleTrim: time.Second}))
	var nodes []*scene.Node
	for range 3 {
		nodes = nodes[:0]
		for range 100 {
			_, n := spawn(t, p, 0, 0)
			nodes = append(nodes, n)
		}
		parent := nodes[0].Parent().GetNode()
		parent.Remove(nodes[7])
		parent.Remove(nodes[60])
		p.ReleaseAll()
		p.Update(time.Minute)
		want(t, "all detached", slices.ContainsFunc(nodes, func(n *scene.Node) bool { return n.Parent() != nil }), false)
		want(t, "left in g3n's list", len(parent.Children()), 1)
	}
}

func countWalk(n core.INode) int {
	count := 1
	for _, child := range n.Children() {
		count += countWalk(child)
	}
	return count
}

func TestHiddenNodesAreSmallAndG3nNeverVisitsThem(t *testing.T) {
	const n = 100_000
	before := testgl.LiveHeap()
	p := must(scene.NewNodePool(cube(), pool.Options{Size: n}))
	if each := (testgl.LiveHeap() - before) / n; each > 850 {
		t.Errorf("%d bytes a node", each)
	}
	h, hidden := spawn(t, p, 1, 0)
	check(t, p.Release(h))
	for range 150 {
		spawn(t, p, 0, 0)
	}
	p.SetInstancing(false)
	p.UpdateMatrixWorld()
	want(t, "nodes in the walk", countWalk(p), 2+2*150)
	want(t, "the hidden node's matrix is out of date", hidden.Changed(), true)

	p.Close()
	if each := (testgl.LiveHeap() - before) / n; each > 100 {
		t.Errorf("a closed pool keeps %d bytes a node", each)
	}
	runtime.KeepAlive(p)
}

func TestAChildOfANewLifeIsWhereThatLifeIs(t *testing.T) {
	everyWayToDrawNodes(t, func(s *studio, p *scene.NodePool) {
		for range 3 {
			spawn(s, p, 100, 0)
		}
		s.picture()
		_, n := spawn(s, p, 1, 0)
		child := core.NewNode()
		n.Add(child)
		want(s, "x", worldX(child), 1)
		n.SetPositionX(2)
		want(s, "x once it has moved", worldX(child), 2)
	})
}

func worldX(n core.INode) float32 {
	var at math32.Vector3
	n.GetNode().WorldPosition(&at)
	return at.X
}

func TestAFreshNodeKeepsTheAnglesThatItIsGiven(t *testing.T) {
	p := must(scene.NewNodePool(cube(), pool.Options{Size: 1, WhenEmpty: pool.RecycleOldest}))
	for range 2 {
		_, n := spawn(t, p, 0, 0)
		n.SetRotation(0, 2, 0)
		want(t, "rotation", n.Rotation(), math32.Vector3{Y: 2})
		n.RotateX(1)
	}
}

func TestG3nsRaycasterHitsANodeThatIsDrawnByItself(t *testing.T) {
	s := newStudio(t)
	for _, k := range kinds[3:] {
		p := s.add(k, cube().Sized(2), 2)
		check(t, p.release(p.put(placed(3, 0, 2))))
		p.put(placed(3, 0, 0))
		s.picture()
		hits := collision.NewRaycaster(&math32.Vector3{X: 3.2, Y: 0.1, Z: 9}, &math32.Vector3{Z: -1}).IntersectObject(s.root, true)
		want(t, k.name+": hits", len(hits), 1)
		want(t, k.name+": where", hits[0].Point.DistanceTo(&math32.Vector3{X: 3.2, Y: 0.1, Z: 1}) < 1e-4, true)
		want(t, k.name+": its owner's x", hits[0].Object.Parent().Position().X, 3)
		p.Close()
	}
}

func TestACloneLooksLikeItsNodeAndOutlivesThePool(t *testing.T) {
	everyWayToDrawNodes(t, func(s *studio, p *scene.NodePool) {
		h, n := spawn(s, p, 3, 0)
		check(s, p.SetColor(h, 0xff8000))
		child, grandchild := core.NewNode(), plainCube()
		child.SetPositionX(-6)
		n.Add(child.Add(grandchild))
		n.SetName("a")
		before := s.picture()
		clone, all := n.Clone().(*scene.Node), p.Clone()
		want(s, "name", clone.Name(), "a (Clone)")
		p.Close()
		for _, c := range []core.INode{clone, all} {
			s.root.Add(c)
			s.same("the clone and its node", s.picture(), before)
			s.root.Remove(c)
		}
		clone.Dispose()
		all.GetNode().DisposeChildren(true)
	})
}

// Each method is called on the pool, on its core.Node and on the child that draws it, with whatever fits.
func TestNoMethodOfG3nsNodeBreaksAPool(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		p := s.add(k, cube(), 2)
		p.put(placed(3, 0, 0))
		wanted, batch := s.picture(), p.Children()[0]
		for method := range reflect.TypeFor[*core.Node]().Methods() {
			for route := range 3 {
				receiver := [...]core.INode{p.Drawable, p.GetNode(), batch}[route]
				if method.Name == "Dispose" && route == 0 || method.Name == "Clone" && route == 1 || route == 2 && strings.HasPrefix(method.Name, "Init") {
					continue // which closes it; which g3n cannot do; which is not the pool's
				}
				if method.Name == "RemoveAt" && route == 2 {
					receiver.GetNode().Add(core.NewNode())
				}
				var args []reflect.Value
				for i := 1; i < method.Type.NumIn(); i++ {
					switch kind := method.Type.In(i); {
					case kind == reflect.TypeFor[core.INode]():
						args = append(args, reflect.ValueOf(core.NewNode()))
					case kind == reflect.TypeFor[core.Callback]():
						args = append(args, reflect.ValueOf(func(string, any) {}))
					case kind.Kind() == reflect.Pointer:
						args = append(args, reflect.New(kind.Elem()))
					default:
						args = append(args, reflect.Zero(kind))
					}
				}
				reflect.ValueOf(receiver).MethodByName(method.Name).Call(args)

				own := p.GetNode() // what the call was meant to change
				own.SetMatrix(math32.NewMatrix4())
				own.SetVisible(true)
				p.ReleaseAll()
				p.put(placed(3, 0, 0))
				s.render(s.renderer.Render)
				s.same(fmt.Sprint("the pictures before and after ", method.Name, " by route ", route), window.Capture(), wanted)
			}
		}
		s.root.Remove(p.Drawable)
		p.Close()
	})
}

type onDispose struct {
	core.Node
	do func()
}

func (d *onDispose) Dispose() { d.do() }

func TestCallbacksInTheMiddleOfG3nsEditsMaySpawnAndRelease(t *testing.T) {
	everyWayToDrawNodes(t, func(s *studio, p *scene.NodePool) {
		again := func() {
			p.ReleaseAll()
			_, n := spawn(s, p, 3, 0)
			n.SetName("again")
		}
		for _, first := range []bool{true, false} {
			_, named := spawn(s, p, -3, 0)
			named.SetName("named")
			spawn(s, p, 0, 0)
			child := &onDispose{do: again}
			child.Init(child)
			if p.Add(child); first {
				p.AddAt(0, child)
			}
			p.DisposeChildren(true)
			s.shows("what was spawned meanwhile was removed with the rest", false, false, false)
			again()
			s.shows("a later life", false, false, true)
		}

		hand := core.NewNode()
		s.root.Add(hand)
		h, n := spawn(s, p, 0, 0)
		hand.Subscribe(core.OnDescendant, func(string, any) { _ = p.Release(h) })
		hand.Add(n)
		s.shows("released as it arrived", false, false, true)
		h, n = spawn(s, p, 0, 0)
		n.Subscribe(core.OnDescendant, func(string, any) { _ = p.Release(h) })
		n.Add(plainCube())
		s.shows("released as it got a child", false, false, true)
		want(s, "found", p.FindPath("/again") != nil && p.FindPath("/named") == nil, true)
	})
}

func TestTheEmbeddedPoolIsThePool(t *testing.T) {
	s := newStudio(t)
	before := testgl.Objects()
	nodes, entities := must(scene.NewNodePool(cube(), pool.Options{})), must(scene.NewEntityPool(cube(), pool.Options{}))
	s.root.Add(nodes).Add(entities)
	_, n, _ := nodes.Pool.Spawn()
	_, e, _ := entities.Pool.Spawn()
	n.SetPositionX(-3)
	e.Position.X = 3
	s.shows("both", true, false, true)
	for _, p := range []core.INode{n, nodes, entities} {
		want(t, "bounds", p.BoundingBox(), plainCube().BoundingBox())
	}

	var registry pool.Registry
	check(t, errors.Join(registry.Add("nodes", nodes.Pool), registry.Add("entities", entities.Pool)))
	registry.Close()
	want(t, "GL objects", testgl.Objects(), before)
	want(t, "in the scene", nodes.Parent() != nil || entities.Parent() != nil, false)
}

func TestAnUnusualNodeAllocatesNothingAndIsTheOnlyOneWalked(t *testing.T) {
	s := newStudio(t)
	p, hand, child := must(scene.NewNodePool(cube(), pool.Options{Size: 1000, WhenEmpty: pool.RecycleOldest})), core.NewNode(), plainCube()
	s.root.Add(p).Add(hand)
	var at math32.Vector3
	frames := func() {
		for range 4 {
			p.ReleaseAll()
			for k := range 1000 {
				_, n := spawn(t, p, 0, 0)
				n.SetName("a")
				switch n.WorldPosition(&at); k {
				case 7:
					n.Add(child)
				case 8:
					hand.Add(n)
				}
			}
			s.render(s.renderer.Render)
		}
	}
	frames()
	want(t, "allocations", allocs.Count(frames), 0)
	want(t, "nodes in the pool's walk", countWalk(p), 4)
}

func TestBadArgumentsAreErrors(t *testing.T) {
	broken := errors.New("broken")
	_, noModel := scene.NewNodePool(nil, pool.Options{})
	_, noSize := scene.NewEntityPool(cube().Sized(0), pool.Options{})
	_, badOptions := scene.NewNodePool(cube(), pool.Options{Size: -1})
	_, noParts := scene.NewModel(nil)
	_, badBuild := scene.NewPrefabPool(func() (*core.Node, error) { return nil, broken }, pool.Options{Size: 1})
	if slices.Contains([]error{noModel, noSize, badOptions, noParts}, nil) || !errors.Is(badBuild, broken) {
		t.Error(noModel, noSize, badOptions, noParts, badBuild)
	}
}
