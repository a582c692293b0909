package scenefile

import (
	"io/fs"
	"path"
	"strings"

	"github.com/respawn/respawn/assets"
	"github.com/respawn/respawn/scene/model"
)

const builtinPrefix = "builtin:"

// Model names a model and how to fit it.
type Model struct {
	Name          string  // a shape, a path, or "builtin:" and the name of one of the games' models
	Size          float32 // 0 is its size in the file
	ZUp           bool
	KeepOrigin    bool
	Only, Without Names // of its nodes
}

// Level is a coarser mesh for a pool's model. It is fitted as that model is, so its own has a name and nodes alone.
type Level struct {
	Model  Model
	Pixels float32 // how long an object is on screen when the level takes over
}

// Asset returns the path in the assets of a built-in model.
func (m Model) Asset() (path string, builtin bool) {
	name, builtin := strings.CutPrefix(m.Name, builtinPrefix)
	return "models/" + name + ".obj", builtin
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
	known, _ := fs.Glob(assets.FS, "models/*.obj") // the pattern is well formed
	for k, file := range known {
		known[k] = strings.TrimSuffix(path.Base(file), ".obj")
	}
	k, err := Choose(word, known)
	m.Name = builtinPrefix + known[k]
	return err
}
