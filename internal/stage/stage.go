// Package stage plays a scene: it builds the pools in one mode and steps them. It never calls GL.
package stage

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
	"github.com/respawn/respawn/spawner/rigid"
)

// Options are what a stage needs besides its scene.
type Options struct {
	Mode    Mode
	Seed    uint64
	Workers workers.Runner // shared by the pools and the world, and with other stages
}

// Stage is a scene being played.
type Stage struct {
	Scene   *scenefile.Scene
	Options Options
	Root    *core.Node
	Pools   pool.Registry
	Watch   *measure.Stopwatch
	Models  Models

	pools    []*objectPool // in the order of the scene file
	emitters []emitter
	click    *spawner.Emitter
	world    *rigid.World // nil if nothing collides
	game     game         // nil if there is none
	err      error

	level *scene.EntityPool // nil if there is none
	site  math32.Vector3    // by which the spawners and the camera are moved, to suit the level

	picked     pool.Handle
	pickedPool int
}

// An emitter is one of the scene's spawners.
type emitter struct {
	*spawner.Emitter
	pool  *objectPool
	spawn func(math32.Vector3, spawner.Motion) pool.Handle // the pool's, unless a game has its own
}

// New builds a scene's pools. It may run on any goroutine.
func New(s *scenefile.Scene, opts Options, models Models) (*Stage, error) {
	st := &Stage{Scene: s, Options: opts, Models: models, Root: core.NewNode(), Watch: new(measure.Stopwatch)}
	if err := st.build(); err != nil {
		st.Close()
		return nil, err
	}
	return st, nil
}

func (st *Stage) build() error {
	s := st.Scene
	if err := st.addLevel(); err != nil {
		return err
	}
	shapes := map[scenefile.Model]*rigid.Shape{}
	for k := range s.Pools {
		if err := st.addPool(k, shapes); err != nil {
			return err
		}
	}
	for k, sp := range s.Spawners {
		opts := sp.Emitter(st.seed(k))
		opts.Place.Add(&st.site)
		e, err := spawner.NewEmitter(opts)
		if err != nil {
			return err
		}
		st.emitters = append(st.emitters, emitter{e, st.pools[sp.Pool], st.pools[sp.Pool].spawn})
	}
	st.click = st.newBurst(-1, 1, 4, 9)
	return st.startGame()
}

// seed gives each user of random numbers a stream of its own.
func (st *Stage) seed(stream int) uint64 { return st.Options.Seed + uint64(stream)*0xd1342543de82ef95 }

// addPool takes the collision shapes of the pools before it, and adds its own.
func (st *Stage) addPool(k int, shapes map[scenefile.Model]*rigid.Shape) (err error) {
	spec, model := st.Scene.Pools[k], st.Models[k]
	b := behavior{
		colors: palette(spec.Colors, model), flash: st.Scene.Studio && st.Scene.Game == "", watch: st.Watch,
		failed: func(err error) {
			if st.err == nil {
				st.err = fmt.Errorf("%s: pool %q cannot spawn: %w", st.Scene.Name, spec.Name, err)
			}
		},
	}
	b.headings, b.clipStarts = rand.New(rand.NewPCG(st.seed(k), 1)), rand.New(rand.NewPCG(st.seed(k), 2))
	box, size := model.Bounds(), cmp.Or(spec.Model.Size, model.FileSize())
	b.keepsOrigin, b.centre, b.standing = spec.Model.KeepOrigin, *box.Center(nil), st.site.Y-box.Min.Y
	b.spinShare = min(1, cmp.Or(spec.WrittenSize, size)/size)
	switch {
	case slices.Contains(gamePools(st.Scene.Game), spec.Name) && spec.Name != sparksPool:
		b.movement = kinematic
	case spec.Walks:
		b.movement, b.speed = walking, spec.WalkSpeed
	case spec.Collide:
		if shapes[spec.Model] == nil {
			if shapes[spec.Model], err = rigid.Fit(model.Vertices()); err != nil {
				return fmt.Errorf("%s: %w", spec.Model.Name, err)
			}
		}
		if err := st.needWorld(); err != nil {
			return err
		}
		mass := min(max(size*size*size, 1e-6), 1e9) // the range that a world takes
		b.movement, b.world = dynamic, st.world
		b.body = rigid.Body{Shape: shapes[spec.Model], Mass: mass, Friction: spec.Friction, Restitution: spec.Restitution}
	default:
		b.movement, b.ground = ballistic, spawner.Ground{Height: st.site.Y + model.Extent().Y/2, Restitution: spec.Restitution}
	}
	mode := st.Options.Mode
	if spec.Entities {
		mode = ECS
	}
	p, err := newPool(mode, model, st.Scene.PoolOptions(k), b)
	if err != nil {
		return err
	}
	p.SetWorkers(st.Options.Workers)
	st.pools = append(st.pools, p)
	st.Root.Add(p.Drawable)
	if err := st.Pools.Add(spec.Name, p); err != nil {
		return err
	}
	if err := p.setClip(spec.Clip); err != nil {
		return fmt.Errorf("%s: %w", spec.Model.Name, err)
	}
	return nil
}

// palette leaves a model that has colours of its own as it is.
func palette(hex []uint32, model *scene.Model) (colors []scene.Color) {
	if !model.Plain() {
		hex = []uint32{0xffffff}
	} else if len(hex) == 0 {
		hex = []uint32{0xff6b57, 0xffb340, 0xffe08a, 0x35c9b4, 0x4d9bff}
	}
	for _, rgb := range hex {
		colors = append(colors, scene.Color(rgb))
	}
	return colors
}

func (st *Stage) needWorld() (err error) {
	if st.world != nil {
		return nil
	}
	bodies := 0
	for _, p := range st.Scene.Pools {
		if p.Collide {
			bodies += p.Options.Size
		}
	}
	st.world, err = rigid.NewWorld(rigid.Options{Workers: st.Options.Workers, Size: bodies + 1, NoGround: st.level != nil})
	if err != nil || st.level == nil {
		return err
	}
	return st.addLevelBody()
}

// Step moves the scene on by 1/60 s. Objects leave before others arrive, so a pool of rate ×
// lifetime is just large enough, and a new object is first drawn where it was spawned.
func (st *Stage) Step() {
	if st.world != nil {
		st.Watch.Enter(measure.Physics)
		st.world.Step()
	}
	st.Pools.Update(spawner.Step)
	if st.game != nil {
		st.Watch.Enter(measure.Tasks)
		st.game.step()
	}
	for _, e := range st.emitters {
		due := e.Step()
		if due == 0 {
			continue
		}
		st.Watch.Enter(measure.Releasing)
		e.pool.Recycle(due)
		st.Watch.Enter(measure.Spawning)
		for range due {
			e.spawn(e.Next())
		}
	}
	st.Watch.Enter(measure.Drawing)
}

// Err returns why a spawn has failed since it was last asked. A pool's refusal is counted instead.
func (st *Stage) Err() (err error) {
	err, st.err = st.err, nil
	return err
}

// Drawables returns the pools as nodes, in the order of the scene file, and then the level.
func (st *Stage) Drawables() (all []scene.Drawable) {
	for _, p := range st.pools {
		all = append(all, p.Drawable)
	}
	if st.level != nil {
		all = append(all, st.level)
	}
	return all
}

// SetRates takes the spawners' rates from a changed copy of the stage's scene.
func (st *Stage) SetRates(s *scenefile.Scene) {
	for k, e := range st.emitters {
		_ = e.SetRate(s.Spawners[k].Options.Rate) // a scene's limit is the lower one
	}
	st.Scene = s
}

func (st *Stage) newBurst(stream int, extent, sideways, up float32) *spawner.Emitter {
	e, _ := spawner.NewEmitter(spawner.Options{ // the options are constants, and valid
		Shape: spawner.Sphere, Extent: math32.Vector3{X: extent, Y: extent, Z: extent}, Spin: spawner.Spread(6), Seed: st.seed(stream),
		Velocity: spawner.Range{Min: math32.Vector3{X: -sideways, Y: up / 3, Z: -sideways}, Max: math32.Vector3{X: sideways, Y: up, Z: sideways}},
	})
	return e
}

func burst(p *objectPool, from *spawner.Emitter, at math32.Vector3, n int) {
	for range n {
		offset, motion := from.Next()
		p.spawn(*offset.Add(&at), motion)
	}
}

// Close destroys the pools and the world. If the stage has been drawn, it calls GL.
func (st *Stage) Close() {
	st.Pools.Close()
	if st.level != nil {
		st.level.Close()
	}
	if st.world != nil {
		st.world.Close()
	}
}
