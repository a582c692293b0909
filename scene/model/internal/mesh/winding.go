package mesh

import (
	"slices"

	"github.com/respawn/respawn/scene/model/internal/vec"
)

// followNormals reverses each triangle whose given normals all point out of its back, as they do
// after an exporter has mirrored an object.
func (p *Mesh) followNormals() {
	if p.Normals == nil {
		return
	}
	for corners := range slices.Chunk(p.Indices, 3) {
		front := AreaVector(p.Positions, corners)
		if !slices.ContainsFunc(corners, func(v uint32) bool { return front.Dot(vec.Widen(p.Normals[v])) >= 0 }) {
			Reverse(corners)
		}
	}
}

// isClosed reports whether the triangles are closed shells that all face outwards, so that
// no back face can be seen from outside.
func (p *Mesh) isClosed(points []uint32) bool {
	// In a closed shell wound one way, each edge is crossed once in each direction: the hashes cancel.
	var balance uint64
	for corners := range slices.Chunk(p.Indices, 3) {
		from := uint64(points[corners[2]])
		for _, vertex := range corners {
			to := uint64(points[vertex])
			balance += mix(mix(from<<32|to)) - mix(mix(to<<32|from))
			from = to
		}
	}
	if balance != 0 {
		return false
	}
	var shells unionFind
	shells.reset(len(points))
	for corners := range slices.Chunk(p.Indices, 3) {
		shells.join(points[corners[0]], points[corners[1]])
		shells.join(points[corners[0]], points[corners[2]])
	}
	volumes := make([]float64, len(points))
	for corners := range slices.Chunk(p.Indices, 3) {
		shell := shells.root(points[corners[0]])
		height := vec.Widen(p.Positions[corners[0]]).Sub(vec.Widen(p.Positions[shell]))
		volumes[shell] += AreaVector(p.Positions, corners).Dot(height)
	}
	return slices.Min(volumes) >= 0
}
