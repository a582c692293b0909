package geom

import (
	"math"

	"github.com/g3n/engine/math32"
)

// Vector is a vector in double precision, in which no product of a few float32 values overflows.
type Vector struct{ X, Y, Z float64 }

// Wide returns v in double precision.
func Wide(v math32.Vector3) Vector { return Vector{float64(v.X), float64(v.Y), float64(v.Z)} }

// Narrow returns v in single precision.
func (v Vector) Narrow() math32.Vector3 {
	return math32.Vector3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

// Minus returns v - w.
func (v Vector) Minus(w Vector) Vector { return Vector{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scaled returns k times v.
func (v Vector) Scaled(k float64) Vector { return Vector{v.X * k, v.Y * k, v.Z * k} }

// Dot returns the dot product.
func (v Vector) Dot(w Vector) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Cross returns the cross product.
func (v Vector) Cross(w Vector) Vector {
	return Vector{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X}
}

// Unit returns v at length 1.
func (v Vector) Unit() Vector { return v.Scaled(1 / math.Sqrt(v.Dot(v))) }

// Linear is a transform without its translation, as the images of the three axes.
type Linear [3]Vector

// LinearOf returns the linear part of m.
func LinearOf(m *math32.Matrix4) (l Linear) {
	for i := range l {
		l[i] = Vector{float64(m[4*i]), float64(m[4*i+1]), float64(m[4*i+2])}
	}
	return l
}

// Apply returns the image of v.
func (l Linear) Apply(v Vector) Vector {
	return l[0].Scaled(v.X).Minus(l[1].Scaled(-v.Y)).Minus(l[2].Scaled(-v.Z))
}

// After returns the transform that applies first, and then l.
func (l Linear) After(first Linear) Linear {
	return Linear{l.Apply(first[0]), l.Apply(first[1]), l.Apply(first[2])}
}

// Solve returns the vector whose image is v. It is not finite if l has no inverse.
func (l Linear) Solve(v Vector) Vector {
	x, y, z := l[1].Cross(l[2]), l[2].Cross(l[0]), l[0].Cross(l[1])
	return Vector{x.Dot(v), y.Dot(v), z.Dot(v)}.Scaled(1 / x.Dot(l[0]))
}

// Thickened gives a transform that flattens one axis an inverse, by leaving a millionth of the other two.
func (l Linear) Thickened() Linear {
	for i := range l {
		if l[i] == (Vector{}) {
			n := l[(i+1)%3].Cross(l[(i+2)%3])
			l[i] = n.Scaled(1e-6 / math.Sqrt(math.Sqrt(n.Dot(n))))
		}
	}
	return l
}
