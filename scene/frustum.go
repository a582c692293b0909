package scene

import "github.com/g3n/engine/math32"

// A frustum is six planes that face inwards, each a unit normal and an offset.
// g3n's own allocates whenever it is made.
type frustum [6]math32.Vector4

// set takes the planes from the rows of a matrix that maps to clip space (Gribb and Hartmann).
func (f *frustum) set(m *math32.Matrix4) {
	for k := range f {
		row, sign := k/2, float32(1-k%2*2)
		p := math32.Vector4{X: m[3] + sign*m[row], Y: m[7] + sign*m[4+row], Z: m[11] + sign*m[8+row], W: m[15] + sign*m[12+row]}
		f[k] = *p.MultiplyScalar(1 / math32.Sqrt(p.X*p.X+p.Y*p.Y+p.Z*p.Z))
	}
}

// touches reports whether any of a sphere can be inside.
func (f *frustum) touches(centre *math32.Vector3, radius float32) bool {
	for k := range f {
		if p := &f[k]; p.X*centre.X+p.Y*centre.Y+p.Z*centre.Z+p.W < -radius {
			return false
		}
	}
	return true
}
