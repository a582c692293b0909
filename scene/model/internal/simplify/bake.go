package simplify

import (
	"context"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// stripped returns m with a bare material for each layer and a vertex for each corner. Each side of a
// double-sided triangle becomes a triangle, which is cheaper to draw and can have its own shade.
func stripped(m *trimesh.Mesh) *trimesh.Mesh {
	out := &trimesh.Mesh{Points: m.Points, Materials: []trimesh.Material{solid: {Color: white()}, blended: {Color: white(), Blended: true}}}
	seen := map[[4]uint32]bool{}
	add := func(layer, a, b, c uint32) {
		for a > min(b, c) {
			a, b, c = b, c, a
		}
		if key := [4]uint32{layer, a, b, c}; !seen[key] {
			seen[key] = true
			first := uint32(len(out.Vertices))
			out.Triangles = append(out.Triangles, trimesh.Triangle{first, first + 1, first + 2})
			for _, point := range key[1:] {
				out.Vertices = append(out.Vertices, trimesh.Vertex{Point: point, Material: layer})
			}
		}
	}
	for layer := range out.Materials {
		for _, t := range m.Triangles {
			if material, c := m.MaterialOf(t), m.Corners(t); layerOf(material) == layer {
				add(uint32(layer), c[0], c[1], c[2])
				if material.DoubleSided {
					add(uint32(layer), c[0], c[2], c[1])
				}
			}
		}
	}
	return out
}

// gather returns what the reference shows round each vertex of a stripped mesh, and how many pixels show each triangle.
func (r *reference) gather(ctx context.Context, f *raster.Frame, m *trimesh.Mesh) (shades []shade, pixels []float32) {
	shades, pixels = make([]shade, len(m.Vertices)), make([]float32, len(m.Triangles))
	for i := range r.pictures {
		p := &r.pictures[i]
		f.Draw(ctx, m, &p.View)
		for _, at := range f.Fragments() {
			pixels[at.Triangle]++
			t := m.Triangles[at.Triangle]
			layer := int(m.Vertices[t[0]].Material)
			if s := p.at(layer, at.Pixel); s != nil {
				seen := shade{r.looks[layer].albedoFor(s), s.Normal, 1}
				trust := 1 / (1 + 0*trimesh.Abs(p.nearness[at.Pixel]-f.Nearness[at.Pixel]))
				shades[t[0]].add(&seen, at.Weights.X*trust)
				shades[t[1]].add(&seen, at.Weights.Y*trust)
				shades[t[2]].add(&seen, at.Weights.Z*trust)
			}
		}
	}
	return shades, pixels
}

// bake gives a stripped mesh the colours and normals that the reference shows where its triangles lie,
// and drops the triangles that are hidden.
func (r *reference) bake(ctx context.Context, f *raster.Frame, m *trimesh.Mesh) *trimesh.Mesh {
	shades, pixels := r.gather(ctx, f, m)
	out := &trimesh.Mesh{Points: m.Points, Materials: []trimesh.Material{r.looks[solid].Material, r.looks[blended].Material}}

	// The corners at a point share a vertex, unless a border between colours runs there.
	var sums []shade
	var faces []vec
	atPoint := make([][]uint32, len(m.Points))
	for i, t := range m.Triangles {
		cross := m.Cross(t)
		if expected := cross.Length() / 2 * r.pixelsPerArea(); pixels[i] <= 0.02*expected {
			continue
		}
		face := r.looks[m.Vertices[t[0]].Material].mean
		face.normal = cross.Unit()
		face = shade{face.albedo.Scale(0.1), face.normal.Scale(0.1), 0.1} // for a triangle that few pixels show
		for _, v := range t {
			face.add(&shades[v], 1)
		}
		face = face.mean()
		for k, v := range t {
			vertex, own := m.Vertices[v], shades[v]
			own.add(&face, 1)
			mean := own.mean()
			own.albedo = own.albedo.AddScaled(mean.albedo.AddScaled(face.albedo, -1), 1*own.weight)
			same := slices.IndexFunc(atPoint[vertex.Point], func(v uint32) bool {
				other := sums[v].mean()
				return out.Vertices[v].Material == vertex.Material && other.albedo.Distance(mean.albedo) < .6*r.contrast
			})
			if same < 0 {
				same = len(atPoint[vertex.Point])
				atPoint[vertex.Point] = append(atPoint[vertex.Point], uint32(len(sums)))
				out.Vertices, sums = append(out.Vertices, vertex), append(sums, shade{})
			}
			t[k] = atPoint[vertex.Point][same]
			sums[t[k]].add(&own, 1)
		}
		// The renderer takes a triangle as flat only if its normal is on its front.
		normal := face.normal.AddScaled(cross.Unit(), max(0.2-face.normal.Dot(cross.Unit()), 0)).Unit()
		out.Triangles, faces = append(out.Triangles, t), append(faces, normal)
	}

	for v, sum := range sums {
		vertex, mean := &out.Vertices[v], sum.mean()
		vertex.Color = mean.albedo.Bytes()
		if mean.albedo.Distance(r.looks[vertex.Material].mean.albedo) > 0.03 {
			out.Materials[vertex.Material].Painted = true
		}
	}
	for layer := range out.Materials {
		if material := &out.Materials[layer]; !material.Painted {
			material.Color = r.looks[layer].mean.albedo
		}
	}
	flatten(out, faces)
	return out
}

// flatten gives each triangle its own vertices, with one normal.
func flatten(m *trimesh.Mesh, normals []vec) {
	vertices := make([]trimesh.Vertex, 0, 3*len(m.Triangles))
	for i, t := range m.Triangles {
		for k, v := range t {
			m.Triangles[i][k] = uint32(len(vertices))
			vertices = append(vertices, m.Vertices[v])
			vertices[len(vertices)-1].Normal = normals[i]
		}
	}
	m.Vertices = vertices
}
