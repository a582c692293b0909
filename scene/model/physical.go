package model

import "github.com/g3n/engine/math32"

// Physical describes a surface as glTF does, by metalness and roughness. Shares run from 0 to 1.
type Physical struct {
	// Enabled has the material shaded by these fields, and not by its Specular and Shininess.
	Enabled bool
	// PerVertex lights and shadows the vertices and not the pixels, and samples none of the maps here. Coarse levels set it.
	PerVertex bool

	Metallic, Roughness   float32
	MetalRoughnessTexture Texture // blue multiplies Metallic, and green Roughness
	NormalTexture         Texture // in tangent space, with green pointing up the image
	NormalScale           float32 // 0 means 1
	OcclusionTexture      Texture // red is the share of the ambient light that arrives
	OcclusionStrength     float32 // 0 means 1
	EmissiveStrength      float32 // multiplies the linear emissive colour; 0 means 1

	Transmission        float32 // the share that passes through, tinted by the colour; needs AlphaBlend
	TransmissionTexture Texture // red multiplies it

	Clearcoat, ClearcoatRoughness float32
	ClearcoatTexture              Texture // red multiplies Clearcoat

	Sheen          math32.Color
	SheenRoughness float32
}

func (m *Material) textures() [7]*Texture {
	p := &m.Physical
	return [...]*Texture{
		&m.Texture, &m.EmissiveTexture,
		&p.MetalRoughnessTexture, &p.NormalTexture, &p.OcclusionTexture, &p.TransmissionTexture, &p.ClearcoatTexture,
	}
}

// UsePhong has all materials lit as g3n's standard one is, by their Specular and Shininess.
// Glass becomes plainly translucent.
func (m *Model) UsePhong() {
	const clearest = 0.7 // with no reflections, clearer glass would vanish
	for i := range m.Parts {
		p := &m.Parts[i]
		physical := &p.Material.Physical
		p.Material.Color.A *= 1 - clearest*physical.Transmission*(1-physical.Metallic)
		*physical, p.Tangents, p.Finishes = Physical{}, nil, nil
		if p.Skin != nil {
			p.Skin.Tangents = nil
		}
	}
}
