package mesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/vec"
)

// FillTangents gives a mesh with normals the tangents of MikkTSpace (Mikkelsen, 2008) for some texture
// coordinates, in which v runs down the image. It copies the vertices at which mirrored triangles meet.
//
// Corners share a tangent if they agree in position, normal and coordinates, and their triangles are
// mapped the same way round and joined by edges at that vertex. It is the mean, by angle, of the
// directions in which u rises, each laid into the plane of the normal. A corner that is joined to
// no triangle with an area in the image takes another's at its vertex, or else any tangent.
func (p *Mesh) FillTangents(uvs []math32.Vector2) {
	same := p.equalVertices(uvs)
	rises, signs := make([]math32.Vector3, len(p.Indices)/3), make([]float32, len(p.Indices)/3)
	for t := range rises {
		rises[t], signs[t] = p.riseOfU(uvs, p.Indices[3*t:][:3])
	}
	fanOf, count := findFans(p.twinEdges(same), signs)

	fans := make([]math32.Vector4, count+1) // the first is for corners that have none
	first := make([]int32, len(p.Positions))
	for corner, vertex := range p.Indices {
		if fanOf[corner] == 0 {
			continue
		}
		normal, here := vec.Widen(p.Normals[vertex]), vec.Widen(p.Positions[vertex])
		side := func(steps int) vec.Vec {
			return flattened(vec.Widen(p.Positions[p.Indices[after(corner, steps)]]).Sub(here), normal)
		}
		angle := math.Acos(min(max(side(1).Dot(side(2)), -1), 1))
		share, fan := flattened(vec.Widen(rises[corner/3]), normal).Scale(angle).Narrow(), &fans[fanOf[corner]]
		fan.Set(fan.X+share.X, fan.Y+share.Y, fan.Z+share.Z, signs[corner/3])
		first[same[vertex]] = cmp.Or(first[same[vertex]], fanOf[corner])
	}
	p.Tangents = PerVertex(p, func(corner int) math32.Vector4 {
		vertex := p.Indices[corner]
		fan := fans[cmp.Or(fanOf[corner], first[same[vertex]])]
		return Tangent(vec.Widen(math32.Vector3{X: fan.X, Y: fan.Y, Z: fan.Z}), vec.Widen(p.Normals[vertex]), fan.W < 0)
	})
}

// after returns the corner that lies some steps further round a triangle.
func after(corner, steps int) int { return corner - corner%3 + (corner+steps)%3 }

// twinEdges returns, for the edge that starts at each corner, the corner at which the same edge starts in
// the other direction, or -1. Where more than two triangles share an edge, the earliest pair up.
func (p *Mesh) twinEdges(same []uint32) []int32 {
	ends := func(corner int) (from, to uint32) { return same[p.Indices[corner]], same[p.Indices[after(corner, 1)]] }
	// An edge is filed under its lower vertex, as its higher one, a bit for its direction, and its corner.
	const downward = 1 << 31
	twins, edges, starts := make([]int32, len(p.Indices)), make([]uint64, len(p.Indices)), make([]int32, len(same)+1)
	for corner := range twins {
		from, to := ends(corner)
		twins[corner] = -1
		starts[min(from, to)]++
	}
	for v := range same {
		starts[v+1] += starts[v]
	}
	for corner := range twins {
		from, to := ends(corner)
		edge, low := uint64(max(from, to))<<32|uint64(corner), min(from, to)
		if from > to {
			edge |= downward
		}
		starts[low]--
		edges[starts[low]] = edge
	}

	for v := range same {
		own := slices.DeleteFunc(edges[starts[v]:starts[v+1]], func(edge uint64) bool {
			return p.hasPointEdge(p.Indices[edge%downward/3*3:][:3])
		})
		slices.Sort(own)
		for up, down := 0, 0; down < len(own); {
			switch wanted, found := own[up]/downward+1, own[down]/downward; {
			case found < wanted:
				down++
			case found > wanted || wanted%2 == 0:
				up++
			default:
				a, b := int32(own[up]%downward), int32(own[down]%downward)
				twins[a], twins[b], up, down = b, a, up+1, down+1
			}
		}
	}
	return twins
}

func (p *Mesh) hasPointEdge(corners []uint32) bool {
	a, b, c := p.Positions[corners[0]], p.Positions[corners[1]], p.Positions[corners[2]]
	return a == b || b == c || c == a
}

// findFans numbers, from 1, the runs of triangles of one sign round each vertex. A triangle with no sign
// starts none, and takes the sign of the first to reach it.
func findFans(twins []int32, signs []float32) (fanOf []int32, count int32) {
	fanOf, own := make([]int32, len(twins)), slices.Clone(signs)
	for start := range fanOf {
		sign := own[start/3]
		if sign == 0 || fanOf[start] != 0 {
			continue
		}
		count++
		fanOf[start] = count
		// One way round, the edge that leaves a corner leads on, and the other way the edge that arrives.
		for _, way := range [...]struct{ toEdge, toCorner int }{{0, 1}, {2, 0}} {
			for corner := start; twins[after(corner, way.toEdge)] >= 0; fanOf[corner], signs[corner/3] = count, sign {
				corner = after(int(twins[after(corner, way.toEdge)]), way.toCorner)
				if fanOf[corner] != 0 || signs[corner/3] == -sign {
					break
				}
			}
		}
	}
	return fanOf, count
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
func (p *Mesh) riseOfU(uvs []math32.Vector2, corners []uint32) (math32.Vector3, float32) {
	a, b, c := uvs[corners[0]], uvs[corners[1]], uvs[corners[2]]
	upB, upC := float64(a.Y-b.Y), float64(a.Y-c.Y)
	area := float64(b.X-a.X)*upC - float64(c.X-a.X)*upB
	if area == 0 || p.hasPointEdge(corners) {
		return math32.Vector3{}, 0
	}
	origin, sign := vec.Widen(p.Positions[corners[0]]), math.Copysign(1, area)
	toB, toC := vec.Widen(p.Positions[corners[1]]).Sub(origin), vec.Widen(p.Positions[corners[2]]).Sub(origin)
	return toB.Scale(upC).Sub(toC.Scale(upB)).Scale(sign).Unit().Narrow(), float32(sign)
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
