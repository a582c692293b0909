package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

// Elements come in blocks. A block holds each byte of its elements as a plane of deltas, which is
// packed in groups. Four planes make a channel, whose mode says what the deltas are of.
const (
	maxStride     = 256
	maxBlock      = 256 // elements
	maxBlockBytes = 8192
	groupSize     = 16
)

// The channel modes.
const (
	byteDeltas = iota
	shortDeltas
	rotatedXOR
)

// The ways to pack a plane. Version 1 chooses among the first four; version 0 has only the last.
const (
	narrowGroups = iota
	wideGroups
	zeroPlane
	literalPlane
	version0Groups
)

type plane [maxBlock]byte

func decodeAttributes(out, stream []byte, stride int) error {
	const version0, version1 = 0xa0, 0xa1
	header, data, channels := stream[0], stream[1:], stride/4
	tail, padded, controlSize := stride, 32, 0
	if header == version1 {
		tail, padded, controlSize = stride+channels, 24, channels
	} else if header != version0 {
		return errHeader(header)
	}
	if padded = max(padded, tail); len(data) < padded {
		return errLength
	}
	previous, modes := data[len(data)-tail:][:stride], make([]byte, channels)
	copy(modes, data[len(data)-controlSize:])
	data = data[:len(data)-padded]

	var planes [4]plane
	for block := range slices.Chunk(out, min(maxBlockBytes/stride&^(groupSize-1), maxBlock)*stride) {
		if len(data) < controlSize {
			return errLength
		}
		controls := data[:controlSize]
		data = data[controlSize:]
		for channel, mode := range modes {
			for i := range planes {
				packing, ok := byte(version0Groups), false
				if header == version1 {
					packing = controls[channel] >> (2 * i) & 3
				}
				if data, ok = planes[i].unpack(data, len(block)/stride, packing); !ok {
					return errLength
				}
			}
			if err := accumulate(block[4*channel:], stride, &planes, binary.LittleEndian.Uint32(previous[4*channel:]), mode); err != nil {
				return err
			}
		}
		previous = block[len(block)-stride:]
	}
	if len(data) > 0 {
		return errLength
	}
	return nil
}

// unpack reads count deltas, and returns the data after them.
func (p *plane) unpack(data []byte, count int, packing byte) (rest []byte, ok bool) {
	widths := [4]int{0, 2, 4, 8}
	switch packing {
	case narrowGroups:
		widths = [4]int{0, 1, 2, 4}
	case wideGroups:
		widths = [4]int{1, 2, 4, 8}
	case zeroPlane:
		clear(p[:count])
		return data, true
	case literalPlane:
		return data[copy(p[:count], data):], len(data) >= count
	}
	groups := (count + groupSize - 1) / groupSize
	if len(data) < (groups+3)/4 {
		return nil, false
	}
	header, data := data[:(groups+3)/4], data[(groups+3)/4:]
	for g := range groups {
		if data, ok = unpackGroup((*[groupSize]byte)(p[g*groupSize:]), data, widths[header[g/4]>>(g%4*2)&3]); !ok {
			return nil, false
		}
	}
	return data, true
}

// unpackGroup reads deltas of width bits. One with every bit set stands for a whole byte that follows the group.
func unpackGroup(group *[groupSize]byte, data []byte, width int) (rest []byte, ok bool) {
	size := groupSize * width / 8
	if len(data) < size {
		return nil, false
	}
	var packed uint64 // the first delta is highest
	switch width {
	case 0:
		clear(group[:])
		return data, true
	case 1:
		packed = bits.Reverse64(uint64(binary.LittleEndian.Uint16(data)))
	case 2:
		packed = uint64(binary.BigEndian.Uint32(data)) << 32
	case 4:
		packed = binary.BigEndian.Uint64(data)
	default:
		return data[copy(group[:], data):], true
	}
	sentinel := byte(1<<width - 1)
	for i := range group {
		packed = bits.RotateLeft64(packed, width)
		if group[i] = byte(packed) & sentinel; group[i] == sentinel {
			if size == len(data) {
				return nil, false
			}
			group[i] = data[size]
			size++
		}
	}
	return data[size:], true
}

// accumulate turns a channel's deltas into its values, one each stride bytes of out.
func accumulate(out []byte, stride int, planes *[4]plane, value uint32, mode byte) error {
	// The lanes of a word are added at once. lowest and highest mark the end bits of each.
	lowest, highest, width := uint32(0x01010101), uint32(0x80808080), 8
	switch {
	case mode == shortDeltas:
		lowest, highest, width = 0x00010001, 0x80008000, 16
	case mode != byteDeltas && mode&15 != rotatedXOR:
		return fmt.Errorf("the channel mode %#x is unknown", mode)
	}
	lane := uint32(1)<<width - 1
	for i, at := uint8(0), 0; at < len(out); i, at = i+1, at+stride {
		delta := uint32(planes[0][i]) | uint32(planes[1][i])<<8 | uint32(planes[2][i])<<16 | uint32(planes[3][i])<<24
		if mode&15 == rotatedXOR {
			value ^= bits.RotateLeft32(delta, -int(mode>>4))
		} else {
			delta = delta>>1&^highest ^ delta&lowest*lane // unzigzag
			value = (value&^highest + delta&^highest) ^ (value^delta)&highest
		}
		binary.LittleEndian.PutUint32(out[at:], value)
	}
	return nil
}
