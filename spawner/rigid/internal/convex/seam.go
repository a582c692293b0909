package convex

import (
	"math"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// What follows tells the surface of several shapes that lie flush from the seams between them.

// Reach returns how far the shape reaches along a unit vector.
func (s *Shape) Reach(dir vec.V) float32 {
	if s.Kind == Triangle {
		return (*vec.Mat)(s.verts).Dots(dir).Greatest()
	}
	return s.farthest(dir).Dot(dir)
}

// Front returns the plane of the face that p is highest over. A sphere has none.
func (s *Shape) Front(p vec.V) Plane {
	best := &s.faces[0]
	for i := range s.faces {
		if f := &s.faces[i]; f.Height(p) > best.Height(p) {
			best = f
		}
	}
	return best.Plane
}

// The tip of a shape along a direction is the face, edge or corner that lies farthest along it, to within
// this share of a tolerance.
const tipDepth = 0.25

// TipNear returns the point on the rim of a tip that is nearest to p.
func (s *Shape) TipNear(dir, p vec.V, tolerance float32) vec.V {
	summit, loop := s.farthest(dir), s.facing(dir).loop
	top, nearest, from := summit.Dot(dir)-tipDepth*tolerance, summit.Sub(p), s.verts[loop[len(loop)-1]]
	for _, k := range loop {
		if to := s.verts[k]; from.Dot(dir) >= top && to.Dot(dir) >= top {
			if offset, _ := nearestOnEdge(from.Sub(p), to.Sub(p)); offset.Len2() < nearest.Len2() {
				nearest = offset
			}
		}
		from = s.verts[k]
	}
	return p.Add(nearest)
}

// TipIsBehind reports whether a tip is on or behind a plane.
func (s *Shape) TipIsBehind(dir vec.V, plane Plane, tolerance float32) bool {
	top := s.Reach(dir) - tipDepth*tolerance
	for _, k := range s.facing(dir).loop {
		if v := s.verts[k]; v.Dot(dir) >= top && plane.Height(v) > tolerance {
			return false
		}
	}
	return true
}

// HasFace reports whether the shape has a face with this normal.
func (s *Shape) HasFace(normal vec.V) bool { return s.facing(normal).Normal.Sub(normal).Len2() <= 1e-6 }

// Inset returns how far p lies within the rim of the face with this normal.
func (s *Shape) Inset(normal, p vec.V) float32 {
	f := s.facing(normal)
	inset, from := float32(math.MaxFloat32), s.verts[f.loop[len(f.loop)-1]]
	for _, k := range f.loop {
		inward := f.Normal.Cross(s.verts[k].Sub(from)).Unit()
		inset, from = min(inset, p.Sub(from).Dot(inward)), s.verts[k]
	}
	return inset
}

// OpenFace returns the normal of the face of A that B is clearest of, by more than least. It must pass
// within tolerance of p, and not be hidden.
func (c *Collider) OpenFace(p vec.V, tolerance, least float32, hidden func(normal vec.V) bool) (normal vec.V, ok bool) {
	for i := range c.a.faces {
		if f := &c.a.faces[i]; f.Height(p) > -tolerance && f.Height(c.pos) > 0 {
			if gap := f.Height(c.farthestOfB(f.Normal.Neg())); gap > least && !hidden(f.Normal) {
				normal, least, ok = f.Normal, gap, true
			}
		}
	}
	return normal, ok
}

// ToFace stands for Separate, and has Points find only what is over the face of A with this normal.
func (c *Collider) ToFace(normal vec.V) (gap float32) {
	c.normal, c.gap, c.onFace = normal, c.gapAlong(normal), true
	return c.gap
}

// ballIsOverFace allows for a crack beside the face.
func (c *Collider) ballIsOverFace() bool {
	_, distance := c.a.Toward(c.pos.AddScaled(c.normal, -c.gap-c.b.Radius))
	return distance < 0.03*c.b.Radius
}
