package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// filter returns the function that turns decoded elements into their final form, in place.
func (l Layout) filter() (filter func(data []byte, stride int), err error) {
	fits := l.ByteStride == 4 || l.ByteStride == 8
	switch l.Filter {
	case "", "NONE":
		return func([]byte, int) {}, nil
	case "OCTAHEDRAL":
		filter = octahedral
	case "COLOR":
		filter = color
	case "QUATERNION":
		filter, fits = quaternion, l.ByteStride == 8
	case "EXPONENTIAL":
		filter, fits = exponential, true
	default:
		return nil, fmt.Errorf("the filter %.40q is unknown", l.Filter)
	}
	if !fits || l.Mode != "ATTRIBUTES" {
		return nil, fmt.Errorf("the filter %s does not apply to %s of %d bytes", l.Filter, l.Mode, l.ByteStride)
	}
	return filter, nil
}

// quad is four components of 8 or 16 bits.
type quad []byte

// full returns the largest unsigned value of a component.
func (q quad) full() int { return 1<<(2*len(q)) - 1 }

func (q quad) signed(i int) int {
	if len(q) == 4 {
		return int(int8(q[i]))
	}
	return int(int16(binary.LittleEndian.Uint16(q[2*i:])))
}

func (q quad) unsigned(i int) int { return q.signed(i) & q.full() }

// set rounds a value into a component.
func (q quad) set(i int, value float64) {
	rounded := int32(value + math.Copysign(0.5, value))
	if len(q) == 4 {
		q[i] = byte(rounded)
	} else {
		binary.LittleEndian.PutUint16(q[2*i:], uint16(rounded))
	}
}

// octahedral makes unit vectors of points on an unfolded octahedron, whose radius is the third component.
func octahedral(data []byte, stride int) {
	for q := range slices.Chunk(quad(data), stride) {
		x, y := float64(q.signed(0)), float64(q.signed(1))
		z := float64(q.signed(2)) - math.Abs(x) - math.Abs(y)
		if z < 0 {
			x, y = x-math.Copysign(z, x), y-math.Copysign(z, y)
		}
		scale := float64(q.full()/2) / math.Sqrt(x*x+y*y+z*z)
		q.set(0, x*scale)
		q.set(1, y*scale)
		q.set(2, z*scale)
	}
}

// quaternion restores the largest component. The fourth holds its place and the scale of the others.
func quaternion(data []byte, stride int) {
	for q := range slices.Chunk(quad(data), stride) {
		largest, scale := q.signed(3)&3, 1/(math.Sqrt2*float64(q.signed(3)|3))
		x, y, z := float64(q.signed(0))*scale, float64(q.signed(1))*scale, float64(q.signed(2))*scale
		for i, value := range [...]float64{math.Sqrt(max(1-x*x-y*y-z*z, 0)), x, y, z} {
			q.set((largest+i)%4, value*math.MaxInt16)
		}
	}
}

// exponential makes floats of a signed exponent of 8 bits above a signed mantissa of 24.
func exponential(data []byte, _ int) {
	const bias, fractionBits = 1023, 52
	for word := range slices.Chunk(data, 4) {
		v := int32(binary.LittleEndian.Uint32(word))
		power := math.Float64frombits(uint64(v>>24+bias) << fractionBits)
		binary.LittleEndian.PutUint32(word, math.Float32bits(float32(power*float64(v<<8>>8))))
	}
}

// color converts YCoCg to RGB. The highest bit of alpha marks how many bits the components have.
func color(data []byte, stride int) {
	for q := range slices.Chunk(quad(data), stride) {
		luma, orange, green, alpha := q.unsigned(0), q.signed(1), q.signed(2), q.unsigned(3)
		most := 1<<bits.Len(uint(alpha)) - 1
		alpha &= most >> 1
		scale := float64(q.full()) / float64(most)
		for i, value := range [...]int{luma + orange - green, luma + green, luma - orange - green, alpha<<1 | alpha&1} {
			q.set(i, float64(value)*scale)
		}
	}
}
