package scene

import (
	"cmp"
	"fmt"
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
)

// A space is that in which an asset's vertices lie. Whatever the file's units, the model is
// about 1 long there, which keeps the shaders within the range of a float.
type space struct {
	box      math32.Box3
	side     float32        // the longest of box
	origin   math32.Vector3 // in the file
	fileSize float32        // side, in the file's units
}

// centre moves data to a space in which it is centred and its longest side is 1.
func centre(data *model.Model) space {
	inFile := data.Bounds()
	data.Fit(1)
	half := extent(data.Bounds())
	half.MultiplyScalar(0.5)
	return space{math32.Box3{Min: *half.Clone().Negate(), Max: half}, 1, *inFile.Center(nil), longest(extent(inFile))}
}

// fileSpace has the file's origin. Its unit is a power of two of the file's, so no vertex is rounded
// on its way to the screen, and pieces of one file meet without cracks.
func fileSpace(inFile math32.Box3) space {
	size := longest(extent(inFile))
	side, _ := math.Frexp(float64(cmp.Or(size, 1)))
	s := space{box: inFile, side: float32(side), fileSize: size}
	s.box.Min.DivideScalar(s.unit())
	s.box.Max.DivideScalar(s.unit())
	return s
}

// unit returns the length in the file of 1 in the space.
func (s *space) unit() float32 { return cmp.Or(s.fileSize, 1) / s.side }

// take returns a copy of positions that are in another space, moved to this one.
func (s *space) take(positions []math32.Vector3, from space) []math32.Vector3 {
	shift, scale := from.origin, from.unit()/s.unit()
	shift.Sub(&s.origin).DivideScalar(s.unit())
	moved := make([]math32.Vector3, len(positions))
	for i, p := range positions {
		moved[i] = *p.MultiplyScalar(scale).Add(&shift)
	}
	return moved
}

// takeFromFile moves a level that is in the file's units to this space.
func (s *space) takeFromFile(l model.Level) model.Level {
	for k := range l.Parts {
		l.Parts[k].Positions = s.take(l.Parts[k].Positions, space{side: 1, fileSize: 1})
	}
	l.Error /= s.unit()
	return l
}

// radius returns that of a sphere about the origin that holds a box.
func radius(box math32.Box3) float32 { return box.Min.Negate().Max(&box.Max).Length() }

// warnIfRounded adds a warning for a model so far from its origin that it loses its shape.
func (s *space) warnIfRounded(warnings, files []string) []string {
	const farthest = 1e4 // of its lengths; there a float32 steps by a thousandth of one
	if radius(s.box) <= farthest*s.side {
		return warnings
	}
	name := "the model"
	if len(files) > 0 {
		name = files[0]
	}
	return append(warnings, fmt.Sprintf("%s is %.3g long and %.3g from its origin, so its vertices are rounded; centre it, or move the origin in the file",
		name, s.fileSize, radius(s.box)*s.unit()))
}

// extent stands in for Box3.Size, which g3n returns negated.
func extent(b math32.Box3) math32.Vector3 { return *b.Max.Sub(&b.Min) }

func longest(v math32.Vector3) float32 { return max(v.X, v.Y, v.Z) }
