package gltf

import (
	"math"

	"github.com/g3n/engine/math32"
	schema "github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/rgb"
)

// layers is the members of the extensions for transmission, clear coat and sheen.
type layers struct {
	TransmissionFactor, ClearcoatFactor, ClearcoatRoughnessFactor, SheenRoughnessFactor float64
	SheenColorFactor                                                                    rgb.Color
	TransmissionTexture, ClearcoatTexture                                               *schema.TextureInfo

	// These are not read.
	ClearcoatRoughnessTexture, ClearcoatNormalTexture, SheenColorTexture, SheenRoughnessTexture *present
}

func layersOf(m *materialJSON) (l layers) {
	for _, name := range [...]string{extTransmission, extClearcoat, extSheen} {
		extension(m.Extensions, name, &l)
	}
	return l
}

func share(v float64) float32 { return float32(rgb.Saturate(v)) }

// convertPhysical sets the factors of a metal-roughness material, and returns its maps.
func (s *surface) convertPhysical(m *materialJSON, pbr *schema.PBRMetallicRoughness) (maps []mapUse) {
	const largest = 1e6
	l, p := layersOf(m), &s.Physical
	p.Enabled, p.Metallic, p.Roughness = true, share(pbr.MetallicFactorOrDefault()), share(pbr.RoughnessFactorOrDefault())
	if t := m.NormalTexture; t != nil && t.Index != nil && t.ScaleOrDefault() != 0 {
		p.NormalScale = float32(min(max(t.ScaleOrDefault(), -largest), largest))
		maps = append(maps, mapUse{&p.NormalTexture, &schema.TextureInfo{Index: *t.Index, TexCoord: t.TexCoord, Extensions: t.Extensions}})
	}
	maps = append(maps, mapUse{&p.MetalRoughnessTexture, pbr.MetallicRoughnessTexture})
	if t := m.OcclusionTexture; t != nil && t.Index != nil && t.StrengthOrDefault() > 0 {
		p.OcclusionStrength = share(t.StrengthOrDefault())
		maps = append(maps, mapUse{&p.OcclusionTexture, &schema.TextureInfo{Index: *t.Index, TexCoord: t.TexCoord, Extensions: t.Extensions}})
	}
	if p.Clearcoat = share(l.ClearcoatFactor); p.Clearcoat > 0 {
		p.ClearcoatRoughness = share(l.ClearcoatRoughnessFactor)
		maps = append(maps, mapUse{&p.ClearcoatTexture, l.ClearcoatTexture})
	}
	if p.Sheen = l.SheenColorFactor.ToSRGB().Color(); p.Sheen != (math32.Color{}) {
		p.SheenRoughness = share(l.SheenRoughnessFactor)
	}
	if l.TransmissionFactor > 0 && (p.Metallic < 1 || pbr.MetallicRoughnessTexture != nil) && s.Color.A >= s.Cutoff {
		p.Transmission = share(l.TransmissionFactor)
		s.makeGlass()
		maps = append(maps, mapUse{&p.TransmissionTexture, l.TransmissionTexture})
	}
	return maps
}

// makeGlass has the surface blended, whatever its alpha mode.
func (s *surface) makeGlass() {
	if s.solidGlass = s.Alpha != asset.AlphaBlend; s.solidGlass {
		s.glassCutoff, s.Color.A = uint8(math.Ceil(255*rgb.Saturate(float64(s.Cutoff)/float64(s.Color.A)))), 1
	}
	s.Alpha, s.Cutoff = asset.AlphaBlend, 0
}
