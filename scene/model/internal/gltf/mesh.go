package gltf

import (
	"fmt"

	"github.com/g3n/engine/math32"
	schema "github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/rgb"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// eachPrimitive calls do for the primitives of a mesh, and adds the place to its error.
func (r *reader) eachPrimitive(index int, do func(*primitiveJSON) error) error {
	mesh, err := r.doc.Meshes.get("mesh", index)
	if err != nil {
		return err
	}
	for i := range mesh.Primitives {
		if err := do(&mesh.Primitives[i]); err != nil {
			return fmt.Errorf("mesh %d, primitive %d: %w", index, i, err)
		}
	}
	return nil
}

func (r *reader) countMesh(index int) (tally, error) {
	return r.meshTallies.Get(index, func() (load tally, err error) {
		err = r.eachPrimitive(index, func(p *primitiveJSON) error {
			t, err := r.topology(p)
			if err != nil {
				return err
			}
			return load.add(tally{nodes: 1, triangles: int64(t.triangles)}, 1)
		})
		return load, err
	})
}

// topology is how a primitive's vertices make triangles.
type topology struct {
	mode               schema.PrimitiveMode
	positions, indices *accessor // indices is nil if the vertices are taken in order
	triangles          int
}

func (r *reader) topology(p *primitiveJSON) (t topology, err error) {
	t.mode = p.Mode
	if t.mode != schema.PrimitiveTriangles && t.mode != schema.PrimitiveTriangleStrip && t.mode != schema.PrimitiveTriangleFan {
		r.Warn("points and lines are left out")
		return t, nil
	}
	if t.positions, err = r.attribute(p, schema.POSITION, 0, 3, 3); t.positions == nil {
		return t, err
	}
	if _, compressed := p.Extensions[extDraco]; compressed && t.positions.data == nil {
		return t, requireExtension(extDraco)
	}
	if t.positions.count > limit.Vertices {
		return t, limit.Exceeded("vertices", limit.Vertices)
	}
	corners := t.positions.count
	if p.Indices != nil {
		if t.indices, err = r.accessor(*p.Indices, 1, 1); err != nil {
			return t, fmt.Errorf("indices: %w", err)
		}
		corners = t.indices.count
	}
	switch {
	case t.positions.blank() || t.indices != nil && t.indices.blank(): // every triangle is a point
	case t.mode == schema.PrimitiveTriangles:
		t.triangles = corners / 3
	default:
		t.triangles = max(corners-2, 0)
	}
	return t, nil
}

func (a *accessor) blank() bool { return a.data == nil && a.where == nil }

// attribute returns a vertex attribute that has at least count elements, or nil if there is none.
func (r *reader) attribute(p *primitiveJSON, name string, count, least, most int) (*accessor, error) {
	index, ok := p.Attributes[name]
	if !ok {
		return nil, nil
	}
	a, err := r.accessor(index, least, most)
	if err == nil && a.count < count {
		err = report.Damaged("it has %d elements for %d vertices", a.count, count)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return a, nil
}

// list returns three vertices for each triangle.
func (t *topology) list() ([]uint32, error) {
	indices := make([]uint32, 0, 3*t.triangles)
	for i := range t.triangles {
		corners := [3]int{3 * i, 3*i + 1, 3*i + 2}
		switch t.mode {
		case schema.PrimitiveTriangleStrip:
			corners = [3]int{i, i + 1 + i%2, i + 2 - i%2}
		case schema.PrimitiveTriangleFan:
			corners = [3]int{i + 1, i + 2, 0}
		}
		for _, corner := range corners {
			vertex := float64(corner)
			if t.indices != nil {
				vertex = t.indices.scalar(corner)
			}
			if !limit.IsIndex(vertex, int64(t.positions.count)) {
				return nil, report.Damaged("index %d is %.0f, but there are only %d vertices", corner, vertex, t.positions.count)
			}
			indices = append(indices, uint32(vertex))
		}
	}
	return indices, nil
}

// readMesh returns a part for each primitive that has triangles. Morph targets are left at rest.
func (r *reader) readMesh(index int, joints []vec.Affine) (parts []*asset.Part, err error) {
	err = r.eachPrimitive(index, func(p *primitiveJSON) error {
		t, err := r.topology(p)
		if err != nil || t.triangles == 0 {
			return err
		}
		part, err := r.readPrimitive(p, &t, joints)
		parts = append(parts, part)
		return err
	})
	return parts, err
}

func (r *reader) readPrimitive(p *primitiveJSON, t *topology, joints []vec.Affine) (*asset.Part, error) {
	s, err := r.surface(p.Material)
	if err != nil {
		return nil, err
	}
	part := &mesh.Mesh{}
	if part.Indices, err = t.list(); err != nil {
		return nil, err
	}
	vertices := r.Renumber(part.Indices, t.positions.count)
	part.Positions = make([]math32.Vector3, len(vertices))
	for i, vertex := range vertices {
		position := t.positions.vec(vertex)
		if !position.Usable() {
			return nil, fmt.Errorf("vertex %d: %w", vertex, position.Unusable())
		}
		part.Positions[i] = position.Narrow()
	}
	if err := r.readAttributes(part, p, s, vertices, t.positions.count); err != nil {
		return nil, err
	}
	if joints != nil {
		if err := r.pose(part, p, vertices, t.positions.count, joints); err != nil {
			return nil, err
		}
	}
	return withNormals(r.NewPart(part, &s.Surface)), nil
}

// withNormals generates the normals that a part lacks.
func withNormals(part *asset.Part) *asset.Part {
	if part.LacksNormals() {
		shading := mesh.ByAngle // to stand in for a few bad normals
		if part.Normals == nil {
			shading = mesh.Flat // as the specification demands
		}
		part.FillNormals(mesh.Weld(part.Positions), func(uint32) mesh.Smoothing { return shading })
	}
	return part
}

func (r *reader) readAttributes(part *mesh.Mesh, p *primitiveJSON, s *surface, vertices []uint32, count int) error {
	normals, err := r.attribute(p, schema.NORMAL, count, 3, 3)
	if err != nil {
		return err
	} else if normals != nil {
		part.Normals = mesh.Collect(vertices, func(v uint32) math32.Vector3 { return normals.vec(v).Unit().Narrow() })
	}
	colors, err := r.attribute(p, schema.COLOR_0, count, 3, 4)
	if err != nil {
		return err
	} else if colors != nil {
		scaled := *colors
		scaled.normalized = true // some exporters forget to say so
		part.Colors = mesh.Collect(vertices, func(v uint32) [4]uint8 {
			c := [4]float64{3: 1}
			scaled.read(int(v), c[:])
			return rgb.Color(c[:3]).ToSRGB().Bytes(c[3])
		})
	}
	if !s.Textured() {
		return nil
	}
	uvs, err := r.attribute(p, fmt.Sprint("TEXCOORD_", s.set), count, 2, 3)
	if uvs != nil {
		part.UVs = mesh.Collect(vertices, func(v uint32) math32.Vector2 {
			uv := uvs.vec(v).Narrow()
			return math32.Vector2{X: uv.X, Y: uv.Y}
		})
	}
	return err
}
