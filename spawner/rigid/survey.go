package rigid

import "github.com/respawn/respawn/spawner/rigid/internal/vec"

// survey is the triangles of a mesh that lie round a body, in the mesh's frame. It is handed from step to
// step, so that the mesh's tree is searched only now and then, and a triangle is looked at again only
// when the body may have come near it.
type survey struct {
	mesh      int32  // its body's slot
	region    bounds // it has all triangles that reach into this
	pose      pose   // of the body, for which the gaps hold
	triangles []surveyed
}

type surveyed struct {
	triangle int32
	gap      float32 // at least
	open     bool    // see weld
}

// surveys is the memory for those of one batch.
type surveys struct {
	list      []survey
	triangles []surveyed
}

func (s *surveys) reset() { s.list, s.triangles = s.list[:0], s.triangles[:0] }

// add returns a new survey with room for n triangles.
func (s *surveys) add(n int) *survey {
	if s.list == nil { // a world with no mesh needs none
		s.list, s.triangles = make([]survey, 0, 4*batchSize), make([]surveyed, 0, 64*batchSize)
	}
	from := len(s.triangles)
	resize(&s.triangles, from+n)
	resize(&s.list, len(s.list)+1)
	v := &s.list[len(s.list)-1]
	v.triangles = s.triangles[from:]
	return v
}

// carry copies a survey of the last step into this one.
func (s *surveys) carry(old *survey) *survey {
	v := s.add(len(old.triangles))
	v.mesh, v.region, v.pose = old.mesh, old.region, old.pose
	copy(v.triangles, old.triangles)
	return v
}

// lastSurvey returns B's survey of A from the last step, or nil.
func (w *World) lastSurvey(e *encounter) *survey {
	for i := range e.b.surveys {
		if v := &e.b.surveys[i]; v.mesh == e.a.slot && !w.isNew(e.a) {
			return v
		}
	}
	return nil
}

// findMeshPatches is findPatch for each triangle of a mesh that B may reach. Old may be nil.
func (s *scratch) findMeshPatches(o *obstacle, old *survey, out *surveys) (least float32) {
	mesh, solid := o.a.shape.mesh, &o.b.shape.solid
	var axes vec.Mat
	axes.SetRotation(o.turn)
	own := boundsOf(solid, o.pos, &axes)
	within := own.swept(o.travel).grown(o.margin + o.sweep)

	var v *survey
	var drift float32
	if old != nil && old.region.holds(within.lo) && old.region.holds(within.hi) {
		v, drift = out.carry(old), o.driftFrom(&old.pose)
	} else {
		const stepsAhead = 6
		region := within.grown(solid.Radius / 3).swept(o.travel.Scale(stepsAhead).Limit(4 * solid.Radius))
		s.found = mesh.AppendOverlapping(s.found[:0], region.box())
		v = out.add(len(s.found))
		v.mesh, v.region = o.a.slot, region
		for i, triangle := range s.found {
			v.triangles[i] = surveyed{triangle: triangle}
		}
	}
	v.pose, s.close = o.pose, s.close[:0]
	for i := range v.triangles {
		t := &v.triangles[i]
		if t.gap -= drift; t.gap >= o.margin+o.motion {
			continue
		}
		if box := &mesh.bounds[t.triangle]; within.overlaps(box) {
			// The nearest goes first, as its patch may settle the others.
			if s.close = append(s.close, t); t.gap < s.close[0].gap {
				s.close[0], s.close[len(s.close)-1] = t, s.close[0]
			}
		} else {
			t.gap = own.gapTo(box)
		}
	}
	least = o.margin + o.motion // the gaps that were passed over are wider
	for _, t := range s.close {
		t.gap = s.findTrianglePatch(o, t)
		least = min(least, t.gap)
	}
	return least
}

// findTrianglePatch is findPatch, with a short cut. All of B is in front of the plane of a patch, so a
// triangle in that plane can only add points to it, and one far enough behind it has none.
func (s *scratch) findTrianglePatch(o *obstacle, t *surveyed) (gap float32) {
	triangle := s.pieces.load(o.a.shape.mesh, t.triangle)
	for i := o.from; i < len(s.patches); i++ {
		known := &s.patches[i]
		level, slack := o.onA(known, known.points[0]).Dot(known.normal), o.b.margin()/20
		behind := level - triangle.Reach(known.normal)
		if behind < -slack {
			continue
		}
		if gap = known.gap + behind; gap >= o.margin+o.motion {
			return gap
		}
		if level+triangle.Reach(known.normal.Neg()) < slack && triangle.HasFace(known.normal) {
			s.collider.Place(triangle, &o.b.shape.solid, o.pos, o.turn)
			if p := &s.patch; o.meetFace(s.collider, known.normal, known.share, p) {
				known.join(p, o.turning, o.b.margin())
			}
			return gap
		}
	}
	return s.findPatch(o, triangle, &t.open)
}
