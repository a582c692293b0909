package main

import (
	"github.com/g3n/engine/math32"
	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/ext/specular"
	"github.com/qmuntal/gltf/ext/unlit"
	"github.com/qmuntal/gltf/modeler"
)

type vec = math32.Vector3

func v(x, y, z float32) vec { return vec{X: x, Y: y, Z: z} }

// rgb returns 0xRRGGBB as sRGB from 0 to 1.
func rgb(hex uint32) vec {
	return v(float32(hex>>16)/255, float32(hex>>8&0xff)/255, float32(hex&0xff)/255)
}

func mix(a, b vec, t float32) vec { return *a.Lerp(&b, t) }

func times(a vec, k float32) vec { return *a.MultiplyScalar(k) }

// ease rises smoothly from 0 to 1 as t goes from one value to another.
func ease(t, from, to float32) float32 {
	t = min(max((t-from)/(to-from), 0), 1)
	return t * t * (3 - 2*t)
}

// hash returns a number from 0 to 1 that looks random.
func hash(x, y int) float32 {
	n := uint32(x)*0x9e3779b1 + uint32(y)*0x85ebca77
	n = (n ^ n>>15) * 0x2c1b3c6d
	n = (n ^ n>>12) * 0x297a2d39
	return float32((n^n>>15)&0xffff) / 0xffff
}

// noise goes smoothly between the hashes of whole coordinates.
func noise(x, y float32) float32 {
	i, j := int(math32.Floor(x)), int(math32.Floor(y))
	s, t := ease(x-float32(i), 0, 1), ease(y-float32(j), 0, 1)
	return (hash(i, j)*(1-s)+hash(i+1, j)*s)*(1-t) + (hash(i, j+1)*(1-s)+hash(i+1, j+1)*s)*t
}

// A mesh is triangles of one colour each. It has no normals, so each is lit flat.
type mesh struct {
	positions [][3]float32
	colors    [][3]uint16 // linear
	unlit     bool
	baked     bool // the game's sun and ambient light are in the colours
}

func lit(color, normal vec) vec {
	light := times(rgb(0xffd2a0), 0.9*max(0, normal.Dot(new(v(-3, 2.4, 1)).Normalize())))
	return *color.Multiply(light.Add(new(times(rgb(0x9098ff), 0.45))))
}

func (m *mesh) addTriangle(color, a, b, c vec) {
	if a == b || b == c || c == a {
		return
	}
	if m.baked {
		color = lit(color, *b.Clone().Sub(&a).Cross(c.Clone().Sub(&a)).Normalize())
	}
	linear := func(v float32) uint16 { return uint16(0xffff * math32.Pow((min(v, 1)+0.055)/1.055, 2.4)) }
	for _, p := range []vec{a, b, c} {
		m.positions = append(m.positions, [3]float32{p.X, p.Y, p.Z})
		m.colors = append(m.colors, [3]uint16{linear(color.X), linear(color.Y), linear(color.Z)})
	}
}

// A section is a radius at a distance along an axis.
type section struct{ along, radius float32 }

// addLathe turns sections about an axis from base. Only a radius of 0 closes an end.
func (m *mesh) addLathe(color, base, axis vec, sides int, sections ...section) {
	across := v(1, 0, 0)
	across.Sub(axis.Normalize().Clone().MultiplyScalar(axis.X)).Normalize()
	other := *axis.Clone().Cross(&across)
	at := func(s section, side int) vec {
		angle := 2 * math32.Pi * (float32(side%sides) + 0.5) / float32(sides)
		p := times(axis, s.along)
		return *p.Add(&base).Add(new(times(across, s.radius*math32.Cos(angle)))).Add(new(times(other, s.radius*math32.Sin(angle))))
	}
	for i, to := range sections[1:] {
		for k := range sides {
			m.addTriangle(color, at(sections[i], k), at(sections[i], k+1), at(to, k+1))
			m.addTriangle(color, at(sections[i], k), at(to, k+1), at(to, k))
		}
	}
}

// document makes one model of meshes, each with a matte or an unlit material.
func document(meshes ...*mesh) *gltf.Document {
	doc, whole := gltf.NewDocument(), new(gltf.Mesh)
	doc.Asset.Generator, doc.ExtensionsUsed = "respawn", []string{specular.ExtensionName, unlit.ExtensionName}
	for k, m := range meshes {
		// A specular-glossiness material is drawn with Phong, which costs a ground less than a physical one.
		material := &gltf.Material{Extensions: gltf.Extensions{specular.ExtensionName: &specular.PBRSpecularGlossiness{SpecularFactor: new([3]float64)}}}
		if m.unlit {
			material.Extensions = gltf.Extensions{unlit.ExtensionName: unlit.Unlit{}}
		}
		doc.Materials = append(doc.Materials, material)
		whole.Primitives = append(whole.Primitives, &gltf.Primitive{Material: new(k), Attributes: gltf.PrimitiveAttributes{
			gltf.POSITION: modeler.WritePosition(doc, m.positions), gltf.COLOR_0: modeler.WriteColor(doc, m.colors),
		}})
	}
	doc.Meshes, doc.Nodes, doc.Scenes[0].Nodes = []*gltf.Mesh{whole}, []*gltf.Node{{Mesh: new(0)}}, []int{0}
	return doc
}
