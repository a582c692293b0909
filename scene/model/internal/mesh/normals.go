package mesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Smoothing says which neighbours a face shades smoothly into: only those with the same value,
// and of those the ones that cosine admits. Values from FirstGroup up are OBJ smoothing groups.
type Smoothing uint32

// The kinds of smoothing.
const (
	ByAngle Smoothing = iota
	Flat
	FirstGroup
)

// cosine returns the cosine of the sharpest bend that is still smoothed.
func (s Smoothing) cosine() float64 {
	switch s {
	case ByAngle:
		return 0.819 // 35°: a 12-sided cylinder is round, and a 45° chamfer is crisp
	case Flat:
		return 0.999999 // coplanar but for rounding, so that they share vertices
	}
	return -0.99 // all but faces that lie back to back
}

// wedge is a triangle's corner, seen from the point where it lies.
type wedge struct {
	corner    uint32
	ends      [2]uint32 // the points at the far ends of its two edges
	normal    vec.Vec   // of the triangle; zero if it has no area
	weight    float64
	smoothing Smoothing
}

// spoke is an edge from the point in hand.
type spoke struct{ end, wedge uint32 }

// normalBuilder works out the normals round one point at a time.
type normalBuilder struct {
	*splitter[math32.Vector3]
	wedges []wedge
	spokes []spoke
	fans   unionFind // wedges that are joined by smooth edges
	sums   []vec.Vec // the normal of each fan, at its root
}

// LacksNormals reports whether any triangle's vertex has no normal, or a zero one.
func (p *Mesh) LacksNormals() bool {
	return p.Normals == nil || slices.ContainsFunc(p.Indices, func(v uint32) bool { return p.Normals[v] == math32.Vector3{} })
}

// FillNormals generates the normals that are missing, and splits vertices along hard edges.
func (p *Mesh) FillNormals(points []uint32, smoothingOf func(triangle uint32) Smoothing) {
	given := p.Normals
	p.Normals = nil
	s := normalBuilder{splitter: newSplitter[math32.Vector3](p)}
	corners, ends := cornersByPoint(p.Indices, points)
	start := uint32(0)
	for point, end := range ends {
		s.wedges = s.wedges[:0]
		for _, corner := range corners[start:end] {
			s.addWedge(vec.Widen(p.Positions[point]), corner, points, smoothingOf(corner/3))
		}
		start = end
		if given == nil && s.allSmooth() {
			s.assignOneNormal()
		} else {
			s.joinFans()
			s.assignNormals(given)
		}
	}
	p.Normals = s.finish()
}

// cornersByPoint returns the corners sorted by point, and where each point's end.
func cornersByPoint(indices, points []uint32) (corners, ends []uint32) {
	corners, ends = make([]uint32, len(indices)), make([]uint32, len(points))
	for _, vertex := range indices {
		ends[points[vertex]]++
	}
	total := uint32(0)
	for point, count := range ends {
		ends[point], total = total, total+count
	}
	for corner, vertex := range indices {
		corners[ends[points[vertex]]] = uint32(corner)
		ends[points[vertex]]++
	}
	return corners, ends
}

func (s *normalBuilder) addWedge(here vec.Vec, corner uint32, points []uint32, smoothing Smoothing) {
	next, previous := corner+1, corner-1
	switch corner % 3 {
	case 0:
		previous = corner + 2
	case 2:
		next = corner - 2
	}
	next, previous = s.original(next), s.original(previous)
	a, b := vec.Widen(s.mesh.Positions[next]).Sub(here), vec.Widen(s.mesh.Positions[previous]).Sub(here)
	s.wedges = append(s.wedges, wedge{})
	w := &s.wedges[len(s.wedges)-1] // filled in place: copying one takes as long as working it out
	w.corner, w.ends[0], w.ends[1], w.smoothing = corner, points[next], points[previous], smoothing
	normal := a.Cross(b)
	if area := normal.Length(); area > 0 {
		// Weight by area, so that a fillet does not bend the large flat face beside it, and by
		// angle, so that it does not matter how a quad was cut. The angle, in right angles, is
		// approximated in a way that keeps complements summing to 1.
		along := a.Dot(b)
		angle := area / (area + math.Abs(along))
		if along < 0 {
			angle = 2 - angle
		}
		w.normal, w.weight = normal.Scale(1/area), area*angle
	}
}

// joinFans groups the wedges that no hard edge parts.
func (s *normalBuilder) joinFans() {
	s.fans.reset(len(s.wedges))
	s.spokes = s.spokes[:0]
	for i := range s.wedges {
		for _, end := range s.wedges[i].ends {
			s.spokes = append(s.spokes, spoke{end, uint32(i)})
		}
	}
	slices.SortFunc(s.spokes, func(a, b spoke) int { return cmp.Compare(a.end, b.end) })
	for i, spoke := range s.spokes {
		const mostFaces = 4 // on one edge that are compared; more is not a surface
		for j := i - 1; j >= 0 && j > i-mostFaces && s.spokes[j].end == spoke.end; j-- {
			a, b := &s.wedges[spoke.wedge], &s.wedges[s.spokes[j].wedge]
			if a.smoothing == b.smoothing && a.normal.Dot(b.normal) >= a.smoothing.cosine() {
				s.fans.join(spoke.wedge, s.spokes[j].wedge)
			}
		}
	}
}

// allSmooth spots the common case without looking at edges: every wedge is within half the
// sharpest bend of the first, so within all of it of every other.
func (s *normalBuilder) allSmooth() bool {
	if len(s.wedges) == 0 {
		return true
	}
	first := &s.wedges[0]
	half := math.Sqrt((1 + first.smoothing.cosine()) / 2)
	for i := range s.wedges {
		if w := &s.wedges[i]; w.smoothing != first.smoothing || w.normal.Dot(first.normal) < half {
			return false
		}
	}
	return true
}

func (s *normalBuilder) assignOneNormal() {
	var sum vec.Vec
	for i := range s.wedges {
		sum = sum.Add(s.wedges[i].normal.Scale(s.wedges[i].weight))
	}
	normal := sum.Unit().Narrow()
	for i := range s.wedges {
		s.assign(int(s.wedges[i].corner), normal)
	}
}

func (s *normalBuilder) assignNormals(given []math32.Vector3) {
	s.sums = append(s.sums[:0], make([]vec.Vec, len(s.wedges))...)
	for i := range s.wedges {
		sum := &s.sums[s.fans.root(uint32(i))]
		*sum = sum.Add(s.wedges[i].normal.Scale(s.wedges[i].weight))
	}
	spare := vec.Vec{Y: 1} // for triangles without area, which are never seen
	for i, sum := range s.sums {
		if sum != (vec.Vec{}) {
			s.sums[i] = sum.Unit()
			spare = cmp.Or(s.sums[i], spare)
		}
	}
	for i := range s.wedges {
		w := &s.wedges[i]
		var normal math32.Vector3
		if given != nil {
			normal = given[s.original(w.corner)]
		}
		if normal == (math32.Vector3{}) {
			normal = cmp.Or(s.sums[s.fans.root(uint32(i))], w.normal, spare).Narrow()
		}
		s.assign(int(w.corner), normal)
	}
}
