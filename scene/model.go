package scene

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/internal/gpu"
	"github.com/respawn/respawn/scene/internal/graph"
	"github.com/respawn/respawn/scene/model"
)

// Model is a mesh that pools can copy. It is centred on its origin, unless it was loaded with
// [LoadOptions.KeepOrigin]. A Model never changes: [Model.Sized] and [Model.ZUp] return another that shares its data.
type Model struct {
	asset *asset
	size  float32
	zUp   bool
}

// NewModel makes a model of mesh data built in code, which it takes over. The model is centred and
// keeps its size, and its levels of detail are built.
func NewModel(data *model.Model) (*Model, error) {
	return NewModelWith(context.Background(), data, LoadOptions{})
}

// NewModelWith is to [NewModel] what [Cache.LoadWith] is to [Cache.Load]. Mesh data has no nodes
// to choose from: give their names to [model.ReadFileWith].
func NewModelWith(ctx context.Context, data *model.Model, opts LoadOptions) (*Model, error) {
	if data == nil || len(data.Parts) == 0 {
		return nil, errors.New("scene: the model has no parts")
	}
	if len(opts.Only)+len(opts.Without) > 0 {
		return nil, errors.New("scene: the nodes of mesh data are merged already; give Only and Without to model.ReadFileWith")
	}
	for k, p := range data.Parts {
		n := len(p.Positions)
		switch {
		case len(p.Indices) == 0 || len(p.Indices)%3 != 0 || int(slices.Max(p.Indices)) >= n:
			return nil, fmt.Errorf("scene: part %d needs three indices a triangle, each under its %d positions", k, n)
		case len(p.Normals) != n || (p.UVs != nil && len(p.UVs) != n) || (p.Colors != nil && len(p.Colors) != n):
			return nil, fmt.Errorf("scene: part %d needs a normal, and any UV or colour, for each of its %d positions", k, n)
		case (p.SecondUVs != nil && len(p.SecondUVs) != n) || (p.Tangents != nil && len(p.Tangents) != n) || (p.Finishes != nil && len(p.Finishes) != n):
			return nil, fmt.Errorf("scene: part %d needs any second UV, tangent or finish for each of its %d positions", k, n)
		case slices.ContainsFunc(p.Positions, func(v math32.Vector3) bool {
			return !(math32.Abs(v.X)+math32.Abs(v.Y)+math32.Abs(v.Z) < math32.Infinity)
		}):
			return nil, fmt.Errorf("scene: part %d has a position that is not finite", k)
		}
	}
	a, err := newAsset(ctx, data, opts)
	if err != nil {
		return nil, err
	}
	a.link(NewCache(), func(picture *model.Image) *gpu.Image { return &gpu.Image{Image: picture} })
	return &Model{asset: a, size: a.fileSize}, nil
}

// Sized returns the model scaled about its origin so that its longest side is size.
func (m *Model) Sized(size float32) *Model { return &Model{m.asset, size, m.zUp} }

// ZUp returns the model stood upright, for a file in which Z points up, as in most CAD tools.
func (m *Model) ZUp() *Model { return &Model{m.asset, m.size, true} }

// FileSize returns the longest side in the file's own units. m.Sized(m.FileSize()) has that size.
func (m *Model) FileSize() float32 { return m.asset.fileSize }

// Extent returns the width, height and depth of the model.
func (m *Model) Extent() math32.Vector3 {
	return extent(m.Bounds())
}

// Bounds returns the box round the model at rest, measured from its origin. An object that is not turned
// stands on the ground at a height of -Bounds().Min.Y.
func (m *Model) Bounds() math32.Box3 { return m.fitted(m.asset.box) }

// fitted takes a box from the asset's space to this model's size and axes.
func (m *Model) fitted(box math32.Box3) math32.Box3 {
	fit := m.fit()
	a, b := box.Min, box.Max
	a.ApplyMatrix4(&fit)
	b.ApplyMatrix4(&fit)
	return math32.Box3{Min: *a.Clone().Min(&b), Max: *b.Max(&a)}
}

// Nodes lists the named nodes of the model's file, those that were left out too.
func (m *Model) Nodes() []model.Node { return slices.Clone(m.asset.nodes) }

// Triangles returns the number of triangles in one copy of the full mesh.
func (m *Model) Triangles() int { return m.asset.triangles[0] }

// Warnings lists what the file refers to and could not be read, such as a texture.
func (m *Model) Warnings() []string { return m.asset.warnings }

// Files lists the files on the disk that the model was read from, its own first.
func (m *Model) Files() []string { return m.asset.files }

// Plain reports whether the model is white all over, and so shows an object's colour as it is.
func (m *Model) Plain() bool {
	return !slices.ContainsFunc(m.asset.meshes[0], func(p gpu.Part) bool {
		c := p.Material.Color
		return p.Colors != nil || p.Material.Texture.Image != nil || min(c.R, c.G, c.B) != 1
	})
}

// Vertices returns a copy of the positions of all vertices, from which to make a collision shape.
func (m *Model) Vertices() []math32.Vector3 {
	var all []math32.Vector3
	for _, p := range m.asset.meshes[0] {
		all = append(all, p.Positions...)
	}
	fit := m.fit()
	for i := range all {
		all[i].ApplyMatrix4(&fit)
	}
	return all
}

// fit takes the asset's vertices to this model's size and axes.
func (m *Model) fit() math32.Matrix4 {
	s := m.scale()
	if m.zUp {
		return math32.Matrix4{0: s, 6: -s, 9: s, 15: 1}
	}
	return math32.Matrix4{0: s, 5: s, 10: s, 15: 1}
}

func (m *Model) scale() float32 { return m.size / m.asset.side }

func (m *Model) cullModel(box math32.Box3) cull.Model {
	a := m.asset
	return cull.Model{Radius: m.scale() * radius(box), Triangles: a.triangles, Opaque: a.opaque, Transparent: a.transparent, Levels: a.levels, Size: m.scale()}
}

func (m *Model) validate() error {
	if m == nil {
		return errors.New("scene: the model is nil; check the error of Cache.Load")
	}
	if !(m.size > 0 && m.size < math32.Infinity) {
		return fmt.Errorf("scene: the model's size is %v; it must be above 0", m.size)
	}
	return graph.Check()
}
