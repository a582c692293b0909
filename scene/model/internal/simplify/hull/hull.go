// Package hull wraps what can be seen of a mesh in one closed surface, whatever pieces it is made of.
package hull

import "github.com/respawn/respawn/scene/model/internal/simplify/trimesh"

type vec = trimesh.Vec

// Grid is cubic cells that are filled where a surface was seen, or where none could be.
type Grid struct {
	low   vec
	side  float32 // of a cell
	count [3]int  // of cells, with an empty one at each end
	cells []cell
}

type cell struct {
	position, color vec // sums over the samples
	samples         float32
	hidden          bool
}

func (c *cell) filled() bool { return c.samples > 0 || c.hidden }

// NewGrid returns an empty grid over a box.
func NewGrid(low, high vec, side float32) *Grid {
	g, cells := &Grid{side: side}, high.Sub(low).Scale(1/side)
	g.count = [3]int{int(cells.X) + 3, int(cells.Y) + 3, int(cells.Z) + 3}
	g.low = low.Add(high).Sub(vec{X: float32(g.count[0]), Y: float32(g.count[1]), Z: float32(g.count[2])}.Scale(side)).Scale(0.5)
	g.cells = make([]cell, g.count[0]*g.count[1]*g.count[2])
	return g
}

// Add notes a point of the surface.
func (g *Grid) Add(position, color vec) {
	at := position.Sub(g.low).Scale(1 / g.side)
	inner := func(v float32, axis int) int { return min(max(int(v), 1), g.count[axis]-2) }
	c := &g.cells[(inner(at.Z, 2)*g.count[1]+inner(at.Y, 1))*g.count[0]+inner(at.X, 0)]
	c.position, c.color, c.samples = c.position.Add(position), c.color.Add(color), c.samples+1
}

// Fill fills the cells whose centres are hidden.
func (g *Grid) Fill(hidden func(vec) bool) {
	for z := 1; z < g.count[2]-1; z++ {
		for y := 1; y < g.count[1]-1; y++ {
			for x := 1; x < g.count[0]-1; x++ {
				if c := &g.cells[(z*g.count[1]+y)*g.count[0]+x]; c.samples == 0 {
					c.hidden = hidden(g.corner(x, y, z).Add(trimesh.Grey(g.side / 2)))
				}
			}
		}
	}
}

// corner returns the low corner of a cell.
func (g *Grid) corner(x, y, z int) vec {
	return g.low.AddScaled(vec{X: float32(x), Y: float32(y), Z: float32(z)}, g.side)
}

// Mesh returns the faces between filled and empty cells, with their corners drawn towards the surface nearby.
// It has one material, which shows the vertices' colours.
func (g *Grid) Mesh() *trimesh.Mesh {
	m := &trimesh.Mesh{Materials: []trimesh.Material{{Color: trimesh.Color{RGB: trimesh.Grey(1), A: 1}, Faceted: true, Painted: true}}}
	steps := [3]int{1, g.count[0], g.count[0] * g.count[1]}
	vertices := make([]uint32, len(g.cells)) // 1 plus the one at each cell's low corner
	vertex := func(at int) uint32 {
		if vertices[at] == 0 {
			g.addVertex(m, at, steps)
			vertices[at] = uint32(len(m.Vertices))
		}
		return vertices[at] - 1
	}
	for at := steps[2]; at < len(g.cells); at++ {
		for axis, step := range steps {
			if g.cells[at].filled() == g.cells[at-step].filled() {
				continue
			}
			u, v := steps[(axis+1)%3], steps[(axis+2)%3]
			if g.cells[at].filled() {
				u, v = v, u
			}
			a, b, c, d := vertex(at), vertex(at+u), vertex(at+u+v), vertex(at+v)
			m.Triangles = append(m.Triangles, trimesh.Triangle{a, b, c}, trimesh.Triangle{a, c, d})
		}
	}
	return m
}

func (g *Grid) addVertex(m *trimesh.Mesh, at int, steps [3]int) {
	point := g.corner(at%steps[1], at%steps[2]/steps[1], at/steps[2])
	var near cell
	for k := range 8 {
		c := &g.cells[at-(k&1)*steps[0]-(k>>1&1)*steps[1]-(k>>2)*steps[2]]
		near.position, near.color, near.samples = near.position.Add(c.position), near.color.Add(c.color), near.samples+c.samples
	}
	if near.samples > 0 {
		// Not all the way, or a wire would have no width from which to be fitted.
		point = point.AddScaled(near.position.Scale(1/near.samples).Sub(point), 0.8)
		near.color = near.color.Scale(1 / near.samples)
	}
	m.Vertices = append(m.Vertices, trimesh.Vertex{Point: uint32(len(m.Points)), Color: trimesh.Color{RGB: near.color, A: 1}.Bytes()})
	m.Points = append(m.Points, point)
}
