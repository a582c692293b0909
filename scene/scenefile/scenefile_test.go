package scenefile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/scenefile"
	"github.com/respawn/respawn/spawner"
)

func load(t *testing.T, name string, opts scenefile.Options) *scenefile.Scene {
	t.Helper()
	s, err := scenefile.Load(name, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func run(s *scenefile.Scene, steps int) {
	for range steps {
		s.Step()
	}
}

// heights returns those of a pool's objects, sorted.
func heights(p *scenefile.Pool) (all []float32) {
	for _, h := range p.AppendInSphere(nil, math32.Vector3{}, 1000) {
		t, _ := p.Transform(h)
		all = append(all, t.Position.Y)
	}
	slices.Sort(all)
	return all
}

// yard drops three balls on a floor at y = 5.
func yard(more string) fstest.MapFS {
	return fstest.MapFS{
		"art/floor.obj": {Data: []byte("mtllib gone.mtl\nusemtl a\nv -50 5 -50\nv -50 5 50\nv 50 5 50\nv 50 5 -50\nf 1 2 3 4\n")},
		"maps/yard.toml": {Data: []byte(`format = 1
[level]
model = '..\art\floor.obj'
[[spawner]]
pool = "balls"
rate = 10
place = [0, 7, 0]
extent = [20, 0, 20]
[[pool]]
name = "balls"
model = "sphere"
size = 3
when_empty = "refuse"
` + more)},
	}
}

func TestAFileGivesTheSameSceneFromAnywhereAndWithAnyKindOfObject(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, yard("")); err != nil {
		t.Fatal(err)
	}
	s := load(t, filepath.Join(folder, "maps", "yard.toml"), scenefile.Options{})
	run(s, 300)
	want := heights(s.Pool("balls"))
	if len(want) != 3 || want[0] < 5.45 || want[2] > 5.55 || s.World == nil || len(s.Warnings) != 1 || s.Pool("bolls") != nil {
		t.Fatalf("balls at %v, with the warnings %q", want, s.Warnings)
	}
	for _, opts := range []scenefile.Options{{}, {Entities: true}, {Unpooled: true, NoLevels: true, NoLights: true}} {
		opts.FS = yard("")
		s := load(t, "maps/yard.toml", opts)
		run(s, 300)
		_, err := pool.Lookup[*scene.NodePool](s.Pools, "balls")
		lit := slices.ContainsFunc(s.Root.Children(), func(n core.INode) bool { _, is := n.(light.ILight); return is })
		if got := heights(s.Pool("balls")); !slices.Equal(got, want) || (err != nil) != opts.Entities || lit == opts.NoLights || (s.Shadows != nil) != lit {
			t.Errorf("%+v: balls at %v, want %v; %v; lit is %v", opts, got, want, err, lit)
		}
	}
}

func TestScenesShareTheUsersCacheAndCloseLeavesNothing(t *testing.T) {
	goroutines, root := runtime.NumGoroutine(), core.NewNode()
	opts := scenefile.Options{FS: yard(""), Cache: scene.NewCacheFS(yard(""))}
	a, b := load(t, "maps/yard.toml", opts), load(t, "maps/yard.toml", opts)
	root.Add(a.Root).Add(b.Root)
	if got := opts.Cache.Stats(); got.Reads != 2 || got.Hits != 2 {
		t.Errorf("%+v", got)
	}
	run(a, 60)
	a.Close()
	b.Close()
	a.Update(time.Second)
	for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > goroutines && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	if opts.Cache.Stats().Models != 0 || len(root.Children()) != 0 || runtime.NumGoroutine() > goroutines || a.Err() != nil {
		t.Errorf("%+v, %d children, %d goroutines after %d", opts.Cache.Stats(), len(root.Children()), runtime.NumGoroutine(), goroutines)
	}
}

func TestStillObjectsAndThoseOfAGameAreLeftToTheProgram(t *testing.T) {
	still := load(t, "maps/yard.toml", scenefile.Options{FS: yard("still = true")})
	game := load(t, "bullets", scenefile.Options{NoLevels: true})
	steps := 0
	game.Rules = func() { steps++ }
	run(still, 100)
	run(game, 100)
	if got := heights(still.Pool("balls")); !slices.Equal(got, []float32{7, 7, 7}) || still.World != nil {
		t.Errorf("still balls at %v", got)
	}
	if got := slices.Compact(heights(game.Pool("bullets"))); !slices.Equal(got, []float32{1}) || game.Game != "bullets" || game.Pool("drones").Stats().Spawned != 0 || steps != 100 {
		t.Errorf("bullets at %v in %q, after %d calls of the rules", got, game.Game, steps)
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	for more, want := range map[string]string{
		"colour = 1": `maps/yard.toml:14: unknown key "colour"`, "still = true\ncollide = true": "neither walk nor collide",
		`clip = "Walk"`: "sphere", "levels = [{model = 'far.obj', pixels = 9}]": "maps/far.obj",
	} {
		if _, err := scenefile.Load("maps/yard.toml", scenefile.Options{FS: yard(more)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", more, err)
		}
	}
	if _, err := scenefile.Load("cubes", scenefile.Options{FS: yard("")}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}

func TestTheCameraLooksAtTheTargetAndAFrameAllocatesNothing(t *testing.T) {
	s := load(t, "cubes", scenefile.Options{})
	cam := s.NewCamera(2)
	cam.UpdateMatrixWorld()
	if at := *cam.Project(s.Target.Clone()); math32.Abs(at.X)+math32.Abs(at.Y) > 1e-4 || math32.Abs(at.Z) >= 1 {
		t.Errorf("the target is at %v", at)
	}
	frames := func() {
		for range 300 {
			s.Update(spawner.Step * 2)
		}
	}
	frames()
	if n := allocs.Count(frames); n != 0 || s.Pool("cubes").Stats().Spawned != 1000 {
		t.Errorf("%d allocations, and %+v after 20 s", n, s.Pool("cubes").Stats())
	}
}
