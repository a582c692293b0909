package gltf

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/g3n/engine/math32"
	schema "github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/draco"
	"github.com/respawn/respawn/scene/model/internal/images"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/rgb"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// primitive is a primitive and what has been worked out about it.
type primitive struct {
	*primitiveJSON
	topology
	draco    *draco.Mesh       // nil unless it is compressed
	dracoIDs map[string]uint32 // the attributes that are in draco
	weights  []float64         // of its morph targets, in the shape that is being read
}

// inPrimitive adds the place to an error.
func inPrimitive(mesh, primitive int, err error) error {
	return fmt.Errorf("mesh %d, primitive %d: %w", mesh, primitive, err)
}

// countMesh counts a mesh's triangles, and keeps its primitives for readMesh.
func (r *reader) countMesh(index int) (tally, error) {
	return r.meshTallies.Get(index, func() (sum tally, err error) {
		stated, err := r.doc.Meshes.get("mesh", index)
		if err != nil {
			return sum, err
		}
		for i := range stated.Primitives {
			p := primitive{primitiveJSON: &stated.Primitives[i]}
			if p.topology, err = r.topology(&p); err == nil {
				err = sum.add(tally{nodes: 1, triangles: int64(p.triangles)}, 1)
			}
			if err != nil {
				return sum, inPrimitive(index, i, err)
			}
			r.ignoreRestOfPrimitive(&p)
			r.primitives[index] = append(r.primitives[index], p)
		}
		return sum, nil
	})
}

// topology is how a primitive's vertices make triangles.
type topology struct {
	mode               schema.PrimitiveMode
	positions, indices *accessor // indices is nil if the vertices are taken in order
	decoded            []uint32  // the triangles of a Draco mesh, in place of mode and indices
	triangles          int
}

func (r *reader) topology(p *primitive) (t topology, err error) {
	t.mode = p.Mode
	if t.mode != schema.PrimitiveTriangles && t.mode != schema.PrimitiveTriangleStrip && t.mode != schema.PrimitiveTriangleFan {
		r.Ignore(report.PointsAndLines)
		return t, nil
	}
	if err := r.decompress(p); err != nil {
		return t, err
	}
	if t.positions, err = r.attribute(p, schema.POSITION, 0, 3, 3); t.positions == nil {
		return t, err
	}
	if p.draco != nil {
		if t.positions.count < p.draco.Points {
			return t, report.Damaged("it has %d positions for %d vertices", t.positions.count, p.draco.Points)
		}
		t.decoded, t.triangles = p.draco.Indices, len(p.draco.Indices)/3
		return t, nil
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
func (r *reader) attribute(p *primitive, name string, count, least, most int) (*accessor, error) {
	index, ok := p.Attributes[name]
	if !ok {
		return nil, nil
	}
	var a *accessor
	var err error
	if id, compressed := p.dracoIDs[name]; !compressed {
		a, err = r.accessor(index, least, most)
	} else if a, err = r.dracoAccessor(p.draco, id, index); err == nil {
		err = a.checkComponents(index, least, most)
	}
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
	if t.decoded != nil {
		return slices.Clone(t.decoded), nil
	}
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

// readMesh returns a part for each primitive that has triangles.
func (r *reader) readMesh(s shape, k *skeleton) (parts []*asset.Part, err error) {
	weights := r.restWeights(s.mesh, s.weigher)
	for i := range r.primitives[s.mesh] {
		p := &r.primitives[s.mesh][i]
		if p.triangles == 0 {
			continue
		}
		p.weights = weights[:min(len(weights), len(p.Targets))]
		for target := range p.Targets {
			if weightOf(p.weights, target) == 0 && !r.animates(s, target) {
				r.Ignore("morph targets")
				break
			}
		}
		part, err := r.readPrimitive(&binding{primitive: p, skeleton: k, targets: r.animatedTargets(p, s)})
		if err != nil {
			return nil, inPrimitive(s.mesh, i, err)
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// ignoreRestOfPrimitive lists what a primitive has in vain. Tangents and further texture coordinates
// only serve maps, which are listed with their material.
func (r *reader) ignoreRestOfPrimitive(p *primitive) {
	for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
		kind, number, _ := strings.Cut(name, "_")
		switch set, _ := strconv.Atoi(number); kind {
		case schema.POSITION, schema.NORMAL, schema.TANGENT, "TEXCOORD":
		case "COLOR":
			r.IgnoreIf(set > 0, "further sets of vertex colours")
		case "JOINTS", "WEIGHTS":
			r.IgnoreIf(set >= mostJointSets, "joints past a vertex's 16th")
		default:
			r.Ignore(fmt.Sprintf("the vertex attribute %.40s", name))
		}
	}
	ignoreUndeclared(r, p.Extensions)
}

func (r *reader) readPrimitive(b *binding) (*asset.Part, error) {
	p := b.primitive
	s, err := r.surface(p.Material)
	if err != nil {
		return nil, err
	}
	part := &mesh.Mesh{}
	if part.Indices, err = p.list(); err != nil {
		return nil, err
	}
	_, hasNormals := p.Attributes[schema.NORMAL]
	b.flat = !hasNormals
	if b.split = r.binds() && b.bends(); b.split {
		b.vertices = slices.Clone(part.Indices)
		for corner := range part.Indices {
			part.Indices[corner] = uint32(corner)
		}
	} else {
		b.vertices = r.Renumber(part.Indices, p.positions.count)
	}
	vertices := b.vertices
	positions, err := r.morphedAttribute(p, schema.POSITION, vertices, p.positions.count, 3, 3)
	if err != nil {
		return nil, err
	}
	part.Positions = make([]math32.Vector3, len(vertices))
	for i, vertex := range vertices {
		position := positions.vec(vertex)
		if !position.Usable() {
			return nil, fmt.Errorf("vertex %d: %w", vertex, position.Unusable())
		}
		part.Positions[i] = position.Narrow()
	}
	if err := r.readAttributes(part, p, s, vertices, p.positions.count); err != nil {
		return nil, err
	}
	if r.binds() {
		b.tangents = slices.Clone(part.Tangents)
	}
	if b.skeleton != nil {
		if err := r.pose(part, b); err != nil {
			return nil, err
		}
	}
	if r.binds() {
		b.corners = slices.Clone(part.Indices)
	}
	finished := withTangents(withNormals(r.NewPart(part, &s.Surface)))
	if r.binds() {
		finished.Skin, err = r.bind(finished, b)
	}
	return finished, err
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

// withTangents generates them for a normal map, if the file has none.
func withTangents(part *asset.Part) *asset.Part {
	if bumps := &part.Material.Physical.NormalTexture; bumps.Image != nil && part.Tangents == nil {
		part.FillTangents(bumps.Coordinates(&part.Mesh))
	}
	return part
}

func (r *reader) readAttributes(part *mesh.Mesh, p *primitive, s *surface, vertices []uint32, count int) error {
	normals, err := r.morphedAttribute(p, schema.NORMAL, vertices, count, 3, 3)
	if err != nil {
		return err
	} else if normals != nil {
		part.Normals = mesh.Collect(vertices, func(v uint32) math32.Vector3 { return normals.vec(v).Unit().Narrow() })
	}
	colors, err := r.morphedAttribute(p, schema.COLOR_0, vertices, count, 3, 4)
	if err != nil {
		return err
	} else if colors != nil {
		scaled := *colors
		scaled.normalized = true // some exporters forget to say so
		part.Colors = mesh.Collect(vertices, func(v uint32) [4]uint8 {
			c := [4]float64{3: 1}
			scaled.read(int(v), c[:])
			color := rgb.Color(c[:3]).ToSRGB().Bytes(c[3])
			if s.solidGlass {
				color[3] = images.Cut(color[3], s.glassCutoff)
			}
			return color
		})
	}
	if part.Normals != nil && s.Physical.NormalTexture.Image != nil { // without normals, the specification ignores tangents
		tangents, err := r.attribute(p, schema.TANGENT, count, 3, 4)
		if err != nil {
			r.Warn("generated tangents stand in: %v", err)
		} else if tangents != nil {
			part.Tangents = mesh.Collect(vertices, func(v uint32) math32.Vector4 {
				var t [4]float64
				tangents.read(int(v), t[:])
				return mesh.Tangent(vec.Vec{X: t[0], Y: t[1], Z: t[2]}, normals.vec(v).Unit(), t[3] < 0)
			})
		}
	}
	for k, into := range []*[]math32.Vector2{&part.UVs, &part.SecondUVs}[:len(s.sets)] {
		uvs, err := r.morphedAttribute(p, fmt.Sprint("TEXCOORD_", s.sets[k]), vertices, count, 2, 3)
		if err != nil {
			return err
		} else if uvs != nil {
			*into = mesh.Collect(vertices, func(v uint32) math32.Vector2 {
				uv := uvs.vec(v).Narrow()
				return math32.Vector2{X: uv.X, Y: uv.Y}
			})
		}
	}
	return nil
}
