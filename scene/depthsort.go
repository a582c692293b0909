package scene

import (
	"math"
	"slices"

	"github.com/g3n/engine/math32"
)

// A depthSorter orders the objects of a transparent model, in time linear in their number.
type depthSorter struct {
	staged      []Entity // empty, with room for the objects before they are sorted
	keys, spare []uint64 // depth in the high half, index in the low
}

func (s *depthSorter) reserve(n int) {
	s.staged, s.keys, s.spare = slices.Grow(s.staged[:0], n), slices.Grow(s.keys[:0], n), slices.Grow(s.spare[:0], n)
}

func (s *depthSorter) farToNear(dst, src []Entity, modelView *math32.Matrix4) {
	keys, spare := s.keys[:len(src)], s.spare[:len(src)]
	for i := range src {
		p := &src[i].Position
		depth := -(modelView[2]*p.X + modelView[6]*p.Y + modelView[10]*p.Z + modelView[14])
		// The bits of floats that are not negative sort as the floats do.
		keys[i] = uint64(^math.Float32bits(max(depth, 0)))<<32 | uint64(i)
	}
	for shift := 40; shift < 64; shift += 8 { // a radix sort; the lowest byte of the depth is noise
		var starts [257]int
		for _, k := range keys {
			starts[int(uint8(k>>shift))+1]++
		}
		for digit := range 256 {
			starts[digit+1] += starts[digit]
		}
		for _, k := range keys {
			spare[starts[uint8(k>>shift)]] = k
			starts[uint8(k>>shift)]++
		}
		keys, spare = spare, keys
	}
	for i, k := range keys {
		dst[i] = src[uint32(k)]
	}
}
