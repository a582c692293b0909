package outfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A target is what a path leads to.
type target struct {
	path       string      // absolute, with links followed so that they stay links
	info       fs.FileInfo // nil if there is no such file yet
	descriptor bool        // it is reached through one that is open already, as /dev/fd/3 is
}

// inPlace reports a target that is added to, since no other file can take its place.
func (t target) inPlace() bool { return t.info != nil && (t.descriptor || !t.info.Mode().IsRegular()) }

// resolve also follows a link to a file that does not exist yet, which filepath.EvalSymlinks does not.
func resolve(path string) (t target, err error) {
	if t.info, err = os.Stat(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return t, err // such as a loop of links
	}
	if t.path = path; t.inPlace() {
		return t, nil
	}
	for {
		folder, name := filepath.Split(t.path) // uncleaned: link/.. is not where it seems
		if folder, err = realFolder(folder); err != nil {
			return t, err
		}
		t.path = filepath.Join(folder, name)
		t.descriptor = folder == "/dev/fd" || strings.HasPrefix(folder, "/proc/") && filepath.Base(folder) == "fd"
		link, _ := os.Readlink(t.path) // empty if it is no link
		switch {
		case t.descriptor && !openForWriting(t.path):
			return t, errors.New("that descriptor is not open for writing")
		case link == "" || t.descriptor:
			return t, nil
		case filepath.IsAbs(link):
			t.path = link
		default:
			t.path = folder + string(filepath.Separator) + link
		}
	}
}

// openForWriting asks of a descriptor's entry. Opened by that name, a file that was redirected for
// reading could be written.
func openForWriting(entry string) bool {
	info, err := os.Lstat(entry)
	return err == nil && info.Mode()&0o200 != 0
}

func realFolder(folder string) (string, error) {
	folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
	if err != nil || filepath.IsAbs(folder) {
		return folder, err
	}
	current, err := os.Getwd()
	if err == nil {
		current, err = filepath.EvalSymlinks(current)
	}
	return filepath.Join(current, folder), err
}

// Same reports whether two paths lead to one ordinary file, which need not exist yet.
func Same(path, other string) bool {
	a, errA := resolve(path)
	b, errB := resolve(other)
	switch {
	case errA != nil || errB != nil:
		return false
	case a.info != nil || b.info != nil:
		return os.SameFile(a.info, b.info) && a.info.Mode().IsRegular()
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		return strings.EqualFold(a.path, b.path)
	}
	return a.path == b.path
}
