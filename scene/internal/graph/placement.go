package graph

import (
	"unsafe"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"
)

// Placement sets world to a node's matrix as its transform and those of its ancestors are now, unblended. It reports
// whether none of them is hidden, and whether any is transformed at all.
func Placement(of *core.Node, world *math32.Matrix4) (visible, transformed bool) {
	*world, visible = identity, true
	for n := open(of); n != nil; n = n.above() {
		visible = visible && n.visible
		if n.position != (math32.Vector3{}) || n.quaternion != (math32.Quaternion{W: 1}) || n.scale != (math32.Vector3{X: 1, Y: 1, Z: 1}) {
			var local math32.Matrix4
			if local.Compose(&n.position, &n.quaternion, &n.scale); transformed {
				world.MultiplyMatrices(&local, world)
			} else {
				*world, transformed = local, true
			}
		}
	}
	return visible, transformed
}

// Indexed returns a flag that is the pool's to use. It lies in the padding after the flags that g3n's setters write,
// so a setter that tests it waits for no other cache line.
func Indexed(n *core.Node) *bool { return (*bool)(unsafe.Add(unsafe.Pointer(n), indexedOffset)) }

const indexedOffset = unsafe.Offsetof(node{}.rotNeedsUpdate) + 1

var _ [unsafe.Offsetof(node{}.userData) - indexedOffset - 1]byte // fails to compile if there is no padding

// Slot returns the slot of the member's latest life, or -1 for a clone.
func (m *Member) Slot() int { return int(m.slot) }

// MayHaveAway reports whether a member may have left the group. It spares asking each.
func (g *Group) MayHaveAway() bool {
	g.sync()
	return len(g.watched) > 0
}

// IsAway reports whether the member has another parent than its group, or none.
func (m *Member) IsAway() bool { return m.away || m.node.parent != m.home() }

// HasParent reports whether the member has one.
func (m *Member) HasParent() bool { return m.node.parent != nil }
