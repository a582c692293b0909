package convex

import (
	"math"
	"slices"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// maxVertices bounds a polytope, and so a hull, a face and the work of any one collision.
const maxVertices = 128

// polytope is a convex hull that grows one point at a time. It serves both to wrap a model and to
// explore the Minkowski difference of two shapes.
type polytope struct {
	verts     []vec.V
	triangles []triangle
	horizon   [][2]uint8
}

// triangle keeps its plane in float64: in float32 the normal of a sliver is noise, and one wrong
// answer about which side a point is on tears the surface.
type triangle struct {
	corners    [3]uint8
	x, y, z    float64 // unit normal
	offset     float64
	doubleArea float32
}

func newPolytope() polytope {
	return polytope{
		verts:     make([]vec.V, 0, maxVertices),
		triangles: make([]triangle, 0, 2*maxVertices),
		horizon:   make([][2]uint8, 0, 3*maxVertices),
	}
}

func (t *triangle) normal() vec.V { return vec.V{X: float32(t.x), Y: float32(t.y), Z: float32(t.z)} }

// height returns how far p lies above the triangle's plane.
func (t *triangle) height(p vec.V) float64 {
	return t.x*float64(p.X) + t.y*float64(p.Y) + t.z*float64(p.Z) - t.offset
}

// start makes p a tetrahedron inside the solid whose farthest point along a direction support gives.
func (p *polytope) start(dir vec.V, support func(dir vec.V) vec.V) {
	a, b := support(dir), support(dir.Neg())
	aside := func(dir vec.V) vec.V {
		ahead, behind := support(dir), support(dir.Neg())
		if ahead.Sub(a).Dot(dir) >= a.Sub(behind).Dot(dir) {
			return ahead
		}
		return behind
	}
	across, _ := b.Sub(a).Unit().Tangents()
	c := aside(across)
	up := b.Sub(a).Cross(c.Sub(a)).Unit()
	d := aside(up)
	if d.Sub(a).Dot(up) > 0 {
		b, c = c, b
	}
	p.verts, p.triangles = append(p.verts[:0], a, b, c, d), p.triangles[:0]
	p.join(0, 1, 2)
	p.join(1, 0, 3)
	p.join(2, 1, 3)
	p.join(0, 2, 3)
}

// add grows p to hold a point outside it: the triangles that face the point give way to a fan from
// their rim.
func (p *polytope) add(point vec.V) {
	coplanar := 1e-10 * float64(point.Sub(p.verts[0]).Len())
	p.horizon = p.horizon[:0]
	for i := len(p.triangles) - 1; i >= 0; i-- {
		if t := &p.triangles[i]; t.height(point) > coplanar {
			c := t.corners
			p.expose(c[0], c[1])
			p.expose(c[1], c[2])
			p.expose(c[2], c[0])
			p.triangles = cut(p.triangles, i)
		}
	}
	p.verts = append(p.verts, point)
	for _, edge := range p.horizon {
		p.join(edge[0], edge[1], uint8(len(p.verts)-1))
	}
}

// expose notes an edge of a removed triangle. One that two of them share is not on the rim.
func (p *polytope) expose(from, to uint8) {
	if i := slices.Index(p.horizon, [2]uint8{to, from}); i >= 0 {
		p.horizon = cut(p.horizon, i)
	} else {
		p.horizon = append(p.horizon, [2]uint8{from, to})
	}
}

func (p *polytope) join(i, j, k uint8) {
	a, b, c := p.verts[i], p.verts[j], p.verts[k]
	ax, ay, az := float64(a.X), float64(a.Y), float64(a.Z)
	ux, uy, uz := float64(b.X)-ax, float64(b.Y)-ay, float64(b.Z)-az
	vx, vy, vz := float64(c.X)-ax, float64(c.Y)-ay, float64(c.Z)-az
	x, y, z := uy*vz-uz*vy, uz*vx-ux*vz, ux*vy-uy*vx
	length := math.Sqrt(x*x + y*y + z*z)
	t := triangle{corners: [3]uint8{i, j, k}, offset: math.Inf(1)} // without area, it is never chosen
	if length > 0 {
		s := 1 / length
		t.x, t.y, t.z, t.doubleArea = x*s, y*s, z*s, float32(length)
		t.offset = t.x*ax + t.y*ay + t.z*az
	}
	p.triangles = append(p.triangles, t)
}

// height returns how far a point lies above the triangle that it is highest over, or 0 if it is inside.
func (p *polytope) height(point vec.V) (height float64) {
	for i := range p.triangles {
		if h := p.triangles[i].height(point); h > height {
			height = h
		}
	}
	return height
}

// nearest returns the triangle whose plane has the least signed distance from the origin.
func (p *polytope) nearest() *triangle {
	best := &p.triangles[0]
	for i := range p.triangles {
		if t := &p.triangles[i]; t.offset < best.offset {
			best = t
		}
	}
	return best
}

// cut removes element i and puts the last in its place.
func cut[T any](s []T, i int) []T {
	s[i] = s[len(s)-1]
	return s[:len(s)-1]
}
