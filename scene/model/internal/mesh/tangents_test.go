package mesh_test

import (
	"math"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/mesh"
)

// Three triangles lie round the origin. Over the first, of 90°, u rises along x, and over the last, of 45°,
// along the diagonal. The one between covers none of the image.
func TestTangentsAreSharedAcrossATriangleThatCoversNoImage(t *testing.T) {
	for _, mirror := range []float32{1, -1} {
		m := mesh.Mesh{
			Positions: []math32.Vector3{{}, {X: 1}, {Y: 1}, {X: -1, Y: 1}, {X: -1}},
			Normals:   []math32.Vector3{{Z: 1}, {Z: 1}, {Z: 1}, {Z: 1}, {Z: 1}},
			UVs:       []math32.Vector2{{}, {X: mirror}, {Y: -1}, {Y: -2}, {X: -mirror, Y: -1}},
			Indices:   []uint32{0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 0, 1}, // and one that is only a line
		}
		m.FillTangents(m.UVs)
		want := math32.NewVector3(90+45/math.Sqrt2, 45/math.Sqrt2, 0).SetLength(mirror)
		for corner := 0; corner < len(m.Indices); corner += 3 {
			got := m.Tangents[m.Indices[corner]]
			if !(want.DistanceTo(math32.NewVector3(got.X, got.Y, got.Z)) < 1e-5) || got.W != mirror {
				t.Errorf("mirror %v, triangle %d: got %v, want %v", mirror, corner/3, got, want)
			}
		}
	}
}
