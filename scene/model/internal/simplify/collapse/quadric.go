package collapse

import "github.com/respawn/respawn/scene/model/internal/simplify/trimesh"

type vec = trimesh.Vec

// A quadric is a weighted sum of squared distances to planes (Garland and Heckbert, 1997), as a function
// of the offset d from its own point: d·Ad + 2b·d + c. Measured from there, float32 is exact enough
// for the smallest triangles of the largest mesh.
type quadric struct {
	xx, yy, zz, xy, xz, yz float32
	b                      vec
	c                      float32
}

// addPlane adds a plane through the quadric's point.
func (q *quadric) addPlane(normal vec, weight float32) {
	n := normal.Scale(weight)
	q.xx += n.X * normal.X
	q.yy += n.Y * normal.Y
	q.zz += n.Z * normal.Z
	q.xy += n.X * normal.Y
	q.xz += n.X * normal.Z
	q.yz += n.Y * normal.Z
}

func (q *quadric) times(d vec) vec {
	return vec{X: q.xx*d.X + q.xy*d.Y + q.xz*d.Z, Y: q.xy*d.X + q.yy*d.Y + q.yz*d.Z, Z: q.xz*d.X + q.yz*d.Y + q.zz*d.Z}
}

func (q *quadric) at(d vec) float32 { return q.times(d).AddScaled(q.b, 2).Dot(d) + q.c }

func (q *quadric) weight() float32 { return q.xx + q.yy + q.zz }

// add adds a quadric from whose point this one's lies at offset d.
func (q *quadric) add(o *quadric, d vec) {
	q.xx += o.xx
	q.yy += o.yy
	q.zz += o.zz
	q.xy += o.xy
	q.xz += o.xz
	q.yz += o.yz
	q.b = q.b.Add(o.b).Add(o.times(d))
	q.c += o.at(d)
}

// least returns the offset at which the quadric is least, held back by a spring whose stiffness is
// a share of the quadric's own. The point then moves off the surface but hardly along it.
func (q *quadric) least(stiffness float32) vec {
	if q.weight() < 1e-30 {
		return vec{}
	}
	s := 1 / q.weight()
	x := vec{X: q.xx*s + stiffness, Y: q.xy * s, Z: q.xz * s}
	y := vec{X: q.xy * s, Y: q.yy*s + stiffness, Z: q.yz * s}
	z := vec{X: q.xz * s, Y: q.yz * s, Z: q.zz*s + stiffness}
	b, yz := q.b.Scale(-s), y.Cross(z)
	return vec{X: b.Dot(yz), Y: b.Dot(z.Cross(x)), Z: b.Dot(x.Cross(y))}.Scale(1 / x.Dot(yz))
}
