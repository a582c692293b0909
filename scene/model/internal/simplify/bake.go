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
				shades[t[0]].add(&seen, at.Weights.X)
				shades[t[1]].add(&seen, at.Weights.Y)
				shades[t[2]].add(&seen, at.Weights.Z)
			}
		}
	}
	return shades, pixels
}

// bake gives a stripped mesh the colours and normals that the reference shows where its triangles lie,
// and drops the triangles that are hidden. Each triangle has one normal, so the renderer lights it once.
func (r *reference) bake(ctx context.Context, f *raster.Frame, m *trimesh.Mesh) *trimesh.Mesh {
	const (
		hiddenShare = 0.02 // of the pixels that a triangle would get if nothing hid it
		guessWeight = 0.1  // in pixels, of the layer's mean, for a triangle that lies beside the full mesh
		leastFacing = 0.2  // the renderer takes a triangle as flat only if its normal is on its front
	)
	shades, pixels := r.gather(ctx, f, m)
	out := &trimesh.Mesh{Points: m.Points, Materials: []trimesh.Material{r.looks[solid].Material, r.looks[blended].Material}}
	var corners []shade
	for i, t := range m.Triangles {
		cross := m.Cross(t)
		if pixels[i] <= hiddenShare*cross.Length()/2*r.pixelsPerArea() {
			continue
		}
		var face shade
		outwards := cross.Unit()
		face.add(&shade{r.looks[m.Vertices[t[0]].Material].albedo, outwards, 1}, guessWeight)
		for _, v := range t {
			face.add(&shades[v], 1)
		}
		face = face.mean()
		normal := face.normal.AddScaled(outwards, max(leastFacing-face.normal.Dot(outwards), 0)).Unit()
		first := uint32(len(out.Vertices))
		out.Triangles = append(out.Triangles, trimesh.Triangle{first, first + 1, first + 2})
		for _, v := range t {
			vertex, corner := m.Vertices[v], shades[v]
			vertex.Normal = normal
			corner.add(&face, 1)
			out.Vertices, corners = append(out.Vertices, vertex), append(corners, corner)
		}
	}
	r.paintCorners(out, corners)
	return out
}

// paintCorners colours the vertices of a baked mesh. Those at one point get one colour, which lets the renderer
// join them, unless a border between colours runs there. A layer of one colour has it in its material.
func (r *reference) paintCorners(m *trimesh.Mesh, corners []shade) {
	const (
		border = 0.6  // of the reference's contrast
		faint  = 0.03 // a sum over the channels
	)
	atPoint := make([][]int, len(m.Points)) // the corners that hold a sum
	sumOf := make([]int, len(corners))
	for v, vertex := range m.Vertices {
		sums := &atPoint[vertex.Point]
		k := slices.IndexFunc(*sums, func(sum int) bool {
			return m.Vertices[sum].Material == vertex.Material && corners[sum].meanAlbedo().Distance(corners[v].meanAlbedo()) < border*r.contrast
		})
		if k < 0 {
			*sums, sumOf[v] = append(*sums, v), v
		} else {
			sumOf[v] = (*sums)[k]
			corners[sumOf[v]].add(&corners[v], 1)
		}
	}
	for v := range m.Vertices {
		vertex, albedo := &m.Vertices[v], corners[sumOf[v]].meanAlbedo()
		vertex.Color = albedo.Bytes()
		if albedo.Distance(r.looks[vertex.Material].albedo) > faint {
			m.Materials[vertex.Material].Painted = true
		}
	}
	for layer := range m.Materials {
		if material := &m.Materials[layer]; !material.Painted {
			material.Color = trimesh.ColorOf(r.looks[layer].albedo.Bytes())
		}
	}
}
