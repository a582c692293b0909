package model

import (
	"math"
	"strings"

	"github.com/g3n/engine/math32"
)

// Shapes returns the names of the built-in shapes.
func Shapes() []string { return []string{"cube", "sphere", "cylinder", "torus"} }

// Shape builds the named shape: white, matte, centred on the origin, with a longest side of 1.
// Letter case does not matter. It reports false for a name that Shapes does not list.
func Shape(name string) (*Model, bool) {
	p := Part{Material: plain()}
	switch strings.ToLower(name) {
	case "cube":
		p.addCube()
	case "sphere":
		outline := arc(0, 0.5, math.Pi, 12)
		outline[0].radius, outline[len(outline)-1].radius = 0, 0 // exactly, for a closed pole
		p.revolve(outline)
	case "cylinder":
		p.revolve([]outlinePoint{{0, -0.5, 0, -1}, {0.5, -0.5, 0, -1}})
		p.revolve([]outlinePoint{{0.5, -0.5, 1, 0}, {0.5, 0.5, 1, 0}})
		p.revolve([]outlinePoint{{0.5, 0.5, 0, 1}, {0, 0.5, 0, 1}})
	case "torus":
		outline := arc(0.35, 0.15, 2*math.Pi, 12)
		outline[len(outline)-1] = outline[0]
		p.revolve(outline)
	default:
		return nil, false
	}
	return &Model{Parts: []Part{p}}, true
}

// plain returns the material of a surface that names none. It is white so that a tint shows true.
func plain() Material { return Material{Color: math32.Color4{R: 1, G: 1, B: 1, A: 1}} }

func (p *Part) addVertex(position, normal vec) {
	p.Positions = append(p.Positions, position.narrow())
	p.Normals = append(p.Normals, normal.narrow())
}

func (p *Part) addCube() {
	for _, normal := range [...]vec{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}} {
		first := uint32(len(p.Positions))
		p.Indices = append(p.Indices, first, first+1, first+2, first, first+2, first+3)
		// Opposite faces are cut along parallel diagonals, which gives each face a corner of its own
		// and lets a renderer draw the cube from eight vertices.
		side := vec{normal.z, normal.x, normal.y}
		if normal.x+normal.y+normal.z < 0 {
			side = normal.cross(side)
		}
		for range 4 {
			next := normal.cross(side)
			p.addVertex(normal.add(side).add(next).scale(0.5), normal)
			side = next
		}
	}
}

// outlinePoint is a point of a shape's section through the Y axis, and the normal there.
type outlinePoint struct{ radius, y, outward, upward float64 }

// arc returns part of a circle whose centre is offset from the axis, from its lowest point outwards.
func arc(offset, radius, sweep float64, steps int) []outlinePoint {
	outline := make([]outlinePoint, steps+1)
	for i := range outline {
		sin, cos := math.Sincos(sweep * float64(i) / float64(steps))
		outline[i] = outlinePoint{offset + radius*sin, -radius * cos, sin, -cos}
	}
	return outline
}

// revolve adds the surface that an outline sweeps round the Y axis.
func (p *Part) revolve(outline []outlinePoint) {
	const sides = 20 // a multiple of 4, so that the shape touches its bounds
	var below uint32
	for row, o := range outline {
		ring := uint32(len(p.Positions))
		for i := range sides {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
			p.addVertex(vec{o.radius * sin, o.y, o.radius * cos}, vec{o.outward * sin, o.upward, o.outward * cos})
		}
		for i := uint32(0); row > 0 && i < sides; i++ {
			next := (i + 1) % sides
			if outline[row-1].radius > 0 {
				p.Indices = append(p.Indices, below+i, below+next, ring+next)
			}
			if o.radius > 0 {
				p.Indices = append(p.Indices, below+i, ring+next, ring+i)
			}
		}
		below = ring
	}
}
