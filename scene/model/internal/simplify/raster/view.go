// Package raster draws small pictures of a mesh as the renderer would, without GL.
package raster

import (
	"context"
	"math"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

type vec = trimesh.Vec

// Margin is the number of pixels round a picture on which nothing is drawn.
const Margin = 3

// View is an orthographic camera and its picture's size.
type View struct {
	Right, Up, Back vec     // of unit length; Back points at the camera
	Scale           float32 // pixels in a unit
	Width, Height   int

	left, bottom float32 // of the picture, in pixels from the origin
	minify       float32 // pixels in one of those for which textures are filtered
	sun, halfway vec
}

// NewView returns view i of n that are spread evenly over all directions, framing m.
func NewView(ctx context.Context, m *trimesh.Mesh, i, n int, scale float32) View {
	const goldenAngle = 2.399963229728653
	height, turn := 1-(2*float64(i)+1)/float64(n), goldenAngle*float64(i)+float64(n)
	radius := math.Sqrt(1 - height*height)
	v := View{Scale: scale, minify: 1}
	v.Back = vec{X: float32(radius * math.Cos(turn)), Y: float32(height), Z: float32(radius * math.Sin(turn))}
	// Each view has its own roll, so that neither the pixel grid nor the sun follows the model's axes.
	level := vec{Y: 1}.Cross(v.Back).Unit()
	sin, cos := math.Sincos(1.1*float64(i) + 0.4)
	v.Right = level.Scale(float32(cos)).AddScaled(v.Back.Cross(level), float32(sin))
	v.Up = v.Back.Cross(v.Right)
	v.sun = v.Back.AddScaled(v.Up, 1).Unit()
	v.halfway = v.sun.Add(v.Back).Unit()

	var left, right, bottom, top float32
	for p := range trimesh.Count(ctx, len(m.Points)) {
		x, y := m.Points[p].Dot(v.Right), m.Points[p].Dot(v.Up)
		left, right = widen(left, right, x)
		bottom, top = widen(bottom, top, y)
	}
	room := Margin + 1 + 0.04*scale // a coarse level's corners stand out
	v.left, v.bottom = left*scale-room, bottom*scale-room
	v.Width, v.Height = int((right-left)*scale+2*room)+1, int((top-bottom)*scale+2*room)+1
	return v
}

// FilterFor makes the view filter textures as one of another scale would.
func (v *View) FilterFor(scale float32) { v.minify = v.Scale / scale }

// widen widens the range from low to high to take in v.
func widen(low, high, v float32) (float32, float32) {
	if v < low {
		low = v
	}
	if v > high {
		high = v
	}
	return low, high
}

// project returns a point's place in pixels, whose centres are whole numbers, and its nearness, above 0.
func (v *View) project(p vec) vec {
	return vec{X: p.Dot(v.Right)*v.Scale - v.left, Y: p.Dot(v.Up)*v.Scale - v.bottom, Z: p.Dot(v.Back) + 2}
}

// Point returns what lies at a pixel and a nearness.
func (v *View) Point(pixel int, nearness float32) trimesh.Vec {
	x, y := float32(pixel%v.Width)+v.left, float32(pixel/v.Width)+v.bottom
	return v.Back.Scale(nearness-2).AddScaled(v.Right, x/v.Scale).AddScaled(v.Up, y/v.Scale)
}
