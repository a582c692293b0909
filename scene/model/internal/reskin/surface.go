package reskin

import (
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/nearest"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// surface is the parts of a model or of a level as one mesh.
type surface struct {
	positions []math32.Vector3 // at rest
	indices   []uint32
	skin      rig.Skin

	tree    *nearest.Tree   // nil if no triangle has an area
	samples []nearest.Point // spread evenly by area
	area    float64
}

func (s *surface) add(p *Part) {
	for _, vertex := range p.Indices {
		s.indices = append(s.indices, uint32(len(s.positions))+vertex)
	}
	s.positions = append(s.positions, p.Positions...)
}

func (s *surface) corners(triangle int) []uint32 { return s.indices[3*triangle:][:3] }

func (s *surface) front(triangle int) vec.Vec {
	return mesh.AreaVector(s.positions, s.corners(triangle))
}

// index builds the tree and the samples from the triangles that have an area and that take accepts.
func (s *surface) index(take func(triangle int) bool) {
	const samples = 512
	var triangles []int
	for t := range len(s.indices) / 3 {
		if area := s.front(t).Length() / 2; take(t) && area > 0 {
			triangles, s.area = append(triangles, t), s.area+area
		}
	}
	if triangles == nil {
		return
	}
	s.tree = nearest.New(s.positions, s.indices, triangles)
	covered := 0.0
	for _, t := range triangles {
		for covered += s.front(t).Length() / 2; (float64(len(s.samples))+0.5)/samples < covered/s.area; {
			// The R2 sequence covers a square evenly, and folding that covers a triangle.
			_, u := math.Modf(0.5 + 0.7548776662*float64(len(s.samples)))
			_, v := math.Modf(0.5 + 0.5698402910*float64(len(s.samples)))
			if u+v > 1 {
				u, v = 1-u, 1-v
			}
			s.samples = append(s.samples, nearest.Point{Triangle: t, Shares: [3]float64{1 - u - v, u, v}})
		}
	}
}

// posed is a surface in one pose after another. It works out only the vertices that it is asked about.
type posed struct {
	*surface
	pose   *rig.Pose
	places []math32.Vector3
	known  []bool
	moved  *nearest.Tree
	fresh  bool // moved is in this pose
}

func (p *posed) setPose(pose *rig.Pose) {
	if p.places == nil {
		p.places, p.known = make([]math32.Vector3, len(p.positions)), make([]bool, len(p.positions))
	}
	p.pose, p.fresh = pose, false
	clear(p.known)
}

func (p *posed) vertex(i int) math32.Vector3 {
	if !p.known[i] {
		p.places[i], p.known[i] = p.pose.Position(&p.skin, i).Narrow(), true
	}
	return p.places[i]
}

func (p *posed) at(point nearest.Point) (sum vec.Vec) {
	for k, vertex := range p.corners(point.Triangle) {
		sum = sum.Add(vec.Widen(p.vertex(int(vertex))).Scale(point.Shares[k]))
	}
	return sum
}

// whole returns the tree of the surface in this pose.
func (p *posed) whole() *nearest.Tree {
	if !p.fresh {
		for i := range p.places {
			p.vertex(i)
		}
		if p.moved == nil {
			p.moved = p.tree.Clone()
		}
		p.moved.Move(p.places)
		p.fresh = true
	}
	return p.moved
}
