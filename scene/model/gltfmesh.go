package model

import (
	"fmt"

	"github.com/g3n/engine/math32"
	"github.com/qmuntal/gltf"
)

// eachPrimitive calls do for the primitives of a mesh, and adds the place to its error.
func (r *gltfReader) eachPrimitive(index int, do func(*gltfPrimitive) error) error {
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

func (r *gltfReader) countMesh(index int) (gltfLoad, error) {
	return cached(&r.meshLoads, index, func() (load gltfLoad, err error) {
		err = r.eachPrimitive(index, func(p *gltfPrimitive) error {
			t, err := r.topology(p)
			if err != nil {
				return err
			}
			return load.add(gltfLoad{nodes: 1, triangles: int64(t.triangles)}, 1)
		})
		return load, err
	})
}

// topology is how a primitive's vertices make triangles.
type topology struct {
	mode               gltf.PrimitiveMode
	positions, indices *accessor // indices is nil if the vertices are taken in order
	triangles          int
}

func (r *gltfReader) topology(p *gltfPrimitive) (t topology, err error) {
	t.mode = p.Mode
	if t.mode != gltf.PrimitiveTriangles && t.mode != gltf.PrimitiveTriangleStrip && t.mode != gltf.PrimitiveTriangleFan {
		r.warn("points and lines are left out")
		return t, nil
	}
	if t.positions, err = r.attribute(p, gltf.POSITION, 0, 3, 3); t.positions == nil {
		return t, err
	}
	if _, compressed := p.Extensions[extDraco]; compressed && t.positions.data == nil {
		return t, requireExtension(extDraco)
	}
	if t.positions.count > maxVertices {
		return t, tooMany("vertices", maxVertices)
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
	case t.mode == gltf.PrimitiveTriangles:
		t.triangles = corners / 3
	default:
		t.triangles = max(corners-2, 0)
	}
	return t, nil
}

func (a *accessor) blank() bool { return a.data == nil && a.where == nil }

// attribute returns a vertex attribute that has at least count elements, or nil if there is none.
func (r *gltfReader) attribute(p *gltfPrimitive, name string, count, least, most int) (*accessor, error) {
	index, ok := p.Attributes[name]
	if !ok {
		return nil, nil
	}
	a, err := r.accessor(index, least, most)
	if err == nil && a.count < count {
		err = damaged("it has %d elements for %d vertices", a.count, count)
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
		case gltf.PrimitiveTriangleStrip:
			corners = [3]int{i, i + 1 + i%2, i + 2 - i%2}
		case gltf.PrimitiveTriangleFan:
			corners = [3]int{i + 1, i + 2, 0}
		}
		for _, corner := range corners {
			vertex := float64(corner)
			if t.indices != nil {
				vertex = t.indices.scalar(corner)
			}
			if !isIndex(vertex, int64(t.positions.count)) {
				return nil, damaged("index %d is %.0f, but there are only %d vertices", corner, vertex, t.positions.count)
			}
			indices = append(indices, uint32(vertex))
		}
	}
	return indices, nil
}

// readMesh returns a part for each primitive that has triangles. Morph targets are left at rest.
func (r *gltfReader) readMesh(index int, joints []affine) (parts []*Part, err error) {
	err = r.eachPrimitive(index, func(p *gltfPrimitive) error {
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

func (r *gltfReader) readPrimitive(p *gltfPrimitive, t *topology, joints []affine) (*Part, error) {
	s, err := r.surface(p.Material)
	if err != nil {
		return nil, err
	}
	part := &Part{}
	if part.Indices, err = t.list(); err != nil {
		return nil, err
	}
	vertices := r.renumber(part.Indices, t.positions.count)
	part.Positions = make([]math32.Vector3, len(vertices))
	for i, vertex := range vertices {
		position := t.positions.vec(vertex)
		if !position.usable() {
			return nil, fmt.Errorf("vertex %d: %w", vertex, position.unusable())
		}
		part.Positions[i] = position.narrow()
	}
	if err := r.readAttributes(part, p, s, vertices, t.positions.count); err != nil {
		return nil, err
	}
	if joints != nil {
		if err := r.pose(part, p, vertices, t.positions.count, joints); err != nil {
			return nil, err
		}
	}
	r.dress(part, &s.surface)
	if part.lacksNormals() {
		shading := byAngle // to stand in for a few bad normals
		if part.Normals == nil {
			shading = flat // as the specification demands
		}
		part.fillNormals(weld(part.Positions), func(uint32) smoothing { return shading })
	}
	return part, nil
}

func (r *gltfReader) readAttributes(part *Part, p *gltfPrimitive, s *gltfSurface, vertices []uint32, count int) error {
	normals, err := r.attribute(p, gltf.NORMAL, count, 3, 3)
	if err != nil {
		return err
	} else if normals != nil {
		part.Normals = collect(vertices, func(v uint32) math32.Vector3 { return normals.vec(v).unit().narrow() })
	}
	colors, err := r.attribute(p, gltf.COLOR_0, count, 3, 4)
	if err != nil {
		return err
	} else if colors != nil {
		scaled := *colors
		scaled.normalized = true // some exporters forget to say so
		part.Colors = collect(vertices, func(v uint32) [4]uint8 {
			c := [4]float64{3: 1}
			scaled.read(int(v), c[:])
			return rgb(c[:3]).toSRGB().bytes(c[3])
		})
	}
	if !s.textured() {
		return nil
	}
	uvs, err := r.attribute(p, fmt.Sprint("TEXCOORD_", s.set), count, 2, 3)
	if uvs != nil {
		part.UVs = collect(vertices, func(v uint32) math32.Vector2 {
			uv := uvs.vec(v).narrow()
			return math32.Vector2{X: uv.X, Y: uv.Y}
		})
	}
	return err
}
