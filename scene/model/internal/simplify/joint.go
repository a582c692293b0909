package simplify

import (
	"math"
	"slices"
)

// A joint is corners at one point that have one colour, and in a smooth look one normal.
type joint struct {
	shade   // the mean
	weight  float32
	corners []uint32 // three times the triangle, plus the corner's place in it
}

// joinCorners joins the corners at each point, except across a border or a crease that is worth another vertex.
func (b *baker) joinCorners(r *reference, vertexPrice float32) (all []joint) {
	const mostJoints = 8 // at a point
	m := b.mesh
	atPoint := make([][cloth + 1][]joint, len(m.Points))
	for i, t := range m.Triangles {
		f := &b.faces[i]
		for k, v := range t {
			joints := &atPoint[m.Vertices[v].Point][f.look]
			own := joint{f.corners[k].mean(), f.corners[k].weight, []uint32{uint32(3*i + k)}}
			if f.hidden {
				own.weight = 1e-6
			}
			if *joints = append(*joints, own); len(*joints) > mostJoints {
				joinClosest(joints, smooth(&b.looks.all[f.look]), math.MaxFloat32)
			}
		}
	}
	price := vertexPrice * r.contrast * r.contrast * float32(r.covered) / float32(len(m.Triangles))
	for _, byLook := range atPoint {
		for look, joints := range byLook {
			for joinClosest(&joints, smooth(&b.looks.all[look]), price) {
			}
			all = append(all, joints...)
		}
	}
	return all
}

// joinClosest joins the two that add the least squared error, and reports whether that was under a price.
func joinClosest(all *[]joint, smooth bool, price float32) bool {
	const turnWeight = 0.1 // the square of the share by which the light changes as a normal turns by 1
	joints, first, second := *all, 0, 0
	for i := range joints {
		for k := range i {
			a, b := &joints[i], &joints[k]
			change, turn := a.tone.AddScaled(b.tone, -1), a.normal.Sub(b.normal)
			cost := change.RGB.Dot(change.RGB)
			if smooth {
				cost += turnWeight * (a.tone.RGB.Dot(b.tone.RGB) + 0.03) * turn.Dot(turn)
			}
			cost = (cost + change.A*change.A) * (a.tone.A*a.tone.A + b.tone.A*b.tone.A) / 2 // glass shows less of it
			if cost *= a.weight * b.weight / (a.weight + b.weight); cost < price {
				price, first, second = cost, k, i
			}
		}
	}
	if first == second {
		return false
	}
	a, b := &joints[first], &joints[second]
	a.add(&b.shade, b.weight/a.weight)
	*a = joint{a.mean(), a.weight + b.weight, append(a.corners, b.corners...)}
	*all = slices.Delete(joints, second, second+1)
	return true
}
