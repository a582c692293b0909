package scene

import (
	"errors"
	"fmt"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
)

// Model is a mesh that pools can copy. It is centred on its origin. A Model never changes:
// [Model.Sized] and [Model.ZUp] return another that shares its data.
type Model struct {
	asset *asset
	size  float32
	zUp   bool
}

// An asset is what the copies of a model share. Its longest side is 1.
type asset struct {
	parts     []*part
	extent    math32.Vector3
	fileSize  float32
	triangles int
	bytes     int
	blended   bool
	warnings  []string
	files     []string

	cache *Cache
	entry *entry // nil once the cache has forgotten it; guarded by the cache's lock, like pools
	pools int
}

// NewModel makes a model of mesh data built in code, which it takes over. The model is centred and
// keeps its size.
func NewModel(data *model.Model) (*Model, error) {
	if data == nil || len(data.Parts) == 0 {
		return nil, errors.New("scene: the model has no parts")
	}
	for k, p := range data.Parts {
		n := len(p.Positions)
		switch {
		case len(p.Indices) == 0 || len(p.Indices)%3 != 0 || int(slices.Max(p.Indices)) >= n:
			return nil, fmt.Errorf("scene: part %d needs three indices a triangle, each under its %d positions", k, n)
		case len(p.Normals) != n || (p.UVs != nil && len(p.UVs) != n) || (p.Colors != nil && len(p.Colors) != n):
			return nil, fmt.Errorf("scene: part %d needs a normal, and any UV or colour, for each of its %d positions", k, n)
		}
	}
	a := newAsset(data)
	a.cache = NewCache()
	return &Model{asset: a, size: a.fileSize}, nil
}

func newAsset(data *model.Model) *asset {
	before := extent(data.Bounds())
	data.Fit(1)
	a := &asset{
		extent: extent(data.Bounds()), fileSize: max(before.X, before.Y, before.Z),
		triangles: data.Triangles(), bytes: data.Bytes(), warnings: data.Warnings, files: data.Files,
	}
	images := map[*model.Image]*sharedImage{}
	for _, p := range data.Parts {
		a.parts = append(a.parts, newPart(p, images))
		a.blended = a.blended || p.Material.Alpha == model.AlphaBlend
	}
	return a
}

// extent stands in for Box3.Size, which g3n returns negated.
func extent(b math32.Box3) math32.Vector3 { return *b.Max.Sub(&b.Min) }

func (a *asset) textures() (all []*texture) {
	for _, p := range a.parts {
		for k := range p.surface.textures {
			if t := &p.surface.textures[k]; t.image != nil {
				all = append(all, t)
			}
		}
	}
	return all
}

func (a *asset) retain() {
	a.cache.mu.Lock()
	defer a.cache.mu.Unlock()
	a.pools++
}

// release frees the GL objects with the last pool. The mesh data stays with whoever still holds the
// Model, and is uploaded again if they make another pool.
func (a *asset) release() {
	a.cache.mu.Lock()
	defer a.cache.mu.Unlock()
	if a.pools--; a.pools > 0 {
		return
	}
	a.cache.forget(a)
	for _, p := range a.parts {
		p.free()
	}
}

// Sized returns the model scaled so that its longest side is size.
func (m *Model) Sized(size float32) *Model { return &Model{m.asset, size, m.zUp} }

// ZUp returns the model stood upright, for a file in which Z points up, as in most CAD tools.
func (m *Model) ZUp() *Model { return &Model{m.asset, m.size, true} }

// FileSize returns the longest side in the file's own units. m.Sized(m.FileSize()) has that size.
func (m *Model) FileSize() float32 { return m.asset.fileSize }

// Extent returns the width, height and depth of the model.
func (m *Model) Extent() math32.Vector3 {
	fit := m.fit()
	e := m.asset.extent
	e.ApplyMatrix3(&fit)
	return math32.Vector3{X: math32.Abs(e.X), Y: math32.Abs(e.Y), Z: math32.Abs(e.Z)}
}

// Triangles returns the number of triangles in one copy.
func (m *Model) Triangles() int { return m.asset.triangles }

// Warnings lists what the file refers to and could not be read, such as a texture.
func (m *Model) Warnings() []string { return m.asset.warnings }

// Files lists the files on the disk that the model was read from, its own first.
func (m *Model) Files() []string { return m.asset.files }

// Plain reports whether the model is white all over, and so shows an object's colour as it is.
func (m *Model) Plain() bool {
	return !slices.ContainsFunc(m.asset.parts, func(p *part) bool { return !p.plain() })
}

// Vertices returns a copy of the positions of all vertices, from which to make a collision shape.
func (m *Model) Vertices() []math32.Vector3 {
	var all []math32.Vector3
	for _, p := range m.asset.parts {
		all = append(all, p.positions...)
	}
	fit := m.fit()
	for i := range all {
		all[i].ApplyMatrix3(&fit)
	}
	return all
}

// fit takes the asset's vertices to this model's size and axes.
func (m *Model) fit() math32.Matrix3 {
	s := m.size
	if m.zUp {
		return math32.Matrix3{s, 0, 0, 0, 0, -s, 0, s, 0}
	}
	return math32.Matrix3{s, 0, 0, 0, s, 0, 0, 0, s}
}

func (m *Model) validate() error {
	if m == nil {
		return errors.New("scene: the model is nil; check the error of Cache.Load")
	}
	if !(m.size > 0 && m.size < math32.Infinity) {
		return fmt.Errorf("scene: the model's size is %v; it must be above 0", m.size)
	}
	return nil
}
