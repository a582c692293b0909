package model

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// disk is the operating system's files. Unlike os.DirFS it takes any path that os.Open does.
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// files opens a model and the files that it refers to.
type files struct {
	fsys     fs.FS
	home     string                       // the model's folder
	linked   string                       // if the model is a link, its target's folder
	opened   int64                        // bytes
	paths    []string                     // of the files opened on the disk
	contents map[string][]byte            // by path
	listings map[string]map[string]string // folder, then folded name, to the name as stored
}

// onDisk returns the files round a model on the disk.
func onDisk(model string) files {
	resolve := func(name string) string {
		if target, err := filepath.EvalSymlinks(name); err == nil {
			name = target // so that .. leads where it does for the system
		}
		return filepath.ToSlash(name)
	}
	folder, _ := filepath.Split(strings.TrimRight(model, "/"))
	return files{fsys: disk{}, home: resolve(cmp.Or(folder, ".")), linked: path.Dir(resolve(model))}
}

// file is an open ordinary file.
type file struct {
	*bufio.Reader
	io.Closer
	size int64
}

func (f *files) open(name string) (*file, error) {
	// Look before opening: opening a pipe blocks, and a device may never end.
	info, err := fs.Stat(f.fsys, name)
	switch {
	case err != nil:
		return nil, unreadable(err)
	case info.IsDir():
		return nil, errors.New("this is a folder; name a file inside it")
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not an ordinary file; copy its content to one")
	case info.Size() > maxBytes-f.opened:
		return nil, tooMany("bytes in a model and the files it refers to", maxBytes)
	}
	opened, err := f.fsys.Open(name)
	if err != nil {
		return nil, unreadable(err)
	}
	f.opened += info.Size()
	if _, isDisk := f.fsys.(disk); isDisk {
		f.paths = append(f.paths, filepath.FromSlash(name))
	}
	return &file{bufio.NewReader(io.LimitReader(opened, info.Size())), opened, info.Size()}, nil
}

// unreadable returns the error for a failure of the file system, without the path said twice.
func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%w; check the path and that you may read it", err)
}

func (f *file) readAll() ([]byte, error) {
	data := make([]byte, f.size)
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, unreadable(err)
	}
	return data, nil
}

var errMissing = errors.New("it is missing; put it beside the model")

// content returns the file that a reference made in folder leads to.
func (f *files) content(folder, reference string) ([]byte, error) {
	name, ok := f.find(folder, reference)
	if !ok {
		return nil, errMissing
	}
	return cached(&f.contents, name, func() ([]byte, error) {
		file, err := f.open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return file.readAll()
	})
}

// find returns the path that a reference made in folder leads to. References are often paths on
// the author's machine, so the ends of one are tried too, and the usual folders for textures.
func (f *files) find(folder, reference string) (string, bool) {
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
		for _, start := range slices.Compact([]string{folder, f.home, cmp.Or(f.linked, f.home)}) {
			if name, ok := f.follow(start, candidate); ok {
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

func (f *files) exists(name string) bool {
	_, err := fs.Stat(f.fsys, name)
	return err == nil
}

// follow walks steps from a folder, forgiving letter case and the way accents are composed.
func (f *files) follow(at string, steps []string) (string, bool) {
	for _, step := range steps {
		if !f.exists(path.Join(at, step)) {
			var ok bool
			if step, ok = f.listing(at)[fold(step)]; !ok {
				return "", false
			}
		}
		at = path.Join(at, step)
	}
	return at, true
}

func (f *files) listing(folder string) map[string]string {
	names, _ := cached(&f.listings, folder, func() (map[string]string, error) {
		names := map[string]string{}
		if info, err := fs.Stat(f.fsys, folder); err == nil && info.IsDir() {
			entries, _ := fs.ReadDir(f.fsys, folder) // what cannot be listed is not found
			for _, entry := range entries {
				names[fold(entry.Name())] = entry.Name()
			}
		}
		return names, nil
	})
	return names
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }
