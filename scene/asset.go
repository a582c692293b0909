package scene

import (
	"context"
	"slices"

	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/internal/gpu"
	"github.com/respawn/respawn/scene/internal/graph"
	"github.com/respawn/respawn/scene/internal/playback"
	"github.com/respawn/respawn/scene/model"
)

// An asset is what the copies of a model share.
type asset struct {
	meshes              [][]gpu.Part // of each level, the full mesh first
	levels              *cull.Levels // nil for the full mesh alone
	triangles           []int        // of each level
	opaque, transparent uint16       // a bit for each level that has such a part
	faces               []graph.Faces
	images              map[*model.Image]*gpu.Image
	drawn               *gpu.Model
	clips               *playback.Library // nil if it has none
	rigged              *model.Model      // the surface that clips move, in the space of its rig; nil likewise
	rays                rays

	space
	keepsOrigin     bool
	nodes           []model.Node
	bytes           int
	warnings, files []string

	cache  *Cache
	source *asset // the one whose full mesh this shares, if it has levels of the user's
	entry  *entry // nil once the cache has forgotten it; guarded by the cache's lock, like users
	users  int    // pools and clones
}

// newAsset does the slow work. [asset.link] has to follow.
func newAsset(ctx context.Context, data *model.Model, opts LoadOptions) (*asset, error) {
	a := &asset{keepsOrigin: opts.KeepOrigin, nodes: data.Nodes, warnings: data.Warnings, files: data.Files}
	if a.keepsOrigin {
		a.space = fileSpace(data.Bounds())
		a.warnings = a.warnIfRounded(a.warnings, a.files)
	} else {
		a.space = centre(data)
	}
	a.takeClips(data)
	a.bytes = data.Bytes()
	var levels []model.Level
	if !opts.NoLevels {
		var err error
		if levels, err = data.Levels(ctx, opts.Progress); err != nil {
			return nil, err
		}
	}
	levels = levels[max(0, len(levels)-(cull.MaxLevels-1)):]
	var errors []float32
	for _, l := range append([]model.Level{{Parts: data.Parts}}, levels...) {
		if a.keepsOrigin {
			l = a.takeFromFile(l)
		}
		var parts []gpu.Part
		for _, p := range l.Parts {
			parts = append(parts, gpu.NewPart(p))
		}
		a.meshes, errors = append(a.meshes, parts), append(errors, l.Error)
	}
	for _, l := range levels {
		a.bytes += (&model.Model{Parts: l.Parts}).Bytes()
	}
	a.levels = cull.NewLevels(errors[1:])
	return a, nil
}

// takeClips leaves data without skins if it cannot be animated.
func (a *asset) takeClips(data *model.Model) {
	if !data.Animated() {
		if data.Rig != nil {
			a.warnings = append(a.warnings, "the model's parts have been changed since it was read, so its clips are left out")
		}
		for k := range data.Parts {
			data.Parts[k].Skin = nil
		}
		return
	}
	scale := float32(1)
	if a.keepsOrigin {
		scale = 1 / a.unit()
	}
	a.clips, a.rigged = playback.NewLibrary(data.Rig, scale), new(*data)
	a.rigged.Parts = slices.Clone(data.Parts)
	for k := range a.rigged.Parts {
		a.rigged.Parts[k].Material = model.Material{} // or an image that the cache has already would stay in memory
	}
}

// link readies the asset's meshes for drawing. image says what to draw for a picture.
func (a *asset) link(cache *Cache, image func(*model.Image) *gpu.Image) {
	a.cache, a.images = cache, map[*model.Image]*gpu.Image{}
	a.drawn = gpu.NewModel(a.meshes, a.clips, func(picture *model.Image) *gpu.Image {
		img := a.images[picture]
		if img == nil {
			img = image(picture)
			a.images[picture], a.images[img.Image] = img, img
		}
		return img
	})
	for picture, img := range a.images {
		if picture != img.Image {
			delete(a.images, picture)
		}
	}
	for level, parts := range a.meshes {
		triangles := 0
		for _, p := range parts {
			triangles += len(p.Indices) / 3
			if p.Material.Alpha == model.AlphaBlend {
				a.transparent |= 1 << level
			} else {
				a.opaque |= 1 << level
			}
		}
		a.triangles = append(a.triangles, triangles)
	}
	for _, p := range a.meshes[0] {
		a.faces = append(a.faces, graph.NewFaces(p.Positions, p.Indices, p.Material.DoubleSided))
	}
}

// sprite returns the zero value for a mesh.
func (a *asset) sprite() gpu.Sprite { return a.meshes[0][0].Sprite }

func (a *asset) retain() {
	if a.source != nil {
		a.source.retain()
	}
	a.cache.mu.Lock()
	defer a.cache.mu.Unlock()
	a.users++
	a.cache.users++
}

// release frees the GL objects with the last user. The mesh data stays with whoever still holds the
// Model, and is uploaded again if they make another pool.
func (a *asset) release() {
	if a.source != nil {
		defer a.source.release()
	}
	a.cache.mu.Lock()
	defer a.cache.mu.Unlock()
	if a.users--; a.users == 0 {
		a.cache.forget(a)
		a.drawn.Free()
	}
	if a.cache.users--; a.cache.users == 0 {
		a.cache.stopWorkers()
	}
}
