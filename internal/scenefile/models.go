package scenefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"math"
	"path/filepath"
	"slices"

	"github.com/respawn/respawn/assets"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// Models are those of a scene's pools, in their order, and then its level's. They serve any number of builds of that scene.
type Models []*scene.Model

// Files returns every file on the disk that the models were read from.
func (ms Models) Files() []string { return ms.collect((*scene.Model).Files) }

// Warnings returns what the files refer to and could not be read.
func (ms Models) Warnings() []string { return ms.collect((*scene.Model).Warnings) }

// collect leaves out repeats.
func (ms Models) collect(of func(*scene.Model) []string) (all []string) {
	seen := map[string]bool{}
	for _, m := range ms {
		for _, text := range of(m) {
			if !seen[text] {
				seen[text], all = true, append(all, text)
			}
		}
	}
	return all
}

// Loader reads the user's models and the built-in ones, and caches them while a pool shows them.
type Loader struct{ own, builtin *scene.Cache }

// NewLoader returns one that has read nothing.
func NewLoader() *Loader { return NewLoaderWith(scene.NewCache()) }

// NewLoaderWith returns one that takes the user's models from a cache.
func NewLoaderWith(cache *scene.Cache) *Loader { return &Loader{cache, scene.NewCacheFS(assets.FS)} }

// Load returns a scene's models. It builds levels of detail unless opts or the scene's detail rule
// them out, or a pool has its own. opts.Progress is told of all models together.
func (l *Loader) Load(ctx context.Context, s *Scene, opts scene.LoadOptions) (Models, error) {
	models := make(Models, len(s.Pools))
	for k, p := range s.Pools {
		same := func(other Pool) bool { return other.Model == p.Model && slices.Equal(other.Levels, p.Levels) }
		if first := slices.IndexFunc(s.Pools[:k], same); first >= 0 {
			models[k] = models[first]
			continue
		}
		own := scene.LoadOptions{NoLevels: opts.NoLevels || s.Detail == 0 || len(p.Levels) > 0}
		if opts.Progress != nil {
			own.Progress = func(done float32) { opts.Progress((float32(k) + done) / float32(len(models))) }
		}
		var err error
		if models[k], err = l.loadPool(ctx, p, own); err != nil {
			return nil, err
		}
	}
	if s.Level.Name == "" {
		return models, nil
	}
	// One object saves little by levels of detail, and bodies should rest on what is drawn.
	level, err := l.loadPool(ctx, Pool{Model: s.Level}, scene.LoadOptions{NoLevels: true})
	if err != nil {
		return nil, err
	}
	return append(models, level), nil
}

func (l *Loader) loadPool(ctx context.Context, p Pool, opts scene.LoadOptions) (*scene.Model, error) {
	m, err := l.read(ctx, p.Model, opts)
	if err != nil {
		return nil, err
	}
	if len(p.Levels) > 0 {
		levels := make([]scene.Level, len(p.Levels))
		for k, level := range p.Levels {
			levels[k].Pixels, level.Model.KeepOrigin = level.Pixels, p.Model.KeepOrigin
			if levels[k].Model, err = l.read(ctx, level.Model, scene.LoadOptions{NoLevels: true}); err != nil {
				return nil, err
			}
		}
		if m, err = m.WithLevels(levels...); err != nil {
			return nil, fmt.Errorf("pool %q: %w", p.Name, err)
		}
	}
	if p.Model.ZUp {
		m = m.ZUp()
	}
	return m.Sized(cmp.Or(p.Model.Size, m.FileSize())), nil
}

func (l *Loader) read(ctx context.Context, ref Model, opts scene.LoadOptions) (*scene.Model, error) {
	if ref.Sprite() {
		return newGlow()
	}
	cache, name := l.own, filepath.ToSlash(ref.Name) // as an fs.FS needs it
	if asset, builtin := ref.Asset(); builtin {
		cache, name = l.builtin, asset
	}
	opts.KeepOrigin, opts.Only, opts.Without = ref.KeepOrigin, ref.Only.List(), ref.Without.List()
	m, err := cache.LoadWith(ctx, name, opts)
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(ref.Name) == "" {
		_, notShape := Choose(filepath.Base(ref.Name), model.Shapes())
		return nil, fmt.Errorf("there is no model file %s, and %w", ref.Name, notShape)
	}
	return m, err
}

// newGlow returns a round sprite that adds its light, most in its middle.
func newGlow() (*scene.Model, error) {
	const side = 64
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for k := range side * side {
		x, y := k%side, k/side
		near := max(0, 1-math.Hypot(float64(2*x+1-side), float64(2*y+1-side))/side)
		picture.SetNRGBA(x, y, color.NRGBA{255, 255, 255, uint8(255 * min(2*near*near, 1))})
	}
	return scene.NewSprite(picture, scene.SpriteOptions{Additive: true})
}

// Prune forgets the models that no pool shows.
func (l *Loader) Prune() {
	l.own.Prune()
	l.builtin.Prune()
}
