package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/simplify"
	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// A boundingSphere maps a model to the simplifier's space, where its diameter is 1, and back.
type boundingSphere struct {
	centre   vec.Vec // from the model's origin
	diameter float64
}

func (m *Model) boundingSphere(ctx context.Context) boundingSphere {
	corners := func(yield func(vec.Vec) bool) {
		for k := range m.Parts {
			positions, indices := m.Parts[k].exact(), m.Parts[k].Indices
			for i := range trimesh.Count(ctx, len(indices)) {
				if !yield(vec.Widen(positions[indices[i]])) {
					return
				}
			}
		}
	}
	box := math32.NewBox3(nil, nil).MakeEmpty()
	for corner := range corners {
		p := corner.Narrow()
		box.ExpandByPoint(&p)
	}
	centre, farthest := vec.Widen(box.Min).Add(vec.Widen(box.Max)).Scale(0.5), math.SmallestNonzeroFloat64
	for corner := range corners {
		if d := corner.Sub(centre); d.Dot(d) > farthest {
			farthest = d.Dot(d)
		}
	}
	return boundingSphere{centre, 2 * math.Sqrt(farthest)}
}

// inward also rounds, so that the two sides of a seam weld though they were computed apart.
func (s boundingSphere) inward(position math32.Vector3) trimesh.Vec {
	const steps = 1 << 20
	p := vec.Widen(position).Sub(s.centre).Scale(steps / s.diameter)
	if !(p.Dot(p) <= steps*steps) {
		return trimesh.Vec{} // no triangle uses it
	}
	return trimesh.Vec{X: float32(math.RoundToEven(p.X)), Y: float32(math.RoundToEven(p.Y)), Z: float32(math.RoundToEven(p.Z))}.Scale(1.0 / steps)
}

func (s boundingSphere) outward(p trimesh.Vec) vec.Vec {
	return vec.Widen(math32.Vector3(p)).Scale(s.diameter).Add(s.centre)
}

// levelSource returns the model as one mesh, with a material for each part.
func (m *Model) levelSource(ctx context.Context) (*trimesh.Mesh, boundingSphere) {
	sphere, vertices := m.boundingSphere(ctx), 0
	for k := range m.Parts {
		vertices += len(m.Parts[k].Positions)
	}
	source := &trimesh.Mesh{
		Points: make([]trimesh.Vec, 0, vertices), Vertices: make([]trimesh.Vertex, 0, vertices),
		Triangles: make([]trimesh.Triangle, 0, m.Triangles()),
	}
	mipmaps := map[*Image]*trimesh.Mipmaps{}
	for k := range m.Parts {
		p, first := &m.Parts[k], uint32(len(source.Vertices))
		material := sourceMaterial(ctx, p, mipmaps)
		source.Materials = append(source.Materials, material)
		for i := range trimesh.Count(ctx, len(p.Positions)) {
			v := trimesh.Vertex{Point: first + uint32(i), Material: uint32(k)}
			if !material.Faceted {
				v.Normal = trimesh.Vec(p.Normals[i])
			}
			if p.UVs != nil && material.Textured() {
				v.U, v.V = p.UVs[i].X, p.UVs[i].Y
			}
			if material.SecondUVs {
				v.SecondU, v.SecondV = p.SecondUVs[i].X, p.SecondUVs[i].Y
			}
			if material.Physical.Finished {
				v.Finish = p.Finishes[i]
			}
			if p.Colors != nil {
				v.Color = p.Colors[i]
			}
			source.Points, source.Vertices = append(source.Points, sphere.inward(p.exact()[i])), append(source.Vertices, v)
		}
		for i := range trimesh.Count(ctx, len(p.Indices)/3) {
			source.Triangles = append(source.Triangles, trimesh.Triangle{first + p.Indices[3*i], first + p.Indices[3*i+1], first + p.Indices[3*i+2]})
		}
	}
	return source, sphere
}

func sourceMaterial(ctx context.Context, p *Part, mipmaps map[*Image]*trimesh.Mipmaps) trimesh.Material {
	texture := func(t Texture) *trimesh.Texture {
		if t.Image == nil || t.Image.Rect.Empty() {
			return nil
		}
		if mipmaps[t.Image] == nil {
			mipmaps[t.Image] = trimesh.NewMipmaps(t.Image.NRGBA)
		}
		return &trimesh.Texture{
			Mipmaps: mipmaps[t.Image], WrapU: trimesh.Wrap(t.WrapU), WrapV: trimesh.Wrap(t.WrapV),
			SecondUVs: t.SecondUVs && p.SecondUVs != nil, Transform: t.Transform,
		}
	}
	rgb := func(c math32.Color) trimesh.Vec { return trimesh.Vec{X: c.R, Y: c.G, Z: c.B} }
	m := &p.Material
	var physical trimesh.Physical
	if from := &m.Physical; from.Enabled && !m.Unlit {
		physical = trimesh.Physical{
			Enabled: true, PerVertex: from.PerVertex, Finished: p.Finishes != nil,
			Factors:            trimesh.Finish{Occlusion: cmp.Or(from.OcclusionStrength, 1), Roughness: from.Roughness, Metallic: from.Metallic, Clearcoat: from.Clearcoat},
			ClearcoatRoughness: from.ClearcoatRoughness, Sheen: raster.Linear(rgb(from.Sheen)), SheenRoughness: from.SheenRoughness,
			NormalScale: cmp.Or(from.NormalScale, 1), EmissiveStrength: cmp.Or(from.EmissiveStrength, 1),
			MetalRoughnessTexture: texture(from.MetalRoughnessTexture), OcclusionTexture: texture(from.OcclusionTexture),
			ClearcoatTexture: texture(from.ClearcoatTexture), NormalTexture: texture(from.NormalTexture), TransmissionTexture: texture(from.TransmissionTexture),
		}
		if m.Alpha == AlphaBlend {
			physical.Transmission = from.Transmission
		}
	}
	return trimesh.Material{
		Physical: physical, SecondUVs: p.SecondUVs != nil,
		Color: trimesh.Color{RGB: rgb(m.Color.ToColor()), A: m.Color.A}, Emissive: rgb(m.Emissive), Specular: rgb(m.Specular),
		Texture: texture(m.Texture), EmissiveTexture: texture(m.EmissiveTexture), Shininess: m.Shininess, Cutoff: m.Cutoff,
		Masked: m.Alpha == AlphaMask, Blended: m.Alpha == AlphaBlend, Unlit: m.Unlit, DoubleSided: m.DoubleSided,
		Painted: p.Colors != nil, Faceted: p.flatShaded(ctx),
	}
}

// flatShaded reports whether each triangle has one normal, and that its own. Grass has one too, which points up.
func (p *Part) flatShaded(ctx context.Context) bool {
	var area, facing float64
	for i := range trimesh.Count(ctx, len(p.Indices)/3) {
		corners := p.Indices[3*i:][:3]
		normal := p.Normals[corners[0]]
		if normal != p.Normals[corners[1]] || normal != p.Normals[corners[2]] {
			return false
		}
		front := mesh.AreaVector(p.exact(), corners)
		area, facing = area+front.Length(), facing+math.Abs(front.Dot(vec.Widen(normal)))
	}
	return facing > 0.995*area
}

// levelParts returns a part for each material that a level uses.
func (m *Model) levelParts(ctx context.Context, level simplify.Level, sphere boundingSphere) []Part {
	parts := make([]Part, len(level.Materials))
	vertices, indices := make([]int, len(parts)), make([]int, len(parts))
	places := make([]uint32, len(level.Vertices)) // in their parts
	for i := range trimesh.Count(ctx, len(level.Vertices)) {
		k := level.Vertices[i].Material
		places[i] = uint32(vertices[k])
		vertices[k]++
	}
	for i := range trimesh.Count(ctx, len(level.Triangles)) {
		indices[level.Vertices[level.Triangles[i][0]].Material] += 3
	}
	for k := range parts {
		p, material := &parts[k], &level.Materials[k]
		p.Positions, p.Normals, p.Indices = make([]math32.Vector3, vertices[k]), make([]math32.Vector3, vertices[k]), make([]uint32, 0, indices[k])
		if material.Textured() {
			p.UVs = make([]math32.Vector2, vertices[k])
		}
		if material.Textured() && material.SecondUVs {
			p.SecondUVs = make([]math32.Vector2, vertices[k])
		}
		if material.Physical.Finished {
			p.Finishes = make([][4]uint8, vertices[k])
		}
		if material.Painted {
			p.Colors = make([][4]uint8, vertices[k])
		}
		if level.Baked {
			p.Material = bakedMaterial(material)
		} else {
			p.Material = m.Parts[k].Material
			p.Material.DoubleSided = material.DoubleSided
			if physical := &p.Material.Physical; material.Physical.PerVertex {
				physical.PerVertex = true
				physical.MetalRoughnessTexture, physical.OcclusionTexture, physical.ClearcoatTexture, physical.NormalTexture = Texture{}, Texture{}, Texture{}, Texture{}
			}
		}
	}

	for i := range trimesh.Count(ctx, len(level.Vertices)) {
		v, at := &level.Vertices[i], places[i]
		p := &parts[v.Material]
		p.Positions[at], p.Normals[at] = sphere.outward(level.Points[v.Point]).Add(m.origin).Narrow(), math32.Vector3(v.Normal)
		if p.UVs != nil {
			p.UVs[at] = math32.Vector2{X: v.U, Y: v.V}
		}
		if p.SecondUVs != nil {
			p.SecondUVs[at] = math32.Vector2{X: v.SecondU, Y: v.SecondV}
		}
		if p.Finishes != nil {
			p.Finishes[at] = v.Finish
		}
		if p.Colors != nil {
			p.Colors[at] = v.Color
		}
	}
	for i := range trimesh.Count(ctx, len(level.Triangles)) {
		t := level.Triangles[i]
		p := &parts[level.Vertices[t[0]].Material]
		p.Indices = append(p.Indices, places[t[0]], places[t[1]], places[t[2]])
	}
	return slices.DeleteFunc(parts, func(p Part) bool { return len(p.Indices) == 0 })
}

func bakedMaterial(m *trimesh.Material) Material {
	rgb := func(v trimesh.Vec) math32.Color { return math32.Color{R: v.X, G: v.Y, B: v.Z} }
	out := Material{
		Color:    math32.Color4{R: m.Color.RGB.X, G: m.Color.RGB.Y, B: m.Color.RGB.Z, A: m.Color.A},
		Emissive: rgb(m.Emissive), Specular: rgb(m.Specular), Shininess: m.Shininess, Unlit: m.Unlit, DoubleSided: m.DoubleSided,
	}
	if p := &m.Physical; p.Enabled {
		out.Physical = Physical{
			Enabled: true, PerVertex: true, Metallic: p.Factors.Metallic, Roughness: p.Factors.Roughness,
			Sheen: rgb(raster.Encoded(p.Sheen)), SheenRoughness: p.SheenRoughness,
		}
	}
	if m.Blended {
		out.Alpha = AlphaBlend
	}
	return out
}
