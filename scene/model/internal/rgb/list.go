package rgb

import (
	"slices"

	"github.com/respawn/respawn/scene/model/internal/chunked"
)

// List gathers colours whose channels run to 1 or, in some files, to 255. Which it is shows only
// at the end, so it keeps both readings.
type List struct {
	chunked.List[[2][4]uint8]
	reading int // 1 once a channel has been too large for the first
}

// Add appends a colour.
func (l *List) Add(c Color) {
	if c.InBytes() {
		l.reading = 1
	}
	l.Push([2][4]uint8{c.Bytes(1), c.Times(1.0 / 255).Bytes(1)})
}

// AddBlank appends white, for a vertex without a colour.
func (l *List) AddBlank() { l.Push([2][4]uint8{White(), White()}) }

// Bytes returns nil if there are no colours, or else n of them, with white for those missing.
func (l *List) Bytes(n int) [][4]uint8 {
	if l.Len() == 0 {
		return nil
	}
	colors := slices.Repeat([][4]uint8{White()}, n)
	for i := range min(n, l.Len()) {
		colors[i] = l.At(i)[l.reading]
	}
	return colors
}

// Varies reports whether any two colours differ.
func Varies(colors [][4]uint8) bool {
	return slices.ContainsFunc(colors, func(c [4]uint8) bool { return c != colors[0] })
}
