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
	nodes     []core.INode
	casts     map[*core.Node]bool // has each of the nodes
	finder    graph.Finder
	receivers *graph.Extension
	found     []*batch // the pools that have shadows only as they are under one of the nodes

	casting bool  // the tree that is being visited
	err     error // the first of this frame
}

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
		t.nodes = append(t.nodes, n)
	}
	t.casts[n.GetNode()] = casts
}

func (t *shadowTrees) remove(n core.INode) {
	delete(t.casts, n.GetNode())
	t.nodes = slices.DeleteFunc(t.nodes, func(other core.INode) bool { return other.GetNode() == n.GetNode() })
}

// render has the meshes receive and cast. One that cannot does not keep the others from it.
func (t *shadowTrees) render(root *core.Node) error {
	t.receivers.Undo()
	t.err = nil
	for _, n := range t.nodes {
		t.casting = t.casts[n.GetNode()]
		t.finder.Find(n, root)
	}
	return t.err
}

func (t *shadowTrees) pool(core.INode) {}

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
	t.receivers.Undo()
	t.nodes, t.found = nil, nil
	clear(t.casts)
}
