package scene

import (
	"fmt"
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/internal/gpu"
	"github.com/respawn/respawn/scene/internal/graph"
)

// shadowTrees are the nodes that were added to shadows and are no pools of a model. It keeps nothing
// of their meshes from one frame to the next, so the user may do anything to those.
type shadowTrees struct {
	shadows   *Shadows
	trees     []shadowTree
	casts     map[*core.Node]bool // has the root of each tree
	finder    graph.Finder
	receivers *graph.Extension
	found     []*batch // the pools that have shadows only as they are in one of the trees

	casting bool  // the tree that is being visited
	err     error // the first of this frame
}

type shadowTree struct {
	core.INode
	pool closer // nil unless it is a prefab pool
}

type closer interface{ isClosed() bool }

func (t *shadowTrees) init(s *Shadows) {
	t.shadows, t.casts, t.receivers = s, map[*core.Node]bool{}, graph.NewExtension(gpu.Shadowed, s.depths.ReceiveMesh)
	t.finder = graph.Finder{Mesh: t.mesh, Pool: t.pool, Stops: t.has}
}

func (t *shadowTrees) has(n *core.Node) bool {
	_, added := t.casts[n]
	return added
}

func (t *shadowTrees) add(n core.INode, casts bool) {
	if !t.has(n.GetNode()) {
		pool, _ := n.(closer)
		t.trees = append(t.trees, shadowTree{n, pool})
	}
	t.casts[n.GetNode()] = casts
}

func (t *shadowTrees) remove(gone func(shadowTree) bool) {
	t.trees = slices.DeleteFunc(t.trees, func(tree shadowTree) bool {
		if !gone(tree) {
			return false
		}
		delete(t.casts, tree.GetNode())
		return true
	})
}

// forget has a pool no longer depend on being in a tree.
func (t *shadowTrees) forget(b *batch) {
	t.found = slices.DeleteFunc(t.found, func(other *batch) bool { return other == b })
}

// undo takes the shadows from all that the last render found.
func (t *shadowTrees) undo() {
	t.receivers.Undo()
	for _, b := range t.found {
		if !t.shadows.lost(b) {
			b.receive(nil)
		}
	}
	clear(t.found)
	t.found = t.found[:0]
}

// render has the meshes receive and cast, and adds the pools. A mesh that fails does not keep the others from it.
func (t *shadowTrees) render(root *core.Node) error {
	t.remove(func(tree shadowTree) bool { return tree.pool != nil && tree.pool.isClosed() })
	t.err = nil
	for _, tree := range t.trees {
		t.casting = t.casts[tree.GetNode()]
		t.finder.Find(tree.INode, root)
	}
	return t.err
}

func (t *shadowTrees) pool(n core.INode) {
	var b *batch
	switch p := n.(type) { // asserting Drawable would allocate at random moments
	case *NodePool:
		b = p.asBatch()
	case *EntityPool:
		b = p.asBatch()
	}
	if b != nil && b.shadowMap == nil {
		t.shadows.addBatch(b, t.casting)
		t.found = append(t.found, b)
	}
}

func (t *shadowTrees) mesh(g *graphic.Graphic, world math32.Matrix4) {
	s, all := t.shadows, g.Materials()
	for k := range all {
		receives, known := gpu.Receives(all[k].IMaterial().GetMaterial())
		if !known {
			t.fail(fmt.Errorf("scene: the mesh %q cannot have shadows, as its shader is %q; use g3n's Standard, Physical or Basic material",
				g.Name(), all[k].IMaterial().GetMaterial().Shader()))
			return
		}
		if receives {
			t.receivers.Apply(g, &all[k])
		}
	}
	if t.casting {
		work, err := s.depths.CastMesh(s.gs, g, world.MultiplyMatrices(&s.toClip, &world))
		s.work.Add(work)
		t.fail(err)
	}
}

func (t *shadowTrees) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *shadowTrees) close() {
	t.undo()
	t.trees = nil
	clear(t.casts)
}
