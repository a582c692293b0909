package draco

import (
	"math"
	"math/bits"
)

// octahedron maps unit vectors to a square grid, which runs from 0 to twice its radius. The vectors
// with x ≥ 0 fill the diamond in the middle, and the others are folded out into the corners.
type octahedron struct{ radius int32 }

func (d *decoder) newOctahedron(bits int) octahedron {
	if bits < 2 || bits > 30 {
		d.fail("normals are quantised to %d bits", bits)
		return octahedron{1}
	}
	return octahedron{1<<(bits-1) - 1}
}

func abs[T int32 | int64 | float32](x T) T { return max(x, -x) }

func (o octahedron) unitVector(s, t int32) [3]float32 {
	step := 1 / float32(o.radius)
	y, z := float32(float32(s)*step)-1, float32(float32(t)*step)-1
	x := 1 - abs(y) - abs(z)
	if x < 0 {
		fold := func(v float32) float32 {
			if v < 0 {
				return v - x
			}
			return v + x
		}
		y, z = fold(y), fold(z)
	}
	scale := 1 / float32(math.Sqrt(float64(float32(x*x)+float32(y*y)+float32(z*z)))) // conversions keep products from being fused
	return [3]float32{x * scale, y * scale, z * scale}
}

// project returns the grid point for a direction, or for its reverse.
func (o octahedron) project(v vector, reversed bool) (s, t int32) {
	x, y, z := o.radius, int32(0), int32(0)
	if sum := abs(v.x) + abs(v.y) + abs(v.z); sum != 0 {
		x, y = int32(v.x*int64(o.radius)/sum), int32(v.y*int64(o.radius)/sum)
		if z = o.radius - abs(x) - abs(y); v.z < 0 {
			z = -z
		}
	}
	if reversed {
		x, y, z = -x, -y, -z
	}
	if x >= 0 {
		return y + o.radius, z + o.radius
	}
	side := 2 * o.radius
	if s = abs(z); y >= 0 {
		s = side - s
	}
	if t = abs(y); z >= 0 {
		t = side - t
	}
	// The border of the grid holds each direction more than once, and one place is the agreed one.
	switch {
	case s == 0 && (t == 0 || t == side), s == side && t == 0:
		return side, side
	case s == 0 && t > o.radius, s == side && t < o.radius:
		return s, side - t
	case t == side && s < o.radius, t == 0 && s > o.radius:
		return side - s, t
	}
	return s, t
}

// invert swaps the diamond with the corners, for a point that is measured from the centre.
func (o octahedron) invert(s, t int32) (int32, int32) {
	switch r := o.radius; {
	case s >= 0 && t >= 0:
		return r - t, r - s
	case s <= 0 && t <= 0:
		return -r - t, -r - s
	case s > 0:
		return t + r, s - r
	default:
		return t - r, s + r
	}
}

// turn rotates a point clockwise by right angles.
func turn(s, t int32, quarters int) (int32, int32) {
	for range quarters % 4 {
		s, t = t, -s
	}
	return s, t
}

// correct replaces a correction with the point that it makes of the prediction (s, t). It is measured
// after the prediction has been brought into the diamond's lower left quarter.
func (o octahedron) correct(value []int32, s, t int32) {
	s, t = s-o.radius, t-o.radius
	outside := abs(s)+abs(t) > o.radius
	if outside {
		s, t = o.invert(s, t)
	}
	quarters := 0
	switch {
	case s >= 0 && t < 0:
		quarters = 1
	case s > 0:
		quarters = 2
	case t > 0:
		quarters = 3
	}
	s, t = turn(s, t, quarters)
	s, t = turn(o.wrap(s+value[0]), o.wrap(t+value[1]), 4-quarters)
	if outside {
		s, t = o.invert(s, t)
	}
	value[0], value[1] = s+o.radius, t+o.radius
}

func (o octahedron) wrap(x int32) int32 {
	if x > o.radius {
		return x - (2*o.radius + 1)
	} else if x < -o.radius {
		return x + (2*o.radius + 1)
	}
	return x
}

// undoNormalPrediction predicts a normal from the triangles round its vertex, or else from the one before.
func (d *decoder) undoNormalPrediction(c *column, scheme int8) {
	o := d.newOctahedron(bits.Len32(d.uint(4)))
	d.uint(4) // the radius, which follows from that
	if scheme != schemeNormals || c.table == nil {
		predict := c.difference()
		for value := range int32(c.count) {
			before := predict(value)
			o.correct(c.value(value), before[0], before[1])
		}
		return
	}
	reversed := d.readFlags()
	if d.positions == nil {
		d.fail("normals are predicted from positions that are not quantised")
	}
	if d.err != nil {
		return
	}
	var fan []int32
	for value, corner := range c.corners {
		fan = c.table.appendFan(fan[:0], corner)
		s, t := o.project(d.fanNormal(fan), reversed.next())
		o.correct(c.value(int32(value)), s, t)
	}
}

// fanNormal returns the sum of the triangles' normals, weighted by area and scaled to fit 32 bits.
func (d *decoder) fanNormal(fan []int32) (sum vector) {
	const largest = 1 << 29
	centre := d.positionAt(fan[0])
	for _, corner := range fan {
		a, b := d.positionAt(next(corner)).sub(centre), d.positionAt(previous(corner)).sub(centre)
		sum = vector{sum.x + a.y*b.z - a.z*b.y, sum.y + a.z*b.x - a.x*b.z, sum.z + a.x*b.y - a.y*b.x}
	}
	if size := abs(sum.x) + abs(sum.y) + abs(sum.z); size > largest {
		return sum.scale(1, size/largest)
	}
	return sum
}
