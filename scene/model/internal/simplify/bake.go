package simplify

import (
	"context"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// stripped returns m with a bare material for each layer, and a vertex for each layer and side of a point. Each side
// of a double-sided triangle becomes a triangle, which is cheaper to draw and can have its own shade.
func stripped(m *trimesh.Mesh, keepGlass bool) *trimesh.Mesh {
	out := &trimesh.Mesh{Points: m.Points, Materials: []look{solid: {Color: white()}, blended: {Color: white(), Blended: true}}}
	vertices, seen := make([][2][2]uint32, len(m.Points)), map[[4]uint32]bool{} // 1 plus each vertex
	add := func(layer, side, a, b, c uint32) {
		for a > min(b, c) {
			a, b, c = b, c, a
		}
		if seen[[4]uint32{layer, a, b, c}] {
			return
		}
		seen[[4]uint32{layer, a, b, c}] = true
		t := trimesh.Triangle{a, b, c}
		for k, point := range t {
			if vertices[point][layer][side] == 0 {
				out.Vertices = append(out.Vertices, trimesh.Vertex{Point: point, Material: layer})
				vertices[point][layer][side] = uint32(len(out.Vertices))
			}
			t[k] = vertices[point][layer][side] - 1
		}
		out.Triangles = append(out.Triangles, t)
	}
	for layer := range out.Materials {
		if layer == blended && !keepGlass {
			break
		}
		for _, t := range m.Triangles {
			if material, c := m.MaterialOf(t), m.Corners(t); layerOf(material) == layer {
				add(uint32(layer), front, c[0], c[1], c[2])
				if material.DoubleSided {
					add(uint32(layer), back, c[0], c[2], c[1])
				}
			}
		}
	}
	return out
}

func white() trimesh.Color { return trimesh.Color{RGB: trimesh.Grey(1), A: 1} }

// A shade is a weighted sum of samples.
type shade struct {
	tone   trimesh.Color
	normal vec
	finish vec // the roughness in Y and the metalness in Z
	weight float32
}

func (s *shade) add(o *shade, share float32) {
	s.tone, s.normal, s.finish = s.tone.AddScaled(o.tone, share), s.normal.AddScaled(o.normal, share), s.finish.AddScaled(o.finish, share)
	s.weight += o.weight * share
}

func (s *shade) mean() (mean shade) {
	mean.add(s, 1/s.weight)
	return mean
}

// A baker gives a stripped mesh the colours and normals that a reference shows where its triangles lie.
type baker struct {
	*workspace
	looks *looks
	mesh  *trimesh.Mesh
	faces []face // by triangle

	paints  []trimesh.Color // the albedos that are to be found
	paintOf []uint32        // by vertex
}

// A face is what the reference shows where a triangle lies.
type face struct {
	corners       [3]shade
	pixels, cloth int // that show the triangle, and of those, cloth in the reference
	look          uint32
	hidden        bool
}

// bake returns the baker of m, with its work done.
func (w *workspace) bake(ctx context.Context, r *reference, m *trimesh.Mesh, in band) *baker {
	b := &baker{workspace: w, looks: in.looks, mesh: m, faces: make([]face, len(m.Triangles))}
	b.gather(ctx, r)
	b.findHidden(r)
	b.makeVertices(b.joinCorners(r, in.vertexPrice))
	b.paint(r)
	return b
}

// gather finds the fragments of the mesh in each view, and its faces.
func (b *baker) gather(ctx context.Context, r *reference) {
	const guessWeight = 0.05 // in pixels, for a triangle that lies beside the full mesh
	m := b.mesh
	for i, t := range m.Triangles {
		b.faces[i].look = m.Vertices[t[0]].Material
	}
	b.fragments = slices.Grow(b.fragments[:0], len(r.pictures))[:len(r.pictures)]
	for i := range r.pictures {
		p := &r.pictures[i]
		b.Draw(ctx, m, &p.View)
		b.fragments[i] = append(b.fragments[i][:0], b.Fragments()...)
		for _, at := range b.fragments[i] {
			f := &b.faces[at.Triangle]
			f.pixels++
			s := p.at(int(f.look), at.Pixel)
			if s == nil || b.looks.of(s.Material) == cloth {
				f.cloth++
			}
			if s != nil {
				seen := shade{s.tone(), s.Normal, vec{Y: s.Finish.Roughness, Z: s.Finish.Metallic}, 1}
				for k, weight := range at.Weights.Array() {
					f.corners[k].add(&seen, max(weight, 0))
				}
			}
		}
	}
	for i, t := range m.Triangles {
		f := &b.faces[i]
		if f.look == solid && b.looks.cloth && 2*f.cloth >= f.pixels {
			f.look = cloth
		}
		for k := range f.corners {
			f.corners[k].add(&shade{b.looks.all[f.look].Color, m.Cross(t).Unit(), vec{Y: 1}, 1}, guessWeight)
		}
	}
}

// findHidden marks the triangles that do not show. One that is too small for that to be sure shows if its neighbours do.
func (b *baker) findHidden(r *reference) {
	const sure, hiddenShare = 12, 0.02 // pixels that a triangle would get if nothing hid it, and a share of them
	m := b.mesh
	near := make([]bool, len(m.Vertices))
	for i, t := range m.Triangles {
		if b.faces[i].pixels > 0 {
			near[t[0]], near[t[1]], near[t[2]] = true, true, true
		}
	}
	for i, t := range m.Triangles {
		expected := m.Cross(t).Length() / 2 * r.pixelsPerArea()
		doubtful := expected > 1e-3 && expected < sure && near[t[0]] && near[t[1]] && near[t[2]]
		b.faces[i].hidden = float32(b.faces[i].pixels) <= hiddenShare*expected && !doubtful
	}
}

// makeVertices gives the mesh a vertex for each smooth joint and each flat corner.
func (b *baker) makeVertices(joints []joint) {
	m := b.mesh
	out := &trimesh.Mesh{Points: m.Points, Materials: b.looks.all[:], Triangles: make([]trimesh.Triangle, len(m.Triangles))}
	for _, l := range b.looks.all { // a look of one colour has one paint
		b.paints = append(b.paints, l.Color)
	}
	for _, j := range joints {
		first := j.corners[0]
		vertex := m.Vertices[m.Triangles[first/3][first%3]]
		vertex.Material, vertex.Finish = b.faces[first/3].look, trimesh.Color{RGB: vec{X: 1, Y: j.finish.Y, Z: j.finish.Z}}.Bytes()
		if vertex.Normal = j.normal.Unit(); vertex.Normal.Length() < 0.5 { // the two sides of a sheet cancel
			vertex.Normal = vec{Y: 1}
		}
		look, paint := &out.Materials[vertex.Material], vertex.Material
		if look.Painted {
			paint, b.paints = uint32(len(b.paints)), append(b.paints, albedoFor(j.tone, look))
		}
		for _, corner := range j.corners {
			if !smooth(look) {
				vertex.Normal = b.flatNormal(corner / 3)
			}
			if !smooth(look) || corner == first {
				out.Vertices, b.paintOf = append(out.Vertices, vertex), append(b.paintOf, paint)
			}
			out.Triangles[corner/3][corner%3] = uint32(len(out.Vertices) - 1)
		}
	}
	b.mesh = out
}

func (b *baker) flatNormal(triangle uint32) (normal vec) {
	const leastFacing = 0.2 // the renderer takes a triangle as flat only if its normal is on its front
	for _, corner := range b.faces[triangle].corners {
		normal = normal.Add(corner.normal)
	}
	normal, outwards := normal.Unit(), b.mesh.Cross(b.mesh.Triangles[triangle]).Unit()
	return normal.AddScaled(outwards, max(leastFacing-normal.Dot(outwards), 0)).Unit()
}

// result returns the mesh without its hidden triangles, and with its vertices in the order of their first use.
func (b *baker) result() *trimesh.Mesh {
	const faint = 0.05 // a sum over the channels
	out := &trimesh.Mesh{Points: b.mesh.Points, Materials: slices.Clone(b.looks.all[:])}
	for layer, look := range b.looks.all {
		if look.Painted {
			out.Materials[layer].Color = white()
		} else if look.Color.Distance(b.paints[layer]) > faint {
			out.Materials[layer].Color = b.paints[layer]
		}
	}
	places := make([]uint32, len(b.mesh.Vertices)) // plus 1
	for i, t := range b.mesh.Triangles {
		if b.faces[i].hidden {
			continue
		}
		for k, v := range t {
			if places[v] == 0 {
				vertex := b.mesh.Vertices[v]
				vertex.Color = b.paints[b.paintOf[v]].Bytes()
				out.Vertices = append(out.Vertices, vertex)
				places[v] = uint32(len(out.Vertices))
			}
			t[k] = places[v] - 1
		}
		out.Triangles = append(out.Triangles, t)
	}
	return out
}
