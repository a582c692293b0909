// Package scenefile loads a TOML scene file into a g3n node, its pools and its world:
//
//	s, err := scenefile.Load("arena.toml", scenefile.Options{})
//	defer s.Close()
//	root.Add(s.Root)
//	cam := s.NewCamera(16.0 / 9)
//
//	// Each frame, before rendering:
//	s.Update(elapsed)
//
// docs/scene-files.md describes the format, and `respawn -scene arena.toml` shows a file while you edit it.
// For rules of your own, see [Scene.Rules], [Scene.Pool] and [Spawner].
package scenefile

import (
	"context"
	"io/fs"
	"slices"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/measure"
	spec "github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
	"github.com/respawn/respawn/spawner/rigid"
)

// Options says how to load a scene. The zero value reads the disk, and builds pools of nodes.
type Options struct {
	FS      fs.FS          // that has the file and its models; nil is the disk
	Cache   *scene.Cache   // of the same files, to share models with the rest of the program; nil makes one
	Seed    uint64         // of the random numbers. One seed gives the same steps, whatever the other options
	Workers workers.Runner // for the pools and the world; nil leaves each its default

	Entities bool // every pool is a [scene.EntityPool], and not only those that the file marks
	Unpooled bool // a node is built for each spawn, to compare with pooling
	NoLights bool // leave out the lights and the shadows, for a program that has its own
	NoLevels bool // build no levels of detail, as a program that draws nothing can
}

// Scene is a scene file, built. It belongs to one goroutine at a time.
type Scene struct {
	Root     *core.Node        // has the pools, the level, the ground and the lights
	Pools    *pool.Registry    // a *scene.NodePool or a *scene.EntityPool by each name. Step also updates any that you add
	Spawners []*Spawner        // in the file's order
	World    *rigid.World      // nil if nothing collides. It knows a body by its object's handle
	Level    *scene.EntityPool // shows the [level]; nil without one
	Shadows  *scene.Shadows    // nil in the plain look. For shadows, call its Render before each frame's

	Eye, Target math32.Vector3 // of the camera
	FOV         float32        // vertical, in degrees
	Background  math32.Color   // into which the ground fades

	Warnings []string // what the models refer to and could not be read

	// Game is the file's key game, or empty. The rules of those games are the respawn program's, and
	// the library runs none: it builds the game's pools as still ones, and runs the spawners.
	Game string
	// Rules, if set, is called in each step, after the objects have moved and before the spawners run.
	Rules func()

	file   *spec.Scene
	opts   Options
	pools  []*Pool // in the file's order
	ground *scene.EntityPool
	site   math32.Vector3 // by which the spawners and the camera are moved, to suit the level
	clock  spawner.Clock
	watch  *measure.Stopwatch
	err    error
	closed bool
}

// Spawner is one of a scene's spawners.
type Spawner struct {
	*spawner.Emitter
	Pool *Pool
	// Spawn is called for each object that is due. It is the pool's, until a game replaces it to aim them.
	Spawn func(at math32.Vector3, m spawner.Motion) pool.Handle
}

// Load reads a scene file and its models, and builds the scene. Without an FS, name may also be that of
// a built-in scene, such as "cubes". Load calls no GL, so it may run on any goroutine.
func Load(name string, opts Options) (*Scene, error) {
	read := spec.Load
	if opts.FS != nil {
		read = func(name string) (*spec.Scene, error) { return spec.LoadFS(opts.FS, name) }
	}
	file, err := read(name)
	if err != nil {
		return nil, err
	}
	if opts.Cache == nil {
		opts.Cache = scene.NewCacheFS(opts.FS)
	}
	models, err := spec.NewLoaderWith(opts.Cache).Load(context.Background(), file, scene.LoadOptions{NoLevels: opts.NoLevels})
	if err != nil {
		return nil, err
	}
	return Build(spec.Plan{Scene: file, Models: models, Watch: new(measure.Stopwatch)}, opts)
}

// Pool returns the file's pool of that name, or nil.
func (s *Scene) Pool(name string) *Pool {
	if k := slices.IndexFunc(s.file.Pools, func(p spec.Pool) bool { return p.Name == name }); k >= 0 {
		return s.pools[k]
	}
	return nil
}

// Update takes the steps that are due after a frame of that length, and has the file's pools drawn
// between the last two.
func (s *Scene) Update(elapsed time.Duration) {
	for due := s.clock.Advance(elapsed); due > 0; due-- {
		if due == 1 {
			for _, p := range s.pools {
				p.Remember()
			}
		}
		s.Step()
	}
	for _, p := range s.pools {
		p.SetBlend(s.clock.Blend())
	}
}

// Step moves the scene on by 1/60 s. Objects leave before others arrive, so a pool of rate ×
// lifetime is just large enough, and a new object is first drawn where it was spawned.
func (s *Scene) Step() {
	if s.closed {
		return
	}
	if s.World != nil {
		s.watch.Enter(measure.Physics)
		s.World.Step()
	}
	k := 0
	for _, p := range s.Pools.All() {
		s.watch.Enter(measure.Tasks)
		if k < len(s.pools) && s.pools[k].moveAll != nil { // when the tasks of nodes would move them
			s.pools[k].moveAll()
		}
		p.Update(spawner.Step)
		k++
	}
	if s.Rules != nil {
		s.watch.Enter(measure.Tasks)
		s.Rules()
	}
	for _, sp := range s.Spawners {
		due := sp.Step()
		if due == 0 {
			continue
		}
		s.watch.Enter(measure.Releasing)
		sp.Pool.objects.Recycle(due)
		s.watch.Enter(measure.Spawning)
		for range due {
			sp.Spawn(sp.Next())
		}
	}
}

// Err returns why a spawn has failed since it was last asked. A pool's refusal is counted in its Stats instead.
func (s *Scene) Err() (err error) {
	err, s.err = s.err, nil
	return err
}

// Close closes the pools and the world, and takes Root out of its parent. If the scene has been drawn, it calls GL.
func (s *Scene) Close() {
	if s.closed {
		return
	}
	s.closed = true
	s.Pools.Close()
	for _, p := range [...]*scene.EntityPool{s.Level, s.ground} {
		if p != nil {
			p.Close()
		}
	}
	if s.World != nil {
		s.World.Close()
	}
	if s.Shadows != nil {
		s.Shadows.Close()
	}
	if parent := s.Root.Parent(); parent != nil {
		parent.GetNode().Remove(s.Root)
	}
}
