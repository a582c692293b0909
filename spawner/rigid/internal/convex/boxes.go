package convex

import "github.com/respawn/respawn/spawner/rigid/internal/vec"

// separateBoxes tries the 15 axes that can part two boxes: their 6 face normals, and the 9 cross
// products of their edges.
func (c *Collider) separateBoxes(limit float32) (normal vec.V, gap float32) {
	ha, hb, rot := c.a.half, c.b.half, &c.rot
	var abs vec.Mat
	abs[0], abs[1], abs[2] = rot[0].Abs(), rot[1].Abs(), rot[2].Abs()
	gapsA := c.pos.Abs().Sub(ha).Sub(abs.Mul(hb))
	gapsB := rot.Dots(c.pos).Abs().Sub(hb).Sub(abs.Dots(ha))
	gapA, gapB := gapsA.Greatest(), gapsB.Greatest()
	if gap = max(gapA, gapB); gap > limit {
		return normal, gap
	}

	// Each round crosses one edge of B with all three of A. Parallel edges give no axis.
	var edgeGaps vec.Mat
	edgeGaps[0] = abs[2].Scale(hb.Y).AddScaled(abs[1], hb.Z)
	edgeGaps[1] = abs[0].Scale(hb.Z).AddScaled(abs[2], hb.X)
	edgeGaps[2] = abs[1].Scale(hb.X).AddScaled(abs[0], hb.Y)
	var best [3]float32
	for j := range rot {
		e := abs[j]
		widthA := vec.V{X: ha.Y*e.Z + ha.Z*e.Y, Y: ha.Z*e.X + ha.X*e.Z, Z: ha.X*e.Y + ha.Y*e.X}
		gaps := rot[j].Cross(c.pos).Abs().Sub(widthA).Sub(edgeGaps[j]).Sub(vec.Splat(1e-5 * c.a.Radius))
		x, y, z := e.X*e.X+1e-20, e.Y*e.Y+1e-20, e.Z*e.Z+1e-20
		edgeGaps[j] = gaps.Div(vec.V{X: vec.Sqrt(y + z), Y: vec.Sqrt(x + z), Z: vec.Sqrt(x + y)})
		best[j] = edgeGaps[j].Greatest()
	}
	byEdge := vec.V{X: best[0], Y: best[1], Z: best[2]}

	// A later axis has to win clearly, so that rounding does not flip a resting contact between two.
	switch clearly := 2e-3 * c.b.Depth; {
	case byEdge.Greatest() > gap+clearly:
		j := longest(byEdge)
		normal, gap = vec.Axis(longest(edgeGaps[j])).Cross(rot[j]).Unit(), best[j]
	case gapB > gapA+clearly:
		normal = rot[longest(gapsB)]
	default:
		normal, gap = vec.Axis(longest(gapsA)), gapA
	}
	return normal.Scale(vec.Sign(normal.Dot(c.pos))), gap
}

// longest returns the index of the greatest component.
func longest(v vec.V) int {
	z := vec.Negative(v.X-v.Z) & vec.Negative(v.Y-v.Z)
	return 2*z + vec.Negative(v.X-v.Y)&^z
}
