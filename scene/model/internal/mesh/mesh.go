// Package mesh cuts polygons into triangles, welds vertices, generates normals and merges meshes.
// It knows no file format and no material.
package mesh

import (
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Mesh is indexed triangles. An attribute is nil, or has a value for each position.
type Mesh struct {
	Positions []math32.Vector3
	Normals   []math32.Vector3
	UVs       []math32.Vector2
	SecondUVs []math32.Vector2
	Tangents  []math32.Vector4
	Colors    [][4]uint8
	Indices   []uint32 // three for each triangle
}

// AreaVector returns the normal of a triangle, twice as long as the triangle's area.
func AreaVector(positions []math32.Vector3, corners []uint32) vec.Vec {
	a := vec.Widen(positions[corners[0]])
	return vec.Widen(positions[corners[1]]).Sub(a).Cross(vec.Widen(positions[corners[2]]).Sub(a))
}

// Reverse flips the winding of triangles.
func Reverse(indices []uint32) {
	for corners := range slices.Chunk(indices, 3) {
		corners[1], corners[2] = corners[2], corners[1]
	}
}
