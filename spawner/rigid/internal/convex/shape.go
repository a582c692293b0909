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
	Triangle // has two sides and no inside
	Ground   // everything below y = 0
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

	half      vec.V // of a box
	verts     []vec.V
	faces     []face
	adjacency *adjacency // of a hull
}

// Plane is the points x with Normal·x = Offset.
type Plane struct {
	Normal vec.V
	Offset float32
}

// Height returns how far p lies above the plane.
func (f *Plane) Height(p vec.V) float32 { return f.Normal.Dot(p) - f.Offset }

// face is a convex polygon.
type face struct {
	Plane
	loop []uint8 // indices of vertices, anticlockwise from outside
}

// NewBox returns the box with the given half extents.
func NewBox(half vec.V) *Shape {
	s := &Shape{Kind: Box, Turn: vec.Quat{W: 1}, verts: make([]vec.V, 8)}
	// Bit k of a vertex's index says on which side of axis k it is. Face 2k looks along axis k,
	// and face 2k+1 against it.
	for k := range 3 {
		out, u, v := uint8(1)<<k, uint8(1)<<((k+1)%3), uint8(1)<<((k+2)%3)
		s.faces = append(s.faces,
			face{Plane{Normal: vec.Axis(k)}, []uint8{out, out | u, out | u | v, out | v}},
			face{Plane{Normal: vec.Axis(k).Neg()}, []uint8{0, v, u | v, u}})
	}
	s.SetBox(half)
	return s
}

// SetBox changes the half extents of a box that no body has.
func (s *Shape) SetBox(half vec.V) {
	sq := half.Mul(half)
	s.Radius, s.Depth, s.half = half.Len(), half.Least(), half
	s.Inertia = vec.V{X: sq.Y + sq.Z, Y: sq.X + sq.Z, Z: sq.X + sq.Y}.Scale(1.0 / 3)
	for i := range s.verts {
		side := vec.V{X: float32(i & 1), Y: float32(i >> 1 & 1), Z: float32(i >> 2)}
		s.verts[i] = side.Scale(2).Sub(vec.Splat(1)).Mul(half)
	}
	for k, offset := range half.Array() {
		s.faces[2*k].Offset, s.faces[2*k+1].Offset = offset, offset
	}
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
	extent := func(row vec.V) (lo, hi float32) { return s.farthest(row.Neg()).Dot(row), s.farthest(row).Dot(row) }
	lo.X, hi.X = extent(vec.V{X: rot[0].X, Y: rot[1].X, Z: rot[2].X})
	lo.Y, hi.Y = extent(vec.V{X: rot[0].Y, Y: rot[1].Y, Z: rot[2].Y})
	lo.Z, hi.Z = extent(vec.V{X: rot[0].Z, Y: rot[1].Z, Z: rot[2].Z})
	return lo, hi
}
