package model_test

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/respawn/respawn/scene/model"
)

const glass = `"extensions":{"KHR_materials_transmission":{"transmissionFactor":1}}`

func TestGLTFAlphaAndTransmission(t *testing.T) {
	type look struct {
		mode          model.AlphaMode
		alpha, cutoff float32
	}
	pbr := func(metallic, alpha float64) string {
		return fmt.Sprintf(`"pbrMetallicRoughness":{"metallicFactor":%g,"baseColorFactor":[1,1,1,%g]},`, metallic, alpha)
	}
	for text, want := range map[string]look{
		`"alphaMode":"MASK","alphaCutoff":2`: {model.AlphaMask, 1, 2},
		glass:                                {model.AlphaOpaque, 1, 0}, // a material is metal by default
		pbr(0, 1) + glass:                    {model.AlphaBlend, 0.3, 0},
		pbr(0.5, 1) + glass:                  {model.AlphaBlend, 0.65, 0},
		pbr(0, 0.5) + glass:                  {model.AlphaBlend, 0.3, 0},
		pbr(0, 0.5) + glass + `,"alphaMode":"BLEND"`:                               {model.AlphaBlend, 0.15, 0},
		pbr(0, 0.5) + glass + `,"alphaMode":"MASK"`:                                {model.AlphaBlend, 0.3, 0},
		pbr(0, 0.25) + glass + `,"alphaMode":"MASK"`:                               {model.AlphaMask, 0.25, 0.5},
		pbr(0, 1) + strings.Replace(glass, "}}", `},"KHR_materials_unlit":{}}`, 1): {model.AlphaOpaque, 1, 0},
	} {
		m := gltfPhongMaterial(t, "{"+text+"}")
		wantEqual(t, text, look{m.Alpha, m.Color.A, m.Cutoff}, want)
	}
}

func TestGLTFGlassKeepsWhatItsAlphaModeMeans(t *testing.T) {
	alphas := [3]uint8{0, 127, 128}
	for mode, want := range map[string][3]uint8{"OPAQUE": {255, 255, 255}, "MASK": {0, 0, 255}, "BLEND": alphas} {
		d := newDocument()
		d.mesh(`"attributes":{"POSITION":0,"TEXCOORD_0":%d,"COLOR_0":%d},"material":0`, d.floats("VEC2", 0, 0, 1, 0, 0, 1),
			d.accessor("VEC4", 5121, 3, little([]uint8{9, 9, 9, alphas[0], 9, 9, 9, alphas[1], 9, 9, 9, alphas[2]}), `,"normalized":true`))
		d.add("images", `{"bufferView":%d}`, d.view(pngOf(column(color.NRGBA{A: alphas[0]}, color.NRGBA{A: alphas[1]}, color.NRGBA{A: alphas[2]})), 0))
		d.add("materials", `{"alphaMode":%q,"pbrMetallicRoughness":{"metallicFactor":0,"baseColorTexture":{"index":0}},%s}`, mode, glass)
		p := readClean(t, "m.glb", d.with("textures", `{"source":0}`).glb()).Parts[0]
		pixels := p.Material.Texture.Image.Pix
		wantEqual(t, mode+" texels", [3]uint8{pixels[3], pixels[7], pixels[11]}, want)
		wantEqual(t, mode+" vertices", [3]uint8{p.Colors[0][3], p.Colors[1][3], p.Colors[2][3]}, want)
	}
}
