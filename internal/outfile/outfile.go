// Package outfile writes a file whole or not at all.
package outfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Check finds out whether [Write] could write path, and leaves no trace.
func Check(path string) error {
	target, info := resolve(path)
	if info != nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder; add a file name", path)
	}
	if info != nil && !info.Mode().IsRegular() {
		return nil // opening a pipe would wait for its reader
	}
	if info != nil {
		existing, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return explain(path, err)
		}
		existing.Close()
	}
	temp, err := createBeside(target)
	if err != nil {
		return explain(path, err)
	}
	return errors.Join(temp.Close(), os.Remove(temp.Name()))
}

// Write has fill write a temporary file, which then takes the place of path. A pipe or a device is
// written directly.
func Write(path string, fill func(io.Writer) error) error {
	target, info := resolve(path)
	if info != nil && !info.Mode().IsRegular() {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err == nil {
			err = fillAndClose(f, fill)
		}
		return explain(path, err)
	}
	temp, err := createBeside(target)
	if err != nil {
		return explain(path, err)
	}
	defer os.Remove(temp.Name())
	if err = fillAndClose(temp, fill); err == nil && info != nil {
		err = os.Chmod(temp.Name(), info.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(temp.Name(), target)
	}
	return explain(path, err)
}

// Replaces reports whether writing path would replace the file other, which need not exist yet.
func Replaces(path, other string) bool {
	if _, info := resolve(path); info != nil {
		_, otherInfo := resolve(other)
		return info.Mode().IsRegular() && os.SameFile(info, otherInfo)
	}
	a, _ := filepath.Abs(path)
	b, _ := filepath.Abs(other)
	return a == b
}

// resolve follows links, so that they stay links. info is nil if there is no such file yet.
func resolve(path string) (target string, info fs.FileInfo) {
	info, _ = os.Stat(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target, info
	}
	return path, info
}

// createBeside is os.CreateTemp with the permissions of an ordinary new file.
func createBeside(target string) (*os.File, error) {
	return os.OpenFile(filepath.Join(filepath.Dir(target), ".respawn-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func fillAndClose(f *os.File, fill func(io.Writer) error) error {
	out := bufio.NewWriter(f)
	err := fill(out)
	if err == nil {
		err = out.Flush()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}

func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner := (*fs.PathError)(nil); errors.As(err, &inner) {
		err = inner.Err // its path is the temporary file's
	}
	return fmt.Errorf("cannot write %s: %w; choose a folder that exists, has room and can be written", path, err)
}
