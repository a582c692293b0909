package model

import (
	"context"
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/simplify"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A boundingSphere maps a model to the simplifier's space, where its diameter is 1, and back.
type boundingSphere struct{ x, y, z, diameter float64 }

func (m *Model) boundingSphere(ctx context.Context) (s boundingSphere) {
	each := func(visit func(math32.Vector3)) {
		for k := range m.Parts {
			p := &m.Parts[k]
			for i := range trimesh.Count(ctx, len(p.Indices)) {
				visit(p.Positions[p.Indices[i]])
			}
		}
	}
	box := math32.NewBox3(nil, nil).MakeEmpty()
	each(func(p math32.Vector3) { box.ExpandByPoint(&p) })
	middle := func(a, b float32) float64 { return (float64(a) + float64(b)) / 2 }
	s.x, s.y, s.z = middle(box.Min.X, box.Max.X), middle(box.Min.Y, box.Max.Y), middle(box.Min.Z, box.Max.Z)
	farthest := math.SmallestNonzeroFloat64
	each(func(p math32.Vector3) {
		x, y, z := float64(p.X)-s.x, float64(p.Y)-s.y, float64(p.Z)-s.z
		if d := x*x + y*y + z*z; d > farthest {
			farthest = d
		}
	})
	s.diameter = 2 * math.Sqrt(farthest)
	return s
}

// inward also rounds, so that the two sides of a seam weld though they were computed apart.
func (s boundingSphere) inward(p math32.Vector3) trimesh.Vec {
	const steps = 1 << 20
	scale := steps / s.diameter
	round := func(v float64) float32 {
		if v *= scale; math.Abs(v) <= steps {
			return float32(math.RoundToEven(v)) / steps
		}
		return 0 // no triangle uses it
	}
	return trimesh.Vec{X: round(float64(p.X) - s.x), Y: round(float64(p.Y) - s.y), Z: round(float64(p.Z) - s.z)}
}

func (s boundingSphere) outward(p trimesh.Vec) math32.Vector3 {
	return math32.Vector3{X: float32(s.x + float64(p.X)*s.diameter), Y: float32(s.y + float64(p.Y)*s.diameter), Z: float32(s.z + float64(p.Z)*s.diameter)}
}

// levelSource returns the model as one mesh, with a material for each part.
func (m *Model) levelSource(ctx context.Context) (*trimesh.Mesh, boundingSphere) {
	sphere, vertices := m.boundingSphere(ctx), 0
	for k := range m.Parts {
		vertices += len(m.Parts[k].Positions)
	}
	mesh := &trimesh.Mesh{
		Points: make([]trimesh.Vec, 0, vertices), Vertices: make([]trimesh.Vertex, 0, vertices),
		Triangles: make([]trimesh.Triangle, 0, m.Triangles()),
	}
	mipmaps := map[*Image]*trimesh.Mipmaps{}
	for k := range m.Parts {
		p, first := &m.Parts[k], uint32(len(mesh.Vertices))
		material := surfaceMaterial(ctx, p, mipmaps)
		mesh.Materials = append(mesh.Materials, material)
		for i := range trimesh.Count(ctx, len(p.Positions)) {
			v := trimesh.Vertex{Point: first + uint32(i), Material: uint32(k)}
			if !material.Faceted {
				v.Normal = trimesh.Vec(p.Normals[i])
			}
			if p.UVs != nil {
				v.U, v.V = p.UVs[i].X, p.UVs[i].Y
			}
			if p.Colors != nil {
				v.Color = p.Colors[i]
			}
			mesh.Points, mesh.Vertices = append(mesh.Points, sphere.inward(p.Positions[i])), append(mesh.Vertices, v)
		}
		for i := range trimesh.Count(ctx, len(p.Indices)/3) {
			mesh.Triangles = append(mesh.Triangles, trimesh.Triangle{first + p.Indices[3*i], first + p.Indices[3*i+1], first + p.Indices[3*i+2]})
		}
	}
	return mesh, sphere
}

func surfaceMaterial(ctx context.Context, p *Part, mipmaps map[*Image]*trimesh.Mipmaps) trimesh.Material {
	texture := func(t Texture) *trimesh.Texture {
		if t.Image == nil || t.Image.Rect.Empty() {
			return nil
		}
		if mipmaps[t.Image] == nil {
			mipmaps[t.Image] = trimesh.NewMipmaps(t.Image.NRGBA)
		}
		return &trimesh.Texture{Mipmaps: mipmaps[t.Image], WrapU: trimesh.Wrap(t.WrapU), WrapV: trimesh.Wrap(t.WrapV)}
	}
	rgb := func(c math32.Color) trimesh.Vec { return trimesh.Vec{X: c.R, Y: c.G, Z: c.B} }
	m := &p.Material
	out := trimesh.Material{
		Color: trimesh.Color{RGB: rgb(m.Color.ToColor()), A: m.Color.A}, Emissive: rgb(m.Emissive), Specular: rgb(m.Specular),
		Texture: texture(m.Texture), EmissiveTexture: texture(m.EmissiveTexture), Shininess: m.Shininess, Cutoff: m.Cutoff,
		Masked: m.Alpha == AlphaMask, Blended: m.Alpha == AlphaBlend, Unlit: m.Unlit, DoubleSided: m.DoubleSided,
		Painted: p.Colors != nil, Faceted: true,
	}
	for i := range trimesh.Count(ctx, len(p.Indices)/3) {
		if n := p.Normals[p.Indices[3*i]]; n != p.Normals[p.Indices[3*i+1]] || n != p.Normals[p.Indices[3*i+2]] {
			out.Faceted = false
			break
		}
	}
	return out
}

// levelParts returns a part for each material that a level uses.
func (m *Model) levelParts(ctx context.Context, level simplify.Level, sphere boundingSphere) (parts []Part) {
	places := make([]uint32, len(level.Vertices)) // 1 plus where each was last put in its part
	for rest := level.Triangles; len(rest) > 0 && ctx.Err() == nil; {
		k, n := level.Vertices[rest[0][0]].Material, 0
		for n < len(rest) && level.Vertices[rest[n][0]].Material == k {
			n++
		}
		material, part := &level.Materials[k], Part{Indices: make([]uint32, 0, 3*n)}
		textured := !level.Baked && m.Parts[k].UVs != nil
		if level.Baked {
			part.Material = bakedMaterial(material)
		} else {
			part.Material = m.Parts[k].Material
		}
		for i := range trimesh.Count(ctx, n) {
			t := rest[i]
			var face trimesh.Vec
			if material.Faceted {
				if face = level.Cross(t); face.Length() < 1e-15 {
					continue
				}
				face = faceNormal(&part, places, t, face.Unit())
			}
			for _, index := range t {
				v, normal := &level.Vertices[index], face
				if !material.Faceted {
					normal = v.Normal
				}
				if at := places[index]; at == 0 || part.Normals[at-1] != math32.Vector3(normal) {
					part.Positions = append(part.Positions, sphere.outward(level.Points[v.Point]))
					part.Normals = append(part.Normals, math32.Vector3(normal))
					if textured {
						part.UVs = append(part.UVs, math32.Vector2{X: v.U, Y: v.V})
					}
					if material.Painted {
						part.Colors = append(part.Colors, v.Color)
					}
					places[index] = uint32(len(part.Positions))
				}
				part.Indices = append(part.Indices, places[index]-1)
			}
		}
		if rest = rest[n:]; len(part.Indices) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// faceNormal returns the normal that one of a triangle's vertices has in the part already, if that is
// nearly its own, so that the triangles of a plane share their vertices.
func faceNormal(part *Part, places []uint32, t trimesh.Triangle, own trimesh.Vec) trimesh.Vec {
	for _, v := range t {
		if at := places[v]; at != 0 && own.Dot(trimesh.Vec(part.Normals[at-1])) > 0.9998 {
			return trimesh.Vec(part.Normals[at-1])
		}
	}
	return own
}

func bakedMaterial(m *trimesh.Material) Material {
	rgb := func(v trimesh.Vec) math32.Color { return math32.Color{R: v.X, G: v.Y, B: v.Z} }
	out := Material{
		Color:    math32.Color4{R: m.Color.RGB.X, G: m.Color.RGB.Y, B: m.Color.RGB.Z, A: m.Color.A},
		Emissive: rgb(m.Emissive), Specular: rgb(m.Specular), Shininess: m.Shininess, Unlit: m.Unlit, DoubleSided: m.DoubleSided,
	}
	if m.Blended {
		out.Alpha = AlphaBlend
	}
	return out
}
