package mesh

import (
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/vec"
)

// FillTangents gives a mesh with normals the tangents of MikkTSpace (Mikkelsen, 2008) for some texture
// coordinates, in which v runs down the image. It copies the vertices at which mirrored triangles meet.
//
// Corners share a tangent if they agree in position, normal and coordinates, and their triangles are
// mapped the same way round and joined by edges at that vertex. It is the mean, by angle, of the
// directions in which u rises, each laid into the plane of the normal.
func (p *Mesh) FillTangents(uvs []math32.Vector2) {
	same := p.equalVertices(uvs)
	vertexOf := func(corner int) uint32 { return same[p.Indices[corner]] }
	next := func(corner, steps int) int { return corner - corner%3 + (corner+steps)%3 }
	rises, signs := make([]vec.Vec, len(p.Indices)/3), make([]float32, len(p.Indices)/3)
	for t := range rises {
		rises[t], signs[t] = p.riseOfU(uvs, p.Indices[3*t:][:3])
	}

	var fans unionFind
	fans.reset(len(p.Indices))
	type edge struct {
		from, to uint32
		sign     float32
	}
	open := map[edge]int{} // by the corner at which each starts
	for corner := range p.Indices {
		from, to, sign := vertexOf(corner), vertexOf(next(corner, 1)), signs[corner/3]
		if other, found := open[edge{to, from, sign}]; found {
			delete(open, edge{to, from, sign})
			fans.join(uint32(corner), uint32(next(other, 1)))
			fans.join(uint32(next(corner, 1)), uint32(other))
		} else {
			open[edge{from, to, sign}] = corner
		}
	}

	sums := make([]math32.Vector3, len(p.Indices))
	mapped := make([]int32, len(p.Positions)) // 1 plus a corner there whose triangle has an area in the image
	for corner, vertex := range p.Indices {
		if signs[corner/3] == 0 {
			continue
		}
		normal, here := vec.Widen(p.Normals[vertex]), vec.Widen(p.Positions[vertex])
		side := func(steps int) vec.Vec {
			return flattened(vec.Widen(p.Positions[p.Indices[next(corner, steps)]]).Sub(here), normal)
		}
		angle := math.Acos(min(max(side(1).Dot(side(2)), -1), 1))
		share := flattened(rises[corner/3], normal).Scale(angle).Narrow()
		sums[fans.root(uint32(corner))].Add(&share)
		mapped[same[vertex]] = int32(corner + 1)
	}
	p.Tangents = PerVertex(p, func(corner int) math32.Vector4 {
		normal := vec.Widen(p.Normals[p.Indices[corner]])
		if other := mapped[vertexOf(corner)]; signs[corner/3] == 0 && other > 0 {
			corner = int(other - 1)
		}
		return Tangent(vec.Widen(sums[fans.root(uint32(corner))]), normal, signs[corner/3] < 0)
	})
}

// Tangent returns a direction as a tangent of unit length. For none, it takes any that crosses the normal.
func Tangent(direction, normal vec.Vec, mirrored bool) math32.Vector4 {
	t := direction.Unit()
	for _, axis := range [...]vec.Vec{{X: 1}, {Y: 1}} {
		if t == (vec.Vec{}) {
			t = flattened(axis, normal)
		}
	}
	out := math32.Vector4{X: float32(t.X), Y: float32(t.Y), Z: float32(t.Z), W: 1}
	if mirrored {
		out.W = -1
	}
	return out
}

// TransformTangent applies t to a tangent whose normal it has been applied to.
func TransformTangent(t *vec.Affine, tangent math32.Vector4, normal math32.Vector3) math32.Vector4 {
	direction := vec.Widen(math32.Vector3{X: tangent.X, Y: tangent.Y, Z: tangent.Z})
	return Tangent(t.Direction(direction), vec.Widen(normal), tangent.W < 0 != t.Mirrors())
}

func flattened(v, normal vec.Vec) vec.Vec { return v.Sub(normal.Scale(v.Dot(normal))).Unit() }

// riseOfU returns the direction in which u rises over a triangle, and -1 if the image is mirrored on it,
// 1 if not, and 0 if it covers none of it.
func (p *Mesh) riseOfU(uvs []math32.Vector2, corners []uint32) (vec.Vec, float32) {
	a, b, c := uvs[corners[0]], uvs[corners[1]], uvs[corners[2]]
	upB, upC := float64(a.Y-b.Y), float64(a.Y-c.Y)
	area := float64(b.X-a.X)*upC - float64(c.X-a.X)*upB
	if area == 0 || AreaVector(p.Positions, corners) == (vec.Vec{}) {
		return vec.Vec{}, 0
	}
	origin, sign := vec.Widen(p.Positions[corners[0]]), math.Copysign(1, area)
	toB, toC := vec.Widen(p.Positions[corners[1]]).Sub(origin), vec.Widen(p.Positions[corners[2]]).Sub(origin)
	return toB.Scale(upC).Sub(toC.Scale(upB)).Scale(sign), float32(sign)
}

// equalVertices returns, for each vertex, the first with its position, normal and coordinates.
func (p *Mesh) equalVertices(uvs []math32.Vector2) []uint32 {
	const patience = 32 // the hub of a fan may have thousands of normals
	points := Weld(p.Positions)
	same, older, newest := make([]uint32, len(points)), make([]uint32, len(points)), make([]uint32, len(points)) // the lists count from 1
	for v, point := range points {
		same[v] = uint32(v)
		for tries, at := 0, newest[point]; at != 0 && tries < patience; tries, at = tries+1, older[at-1] {
			if uvs[at-1] == uvs[v] && p.Normals[at-1] == p.Normals[v] {
				same[v] = at - 1
				break
			}
		}
		if same[v] == uint32(v) {
			older[v], newest[point] = newest[point], uint32(v+1)
		}
	}
	return same
}
