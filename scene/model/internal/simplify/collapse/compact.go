package collapse

import (
	"context"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// gatherPatches orders each material's triangles in small patches, so that the GPU finds most vertices in
// its cache. Blended triangles keep their order, which shows.
func (c *Collapser) gatherPatches(ctx context.Context) {
	const patchSize = 256
	m := &c.mesh
	triangles, corners := make([]trimesh.Triangle, 0, len(c.corners)), make([][3]uint32, 0, len(c.corners))
	taken := make([]bool, len(c.corners))
	visited := make([]uint32, len(c.clusters)) // 1 plus the last material whose triangles round the point were taken
	var queue []uint32
	take := func(t uint32) {
		triangles, corners, taken[t] = append(triangles, m.Triangles[t]), append(corners, c.corners[t]), true
		queue = append(queue, c.corners[t][:]...)
	}
	for seed := range trimesh.Count(ctx, len(c.corners)) {
		if taken[seed] {
			continue
		}
		material, end := m.Vertices[m.Triangles[seed][0]].Material, len(triangles)+patchSize
		queue = queue[:0]
		take(uint32(seed))
		for i := 0; i < len(queue) && len(triangles) < end && !m.Materials[material].Blended; i++ {
			if point := queue[i]; visited[point] != material+1 {
				visited[point] = material + 1
				for _, w := range c.fans.of(point) {
					if t := w.corner / 4; !taken[t] && m.Vertices[m.Triangles[t][0]].Material == material {
						take(t)
					}
				}
			}
		}
	}
	m.Triangles, c.corners = triangles, corners
}

// compact numbers the points and vertices that are left in the order of their first use, and joins
// the vertices that have come to one point and look the same.
func (c *Collapser) compact(ctx context.Context) {
	const maxSearch = 8
	old, guess := c.mesh, min(len(c.clusters), len(c.corners))
	points, clusters := make([]vec, 0, guess), make([]cluster, 0, guess)
	vertices := make([]trimesh.Vertex, 0, min(len(old.Vertices), 3*len(c.corners)))
	// All four hold an index plus 1. The last two chain the vertices of each new point.
	newPoint, newVertex := make([]uint32, len(old.Points)), make([]uint32, len(old.Vertices))
	latest, earlier := make([]uint32, 0, guess), make([]uint32, 0, cap(vertices))

	for i := range trimesh.Count(ctx, len(c.corners)) {
		for k, p := range c.corners[i] {
			if newPoint[p] == 0 {
				points, clusters, latest = append(points, old.Points[p]), append(clusters, c.clusters[p]), append(latest, 0)
				newPoint[p] = uint32(len(points))
			}
			point, v := newPoint[p]-1, old.Triangles[i][k]
			if newVertex[v] == 0 {
				vertex := old.Vertices[v]
				vertex.Point = point
				for n, at := 0, latest[point]; n < maxSearch && at != 0 && newVertex[v] == 0; n, at = n+1, earlier[at-1] {
					if interchangeable(&vertex, &vertices[at-1]) {
						newVertex[v] = at
					}
				}
				if newVertex[v] == 0 {
					vertices, earlier = append(vertices, vertex), append(earlier, latest[point])
					newVertex[v], latest[point] = uint32(len(vertices)), uint32(len(vertices))
				}
			}
			c.corners[i][k], old.Triangles[i][k] = point, newVertex[v]-1
		}
	}
	c.mesh.Points, c.mesh.Vertices, c.clusters = points, vertices, clusters
}

func interchangeable(a, b *trimesh.Vertex) bool {
	const texel = 1.0 / 512
	return a.Material == b.Material && trimesh.Abs(a.U-b.U) < texel && trimesh.Abs(a.V-b.V) < texel &&
		trimesh.Abs(a.SecondU-b.SecondU) < texel && trimesh.Abs(a.SecondV-b.SecondV) < texel && shadedAlike(a, b)
}

// settled returns the mesh with each point where it best fits the planes that it stands for. Points
// left on a curved surface would have triangles that all cut under it, and the mesh would shrink.
func (c *Collapser) settled(ctx context.Context) *trimesh.Mesh {
	const stiffness = 0.15
	m := c.mesh
	m.Points, m.Triangles = make([]vec, len(m.Points)), make([]trimesh.Triangle, len(m.Triangles))
	for i := range trimesh.Count(ctx, len(m.Triangles)) {
		m.Triangles[i] = c.mesh.Triangles[i]
	}
	for p := range trimesh.Count(ctx, len(m.Points)) {
		m.Points[p] = c.mesh.Points[p].Add(c.clusters[p].least(stiffness))
	}
	return &m
}
