package trimesh

import (
	"context"
	"slices"
)

// WithNormals returns m with a normal at every vertex, those of faceted materials too.
func (m *Mesh) WithNormals(ctx context.Context) *Mesh {
	if !slices.ContainsFunc(m.Materials, func(m Material) bool { return m.Faceted }) {
		return m
	}
	out := &Mesh{Points: m.Points, Materials: m.Materials, Triangles: make([]Triangle, 0, len(m.Triangles))}
	out.Vertices = make([]Vertex, 0, 3*len(m.Triangles))
	latest := make([]uint32, len(m.Vertices)) // 1 plus the last copy of each
	for i := range Count(ctx, len(m.Triangles)) {
		t, faceted := m.Triangles[i], m.MaterialOf(m.Triangles[i]).Faceted
		face := m.Cross(t)
		if face.Length() < 1e-15 && faceted {
			continue
		}
		// The triangles of one plane take one normal, and so can share their vertices.
		face = face.Unit()
		for _, v := range t {
			if at := latest[v]; at != 0 && face.Dot(out.Vertices[at-1].Normal) > 0.9998 {
				face = out.Vertices[at-1].Normal
				break
			}
		}
		for k, v := range t {
			vertex := m.Vertices[v]
			if faceted {
				vertex.Normal = face
			}
			if at := latest[v]; at == 0 || faceted && out.Vertices[at-1].Normal != face {
				out.Vertices = append(out.Vertices, vertex)
				latest[v] = uint32(len(out.Vertices))
			}
			t[k] = latest[v] - 1
		}
		out.Triangles = append(out.Triangles, t)
	}
	return out
}
