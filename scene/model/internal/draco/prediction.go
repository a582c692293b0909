package draco

import (
	"math"
	"math/bits"
)

// The prediction schemes. Draco's encoders have not written 2 and 3 since before version 2.2.
const (
	schemeDifference     = 0
	schemeParallelogram  = 1
	schemeParallelograms = 4
	schemeTexCoords      = 5
	schemeNormals        = 6
)

// predictor returns the prediction of a value, from those before it. What it returns is valid until the next call.
type predictor func(value int32) []int32

// undoPrediction reads what a scheme needs, and turns a column's corrections into its values.
func (d *decoder) undoPrediction(c *column, scheme int8, transform uint8) {
	const wrapped, octahedral = 1, 3
	isNormal := c.storage == storedNormals
	switch {
	case isNormal && transform != octahedral, !isNormal && transform != wrapped:
		d.fail("the prediction transform %d is obsolete or misplaced", transform)
	case isNormal:
		d.undoNormalPrediction(c, scheme)
	default:
		d.undoWrappedPrediction(c, d.readPredictor(c, scheme))
	}
}

func (d *decoder) readPredictor(c *column, scheme int8) predictor {
	switch {
	case scheme == schemeDifference, c.table == nil: // the others need to know the neighbours
		return c.difference()
	case scheme == schemeParallelogram:
		return c.parallelogram()
	case scheme == schemeParallelograms:
		return d.readParallelograms(c)
	case scheme == schemeTexCoords && c.width == 2 && d.positions != nil:
		return d.readTexCoords(c)
	}
	d.fail("the prediction scheme %d is obsolete or misplaced", scheme)
	return nil
}

// undoWrappedPrediction adds corrections that wrap round within the range of the values.
func (d *decoder) undoWrappedPrediction(c *column, predict predictor) {
	low, high := d.int32(), d.int32()
	if low > high {
		d.fail("a range of values is empty")
	}
	if d.err != nil {
		return
	}
	span := high - low + 1
	for value := range int32(c.count) {
		integers := c.value(value)
		for i, predicted := range predict(value)[:len(integers)] {
			v := min(max(predicted, low), high) + integers[i]
			if v > high {
				v -= span
			} else if v < low {
				v += span
			}
			integers[i] = v
		}
	}
}

// difference predicts that a value is the one before.
func (c *column) difference() predictor {
	zero := make([]int32, c.width)
	return func(value int32) []int32 {
		if value == 0 {
			return zero
		}
		return c.value(value - 1)
	}
}

// across returns the values of the triangle that faces a corner, if all come before value.
func (c *column) across(corner, value int32) (triangle [3]int32, known bool) {
	far := c.table.opposite[corner]
	if far == none {
		return triangle, false
	}
	triangle = [3]int32{c.valueAt(far), c.valueAt(next(far)), c.valueAt(previous(far))}
	return triangle, max(triangle[0], triangle[1], triangle[2]) < value
}

// addMirrored adds to sum the point that makes a parallelogram of a triangle, opposite its first corner.
func (c *column) addMirrored(sum []int32, triangle [3]int32) {
	far, a, b := c.value(triangle[0]), c.value(triangle[1]), c.value(triangle[2])
	for i := range sum {
		sum[i] += a[i] + b[i] - far[i]
	}
}

// parallelogram predicts from the triangle that the walk came from.
func (c *column) parallelogram() predictor {
	fallback, sum := c.difference(), make([]int32, c.width)
	return func(value int32) []int32 {
		triangle, known := c.across(c.corners[value], value)
		if !known {
			return fallback(value)
		}
		clear(sum)
		c.addMirrored(sum, triangle)
		return sum
	}
}

// readParallelograms predicts the mean of up to four parallelograms round a vertex. Flags mark those
// that lie across a crease, and come in a list for each number of parallelograms.
func (d *decoder) readParallelograms(c *column) predictor {
	const most = 4
	var creases [most]flags
	for i := range creases {
		if d.varint() > 0 {
			creases[i] = d.readFlags()
		}
	}
	fallback, sum := c.difference(), make([]int32, c.width)
	var fan []int32
	return func(value int32) []int32 {
		var triangles [most][3]int32
		found, used := 0, int32(0)
		fan = c.table.appendFan(fan[:0], c.corners[value])
		for _, corner := range fan {
			if triangle, known := c.across(corner, value); known {
				triangles[found] = triangle
				if found++; found == most {
					break
				}
			}
		}
		clear(sum)
		for _, triangle := range triangles[:found] {
			if !creases[found-1].next() {
				c.addMirrored(sum, triangle)
				used++
			}
		}
		if used == 0 {
			return fallback(value)
		}
		for i := range sum {
			sum[i] /= used
		}
		return sum
	}
}

// vector is a quantised position. Predictions use integers alone, so that every decoder agrees.
type vector struct{ x, y, z int64 }

func (a vector) sub(b vector) vector { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) dot(b vector) int64  { return a.x*b.x + a.y*b.y + a.z*b.z }

func (a vector) scale(by, over int64) vector {
	return vector{a.x * by / over, a.y * by / over, a.z * by / over}
}

func (d *decoder) positionAt(corner int32) vector {
	p := d.positions.integers[3*int(d.positions.ofPoint[d.Indices[corner]]):][:3]
	return vector{int64(p[0]), int64(p[1]), int64(p[2])}
}

// readTexCoords predicts that a triangle has the shape in the texture that it has in space. Flags
// say on which side of the known edge it lies.
func (d *decoder) readTexCoords(c *column) predictor {
	count := int(d.int32())
	if count < 0 || count > c.count {
		d.fail("it has more orientations than texture coordinates")
	}
	same := d.readFlags()
	if !d.afford(count, 4) {
		return nil
	}
	sides, side := make([]int32, count), int32(1)
	for i := range sides {
		if !same.next() {
			side = -side
		}
		sides[i] = side
	}
	fallback, uv := c.difference(), make([]int32, 2)
	return func(value int32) []int32 {
		tip := c.corners[value]
		from, to := c.valueAt(next(tip)), c.valueAt(previous(tip))
		if from >= value {
			return fallback(value)
		}
		start := c.value(from)
		if to >= value {
			return start
		}
		du, dv := int64(c.value(to)[0])-int64(start[0]), int64(c.value(to)[1])-int64(start[1])
		origin := d.positionAt(next(tip))
		edge, toTip := d.positionAt(previous(tip)).sub(origin), d.positionAt(tip).sub(origin)
		squared := edge.dot(edge)
		if du == 0 && dv == 0 || squared == 0 {
			return start
		}
		if len(sides) == 0 {
			d.fail("it has too few orientations of texture coordinates")
			return start
		}
		// Both are shares of the edge, times its squared length.
		along := edge.dot(toTip)
		height := toTip.sub(edge.scale(along, squared))
		away := int64(pop(&sides)) * int64(isqrt(uint64(height.dot(height))*uint64(squared)))
		uv[0] = int32((int64(start[0])*squared + along*du + away*dv) / squared)
		uv[1] = int32((int64(start[1])*squared + along*dv - away*du) / squared)
		return uv
	}
}

// isqrt returns a square root, rounded down.
func isqrt(n uint64) uint64 {
	root := uint64(math.Sqrt(float64(n))) + 1 // at most two too large
	for {
		if high, square := bits.Mul64(root, root); high == 0 && square <= n {
			return root
		}
		root--
	}
}
