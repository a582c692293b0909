// Package collapse removes triangles from a mesh by moving points onto their neighbours.
//
// It asks nothing of the topology and locks nothing: borders, seams and creases are held by their cost,
// so any mesh gets down to a few triangles.
package collapse

import (
	"context"
	"math"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// Sightings says how often pictures from all sides showed each triangle. What is hidden goes first.
type Sightings struct {
	Pixels  []float32 // by triangle; one that matters more counts as several
	PerArea float32   // what a unit of area gets if nothing hides it
}

// Collapser makes coarser and coarser versions of one mesh.
type Collapser struct {
	mesh     trimesh.Mesh
	corners  [][3]uint32 // the points of each triangle
	clusters []cluster   // by point
	perArea  float32
	distance float32 // the greatest of any collapse, squared

	fans fans
	pass pass
}

// A cluster is what is known of the part of the full mesh that a point stands for.
type cluster struct {
	quadric
	area, pixels float32
}

// New returns a collapser that starts from m, which it does not change.
func New(ctx context.Context, m *trimesh.Mesh, seen Sightings) *Collapser {
	c := &Collapser{
		mesh: *m, perArea: seen.PerArea,
		corners: make([][3]uint32, len(m.Triangles)), clusters: make([]cluster, len(m.Points)),
	}
	c.mesh.Vertices, c.mesh.Triangles = make([]trimesh.Vertex, len(m.Vertices)), make([]trimesh.Triangle, len(m.Triangles))
	for i := range trimesh.Count(ctx, len(m.Vertices)) {
		c.mesh.Vertices[i] = m.Vertices[i]
	}
	for i := range trimesh.Count(ctx, len(m.Triangles)) {
		t := m.Triangles[i]
		c.mesh.Triangles[i], c.corners[i] = t, m.Corners(t)
		cross := m.Cross(t)
		normal, share := cross.Unit(), cross.Length()/6
		for _, p := range c.corners[i] {
			c.clusters[p].addPlane(normal, share)
			c.clusters[p].area += share
			c.clusters[p].pixels += seen.Pixels[i] / 3
		}
	}
	return c
}

// Reduce collapses edges until about the given number of triangles are left. It returns that mesh and
// an estimate of how far it lies from the full one. Once ctx has ended, neither means anything.
func (c *Collapser) Reduce(ctx context.Context, triangles int) (m *trimesh.Mesh, distance float32) {
	c.fans.build(ctx, c.corners, len(c.clusters))
	c.holdFeatures(ctx)
	for force := false; ctx.Err() == nil; {
		before := len(c.corners)
		c.collapseCheapest(ctx, before-triangles, force)
		c.fans.build(ctx, c.corners, len(c.clusters))
		excess, removed := len(c.corners)-triangles, before-len(c.corners)
		if excess <= triangles/16 || force && removed == 0 {
			break
		}
		force = removed <= excess/32
	}
	if ctx.Err() != nil {
		return &trimesh.Mesh{}, 0
	}
	c.gatherPatches(ctx)
	c.compact(ctx)
	return c.settled(ctx), trimesh.Sqrt(c.distance)
}

// exposure weighs a cluster by how much it is seen. One that is too small to have been hit counts as 1.
func (c *Collapser) exposure(k *cluster) float32 {
	const least, most = 0.002, 16
	expected := k.area * c.perArea
	doubt := 4 / (1 + expected*expected/16)
	return min((k.pixels+doubt)/(expected+doubt), most) + least
}

// A pass is the working memory of one round of collapses, by point unless noted.
type pass struct {
	best     []choice
	order    []uint32
	movedTo  []uint32
	received []bool   // it stays for the rest of the pass, as its cost is out of date
	replaced []uint32 // by vertex
}

type choice struct {
	cost float32
	to   uint32
}

const none = math.MaxUint32

func (p *pass) reset(points, vertices int) {
	p.best, p.movedTo, p.received = trimesh.Resize(p.best, points), trimesh.Resize(p.movedTo, points), trimesh.Resize(p.received, points)
	p.replaced = trimesh.Resize(p.replaced, vertices)
}

// collapseCheapest removes up to excess triangles, by collapses that cost little more than they would
// if each were chosen afresh. With force it folds triangles over rather than stop.
func (c *Collapser) collapseCheapest(ctx context.Context, excess int, force bool) {
	p := &c.pass
	p.reset(len(c.clusters), len(c.mesh.Vertices))
	for v := range trimesh.Count(ctx, len(p.replaced)) {
		p.replaced[v] = uint32(v)
	}
	for u := range trimesh.Count(ctx, len(p.best)) {
		p.best[u], p.movedTo[u], p.received[u] = c.choose(uint32(u)), uint32(u), false
	}
	p.sortByCost(ctx)

	// A collapse removes two triangles, and about every other one is blocked by its neighbour's.
	tries := min(excess, len(p.order)/2+1)
	for i := range trimesh.Count(ctx, len(p.order)) {
		if excess <= 0 || i >= tries && !force {
			break
		}
		u := p.order[i]
		v := p.best[u].to
		switch {
		case p.received[u] || p.movedTo[v] != v:
		case force || !c.folds(u, v):
			excess -= c.collapse(u, v)
		default:
			tries++
		}
	}

	kept := 0
	for i := range trimesh.Count(ctx, len(c.corners)) {
		k, t := &c.corners[i], &c.mesh.Triangles[i]
		if x, y, z := p.movedTo[k[0]], p.movedTo[k[1]], p.movedTo[k[2]]; x != y && y != z && z != x {
			c.corners[kept] = [3]uint32{x, y, z}
			c.mesh.Triangles[kept] = trimesh.Triangle{p.replaced[t[0]], p.replaced[t[1]], p.replaced[t[2]]}
			kept++
		}
	}
	c.corners, c.mesh.Triangles = c.corners[:kept], c.mesh.Triangles[:kept]
}

// choose returns the neighbour to which u moves at the least cost.
func (c *Collapser) choose(u uint32) choice {
	best := choice{math.MaxFloat32, none}
	k, from := &c.clusters[u], c.mesh.Points[u]
	shortness := 1e-5 * k.area // on a plane, where all is free, short edges go first
	try := func(v uint32) {
		d := c.mesh.Points[v].Sub(from)
		if cost := k.at(d) + shortness*d.Dot(d); cost < best.cost {
			best = choice{cost, v}
		}
	}
	var unmatched uint32
	fan := c.fans.of(u)
	for _, w := range fan {
		try(w.next)
		unmatched ^= w.next ^ w.previous
	}
	if unmatched != 0 { // an open fan has a neighbour that follows u in no triangle
		for _, w := range fan {
			try(w.previous)
		}
	}
	best.cost = trimesh.Abs(best.cost) * c.exposure(k)
	return best
}

// sortByCost orders the points that can move by the exponent and the first three bits of their cost.
func (p *pass) sortByCost(ctx context.Context) {
	const shift = 20
	var starts [1<<(31-shift) + 1]uint32
	for u := range trimesh.Count(ctx, len(p.best)) {
		if b := p.best[u]; b.to != none {
			starts[math.Float32bits(b.cost)>>shift+1]++
		}
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	p.order = trimesh.Resize(p.order, int(starts[len(starts)-1]))
	for u := range trimesh.Count(ctx, len(p.best)) {
		if b := p.best[u]; b.to != none {
			at := &starts[math.Float32bits(b.cost)>>shift]
			p.order[*at] = uint32(u)
			*at++
		}
	}
}

// folds reports whether moving u to v turns a triangle over.
func (c *Collapser) folds(u, v uint32) bool {
	points, movedTo := c.mesh.Points, c.pass.movedTo
	for _, w := range c.fans.of(u) {
		if a, b := movedTo[w.next], movedTo[w.previous]; a != v && b != v {
			edge := points[b].Sub(points[a])
			if edge.Cross(points[u].Sub(points[a])).Dot(edge.Cross(points[v].Sub(points[a]))) < 0 {
				return true
			}
		}
	}
	return false
}

// collapse moves u to v and returns the number of triangles that go.
//
// A vertex of u gives way to the vertex of v with which it shares a triangle, and so a chart.
// One that shares none moves with its attributes, so that no triangle ever spans two charts.
func (c *Collapser) collapse(u, v uint32) (removed int) {
	p, from, to := &c.pass, &c.clusters[u], &c.clusters[v]
	d := c.mesh.Points[v].Sub(c.mesh.Points[u])
	short := d.Dot(d) < from.area
	for _, w := range c.fans.of(u) {
		a, b := p.movedTo[w.next], p.movedTo[w.previous]
		if a != b && (a == v || b == v) {
			removed++
			t, k := &c.mesh.Triangles[w.corner/4], w.corner%4
			own, other := t[k], t[(k+1)%3]
			if b == v {
				other = t[(k+2)%3]
			}
			other = p.replaced[other]
			// Across a narrow bevel or stripe, the far side's shade would spread over this side's faces.
			if !short || shadedAlike(&c.mesh.Vertices[own], &c.mesh.Vertices[other]) {
				p.replaced[own] = other
			}
		}
	}
	if weight := from.weight(); weight > 0 {
		c.distance = max(c.distance, from.at(d)*min(c.exposure(from), 1)/weight)
	}
	to.add(&from.quadric, d)
	to.area += from.area
	to.pixels += from.pixels
	p.movedTo[u], p.received[v] = v, true
	return removed
}

func shadedAlike(a, b *trimesh.Vertex) bool {
	turn := a.Normal.Sub(b.Normal)
	return turn.Dot(turn) < 0.1 && (a.Color == b.Color || contrast(a, b) < 0.1)
}

func contrast(a, b *trimesh.Vertex) float32 {
	return trimesh.ColorOf(a.Color).Distance(trimesh.ColorOf(b.Color)) / 3
}
