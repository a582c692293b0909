package geom

import (
	"math"

	"github.com/g3n/engine/math32"
)

// Ray is a ray that is prepared for many tests. Distances along it count in lengths of its direction,
// which need not be 1, so they stay the same when a ray is carried into a scaled space.
type Ray struct {
	origin, inverse math32.Vector3
	valid           bool

	// The triangle test looks along axis z, and shears the other two so that the ray is that axis.
	x, y, z int
	from    [3]float64
	shear   [3]float64
}

// NewRay prepares a ray. One that has no direction, or that is not finite, hits nothing.
func NewRay(origin, direction math32.Vector3) Ray {
	r := Ray{
		origin:  origin,
		inverse: math32.Vector3{X: 1 / direction.X, Y: 1 / direction.Y, Z: 1 / direction.Z},
		from:    wide(&origin),
	}
	d := wide(&direction)
	for axis := range d {
		if math.Abs(d[axis]) > math.Abs(d[r.z]) {
			r.z = axis
		}
	}
	r.x, r.y = (r.z+1)%3, (r.z+2)%3
	r.shear = [3]float64{d[r.x] / d[r.z], d[r.y] / d[r.z], 1 / d[r.z]}
	sum := d[0] + d[1] + d[2] + r.from[0] + r.from[1] + r.from[2]
	r.valid = d[r.z] != 0 && !math.IsNaN(sum) && !math.IsInf(sum, 0)
	return r
}

func wide(v *math32.Vector3) [3]float64 { return [3]float64{float64(v.X), float64(v.Y), float64(v.Z)} }

// Box returns the distance at which r enters b, or 0 if it starts inside, and whether that is within limit.
// Rounding errs towards a hit, so a tree never hides a triangle that Triangle would find.
func (r *Ray) Box(b *Box, limit float32) (float32, bool) {
	// Each end of the interval is rounded three times.
	const slack = 1 + 1.0/(1<<20)
	enter, leave := clip(0, limit, b.Min.X-r.origin.X, b.Max.X-r.origin.X, r.inverse.X)
	enter, leave = clip(enter, leave, b.Min.Y-r.origin.Y, b.Max.Y-r.origin.Y, r.inverse.Y)
	enter, leave = clip(enter, leave, b.Min.Z-r.origin.Z, b.Max.Z-r.origin.Z, r.inverse.Z)
	return enter, enter <= leave*slack && enter <= math.MaxFloat32 && r.valid
}

// clip narrows an interval to one slab. A ray that runs in a face gives 0·∞, a NaN, which both comparisons pass over.
func clip(enter, leave, low, high, inverse float32) (float32, float32) {
	if inverse < 0 {
		low, high = high, low
	}
	if t := low * inverse; t > enter {
		enter = t
	}
	if t := high * inverse; t < leave {
		leave = t
	}
	return enter, leave
}

// Triangle returns the distance at which r meets either side of a triangle, and whether it does so within limit.
// It is watertight, by the method of Woop, Benthin and Wald: no ray passes between triangles that share an edge.
func (r *Ray) Triangle(a, b, c *math32.Vector3, limit float32) (float32, bool) {
	ax, ay, az := r.project(a)
	bx, by, bz := r.project(b)
	cx, cy, cz := r.project(c)
	// The conversions forbid a fused multiply-add, with which an edge's two triangles would disagree.
	u := float64(cx*by) - float64(cy*bx)
	v := float64(ax*cy) - float64(ay*cx)
	w := float64(bx*ay) - float64(by*ax)
	if (u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0) {
		return 0, false
	}
	// A triangle that is seen edge on gives 0/0, and fails the comparisons.
	t := float32((u*az + v*bz + w*cz) / (u + v + w) * r.shear[2])
	return t, t >= 0 && t <= limit && r.valid
}

func (r *Ray) project(v *math32.Vector3) (x, y, z float64) {
	p := [3]float64{float64(v.X) - r.from[0], float64(v.Y) - r.from[1], float64(v.Z) - r.from[2]}
	z = p[r.z]
	return p[r.x] - float64(r.shear[0]*z), p[r.y] - float64(r.shear[1]*z), z
}
