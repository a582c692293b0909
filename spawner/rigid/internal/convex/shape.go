// Package convex holds the shapes of rigid bodies and finds where two of them touch.
//
// A shape lives in its own frame: the origin is its centre of mass, and the axes are its principal
// axes of inertia.
package convex

import "github.com/respawn/respawn/spawner/rigid/internal/vec"

// Kind says what a shape is.
type Kind uint8

// The kinds of shape.
const (
	Box Kind = iota
	Sphere
	Hull
	Ground // everything below y = 0
)

// Shape is a convex solid of even density. It does not change once built.
type Shape struct {
	Kind    Kind
	Radius  float32 // of the least sphere about the origin that holds it
	Depth   float32 // from the origin to the nearest point of the surface
	Inertia vec.V   // principal moments for a mass of 1

	// Where the shape's frame lies in the frame of the model that it stands for.
	Centre vec.V
	Turn   vec.Quat

	half  vec.V // of a box
	verts []vec.V
	faces []face
}

// face is a convex polygon in the plane normal·x = offset.
type face struct {
	normal vec.V
	offset float32
	loop   []uint8 // indices of vertices, anticlockwise from outside
}

// height returns how far p lies above the face's plane.
func (f *face) height(p vec.V) float32 { return f.normal.Dot(p) - f.offset }

// NewBox returns the box with the given half extents.
func NewBox(half vec.V) *Shape {
	sq := half.Mul(half)
	s := &Shape{
		Kind: Box, Radius: half.Len(), Depth: half.Least(), Turn: vec.Quat{W: 1}, half: half,
		Inertia: vec.V{X: sq.Y + sq.Z, Y: sq.X + sq.Z, Z: sq.X + sq.Y}.Scale(1.0 / 3),
	}
	// Bit k of a vertex's index says on which side of axis k it is. Face 2k looks along axis k,
	// and face 2k+1 against it.
	for i := range 8 {
		side := vec.V{X: float32(i & 1), Y: float32(i >> 1 & 1), Z: float32(i >> 2)}
		s.verts = append(s.verts, side.Scale(2).Sub(vec.Splat(1)).Mul(half))
	}
	for k, offset := range half.Array() {
		out, u, v := uint8(1)<<k, uint8(1)<<((k+1)%3), uint8(1)<<((k+2)%3)
		s.faces = append(s.faces,
			face{vec.Axis(k), offset, []uint8{out, out | u, out | u | v, out | v}},
			face{vec.Axis(k).Neg(), offset, []uint8{0, v, u | v, u}})
	}
	return s
}

// NewSphere returns the sphere with the given radius.
func NewSphere(radius float32) *Shape {
	return &Shape{
		Kind: Sphere, Radius: radius, Depth: radius, Turn: vec.Quat{W: 1},
		Inertia: vec.Splat(0.4 * radius * radius),
	}
}

// Vertices returns the number of corners, which is 0 for a sphere.
func (s *Shape) Vertices() int { return len(s.verts) }

// Bounds returns the corners of the axis-aligned box around the shape, rotated about its origin.
func (s *Shape) Bounds(rot *vec.Mat) (lo, hi vec.V) {
	switch s.Kind {
	case Box:
		hi = rot[0].Abs().Scale(s.half.X).AddScaled(rot[1].Abs(), s.half.Y).AddScaled(rot[2].Abs(), s.half.Z)
		return hi.Neg(), hi
	case Sphere:
		return vec.Splat(-s.Radius), vec.Splat(s.Radius)
	}
	for _, v := range s.verts {
		p := rot.Mul(v)
		lo, hi = lo.Min(p), hi.Max(p)
	}
	return lo, hi
}

// farthest returns the point that lies farthest along dir.
func farthest(points []vec.V, dir vec.V) vec.V {
	best, height := 0, points[0].Dot(dir)
	for i, p := range points {
		if h := p.Dot(dir); h > height {
			best, height = i, h
		}
	}
	return points[best]
}

// Entry returns the face through which a straight path enters the shape, and how far the path's end
// lies behind that face. The depth is 0 if the path starts inside or misses, and for a sphere.
func (s *Shape) Entry(from, to vec.V) (normal vec.V, depth float32) {
	enter, leave := float32(0), float32(1)
	for _, f := range s.faces {
		before, after := f.height(from), f.height(to)
		switch when := before / (before - after); {
		case before > 0 && after > 0:
			return normal, 0
		case before > 0 && when > enter:
			enter, normal, depth = when, f.normal, -after
		case after > 0:
			leave = min(leave, when)
		}
	}
	if enter > leave {
		return normal, 0
	}
	return normal, depth
}
