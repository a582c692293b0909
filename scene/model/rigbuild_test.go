package model_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// channel is one animated property: accessors of its times and values.
type channel struct {
	node                int
	path, interpolation string
	times, values       int
}

func (d *document) keys(node int, path, interpolation string, times []float32, values ...float32) channel {
	kind := map[string]string{"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}[path]
	return channel{node, path, interpolation, d.floats("SCALAR", times...), d.floats(kind, values...)}
}

// ramp goes linearly from one value to another in a second.
func (d *document) ramp(node int, path string, values ...float32) channel {
	return d.keys(node, path, "LINEAR", []float32{0, 1}, values...)
}

func (d *document) clip(name string, channels ...channel) *document {
	var targets, samplers []string
	for i, c := range channels {
		targets = append(targets, fmt.Sprintf(`{"sampler":%d,"target":{"node":%d,"path":%q}}`, i, c.node, c.path))
		samplers = append(samplers, fmt.Sprintf(`{"input":%d,"output":%d,"interpolation":%q}`, c.times, c.values, c.interpolation))
	}
	d.add("animations", `{"name":%q,"channels":[%s],"samplers":[%s]}`, name, strings.Join(targets, ","), strings.Join(samplers, ","))
	return d
}

// turn goes from no rotation to one about Z in a second.
func (d *document) turn(node int, degrees float64) channel {
	sine, cosine := math.Sincos(degrees * math.Pi / 360)
	return d.ramp(node, "rotation", 0, 0, 0, 1, 0, 0, float32(sine), float32(cosine))
}

// tube is a closed tube round the X axis from 0 to 4, as positions and indices.
func tube(rings int, radius float64) (positions []float32, indices []uint16) {
	sides := rings + 1
	for ring := range rings + 2 {
		for side := range sides {
			y, z := math.Sincos(2 * math.Pi * float64(side) / float64(sides))
			r := radius
			if ring == 0 || ring == rings+1 {
				r = 0
			}
			positions = append(positions, 4*float32(min(max(ring-1, 0), rings-1))/float32(rings-1), float32(r*y), float32(r*z))
			if a, b := uint16(ring*sides+side), uint16(ring*sides+(side+1)%sides); ring <= rings {
				indices = append(indices, a, a+uint16(sides), b, b, a+uint16(sides), b+uint16(sides))
			}
		}
	}
	return positions, indices
}

// armDocument is a tube whose half beyond x = 2 follows an elbow, which bends by a right angle.
func armDocument(rings int) *document {
	d := newDocument()
	positions, indices := tube(rings, 0.4)
	var weights []float32
	for p := range slices.Chunk(positions, 3) {
		share := min(max(p[0]-1.5, 0), 1)
		weights = append(weights, 1-share, share, 0, 0)
	}
	d.mesh(`"attributes":{"POSITION":%d,"JOINTS_0":%d,"WEIGHTS_0":%d},"indices":%d`, d.floats("VEC3", positions...),
		d.accessor("VEC4", 5121, len(weights)/4, strings.Repeat("\x00\x01\x02\x00", len(weights)/4), ""), d.floats("VEC4", weights...), d.indices(indices...))
	d.add("skins", `{"joints":[1,2,3],"inverseBindMatrices":%d}`, d.floats("MAT4", slices.Concat(shift(0), shift(-2), shift(-4))...))
	d.with("nodes", `{"name":"Arm","mesh":0,"skin":0,"translation":[9,9,9]}`, `{"name":"Shoulder","children":[2]}`,
		`{"name":"Elbow","translation":[2,0,0],"children":[3]}`, `{"name":"Hand","translation":[2,0,0]}`)
	return d.clip("Armature|Bend", d.turn(2, 90), d.ramp(0, "translation", 0, 0, 0, 5, 5, 5))
}

func shift(x float32) []float32 { return []float32{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1} }

// revealDocument has the triangle, and another at x = 5 that grows from nothing, mirrored.
func revealDocument() *document {
	d := newDocument().triangle().with("nodes", `{"mesh":0}`, `{"mesh":0,"translation":[5,0,0],"scale":[0,0,0]}`, `{"mesh":0,"scale":[0,0,0]}`)
	return d.clip("", d.ramp(1, "scale", 0, 0, 0, -2, 2, 2))
}

// flapDocument is a unit square without normals, one corner of which a morph target lifts by 1.
func flapDocument(weights string) *document {
	d := newDocument()
	lift := d.add("accessors", `{"type":"VEC3","componentType":5126,"count":4,
		"sparse":{"count":1,"indices":{"bufferView":%d,"componentType":5121},"values":{"bufferView":%d}}}`, d.view("\x03", 0), d.view(little([]float32{0, 0, 1}), 0))
	d.add("meshes", `{"weights":%s,"primitives":[{"attributes":{"POSITION":%d},"indices":%d,"targets":[{"POSITION":%d}]}]}`,
		weights, d.floats("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0), d.indices(0, 1, 2, 2, 1, 3), lift)
	return d.with("nodes", `{"mesh":0}`).clip("", d.ramp(0, "weights", 0, 1))
}

// tumblingDocument is a chain of morphing triangles, all of whose properties have random keys.
func tumblingDocument(random *rand.Rand) *document {
	d := newDocument()
	d.add("meshes", `{"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":%d}]}]}`, d.floats("VEC3", 0, 0, 1, 0.5, 0, 0, 0, 0, 0))
	d.with("nodes", `{"mesh":0,"children":[1]}`, `{"mesh":0,"children":[2],"translation":[1,0,0]}`, `{"mesh":0,"translation":[1,0,0],"scale":[-1,1,1]}`)
	var channels []channel
	for node := range 3 {
		for i, path := range []string{"translation", "rotation", "scale", "weights"} {
			interpolation := []string{"LINEAR", "STEP", "CUBICSPLINE"}[random.IntN(3)]
			var times, values []float32
			for time := float32(0); len(times) < 2+random.IntN(3); {
				time += 0.05 + random.Float32()
				times = append(times, time)
				for range []int{3, 4, 3, 1}[i] * (1 + 2*strings.Count(interpolation, "CUBIC")) {
					values = append(values, 1.5*random.Float32()-0.3)
				}
			}
			channels = append(channels, d.keys(node, path, interpolation, times, values...))
		}
	}
	return d.clip("", channels...)
}
