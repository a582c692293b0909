package collapse

import (
	"context"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// fans lists the triangles round each point.
type fans struct {
	ends   []uint32 // by point, after a first 0
	wedges []wedge
}

// A wedge is a triangle as one of its points sees it.
type wedge struct {
	next, previous uint32 // the other two points
	corner         uint32 // four times the triangle, plus the point's place in it
}

func (f *fans) of(point uint32) []wedge { return f.wedges[f.ends[point]:f.ends[point+1]] }

func (f *fans) build(ctx context.Context, corners [][3]uint32, points int) {
	f.ends, f.wedges = trimesh.Resize(f.ends, points+2), trimesh.Resize(f.wedges, 3*len(corners))
	for p := range trimesh.Count(ctx, len(f.ends)) {
		f.ends[p] = 0
	}
	counts, next := f.ends[2:], f.ends[1:]
	for i := range trimesh.Count(ctx, len(corners)) {
		k := &corners[i]
		counts[k[0]]++
		counts[k[1]]++
		counts[k[2]]++
	}
	for p := range trimesh.Count(ctx, points) {
		counts[p] += next[p]
	}
	for i := range trimesh.Count(ctx, len(corners)) {
		a, b, c, corner := corners[i][0], corners[i][1], corners[i][2], uint32(4*i)
		f.wedges[next[a]] = wedge{b, c, corner}
		f.wedges[next[b]] = wedge{c, a, corner + 1}
		f.wedges[next[c]] = wedge{a, b, corner + 2}
		next[a]++
		next[b]++
		next[c]++
	}
}

// The cost of sweeping a line over an area, against that of moving a surface by as much.
const (
	borderWeight = 0.5
	creaseWeight = 0.1 // keeps a thin plate's outline, which the planes of its narrow sides do not
	seamWeight   = 0.15
	paintWeight  = 1
	normalWeight = 0.05
)

// holdFeatures adds planes across the surface along the lines that the eye follows. A line's weight
// grows with the square of its edges' length, so they are added again for each level.
func (c *Collapser) holdFeatures(ctx context.Context) {
	m := &c.mesh
	normals := make([]vec, len(c.corners))
	for i := range trimesh.Count(ctx, len(c.corners)) {
		k := &c.corners[i]
		normals[i] = m.Points[k[1]].Sub(m.Points[k[0]]).Cross(m.Points[k[2]].Sub(m.Points[k[0]])).Unit()
		c.holdShading(m.Triangles[i], *k, normals[i])
	}
	for u := range trimesh.Count(ctx, len(c.clusters)) {
		fan := c.fans.of(uint32(u))
		for _, w := range fan {
			if weight := c.edgeWeight(uint32(u), w, normals); weight > 0 {
				edge := m.Points[w.next].Sub(m.Points[u])
				across := edge.Cross(normals[w.corner/4])
				c.clusters[u].addPlane(across, weight)
				c.clusters[w.next].addPlane(across, weight)
			}
		}
	}
}

// edgeWeight says what kind of line, if any, runs from u to the next point of w.
func (c *Collapser) edgeWeight(u uint32, w wedge, normals []vec) float32 {
	twin, found := c.fans.twin(u, w.next)
	if !found {
		return borderWeight
	}
	var weight float32
	if turn := normals[w.corner/4].Dot(normals[twin/4]); turn < 0.3 {
		weight = creaseWeight * (1 - turn) * (1 - turn)
	}
	own, other := c.mesh.Triangles[w.corner/4][w.corner%4], c.mesh.Triangles[twin/4][twin%4]
	if a, b := &c.mesh.Vertices[own], &c.mesh.Vertices[other]; a.Material != b.Material || a.U != b.U || a.V != b.V || a.SecondU != b.SecondU || a.SecondV != b.SecondV || a.Color != b.Color {
		weight += seamWeight
	}
	return weight
}

// twin returns u's corner in a triangle that has the edge from v to u.
func (f *fans) twin(u, v uint32) (corner uint32, found bool) {
	const maxSearch = 256 // or two points that share most triangles take quadratic time
	own, other := f.of(u), f.of(v)
	if len(own) <= maxSearch {
		for _, w := range own {
			if w.previous == v {
				return w.corner, true
			}
		}
		return 0, false
	}
	for _, w := range other[:min(len(other), maxSearch)] {
		if w.next == u {
			return w.corner&^3 + (w.corner%4+1)%3, true
		}
	}
	return 0, false
}

// holdShading makes it cost to move the corners of a triangle in the direction in which its colour or its
// normals change, which would spread the change over its neighbours.
func (c *Collapser) holdShading(t trimesh.Triangle, corners [3]uint32, normal vec) {
	m := &c.mesh
	var changes [3]float32 // along the edge that faces each corner, squared and weighted
	for k := range changes {
		a, b := &m.Vertices[t[(k+1)%3]], &m.Vertices[t[(k+2)%3]]
		turn := a.Normal.Sub(b.Normal)
		changes[k] = normalWeight * turn.Dot(turn)
		if a.Color != b.Color {
			changes[k] += paintWeight * contrast(a, b) * contrast(a, b)
		}
	}
	level := 0 // the edge along which it changes least
	for k, change := range changes {
		if change < changes[level] {
			level = k
		}
	}
	if change := min(changes[(level+1)%3], changes[(level+2)%3]); change > 1e-4 {
		across := m.Points[corners[(level+1)%3]].Sub(m.Points[corners[(level+2)%3]]).Cross(normal)
		for _, p := range corners {
			c.clusters[p].addPlane(across, change)
		}
	}
}
