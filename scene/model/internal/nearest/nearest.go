// Package nearest finds the point of a triangle mesh that is nearest to another.
package nearest

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Tree is a bounding volume hierarchy over some triangles. Queries may run concurrently.
type Tree struct {
	positions []math32.Vector3
	indices   []uint32
	order     []uint64 // along a Morton curve, with each triangle's number in the low half
	nodes     []node   // a node's first child follows it
	boxes     []math32.Box3
}

type node struct {
	from, to int32 // in order
	second   int32 // its second child, or 0 for a leaf
}

// Point is a point of a triangle.
type Point struct {
	Triangle int
	Shares   [3]float64 // of its corners
}

// New returns a tree over the given triangles, of which there is at least one.
func New(positions []math32.Vector3, indices []uint32, triangles []int) *Tree {
	t := &Tree{positions: positions, indices: indices, order: make([]uint64, len(triangles))}
	middle := func(triangle int) vec.Vec { return t.At(Point{triangle, [3]float64{1.0 / 3, 1.0 / 3, 1.0 / 3}}) }
	box := vec.EmptyBox()
	for _, triangle := range triangles {
		box.Add(middle(triangle))
	}
	scale := 1023 / max(box.Longest(), math.SmallestNonzeroFloat32)
	for i, triangle := range triangles {
		cell := middle(triangle).Sub(box.Low).Scale(scale)
		t.order[i] = (spread(cell.X)<<2|spread(cell.Y)<<1|spread(cell.Z))<<32 | uint64(triangle)
	}
	slices.Sort(t.order)
	t.split(0, len(t.order))
	t.Move(positions)
	return t
}

// spread puts two zeros between each of ten bits.
func spread(coordinate float64) uint64 {
	x := uint64(coordinate) & 0x3ff
	x = (x | x<<16) & 0x30000ff
	x = (x | x<<8) & 0x300f00f
	x = (x | x<<4) & 0x30c30c3
	return (x | x<<2) & 0x9249249
}

func (t *Tree) split(from, to int) {
	const leaf = 4
	at := len(t.nodes)
	t.nodes = append(t.nodes, node{from: int32(from), to: int32(to)})
	if to-from > leaf {
		bit := uint64(1) << (bits.Len64(t.order[from]^t.order[to-1]) - 1)
		middle := from + sort.Search(to-from, func(i int) bool { return t.order[from+i]&bit != 0 })
		t.split(from, middle)
		t.nodes[at].second = int32(len(t.nodes))
		t.split(middle, to)
	}
}

// Clone returns a tree that can be moved without moving t.
func (t *Tree) Clone() *Tree {
	clone := *t
	clone.boxes = slices.Clone(t.boxes)
	return &clone
}

// Move gives the vertices other positions, which the tree keeps using.
func (t *Tree) Move(positions []math32.Vector3) {
	if t.positions = positions; t.boxes == nil {
		t.boxes = make([]math32.Box3, len(t.nodes))
	}
	for i, n := range slices.Backward(t.nodes) {
		box := &t.boxes[i]
		if n.second != 0 {
			*box = t.boxes[i+1]
			grow(box, &t.boxes[n.second].Min)
			grow(box, &t.boxes[n.second].Max)
			continue
		}
		box.MakeEmpty()
		for _, key := range t.order[n.from:n.to] {
			for _, vertex := range t.indices[3*int(uint32(key)):][:3] {
				grow(box, &positions[vertex])
			}
		}
	}
}

// grow avoids g3n's ExpandByPoint, which goes through float64.
func grow(b *math32.Box3, p *math32.Vector3) {
	b.Min = math32.Vector3{X: min(b.Min.X, p.X), Y: min(b.Min.Y, p.Y), Z: min(b.Min.Z, p.Z)}
	b.Max = math32.Vector3{X: max(b.Max.X, p.X), Y: max(b.Max.Y, p.Y), Z: max(b.Max.Z, p.Z)}
}

// At returns where a point is.
func (t *Tree) At(p Point) (sum vec.Vec) {
	for k, vertex := range t.indices[3*p.Triangle:][:3] {
		sum = sum.Add(vec.Widen(t.positions[vertex]).Scale(p.Shares[k]))
	}
	return sum
}

// Find returns the point whose distance from p, plus its triangle's penalty, is least, and that sum.
// A penalty is never negative, and nil gives none. The nearer the triangle of the guess, the quicker it is.
func (t *Tree) Find(p vec.Vec, guess Point, penalty func(triangle int) float64) (Point, float64) {
	s := search{Tree: t, p: p, penalty: penalty, best: guess, cost: math.Inf(1)}
	s.try(guess.Triangle)
	s.visit(0)
	return s.best, s.cost
}

// Within reports whether any point is within a distance of p.
func (t *Tree) Within(p vec.Vec, guess Point, distance float64) bool {
	s := search{Tree: t, p: p, cost: distance, hasty: true}
	s.try(guess.Triangle)
	s.visit(0)
	return s.cost < distance
}

// Any returns some point, for a first guess.
func (t *Tree) Any() Point { return Point{int(uint32(t.order[0])), [3]float64{1}} }

type search struct {
	*Tree
	p       vec.Vec
	penalty func(int) float64
	best    Point
	cost    float64
	hasty   bool // the first find will do
}

func (s *search) visit(at int32) {
	n := s.nodes[at]
	if n.second == 0 {
		for _, key := range s.order[n.from:n.to] {
			s.try(int(uint32(key)))
		}
		return
	}
	near, far := at+1, n.second
	toNear, toFar := s.squaredDistance(near), s.squaredDistance(far)
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if toNear < s.cost*s.cost {
		s.visit(near)
	}
	if toFar < s.cost*s.cost {
		s.visit(far)
	}
}

func (s *search) squaredDistance(node int32) float64 {
	outside := func(x, low, high float32) float64 {
		if x < low {
			return float64(low - x)
		} else if x > high {
			return float64(x - high)
		}
		return 0
	}
	b, p := &s.boxes[node], s.p.Narrow()
	d := vec.Vec{X: outside(p.X, b.Min.X, b.Max.X), Y: outside(p.Y, b.Min.Y, b.Max.Y), Z: outside(p.Z, b.Min.Z, b.Max.Z)}
	return d.Dot(d)
}

func (s *search) try(triangle int) {
	corners := s.indices[3*triangle:][:3]
	a := vec.Widen(s.positions[corners[0]])
	ab, ac, ap := vec.Widen(s.positions[corners[1]]).Sub(a), vec.Widen(s.positions[corners[2]]).Sub(a), s.p.Sub(a)
	u, v := closest(ab, ac, ap)
	off := ap.Sub(ab.Scale(u)).Sub(ac.Scale(v))
	if squared := off.Dot(off); squared < s.cost*s.cost {
		cost := math.Sqrt(squared)
		if s.hasty {
			cost = 0
		} else if s.penalty != nil {
			cost += s.penalty(triangle)
		}
		if cost < s.cost {
			s.best, s.cost = Point{triangle, [3]float64{max(1-u-v, 0), u, v}}, cost
		}
	}
}

// closest returns the shares of two sides that lead to the point of a triangle nearest to p. It goes
// by the Voronoi regions of the corners and sides. Without an area it may give NaN, which is never nearest.
func closest(ab, ac, p vec.Vec) (u, v float64) {
	bb, bc, cc, pb, pc := ab.Dot(ab), ab.Dot(ac), ac.Dot(ac), p.Dot(ab), p.Dot(ac)
	u, v = cc*pb-bc*pc, bb*pc-bc*pb
	area, fromB, fromC := bb*cc-bc*bc, pc-pb+bb-bc, pb-pc+cc-bc
	switch {
	case pb <= 0 && pc <= 0:
		return 0, 0
	case pb >= bb && fromB <= 0:
		return 1, 0
	case pc >= cc && fromC <= 0:
		return 0, 1
	case v <= 0 && pb >= 0 && pb <= bb:
		return pb / bb, 0
	case u <= 0 && pc >= 0 && pc <= cc:
		return 0, pc / cc
	case u+v >= area && fromB >= 0 && fromC >= 0:
		return fromC / (fromB + fromC), fromB / (fromB + fromC)
	case u < 0 || v < 0 || u+v > area: // by rounding, on a sliver
		return 0, 0
	}
	return u / area, v / area
}
