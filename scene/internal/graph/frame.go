package graph

import (
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
)

// A frame is what a group changes in its members for the length of a draw, and has to undo.
type frame struct {
	blended  []*Member
	moved    []moved
	mirrored []mirrored
	lights   pooledLights
	end      End
}

// A pose is all of a node that blending changes, but for its matrices.
type pose struct {
	position, scale, rotation math32.Vector3
	quaternion                math32.Quaternion
	rotNeedsUpdate            bool
}

func (n *node) pose() pose {
	return pose{n.position, n.scale, n.rotation, n.quaternion, n.rotNeedsUpdate}
}

func (n *node) setPose(p pose) {
	n.position, n.scale, n.rotation, n.quaternion, n.rotNeedsUpdate = p.position, p.scale, p.rotation, p.quaternion, p.rotNeedsUpdate
	n.matNeedsUpdate = true
}

type moved struct {
	node *node
	from pose
}

func (m *Member) drawnMatrix() (local math32.Matrix4) {
	n := m.node
	if m.live() {
		defer n.setPose(n.pose())
		m.pool.Blend(int(m.slot))
	}
	return *local.Compose(&n.position, &n.quaternion, &n.scale)
}

// updateDrawn gives the member and its descendants the matrices of the pose that is to be drawn.
// stay leaves it at that pose until the frame ends.
func (m *Member) updateDrawn(stay bool) {
	n, f := m.node, &m.frame
	own := n.pose()
	blended := m.pool.Blend(int(m.slot))
	n.matNeedsUpdate = true // g3n drops a new quaternion from the matrix if Rotation was read since
	n.inode.UpdateMatrixWorld()
	switch {
	case !blended:
		return
	case stay:
		f.moved = append(f.moved, moved{n, own})
	default:
		n.setPose(own)
	}
	if !m.blended {
		m.blended, f.blended = true, append(f.blended, m)
	}
}

// beginFrame runs when a renderer has updated all matrices and is about to draw.
func (g *Group) beginFrame() {
	g.frame.lights.begin(g.node)
	for _, w := range g.watched {
		if !w.live() || !w.node.visible {
			continue
		}
		// Another parent may have updated its child since, and a light updates itself as it is drawn.
		if _, light := LightKind(w.node.inode); w.away || light {
			w.updateDrawn(true)
		}
		g.frame.mirror(w.node.inode, w.node)
	}
}

// mirrored draws one of g3n's graphics with its winding turned round, which g3n forgets to do.
type mirrored struct {
	graphic.IGraphic
	of *graphic.GraphicMaterial
}

func (m *mirrored) RenderSetup(gs *gls.GLS, info *core.RenderInfo) {
	m.IGraphic.RenderSetup(gs, info)
	if m.of.IMaterial().GetMaterial().Side() == material.SideBack {
		gs.FrontFace(gls.CCW)
	} else {
		gs.FrontFace(gls.CW)
	}
}

func (f *frame) mirror(inode core.INode, n *node) {
	if m := &n.matrixWorld; m[0]*(m[5]*m[10]-m[6]*m[9])-m[4]*(m[1]*m[10]-m[2]*m[9])+m[8]*(m[1]*m[6]-m[2]*m[5]) < 0 {
		if g, drawn := inode.(graphic.IGraphic); drawn {
			for all, k := g.GetGraphic().Materials(), 0; k < len(all); k++ {
				if _, done := all[k].IGraphic().(*mirrored); !done {
					f.mirrored = append(f.mirrored, mirrored{all[k].IGraphic(), &all[k]})
					*materialGraphic.of(&all[k]) = &f.mirrored[len(f.mirrored)-1]
				}
			}
		}
	}
	for _, c := range n.children {
		switch c.(type) {
		case *Mesh, *Anchor:
		default:
			f.mirror(c, open(c.GetNode()))
		}
	}
}

func (f *frame) changed() bool { return len(f.blended)+len(f.mirrored) > 0 || f.lights.active() }

func (f *frame) finish() {
	if !f.changed() {
		return
	}
	f.lights.end()
	blended, moved, mirrored := f.blended, f.moved, f.mirrored
	f.blended, f.moved, f.mirrored = blended[:0], moved[:0], mirrored[:0]
	for _, m := range slices.Backward(moved) {
		m.node.setPose(m.from)
	}
	for _, m := range blended {
		m.blended = false
	}
	for _, m := range blended {
		m.node.inode.UpdateMatrixWorld()
	}
	for _, m := range mirrored {
		*materialGraphic.of(m.of) = m.IGraphic
	}
	clear(blended)
	clear(moved)
	clear(mirrored)
}

// End is a node that a renderer meets when a group has something to undo. It must call Render after
// drawing, as g3n's does for every node that is no graphic or light.
type End struct {
	*core.Node
	group *Group
	alone [1]core.INode
}

// Visible is always true.
func (*End) Visible() bool { return true }

// Children returns what a group with lights adds to the frame.
func (e *End) Children() []core.INode { return e.group.frame.lights.shown }

// Render ends the group's frame.
func (e *End) Render(*gls.GLS) { e.group.frame.finish() }
