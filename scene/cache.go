package scene

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene/internal/gpu"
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
	users       int                    // pools and clones of its models
	threads     map[int]*workers.Group // that its pools share, by their number

	studio gpu.Environment // that its pools share; only drawing uses it
}

type sharedImage struct {
	*gpu.Image
	models int // of the cache that show it
}

type entry struct {
	source  origin
	variant variant
	ready   chan struct{} // closed once the load has ended
	asset   *asset
	err     error
}

// A variant is the options that make one file give different models.
type variant struct {
	noLevels, keepOrigin bool
	only, without        string
}

func (o *LoadOptions) variant() variant {
	set := func(names []string) string {
		return fmt.Sprintf("%q", slices.Compact(slices.Sorted(slices.Values(names))))
	}
	return variant{o.NoLevels, o.KeepOrigin, set(o.Only), set(o.Without)}
}

// An origin identifies a model whatever the spelling of its path.
type origin struct {
	name string      // a built-in shape, or a clean path in an fs.FS
	file fs.FileInfo // a file on the disk
}

// is treats a file that has been saved again as another model.
func (s origin) is(other origin) bool {
	if s.file == nil || other.file == nil {
		return s == other
	}
	return os.SameFile(s.file, other.file) && s.file.ModTime().Equal(other.file.ModTime()) && s.file.Size() == other.file.Size()
}

// NewCache returns an empty cache of models on the disk.
func NewCache() *Cache { return NewCacheFS(nil) }

// NewCacheFS returns an empty cache of models in fsys, such as an embed.FS.
func NewCacheFS(fsys fs.FS) *Cache {
	return &Cache{fsys: fsys, images: map[[32]byte]*sharedImage{}, threads: map[int]*workers.Group{}}
}

// Load returns a built-in shape ("cube", "sphere", "cylinder", "torus") or the model in a file,
// centred, with a longest side of 1, and with its levels of detail built. A load that fails is tried
// again the next time. To keep a game running meanwhile, call it on another goroutine.
func (c *Cache) Load(name string) (*Model, error) {
	return c.LoadWith(context.Background(), name, LoadOptions{})
}

// LoadOptions says how to load a model. The zero value is what [Cache.Load] does.
type LoadOptions struct {
	NoLevels bool               // leave out the levels of detail, as a program that draws nothing can
	Progress func(done float32) // told how far they are, from 0 to 1; it may be called on any goroutine

	// KeepOrigin leaves the model where its file puts it, at its size there, as a level or a character
	// needs. Models that are loaded so from one file line up with each other.
	KeepOrigin bool
	// Only names the nodes to take, and Without those to leave out, as in [model.ReadOptions].
	// Each choice is a model of its own, and they share their textures.
	Only, Without []string
}

// LoadWith is like [Cache.Load], and gives up building the levels of detail once ctx is done.
func (c *Cache) LoadWith(ctx context.Context, name string, opts LoadOptions) (*Model, error) {
	src, read := c.locate(name, model.ReadOptions{Only: opts.Only, Without: opts.Without})
	for {
		e, first := c.entryFor(src, opts.variant())
		if first {
			return c.fill(ctx, e, read, opts)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-e.ready:
		}
		if e.asset != nil || e.err != nil { // or else whoever was loading it gave up
			return e.model()
		}
	}
}

func (c *Cache) entryFor(src origin, v variant) (e *entry, first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if k := slices.IndexFunc(c.entries, func(e *entry) bool { return e.variant == v && e.source.is(src) }); k >= 0 {
		c.hits++
		return c.entries[k], false
	}
	e = &entry{source: src, variant: v, ready: make(chan struct{})}
	c.entries = append(c.entries, e)
	c.reads++
	return e, true
}

func (c *Cache) fill(ctx context.Context, e *entry, read func() (*model.Model, error), opts LoadOptions) (*Model, error) {
	defer func() { // also if Progress panics, or others would wait for ever
		c.mu.Lock()
		defer c.mu.Unlock()
		if e.asset == nil {
			c.remove(e)
		}
		close(e.ready)
	}()
	data, err := read()
	if e.err = err; err != nil {
		return nil, err
	}
	loaded, err := newAsset(ctx, data, opts)
	if err != nil {
		return nil, err
	}
	c.adopt(e, loaded)
	return e.model()
}

func (e *entry) model() (*Model, error) {
	if e.err != nil {
		return nil, e.err
	}
	if e.asset.keepsOrigin {
		return &Model{asset: e.asset, size: e.asset.fileSize}, nil
	}
	return &Model{asset: e.asset, size: 1}, nil
}

func (c *Cache) locate(name string, nodes model.ReadOptions) (origin, func() (*model.Model, error)) {
	if shape := strings.ToLower(name); slices.Contains(model.Shapes(), shape) {
		return origin{name: "shape:" + shape}, func() (*model.Model, error) {
			if len(nodes.Only)+len(nodes.Without) > 0 {
				return nil, fmt.Errorf("%s: a built-in shape has no named nodes to choose from; name a glTF or OBJ file", shape)
			}
			data, _ := model.Shape(shape)
			return data, nil
		}
	}
	if c.fsys != nil {
		name = path.Clean(name)
		return origin{name: name}, func() (*model.Model, error) { return model.ReadWith(c.fsys, name, nodes) }
	}
	file, _ := os.Stat(name) // if this fails, so does the reader, and it says why
	return origin{name: name, file: file}, func() (*model.Model, error) { return model.ReadFileWith(name, nodes) }
}

func (c *Cache) remove(e *entry) {
	c.entries = slices.DeleteFunc(c.entries, func(other *entry) bool { return other == e })
}

// adopt swaps the asset's images for equal ones that the cache holds already.
func (c *Cache) adopt(e *entry, a *asset) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e.asset, a.entry = a, e
	a.link(c, func(picture *model.Image) *gpu.Image {
		if c.images[picture.Sum] == nil {
			c.images[picture.Sum] = &sharedImage{Image: &gpu.Image{Image: picture}}
		}
		return c.images[picture.Sum].Image
	})
	for picture := range a.images {
		c.images[picture.Sum].models++
	}
}

func (c *Cache) forget(a *asset) {
	if a.entry == nil {
		return
	}
	c.remove(a.entry)
	a.entry = nil
	for picture := range a.images {
		if shared := c.images[picture.Sum]; shared.models == 1 {
			delete(c.images, picture.Sum)
		} else {
			shared.models--
		}
	}
}

// workers returns the cache's set of so many threads.
func (c *Cache) workers(threads int) workers.Runner {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.threads[threads] == nil {
		c.threads[threads] = workers.New(threads)
	}
	return c.threads[threads]
}

func (c *Cache) stopWorkers() {
	for _, group := range c.threads {
		group.Close()
	}
	clear(c.threads)
}

// Prune forgets the models that were loaded and that no pool has used.
func (c *Cache) Prune() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range slices.Clone(c.entries) {
		if e.asset != nil && e.asset.users == 0 {
			c.forget(e.asset)
		}
	}
}

// CacheStats is a snapshot of a cache.
type CacheStats struct {
	Models, Images int // held now
	Bytes          int // of their vertices, indices, baked clips and pixels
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
			s.Bytes += e.asset.bytes + e.asset.clips.Bytes()
		}
	}
	for _, image := range c.images {
		s.Bytes += len(image.Pix)
	}
	return s
}
