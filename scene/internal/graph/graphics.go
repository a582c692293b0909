package graph

import (
	"unsafe"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/gui"
)

// Graphics tells which nodes are graphics. Asserting an interface type would allocate at random
// moments, to fill a cache of the runtime, so it does that once for each type of node.
type Graphics struct {
	methods map[unsafe.Pointer]unsafe.Pointer // of a type as a graphic, by those of it as a node
}

// An iface is how Go lays out a value of an interface type.
type iface struct{ methods, value unsafe.Pointer }

// Of returns nil for a node that is no graphic, or a GUI panel.
func (gs *Graphics) Of(n core.INode) (g graphic.IGraphic) {
	from, to := (*iface)(unsafe.Pointer(&n)), (*iface)(unsafe.Pointer(&g))
	if methods, known := gs.methods[from.methods]; known {
		if methods != nil {
			*to = iface{methods, from.value}
		}
		return g
	}
	if _, panel := n.(gui.IPanel); !panel {
		g, _ = n.(graphic.IGraphic)
	}
	if gs.methods == nil {
		gs.methods = map[unsafe.Pointer]unsafe.Pointer{}
	}
	gs.methods[from.methods] = to.methods
	return g
}

// Expected returns how many materials a renderer would draw for the group if all its members were live.
func (a *Anchor) Expected() int { return len(a.draws) + a.group.reserved*a.group.materials }

// countMaterials returns the number that a renderer draws for a tree.
func countMaterials(inode core.INode) (n int) {
	if g, drawn := inode.(graphic.IGraphic); drawn {
		n = len(g.GetGraphic().Materials())
	}
	for _, child := range open(inode.GetNode()).children {
		n += countMaterials(child)
	}
	return n
}
