// Package draco decodes triangle meshes in version 2.2 of the Draco bitstream, which is the one that
// glTF's KHR_draco_mesh_compression holds. Points and triangles come in the order that Draco's own
// decoder gives them, on which a file's uncompressed attributes rely.
//
// A stream holds the connectivity and then the attributes. An attribute is a list of integers, each
// a correction to what its neighbours predict, in the order in which a walk over the mesh meets them.
package draco

import (
	"fmt"

	"github.com/respawn/respawn/scene/model/internal/limit"
)

// Mesh is triangles and the attributes of their points.
type Mesh struct {
	Indices    []uint32 // three for each triangle, each under Points
	Points     int
	Attributes []Attribute
}

// Attribute is a value for each point.
type Attribute struct {
	ID         uint32 // by which glTF refers to it
	Type       Type
	Components int
	Normalized bool
	Data       []byte // little-endian, without padding
}

// Type is the type of a component.
type Type uint8

// The types, numbered as in the stream.
const (
	Int8 Type = 1 + iota
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float32
	Float64
	Bool
)

// Size returns the bytes of a component.
func (t Type) Size() int {
	return [...]int{Int8: 1, Uint8: 1, Int16: 2, Uint16: 2, Int32: 4, Uint32: 4, Int64: 8, Uint64: 8, Float32: 4, Float64: 8, Bool: 1}[t]
}

// decoder is the state of one Decode.
type decoder struct {
	stream
	Mesh
	budget *limit.Budget

	table      *cornerTable   // nil for sequential connectivity
	seamTables []*cornerTable // table, cut along the seams of each attribute that has its own
	positions  *column        // once they are decoded, if they are integers
	slots      []uint32       // room for a symbol table, used again by each
}

// Decode returns the mesh that data holds. All that it allocates is taken from budget first.
func Decode(data []byte, budget *limit.Budget) (*Mesh, error) {
	const sequential, edgebreaker = 0, 1
	d := &decoder{stream: stream{data: data}, budget: budget}
	switch method := d.readHeader(); {
	case d.err != nil:
	case method == sequential:
		d.readSequential()
	case method == edgebreaker:
		d.readEdgebreaker()
	default:
		d.fail("the connectivity method %d is unknown", method)
	}
	if d.err == nil {
		d.readAttributes()
	}
	if d.err != nil {
		return nil, d.err
	}
	return &Mesh{d.Indices, d.Points, d.Attributes}, nil
}

// afford charges the budget for count things of size bytes, and reports whether decoding may go on.
func (d *decoder) afford(count, size int) bool {
	if d.err == nil {
		d.err = d.budget.Spend(int64(count) * int64(size))
	}
	return d.err == nil
}

// count reads a number of things, of which a model may have at most the given number.
func (d *decoder) count(what string, most int) int {
	n := d.varint()
	if n > most && d.err == nil {
		d.err = limit.Exceeded(what, most)
	}
	return min(n, most)
}

func (d *decoder) readHeader() (method uint8) {
	const triangleMesh, hasMetadata = 1, 1 << 15
	if string(d.take(5)) != "DRACO" {
		d.fail("it does not begin as Draco does")
	}
	major, minor, geometry, method := d.byte(), d.byte(), d.byte(), d.byte()
	if geometry != triangleMesh {
		d.fail("it is a point cloud")
	}
	if major != 2 || minor != 2 {
		d.fail("it is of version %d.%d, and glTF holds 2.2", major, minor)
	}
	if d.uint(2)&hasMetadata != 0 {
		d.skipMetadata()
	}
	return method
}

// skipMetadata passes the trees of keys and values: one for each of some attributes, and one for the mesh.
func (d *decoder) skipMetadata() {
	skipTree := func() {
		for pending := int64(1); pending > 0 && d.err == nil; pending-- {
			for entries := d.varint(); entries > 0 && d.err == nil; entries-- {
				d.take(int(d.byte()))
				d.take(d.varint())
			}
			if pending += int64(d.varint()); pending > 1 {
				d.take(int(d.byte())) // the name of the next
			}
		}
	}
	for attributes := d.varint(); attributes > 0 && d.err == nil; attributes-- {
		d.varint()
		skipTree()
	}
	skipTree()
}

// readSequential reads a plain list of indices.
func (d *decoder) readSequential() {
	const entropyCoded = 0
	corners := 3 * d.count("triangles", limit.Triangles)
	d.Points = d.count("vertices", limit.Vertices)
	if d.byte() == entropyCoded {
		deltas, index := d.readSymbols(corners, 1), int32(0)
		if !d.afford(corners, 4) {
			return
		}
		d.Indices = make([]uint32, corners)
		for i, delta := range deltas {
			index += int32(uint32(delta)>>1) * (1 - 2*(delta&1))
			d.Indices[i] = uint32(index)
		}
	} else if d.has(corners) && d.afford(corners, 4) {
		d.Indices = make([]uint32, corners)
		for i := range d.Indices {
			d.Indices[i] = d.readIndex()
		}
	}
	for _, index := range d.Indices {
		if index >= uint32(d.Points) && d.err == nil {
			d.err = fmt.Errorf("a triangle uses point %d of %d", index, d.Points)
		}
	}
}

func (d *decoder) readIndex() uint32 {
	switch {
	case d.Points < 1<<8:
		return d.uint(1)
	case d.Points < 1<<16:
		return d.uint(2)
	case d.Points < 1<<21:
		return uint32(d.varint())
	}
	return d.uint(4)
}
