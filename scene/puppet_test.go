package scene_test

import (
	"bytes"
	"context"
	"math"
	"testing/fstest"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"

	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// puppetFiles has an animated model, puppet.glb, with a clip of one second for each way of moving. Its
// skinned arm runs up the y axis, with the joints Shoulder at 0 and Elbow at 1, and holds a rigid,
// flat-shaded Lamp at 2. A Bud on the arm's side has a morph target.
//
//	Bend    the elbow turns evenly about z, to a right angle
//	Swing   the shoulder turns about x and back, by a cubic spline, and the lamp stretches
//	Hop     the shoulder steps along x, by 1 at 0.4 s and by 2 at 0.7 s
//	Swell   the bud grows, while the elbow turns
//	Leave   the shoulder moves evenly by 30 along x
//	Stay    one key, with the elbow bent
func puppetFiles() fstest.MapFS {
	doc := gltf.NewDocument()
	plain := func(r, g, b float64) *int {
		doc.Materials = append(doc.Materials, &gltf.Material{PBRMetallicRoughness: &gltf.PBRMetallicRoughness{
			BaseColorFactor: &[4]float64{r, g, b, 1}, MetallicFactor: new(0.0), RoughnessFactor: new(0.8),
		}})
		return new(len(doc.Materials) - 1)
	}
	const rings, sides = 20, 16
	var positions, normals [][3]float32
	var weights [][4]float32
	var joints [][4]uint8
	var indices []uint16
	for ring := range uint16(rings + 1) {
		for k := range uint16(sides) {
			sin, cos := math.Sincos(2 * math.Pi * float64(k) / sides)
			y := 2 * float32(ring) / rings
			lower := min(max(1.5-y, 0), 1)
			positions, normals = append(positions, [3]float32{0.3 * float32(sin), y, 0.3 * float32(cos)}), append(normals, [3]float32{float32(sin), 0, float32(cos)})
			joints, weights = append(joints, [4]uint8{0, 1}), append(weights, [4]float32{lower, 1 - lower})
			if a, b := ring*sides+k, ring*sides+(k+1)%sides; ring < rings {
				indices = append(indices, a, b, b+sides, a, b+sides, a+sides)
			}
		}
	}
	arm := &gltf.Primitive{Material: plain(0.9, 0.4, 0.1), Indices: new(modeler.WriteIndices(doc, indices)), Attributes: gltf.PrimitiveAttributes{
		gltf.POSITION: modeler.WritePosition(doc, positions), gltf.NORMAL: modeler.WriteNormal(doc, normals),
		gltf.JOINTS_0: modeler.WriteJoints(doc, joints), gltf.WEIGHTS_0: modeler.WriteWeights(doc, weights),
	}}
	corners := [][3]float32{{0.4, 0, 0}, {0, 0.4, 0}, {0, 0, 0.4}, {-0.4, 0, 0}, {0, -0.4, 0}, {0, 0, -0.4}}
	octahedron := func(material *int) *gltf.Primitive {
		return &gltf.Primitive{
			Material: material, Attributes: gltf.PrimitiveAttributes{gltf.POSITION: modeler.WritePosition(doc, corners)},
			Indices: new(modeler.WriteIndices(doc, []uint16{0, 1, 2, 1, 3, 2, 3, 4, 2, 4, 0, 2, 1, 0, 5, 3, 1, 5, 4, 3, 5, 0, 4, 5})),
		}
	}
	lamp, bud := octahedron(plain(0.1, 0.5, 0.9)), octahedron(plain(0.2, 0.9, 0.2))
	bud.Targets = []gltf.PrimitiveAttributes{{gltf.POSITION: modeler.WritePosition(doc, corners)}}
	doc.Meshes = []*gltf.Mesh{{Primitives: []*gltf.Primitive{arm}}, {Primitives: []*gltf.Primitive{lamp}}, {Primitives: []*gltf.Primitive{bud}}}

	const shoulder, elbow, lampNode, budNode, armNode = 0, 1, 2, 3, 4
	doc.Nodes = []*gltf.Node{
		{Name: "Shoulder", Children: []int{elbow, budNode}},
		{Name: "Elbow", Translation: [3]float64{0, 1, 0}, Children: []int{lampNode}},
		{Name: "Lamp", Translation: [3]float64{0, 1, 0}, Mesh: new(1)},
		{Name: "Bud", Translation: [3]float64{0.7, 0.4, 0}, Mesh: new(2)},
		{Name: "Arm", Mesh: new(0), Skin: new(0)},
	}
	doc.Scenes[0].Nodes = []int{shoulder, armNode}
	unbind := [][4][4]float32{{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}, {{1}, {0, 1, 0, -1}, {0, 0, 1}, {0, 0, 0, 1}}}
	doc.Skins = []*gltf.Skin{{Joints: []int{shoulder, elbow}, InverseBindMatrices: new(modeler.WriteAccessor(doc, gltf.TargetNone, unbind))}}

	type channel struct {
		node          int
		path          gltf.TRSProperty
		interpolation gltf.Interpolation
		times         []float32
		values        int
	}
	vectors := func(v ...[3]float32) int { return modeler.WriteAccessor(doc, gltf.TargetNone, v) }
	turns := func(q ...[4]float32) int { return modeler.WriteAccessor(doc, gltf.TargetNone, q) }
	scalars := func(v ...float32) int { return modeler.WriteAccessor(doc, gltf.TargetNone, v) }
	clip := func(name string, channels ...channel) {
		a := &gltf.Animation{Name: name}
		for k, c := range channels {
			a.Samplers = append(a.Samplers, &gltf.AnimationSampler{Input: scalars(c.times...), Output: c.values, Interpolation: c.interpolation})
			a.Channels = append(a.Channels, &gltf.AnimationChannel{Sampler: k, Target: gltf.AnimationChannelTarget{Node: new(c.node), Path: c.path}})
		}
		doc.Animations = append(doc.Animations, a)
	}
	const half = math.Sqrt2 / 2
	ends, straight, bent, none := []float32{0, 1}, [4]float32{0, 0, 0, 1}, [4]float32{0, 0, half, half}, [4]float32{}
	bend := channel{elbow, gltf.TRSRotation, gltf.InterpolationLinear, ends, turns(straight, bent)}
	clip("Bend", bend)
	clip("Swing",
		channel{shoulder, gltf.TRSRotation, gltf.InterpolationCubicSpline, []float32{0, 0.5, 1}, turns(none, straight, none, none, [4]float32{0.6, 0, 0, 0.8}, none, none, straight, none)},
		channel{lampNode, gltf.TRSScale, gltf.InterpolationLinear, ends, vectors([3]float32{1, 1, 1}, [3]float32{3, 1, 1})})
	clip("Hop", channel{shoulder, gltf.TRSTranslation, gltf.InterpolationStep, []float32{0, 0.4, 0.7, 1}, vectors([3]float32{}, [3]float32{1}, [3]float32{2}, [3]float32{2})})
	clip("Swell", bend, channel{budNode, gltf.TRSWeights, gltf.InterpolationLinear, ends, scalars(0, 1)})
	clip("Leave", channel{shoulder, gltf.TRSTranslation, gltf.InterpolationLinear, ends, vectors([3]float32{}, [3]float32{30})})
	clip("Stay", channel{elbow, gltf.TRSRotation, gltf.InterpolationLinear, ends[:1], turns(bent)})

	var file bytes.Buffer
	if err := gltf.NewEncoder(&file).Encode(doc); err != nil {
		panic(err)
	}
	return fstest.MapFS{"puppet.glb": {Data: file.Bytes()}}
}

func puppetWith(opts scene.LoadOptions) *scene.Model {
	return must(scene.NewCacheFS(puppetFiles()).LoadWith(context.Background(), "puppet.glb", opts))
}

// puppet is in its file's space, and has no levels of detail.
func puppet() *scene.Model { return puppetWith(scene.LoadOptions{KeepOrigin: true, NoLevels: true}) }

// stillPuppet is the puppet in an exact pose that the CPU has worked out.
func stillPuppet(clip string, seconds float64) *scene.Model {
	data := must(model.Read(puppetFiles(), "puppet.glb"))
	posed := must(data.Pose(must(data.Rig.FindClip(clip)), seconds))
	return must(scene.NewModelWith(context.Background(), posed, scene.LoadOptions{KeepOrigin: true, NoLevels: true}))
}
