// Command creature writes the herd's default model, a young horned dinosaur, as a GLB file.
package main

import (
	"log"
	"os"

	"github.com/g3n/engine/math32"
	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: creature FILE.glb")
	}
	if err := gltf.SaveBinary(document(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// document has the joints as its first nodes. The mesh has no normals, so each face is lit flat.
func document() *gltf.Document {
	doc, m := gltf.NewDocument(), body()
	doc.Asset.Generator = "respawn"
	doc.Materials = []*gltf.Material{{Name: "Hide", PBRMetallicRoughness: &gltf.PBRMetallicRoughness{MetallicFactor: new(0.0)}}}
	doc.Meshes = []*gltf.Mesh{{Primitives: []*gltf.Primitive{{
		Material: new(0),
		Indices:  new(modeler.WriteIndices(doc, m.indices)),
		Attributes: gltf.PrimitiveAttributes{
			gltf.POSITION:  modeler.WritePosition(doc, m.positions),
			gltf.COLOR_0:   modeler.WriteColor(doc, m.colors),
			gltf.JOINTS_0:  modeler.WriteJoints(doc, m.joints),
			gltf.WEIGHTS_0: modeler.WriteWeights(doc, m.weights),
		},
	}}}}

	skin := new(gltf.Skin)
	var columns [][4]float32
	for i, j := range skeleton() {
		at := j.at
		if i != hips {
			at.Sub(&skeleton()[j.parent].at)
			doc.Nodes[j.parent].Children = append(doc.Nodes[j.parent].Children, i)
		}
		doc.Nodes = append(doc.Nodes, &gltf.Node{Name: j.name, Translation: [3]float64{float64(at.X), float64(at.Y), float64(at.Z)}})
		skin.Joints = append(skin.Joints, i)
		columns = append(columns, [4]float32{0: 1}, [4]float32{1: 1}, [4]float32{2: 1}, [4]float32{-j.at.X, -j.at.Y, -j.at.Z, 1})
	}
	skin.InverseBindMatrices = new(modeler.WriteAccessor(doc, gltf.TargetNone, columns))
	matrices := doc.Accessors[*skin.InverseBindMatrices]
	matrices.Type, matrices.Count = gltf.AccessorMat4, len(skin.Joints)
	doc.Skins = []*gltf.Skin{skin}
	doc.Nodes = append(doc.Nodes, &gltf.Node{Name: "Creature", Mesh: new(0), Skin: new(0)})
	doc.Scenes[0].Nodes = []int{hips, len(doc.Nodes) - 1}

	for _, c := range clips() {
		doc.Animations = append(doc.Animations, animation(doc, c))
	}
	return doc
}

func animation(doc *gltf.Document, c clip) *gltf.Animation {
	const steps = 24
	var times []float32
	var places [][3]float32
	var turns [jointCount][][4]float32
	for i := range steps + 1 {
		t := float32(i) / steps
		p := c.pose(t)
		times, places = append(times, t*c.seconds), append(places, array(*p.shift.Add(&skeleton()[hips].at)))
		for j := range turns {
			q := new(math32.Quaternion).SetFromEuler(&p.angles[j])
			turns[j] = append(turns[j], [4]float32{q.X, q.Y, q.Z, q.W})
		}
	}
	a, input := &gltf.Animation{Name: c.name}, modeler.WriteAccessor(doc, gltf.TargetNone, times)
	doc.Accessors[input].Min, doc.Accessors[input].Max = []float64{0}, []float64{float64(c.seconds)}
	addTrack := func(joint int, path gltf.TRSProperty, output int) {
		a.Channels = append(a.Channels, &gltf.AnimationChannel{Sampler: len(a.Samplers), Target: gltf.AnimationChannelTarget{Node: &joint, Path: path}})
		a.Samplers = append(a.Samplers, &gltf.AnimationSampler{Input: input, Output: output})
	}
	addTrack(hips, gltf.TRSTranslation, modeler.WriteAccessor(doc, gltf.TargetNone, places))
	for j := range turns {
		addTrack(j, gltf.TRSRotation, modeler.WriteAccessor(doc, gltf.TargetNone, turns[j]))
	}
	return a
}
