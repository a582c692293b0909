package main

import (
	"github.com/g3n/engine/math32"
	"github.com/qmuntal/gltf"
)

// The land is a basin into which valleys lead, one along -z and the others at even angles from it.
// The game's enemies come down them.
const betweenValleys, landRadius = 0.7, 74

// ridge is 0 in the basin and the valleys, and 1 on the hills between them.
func ridge(x, z float32) float32 {
	r, turns := math32.Sqrt(x*x+z*z), math32.Atan2(x, -z)/betweenValleys
	fromValley := math32.Abs(turns-math32.Round(turns)) * r * betweenValleys
	return ease(fromValley+1.6*noise(x/4, z/4), 6, 9.5) * ease(r, 14, 22) * (1 - 0.6*ease(z, 5, 15))
}

func onGround(x, z float32) vec {
	r := math32.Sqrt(x*x + z*z)
	return v(x, 2.4*(noise(x/9+3, z/9+7)-0.5)+0.4*noise(x/2.5, z/2.5)+2.5*ease(r, 12, 50)+ridge(x, z)*(1.6+2.6*noise(x/6, z/6+9)), z)
}

// dusk darkens the land away from the middle, which draws the eye there and hides its rim.
func dusk(color, at vec) vec {
	r := math32.Sqrt(at.X*at.X + at.Z*at.Z)
	return mix(mix(color, rgb(0x3a3562), 0.7*ease(r, 10, 42)), rgb(0x211d40), ease(r, 36, landRadius-4))
}

// The game lights and shadows the basin, which is this large. Beyond it the light is baked, which costs a pixel far less.
const basinRadius = 24

// eachTile visits the ground's triangles from near the camera to far, so that no pixel is shaded twice.
func eachTile(visit func(color, centre, a, b, c vec)) {
	const cell, cells = 2.5, 31 // from the middle to the rim
	corner := func(i, j int) vec {
		return onGround(cell*(float32(i)+0.6*(hash(i, j)-0.5)), cell*(float32(j)+0.6*(hash(j+99, i)-0.5)))
	}
	tile := func(shade float32, a, b, c vec) {
		if at := mix(mix(a, b, 0.5), c, 1.0/3); at.Length() < landRadius && at.Z < 42 {
			color := mix(rgb(0xb87458), rgb(0x8c5868), ease(noise(at.X/5, at.Z/5), 0.2, 0.8))
			color = mix(color, rgb(0x4f6c94), ease(ridge(at.X, at.Z), 0.1, 0.6))
			visit(dusk(times(color, 0.96+0.08*shade), at), at, a, b, c)
		}
	}
	for j := cells; j >= -cells; j-- {
		for i := -cells; i < cells; i++ {
			a, b, c, d := corner(i, j), corner(i, j+1), corner(i+1, j+1), corner(i+1, j)
			if (i+j)&1 == 0 {
				a, b, c, d = b, c, d, a
			}
			tile(hash(i, j+200), a, b, c)
			tile(hash(i, j+300), a, c, d)
		}
	}
}

// ground is all of the land, to stand on and not to draw.
func ground() *gltf.Document {
	m := new(mesh)
	eachTile(func(_, _, a, b, c vec) { m.addTriangle(v(1, 1, 1), a, b, c) })
	return document(m)
}

func basin() *gltf.Document {
	m := new(mesh)
	eachTile(func(color, at, a, b, c vec) {
		if at.Length() < basinRadius {
			m.addTriangle(color, a, b, c)
		}
	})
	return document(m)
}

// hills are the rest of the land, with pines, boulders and crystals where no enemy walks.
func hills() *gltf.Document {
	m, up := &mesh{unlit: true, baked: true}, v(0, 1, 0)
	boulder := func(at vec, size float32, k int) {
		m.addLathe(dusk(rgb(0x9a8fb0), at), at, v(hash(k, 4)-0.5, 1.2, hash(k, 5)-0.5), 5,
			section{-0.5, size}, section{0.5 * size, 0.8 * size}, section{0.9 * size, 0})
	}
	crystal := func(at vec, size float32, k int) {
		for shard := range 3 {
			length := size * (1.7 - 0.4*float32(shard))
			m.addLathe(times(rgb(0xff68d0), 1.5), at, v(hash(k, 8+shard)-0.5, 0.7, hash(k, 12+shard)-0.5), 4,
				section{-0.3, 0.1 * size}, section{0.7 * length, 0.26 * size}, section{length, 0})
		}
	}
	for k := range 9 { // along the near edge of the picture
		at := onGround(1.7*float32(k-4)+hash(k, 20), 9.4+1.6*hash(k, 21))
		if boulder(at, 0.2+0.55*hash(k, 22), k); k%4 == 2 {
			crystal(*at.Add(&vec{X: 0.9}), 0.8, k)
		}
	}
	const tries = 1100
	for k := range tries {
		at, size := onGround(110*(hash(k, 1)-0.5), 12-76*float32(k)/tries), 0.7+0.7*hash(k, 3)
		switch kind := hash(k, 6); {
		case ridge(at.X, at.Z) < 0.6 || at.Length() > landRadius-6 || math32.Abs(at.X) > 28-0.7*at.Z: // or out of sight
		case kind < 0.4:
			m.addLathe(dusk(mix(rgb(0x1fb09a), rgb(0x2f80b0), hash(k, 7)), at), at, up, 5,
				section{0.3 * size, size}, section{1.6 * size, 0.35 * size}, section{1.5 * size, 0.7 * size}, section{3.2 * size, 0})
			m.addLathe(rgb(0x2a2038), at, up, 3, section{-0.4, 0.2}, section{0.5, 0.2})
		case kind < 0.48:
			boulder(at, size, k)
		case kind < 0.54:
			crystal(at, size, k)
		}
	}
	eachTile(func(color, at, a, b, c vec) {
		if at.Length() >= basinRadius {
			m.addTriangle(color, a, b, c)
		}
	})
	return document(m)
}
