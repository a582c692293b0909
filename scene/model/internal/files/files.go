// Package files opens a model and finds the files that it refers to.
package files

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/memo"
	"github.com/respawn/respawn/scene/model/internal/report"
)

// disk is the operating system's files. Unlike os.DirFS it takes any path that os.Open does.
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// Finder opens a model and the files that it refers to.
type Finder struct {
	fsys     fs.FS
	Home     string                              // the model's folder
	linked   string                              // if the model is a link, its target's folder
	opened   int64                               // bytes
	paths    []string                            // of the files opened on the disk
	contents memo.Map[string, []byte]            // by path
	listings memo.Map[string, map[string]string] // folder, then folded name, to the name as stored
}

// OnDisk returns the files round a model on the disk.
func OnDisk(model string) *Finder {
	resolve := func(name string) string {
		if target, err := filepath.EvalSymlinks(name); err == nil {
			name = target // so that .. leads where it does for the system
		}
		return filepath.ToSlash(name)
	}
	folder, _ := filepath.Split(strings.TrimRight(model, "/"))
	return &Finder{fsys: disk{}, Home: resolve(cmp.Or(folder, ".")), linked: path.Dir(resolve(model))}
}

// InFS returns the files round a model in fsys.
func InFS(fsys fs.FS, model string) *Finder { return &Finder{fsys: fsys, Home: path.Dir(model)} }

// Opened returns the first file that was opened on the disk, then the others in order, once each.
func (f *Finder) Opened() []string {
	if len(f.paths) == 0 {
		return nil
	}
	others := slices.Compact(slices.Sorted(slices.Values(f.paths)))
	return append(f.paths[:1:1], slices.DeleteFunc(others, func(p string) bool { return p == f.paths[0] })...)
}

// Bytes returns the size of all the files that have been opened.
func (f *Finder) Bytes() int64 { return f.opened }

// File is an open ordinary file.
type File struct {
	*bufio.Reader
	io.Closer
	Size int64
}

// Open opens an ordinary file, and counts its size against the limit.
func (f *Finder) Open(name string) (*File, error) {
	// Look before opening: opening a pipe blocks, and a device may never end.
	info, err := fs.Stat(f.fsys, name)
	switch {
	case err != nil:
		return nil, report.Unreadable(err)
	case info.IsDir():
		return nil, errors.New("this is a folder; name a file inside it")
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not an ordinary file; copy its content to one")
	case info.Size() > limit.Bytes-f.opened:
		return nil, limit.Exceeded("bytes in a model and the files it refers to", limit.Bytes)
	}
	opened, err := f.fsys.Open(name)
	if err != nil {
		return nil, report.Unreadable(err)
	}
	f.opened += info.Size()
	if _, isDisk := f.fsys.(disk); isDisk {
		f.paths = append(f.paths, filepath.FromSlash(name))
	}
	return &File{bufio.NewReader(io.LimitReader(opened, info.Size())), opened, info.Size()}, nil
}

// ReadAll returns the whole of a file from which nothing has been read yet.
func (f *File) ReadAll() ([]byte, error) {
	data := make([]byte, f.Size)
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, report.Unreadable(err)
	}
	return data, nil
}

// ErrMissing says that a reference leads to no file.
var ErrMissing = errors.New("it is missing; put it beside the model")

// Content returns the file that a reference made in folder leads to.
func (f *Finder) Content(folder, reference string) ([]byte, error) {
	name, ok := f.Find(folder, reference)
	if !ok {
		return nil, ErrMissing
	}
	return f.contents.Get(name, func() ([]byte, error) {
		file, err := f.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return file.ReadAll()
	})
}

// Find returns the path that a reference made in folder leads to. References are often paths on
// the author's machine, so the ends of one are tried too, and the usual folders for textures.
func (f *Finder) Find(folder, reference string) (string, bool) {
	const longestPath, longestEnd = 4096, 3
	if len(reference) > longestPath {
		return "", false
	}
	reference = strings.ReplaceAll(reference, `\`, "/")
	if _, isDisk := f.fsys.(disk); isDisk && isLocalAbsolute(reference) && f.exists(reference) {
		return reference, true
	}
	steps := strings.Split(path.Clean(reference), "/")
	base := steps[len(steps)-1]
	candidates := [][]string{steps}
	for n := min(longestEnd, len(steps)-1); n > 0; n-- {
		candidates = append(candidates, steps[len(steps)-n:])
	}
	candidates = append(candidates, []string{"textures", base}, []string{"..", "textures", base})
	for _, candidate := range candidates {
		for _, start := range slices.Compact([]string{folder, f.Home, cmp.Or(f.linked, f.Home)}) {
			if name, ok := f.Follow(start, candidate); ok {
				return name, true
			}
		}
	}
	return "", false
}

// isLocalAbsolute reports whether a path is absolute and names no other machine, as //host does.
func isLocalAbsolute(name string) bool {
	return filepath.IsAbs(name) && !strings.HasPrefix(name, "//") && len(filepath.VolumeName(name)) <= len("C:")
}

func (f *Finder) exists(name string) bool {
	_, err := fs.Stat(f.fsys, name)
	return err == nil
}

// Follow walks steps from a folder, forgiving letter case and the way accents are composed.
func (f *Finder) Follow(at string, steps []string) (string, bool) {
	for _, step := range steps {
		if !f.exists(path.Join(at, step)) {
			var ok bool
			if step, ok = f.listing(at)[Fold(step)]; !ok {
				return "", false
			}
		}
		at = path.Join(at, step)
	}
	return at, true
}

func (f *Finder) listing(folder string) map[string]string {
	names, _ := f.listings.Get(folder, func() (map[string]string, error) {
		names := map[string]string{}
		if info, err := fs.Stat(f.fsys, folder); err == nil && info.IsDir() {
			entries, _ := fs.ReadDir(f.fsys, folder) // what cannot be listed is not found
			for _, entry := range entries {
				names[Fold(entry.Name())] = entry.Name()
			}
		}
		return names, nil
	})
	return names
}

// Fold returns a name without regard to letter case or to how its accents are composed.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }
