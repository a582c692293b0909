package scene

import (
	"math"

	"github.com/g3n/engine/math32"
)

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

// keep copies to dst the objects whose bounding spheres can be inside, and returns their number.
// radius is that of an unscaled one. dst may be src.
//
// Whether an object is in view is as good as random, so the loop works on sign bits: a branch that
// the processor guesses wrong costs more than all the arithmetic.
func (f *frustum) keep(dst, src []Entity, radius float32) (kept int) {
	const sign = 1 << 31
	bits := math.Float32bits
	for i := range src {
		e := &src[i]
		scale := max(bits(e.Scale.X)&^sign, bits(e.Scale.Y)&^sign, bits(e.Scale.Z)&^sign) // as the floats compare
		x, y, z, r := e.Position.X, e.Position.Y, e.Position.Z, radius*math.Float32frombits(scale)
		depth := func(p *math32.Vector4) uint32 { return bits((p.X*x + p.Y*y) + (p.Z*z + p.W) + r) }
		outside := (scale - 1) | depth(&f[0]) | depth(&f[1]) | depth(&f[2]) | depth(&f[3]) | depth(&f[4]) | depth(&f[5])
		dst[kept] = *e
		kept += int(^outside / sign)
	}
	return kept
}
