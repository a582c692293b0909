package raster

import (
	"context"
	"math"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// Cover says what a pixel shows.
type Cover uint8

// The kinds of cover, in the order of their opacity.
const (
	Empty   Cover = iota
	Blended       // and nothing solid behind it
	Solid
)

// Frame is the triangles that the pixels of a view show. Its zero value is ready to draw in, again and again.
type Frame struct {
	*View
	Cover    []Cover
	Triangle []uint32  // where a pixel is covered: the solid one, or else a blended one
	Nearness []float32 // of the solid triangle, or 0

	mesh      *trimesh.Mesh
	projected []projection // by point
	blended   []pane       // that show, in the order of drawing
	fragments []Fragment
}

// A pane is a blended triangle at a pixel.
type pane struct {
	triangle uint32
	x, y     uint16
}

// A projection is a point in a view, with the first column and row at or past it.
type projection struct {
	vec
	column, row int16
}

// Fragment is a triangle at a pixel.
type Fragment struct {
	Pixel, Triangle uint32
	Weights         vec // of the corners
}

// Draw replaces the frame with a picture of m.
func (f *Frame) Draw(ctx context.Context, m *trimesh.Mesh, view *View) {
	pixels := view.Width * view.Height
	f.View, f.mesh, f.blended = view, m, f.blended[:0]
	f.Cover, f.Triangle, f.Nearness = trimesh.Resize(f.Cover, pixels), trimesh.Resize(f.Triangle, pixels), trimesh.Resize(f.Nearness, pixels)
	f.projected = trimesh.Resize(f.projected, len(m.Points))
	clear(f.Cover)
	clear(f.Nearness)
	for p := range trimesh.Count(ctx, len(m.Points)) {
		at := view.project(m.Points[p])
		f.projected[p] = projection{at, int16(within(at.X, view.Width)), int16(within(at.Y, view.Height))}
	}

	var later []uint32
	for i := range trimesh.Count(ctx, len(m.Triangles)) {
		t := &m.Triangles[i]
		first := &m.Vertices[t[0]]
		a, b, c := &f.projected[first.Point], &f.projected[m.Vertices[t[1]].Point], &f.projected[m.Vertices[t[2]].Point]
		if min((a.row^b.row)|(a.row^c.row), (a.column^b.column)|(a.column^c.column)) == 0 {
			continue // between two rows or two columns, as most triangles of a dense mesh are
		}
		if material := &m.Materials[first.Material]; material.Blended {
			later = append(later, uint32(i))
		} else {
			f.fill(uint32(i), a, b, c, material)
		}
	}
	for k := range trimesh.Count(ctx, len(later)) {
		t := m.Triangles[later[k]]
		c := m.Corners(t)
		f.fill(later[k], &f.projected[c[0]], &f.projected[c[1]], &f.projected[c[2]], m.MaterialOf(t))
	}
}

// within returns the first of a picture's n rows or columns at or past v, kept out of the margins.
func within(v float32, n int) int { return min(max(int(math.Ceil(float64(v))), Margin), n-Margin) }

func (f *Frame) fill(triangle uint32, a, b, c *projection, material *trimesh.Material) {
	ab, ac := b.Sub(a.vec), c.Sub(a.vec)
	area := ab.X*ac.Y - ab.Y*ac.X
	if area < 1e-9 && (!material.DoubleSided || area > -1e-9) {
		return
	}
	slopeX, slopeY := (ab.Z*ac.Y-ac.Z*ab.Y)/area, (ac.Z*ab.X-ab.Z*ac.X)/area
	if a.Y > b.Y {
		a, b = b, a
	}
	if b.Y > c.Y {
		b, c = c, b
	}
	if a.Y > b.Y {
		a, b = b, a
	}
	// Both triangles at an edge follow it from its lower end, so they agree on every pixel.
	long, plain := (c.X-a.X)/(c.Y-a.Y), !material.Masked && !material.Blended
	for low, high := a, b; low != c; low, high = high, c {
		short := (high.X - low.X) / (high.Y - low.Y)
		for row := int(low.row); row < int(high.row); row++ {
			y := float32(row)
			x0, x1 := within(a.X+(y-a.Y)*long, f.Width), within(low.X+(y-low.Y)*short, f.Width)
			from, to := min(x0, x1), max(x0, x1)
			nearness := a.Z + (float32(from)-a.X)*slopeX + (y-a.Y)*slopeY
			for pixel := row*f.Width + from; pixel < row*f.Width+to; pixel++ {
				if nearness > f.Nearness[pixel] && (plain || f.hides(triangle, pixel-row*f.Width, row, material)) {
					f.Nearness[pixel], f.Triangle[pixel], f.Cover[pixel] = nearness, triangle, Solid
				}
				nearness += slopeX
			}
		}
	}
}

// hides reports whether a masked or blended triangle hides what is behind it, and notes a blended one that shows.
func (f *Frame) hides(triangle uint32, x, y int, material *trimesh.Material) bool {
	const maxLayers = 16 // on average; bounds the memory that a stack of panes takes
	alpha, pixel := material.Color.A, y*f.Width+x
	if material.Texture != nil || material.Painted {
		alpha = f.albedo(f.Fragment(triangle, x, y), material).A
	}
	if material.Masked {
		return alpha >= material.Cutoff
	}
	if alpha >= 1.0/255 && len(f.blended) < maxLayers*len(f.Cover) {
		f.blended = append(f.blended, pane{triangle, uint16(x), uint16(y)})
		if f.Cover[pixel] == Empty {
			f.Cover[pixel], f.Triangle[pixel] = Blended, triangle
		}
	}
	return false
}

// Fragment returns a triangle at a pixel that it covers.
func (f *Frame) Fragment(triangle uint32, x, y int) Fragment {
	a, ab, ac := f.edges(triangle)
	dx, dy, scale := float32(x)-a.X, float32(y)-a.Y, 1/(ab.X*ac.Y-ab.Y*ac.X)
	b, c := (dx*ac.Y-dy*ac.X)*scale, (dy*ab.X-dx*ab.Y)*scale
	if !(b > -0.01 && c > -0.01 && b+c < 1.01) { // rounding, in a sliver
		b, c = 1.0/3, 1.0/3
	}
	return Fragment{uint32(y*f.Width + x), triangle, vec{X: 1 - b - c, Y: b, Z: c}}
}

func (f *Frame) edges(triangle uint32) (a, ab, ac vec) {
	t, vertices := &f.mesh.Triangles[triangle], f.mesh.Vertices
	a = f.projected[vertices[t[0]].Point].vec
	return a, f.projected[vertices[t[1]].Point].Sub(a), f.projected[vertices[t[2]].Point].Sub(a)
}

// Fragments returns all that shows: the solid fragments, then the blended ones in the order of drawing.
// The slice is the frame's.
func (f *Frame) Fragments() []Fragment {
	f.fragments = f.fragments[:0]
	for y := Margin; y < f.Height-Margin; y++ {
		for x, cover := range f.Cover[y*f.Width:][:f.Width] {
			if cover == Solid {
				f.fragments = append(f.fragments, f.Fragment(f.Triangle[y*f.Width+x], x, y))
			}
		}
	}
	for _, p := range f.blended {
		f.fragments = append(f.fragments, f.Fragment(p.triangle, int(p.x), int(p.y)))
	}
	return f.fragments
}

// Passes reports whether the view sees past a point, with nothing solid at or in front of it.
// nearness is that of a frame of the view.
func (v *View) Passes(p trimesh.Vec, nearness []float32) bool {
	at := v.project(p)
	return at.Z > nearness[within(at.Y-0.5, v.Height)*v.Width+within(at.X-0.5, v.Width)]
}
