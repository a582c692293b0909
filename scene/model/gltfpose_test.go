package model_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/g3n/engine/math32"
)

// morphDocument has a target that lifts the triangle by 2 and tips its normals to +X, and one that
// paints it red and moves its texture by 4.
func morphDocument(weights string) *document {
	d := newDocument()
	each := func(kind string, value ...float32) int { return d.floats(kind, slices.Repeat(value, 3)...) }
	d.add("meshes", `{"weights":%s,"primitives":[{"material":0,"attributes":{"POSITION":0,"NORMAL":%d,"COLOR_0":%d,"TEXCOORD_0":%d},
		"targets":[{"POSITION":%d,"NORMAL":%d},{"COLOR_0":%d,"TEXCOORD_0":%d}]}]}`, weights,
		each("VEC3", 0, 0, 1), each("VEC4", 0, 0, 0, 1), each("VEC2", 0, 0), each("VEC3", 0, 0, 2), each("VEC3", 1, 0, -1), each("VEC3", 1, 0, 0), each("VEC2", 4, 0))
	d.add("images", `{"bufferView":%d}`, d.view(redOverBlue(), 0))
	return d.with("textures", `{"source":0}`).with("materials", `{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}`)
}

func TestGLTFMorphWeightsApplyToEveryAttribute(t *testing.T) {
	p := &readClean(t, "m.glb", morphDocument(`[0.5,1]`).glb()).Parts[0]
	wantUV(t, p, xyz(0, 0, 1), uv(4, 0))
	wantEqual(t, "normal", p.Normals[0], xyz(math.Sqrt2/2, 0, math.Sqrt2/2))
	wantEqual(t, "colour", p.Colors[0], [4]uint8{255, 0, 0, 255})
}

func TestGLTFANodesMorphWeightsReplaceItsMeshes(t *testing.T) {
	d := morphDocument(`[0.5,1]`).with("nodes", `{"mesh":0,"weights":[-1,1]}`, `{"mesh":0}`, `{"mesh":0,"weights":[0,1]}`)
	p := readIgnoring(t, "morph targets", "m.glb", d.glb()).Parts[0]
	wantEqual(t, "heights", [3]float32{p.Positions[0].Z, p.Positions[3].Z, p.Positions[6].Z}, [3]float32{-2, 1, 0})
}

func TestGLTFADamagedMorphTargetIsLeftOut(t *testing.T) {
	for want, displacements := range map[string][]float32{
		"1 elements for 3 vertices": {0, 0, 1},
		"not finite":                {0, 0, math32.NaN(), 0, 0, 0, math32.Inf(1), 0, 0},
	} {
		d := newDocument()
		d.add("meshes", `{"weights":[1],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":%d}]}]}`, d.floats("VEC3", displacements...))
		m := read(t, "m.glb", d.glb())
		wantWarning(t, m, want)
		wantBounds(t, m, xyz(0, 0, 0), xyz(1, 1, 0))
	}
}

func TestGLTFASkinThatIsNotFiniteLoadsWithAWarning(t *testing.T) {
	nan, identity := math32.NaN(), math32.NewMatrix4()[:]
	for want, c := range map[string]struct{ weights, matrices []float32 }{
		"skin weights": {[]float32{1, 0, 0, 0, nan, nan, nan, nan, 1, math32.Inf(1), 0, 0}, slices.Repeat(identity, 3)},
		"matrices":     {slices.Repeat([]float32{0.5, 0.5, 0, 0}, 3), slices.Concat(slices.Repeat([]float32{nan}, 16), identity, identity)},
	} {
		d := newDocument()
		d.mesh(`"attributes":{"POSITION":0,"JOINTS_0":%d,"WEIGHTS_0":%d}`,
			d.accessor("VEC4", 5121, 3, strings.Repeat("\x01\x00\x00\x00", 3), ""), d.floats("VEC4", c.weights...))
		d.add("skins", `{"joints":[1,2,1],"inverseBindMatrices":%d}`, d.floats("MAT4", c.matrices...))
		m := read(t, "m.glb", d.with("nodes", `{"mesh":0,"skin":0}`, `{"translation":[0,90,0]}`, `{"translation":[3,0,0]}`).glb())
		wantWarning(t, m, want)
		wantBounds(t, m, xyz(3, 0, 0), xyz(4, 1, 0))
	}
}
