package draco

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// stream reads the fields of a file. After the first fault it keeps that error and gives zeros.
type stream struct {
	data []byte // what is left
	err  error
}

var errCutShort = errors.New("it ends too soon")

func (s *stream) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

// has reports whether n bytes are left. It is a fault if they are not.
func (s *stream) has(n int) bool {
	if s.err == nil && n > len(s.data) {
		s.err = errCutShort
	}
	return s.err == nil
}

// take returns the next n bytes, or nil after a fault.
func (s *stream) take(n int) []byte {
	if !s.has(n) {
		return nil
	}
	taken := s.data[:n]
	s.data = s.data[n:]
	return taken
}

// uint reads a little-endian number of up to four bytes.
func (s *stream) uint(size int) (value uint32) {
	for i, b := range s.take(size) {
		value |= uint32(b) << (8 * i)
	}
	return value
}

func (s *stream) byte() uint8      { return uint8(s.uint(1)) }
func (s *stream) int32() int32     { return int32(s.uint(4)) }
func (s *stream) float32() float32 { return math.Float32frombits(s.uint(4)) }

// varint reads a count or a size, which is under 2³¹.
func (s *stream) varint() int {
	value, size := binary.Uvarint(s.data)
	if size < 0 || value > math.MaxInt32 {
		s.fail("a count is too large")
	}
	if s.take(max(size, 1)); size == 0 && s.err == nil {
		s.err = errCutShort
	}
	if s.err != nil {
		return 0
	}
	return int(value)
}

// bitReader reads fields that are not aligned to bytes, lowest bit first. Past the end they are zero.
type bitReader struct {
	data []byte
	at   uint64 // bits
}

// read returns the next width bits, which are at most 32.
func (r *bitReader) read(width uint) uint32 {
	var word uint64
	if i := r.at / 8; i+8 <= uint64(len(r.data)) {
		word = binary.LittleEndian.Uint64(r.data[i:])
	} else if i < uint64(len(r.data)) {
		var last [8]byte
		copy(last[:], r.data[i:])
		word = binary.LittleEndian.Uint64(last[:])
	}
	word >>= r.at % 8
	r.at += uint64(width)
	return uint32(word & (1<<width - 1))
}

// bytes returns how many bytes have been begun.
func (r *bitReader) bytes() int { return int(min((r.at+7)/8, math.MaxInt32)) }
