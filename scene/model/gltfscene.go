package model

import (
	"fmt"

	"github.com/qmuntal/gltf"
)

const (
	extInstancing = "EXT_mesh_gpu_instancing"
	extVisibility = "KHR_node_visibility"
	noSkin        = -1
)

// placement is one use of a mesh.
type placement struct {
	mesh, skin int
	transform  affine
}

// gltfLoad is how much a node or a mesh adds to the model, all that lies under it included.
type gltfLoad struct {
	nodes, triangles int64
	levels           int  // of nodes
	pending          bool // it is being counted, so to meet it again is a cycle
}

// add counts other in, the given number of times.
func (l *gltfLoad) add(other gltfLoad, times int) error {
	l.nodes += other.nodes * int64(times)
	l.triangles += other.triangles * int64(times)
	l.levels = max(l.levels, other.levels+1)
	switch {
	case l.triangles > maxTriangles:
		return tooMany("triangles", maxTriangles)
	case l.nodes > maxNodes:
		return tooMany("nodes and primitives", maxNodes)
	}
	return nil
}

// readScene counts before it builds: nodes that share children multiply them, so a file of a
// few lines can describe billions of triangles.
func (r *gltfReader) readScene() error {
	roots, err := r.roots()
	if err != nil {
		return err
	}
	r.loads = map[int]gltfLoad{}
	var total gltfLoad
	if err := r.countNodes(&total, roots, 0); err != nil {
		return err
	}
	if total.triangles == 0 && total.nodes > int64(len(r.loads)) {
		return noTriangles("only points or lines")
	} else if total.triangles == 0 {
		return noTriangles("no mesh in its scene")
	}
	r.placeNodes(roots, identity(), true)
	return r.addPlacements()
}

// roots returns the nodes of the default scene. Without one, they are all that have no parent.
func (r *gltfReader) roots() ([]int, error) {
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
		for i := range min(len(r.doc.Meshes.raw), maxNodes+1) {
			r.doc.Nodes.raw = append(r.doc.Nodes.raw, fmt.Appendf(nil, `{"mesh":%d}`, i))
		}
	}
	if len(r.doc.Nodes.raw) > maxNodes {
		return nil, tooMany("nodes and primitives", maxNodes)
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
		return nil, damaged("every node has a parent, so they form a cycle")
	}
	return roots, nil
}

func (r *gltfReader) countNodes(total *gltfLoad, nodes []int, depth int) error {
	for _, index := range nodes {
		load, known := r.loads[index]
		switch {
		case load.pending:
			return damaged("node %d is its own ancestor, in a cycle", index)
		case depth+load.levels >= maxDepth:
			return tooMany("levels of nodes", maxDepth)
		case !known:
			r.loads[index] = gltfLoad{pending: true}
			if err := r.countNode(&load, index, depth); err != nil {
				return err
			}
			r.loads[index] = load
		}
		if err := total.add(load, 1); err != nil {
			return fmt.Errorf("node %d: %w", index, err)
		}
	}
	return nil
}

func (r *gltfReader) countNode(load *gltfLoad, index, depth int) error {
	node, err := r.doc.Nodes.get("node", index)
	if err != nil {
		return err
	}
	visibility := struct{ Visible bool }{true}
	extension(node.Extensions, extVisibility, &visibility)
	load.nodes, node.hidden = 1, !visibility.Visible
	if node.Mesh != nil {
		if err := r.countInstances(load, node); err != nil {
			return fmt.Errorf("node %d: %w", index, err)
		}
	}
	return r.countNodes(load, node.Children, depth+1)
}

func (r *gltfReader) countInstances(load *gltfLoad, node *gltfNode) error {
	mesh, err := r.countMesh(*node.Mesh)
	if err != nil {
		return err
	}
	if node.instances, err = r.instances(node); err != nil {
		return err
	}
	return load.add(mesh, node.instances.count)
}

// gltfInstances is the poses at which a node repeats its mesh.
type gltfInstances struct {
	count int
	poses [3]*accessor // translation, rotation and scale; nil for the default
}

func (r *gltfReader) instances(node *gltfNode) (all gltfInstances, err error) {
	var stated struct{ Attributes gltf.PrimitiveAttributes }
	extension(node.Extensions, extInstancing, &stated)
	all.count = 1
	for i, name := range [...]string{"TRANSLATION", "ROTATION", "SCALE"} {
		if index, ok := stated.Attributes[name]; ok {
			components := 3 + i%2
			a, err := r.accessor(index, components, components)
			if err != nil {
				return all, err
			}
			if all.poses != [3]*accessor{} && a.count != all.count {
				return all, damaged("%s has %d instances, not %d", name, a.count, all.count)
			}
			all.poses[i], all.count = a, a.count
		}
	}
	return all, nil
}

func (all *gltfInstances) pose(instance int) affine {
	translation, rotation, scale := gltf.DefaultTranslation, gltf.DefaultRotation, gltf.DefaultScale
	for i, into := range [...][]float64{translation[:], rotation[:], scale[:]} {
		if all.poses[i] != nil {
			all.poses[i].read(instance, into)
		}
	}
	return fromPose(translation, rotation, scale)
}

func (n *gltfNode) transform() affine {
	if n.Matrix != [16]float64{} && n.Matrix != gltf.DefaultMatrix {
		return fromMatrix(n.Matrix)
	}
	if n.Scale == nil {
		return fromPose(n.Translation, n.Rotation, gltf.DefaultScale)
	}
	return fromPose(n.Translation, n.Rotation, *n.Scale)
}

// placeNodes works out where counted nodes are. Hidden ones are walked too: they may be joints.
func (r *gltfReader) placeNodes(nodes []int, parent affine, visible bool) {
	for _, index := range nodes {
		node := r.doc.Nodes.decoded[index]
		world, shown := parent.after(node.transform()), visible && !node.hidden
		r.world[index] = world
		if shown && node.Mesh != nil && r.meshLoads[*node.Mesh].triangles > 0 {
			r.placeMesh(node, world)
		}
		r.placeNodes(node.Children, world, shown)
	}
}

func (r *gltfReader) placeMesh(node *gltfNode, world affine) {
	for i := range node.instances.count {
		// Scaling to nothing is the usual way to hide a part.
		if t := world.after(node.instances.pose(i)); t != (affine{shift: t.shift}) {
			r.placements = append(r.placements, placement{*node.Mesh, valueOr(node.Skin, noSkin), t})
		}
	}
}

func (r *gltfReader) addPlacements() error {
	if len(r.placements) == 0 {
		return noTriangles("only hidden meshes")
	}
	r.origin = originNear(r.placements[0].transform.shift)
	for _, p := range r.placements {
		joints, err := r.joints(p.skin)
		if err != nil {
			return err
		}
		if joints != nil && r.isSkinned(p.mesh) {
			p.transform = identity() // the joints alone place a skinned mesh
		} else {
			p.skin, joints = noSkin, nil
			p.transform.shift = p.transform.shift.sub(r.origin)
		}
		parts, err := cached(&r.parts, [2]int{p.mesh, p.skin}, func() ([]*Part, error) { return r.readMesh(p.mesh, joints) })
		if err != nil {
			return err
		}
		for _, part := range parts {
			r.pieces = append(r.pieces, piece{part, p.transform})
		}
	}
	return nil
}
