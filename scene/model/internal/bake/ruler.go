package bake

import (
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// ruler bounds where vertices are and how far they move, from the boxes of their bones alone.
// A vertex lies among the places that its bones give it, so what holds for each of those holds for it.
type ruler struct {
	boxes   []box
	reaches []math32.Vector4 // of the channels, laid out as their weights are
}

type box struct {
	centre, half vec.Vec
	morphed      bool
}

func newRuler(r *rig.Rig) ruler {
	m := ruler{make([]box, len(r.Bones)), make([]math32.Vector4, (len(r.Channels)+3)/4)}
	for i := range r.Bones {
		b := &r.Bones[i]
		m.boxes[i] = box{b.Box.Centre(), b.Box.High.Sub(b.Box.Centre()), b.Morphed}
	}
	for i, c := range r.Channels {
		m.reaches[i/4].SetComponent(i%4, float32(c.Reach))
	}
	return m
}

// along returns the middle and half the width of what a row of a matrix makes of the box.
func (b *box) along(x, y, z, w float32) (middle, half float64) {
	row := vec.Vec{X: float64(x), Y: float64(y), Z: float64(z)}
	return row.Dot(b.centre) + float64(w), math.Abs(row.X)*b.half.X + math.Abs(row.Y)*b.half.Y + math.Abs(row.Z)*b.half.Z
}

// bounds returns a box round all vertices.
func (m *ruler) bounds(f frame) vec.Box {
	all := vec.EmptyBox()
	for i := range m.boxes {
		var middle, half [3]float64
		for k, row := range f[3*i:][:3] {
			middle[k], half[k] = m.boxes[i].along(row.X, row.Y, row.Z, row.W)
		}
		centre, reach := vec.Vec{X: middle[0], Y: middle[1], Z: middle[2]}, vec.Vec{X: half[0], Y: half[1], Z: half[2]}
		all.Join(vec.Box{Low: centre.Sub(reach), High: centre.Add(reach)})
	}
	return all
}

// deviation bounds how far a vertex of a sample is from where a blend of two others puts it at that time.
func (m *ruler) deviation(start, s, end sample) float32 {
	return m.distance(s.frame, start.frame, end.frame, (s.time-start.time)/(end.time-start.time))
}

// distance bounds how far a vertex of f is from its place a share u of the way from one frame to another.
func (m *ruler) distance(f, from, to frame, u float32) float32 {
	off := func(i int) (x, y, z, w float32) {
		a, b, c := &from[i], &to[i], &f[i]
		return a.X - c.X + u*(b.X-a.X), a.Y - c.Y + u*(b.Y-a.Y), a.Z - c.Z + u*(b.Z-a.Z), a.W - c.W + u*(b.W-a.W)
	}
	morphing := 0.0
	for i, reach := range m.reaches {
		x, y, z, w := off(3*len(m.boxes) + i)
		morphing += float64(math32.Abs(x)*reach.X + math32.Abs(y)*reach.Y + math32.Abs(z)*reach.Z + math32.Abs(w)*reach.W)
	}
	farthest := 0.0 // squared
	for i := range m.boxes {
		b, squared := &m.boxes[i], 0.0
		for row := 3 * i; row < 3*i+3; row++ {
			middle, half := b.along(off(row))
			squared += (math.Abs(middle) + half) * (math.Abs(middle) + half)
		}
		if b.morphed {
			length := math.Sqrt(squared) + morphing*stretch(f[3*i:][:3])
			squared = length * length
		}
		if squared > farthest {
			farthest = squared
		}
	}
	return float32(math.Sqrt(farthest))
}

// stretch bounds how much three rows lengthen a direction, by Gershgorin's theorem. It is exact for
// a rotation with an even scale.
func stretch(rows frame) float64 {
	direction := func(row math32.Vector4) vec.Vec { return vec.Widen(math32.Vector3{X: row.X, Y: row.Y, Z: row.Z}) }
	x, y, z := direction(rows[0]), direction(rows[1]), direction(rows[2])
	xy, yz, zx := math.Abs(x.Dot(y)), math.Abs(y.Dot(z)), math.Abs(z.Dot(x))
	return math.Sqrt(max(x.Dot(x)+xy+zx, y.Dot(y)+xy+yz, z.Dot(z)+yz+zx))
}
