package scenefile

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/respawn/respawn/assets"
	"github.com/respawn/respawn/scene/model"
)

const (
	builtinPrefix = "builtin:"
	glow          = "glow" // the built-in model that is in no file
)

// NoClip leaves a model at rest.
const NoClip = "none"

func clipName(written string) string {
	if written = strings.TrimSpace(written); strings.EqualFold(written, NoClip) {
		return NoClip
	}
	return written
}

// Model names a model and how to fit it.
type Model struct {
	Name          string  // a shape, a path, or "builtin:" and the name of one of the games' models
	Size          float32 // 0 is its size in the file
	ZUp           bool
	KeepOrigin    bool
	Only, Without Names // of its nodes
}

// LevelOfDetail is a coarser mesh for a pool's model. It is fitted as that model is, so its own has a name and nodes alone.
type LevelOfDetail struct {
	Model  Model
	Pixels float32 // how long an object is on screen when the level takes over
}

// Sprite reports whether the model is an image that faces the camera.
func (m Model) Sprite() bool { return m.Name == builtinPrefix+glow }

// Asset returns the path in the assets of a built-in model.
func (m Model) Asset() (path string, builtin bool) {
	name, builtin := strings.CutPrefix(m.Name, builtinPrefix)
	return builtinModels()[name], builtin
}

// builtinModels returns their paths by their names.
func builtinModels() map[string]string {
	paths := map[string]string{glow: ""}
	files, _ := fs.Glob(assets.FS, "models/*") // the pattern is well formed
	for _, file := range files {
		if kind := path.Ext(file); kind != ".mtl" {
			paths[strings.TrimSuffix(path.Base(file), kind)] = file
		}
	}
	return paths
}

// setName passes the name through locate if it is a path.
func (m *Model) setName(name string, locate func(path string) string) error {
	if k, err := Choose(name, model.Shapes()); err == nil {
		m.Name = model.Shapes()[k]
		return nil
	}
	word, builtin := strings.CutPrefix(strings.ToLower(strings.TrimSpace(name)), builtinPrefix)
	if !builtin {
		m.Name = locate(name)
		return nil
	}
	known := slices.Sorted(maps.Keys(builtinModels()))
	k, err := Choose(word, known)
	m.Name = builtinPrefix + known[k]
	return err
}
