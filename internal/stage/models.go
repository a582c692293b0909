package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/respawn/respawn/assets"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// Models caches the user's models and the built-in ones, across stages.
type Models struct{ disk, builtin *scene.Cache }

// NewModels returns empty caches.
func NewModels() *Models { return &Models{scene.NewCache(), scene.NewCacheFS(assets.FS)} }

func (ms *Models) load(ref scenefile.Model) (*scene.Model, error) {
	cache, name := ms.disk, ref.Name
	if asset, builtin := ref.Asset(); builtin {
		cache, name = ms.builtin, asset
	}
	m, err := cache.Load(name)
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(ref.Name) == "" {
		_, notShape := scenefile.Choose(filepath.Base(ref.Name), model.Shapes())
		return nil, fmt.Errorf("there is no model file %s, and %w", ref.Name, notShape)
	}
	if err != nil {
		return nil, err
	}
	if ref.ZUp {
		m = m.ZUp()
	}
	return m.Sized(ref.Size), nil
}

// Files loads a scene's models, and returns every file on the disk that they were read from.
func (ms *Models) Files(s *scenefile.Scene) (files []string, err error) {
	for _, p := range s.Pools {
		m, err := ms.load(p.Model)
		if err != nil {
			return nil, err
		}
		files = append(files, m.Files()...)
	}
	return files, nil
}

// Prune forgets the models of stages that failed to build.
func (ms *Models) Prune() {
	ms.disk.Prune()
	ms.builtin.Prune()
}
