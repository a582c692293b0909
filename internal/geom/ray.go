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
// b has no NaN. Rounding errs towards a hit, so a tree never hides a triangle that Triangle would find.
func (r *Ray) Box(b *Box, limit float32) (float32, bool) {
	// Each end of the interval is rounded three times.
	const slack = 1 + 1.0/(1<<20)
	x0, x1 := slab(b.Min.X-r.origin.X, b.Max.X-r.origin.X, r.inverse.X)
	y0, y1 := slab(b.Min.Y-r.origin.Y, b.Max.Y-r.origin.Y, r.inverse.Y)
	z0, z1 := slab(b.Min.Z-r.origin.Z, b.Max.Z-r.origin.Z, r.inverse.Z)
	enter := math.Float32frombits(uint32(max(0, x0, y0, z0)))
	leave := math.Float32frombits(uint32(min(int32(math.Float32bits(limit)), x1, y1, z1)))
	return enter, enter <= leave*slack && enter <= math.MaxFloat32 && r.valid
}

// slab returns where a ray enters and leaves one. They are given as bits, which are in the order of the distances
// that are not negative, and which the processor compares without a branch.
func slab(low, high, inverse float32) (enter, leave int32) {
	const margin = 1e-30 // or a ray that runs in a face would give 0·∞
	if low, high = low-margin, high+margin; inverse < 0 {
		low, high = high, low
	}
	return int32(math.Float32bits(low * inverse)), int32(math.Float32bits(high * inverse))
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
