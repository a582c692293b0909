// Package meshopt decodes the buffer views of glTF's KHR_meshopt_compression, whose specification
// it follows, and of EXT_meshopt_compression, which is a subset.
package meshopt

import (
	"errors"
	"fmt"

	"github.com/respawn/respawn/scene/model/internal/limit"
)

// Layout says what a stream holds, in the extension's own terms.
type Layout struct {
	Mode       string // ATTRIBUTES, TRIANGLES or INDICES
	Filter     string // empty or NONE, OCTAHEDRAL, QUATERNION, EXPONENTIAL or COLOR
	Count      int    // of elements
	ByteStride int    // the size of one
}

var errLength = errors.New("the data is not as long as its elements need")

// Decode returns the Count times ByteStride bytes that a stream holds.
func Decode(stream []byte, l Layout, budget *limit.Budget) ([]byte, error) {
	var decode func(out, stream []byte, stride int) error
	var fits bool   // the stride suits the mode
	var densest int // elements that a byte of the stream can hold
	switch isIndex := l.ByteStride == 2 || l.ByteStride == 4; l.Mode {
	case "ATTRIBUTES":
		decode, fits, densest = decodeAttributes, l.ByteStride%4 == 0 && l.ByteStride > 0 && l.ByteStride <= maxStride, maxBlock
	case "TRIANGLES":
		decode, fits, densest = decodeTriangles, isIndex && l.Count%3 == 0, 3
	case "INDICES":
		decode, fits, densest = decodeIndices, isIndex, 1
	default:
		return nil, fmt.Errorf("the mode %.40q is unknown", l.Mode)
	}
	if !fits || l.Count < 0 {
		return nil, fmt.Errorf("%s cannot be %d elements of %d bytes", l.Mode, l.Count, l.ByteStride)
	}
	filter, err := l.filter()
	if err != nil {
		return nil, err
	}
	if l.Count/densest >= len(stream) {
		return nil, errLength
	}
	if err := budget.Spend(int64(l.Count) * int64(l.ByteStride)); err != nil {
		return nil, err
	}
	out := make([]byte, l.Count*l.ByteStride)
	if err := decode(out, stream, l.ByteStride); err != nil {
		return nil, err
	}
	filter(out, l.ByteStride)
	return out, nil
}

func errHeader(header byte) error { return fmt.Errorf("the header %#x is of no known version", header) }

// unzigzag undoes the mapping of 0, -1, 1, -2 to 0, 1, 2, 3.
func unzigzag[T uint8 | uint16 | uint32](v T) T { return v>>1 ^ -(v & 1) }
