package vec

import "math"

// Box is the space between two corners.
type Box struct{ Low, High Vec }

// EmptyBox returns a box that holds nothing.
func EmptyBox() Box {
	inf := math.Inf(1)
	return Box{Vec{inf, inf, inf}, Vec{-inf, -inf, -inf}}
}

// Min returns the lesser of each coordinate.
func (a Vec) Min(b Vec) Vec { return Vec{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max returns the greater of each coordinate.
func (a Vec) Max(b Vec) Vec { return Vec{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// Add grows the box to hold p.
func (b *Box) Add(p Vec) { b.Low, b.High = b.Low.Min(p), b.High.Max(p) }

// Join grows the box to hold another.
func (b *Box) Join(other Box) { b.Low, b.High = b.Low.Min(other.Low), b.High.Max(other.High) }

// Centre returns the middle of the box.
func (b *Box) Centre() Vec { return b.Low.Add(b.High).Scale(0.5) }

// Longest returns the length of the longest side.
func (b *Box) Longest() float64 { return max(b.High.X-b.Low.X, b.High.Y-b.Low.Y, b.High.Z-b.Low.Z) }

// Nearest returns the point of the box that is nearest to p.
func (b *Box) Nearest(p Vec) Vec { return p.Max(b.Low).Min(b.High) }

// Corner returns one of the eight corners.
func (b *Box) Corner(i int) Vec {
	ends := [...]Vec{b.Low, b.High}
	return Vec{ends[i&1].X, ends[i>>1&1].Y, ends[i>>2&1].Z}
}
