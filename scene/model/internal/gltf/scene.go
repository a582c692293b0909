package gltf

import (
	"fmt"
	"slices"
	"strings"

	schema "github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/nodes"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

const none = -1

// shape is a mesh and what deforms it.
type shape struct {
	mesh, skin int
	weigher    int // the node whose morph weights replace the mesh's or are animated, or none
}

// placement is one use of a shape.
type placement struct {
	shape
	site
}

// site is where a node is.
type site struct {
	transform vec.Affine // at rest
	anchor    rig.Anchor // if there is a rig
	named     int        // its nearest named node, in the builder's tree
}

// tally is how much a node or a mesh adds to the model, all that lies under it included.
type tally struct {
	nodes, triangles int64
	levels           int  // of nodes
	pending          bool // it is being counted, so to meet it again is a cycle
}

// add counts other in, the given number of times.
func (l *tally) add(other tally, times int) error {
	l.nodes += other.nodes * int64(times)
	l.triangles += other.triangles * int64(times)
	l.levels = max(l.levels, other.levels+1)
	switch {
	case l.triangles > limit.Triangles:
		return limit.Exceeded("triangles", limit.Triangles)
	case l.nodes > limit.Nodes:
		return limit.Exceeded("nodes and primitives", limit.Nodes)
	}
	return nil
}

// readScene counts before it builds: nodes that share children multiply them, so a file of a
// few lines can describe billions of triangles.
func (r *reader) readScene() error {
	roots, err := r.roots()
	if err != nil {
		return err
	}
	r.nodeTallies = map[int]tally{}
	var total tally
	if err := r.countNodes(&total, roots, 0); err != nil {
		return err
	}
	if total.triangles == 0 && total.nodes > int64(len(r.nodeTallies)) {
		return report.NoTriangles("only points or lines")
	} else if total.triangles == 0 {
		return report.NoTriangles("no mesh in its scene")
	}
	r.readClips()
	r.placeNodes(roots, site{vec.Identity(), rig.Anchor{Joint: rig.Fixed, Offset: vec.Identity()}, nodes.Root}, true)
	if !slices.ContainsFunc(r.placements, func(p placement) bool { return !p.transform.Collapses() }) {
		return report.NoTriangles("only hidden meshes")
	}
	if err := r.Nodes.Choose(&r.Log); err != nil {
		return err
	}
	r.placements = slices.DeleteFunc(r.placements, func(p placement) bool { return !r.Nodes.Keeps(p.named) })
	return r.addPlacements()
}

// roots returns the nodes of the default scene. Without one, they are all that have no parent.
func (r *reader) roots() ([]int, error) {
	if len(r.doc.Scenes.raw) > 0 {
		scene, err := r.doc.Scenes.get("scene", int(r.doc.Scene))
		if err != nil {
			return nil, err
		}
		if len(scene.Nodes) > 0 {
			return scene.Nodes, nil
		}
	}
	if len(r.doc.Nodes.raw) == 0 { // a library of meshes
		for i := range min(len(r.doc.Meshes.raw), limit.Nodes+1) {
			r.doc.Nodes.raw = append(r.doc.Nodes.raw, fmt.Appendf(nil, `{"mesh":%d}`, i))
		}
	}
	if len(r.doc.Nodes.raw) > limit.Nodes {
		return nil, limit.Exceeded("nodes and primitives", limit.Nodes)
	}
	isChild := map[int]bool{}
	for i := range r.doc.Nodes.raw {
		node, err := r.doc.Nodes.get("node", i)
		if err != nil {
			return nil, err
		}
		for _, child := range node.Children {
			isChild[child] = true
		}
	}
	var roots []int
	for i := range r.doc.Nodes.raw {
		if !isChild[i] {
			roots = append(roots, i)
		}
	}
	if roots == nil && len(isChild) > 0 {
		return nil, report.Damaged("every node has a parent, so they form a cycle")
	}
	return roots, nil
}

func (r *reader) countNodes(total *tally, siblings []int, depth int) error {
	for _, index := range siblings {
		sum, known := r.nodeTallies[index]
		switch {
		case sum.pending:
			return report.Damaged("node %d is its own ancestor, in a cycle", index)
		case depth+sum.levels >= limit.Depth:
			return limit.Exceeded("levels of nodes", limit.Depth)
		case !known:
			r.nodeTallies[index] = tally{pending: true}
			if err := r.countNode(&sum, index, depth); err != nil {
				return err
			}
			r.nodeTallies[index] = sum
		}
		if err := total.add(sum, 1); err != nil {
			return fmt.Errorf("node %d: %w", index, err)
		}
	}
	return nil
}

func (r *reader) countNode(sum *tally, index, depth int) error {
	node, err := r.doc.Nodes.get("node", index)
	if err != nil {
		return err
	}
	ignoreUndeclared(r, node.Extensions)
	visibility := struct{ Visible bool }{true}
	extension(node.Extensions, extVisibility, &visibility)
	sum.nodes, node.hidden = 1, !visibility.Visible
	if node.Mesh != nil {
		if err := r.countInstances(sum, node); err != nil {
			return fmt.Errorf("node %d: %w", index, err)
		}
	}
	return r.countNodes(sum, node.Children, depth+1)
}

func (r *reader) countInstances(sum *tally, node *nodeJSON) error {
	mesh, err := r.countMesh(*node.Mesh)
	if err != nil {
		return err
	}
	if node.instances, err = r.instances(node); err != nil {
		return err
	}
	return sum.add(mesh, node.instances.count)
}

// instancing is the poses at which a node repeats its mesh.
type instancing struct {
	count int
	poses [3]*accessor // translation, rotation and scale; nil for the default
}

func (r *reader) instances(node *nodeJSON) (all instancing, err error) {
	var stated struct{ Attributes schema.PrimitiveAttributes }
	extension(node.Extensions, extInstancing, &stated)
	all.count = 1
	for name := range stated.Attributes {
		r.IgnoreIf(strings.HasPrefix(name, "_"), "custom attributes of instances")
	}
	for i, name := range [...]string{"TRANSLATION", "ROTATION", "SCALE"} {
		if index, ok := stated.Attributes[name]; ok {
			components := 3 + i%2
			a, err := r.accessor(index, components, components)
			if err != nil {
				return all, err
			}
			if all.poses != [3]*accessor{} && a.count != all.count {
				return all, report.Damaged("%s has %d instances, not %d", name, a.count, all.count)
			}
			all.poses[i], all.count = a, a.count
		}
	}
	return all, nil
}

func (all *instancing) pose(instance int) vec.Affine {
	translation, rotation, scale := schema.DefaultTranslation, schema.DefaultRotation, schema.DefaultScale
	for i, into := range [...][]float64{translation[:], rotation[:], scale[:]} {
		if all.poses[i] != nil {
			all.poses[i].read(instance, into)
		}
	}
	return vec.FromPose(translation, rotation, scale)
}

func (n *nodeJSON) hasMatrix() bool {
	return n.Matrix != [16]float64{} && n.Matrix != schema.DefaultMatrix
}

func (n *nodeJSON) transform() vec.Affine {
	if n.hasMatrix() {
		return vec.FromMatrix(n.Matrix)
	}
	if n.Scale == nil {
		return vec.FromPose(n.Translation, n.Rotation, schema.DefaultScale)
	}
	return vec.FromPose(n.Translation, n.Rotation, *n.Scale)
}

// placeNodes works out where counted nodes are. Those that are hidden or left out are walked too:
// they may be joints.
func (r *reader) placeNodes(siblings []int, parent site, visible bool) {
	for _, index := range siblings {
		node := r.doc.Nodes.decoded[index]
		here := site{transform: parent.transform.After(node.transform()), named: r.Nodes.Add(r.nameOf(node), parent.named)}
		r.world[index] = here.transform
		if r.Rig != nil {
			if here.anchor = parent.anchor.After(node.transform()); r.Rig.Moves(index) {
				here.anchor = r.Rig.Joint(parent.anchor, index, node.placement())
			}
			if r.anchors[index] = here.anchor; here.named != parent.named {
				r.Rig.Name(here.anchor)
			}
		}
		shown := visible && !node.hidden
		if shown && node.Mesh != nil && r.meshTallies[*node.Mesh].triangles > 0 {
			r.placeMesh(index, here)
		}
		r.placeNodes(node.Children, here, shown)
	}
}

// nameOf lets a node without a name go by that of its mesh, as editors show it.
func (r *reader) nameOf(node *nodeJSON) string {
	if node.Name == "" && node.Mesh != nil {
		return r.doc.Meshes.decoded[*node.Mesh].Name.value
	}
	return node.Name
}

func (r *reader) placeMesh(index int, at site) {
	node := r.doc.Nodes.decoded[index]
	s := shape{*node.Mesh, valueOr(node.Skin, none), none}
	if len(node.Weights) > 0 || node.morphs {
		s.weigher = index
	}
	for i := range node.instances.count {
		pose := node.instances.pose(i)
		p := placement{s, site{at.transform.After(pose), at.anchor.After(pose), at.named}}
		largest := p.transform
		if r.Rig != nil && largest.Collapses() {
			largest = r.Rig.Reference(p.anchor)
		}
		if !largest.Collapses() { // scaling to nothing is the usual way to hide a part
			r.placements = append(r.placements, p)
			r.Nodes.Count(at.named, int(r.meshTallies[s.mesh].triangles))
		}
	}
}

func (r *reader) addPlacements() error {
	r.Origin = vec.OriginNear(r.placements[0].transform.Shift)
	if r.Rig != nil {
		r.Rig.MeasureFrom(r.Origin)
	}
	for _, p := range r.placements {
		joints, err := r.skeleton(p.skin)
		if err != nil {
			return err
		}
		if joints != nil && r.isSkinned(p.mesh) {
			p.transform = vec.Identity() // the joints alone place a skinned mesh
		} else {
			r.IgnoreIf(p.skin != none, "skins without weights or a skeleton in the scene")
			p.skin, joints = none, nil
			p.transform.Shift = p.transform.Shift.Sub(r.Origin)
		}
		parts, err := r.parts.Get(p.shape, func() ([]*asset.Part, error) { return r.readMesh(p.shape, joints) })
		if err != nil {
			return err
		}
		for _, part := range parts {
			if r.binds() {
				r.addBound(part, &p)
			} else {
				r.Add(part, p.transform)
			}
		}
	}
	return nil
}
