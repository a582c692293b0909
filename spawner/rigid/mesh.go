package rigid

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// mesh is the triangles of a shape, about the centre of their bounds.
type mesh struct {
	*geom.Mesh
	normals []vec.V  // by triangle
	bounds  []bounds // likewise
}

// Mesh returns the shape of a level: triangles, three indices each, for a static or kinematic body.
// It keeps neither slice.
//
// Both sides of a triangle are solid, and nothing is asked of how they are wound or joined. A body
// slides over any seam, crack or step under 1% of its own size as if it were welded.
func Mesh(positions []math32.Vector3, indices []uint32) (*Shape, error) {
	switch n := len(indices); {
	case n == 0 || n%3 != 0:
		return nil, fmt.Errorf("rigid: the mesh has %d indices: give three for each triangle", n)
	case n/3 > maxTriangles:
		return nil, fmt.Errorf("rigid: the mesh has %d triangles: give at most %d", n/3, maxTriangles)
	}
	box := geom.Empty()
	for i, k := range indices {
		if int64(k) >= int64(len(positions)) {
			return nil, fmt.Errorf("rigid: index %d is %d, but the mesh has %d positions", i, k, len(positions))
		}
		if !shorter(vec.V(positions[k]), maxDistance) {
			return nil, fmt.Errorf("rigid: position %d is %v: give finite points within %g m of the origin", k, positions[k], maxDistance)
		}
		box = box.Union(geom.Point(positions[k]))
	}
	centre := vec.V(box.Min).Add(vec.V(box.Max)).Scale(0.5)
	centred := make([]math32.Vector3, len(positions))
	for i, p := range positions {
		centred[i] = math32.Vector3(vec.V(p).Sub(centre))
	}
	m, kept := &mesh{normals: make([]vec.V, 0, len(indices)/3), bounds: make([]bounds, 0, len(indices)/3)}, make([]uint32, 0, len(indices))
	for t := range slices.Chunk(indices, 3) {
		a, b, c := vec.V(centred[t[0]]), vec.V(centred[t[1]]), vec.V(centred[t[2]])
		if normal, ok := normalOf(a, b, c); ok {
			m.normals, m.bounds = append(m.normals, normal), append(m.bounds, bounds{a.Min(b).Min(c), a.Max(b).Max(c)})
			kept = append(kept, t...)
		}
	}
	if len(kept) == 0 {
		return nil, errors.New("rigid: no triangle of the mesh has any area")
	}
	m.Mesh = geom.NewMesh(centred, kept)

	solid := convex.NewBox(vec.V(box.Max).Sub(centre).Max(vec.Splat(minLength)))
	solid.Centre = centre
	s := newShape(solid)
	s.mesh = m
	return s, nil
}

// normalOf works in float64, as a sliver needs. A triangle whose width is lost in rounding has no normal.
func normalOf(a, b, c vec.V) (normal vec.V, ok bool) {
	ux, uy, uz := float64(b.X)-float64(a.X), float64(b.Y)-float64(a.Y), float64(b.Z)-float64(a.Z)
	vx, vy, vz := float64(c.X)-float64(a.X), float64(c.Y)-float64(a.Y), float64(c.Z)-float64(a.Z)
	x, y, z := uy*vz-uz*vy, uz*vx-ux*vz, ux*vy-uy*vx
	area := math.Sqrt(x*x + y*y + z*z)
	return vec.V{X: float32(x / area), Y: float32(y / area), Z: float32(z / area)}, area > 1e-7*(ux*ux+uy*uy+uz*uz+vx*vx+vy*vy+vz*vz)
}

// pieces walks through the convex parts of shapes, for one goroutine.
type pieces struct {
	triangle *convex.Shape
	found    []int32
}

func newPieces() pieces { return pieces{convex.NewTriangle(), make([]int32, 0, 4096)} }

// of yields a solid itself, and those triangles of a mesh that may reach into a box in its frame.
func (p *pieces) of(s *Shape, within bounds) iter.Seq[*convex.Shape] { return p.among(s, nil, within) }

// among is quicker than of, given a short list that has all such triangles. Nil is no list.
func (p *pieces) among(s *Shape, known []*surveyed, within bounds) iter.Seq[*convex.Shape] {
	const short = 128
	return func(yield func(*convex.Shape) bool) {
		if s.mesh == nil {
			yield(&s.solid)
			return
		}
		if p.found = p.found[:0]; known == nil || len(known) > short {
			p.found = s.mesh.AppendOverlapping(p.found, within.box())
		} else {
			for _, t := range known {
				if within.overlaps(&s.mesh.bounds[t.triangle]) {
					p.found = append(p.found, t.triangle)
				}
			}
		}
		for _, i := range p.found {
			if !yield(p.load(s.mesh, i)) {
				return
			}
		}
	}
}

// load returns a triangle as a shape, which lasts until the next call.
func (p *pieces) load(m *mesh, triangle int32) *convex.Shape {
	a, b, c := m.Triangle(triangle)
	p.triangle.SetTriangle(vec.V(*a), vec.V(*b), vec.V(*c), m.normals[triangle])
	return p.triangle
}

// raycast returns where the ray from + t·along first meets the shape, for t up to limit, and the
// normal on that side. All are in the shape's frame.
func (s *Shape) raycast(from, along vec.V, limit float32) (t float32, normal vec.V, ok bool) {
	if s.mesh == nil {
		return s.solid.Raycast(from, along, limit)
	}
	ray := geom.NewRay(math32.Vector3(from), math32.Vector3(along))
	i, t, ok := s.mesh.Raycast(&ray, limit)
	normal = s.mesh.normals[i]
	return t, normal.Scale(-vec.Sign(normal.Dot(along))), ok
}
