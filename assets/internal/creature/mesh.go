package main

import "github.com/g3n/engine/math32"

type vec = math32.Vector3

func v(x, y, z float32) vec { return vec{X: x, Y: y, Z: z} }

func array(p vec) [3]float32 { return [3]float32{p.X, p.Y, p.Z} }

type mesh struct {
	positions, colors [][3]float32
	joints            [][4]uint8
	weights           [][4]float32
	indices           []uint16
}

// A binding shares a vertex between two joints.
type binding struct {
	a, b  int
	share float32 // of b
}

func on(joint int) binding { return binding{a: joint} }

// A ring is a cross-section of a tube. One of no width is a tip.
type ring struct {
	centre        vec
	width, height float32 // half of each
	color         vec     // linear
	binding
}

func (m *mesh) addVertex(p, color vec, b binding) {
	m.positions, m.colors = append(m.positions, array(p)), append(m.colors, array(color))
	m.joints, m.weights = append(m.joints, [4]uint8{uint8(b.a), uint8(b.b)}), append(m.weights, [4]float32{1 - b.share, b.share})
}

// addTube joins rings that stand across axis, and closes both ends. Where a ring faces down, it is paled by belly.
func (m *mesh) addTube(axis vec, sides int, belly float32, rings ...ring) {
	axis.Normalize()
	across := v(1, 0, 0)
	across.Sub(axis.Clone().MultiplyScalar(axis.X)).Normalize()
	up := *axis.Clone().Cross(&across)
	var loops [][]uint16
	for _, r := range rings {
		loop := make([]uint16, sides)
		for k := range loop {
			if k == 0 || r.width > 0 {
				angle := 2 * math32.Pi * (float32(k) + 0.5) / float32(sides)
				x, y := -math32.Sin(angle), math32.Cos(angle)
				p, color := r.centre, r.color
				p.Add(across.Clone().MultiplyScalar(x * r.width)).Add(up.Clone().MultiplyScalar(y * r.height))
				m.addVertex(p, *color.Lerp(new(cream()), belly*max(0, -y)), r.binding)
			}
			loop[k] = uint16(len(m.positions) - 1)
		}
		loops = append(loops, loop)
	}
	first, last := loops[0], loops[len(loops)-1]
	for k := range sides {
		next := (k + 1) % sides
		for i, to := range loops[1:] {
			m.addTriangle(loops[i][k], loops[i][next], to[next])
			m.addTriangle(loops[i][k], to[next], to[k])
		}
		m.addTriangle(first[0], first[next], first[k])
		m.addTriangle(last[0], last[k], last[next])
	}
}

func (m *mesh) addTriangle(a, b, c uint16) {
	if a != b && b != c && c != a {
		m.indices = append(m.indices, a, b, c)
	}
}

// addCone adds a horn or a spike.
func (m *mesh) addCone(base, tip vec, sides int, width, height float32, color vec, b binding) {
	m.addTube(*tip.Clone().Sub(&base), sides, 0, ring{base, width, height, color, b}, ring{tip, 0, 0, color, b})
}

// addDome adds a round bump, as high as it is wide at a depth of 1.
func (m *mesh) addDome(base, axis vec, radius, depth float32, color vec, b binding) {
	at := func(height float32) vec { return *axis.Clone().SetLength(height * radius * depth).Add(&base) }
	m.addTube(axis, 7, 0, ring{base, radius, radius, color, b}, ring{at(0.65), 0.75 * radius, 0.75 * radius, color, b}, ring{at(1), 0, 0, color, b})
}
