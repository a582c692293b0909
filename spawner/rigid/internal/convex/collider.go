package convex

import (
	"math"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// Collider finds where two shapes touch. It works in the frame of the first, A, and holds the
// scratch memory for one goroutine. Call Place, then Separate, then Advance if B moves, then Points.
type Collider struct {
	a, b *Shape
	pos  vec.V // of B
	rot  vec.Mat

	// The result of Separate.
	normal vec.V
	gap    float32
	onFace bool // the normal is that of a face that ToFace chose

	difference polytope
	polygons   [3][3 * maxVertices]vec.V
	points     [3 * maxVertices]Point
}

// NewCollider returns a collider that never allocates.
func NewCollider() *Collider { return &Collider{difference: newPolytope()} }

// Place names the two shapes and gives B's pose in A's frame. Only A may be the ground or a triangle.
func (c *Collider) Place(a, b *Shape, pos vec.V, turn vec.Quat) {
	c.a, c.b, c.pos = a, b, pos
	c.rot.SetRotation(turn)
}

// Shift moves B without turning it.
func (c *Collider) Shift(to vec.V) { c.pos = to }

// Separate returns the direction from A to B in which the shapes are farthest apart or overlap
// least, and the gap along it, which is negative for an overlap. It may stop at any direction whose
// gap is over limit. A guess at the direction saves time; the zero vector is none.
func (c *Collider) Separate(limit float32, guess vec.V) (normal vec.V, gap float32) {
	c.onFace = false
	switch {
	case c.a.Kind == Ground:
		c.normal = vec.V{Y: 1}
		c.gap = c.farthestOfB(vec.V{Y: -1}).Y
	case c.b.Kind == Sphere:
		normal, distance := c.a.Toward(c.pos)
		c.normal, c.gap = normal, distance-c.b.Radius
	case c.a.Kind == Sphere:
		normal, distance := c.b.Toward(c.rot.Dots(c.pos.Neg()))
		c.normal, c.gap = c.rot.Mul(normal).Neg(), distance-c.a.Radius
	case c.a.Kind == Box && c.b.Kind == Box:
		c.normal, c.gap = c.separateBoxes(limit)
	case c.a.Kind == Triangle:
		c.normal, c.gap = c.separateTriangle(limit)
	case guess == vec.V{}:
		c.normal, c.gap = c.separateHulls(limit, c.pos.Unit())
	default:
		c.normal, c.gap = c.separateHulls(limit, guess)
	}
	return c.normal, c.gap
}

// Advance moves B along travel until it is within tolerance of A, or else as near as it comes. It
// returns the share of travel that this took, and what Separate gives there. B does not cross that
// plane unless it strikes A, which the plane of its first pose cannot promise.
func (c *Collider) Advance(travel vec.V, tolerance float32) (share float32, normal vec.V, gap float32) {
	const rounds = 12
	start := c.pos
	for range rounds {
		last, lastShare, lastGap, closing := c.normal, share, c.gap, -travel.Dot(c.normal)
		if c.gap <= tolerance || share == 1 || closing <= 0 {
			break
		}
		share = min(share+(c.gap-tolerance/2)/closing, 1)
		c.pos = start.AddScaled(travel, share)
		c.Separate(math.MaxFloat32, last)
		if opening := travel.Dot(c.normal); opening > 0 {
			// B has passed A. It was nearest between the two planes, where its path runs along them.
			passed := (lastGap - c.gap + opening*(share-lastShare)) / (closing + opening)
			share = min(lastShare+max(passed, 0), share)
			c.pos = start.AddScaled(travel, share)
			c.normal = last.Scale(opening).AddScaled(c.normal, closing).Unit()
			c.gap = c.gapAlong(c.normal)
			break
		}
	}
	return share, c.normal, c.gap
}

func (c *Collider) gapAlong(dir vec.V) float32 { return c.across(dir).Dot(dir) }

// across returns the step from A's farthest point along dir to B's farthest against it.
func (c *Collider) across(dir vec.V) vec.V { return c.farthestOfB(dir.Neg()).Sub(c.a.farthest(dir)) }

func (c *Collider) farthestOfB(dir vec.V) vec.V { return c.fromB(c.b.farthest(c.rot.Dots(dir))) }

// fromB takes a point from B's frame to A's.
func (c *Collider) fromB(p vec.V) vec.V { return c.rot.Mul(p).Add(c.pos) }
