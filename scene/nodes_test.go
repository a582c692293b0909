package scene_test

import (
	"errors"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"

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
