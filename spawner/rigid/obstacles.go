package rigid

import (
	"math"

	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

const (
	// samePlane is the least cosine between the normals of two patches that make one contact.
	samePlane = 0.9995
	// maxPatches bounds the contacts of a body with one mesh. Further patches join the nearest.
	maxPatches = 12
)

// surroundings finds the contacts of one body at a time with the static and kinematic ones near it.
type surroundings struct {
	obstacles []obstacle
	patches   []patch
	ground    bool        // it is solid for the body
	close     []*surveyed // the triangles that it may reach, of the mesh in hand
	pieces    pieces
	others    pieces // for a search inside the first
}

// obstacle is a static or kinematic body near B.
type obstacle struct {
	encounter
	from, to int // its patches
}

func newSurroundings() surroundings {
	return surroundings{
		obstacles: make([]obstacle, 0, 256), patches: make([]patch, 0, 256), close: make([]*surveyed, 0, 1024),
		pieces: newPieces(), others: newPieces(),
	}
}

// collideObstacles adds the contacts of a body with obstacles. It returns at least how far its centre
// can move within its bounds before it enters one.
func (w *World) collideObstacles(s *scratch, out *batch, rank int32, drop float32) (clearance float32) {
	b, first := w.list.bodies[rank], w.list.first[rank]
	s.obstacles, s.patches = s.obstacles[:0], s.patches[:0]
	s.found = w.obstacles.AppendOverlapping(s.found[:0], w.list.bounds[rank].grown(b.margin()/2).box())
	for _, slot := range s.found {
		if a := w.body(slot); a.meets(b) {
			resize(&s.obstacles, len(s.obstacles)+1)
			s.obstacles[len(s.obstacles)-1].begin(a, b, drop)
		}
	}
	clearance, s.ground = math.MaxFloat32, w.ground && b.meets(w.list.bodies[groundRank])
	surveyed := len(out.surveys.list)
	for i := range s.obstacles {
		o := &s.obstacles[i]
		o.from = len(s.patches)
		gap, kept := w.keepContacts(out, &o.encounter, rank)
		switch survey := w.lastSurvey(&o.encounter); {
		case kept && survey != nil:
			out.surveys.carry(survey)
		case kept:
		case o.a.shape.mesh != nil:
			gap = s.findMeshPatches(o, survey, &out.surveys)
		default:
			gap = s.findPatch(o, &o.a.shape.solid, new(false))
		}
		if o.to = len(s.patches); o.a.moving() {
			gap = -b.shape.solid.Depth
		}
		clearance = min(clearance, gap+b.shape.solid.Depth)
	}
	b.surveys = out.surveys.list[surveyed:]
	s.dropShielded()
	for i := range s.obstacles {
		o, start := &s.obstacles[i], len(out.contacts)
		for k := o.from; k < o.to; k++ {
			if p := &s.patches[k]; p.count > 0 {
				out.extend().set(&o.encounter, p)
			}
		}
		made := out.contacts[start:]
		if len(made) > 0 && w.isNew(o.a) {
			w.islands.nodes[rank].rest = 0
		}
		for old := range w.earlier(first, o.a) {
			handDown(old, made)
		}
		for k := range made {
			out.list(&made[k], o.a, w.motionOf(o.a), rank)
		}
	}
	return clearance
}

// keepContacts copies all the earlier contacts of two bodies if they all still serve, and returns a
// bound on their gap.
func (w *World) keepContacts(out *batch, e *encounter, rank int32) (gap float32, kept bool) {
	for old := range w.earlier(w.list.first[rank], e.a) {
		if kept = e.keeps(old); !kept {
			return 0, false
		}
	}
	gap = -e.b.shape.solid.Depth / 2
	for old := range w.earlier(w.list.first[rank], e.a) {
		c := out.extend()
		*c = *old
		if out.list(c, e.a, w.motionOf(e.a), rank); c.deep {
			gap = -e.b.shape.solid.Depth
		}
	}
	return gap, kept
}

// findPatch adds the patch of a piece of an obstacle if it has one, and returns at least their gap.
func (s *scratch) findPatch(o *obstacle, piece *convex.Shape, open *bool) (gap float32) {
	p := &s.patch
	met := o.meet(s.collider, piece, vec.V{}, p)
	if gap = p.gap; met && s.weld(&o.encounter, piece, p, open) {
		s.addPatch(o, p)
	}
	return gap
}

func (s *surroundings) addPatch(o *obstacle, p *patch) {
	own := s.patches[o.from:]
	nearest, likeness := 0, float32(-2)
	for i := range own {
		d := own[i].normal.Dot(p.normal)
		if d > samePlane && vec.Abs(own[i].gap-p.gap) < 2*o.margin {
			own[i].join(p, o.turning, o.b.margin())
			return
		}
		if d > likeness {
			nearest, likeness = i, d
		}
	}
	switch {
	case len(own) < maxPatches:
		s.patches = append(s.patches, *p)
	case likeness > 0.9:
		own[nearest].join(p, o.turning, o.b.margin())
	case p.gap < own[nearest].gap:
		own[nearest] = *p
	}
}

// dropShielded empties the patches that lie behind the first surface that B strikes. Its straight path
// leads to them, but it never gets there, and their planes would stop it as it slides on.
func (s *surroundings) dropShielded() {
	if len(s.patches) < 2 {
		return
	}
	var shield *obstacle
	var first *patch
	soonest := float32(horizon)
	for i := range s.obstacles {
		o := &s.obstacles[i]
		for k := o.from; k < o.to; k++ {
			p := &s.patches[k]
			if closing := -o.travel.Dot(p.normal); closing > o.margin && p.gap < soonest*closing {
				shield, first, soonest = o, p, p.gap/closing
			}
		}
	}
	if first == nil {
		return
	}
	normal, site := shield.a.axes.Mul(first.normal), shield.a.axes.Mul(shield.site(first).Sub(shield.pos))
	for i := range s.obstacles {
		o := &s.obstacles[i]
		for k := o.from; k < o.to; k++ {
			p, shielded := &s.patches[k], true
			for _, q := range p.points[:p.count] {
				shielded = shielded && o.a.axes.Mul(o.onA(p, q).Sub(o.pos)).Sub(site).Dot(normal) < -o.b.margin()
			}
			if shielded && p.gap > o.margin {
				p.count = 0
			}
		}
	}
}
