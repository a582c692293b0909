package convex

import (
	"math"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// Collider finds where two shapes touch. It works in the frame of the first, A, and holds the
// scratch memory for one goroutine. Call Place, then Separate, then Points.
type Collider struct {
	a, b *Shape
	pos  vec.V // of B
	rot  vec.Mat

	// The result of Separate.
	normal vec.V
	gap    float32

	difference polytope
	polygons   [3][3 * maxVertices]vec.V
	points     [3 * maxVertices]Point
}

// NewCollider returns a collider that never allocates.
func NewCollider() *Collider { return &Collider{difference: newPolytope()} }

// Place names the two shapes and gives B's pose in A's frame. Only A may be the ground.
func (c *Collider) Place(a, b *Shape, pos vec.V, turn vec.Quat) {
	c.a, c.b, c.pos = a, b, pos
	c.rot.SetRotation(turn)
}

// Separate returns the direction from A to B in which the shapes are farthest apart or overlap
// least, and the gap along it, which is negative for an overlap. It may stop at any direction whose
// gap is over limit.
func (c *Collider) Separate(limit float32) (normal vec.V, gap float32) {
	switch {
	case c.a.Kind == Ground:
		lo, _ := c.b.Bounds(&c.rot)
		c.normal, c.gap = vec.V{Y: 1}, c.pos.Y+lo.Y
	case c.b.Kind == Sphere:
		normal, distance := c.a.toward(c.pos)
		c.normal, c.gap = normal, distance-c.b.Radius
	case c.a.Kind == Sphere:
		normal, distance := c.b.toward(c.rot.Dots(c.pos.Neg()))
		c.normal, c.gap = c.rot.Mul(normal).Neg(), distance-c.a.Radius
	case c.a.Kind == Box && c.b.Kind == Box:
		c.normal, c.gap = c.separateBoxes(limit)
	default:
		c.normal, c.gap = c.separateHulls(limit)
	}
	return c.normal, c.gap
}

// toward returns the outward normal at the point of the surface nearest to p, and p's height above it.
func (s *Shape) toward(p vec.V) (normal vec.V, distance float32) {
	if s.Kind == Sphere {
		return p.Unit(), p.Len() - s.Radius
	}
	distance = -math.MaxFloat32
	for i := range s.faces {
		if f := &s.faces[i]; f.height(p) > distance {
			normal, distance = f.normal, f.height(p)
		}
	}
	if distance <= 0 {
		return normal, distance
	}
	// Outside, p is either straight above the face that it is highest over, or nearest to an edge.
	var offset vec.V
	nearest2 := float32(math.MaxFloat32)
	for i := range s.faces {
		f := &s.faces[i]
		height := f.height(p)
		if height <= 0 {
			continue
		}
		above, from := true, s.verts[f.loop[len(f.loop)-1]]
		for _, k := range f.loop {
			edge, d := s.verts[k].Sub(from), p.Sub(from)
			if edge.Cross(d).Dot(f.normal) < 0 {
				above = false
				if d = d.AddScaled(edge, -min(max(d.Dot(edge)/edge.Len2(), 0), 1)); d.Len2() < nearest2 {
					offset, nearest2 = d, d.Len2()
				}
			}
			from = s.verts[k]
		}
		if above {
			return f.normal, height
		}
	}
	if offset.Len() <= distance { // on the surface, to within rounding
		return normal, distance
	}
	return offset.Unit(), offset.Len()
}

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

// separateHulls expands a polytope inside the Minkowski difference A - B, always at the face
// nearest the origin, until that face lies on the difference's surface. With signed distances this
// also finds a parting direction for shapes that do not overlap.
func (c *Collider) separateHulls(limit float32) (normal vec.V, gap float32) {
	const rounds = 48
	support := func(dir vec.V) vec.V { return farthest(c.a.verts, dir).Sub(c.farthestOfB(dir.Neg())) }
	normal = c.pos.Unit()
	if gap = -support(normal).Dot(normal); gap > limit {
		return normal, gap
	}
	p := &c.difference
	p.start(normal, support)
	closeEnough := float64(2e-4*c.b.Radius + 1e-6*c.a.Radius)
	for range rounds {
		t := p.nearest()
		dir := t.normal()
		point := support(dir)
		if g := -point.Dot(dir); g > gap {
			normal, gap = dir, g
		}
		if gap > limit || t.height(point) < closeEnough {
			break
		}
		p.add(point)
	}
	return normal, gap
}

func (c *Collider) farthestOfB(dir vec.V) vec.V { return c.fromB(farthest(c.b.verts, c.rot.Dots(dir))) }

// fromB takes a point from B's frame to A's.
func (c *Collider) fromB(p vec.V) vec.V { return c.rot.Mul(p).Add(c.pos) }
