package scene

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/respawn/respawn/scene/model"
)

// Cache reads each model once and shares its geometry, materials and textures among all who ask.
// It forgets a model, and frees its GL objects, when the last pool of that model closes.
// It is safe for concurrent use.
type Cache struct {
	fsys fs.FS // nil is the disk

	mu          sync.Mutex
	entries     []*entry
	images      map[[32]byte]*sharedImage
	hits, reads int
}

type entry struct {
	source source
	ready  chan struct{} // closed once asset or err is set
	asset  *asset
	err    error
}

// A source identifies a model whatever the spelling of its path.
type source struct {
	name string      // a built-in shape, or a clean path in an fs.FS
	file fs.FileInfo // a file on the disk
}

// is treats a file that has been saved again as another model.
func (s source) is(other source) bool {
	if s.file == nil || other.file == nil {
		return s == other
	}
	return os.SameFile(s.file, other.file) && s.file.ModTime().Equal(other.file.ModTime()) && s.file.Size() == other.file.Size()
}

// NewCache returns an empty cache of models on the disk.
func NewCache() *Cache { return NewCacheFS(nil) }

// NewCacheFS returns an empty cache of models in fsys, such as an embed.FS.
func NewCacheFS(fsys fs.FS) *Cache {
	return &Cache{fsys: fsys, images: map[[32]byte]*sharedImage{}}
}

// Load returns a built-in shape ("cube", "sphere", "cylinder", "torus") or the model in a file,
// centred and with a longest side of 1. A load that fails is tried again the next time.
func (c *Cache) Load(name string) (*Model, error) {
	src, read := c.locate(name)

	c.mu.Lock()
	k := slices.IndexFunc(c.entries, func(e *entry) bool { return e.source.is(src) })
	if k >= 0 {
		e := c.entries[k]
		c.hits++
		c.mu.Unlock()
		<-e.ready
		return e.model()
	}
	e := &entry{source: src, ready: make(chan struct{})}
	c.entries = append(c.entries, e)
	c.reads++
	c.mu.Unlock()

	var loaded *asset
	data, err := read()
	if err == nil {
		loaded = newAsset(data)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	defer close(e.ready)
	if e.err = err; err != nil {
		c.remove(e)
	} else {
		c.adopt(e, loaded)
	}
	return e.model()
}

func (e *entry) model() (*Model, error) {
	if e.err != nil {
		return nil, e.err
	}
	return &Model{asset: e.asset, size: 1}, nil
}

func (c *Cache) locate(name string) (source, func() (*model.Model, error)) {
	if shape := strings.ToLower(name); slices.Contains(model.Shapes(), shape) {
		return source{name: "shape:" + shape}, func() (*model.Model, error) {
			data, _ := model.Shape(shape)
			return data, nil
		}
	}
	if c.fsys != nil {
		name = path.Clean(name)
		return source{name: name}, func() (*model.Model, error) { return model.Read(c.fsys, name) }
	}
	file, _ := os.Stat(name) // if this fails, so does the reader, and it says why
	return source{name: name, file: file}, func() (*model.Model, error) { return model.ReadFile(name) }
}

func (c *Cache) remove(e *entry) {
	c.entries = slices.DeleteFunc(c.entries, func(other *entry) bool { return other == e })
}

// adopt swaps the asset's images for equal ones that the cache holds already.
func (c *Cache) adopt(e *entry, a *asset) {
	e.asset, a.cache, a.entry = a, c, e
	for _, t := range a.textures() {
		if known, ok := c.images[t.image.Sum]; ok {
			t.image = known
		} else {
			c.images[t.image.Sum] = t.image
		}
		t.image.models++
	}
}

func (c *Cache) forget(a *asset) {
	if a.entry == nil {
		return
	}
	c.remove(a.entry)
	a.entry = nil
	for _, t := range a.textures() {
		if t.image.models--; t.image.models == 0 {
			delete(c.images, t.image.Sum)
		}
	}
}

// Prune forgets the models that were loaded and that no pool has used.
func (c *Cache) Prune() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range slices.Clone(c.entries) {
		if e.asset != nil && e.asset.pools == 0 {
			c.forget(e.asset)
		}
	}
}

// CacheStats is a snapshot of a cache.
type CacheStats struct {
	Models, Images int // held now
	Bytes          int // of their vertices, indices and pixels
	Hits, Reads    int // loads that were answered from the cache, and those that were not
}

// Stats returns a snapshot of the cache.
func (c *Cache) Stats() CacheStats {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := CacheStats{Images: len(c.images), Hits: c.hits, Reads: c.reads}
	for _, e := range c.entries {
		if e.asset != nil {
			s.Models++
			s.Bytes += e.asset.bytes
		}
	}
	for _, image := range c.images {
		s.Bytes += len(image.Pix)
	}
	return s
}
