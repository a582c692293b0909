package trimesh

import (
	"context"
	"slices"
)

// Physical is what a material with metalness and roughness adds to a [Material].
type Physical struct {
	Enabled, PerVertex bool
	Finished           bool // the vertices' finishes count, in place of the maps

	Factors                          Finish // whose Occlusion is its strength
	ClearcoatRoughness, Transmission float32
	Sheen                            Vec // linear
	SheenRoughness                   float32
	NormalScale, EmissiveStrength    float32

	MetalRoughnessTexture, OcclusionTexture, ClearcoatTexture, NormalTexture, TransmissionTexture *Texture
}

// Finish is the values of a physical material that vary over a surface, beside its colour and normal.
type Finish struct{ Occlusion, Roughness, Metallic, Clearcoat float32 }

// Scaled returns the factors times occlusion, roughness, metalness and coat, in the channels of a colour.
func (p *Physical) Scaled(by Color) Finish {
	f := &p.Factors
	return Finish{1 + f.Occlusion*(by.RGB.X-1), f.Roughness * by.RGB.Y, f.Metallic * by.RGB.Z, f.Clearcoat * by.A}
}

// FinishOf returns the finish where the maps have the given texels.
func (p *Physical) FinishOf(texel func(*Texture) Vec) Finish { return p.Scaled(p.texels(texel)) }

func (p *Physical) texels(texel func(*Texture) Vec) Color {
	c := Color{Grey(1), 1}
	if p.MetalRoughnessTexture != nil {
		c.RGB = texel(p.MetalRoughnessTexture)
	}
	if p.OcclusionTexture == nil {
		c.RGB.X = 1
	} else if p.MetalRoughnessTexture == nil || *p.OcclusionTexture != *p.MetalRoughnessTexture {
		c.RGB.X = texel(p.OcclusionTexture).X
	}
	if p.ClearcoatTexture != nil {
		c.A = texel(p.ClearcoatTexture).X
	}
	return c
}

func (p *Physical) hasFinishMaps() bool {
	return p.MetalRoughnessTexture != nil || p.OcclusionTexture != nil || p.ClearcoatTexture != nil
}

// Mapped reports whether any of the maps is there.
func (p *Physical) Mapped() bool {
	return p.hasFinishMaps() || p.NormalTexture != nil || p.TransmissionTexture != nil
}

// Foldable reports whether the material is physical, lit by the pixel, and can do without its maps.
func (m Material) Foldable() bool {
	return m.Physical.Enabled && !m.Physical.PerVertex && m.Physical.TransmissionTexture == nil
}

// Folded returns m lit per vertex. Each vertex takes the means of the maps over its triangles.
func (m *Mesh) Folded(ctx context.Context) *Mesh {
	out := &Mesh{Points: m.Points, Triangles: m.Triangles, Vertices: slices.Clone(m.Vertices), Materials: slices.Clone(m.Materials)}
	sums, areas := make([]Color, len(m.Vertices)), make([]float32, len(m.Vertices))
	for i := range Count(ctx, len(m.Triangles)) {
		t := m.Triangles[i]
		material, area := m.MaterialOf(t), m.Cross(t).Length()+1e-12
		if !material.Foldable() || !material.Physical.hasFinishMaps() {
			continue
		}
		for k, v := range t {
			near := material.Physical.texels(func(texture *Texture) Vec {
				uv := texture.Corners(m, t)
				a, b, c := uv[k], uv[(k+1)%3], uv[(k+2)%3]
				covered := Abs((b[0]-a[0])*(c[1]-a[1])-(c[0]-a[0])*(b[1]-a[1])) * texture.Width * texture.Height
				return texture.At((2*a[0]+b[0]+c[0])/4, (2*a[1]+b[1]+c[1])/4, covered/8).RGB
			})
			sums[v], areas[v] = sums[v].AddScaled(near, area), areas[v]+area
		}
	}
	for v, area := range areas {
		if area > 0 {
			out.Vertices[v].Finish = sums[v].Scale(1 / area).Bytes()
		}
	}
	for k := range out.Materials {
		if p := &out.Materials[k].Physical; out.Materials[k].Foldable() {
			p.PerVertex, p.Finished = true, p.Finished || p.hasFinishMaps()
			p.MetalRoughnessTexture, p.OcclusionTexture, p.ClearcoatTexture, p.NormalTexture = nil, nil, nil, nil
		}
	}
	return out
}
