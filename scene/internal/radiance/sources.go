package radiance

import (
	"image"
	"math"

	"github.com/g3n/engine/math32"
	"golang.org/x/image/draw"
)

// A panel is a rectangle that faces the middle of the studio, a unit away.
type panel struct {
	centre, right, up vector // right and up are divided by its half sides
	light             float32
}

// newPanel takes degrees: from +z towards +x, and above the horizon.
func newPanel(heading, elevation, width, height, light float32) panel {
	heading, elevation = math32.DegToRad(heading), math32.DegToRad(elevation)
	level := math32.Cos(elevation)
	p := panel{light: light}
	p.centre.Set(level*math32.Sin(heading), math32.Sin(elevation), level*math32.Cos(heading))
	p.right.Set(math32.Cos(heading), 0, -math32.Sin(heading))
	p.up.CrossVectors(&p.centre, &p.right).DivideScalar(height / 2)
	p.right.DivideScalar(width / 2)
	return p
}

// Studio returns a grey room with a dark floor, soft boxes all round, and dark screens between them
// that give a mirror edges to show.
func Studio() *Map {
	panels := [...]panel{
		newPanel(-42, 2, 0.45, 0.6, 0.14), newPanel(88, 0, 0.4, 0.5, 0.12), newPanel(-150, 4, 0.7, 0.6, 0.16),
		newPanel(0, 88, 0.6, 0.6, 7),
		newPanel(-12, 24, 0.42, 0.34, 11), newPanel(56, 14, 0.2, 0.75, 9), newPanel(-76, 22, 0.34, 0.5, 12),
		newPanel(128, 30, 0.45, 0.34, 10), newPanel(-172, 36, 0.5, 0.25, 8), newPanel(14, -14, 0.6, 0.3, 2.2),
	}
	step := func(from, to, v float32) float32 {
		t := min(max((v-from)/(to-from), 0), 1)
		return t * t * (3 - 2*t)
	}
	return newMap(func(d vector) vector {
		light := 0.6 - 0.24*step(-0.9, -0.3, d.Y) + 0.3*step(-0.34, -0.26, d.Y) + 0.15*step(0.3, 0.9, d.Y)
		for i := range panels {
			if p := &panels[i]; d.Dot(&p.centre) > 0.8 {
				off := max(math32.Abs(d.Dot(&p.right)), math32.Abs(d.Dot(&p.up))) / d.Dot(&p.centre)
				light += (p.light - light) * step(1.15, 0.85, off)
			}
		}
		return vector{X: light, Y: light, Z: light}
	})
}

// Panorama returns the light of an equirectangular sRGB picture, whose middle is -z and whose top is +y.
func Panorama(picture image.Image) *Map {
	const width, height = 256, 128 // with pixels as large as the map's texels
	small := image.NewRGBA64(image.Rect(0, 0, width, height))
	draw.BiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Src, nil)
	return newMap(func(d vector) (sum vector) {
		x := (math.Atan2(float64(d.X), float64(-d.Z))/(2*math.Pi)+1.5)*width - 0.5
		y := min(max(math.Acos(float64(min(max(d.Y, -1), 1)))/math.Pi*height-0.5, 0), height-1)
		for k := range 4 {
			column, row := int(x)+k%2, int(y)+k/2
			c := small.RGBA64At(column%width, row)
			light := vector{X: Linear(float32(c.R) / 0xffff), Y: Linear(float32(c.G) / 0xffff), Z: Linear(float32(c.B) / 0xffff)}
			sum = plus(sum, light, float32((1-math.Abs(x-float64(column)))*(1-math.Abs(y-float64(row)))))
		}
		return sum
	})
}
