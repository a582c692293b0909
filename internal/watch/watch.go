// Package watch tells when files have been saved, in whichever way an editor does that.
package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/text/unicode/norm"
)

// quiet is how long the files have to be left alone, as a save may take several writes.
const quiet = 120 * time.Millisecond

// Watcher watches the folders of its files, since a save by renaming replaces the file itself.
type Watcher struct {
	folders *fsnotify.Watcher
	ended   chan struct{}

	mu      sync.Mutex
	names   map[string][]string // the files that a change of each name bears on, by its key
	changed map[string]bool
	latest  time.Time
}

// New returns a watcher of no files yet.
func New() (*Watcher, error) {
	folders, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{folders: folders, ended: make(chan struct{}), changed: map[string]bool{}}
	go w.listen()
	return w, nil
}

// key forgives letter case and the way accents are composed, as the search for a model's textures does.
func key(path string) string { return strings.ToLower(norm.NFC.String(path)) }

func (w *Watcher) listen() {
	defer close(w.ended)
	for {
		select {
		case event, open := <-w.folders.Events:
			if !open {
				return
			}
			w.mu.Lock()
			if files := w.names[key(filepath.Clean(event.Name))]; len(files) > 0 && isSave(event) {
				w.note(files...)
			}
			w.mu.Unlock()
		case _, open := <-w.folders.Errors: // events were lost
			if !open {
				return
			}
			w.mu.Lock()
			for _, files := range w.names {
				w.note(files...)
			}
			w.mu.Unlock()
		}
	}
}

// isSave leaves out changes of attributes, which indexers cause, and the write to a folder that some
// systems report for any file in it.
func isSave(event fsnotify.Event) bool {
	info, err := os.Stat(event.Name)
	return event.Op != fsnotify.Chmod && (event.Op != fsnotify.Write || err != nil || !info.IsDir())
}

func (w *Watcher) note(files ...string) {
	for _, file := range files {
		w.changed[file], w.latest = true, time.Now()
	}
}

// Set replaces the files, which need not exist, nor their folders. They were read from that time on,
// and perhaps not watched meanwhile, so one that has been written since then counts as changed.
func (w *Watcher) Set(files []string, read time.Time) (err error) {
	names, folders := map[string][]string{}, map[string]bool{}
	for _, file := range files {
		for _, name := range namesOf(file) {
			folder := filepath.Dir(name)
			names[key(name)], folders[folder] = append(names[key(name)], file), true
			names[key(folder)] = append(names[key(folder)], file) // an exporter may replace the folder whole
		}
	}
	w.mu.Lock()
	w.names = names
	w.mu.Unlock()

	for _, folder := range w.folders.WatchList() {
		if !folders[folder] {
			_ = w.folders.Remove(folder) // it may have gone since it was listed
		}
	}
	for folder := range folders {
		if failure := w.folders.Add(folder); failure != nil && !errors.Is(failure, fs.ErrNotExist) {
			err = fmt.Errorf("%s: %w", folder, failure)
		}
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.ModTime().After(read) && info.ModTime().Before(time.Now()) {
			w.note(file)
		}
	}
	return err
}

// namesOf returns the name by which events will tell of a file, and that of its target if it is a link.
// Where folders on the way are missing, it is the first of those.
func namesOf(file string) (names []string) {
	resolve := func(path string) (string, error) {
		path, err := filepath.EvalSymlinks(path)
		if err != nil {
			return "", err
		}
		return filepath.Abs(path)
	}
	if target, err := resolve(file); err == nil {
		names = append(names, target)
	}
	for ; file != filepath.Dir(file); file = filepath.Dir(file) {
		if folder, err := resolve(filepath.Dir(file)); err == nil {
			name := filepath.Join(folder, filepath.Base(file))
			if target, err := os.Readlink(name); err == nil && names == nil { // its target is missing
				if !filepath.IsAbs(target) {
					target = filepath.Join(folder, target)
				}
				names = append(names, target)
			}
			return append(names, name)
		}
	}
	return names
}

// Saved returns the files that have changed since it last returned any, once all have been left alone
// for a moment. Otherwise it allocates nothing.
func (w *Watcher) Saved() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.changed) == 0 || time.Since(w.latest) < quiet {
		return nil
	}
	defer clear(w.changed)
	return slices.Sorted(maps.Keys(w.changed))
}

// Close ends its goroutines.
func (w *Watcher) Close() {
	_ = w.folders.Close() // there is nothing to lose
	<-w.ended
}
