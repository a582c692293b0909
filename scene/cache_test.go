package scene_test

import (
	"bytes"
	"errors"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/respawn/respawn/internal/testgl"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

const triangle = "v 0 0 0\nv 4 0 0\nv 0 2 0\nf 1 2 3\n"

// texturedFiles has two models whose textures are different files with the same content.
func texturedFiles(t *testing.T) fstest.MapFS {
	var picture bytes.Buffer
	check(t, png.Encode(&picture, checkerboard().Image))
	files := fstest.MapFS{}
	for _, name := range []string{"a", "b"} {
		files[name+".obj"] = &fstest.MapFile{Data: []byte("mtllib " + name + ".mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.2 0.8\nf 1/1 2/1 3/1\n")}
		files[name+".mtl"] = &fstest.MapFile{Data: []byte("newmtl m\nmap_Kd " + name + ".png\n")}
		files[name+".png"] = &fstest.MapFile{Data: picture.Bytes()}
	}
	return files
}

func TestAFileIsReadOnceHoweverItIsAskedFor(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.Mkdir("sub", 0o777))
	check(t, os.WriteFile("rock.obj", []byte(triangle), 0o666))
	check(t, os.Link("rock.obj", "stone.obj"))
	cache := scene.NewCache()
	var loads sync.WaitGroup
	for range 5 {
		for _, name := range []string{"rock.obj", "./sub/../rock.obj", must(filepath.Abs("rock.obj")), "stone.obj"} {
			loads.Go(func() {
				if m, err := cache.Load(name); err != nil || m.FileSize() != 4 || m.Extent().Y != 0.5 {
					t.Errorf("%s: %v, %v", name, m, err)
				}
			})
		}
	}
	loads.Wait()
	want(t, "stats", cache.Stats(), scene.CacheStats{Models: 1, Bytes: 3*24 + 12, Hits: 19, Reads: 1})

	check(t, os.WriteFile("rock.obj", []byte(triangle+"f 3 2 1\n"), 0o666))
	want(t, "triangles after saving again", must(cache.Load("rock.obj")).Triangles(), 2)
	cache.Prune()
	want(t, "models", cache.Stats().Models, 0)
}

func TestAFailedLoadIsNotRemembered(t *testing.T) {
	files := fstest.MapFS{}
	cache := scene.NewCacheFS(files)
	_, err := cache.Load("rock.obj")
	want(t, "missing", errors.Is(err, fs.ErrNotExist), true)
	files["rock.obj"] = &fstest.MapFile{Data: []byte(triangle)}
	want(t, "triangles", must(cache.Load("./rock.obj")).Triangles(), 1)
}

func TestModelsShareTexturesAndAreFreedWithTheirLastPool(t *testing.T) {
	s := newStudio(t)
	cache := scene.NewCacheFS(texturedFiles(t))
	show := func(m *scene.Model, x float32) subject {
		p := s.add(kinds[0], m.Sized(3), 1)
		p.put(placed(x+0.5, 0.5, 0))
		return p
	}
	a := must(cache.Load("a.obj"))
	first, second, other := show(a, -3), show(a, 0), show(must(cache.Load("b.obj")), 3)
	s.shows("all", true, true, true)
	want(t, "images", cache.Stats().Images, 1)

	first.Close()
	want(t, "models while a pool is left", cache.Stats().Models, 2)
	s.shows("the others", false, true, true)
	second.Close()
	want(t, "models", cache.Stats().Models, 1)
	want(t, "the shared texture's red", at(s.picture(), 3, 0).R > 100, true)
	other.Close()
	want(t, "stats", cache.Stats(), scene.CacheStats{Reads: 2})

	show(a, 0)
	s.shows("a model that the cache has forgotten", false, true, false)
}

func TestSwappingModelsLeavesTheHeapAndGLFlat(t *testing.T) {
	s := newStudio(t)
	cache := scene.NewCacheFS(texturedFiles(t))
	swap := func(times int) (objects, heap int) {
		for i := range times {
			p := s.add(kinds[i%len(kinds)], must(cache.Load([]string{"a.obj", "torus", "b.obj", "cube"}[i%4])), 500)
			s.shadows = scene.NewShadows(s.sun, 8, 16)
			s.shadows.Add(p.Drawable)
			p.put(placed(0, 0, 0))
			s.render(s.renderer.Render)
			p.Close()
			s.shadows.Close()
		}
		return testgl.Objects() + testgl.Programs(), testgl.LiveHeap()
	}
	objects, heap := swap(12)
	laterObjects, laterHeap := swap(204)
	want(t, "GL objects", laterObjects, objects)
	if laterHeap-heap > 50_000 {
		t.Errorf("the heap grew by %d bytes", laterHeap-heap)
	}
	if _, err := scene.NewNodePool(must(cache.Load("cube")), pool.Options{Size: -1}); err == nil || cache.Stats().Models != 0 {
		t.Errorf("a pool that failed holds its model: %v", err)
	}
}
