package cull

import (
	"math"
	"slices"
	"unsafe"

	"github.com/g3n/engine/math32"
)

// Row is what every object needs to be drawn. One with no scale is hidden, but may
// be listed all the same unless its scale is [Hidden].
type Row struct {
	Position math32.Vector3
	Rotation math32.Quaternion
	Scale    math32.Vector3
	Color    uint32
}

// Hidden returns a scale of zero that is never listed: its sign bit has the page looked at row by row.
func Hidden() math32.Vector3 { return math32.Vector3{X: math.Float32frombits(signBit)} }

// Extra is what else an object needs in a pool that is posed or fades. The zero value is opaque and at rest.
type Extra struct {
	// Frames are the baked frames of its clip and of two that it fades from. A sprite's first is its cell.
	Frames       [3]uint32
	Shares       [2]uint8 // of the last two, out of 255
	Transparency uint16   // out of 65535
}

// FractionBits of a baked frame's number say how far it is on the way to the next.
const FractionBits = 14

// Object is one that is drawn by itself. Its row is relative to its own node.
type Object struct {
	Row
	Extra
}

// Objects are rows and, if the pool has them, their extras.
type Objects struct {
	Rows   []Row
	Extras []Extra
}

func (o *Objects) reserve(n int, extras bool) {
	if o.Rows = slices.Grow(o.Rows[:0], n)[:n]; extras {
		o.Extras = slices.Grow(o.Extras[:0], n)[:n]
	}
}

// move copies a row in pieces, which the compiler moves directly. It would copy a whole row twice.
func move(target unsafe.Pointer, row *Row) {
	type pieces struct {
		a, b [16]byte
		c    [8]byte
		d    [unsafe.Sizeof(Row{}) - 40]byte
	}
	to, from := (*pieces)(target), (*pieces)(unsafe.Pointer(row))
	to.a = from.a
	to.b = from.b
	to.c = from.c
	to.d = from.d
}
