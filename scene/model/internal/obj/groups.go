package obj

import (
	"github.com/respawn/respawn/scene/model/internal/chunked"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/nodes"
)

// grouping follows the o and g statements. A group is a node under its object.
type grouping struct {
	object, group string
	groupIsNew    bool // it has had no face
	groupIsOuter  bool // it began before its first object, and so lasts through those that follow
	node          int
	known         bool // node is that of the object and the group
	nodeOf        map[nodeName]int
	spans         chunked.List[span] // only if nodes are chosen
}

type nodeName struct{ object, group string }

// A span is consecutive faces of one node.
type span struct{ firstCorner, node int32 }

func (g *grouping) beginObject(name string) {
	if g.groupIsOuter = g.groupIsOuter || g.groupIsNew; !g.groupIsOuter {
		g.group = ""
	}
	g.object, g.known = name, false
}

func (g *grouping) beginGroup(name string) {
	g.group, g.groupIsNew, g.groupIsOuter, g.known = name, true, false, false
}

// countFace comes before the face's corners are added. Nodes begin here, so none is listed empty.
func (r *reader) countFace(sides int) {
	if g := &r.grouping; !g.known {
		g.node = g.nodeNamed(nodeName{object: g.object}, g.object, nodes.Root, r.Nodes.Add)
		if g.group != "" && g.group != g.object { // many exporters write each name both ways
			g.node = g.nodeNamed(nodeName{g.object, g.group}, g.group, g.node, r.Nodes.AddGroup)
		}
		if g.known, g.groupIsNew = true, false; r.Nodes.Chooses() {
			g.spans.Push(span{int32(r.Corners.Len()), int32(g.node)})
		}
	}
	r.Nodes.Count(r.grouping.node, sides-2)
}

func (g *grouping) nodeNamed(key nodeName, name string, parent int, add func(string, int) int) int {
	node, known := g.nodeOf[key]
	if !known {
		if node = add(name, parent); len(g.nodeOf) <= limit.Nodes {
			g.nodeOf[key] = node
		}
	}
	return node
}

// choose drops the faces of the nodes that are left out, and the materials that only they use.
func (r *reader) choose() error {
	if err := r.Nodes.Choose(&r.Log); err != nil || !r.Nodes.Chooses() {
		return err
	}
	spans, next, kept := &r.grouping.spans, 0, false
	used := make([]string, len(r.materials))
	r.Keep(func(corner int, s mesh.Style) bool {
		if next < spans.Len() && int(spans.At(next).firstCorner) == corner {
			kept = r.Nodes.Keeps(int(spans.At(next).node))
			next++
		}
		if kept {
			used[s.Surface] = r.materials[s.Surface]
		}
		return kept
	}, &r.cornerUVs, &r.cornerNormals)
	r.materials = used
	return nil
}
