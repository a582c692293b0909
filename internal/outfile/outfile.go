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
	"sync"
)

// Stdout is the path that means standard output.
const Stdout = "-"

// Writer writes one file at a time.
type Writer struct {
	// A path that leads to one of these is written through it. Opening or replacing the file that
	// it was redirected to would lose what else goes there.
	Stdout, Stderr *os.File

	mu   sync.Mutex
	temp *os.File // the one being written
}

// Stream returns Stdout or Stderr if path leads to it, or else nil.
func (w *Writer) Stream(path string) *os.File {
	if path == Stdout {
		return w.Stdout
	}
	info, err := os.Stat(path)
	if null, _ := os.Stat(os.DevNull); err != nil || os.SameFile(info, null) {
		return nil
	}
	for _, stream := range []*os.File{w.Stdout, w.Stderr} {
		if open, err := stream.Stat(); err == nil && os.SameFile(info, open) {
			return stream
		}
	}
	return nil
}

// Check finds out whether [Writer.Write] could write path, and leaves no trace.
func (w *Writer) Check(path string) error {
	if w.Stream(path) != nil {
		return nil
	}
	t, err := resolve(path)
	switch {
	case err != nil:
		return explain(path, err)
	case t.info != nil && t.info.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder; add a file name", path)
	case t.info != nil && t.info.Mode()&fs.ModeNamedPipe != 0:
		return nil // opening it would wait for its reader
	case t.info != nil:
		existing, err := os.OpenFile(t.path, os.O_WRONLY, 0)
		if err != nil {
			return explain(path, err)
		}
		if existing.Close(); t.inPlace() {
			return nil
		}
	}
	defer w.removeTemp()
	_, err = w.createTemp(t.path)
	return explain(path, err)
}

// Write has fill write a temporary file, which then takes the place of path. A stream, a pipe or a
// device is added to instead.
func (w *Writer) Write(path string, fill func(io.Writer) error) error {
	if stream := w.Stream(path); stream != nil {
		return explain(path, buffered(stream, fill))
	}
	t, err := resolve(path)
	switch {
	case err != nil:
	case t.inPlace():
		err = appendTo(t.path, fill)
	default:
		err = w.replace(t, fill)
	}
	return explain(path, err)
}

// Abandon removes the file that is half written, for a process that is about to exit. It may be
// called from any goroutine, and leaves the Writer blocked.
func (w *Writer) Abandon() {
	w.mu.Lock()
	remove(w.temp)
}

func appendTo(path string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(buffered(f, fill), f.Close())
}

func (w *Writer) replace(t target, fill func(io.Writer) error) error {
	temp, err := w.createTemp(t.path)
	if err != nil {
		return err
	}
	defer w.removeTemp()
	if t.info != nil {
		_ = temp.Chmod(t.info.Mode().Perm()) // some file systems have no permissions
	}
	if err := errors.Join(buffered(temp, fill), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), t.path)
}

// createTemp is os.CreateTemp with the permissions of an ordinary new file.
func (w *Writer) createTemp(beside string) (_ *os.File, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.temp, err = os.OpenFile(filepath.Join(filepath.Dir(beside), ".respawn-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return w.temp, err
}

func (w *Writer) removeTemp() {
	w.mu.Lock()
	defer w.mu.Unlock()
	remove(w.temp)
	w.temp = nil
}

// remove does nothing if there is no file, or if it has been renamed.
func remove(temp *os.File) {
	if temp != nil {
		temp.Close()
		os.Remove(temp.Name())
	}
}

func buffered(f *os.File, fill func(io.Writer) error) error {
	out := bufio.NewWriter(f)
	if err := fill(out); err != nil {
		return err
	}
	return out.Flush()
}

func explain(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok { // its path may be the temporary file's
		return fmt.Errorf("cannot write %s: %w; choose a folder that exists, has room and can be written", path, inner.Err)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
