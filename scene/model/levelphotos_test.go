package model_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// This is a plain renderer that shares nothing with the simplifier's: it has other views and other lights,
// and tests every pixel round every triangle.

const (
	photoScale = 32 // pixels along the model's longest side
	photoSide  = 2 * photoScale
)

// A dot is a pixel: the light that it gives, and the share of what lies behind it that it hides.
type dot struct {
	light          point
	opacity, depth float64
}

type photo [photoSide][photoSide]dot

// photograph draws m from random sides, in the frame of another model.
func photograph(m, frame *model.Model) []photo {
	r, photos, bounds := rand.New(rand.NewPCG(5, 5)), make([]photo, 20), frame.Bounds()
	centre, scale := vec.Widen(bounds.Min).Add(vec.Widen(bounds.Max)).Scale(0.5), photoScale/longestSide(frame)
	for i := range photos {
		back := randomDirection(r)
		right := randomDirection(r).Cross(back).Unit()
		up := back.Cross(right)
		turn := func(p point) point { return at(p.Dot(right), p.Dot(up), p.Dot(back)) }
		for _, blended := range []bool{false, true} {
			for k := range m.Parts {
				if p := &m.Parts[k]; (p.Material.Alpha == model.AlphaBlend) == blended {
					places := make([]point, len(p.Positions))
					for v, position := range p.Positions {
						places[v] = turn(vec.Widen(position).Sub(centre)).Scale(scale).Add(at(photoScale, photoScale, photoSide))
					}
					for corners := range slices.Chunk(p.Indices, 3) {
						photos[i].draw(p, corners, places, turn)
					}
				}
			}
		}
	}
	return photos
}

func (f *photo) draw(p *model.Part, corners []uint32, places []point, turn func(point) point) {
	a, b, c := places[corners[0]], places[corners[1]], places[corners[2]]
	face := b.Sub(a).Cross(c.Sub(a))
	if face.Z == 0 || face.Z < 0 && !p.Material.DoubleSided {
		return
	}
	for y := max(math.Ceil(min(a.Y, b.Y, c.Y)), 0); y <= min(max(a.Y, b.Y, c.Y), photoSide-1); y++ {
		for x := max(math.Ceil(min(a.X, b.X, c.X)), 0); x <= min(max(a.X, b.X, c.X), photoSide-1); x++ {
			share := func(from, to point) float64 { return ((from.X-x)*(to.Y-y) - (from.Y-y)*(to.X-x)) / face.Z }
			weights, pixel := [3]float64{share(b, c), share(c, a), share(a, b)}, &f[int(y)][int(x)]
			depth := weights[0]*a.Z + weights[1]*b.Z + weights[2]*c.Z
			if slices.Min(weights[:]) < 0 || depth <= pixel.depth {
				continue
			}
			albedo, alpha, normal := surfaceAt(p, corners, weights)
			light := shine(&p.Material, albedo, turn(normal).Unit().Scale(math.Copysign(1, turn(normal).Dot(face)*face.Z)))
			if p.Material.Alpha == model.AlphaBlend {
				pixel.light, pixel.opacity = light.Scale(alpha).Add(pixel.light.Scale(1-alpha)), alpha+pixel.opacity*(1-alpha)
			} else if alpha >= float64(p.Material.Cutoff) {
				*pixel = dot{light, 1, depth}
			}
		}
	}
}

func surfaceAt(p *model.Part, corners []uint32, weights [3]float64) (albedo point, alpha float64, normal point) {
	channels := [4]float64{float64(p.Material.Color.R), float64(p.Material.Color.G), float64(p.Material.Color.B), float64(p.Material.Color.A)}
	var u, v float64
	var paint [4]float64
	for k, i := range corners {
		normal = normal.Add(vec.Widen(p.Normals[i]).Scale(weights[k]))
		if p.UVs != nil {
			u, v = u+weights[k]*float64(p.UVs[i].X), v+weights[k]*float64(p.UVs[i].Y)
		}
		for c := 0; c < 4 && p.Colors != nil; c++ {
			paint[c] += weights[k] * float64(p.Colors[i][c]) / 255
		}
	}
	for c := range channels {
		if p.Colors != nil {
			channels[c] *= paint[c]
		}
		if img := p.Material.Texture.Image; img != nil {
			side := float64(img.Rect.Dx()) - 1e-3
			channels[c] *= float64(img.Pix[img.PixOffset(int(u*side), int(v*side))+c]) / 255
		}
	}
	return at(channels[0], channels[1], channels[2]), channels[3], normal
}

func shine(m *model.Material, albedo, normal point) point {
	rgb := func(c math32.Color) point { return at(float64(c.R), float64(c.G), float64(c.B)) }
	light := albedo
	if sun := at(0.3, 0.7, 0.5).Unit(); !m.Unlit {
		facing := max(normal.Dot(sun), 0)
		highlight := math.Pow(max(2*facing*normal.Z-sun.Z, 0), float64(m.Shininess))
		light = albedo.Scale(0.35 + 0.7*facing).Add(rgb(m.Specular).Scale(0.7 * highlight))
	}
	light = light.Add(rgb(m.Emissive))
	return at(min(light.X, 1), min(light.Y, 1), min(light.Z, 1))
}

// likeness compares two crowds of objects that are so many pixels long. coverage is the ratio of the pixels
// that the objects cover apart, and difference that of the colours over blocks of 4x4 pixels, as a share of the second's.
func likeness(got, want []photo, pixels int) (coverage, difference float64) {
	const side = 96
	var covered [2]float64
	var blocks [2][side / 4 * side / 4]point
	for k, photos := range [][]photo{got, want} {
		var crowd [side][side]dot
		r, stride := rand.New(rand.NewPCG(6, 6)), photoScale/pixels
		for i := range 3 * side * side / (pixels*pixels + pixels) / 2 {
			f, left, top, firstX, firstY := &photos[i%len(photos)], r.IntN(side), r.IntN(side), r.IntN(stride), r.IntN(stride)
			for y := firstY; y < photoSide; y += stride {
				for x := firstX; x < photoSide; x += stride {
					if over := &f[y][x]; over.opacity > 0 {
						under := &crowd[(top+y/stride)%side][(left+x/stride)%side]
						*under = dot{light: over.light.Add(under.light.Scale(1 - over.opacity)), opacity: 1}
					}
				}
			}
		}
		for i := range side * side {
			pixel, block := &crowd[i/side][i%side], &blocks[k][i/side/4*(side/4)+i%side/4]
			*block = block.Add(pixel.light)
		}
		for i := range len(photos) * photoSide * photoSide {
			covered[k] += math.Ceil(photos[i/photoSide/photoSide][i/photoSide%photoSide][i%photoSide].opacity)
		}
	}
	var total float64
	for i, full := range blocks[1] {
		d := blocks[0][i].Sub(full)
		difference, total = difference+math.Abs(d.X)+math.Abs(d.Y)+math.Abs(d.Z), total+full.X+full.Y+full.Z
	}
	return covered[0] / covered[1], difference / total
}
