package scene_test

import (
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

var seeds = flag.Int("seeds", 40, "of each property test")

// A twin is one of two scenes that are given the same calls: one with a pool, and one of plain g3n
// nodes that are built afresh for each life.
type twin struct {
	nodes   []core.INode // by number; nil once its life is over
	events  []string
	muted   bool
	spawn   func(scene.Pose) core.INode
	release func(core.INode)
}

// The numbers of the nodes that every twin starts with. Those from firstMovable on may be reparented.
const (
	stageID = iota
	levelID
	poolID
	handID
	drawerID // in no scene
	firstMovable
	firstMember = firstMovable + 3
)

// A matteCube is shared by meshes that may be disposed of any number of times.
type matteCube struct {
	geometry *geometry.Geometry
	sides    map[material.Side]*material.Standard
}

func newMatteCube(size float32) matteCube {
	c := matteCube{geometry.NewCube(size), map[material.Side]*material.Standard{}}
	for _, side := range []material.Side{material.SideFront, material.SideDouble} {
		c.sides[side] = material.NewStandard(math32.NewColor("white"))
		c.sides[side].SetSpecularColor(&math32.Color{})
		c.sides[side].SetSide(side)
	}
	return c
}

// mesh with both sides is the truth about a mirrored cube, as g3n lights whichever side is seen.
func (c matteCube) mesh(side material.Side) *graphic.Mesh {
	for range 1000 {
		c.geometry.Incref()
		c.sides[side].Incref()
	}
	return graphic.NewMesh(c.geometry, c.sides[side])
}

func newTwin(container core.INode, prop matteCube) *twin {
	w := &twin{nodes: []core.INode{core.NewNode(), core.NewNode(), container, core.NewNode(), core.NewNode()}}
	for range firstMember - firstMovable {
		w.nodes = append(w.nodes, prop.mesh(material.SideDouble))
	}
	w.nodes[stageID].GetNode().Add(w.nodes[levelID]).Add(w.nodes[handID])
	w.nodes[levelID].GetNode().Add(container)
	return w
}

func (w *twin) number(n core.INode) int {
	if n == nil {
		return -1
	}
	return slices.IndexFunc(w.nodes, func(other core.INode) bool { return other != nil && bare(other) == bare(n) })
}

// bare returns a node's core.Node without a call that a pool could notice.
func bare(n core.INode) *core.Node {
	if pooled, is := n.(*scene.Node); is {
		return &pooled.Node
	}
	return n.GetNode()
}

// settle brings every matrix up to date, which in plain g3n is the caller's job.
func (w *twin) settle(plain bool) {
	for _, n := range w.nodes {
		if _, pooled := n.(*scene.Node); n != nil && !pooled {
			n.GetNode().SetChanged(true)
		}
	}
	for k, n := range w.nodes {
		_, pooled := n.(*scene.Node)
		if n != nil && (bare(n).Parent() == nil || k == poolID && n.Parent() == nil) && (plain || !pooled || n.Parent() == nil) {
			n.UpdateMatrixWorld()
		}
	}
}

// A comparison applies one random sequence of calls to both twins.
type comparison struct {
	*studio
	random        *rand.Rand
	pooled, plain *twin
	blended       scene.Transformer
	lives         [][]int // the numbers of each live member and of its parts
	log           []string
}

func (c *comparison) both(do func(w *twin)) {
	do(c.pooled)
	do(c.plain)
}

func (c *comparison) note(format string, args ...any) {
	c.log = append(c.log, fmt.Sprintf(format, args...))
}

func (c *comparison) between(lo, hi float32) float32 { return lo + (hi-lo)*c.random.Float32() }

func (c *comparison) vector(reach float32) math32.Vector3 {
	return math32.Vector3{X: c.between(-reach, reach), Y: c.between(-reach, reach), Z: c.between(-reach, reach)}
}

func (c *comparison) rotation() (q math32.Quaternion) {
	angles := c.vector(3)
	return *q.SetFromEuler(&angles)
}

func (c *comparison) scale() float32 {
	return c.between(0.6, 1.4) * float32(min(c.random.IntN(5)*2-1, 1))
}

func (c *comparison) anyNode(from int) int {
	for {
		if k := from + c.random.IntN(len(c.plain.nodes)-from); c.plain.nodes[k] != nil {
			return k
		}
	}
}

func (c *comparison) spawn() {
	at := scene.Pose{Position: c.vector(3)}
	if c.random.IntN(2) == 0 {
		at.Rotation = c.rotation()
	}
	first := len(c.plain.nodes)
	c.note("spawn %d", first)
	c.both(func(w *twin) {
		w.muted = true
		n := w.spawn(at)
		w.nodes, w.muted = append(w.nodes, n), false
		if _, prefab := n.(*core.Node); prefab {
			w.nodes = append(w.nodes, n.Children()...)
		}
	})
	var life []int
	for k := first; k < len(c.plain.nodes); k++ {
		life = append(life, k)
	}
	c.lives = append(c.lives, life)
}

func (c *comparison) release(k int) {
	life := c.lives[k]
	c.lives = slices.Delete(c.lives, k, k+1)
	c.note("release %d", life[0])
	c.both(func(w *twin) {
		w.muted = true
		w.release(w.nodes[life[0]])
		for _, id := range life {
			if n := w.nodes[id]; w == c.plain {
				if n.GetNode().RemoveAll(false); n.Parent() != nil {
					n.Parent().GetNode().Remove(n)
				}
			}
			w.nodes[id] = nil
		}
		w.muted = false
	})
}

// arguments returns a function that makes equal arguments for each twin.
func (c *comparison) arguments(method reflect.Method, target int) func(*twin) []reflect.Value {
	var makers []func(*twin) any
	constant := func(v any) { makers = append(makers, func(*twin) any { return v }) }
	scaling := strings.Contains(method.Name, "Scale")
	for k := 1; k < method.Type.NumIn(); k++ {
		switch reflect.New(method.Type.In(k)).Interface().(type) {
		case *float32:
			if scaling {
				constant(c.scale())
			} else {
				constant(c.between(-2, 2))
			}
		case **math32.Vector3:
			v := c.vector(2)
			if scaling {
				v = math32.Vector3{X: c.scale(), Y: c.scale(), Z: c.scale()}
			} else if strings.HasSuffix(method.Name, "OnAxis") {
				v.Normalize()
			}
			makers = append(makers, func(*twin) any { return v.Clone() })
		case **math32.Vector4:
			q := c.rotation()
			constant(&math32.Vector4{X: q.X, Y: q.Y, Z: q.Z, W: q.W})
		case **math32.Quaternion:
			q := c.rotation()
			makers = append(makers, func(*twin) any { return q.Clone() })
		case **math32.Matrix4:
			at, q, scale := c.vector(2), c.rotation(), math32.Vector3{X: c.scale(), Y: c.scale(), Z: c.scale()}
			constant(new(math32.Matrix4).Compose(&at, &q, &scale))
		case *bool:
			constant(c.random.IntN(4) > 0)
		case *string:
			words := []string{"a", "b", core.OnDescendant}
			if method.Name == "FindPath" {
				words = []string{"a/a", "a/b", "b/a", "/a", "/b", "a/a/b", "//a", "//b", "///a", "///b"}
			}
			constant(words[c.random.IntN(len(words))])
		case *any:
			constant(c.random.IntN(2))
		case *core.INode:
			other := c.anyNode(0)
			makers = append(makers, func(w *twin) any { return w.nodes[other] })
		case *core.Callback:
			makers = append(makers, func(w *twin) any {
				return core.Callback(func(name string, _ any) {
					if !w.muted {
						w.events = append(w.events, fmt.Sprint(name, " at ", target))
					}
				})
			})
		default:
			c.Fatalf("no argument for %s", method.Name)
		}
	}
	if method.Name == "SetQuaternion" {
		q := c.rotation()
		makers = nil
		for _, v := range []float32{q.X, q.Y, q.Z, q.W} {
			constant(v)
		}
	}
	return func(w *twin) (args []reflect.Value) {
		for _, maker := range makers {
			args = append(args, reflect.ValueOf(maker(w)))
		}
		return args
	}
}

// call calls one of core.Node's methods on a node of each twin, and compares what they answer.
func (c *comparison) call(method reflect.Method) {
	target, name := c.anyNode(0), method.Name
	if c.random.IntN(4) == 0 {
		target = poolID
	}
	switch name {
	case "Add", "AddAt", "Remove", "RemoveAt", "ChildAt", "ChildIndex", "Children":
		c.reparent(name, target)
		return
	case "Init", "Initialize", "Clone", "Render", "Dispose": // in tests of their own, as plain g3n does not survive them
		return
	case "DisposeChildren":
		if target <= levelID { // which closes the pool
			return
		}
	}
	// Through the embedded field, a pooled node can be changed but not asked, named or told of descendants.
	route := c.random.IntN(3)
	if route == 2 && (method.Type.NumOut() > 0 || name == "SetName" || name == "SetLoaderID") || route == 1 && (name == "Parent" || name == "BoundingBox") {
		route = 0
	}
	if strings.Contains(name, "World") || name == "Matrix" || name == "LookAt" {
		c.both(func(w *twin) { w.settle(w == c.plain) })
	}
	arguments := c.arguments(method, target)
	if args := arguments(c.plain); route == 2 && len(args) > 1 && args[0].String() == core.OnDescendant {
		route = 0
	}
	c.note("%d.%s%v by route %d", target, name, describe(c.plain, arguments(c.plain)), route)
	var answers [][]any
	c.both(func(w *twin) {
		n := w.nodes[target]
		receiver := [...]func() any{func() any { return n }, func() any { return n.GetNode() }, func() any { return bare(n) }}[route]()
		args := arguments(w)
		answer := describe(w, append(reflect.ValueOf(receiver).MethodByName(name).Call(args), args...))
		if strings.HasPrefix(name, "Find") { // of several, any will do
			answer[0] = answer[0] != -1
		}
		answers = append(answers, answer)
	})
	if name != "Changed" && name != "UpdateMatrix" && !alike(answers[0], answers[1]) { // those two tell of g3n's cache
		c.Fatalf("got %v, want %v", answers[0], answers[1])
	}
}

func describe(w *twin, values []reflect.Value) (plain []any) {
	for _, v := range values {
		switch n := v.Interface().(type) {
		case nil:
			plain = append(plain, -1)
		case core.INode:
			plain = append(plain, w.number(n))
		case core.Callback:
		default:
			plain = append(plain, reflect.Indirect(v).Interface())
		}
	}
	return plain
}

// alike compares values as they print, and allows their numbers rounding.
func alike(got, want any) bool {
	words := func(v any) []string {
		return strings.FieldsFunc(fmt.Sprint(v), func(r rune) bool { return strings.ContainsRune(" []{}", r) })
	}
	return slices.EqualFunc(words(got), words(want), func(a, b string) bool {
		var x, y float32
		_, errX := fmt.Sscan(a, &x)
		_, errY := fmt.Sscan(b, &y)
		return a == b || errX == nil && errY == nil && math32.Abs(x-y) < 1e-3
	})
}

// reparent makes the calls that take a child, or the index of one, which differs between the twins.
func (c *comparison) reparent(name string, target int) {
	child, asBare := c.anyNode(firstMovable), c.random.IntN(5) == 0
	if !strings.HasPrefix(name, "Add") && c.random.IntN(4) > 0 {
		target = max(c.plain.number(c.plain.nodes[child].Parent()), 0)
	}
	if strings.HasPrefix(name, "Add") && c.plain.nodes[child].IsAncestorOf(c.plain.nodes[target]) {
		return
	}
	type parent interface {
		Add(core.INode) *core.Node
		AddAt(int, core.INode) *core.Node
		Remove(core.INode) bool
		RemoveAt(int) core.INode
		ChildAt(int) core.INode
		ChildIndex(core.INode) int
	}
	if _, pooled := c.pooled.nodes[child].(*scene.Node); pooled && asBare && name == "Add" && target != poolID &&
		c.plain.nodes[child].Parent() == c.plain.nodes[poolID] && c.plain.nodes[stageID].IsAncestorOf(c.plain.nodes[child]) &&
		bare(c.pooled.nodes[child]).Parent() != c.pooled.nodes[poolID] {
		c.lendBare(child, target)
		return
	}
	c.note("%d.%s(%d)", target, name, child)
	var answers []bool
	c.both(func(w *twin) {
		p, n, answer := w.nodes[target].(parent), w.nodes[child], true
		switch name {
		case "Add":
			p.Add(n)
		case "AddAt":
			p.AddAt(0, n)
		case "Remove":
			answer = p.Remove(n)
		case "RemoveAt":
			if answer = p.ChildIndex(n) >= 0; answer {
				answer = p.RemoveAt(p.ChildIndex(n)) == n
				w.nodes[drawerID].GetNode().Add(n) // as RemoveAt leaves its parent set
			}
		case "Children":
			answer = target == poolID || slices.Contains(w.nodes[target].Children(), n)
		default:
			answer = p.ChildAt(p.ChildIndex(n)) == n
		}
		answers = append(answers, answer)
	})
	want(c, name, answers[0], answers[1])
}

// lendBare reparents a member as a *core.Node for one frame. Plain g3n would leave it with both
// parents, so the plain twin does it properly, and the events differ.
func (c *comparison) lendBare(child, target int) {
	c.note("%d.Add(bare %d)", target, child)
	c.both(func(w *twin) { w.muted = true })
	c.pooled.nodes[target].GetNode().Add(bare(c.pooled.nodes[child]))
	c.plain.nodes[target].GetNode().Add(c.plain.nodes[child])
	c.frame()
	c.release(slices.IndexFunc(c.lives, func(life []int) bool { return life[0] == child }))
}

func (c *comparison) frame() {
	render := c.renderer.Render
	stock, between := c.random.IntN(2) == 0, c.random.IntN(3) == 0
	if stock {
		render = c.renderer.RenderStock
	}
	c.note("frame: stock %v, between steps %v", stock, between)
	var pictures []*image.RGBA
	c.both(func(w *twin) {
		stage := w.nodes[stageID].GetNode()
		c.root.Add(stage)
		defer c.root.Remove(stage)
		for _, n := range w.nodes { // g3n drops a rotation that was read, and keeps what SetChanged told it to
			if _, pooled := n.(*scene.Node); n != nil && !pooled {
				n.GetNode().SetChanged(true)
			}
		}
		if w == c.pooled && between { // which must change nothing
			c.blended.SetBlend(0.5)
			c.render(render)
			c.blended.SetBlend(1)
			c.blended.Remember()
		}
		c.render(render)
		pictures = append(pictures, window.Capture())
	})
	c.same("the pool and plain nodes", pictures[0], pictures[1])
}

func (c *comparison) run() {
	defer func() {
		if c.Failed() {
			c.Log(strings.Join(c.log, "\n"))
		}
	}()
	methods := reflect.TypeFor[*core.Node]()
	often := []string{"Add", "Add", "Remove", "SetName", "Subscribe", "SetScale", "WorldPosition", "Parent", "Rotation"}
	for range 250 {
		switch luck := c.random.IntN(100); {
		case luck < 12 && len(c.lives) < 4:
			c.spawn()
		case luck < 18 && len(c.lives) > 0:
			c.release(c.random.IntN(len(c.lives)))
		case luck < 22:
			c.frame()
		case luck < 26: // in case it was cleared or hidden
			c.note("back on stage")
			c.both(func(w *twin) {
				w.nodes[stageID].GetNode().Add(w.nodes[levelID]).Add(w.nodes[handID])
				w.nodes[levelID].GetNode().Add(w.nodes[poolID])
				for _, n := range w.nodes[:drawerID] {
					n.SetVisible(true)
				}
			})
		case luck < 45:
			method, _ := methods.MethodByName(often[c.random.IntN(len(often))])
			c.call(method)
		default:
			c.call(methods.Method(c.random.IntN(methods.NumMethod())))
		}
		if !slices.Equal(c.pooled.events, c.plain.events) {
			c.Fatalf("events: got %v, want %v", c.pooled.events, c.plain.events)
		}
	}
	c.frame()
}

func newComparison(s *studio, seed int, prefabs, instanced, unpooled bool) *comparison {
	c := &comparison{studio: s, random: rand.New(rand.NewPCG(uint64(seed), 7))}
	whole, small := newMatteCube(1), newMatteCube(0.5)
	build := func(side material.Side) core.INode {
		if !prefabs {
			return whole.mesh(side)
		}
		part := whole.mesh(side)
		part.SetPositionX(0.5)
		return core.NewNode().Add(part)
	}
	c.plain = newTwin(core.NewNode(), small)
	c.plain.release = func(core.INode) {}
	c.plain.spawn = func(at scene.Pose) core.INode {
		n := build(material.SideDouble)
		if n.GetNode().SetPositionVec(&at.Position); at.Rotation != (math32.Quaternion{}) {
			n.GetNode().SetQuaternionQuat(&at.Rotation)
		}
		c.plain.nodes[poolID].GetNode().Add(n)
		return n
	}

	opts, handles := pool.Options{Size: 4, Unpooled: unpooled}, map[core.INode]pool.Handle{}
	var release func(pool.Handle) error
	var spawn func(scene.Pose) (pool.Handle, core.INode, error)
	if prefabs {
		// Both sides, as a part may be moved out from under its prefab, where g3n mirrors it wrongly.
		p := must(scene.NewPrefabPool(func() (core.INode, error) { return build(material.SideDouble), nil }, opts))
		c.pooled, c.blended, spawn, release = newTwin(p, small), p, p.Spawn, p.Release
	} else {
		p := must(scene.NewNodePool(cube(), opts))
		p.SetInstancing(instanced)
		c.pooled, c.blended, release = newTwin(p, small), p, p.Release
		spawn = func(at scene.Pose) (pool.Handle, core.INode, error) { return p.Spawn(at) }
	}
	c.pooled.release = func(n core.INode) { check(s, release(handles[n])) }
	c.pooled.spawn = func(at scene.Pose) core.INode {
		h, n, err := spawn(at)
		check(s, err)
		handles[n] = h
		return n
	}
	return c
}

func TestAPooledNodeIsLikeAPlainOneBuiltAfresh(t *testing.T) {
	for _, k := range []struct {
		name                         string
		prefabs, instanced, unpooled bool
	}{
		{"nodes", false, true, false}, {"unpooled", false, true, true}, {"nodes one by one", false, false, false},
		{"prefabs", true, false, false}, {"unpooled prefabs", true, false, true},
	} {
		t.Run(k.name, func(t *testing.T) {
			s := newStudio(t)
			for seed := range *seeds {
				c := newComparison(s, seed, k.prefabs, k.instanced, k.unpooled)
				c.note("seed %d", seed)
				c.run()
				c.pooled.nodes[poolID].Dispose()
			}
		})
	}
}
