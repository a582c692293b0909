package model_test

import (
	"fmt"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
)

func TestGLTFPhysicalFactorsAndMaps(t *testing.T) {
	m := gltfMaterial(t, `{"pbrMetallicRoughness":{"metallicFactor":0.25,"roughnessFactor":0.5,"metallicRoughnessTexture":{"index":0}},
		"normalTexture":{"index":0,"scale":2},"occlusionTexture":{"index":0,"strength":0.75},"emissiveFactor":[1,0,0],"extensions":{
		"KHR_materials_emissive_strength":{"emissiveStrength":3},
		"KHR_materials_transmission":{"transmissionFactor":0.5,"transmissionTexture":{"index":0}},
		"KHR_materials_clearcoat":{"clearcoatFactor":1,"clearcoatRoughnessFactor":0.125,"clearcoatTexture":{"index":0}},
		"KHR_materials_sheen":{"sheenColorFactor":[0,1,0],"sheenRoughnessFactor":0.25}}}`)
	texture := m.Physical.NormalTexture
	wantEqual(t, "an image", texture.Image != nil, true)
	wantEqual(t, "material", m.Physical, model.Physical{
		Enabled: true, Metallic: 0.25, Roughness: 0.5, NormalScale: 2, OcclusionStrength: 0.75, EmissiveStrength: 3,
		Transmission: 0.5, Clearcoat: 1, ClearcoatRoughness: 0.125, Sheen: math32.Color{G: 1}, SheenRoughness: 0.25,
		MetalRoughnessTexture: texture, NormalTexture: texture, OcclusionTexture: texture, TransmissionTexture: texture, ClearcoatTexture: texture,
	})
}

func TestEachGLTFMapKeepsItsCoordinatesAndTransform(t *testing.T) {
	const moved = `"extensions":{"KHR_texture_transform":{"offset":[10,20],"rotation":1.5707963,"scale":[2,3]}}`
	p := readClean(t, "m.glb", newDocument().textured(`{"pbrMetallicRoughness":{"baseColorTexture":{"index":0,`+moved+`},
		"metallicRoughnessTexture":{"index":0}},"occlusionTexture":{"index":0,"texCoord":1,`+moved+`},"normalTexture":{"index":0,"texCoord":1}}`).glb()).Parts[0]
	v, physical := vertexAt(t, &p, xyz(1, 0, 0)), p.Material.Physical
	for want, texture := range map[v2]model.Texture{
		uv(10, 18): p.Material.Texture, uv(1, 0): physical.MetalRoughnessTexture, uv(6, 5): physical.NormalTexture, uv(25, 8): physical.OcclusionTexture,
	} {
		got := p.UVs[v]
		if texture.SecondUVs {
			got = p.SecondUVs[v]
		}
		if to := texture.Transform; to != ([2][3]float32{}) {
			got = uv(to[0][0]*got.X+to[0][1]*got.Y+to[0][2], to[1][0]*got.X+to[1][1]*got.Y+to[1][2])
		}
		if got.DistanceTo(&want) > 1e-4 {
			t.Errorf("a map is read at %v, want %v", got, want)
		}
	}
}

// Two triangles face +z and share the edge x = 0, at which the image is mirrored. Its up is +y.
func TestTangentsFollowMirroredCoordinatesAndNodes(t *testing.T) {
	for _, scale := range []float32{1, -2} {
		for _, given := range []bool{false, true} {
			d, more := newDocument(), ""
			if given {
				more = fmt.Sprintf(`,"TANGENT":%d`, d.floats("VEC4", 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1))
			}
			d.mesh(`"attributes":{"POSITION":%d,"NORMAL":%d,"TEXCOORD_0":%d%s},"indices":%d,"material":0`,
				d.floats("VEC3", 0, 0, 0, 0, 1, 0, 1, 0, 0, -1, 0, 0), d.floats("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1),
				d.floats("VEC2", 0, 1, 0, 0, 1, 1, 1, 1), more, d.indices(0, 2, 1, 0, 1, 3))
			d.add("images", `{"bufferView":%d}`, d.view(redOverBlue(), 0))
			d.add("nodes", `{"mesh":0,"scale":[%g,1,1]}`, scale)
			p := readClean(t, "m.glb", d.with("materials", `{"normalTexture":{"index":0}}`).with("textures", `{"source":0}`).glb()).Parts[0]
			for corner, v := range p.Indices {
				side := float32(1-corner/3*2) * scale / math32.Abs(scale)
				want := math32.Vector4{X: side, W: side}
				if given {
					want = math32.Vector4{Y: 1, W: scale / math32.Abs(scale)}
				}
				wantEqual(t, fmt.Sprint("scale ", scale, ", given ", given, ", corner ", corner), p.Tangents[v], want)
			}
		}
	}
}
