package model

import (
	"math"
	"strings"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Shapes returns the names of the built-in shapes.
func Shapes() []string { return []string{"cube", "sphere", "cylinder", "torus"} }

// Shape builds the named shape: white, matte, centred on the origin, with a longest side of 1.
// Letter case does not matter. It reports false for a name that Shapes does not list.
func Shape(name string) (*Model, bool) {
	p := Part{Material: newMaterial(asset.Plain())}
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

func (p *Part) addVertex(position, normal vec.Vec) {
	p.Positions = append(p.Positions, position.Narrow())
	p.Normals = append(p.Normals, normal.Narrow())
}

func (p *Part) addCube() {
	for _, normal := range [...]vec.Vec{{X: 1, Y: 0, Z: 0}, {X: -1, Y: 0, Z: 0}, {X: 0, Y: 1, Z: 0}, {X: 0, Y: -1, Z: 0}, {X: 0, Y: 0, Z: 1}, {X: 0, Y: 0, Z: -1}} {
		first := uint32(len(p.Positions))
		p.Indices = append(p.Indices, first, first+1, first+2, first, first+2, first+3)
		// Opposite faces are cut along parallel diagonals, which gives each face a corner of its own
		// and lets a renderer draw the cube from eight vertices.
		side := vec.Vec{X: normal.Z, Y: normal.X, Z: normal.Y}
		if normal.X+normal.Y+normal.Z < 0 {
			side = normal.Cross(side)
		}
		for range 4 {
			next := normal.Cross(side)
			p.addVertex(normal.Add(side).Add(next).Scale(0.5), normal)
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
			p.addVertex(vec.Vec{X: o.radius * sin, Y: o.y, Z: o.radius * cos}, vec.Vec{X: o.outward * sin, Y: o.upward, Z: o.outward * cos})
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
