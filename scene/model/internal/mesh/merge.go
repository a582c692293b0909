package mesh

import (
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/rgb"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Instance is one use of a mesh. Instances may share it.
type Instance struct {
	Mesh      *Mesh
	Transform vec.Affine
}

// Merge applies each instance's transform and joins them. All or none have tangents, and each set of coordinates.
func Merge(group []Instance) Mesh {
	if only := &group[0]; len(group) == 1 { // nothing else uses its mesh, so it need not be copied
		transformMesh(&only.Transform, only.Mesh.Positions, only.Mesh.Normals, only.Mesh.Tangents, only.Mesh.Indices)
		return *only.Mesh
	}
	vertices, indices, colored := 0, 0, false
	for _, p := range group {
		vertices, indices = vertices+len(p.Mesh.Positions), indices+len(p.Mesh.Indices)
		colored = colored || p.Mesh.Colors != nil
	}
	all := Mesh{
		Positions: make([]math32.Vector3, 0, vertices),
		Normals:   make([]math32.Vector3, 0, vertices),
		Indices:   make([]uint32, 0, indices),
	}
	if group[0].Mesh.UVs != nil {
		all.UVs = make([]math32.Vector2, 0, vertices)
	}
	if colored {
		all.Colors = slices.Repeat([][4]uint8{rgb.White()}, vertices)
	}
	for i := range group {
		p := &group[i]
		vertex, index := len(all.Positions), len(all.Indices)
		all.Positions = append(all.Positions, p.Mesh.Positions...)
		all.Normals = append(all.Normals, p.Mesh.Normals...)
		all.UVs = append(all.UVs, p.Mesh.UVs...)
		tangent := len(all.Tangents)
		all.SecondUVs, all.Tangents = append(all.SecondUVs, p.Mesh.SecondUVs...), append(all.Tangents, p.Mesh.Tangents...)
		if colored {
			copy(all.Colors[vertex:], p.Mesh.Colors)
		}
		for _, i := range p.Mesh.Indices {
			all.Indices = append(all.Indices, i+uint32(vertex))
		}
		transformMesh(&p.Transform, all.Positions[vertex:], all.Normals[vertex:], all.Tangents[tangent:], all.Indices[index:])
	}
	return all
}

func transformMesh(t *vec.Affine, positions, normals []math32.Vector3, tangents []math32.Vector4, indices []uint32) {
	if *t == vec.Identity() {
		return
	}
	forNormals := t.ForNormals()
	for i := range positions {
		positions[i] = t.Point(vec.Widen(positions[i])).Narrow()
		if normal := forNormals.Direction(vec.Widen(normals[i])).Unit(); normal != (vec.Vec{}) {
			normals[i] = normal.Narrow()
		}
	}
	for i := range tangents {
		tangents[i] = TransformTangent(t, tangents[i], normals[i])
	}
	if t.Mirrors() {
		Reverse(indices)
	}
}
