package scenefile

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/respawn/respawn/scene/model"
)

// Inputs returns the files on the disk whose saving would change what a load of the scene gives, whether
// or not they exist. It takes what the last load gave.
func (s *Scene) Inputs(models Models, failure error) []string {
	files, complaints := models.Files(), strings.Join(models.Warnings(), "\n")
	if failure != nil {
		complaints = failure.Error()
	}
	if s.File != "" {
		files = append(files, s.File)
	}
	for _, name := range s.modelFiles() {
		files = append(files, name)
		// Such a model has files that are broken or missing, and only its reader knows where it looks for them.
		if name = filepath.ToSlash(name); strings.Contains(complaints, name) {
			_, _ = model.Read(tracer{sought: &files}, name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

func (s *Scene) modelFiles() (names []string) {
	add := func(m Model) {
		if m.Name != "" && !strings.HasPrefix(m.Name, builtinPrefix) && !slices.Contains(model.Shapes(), m.Name) {
			names = append(names, m.Name)
		}
	}
	add(s.Level)
	for _, p := range s.Pools {
		add(p.Model)
		for _, level := range p.Levels {
			add(level.Model)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// A tracer is the disk, and notes the files that are looked for.
type tracer struct {
	disk
	sought *[]string
}

func (t tracer) Stat(name string) (fs.FileInfo, error) {
	info, err := t.disk.Stat(name)
	if err != nil || !info.IsDir() {
		*t.sought = append(*t.sought, filepath.FromSlash(name))
	}
	return info, err
}
