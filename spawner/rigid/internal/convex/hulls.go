package convex

import "github.com/respawn/respawn/spawner/rigid/internal/vec"

// separateHulls is Separate for any two shapes with corners.
func (c *Collider) separateHulls(limit float32, guess vec.V) (normal vec.V, gap float32) {
	normal, gap, settled := c.descend(limit, guess)
	// A deep overlap has many ways out, and descending finds only the one nearest to its guess.
	if !settled || gap < -c.b.Depth/4 {
		return c.expand(limit, normal, gap)
	}
	return normal, gap
}

// closeEnough is the error that the searches allow in a gap.
func (c *Collider) closeEnough() float32 { return 2e-4*c.b.Radius + 1e-6*c.a.Radius }

// descend is the search of Gilbert, Johnson and Keerthi for the point of the Minkowski difference B - A
// that is nearest the origin. While the origin may be inside, it measures from a point just outside
// the best plane so far, and so serves shapes that overlap too.
func (c *Collider) descend(limit float32, guess vec.V) (normal vec.V, gap float32, settled bool) {
	const rounds = 24
	var s simplex
	s.points[0], s.count = c.across(guess), 1
	normal, gap = guess, s.points[0].Dot(guess)
	closeEnough, outside := c.closeEnough(), 0.01*c.b.Radius
	for range rounds {
		if gap > limit {
			return normal, gap, true
		}
		lift := min(gap-outside, 0)
		dir := s.reduce(normal.Scale(lift))
		point := c.across(dir)
		steady, g := lift == 0 || dir.Dot(normal) > 1-1e-4, point.Dot(dir)
		if g > gap {
			normal, gap = dir, g
		} else {
			steady = true
		}
		if s.points[0].Dot(dir)-g > closeEnough {
			s.points[s.count] = point
			s.count++
		} else if steady {
			return normal, gap, true
		}
	}
	return normal, gap, false
}

// simplex is a few points of a Minkowski difference, the newest last.
type simplex struct {
	points [4]vec.V
	count  int
}

// reduce keeps the corners of the part of s that is nearest to a point outside, and returns the
// direction from that point to it.
func (s *simplex) reduce(from vec.V) vec.V {
	p := &s.points
	var offset vec.V
	var kept uint8
	switch s.count {
	case 1:
		return p[0].Sub(from).Unit()
	case 2:
		offset, kept = nearestOnEdge(p[0].Sub(from), p[1].Sub(from))
	case 3:
		offset, kept = nearestOnTriangle(p[0].Sub(from), p[1].Sub(from), p[2].Sub(from))
	default:
		// The newest point was an advance, so the nearest side is one of its three.
		a, b, c, d := p[0].Sub(from), p[1].Sub(from), p[2].Sub(from), p[3].Sub(from)
		offset, kept = nearestOnTriangle(d, b, c)
		replaced := 0
		if o, k := nearestOnTriangle(a, d, c); o.Len2() < offset.Len2() {
			offset, kept, replaced = o, k, 1
		}
		if o, k := nearestOnTriangle(a, b, d); o.Len2() < offset.Len2() {
			offset, kept, replaced = o, k, 2
		}
		p[replaced] = p[3]
	}
	s.count = 0
	for i := range 3 {
		p[s.count] = p[i]
		s.count += int(kept >> i & 1)
	}
	return offset.Unit()
}

// expand grows a polytope inside the Minkowski difference A - B, always at the face nearest the
// origin, until that face lies on the difference's surface. It starts from a direction and its gap.
func (c *Collider) expand(limit float32, normal vec.V, gap float32) (vec.V, float32) {
	const rounds = 48
	support := func(dir vec.V) vec.V { return c.across(dir).Neg() }
	p := &c.difference
	p.start(normal, support)
	for range rounds {
		t := p.nearest()
		dir := t.normal()
		point := support(dir)
		if g := -point.Dot(dir); g > gap {
			normal, gap = dir, g
		}
		if gap > limit || t.height(point) < float64(c.closeEnough()) {
			break
		}
		p.add(point)
	}
	return normal, gap
}
