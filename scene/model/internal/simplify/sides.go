package simplify

import (
	"context"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// The sides of a triangle.
const (
	front = iota
	back
)

// needlesslyDoubleSided reports whether a material may be so only because that is its exporter's default.
// Cut-outs and glass are sheets.
func needlesslyDoubleSided(m trimesh.Material) bool { return m.DoubleSided && !m.Masked && !m.Blended }

// oneSided returns m with a triangle for each side that shows, in each double-sided material of which
// mostly one does. The renderer can then cull what faces away, which halves the pixels that it shades.
func (rs references) oneSided(ctx context.Context, f *raster.Frame, m *trimesh.Mesh) *trimesh.Mesh {
	if !slices.ContainsFunc(m.Materials, needlesslyDoubleSided) {
		return m
	}
	shown := rs.sidesShown(ctx, f, m)
	balance := make([]int, len(m.Materials)) // above 0 if over a third of the triangles show both sides
	for i, t := range m.Triangles {
		if balance[m.Vertices[t[0]].Material]--; shown[i][front] && shown[i][back] {
			balance[m.Vertices[t[0]].Material] += 3
		}
	}
	out := &trimesh.Mesh{Points: m.Points, Materials: slices.Clone(m.Materials)}
	for k, material := range m.Materials {
		if needlesslyDoubleSided(material) && balance[k] <= 0 {
			out.Materials[k].DoubleSided = false
		}
	}

	copies := make([][2]uint32, len(m.Vertices)) // 1 plus the vertex of out for each side
	add := func(t trimesh.Triangle, side int) {
		for k, v := range t {
			if copies[v][side] == 0 {
				vertex := m.Vertices[v]
				if side == back {
					vertex.Normal = vertex.Normal.Scale(-1)
				}
				out.Vertices = append(out.Vertices, vertex)
				copies[v][side] = uint32(len(out.Vertices))
			}
			t[k] = copies[v][side] - 1
		}
		out.Triangles = append(out.Triangles, t)
	}
	for i, t := range m.Triangles {
		k := m.Vertices[t[0]].Material
		turned := shown[i][back] && m.Materials[k].DoubleSided && !out.Materials[k].DoubleSided
		if shown[i][front] || !turned {
			add(t, front)
		}
		if turned {
			add(trimesh.Triangle{t[0], t[2], t[1]}, back)
		}
	}
	return out
}

// sidesShown reports which sides of each triangle show in any view.
// One that is too small for that to be sure also shows those that its neighbours do.
func (rs references) sidesShown(ctx context.Context, f *raster.Frame, m *trimesh.Mesh) [][2]bool {
	const sure = 6 // pixels
	crosses, pixels := make([]vec, len(m.Triangles)), make([]int, len(m.Triangles))
	for i, t := range m.Triangles {
		crosses[i] = m.Cross(t)
	}
	shown, near := make([][2]bool, len(m.Triangles)), make([][2]bool, len(m.Points))
	for p := range rs.pictures {
		f.Draw(ctx, m, &p.View)
		for at, cover := range f.Cover {
			if cover == raster.Solid {
				i, side := f.Triangle[at], front
				if crosses[i].Dot(p.Back) < 0 {
					side = back
				}
				shown[i][side] = true
				pixels[i]++
			}
		}
	}
	either := func(a, b [2]bool) [2]bool { return [2]bool{a[front] || b[front], a[back] || b[back]} }
	for i, t := range m.Triangles {
		for _, point := range m.Corners(t) {
			near[point] = either(near[point], shown[i])
		}
	}
	for i, t := range m.Triangles {
		if c := m.Corners(t); pixels[i] < sure {
			shown[i] = either(near[c[0]], either(near[c[1]], near[c[2]]))
		}
	}
	return shown
}
