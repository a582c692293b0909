package model_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// These are meshes of the kinds that people have. With detail 1 each has a few thousand triangles,
// and the number grows with its square.
func kindsOfMesh() map[string]func(detail int) *model.Model {
	return map[string]func(int) *model.Model{
		"scan": scan, "machined": machined, "pebbles": pebbles, "cloth": cloth, "fins": fins, "leaves": leaves,
		"wires": wires, "nested": nested, "globe": globe, "lantern": lantern, "painted": painted,
	}
}

type point = vec.Vec

func at(x, y, z float64) point { return point{X: x, Y: y, Z: z} }

func matte(r, g, b float32) model.Part {
	return model.Part{Material: model.Material{Color: math32.Color4{R: r, G: g, B: b, A: 1}}}
}

func modelOf(parts ...model.Part) *model.Model { return &model.Model{Parts: parts} }

// addPatch adds a smooth grid of quads over the unit square. It has UVs if the part has a texture.
func addPatch(p *model.Part, columns, rows int, surface func(u, v float64) point) {
	first := uint32(len(p.Positions))
	for row := range rows + 1 {
		for column := range columns + 1 {
			u, v := float64(column)/float64(columns), float64(row)/float64(rows)
			const h = 1e-4
			inner := h + v*(1-2*h) // a pole has no tangent
			du, dv := surface(u+h, inner).Sub(surface(u-h, inner)), surface(u, inner+h).Sub(surface(u, inner-h))
			p.Positions, p.Normals = append(p.Positions, surface(u, v).Narrow()), append(p.Normals, du.Cross(dv).Unit().Narrow())
			if p.Material.Texture.Image != nil {
				p.UVs = append(p.UVs, math32.Vector2{X: float32(u), Y: float32(v)})
			}
			if a, next := first+uint32(row*(columns+1)+column), uint32(columns+1); row < rows && column < columns {
				p.Indices = append(p.Indices, a, a+1, a+next+1, a, a+next+1, a+next)
			}
		}
	}
}

func onSphere(u, v float64) point {
	sin, cos := math.Sincos(math.Pi * v)
	return at(sin*math.Sin(2*math.Pi*u), -cos, sin*math.Cos(2*math.Pi*u))
}

// addBall adds 4*rows*rows triangles, of which those at the poles have no area.
func addBall(p *model.Part, rows int, centre point, radius float64) {
	addPatch(p, 2*rows, rows, func(u, v float64) point { return centre.Add(onSphere(u, v).Scale(radius)) })
}

// unshared gives each triangle its own vertices and one normal, as an STL file does.
func unshared(p model.Part) model.Part {
	out := model.Part{Material: p.Material}
	for i := 0; i < len(p.Indices); i += 3 {
		a, b, c := vec.Widen(p.Positions[p.Indices[i]]), vec.Widen(p.Positions[p.Indices[i+1]]), vec.Widen(p.Positions[p.Indices[i+2]])
		if cross := b.Sub(a).Cross(c.Sub(a)); cross.Length() > 0 {
			normal, first := cross.Unit().Narrow(), uint32(len(out.Positions))
			out.Positions, out.Normals = append(out.Positions, a.Narrow(), b.Narrow(), c.Narrow()), append(out.Normals, normal, normal, normal)
			out.Indices = append(out.Indices, first, first+1, first+2)
		}
	}
	return out
}

func textureOf(side int, pixel func(u, v float64) color.NRGBA) model.Texture {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		img.SetNRGBA(i%side, i/side, pixel((float64(i%side)+0.5)/float64(side), (float64(i/side)+0.5)/float64(side)))
	}
	return model.Texture{Image: &model.Image{NRGBA: img}, WrapU: model.Clamp, WrapV: model.Clamp}
}

func randomDirection(r *rand.Rand) point {
	return at(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()).Unit()
}

// scan is one lumpy closed surface.
func scan(detail int) *model.Model {
	p := matte(0.9, 0.8, 0.7)
	addPatch(&p, 56*detail, 28*detail, func(u, v float64) point {
		d := onSphere(u, v)
		return at(1.5*d.X, d.Y, d.Z).Scale(1 + 0.25*math.Sin(4*d.X)*math.Cos(3*d.Y) + 0.03*math.Sin(11*d.Z+7*d.Y))
	})
	return modelOf(p)
}

// machined is a flat-shaded thin gear with a bore and a hub, of long slivers.
func machined(detail int) *model.Model {
	p := matte(0.7, 0.7, 0.75)
	outline := [][2]float64{{0.15, -0.02}, {1, -0.02}, {1, 0.02}, {0.3, 0.02}, {0.3, 0.4}, {0.15, 0.4}}
	for k, from := range outline {
		to := outline[(k+1)%len(outline)]
		addPatch(&p, 240*detail*detail, 1, func(u, v float64) point {
			radius := from[0] + (to[0]-from[0])*v
			radius += max(radius-0.3, 0) * 0.1 * min(max(3*math.Sin(24*math.Pi*u), -1), 1)
			return onSphere(u, 0.5).Scale(radius).Add(at(0, from[1]+(to[1]-from[1])*v, 0))
		})
	}
	return modelOf(unshared(p))
}

// pebbles is a heap of loose pieces in two materials.
func pebbles(detail int) *model.Model {
	r, parts := rand.New(rand.NewPCG(1, 1)), []model.Part{matte(0.8, 0.6, 0.3), matte(0.7, 0.6, 0.4)}
	for i := range 200 {
		addBall(&parts[i%2], 3*detail, randomDirection(r).Scale(math.Cbrt(r.Float64())), 0.2)
	}
	return modelOf(parts...)
}

// cloth is an open sheet that is seen from one side only.
func cloth(detail int) *model.Model {
	p := matte(0.3, 0.5, 0.9)
	addPatch(&p, 36*detail, 36*detail, func(u, v float64) point { return at(u, v, 0.06*math.Sin(9*u+3*v)) })
	return modelOf(p)
}

// fins is five double-sided sheets that meet in one line.
func fins(detail int) *model.Model {
	p := matte(0.9, 0.4, 0.2)
	p.Material.DoubleSided = true
	for k := range 5 {
		addPatch(&p, 16*detail, 16*detail, func(u, v float64) point {
			return onSphere(float64(k)/5+0.05*u*v, 0.5).Scale(u * (1 - 0.7*v*v)).Add(at(0, 2*v, 0))
		})
	}
	return modelOf(p)
}

// leaves is a bush of bent cards, each cut to a disc by its texture.
func leaves(detail int) *model.Model {
	r, p := rand.New(rand.NewPCG(2, 2)), matte(1, 1, 1)
	p.Material.DoubleSided, p.Material.Alpha, p.Material.Cutoff = true, model.AlphaMask, 0.5
	p.Material.Texture = textureOf(64, func(u, v float64) color.NRGBA {
		return color.NRGBA{70, 190, 60, uint8(255 * min(max(0.5+20*(0.48-math.Hypot(u-0.5, v-0.5)), 0), 1))}
	})
	for range 120 {
		centre, along := randomDirection(r).Scale(math.Cbrt(r.Float64())), randomDirection(r)
		across := along.Cross(randomDirection(r)).Unit()
		addPatch(&p, 3*detail, 3*detail, func(u, v float64) point {
			return centre.Add(along.Scale(0.7 * (u - 0.5))).Add(across.Scale(0.7 * (v - 0.5))).Add(along.Cross(across).Scale(0.2 * u * (1 - u)))
		})
	}
	return modelOf(p)
}

// wires is a cage of three thin hoops.
func wires(detail int) *model.Model {
	p := matte(0.9, 0.9, 0.5)
	for turns := range 3 {
		addPatch(&p, 64*detail, 8*detail, func(u, v float64) point {
			sin, cos := math.Sincos(2 * math.Pi * v)
			q := onSphere(u, 0.5).Scale(1 + 0.03*cos).Add(at(0, 0.03*sin, 0))
			for range turns {
				q = at(q.Y, q.Z, q.X)
			}
			return q
		})
	}
	return modelOf(p)
}

// nested is a green ball with far more red triangles hidden inside it.
func nested(detail int) *model.Model {
	r, shell, inside := rand.New(rand.NewPCG(3, 3)), matte(0.2, 0.9, 0.2), matte(1, 0, 0)
	addBall(&shell, 12*detail, point{}, 1)
	for range 30 {
		addBall(&inside, 5*detail, randomDirection(r).Scale(0.5), 0.3)
	}
	return modelOf(shell, inside)
}

// globe is a ball with a texture that has a seam: red rises with u and blue with v.
func globe(detail int) *model.Model {
	p := matte(1, 1, 1)
	p.Material.Texture = textureOf(128, func(u, v float64) color.NRGBA { return color.NRGBA{uint8(255 * u), 128, uint8(255 * v), 255} })
	addBall(&p, 26*detail, point{}, 1)
	return modelOf(p)
}

// lantern is a glowing ball in a glass one, on a glossy one.
func lantern(detail int) *model.Model {
	flame, glass, foot := matte(0, 0, 0), matte(0.6, 0.8, 1), matte(0.5, 0.3, 0.2)
	flame.Material.Emissive = math32.Color{R: 1, G: 0.8, B: 0.3}
	glass.Material.Alpha, glass.Material.Color.A = model.AlphaBlend, 0.4
	foot.Material.Specular, foot.Material.Shininess = math32.Color{R: 0.6, G: 0.6, B: 0.6}, 8
	addBall(&flame, 14*detail, point{}, 0.5)
	addBall(&glass, 14*detail, point{}, 1)
	addBall(&foot, 14*detail, at(0, -1.6, 0), 0.7)
	return modelOf(flame, glass, foot)
}

// painted is a flat unlit square, on which only the colours of the vertices draw a disc.
func painted(detail int) *model.Model {
	p := matte(1, 1, 1)
	p.Material.Unlit, p.Material.DoubleSided = true, true
	addPatch(&p, 36*detail, 36*detail, func(u, v float64) point { return at(u-0.5, v-0.5, 0) })
	for _, position := range p.Positions {
		if position.Length() < 0.3 {
			p.Colors = append(p.Colors, [4]uint8{230, 30, 30, 255})
		} else {
			p.Colors = append(p.Colors, [4]uint8{240, 240, 240, 255})
		}
	}
	return modelOf(p)
}
