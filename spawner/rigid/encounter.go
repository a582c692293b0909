package rigid

import (
	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// horizon is how many steps ahead a contact acts: the last substep slows a body for the next one.
const horizon = 1 + 1.0/substeps

type pose struct {
	pos  vec.V
	turn vec.Quat
}

// encounter is how a body B stands in the frame of a body A, and how that is set to change in this step.
type encounter struct {
	a, b *body
	pose
	travel, turning vec.V
	sweep           float32 // how far turning can move B's surface
	motion          float32 // how far turning and travel can
	margin          float32 // the gap within which they have a contact even if they are still
}

// patch is where B meets one convex piece of A, in A's frame and with B as it stands now.
type patch struct {
	normal  vec.V
	gap     float32
	share   float32 // of B's travel, after which they meet
	points  [convex.MaxPoints]convex.Point
	count   int
	partial bool // points were left out
}

// begin takes the most that gravity moves a body in a step.
func (e *encounter) begin(a, b *body, drop float32) {
	offset := b.pos.Sub(a.pos)
	e.a, e.b = a, b
	e.pos, e.turn = a.axes.Dots(offset), a.turn.Inverse().Mul(b.turn)
	e.travel = a.axes.Dots(b.velocity.Sub(a.velocity).Sub(a.spin.Cross(offset))).Scale(dt)
	e.turning = a.axes.Dots(b.spin.Sub(a.spin)).Scale(dt)
	e.sweep = b.sweep(e.turning)
	e.motion, e.margin = e.travel.Len()+e.sweep, b.margin()+drop
}

// driftFrom returns at least how far any point of B has moved against A since it had another pose.
func (e *encounter) driftFrom(old *pose) float32 {
	drift := e.pos.Sub(old.pos).Len()
	if solid := &e.b.shape.solid; solid.Kind != convex.Sphere {
		drift += 2 * vec.Sqrt(e.turn.Sub(old.turn).Len2()) * solid.Radius
	}
	return drift
}

// keeps reports whether an earlier contact of the two still serves.
func (e *encounter) keeps(old *contact) bool {
	return e.motion < old.leeway && e.driftFrom(&old.pose)+e.motion < old.leeway
}

// meet sets p to where B touches a piece of A, or may within the step, and reports whether there is
// such a place. Either way p.gap is no more than their distance.
func (e *encounter) meet(c *convex.Collider, piece *convex.Shape, guess vec.V, p *patch) bool {
	// Turning is taken as if each point went straight on, which has a fast spin reach too far.
	if e.sweep > 4*e.margin && piece.Kind != convex.Ground {
		c.Place(piece, e.b.shape.ball, e.pos, e.turn)
		_, p.gap = c.Separate(0, guess)
		if _, _, nearest := c.Advance(e.travel.Scale(horizon), e.margin); nearest > e.margin {
			return false
		}
	}
	c.Place(piece, &e.b.shape.solid, e.pos, e.turn)
	p.normal, p.gap = c.Separate(e.margin+e.motion, guess)
	closing := -e.travel.Dot(p.normal)
	if p.gap >= e.margin+max(closing, 0)+e.sweep {
		return false
	}
	// A contact is a plane without a rim. One that B crosses at a slant would stop it even where it
	// misses the piece, so look for the plane further along its path.
	slants := e.travel.Len2()-closing*closing > e.margin*e.margin
	if !slants || closing <= 0 || p.gap >= horizon*closing+e.sweep || piece.Kind == convex.Ground {
		return e.collect(c, 0, p)
	}
	touching := e.b.margin() / 4
	share, normal, gap := c.Advance(e.travel.Scale(horizon), touching)
	share *= horizon
	p.normal, p.gap = normal, gap-share*e.travel.Dot(normal)
	if gap >= e.margin+e.sweep {
		return false
	}
	if found := e.collect(c, share, p); found || gap > touching || share > 1 {
		return found
	}
	// They meet corner to corner, and overlap only a moment later.
	return e.meetFace(c, p.normal, e.justAfter(share), p)
}

// justAfter returns a slightly greater share of the step.
func (e *encounter) justAfter(share float32) float32 { return min(share+2*e.margin/e.travel.Len(), 1) }

// meetFace is meet along a given normal, for what is over the piece after a share of B's travel.
func (e *encounter) meetFace(c *convex.Collider, normal vec.V, share float32, p *patch) bool {
	c.Shift(e.pos.AddScaled(e.travel, share))
	p.normal, p.gap = normal, c.ToFace(normal)-share*e.travel.Dot(normal)
	return e.collect(c, share, p)
}

// collect finds the points of p, given that the collider has B after a share of its travel.
func (e *encounter) collect(c *convex.Collider, share float32, p *patch) bool {
	closing := -e.travel.Dot(p.normal)
	margin := e.margin + max(closing, 0)
	points, partial := c.Points(margin-share*closing+e.sweep, e.turning)
	p.share, p.count, p.partial = share, 0, partial
	slope := e.turning.Cross(p.normal) // how much turning closes a gap, for each metre from B's centre
	for _, q := range points {
		q.At, q.Gap = q.At.AddScaled(e.travel, -share), q.Gap+share*closing
		// However fast B turns, no point of it gets further out than its radius.
		arm := q.At.Sub(e.pos)
		if q.Gap < margin+min(max(arm.Dot(slope), 0), e.b.shape.solid.Radius+arm.Dot(p.normal)) {
			p.points[p.count] = q
			p.count++
		}
	}
	return p.count > 0
}

// site returns the middle of the patch, on A's surface.
func (e *encounter) site(p *patch) vec.V {
	narrowest := p.points[0].Gap
	for _, q := range p.points[:p.count] {
		narrowest = min(narrowest, q.Gap)
	}
	var sum vec.V
	var weights float32
	for _, q := range p.points[:p.count] {
		weight := convex.Weight(q.Gap-narrowest, e.b.margin()/4)
		sum, weights = sum.AddScaled(e.onA(p, q), weight), weights+weight
	}
	return sum.Scale(1 / weights)
}

// onA returns the place on A that a point of a patch meets.
func (e *encounter) onA(p *patch, q convex.Point) vec.V {
	return q.At.AddScaled(e.travel, p.share).AddScaled(p.normal, -q.Gap-p.share*e.travel.Dot(p.normal))
}

// join adds the points of another patch, whose normal is much the same.
func (p *patch) join(other *patch, turning vec.V, tolerance float32) {
	var all [2 * convex.MaxPoints]convex.Point
	points := append(all[:0], p.points[:p.count]...)
next:
	for _, q := range other.points[:other.count] {
		for i := range points[:p.count] {
			if shorter(points[i].At.Sub(q.At), tolerance) {
				if q.Gap < points[i].Gap {
					points[i] = q
				}
				continue next
			}
		}
		points = append(points, q)
	}
	if other.gap < p.gap {
		p.normal, p.gap, p.share = other.normal, other.gap, other.share
	}
	points, partial := convex.Reduce(points, p.normal, turning)
	p.count, p.partial = copy(p.points[:], points), p.partial || other.partial || partial
}
