package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/internal/gpu"
	"github.com/respawn/respawn/scene/model"
)

// DefaultDetail is how wrong a level of detail may look, in pixels, unless SetDetail says otherwise.
const DefaultDetail = 1

// Level is a coarser mesh of your own for a model.
type Level struct {
	// Model is placed as it lies in its file, relative to the full mesh in its own.
	Model *Model
	// Pixels is how long the object is on screen when this level takes over, at [DefaultDetail].
	Pixels float32
}

// LevelColor returns the colour in which ShowLevels draws a level: white for the full mesh, then red,
// orange, yellow, green, cyan, blue and violet, and round again.
func LevelColor(level int) Color { return Color(gpu.LevelColor(level)) }

// LevelTriangles returns the triangles of each level of detail, the full mesh first.
func (m *Model) LevelTriangles() []int { return slices.Clone(m.asset.triangles) }

// WithLevels returns the model with these levels of detail in place of those that it has. If it has
// clips, each vertex of a level moves as the nearest surface of the full mesh does.
// Load the files with [LoadOptions.NoLevels] to spare building what would not be used.
func (m *Model) WithLevels(levels ...Level) (*Model, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	if len(levels) >= cull.MaxLevels {
		return nil, fmt.Errorf("scene: %d levels of detail are over the limit of %d", len(levels), cull.MaxLevels-1)
	}
	from := m.asset
	a := &asset{
		meshes: [][]gpu.Part{slices.Clone(from.meshes[0])}, source: cmp.Or(from.source, from),
		space: from.space, keepsOrigin: from.keepsOrigin, nodes: from.nodes, clips: from.clips, rigged: from.rigged,
		warnings: slices.Clip(from.warnings), files: slices.Clip(from.files),
	}
	var wrong []float32
	owners := []*asset{from}
	for _, l := range slices.SortedFunc(slices.Values(levels), func(a, b Level) int { return cmp.Compare(b.Pixels, a.Pixels) }) {
		if l.Model == nil || !(l.Pixels > 0) {
			return nil, errors.New("scene: a level of detail needs a Model, and Pixels above 0")
		}
		level := l.Model.asset
		if level.sprite().Frames()+from.sprite().Frames() > 0 {
			return nil, errors.New("scene: a sprite can neither have a level of detail nor be one")
		}
		allowed := from.side * DefaultDetail / l.Pixels
		parts, err := from.skin(level.meshIn(from), allowed)
		if err != nil {
			return nil, err
		}
		a.meshes, wrong = append(a.meshes, parts), append(wrong, allowed)
		a.warnings, a.files, owners = append(a.warnings, level.warnings...), append(a.files, level.files...), append(owners, level)
	}
	a.levels = cull.NewLevels(wrong)
	a.link(from.cache, func(picture *model.Image) *gpu.Image {
		k := slices.IndexFunc(owners, func(owner *asset) bool { return owner.images[picture] != nil })
		return owners[k].images[picture]
	})
	return &Model{a, m.size, m.zUp}, nil
}

// meshIn returns the asset's full mesh in the space of another.
func (a *asset) meshIn(other *asset) []gpu.Part {
	parts := slices.Clone(a.meshes[0])
	for k := range parts {
		parts[k].Positions, parts[k].Skin = other.take(parts[k].Positions, a.space), nil
	}
	return parts
}

// skin has a level follow the asset's clips, if it has any, to within about a length.
func (a *asset) skin(parts []gpu.Part, within float32) ([]gpu.Part, error) {
	if a.clips == nil {
		return parts, nil
	}
	toRig, level := 1/a.clips.Scale, model.Level{Error: within / a.clips.Scale}
	for _, p := range parts {
		p.Positions = scaled(p.Positions, toRig)
		level.Parts = append(level.Parts, p.Part)
	}
	skinned, _ := a.rigged.SkinLevels(context.Background(), []model.Level{level})
	for k := range parts {
		if parts[k].Skin = skinned[0].Parts[k].Skin; parts[k].Skin == nil {
			return nil, errors.New("scene: the model has no surface at rest for a level of detail to follow")
		}
	}
	return parts, nil
}

func scaled(positions []math32.Vector3, by float32) []math32.Vector3 {
	positions = slices.Clone(positions)
	for i := range positions {
		positions[i].MultiplyScalar(by)
	}
	return positions
}
