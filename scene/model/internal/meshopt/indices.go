package meshopt

import "encoding/binary"

// extra is the bytes that follow a stream's codes. Reading past their end gives zeros.
type extra struct {
	data []byte
	at   int
}

func (e *extra) byte() byte {
	if e.at++; e.at > len(e.data) {
		return 0
	}
	return e.data[e.at-1]
}

func (e *extra) varint() (value uint32) {
	for shift := 0; shift < 32; shift += 7 {
		b := e.byte()
		if value |= uint32(b&0x7f) << shift; b < 0x80 {
			break
		}
	}
	return value
}

// finish checks that exactly all the bytes were read.
func (e *extra) finish() error {
	if e.at != len(e.data) {
		return errLength
	}
	return nil
}

func putIndex(out []byte, stride int, index uint32) {
	if stride == 2 {
		binary.LittleEndian.PutUint16(out, uint16(index))
	} else {
		binary.LittleEndian.PutUint32(out, index)
	}
}

// decodeIndices reads deltas, each from one of two running values.
func decodeIndices(out, stream []byte, stride int) error {
	const header, padding = 0xd1, 4
	if stream[0] != header {
		return errHeader(stream[0])
	} else if len(stream) < 1+padding {
		return errLength
	}
	deltas := extra{data: stream[1 : len(stream)-padding]}
	var last [2]uint32
	for at := 0; at < len(out); at += stride {
		v := deltas.varint()
		last[v&1] += unzigzag(v >> 1)
		putIndex(out[at:], stride, last[v&1])
	}
	return deltas.finish()
}

// recent is the last 16 values that were pushed.
type recent[T any] struct {
	values [16]T
	count  uint8
}

func (r *recent[T]) push(value T)    { r.values[r.count%16] = value; r.count++ }
func (r *recent[T]) get(age uint8) T { return r.values[(r.count-1-age)%16] }

// triangleDecoder builds each triangle from recent edges and vertices where it can.
type triangleDecoder struct {
	extra
	edges    recent[[2]uint32]
	vertices recent[uint32]
	next     uint32 // the lowest index not yet used, if they are in the order of first use
	last     uint32 // the last index that was spelled out
}

// What half a code says of a vertex. The values between refer to recent vertices.
const (
	nextVertex     = 0
	beforeLast     = 13 // on an edge only
	afterLast      = 14 // on an edge only
	explicitVertex = 15
)

func decodeTriangles(out, stream []byte, stride int) error {
	const header, tableSize, noEdge = 0xe1, 16, 15
	count := len(out) / stride / 3
	if stream[0] != header {
		return errHeader(stream[0])
	} else if len(stream) < 1+count+tableSize {
		return errLength
	}
	table := stream[len(stream)-tableSize:]
	d := triangleDecoder{extra: extra{data: stream[1+count : len(stream)-tableSize]}}
	for i, code := range stream[1 : 1+count] {
		var a, b, c uint32
		switch high, low := code>>4, code&15; {
		case high != noEdge:
			edge := d.edges.get(high)
			a, b, c = edge[0], edge[1], d.onEdge(low)
		case low < 14:
			a, b, c = d.apart(nextVertex, table[low])
		default:
			others := d.byte()
			if others == 0 {
				d.next = 0
			}
			a, b, c = d.apart((low&1)*explicitVertex, others)
		}
		d.edges.push([2]uint32{c, b})
		d.edges.push([2]uint32{a, c})
		putIndex(out[3*i*stride:], stride, a)
		putIndex(out[(3*i+1)*stride:], stride, b)
		putIndex(out[(3*i+2)*stride:], stride, c)
	}
	return d.finish()
}

// onEdge returns the third vertex of a triangle on a recent edge.
func (d *triangleDecoder) onEdge(code byte) (vertex uint32) {
	switch code {
	case nextVertex, explicitVertex:
		vertex = d.fresh(code)
	case beforeLast:
		d.last--
		vertex = d.last
	case afterLast:
		d.last++
		vertex = d.last
	default:
		return d.vertices.get(code)
	}
	d.vertices.push(vertex)
	return vertex
}

// apart returns a triangle that shares no recent edge. others holds the codes of b and c.
func (d *triangleDecoder) apart(first, others byte) (a, b, c uint32) {
	var corners [3]uint32
	known := d.vertices // codes count back from before this triangle
	for i, code := range [...]byte{first, others >> 4, others & 15} {
		if code == nextVertex || code == explicitVertex {
			corners[i] = d.fresh(code)
			d.vertices.push(corners[i])
		} else {
			corners[i] = known.get(code - 1)
		}
	}
	d.edges.push([2]uint32{corners[1], corners[0]})
	return corners[0], corners[1], corners[2]
}

// fresh returns a vertex that is not a recent one.
func (d *triangleDecoder) fresh(code byte) uint32 {
	if code == nextVertex {
		d.next++
		return d.next - 1
	}
	d.last += unzigzag(d.varint())
	return d.last
}
