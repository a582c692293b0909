package rigid

import (
	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// A floor in pieces has edges and sides that are no part of its surface, and a body that sinks in by a
// hair would catch on them. They are known by geometry alone, so it does not matter whether the pieces
// are triangles or solids, of one body or of several, or whether they share their corners.

// weld turns a patch on a hidden edge or side of a piece into one on its open face, and reports
// whether a patch is left. The collider must be as meet left it. Open remembers that the face of a triangle
// has been found to be no seam.
func (s *scratch) weld(e *encounter, piece *convex.Shape, p *patch, open *bool) bool {
	if piece.Kind == convex.Sphere || e.a.shape.mesh == nil && len(s.obstacles) == 1 && !s.ground {
		return true
	}
	isFace := piece.HasFace(p.normal)
	if isFace && *open {
		return true
	}
	site := e.site(p)
	if !isFace { // it hangs on an edge or a corner, which need not be among its points
		site = piece.TipNear(p.normal, site, e.b.margin())
	}
	if !s.hides(e, piece, site, p.normal) {
		*open = *open || isFace
		return true
	}
	if isFace && piece.Kind == convex.Triangle {
		return false
	}
	// The face of a triangle has no rival, and is judged once its points are known.
	hidden := func(normal vec.V) bool { return piece.Kind != convex.Triangle && s.hides(e, piece, site, normal) }
	s.collider.Shift(e.pos)
	normal, ok := s.collider.OpenFace(site, e.b.margin(), min(p.gap, 0)-2*e.margin, hidden)
	if !ok {
		return false
	}
	// What B is about to climb is not under it until it gets there.
	gap, closing := s.collider.ToFace(normal), -e.travel.Dot(normal)
	met := closing > e.margin/8 && e.meetFace(s.collider, normal, e.justAfter(max(gap, 0)/closing), p)
	if !met && (gap > e.margin+e.sweep || !e.meetFace(s.collider, normal, 0, p)) {
		return false
	}
	*open = *open || !s.hides(e, piece, e.site(p), normal)
	return *open
}

// hides reports whether the part of a piece that looks along normal, at site, is inside the surface. It
// is if it lies on or behind the face of another piece, which goes on from there towards B.
func (s *surroundings) hides(e *encounter, piece *convex.Shape, site, normal vec.V) bool {
	a, tolerance := e.a, e.b.margin()
	// A body that has sunk into a floor, or is set to, meets the sides under it some way down.
	isFace, within := piece.HasFace(normal), tolerance
	if isFace {
		if within += tolerance + e.b.shape.solid.Depth/2; piece.Inset(normal, site) > within {
			return false
		}
	}
	site = site.AddScaled(normal, piece.Reach(normal)-site.Dot(normal))
	covers := func(front convex.Plane) bool {
		// Two faces of a shallow valley would each hide the other.
		return (!isFace || front.Normal.Dot(normal) < 0.7) && piece.TipIsBehind(normal, front, tolerance)
	}
	if s.ground {
		floor := convex.Plane{Normal: a.axes.Dots(vec.V{Y: 1}), Offset: -a.pos.Y}
		if floor.Height(site) < tolerance && covers(floor) {
			return true
		}
	}
	for i := range s.obstacles {
		o := &s.obstacles[i]
		if o.a.shape.solid.Kind == convex.Sphere || o.a == a && a.shape.mesh == nil {
			continue
		}
		at, up, known := site, normal, s.close
		if o.a != a {
			known = nil
			at, up = o.a.axes.Dots(a.axes.Mul(site).Add(a.pos.Sub(o.a.pos))), o.a.axes.Dots(a.axes.Mul(normal))
		}
		for other := range s.others.among(o.a.shape, known, around(at, within)) {
			rise := other.Reach(up) - at.Dot(up)
			if rise < tolerance/50+1e-6*other.Radius {
				continue
			}
			// B can reach under a ledge that is narrower than it is far.
			if _, distance := other.Toward(at); distance > min(within, tolerance+rise/2) {
				continue
			}
			front := other.Front(o.pos)
			height := front.Height(at)
			front.Normal = a.axes.Dots(o.a.axes.Mul(front.Normal))
			if front.Offset = front.Normal.Dot(site) - height; covers(front) {
				return true
			}
		}
	}
	return false
}
