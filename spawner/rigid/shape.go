package rigid

import (
	"errors"
	"fmt"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// Shape is the solid form of a body. It never changes, so any number of bodies and worlds can share one.
type Shape struct {
	solid convex.Shape // of a mesh, the box round it
	mesh  *mesh
	ball  *convex.Shape // the sphere round solid

	scale      float32 // the length that tolerances follow: the edge of a cube, and the like for others
	invInertia vec.V   // for a mass of 1
	wobble     vec.V   // 1 - moment / middle moment: zero for a shape that spins true about any axis
	centred    bool    // its frame is the model's
}

func newShape(solid *convex.Shape) *Shape {
	// An impulse spins a true needle about its length faster than a step can follow.
	const slenderest = 0.01
	inertia := solid.Inertia.Max(vec.Splat(slenderest * solid.Inertia.Greatest()))
	middle := max(min(inertia.X, inertia.Y), min(max(inertia.X, inertia.Y), inertia.Z))
	return &Shape{
		solid:      *solid,
		ball:       convex.NewSphere(solid.Radius),
		scale:      solid.Radius * 2 / vec.Sqrt(3),
		invInertia: vec.Splat(1).Div(inertia),
		wobble:     vec.Splat(1).Sub(inertia.Div(vec.Splat(middle))),
		centred:    solid.Centre == vec.V{} && solid.Turn == vec.Quat{W: 1},
	}
}

// frame returns the pose of the shape's frame, given that of the model which it stands for.
func (s *Shape) frame(position math32.Vector3, rotation math32.Quaternion) (vec.V, vec.Quat) {
	turn := vec.Quat{W: 1}
	if rotation != (math32.Quaternion{}) {
		turn = vec.Quat(rotation).Unit()
	}
	return vec.V(position).Add(turn.Rotate(s.solid.Centre)), turn.Mul(s.solid.Turn)
}

// Box returns a box about the origin.
func Box(halfExtents math32.Vector3) (*Shape, error) {
	half := vec.V(halfExtents)
	if !within(half.Least(), minLength, maxLength) || half.Greatest() > maxLength {
		return nil, fmt.Errorf("rigid: box half extents are %v: give each from %g to %g m", half, minLength, maxLength)
	}
	return newShape(convex.NewBox(half)), nil
}

// Sphere returns a sphere about the origin.
func Sphere(radius float32) (*Shape, error) {
	if !within(radius, minLength, maxLength) {
		return nil, fmt.Errorf("rigid: sphere radius is %g: give %g to %g m", radius, minLength, maxLength)
	}
	return newShape(convex.NewSphere(radius)), nil
}

// Fit returns the shape for a model's vertices: a box or a sphere where they are one, and otherwise
// a simplified convex hull. It is within 3% of the model's size of their true hull. A flat or
// needle-thin model is given a thickness of 1% of its length.
//
// Time and memory grow in step with the number of points. Fit once and share the shape.
func Fit(points []math32.Vector3) (*Shape, error) {
	if len(points) == 0 {
		return nil, errors.New("rigid: no points to fit a shape to: pass the model's vertices")
	}
	cloud := make([]vec.V, len(points))
	lo, hi := vec.V(points[0]), vec.V(points[0])
	for i, p := range points {
		cloud[i] = vec.V(p)
		if !shorter(cloud[i], maxDistance) {
			return nil, fmt.Errorf("rigid: point %d is %v: give finite points within %g m of the origin", i, p, maxDistance)
		}
		lo, hi = lo.Min(cloud[i]), hi.Max(cloud[i])
	}
	if size := hi.Sub(lo).Greatest(); !within(size, 2*minLength, 2*maxLength) {
		return nil, fmt.Errorf("rigid: the points span %g m: scale the model to between %g and %g m", size, 2*minLength, 2*maxLength)
	}
	return newShape(convex.Fit(cloud)), nil
}

// String names the kind of shape: "box", "sphere", "hull of 24 vertices" or "mesh of 12 triangles".
func (s *Shape) String() string {
	if s.mesh != nil {
		return fmt.Sprintf("mesh of %d triangles", len(s.mesh.normals))
	}
	switch s.solid.Kind {
	case convex.Box:
		return "box"
	case convex.Sphere:
		return "sphere"
	}
	return fmt.Sprintf("hull of %d vertices", s.solid.Vertices())
}
