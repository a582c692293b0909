package scene_test

import (
	"math"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene"
)

// The edge of a slanted square crosses texels that are 13 pixels wide. Without filtering, it strays
// from a straight line by most of one.
func TestAShadowsEdgeIsStraightCloseUp(t *testing.T) {
	s := newStudio(t)
	s.sun.SetPosition(1, 0, 1)
	s.shadows = scene.NewShadows(s.sun, 20, 64)
	defer s.shadows.Close()
	wall, caster := s.add(kinds[0], modelOf(square(0, matte)).Sized(30), 1), s.add(kinds[0], modelOf(square(0, matte)).Sized(20), 1)
	wall.put(placed(0, 0, 0))
	const slant = 0.4
	slanted := placed(15+10*math32.Sin(slant), -10*math32.Cos(slant), 15)
	slanted.Rotation.SetFromAxisAngle(&math32.Vector3{Z: 1}, slant)
	caster.put(slanted)
	s.shadows.AddReceiver(wall.Drawable)
	s.shadows.Add(caster.Drawable)

	picture := s.picture()
	const lit, shaded = 203.0, 77.0
	low, high := math.Inf(1), math.Inf(-1)
	for x := 50; x < 150; x++ {
		edge := 0.0 // the lit pixels of the column
		for y := range side {
			edge += (float64(picture.RGBAAt(x, y).G) - shaded) / (lit - shaded)
		}
		edge += math.Tan(slant) * float64(x-side/2)
		low, high = min(low, edge), max(high, edge)
	}
	if high-low > 6 || math.Abs(low-side/2) > 30 {
		t.Errorf("the edge lies between rows %.1f and %.1f of a line through row %d", low, high, side/2)
	}
}
