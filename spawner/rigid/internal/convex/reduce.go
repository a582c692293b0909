package convex

import "github.com/respawn/respawn/spawner/rigid/internal/vec"

// Weight says how likely a point is to bear load, from 1 down to 0, given how much wider its gap is
// than the narrowest. At an excess of blur it is a half.
func Weight(excess, blur float32) float32 { return blur * blur / (blur*blur + excess*excess) }

// Reduce keeps the deepest point and three more that span a large area and are nearly as deep, while B
// turns by the given angles. It reports whether it left out any that lie beyond that area.
func Reduce(points []Point, normal, turning vec.V) (kept []Point, partial bool) {
	if len(points) <= MaxPoints {
		return points, false
	}
	// Of points that are level, one at a corner is the better start.
	var middle vec.V
	for _, p := range points {
		middle = middle.Add(p.At)
	}
	middle = middle.Scale(1 / float32(len(points)))
	first, least := 0, float32(0)
	for i, p := range points {
		if depth := p.Gap - 2e-3*p.At.Sub(middle).Len(); i == 0 || depth < least {
			first, least = i, depth
		}
	}
	points[0], points[first] = points[first], points[0]

	// Each next point is the one farthest out from those chosen, unless it would take more of a
	// tilt to land on it than the step brings.
	tilt := 0.01 + turning.Cross(normal).Len()
	choose := func(slot int, distance func(p vec.V) float32) {
		best, bestGain := slot, float32(0)
		for i := slot; i < len(points); i++ {
			d := distance(points[i].At)
			if gain := d * Weight(points[i].Gap-points[0].Gap, d*tilt); gain > bestGain {
				best, bestGain = i, gain
			}
		}
		points[slot], points[best] = points[best], points[slot]
	}
	// rightOf returns the plane to the right of the edge between two chosen points.
	rightOf := func(from, to int) Plane {
		normal := points[to].At.Sub(points[from].At).Cross(normal).Unit()
		return Plane{normal, normal.Dot(points[from].At)}
	}
	choose(1, func(p vec.V) float32 { return p.Sub(points[0].At).Len() })
	base := rightOf(0, 1)
	choose(2, func(p vec.V) float32 { return vec.Abs(base.Height(p)) })
	if base.Height(points[2].At) > 0 {
		points[1], points[2] = points[2], points[1]
	}
	sides := [3]Plane{rightOf(0, 1), rightOf(1, 2), rightOf(2, 0)}
	beyond := func(p vec.V) vec.V { return vec.V{X: sides[0].Height(p), Y: sides[1].Height(p), Z: sides[2].Height(p)} }
	choose(3, func(p vec.V) float32 { return beyond(p).Greatest() })

	// The fourth point breaks one side of the triangle in two.
	k, slack := longest(beyond(points[3].At)), 0.02*points[1].At.Sub(points[0].At).Len()
	fourth := rightOf(3, (k+1)%3)
	sides[k] = rightOf(k, 3)
	for _, p := range points[MaxPoints:] {
		if max(beyond(p.At).Greatest(), fourth.Height(p.At)) > slack {
			return points[:MaxPoints], true
		}
	}
	return points[:MaxPoints], false
}
