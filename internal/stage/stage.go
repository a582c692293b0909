// Package stage plays a scene: it builds the pools in one mode and steps them. It never calls GL.
package stage

import (
	"fmt"
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
	"github.com/respawn/respawn/spawner/rigid"
)

// Options are what a stage needs besides its scene.
type Options struct {
	Mode    Mode
	Seed    uint64
	Threads int // 0 means all cores
}

// Stage is a scene being played.
type Stage struct {
	Scene   *scenefile.Scene
	Options Options
	Root    *core.Node
	Pools   pool.Registry
	Watch   *measure.Stopwatch
	Models  Models

	casts   []cast
	sources []source
	click   *spawner.Emitter
	world   *rigid.World // nil if nothing collides
	game    game         // nil if there is none
	err     error
}

// A source throws the objects of a cast.
type source struct {
	*spawner.Emitter
	cast cast
	aim  func(math32.Vector3, spawner.Motion) // a game's way to spawn, in place of a plain throw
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
	shapes := map[scenefile.Model]*rigid.Shape{}
	for k := range s.Pools {
		if err := st.addCast(k, shapes); err != nil {
			return err
		}
	}
	for k, sp := range s.Spawners {
		emitter, err := spawner.NewEmitter(sp.Emitter(st.seed(k)))
		if err != nil {
			return err
		}
		st.sources = append(st.sources, source{Emitter: emitter, cast: st.casts[sp.Pool]})
	}
	st.click = st.newBurst(-1, 1, 4, 9)
	return st.startGame()
}

// seed gives each user of random numbers a stream of its own.
func (st *Stage) seed(stream int) uint64 { return st.Options.Seed + uint64(stream)*0xd1342543de82ef95 }

func (st *Stage) addCast(k int, shapes map[scenefile.Model]*rigid.Shape) error {
	p := st.Scene.Pools[k]
	model := st.Models[k]
	var err error
	driven := slices.Contains(gamePools(st.Scene.Game), p.Name) && p.Name != sparksPool
	r := role{
		colors: palette(p.Colors, model), flash: st.Scene.Studio && st.Scene.Game == "",
		thrown: !driven, timed: p.Options.Lifetime > 0, watch: st.Watch,
		ground: spawner.Ground{Height: model.Extent().Y / 2, Restitution: p.Restitution},
		failed: func(err error) {
			if st.err == nil {
				st.err = fmt.Errorf("%s: pool %q cannot spawn: %w", st.Scene.Name, p.Name, err)
			}
		},
	}
	if p.Collide && !driven {
		if shapes[p.Model] == nil {
			if shapes[p.Model], err = rigid.Fit(model.Vertices()); err != nil {
				return fmt.Errorf("%s: %w", p.Model.Name, err)
			}
		}
		if err := st.needWorld(); err != nil {
			return err
		}
		mass := min(max(p.Model.Size*p.Model.Size*p.Model.Size, 1e-6), 1e9) // the range that a world takes
		r.world, r.body = st.world, rigid.Body{Shape: shapes[p.Model], Mass: mass, Friction: p.Friction, Restitution: p.Restitution}
	}
	mode := st.Options.Mode
	if p.Entities {
		mode = ECS
	}
	c, err := newCast(mode, r, model, st.Scene.PoolOptions(k))
	if err != nil {
		return err
	}
	c.drawable().SetThreads(st.Options.Threads)
	st.casts = append(st.casts, c)
	st.Root.Add(c.drawable())
	return st.Pools.Add(p.Name, c)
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
	st.world, err = rigid.NewWorld(rigid.Options{Threads: st.Options.Threads, Size: bodies})
	return err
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
	for _, src := range st.sources {
		due := src.Step()
		if due == 0 {
			continue
		}
		st.Watch.Enter(measure.Releasing)
		src.cast.Recycle(due)
		st.Watch.Enter(measure.Spawning)
		for range due {
			if src.aim != nil {
				src.aim(src.Next())
			} else {
				src.cast.spawn(src.Next())
			}
		}
	}
	st.Watch.Enter(measure.Drawing)
}

// Err returns why a spawn has failed since it was last asked. A pool's refusal is counted instead.
func (st *Stage) Err() (err error) {
	err, st.err = st.err, nil
	return err
}

// Drawables returns the pools as nodes, in the order of the scene file.
func (st *Stage) Drawables() (all []scene.Drawable) {
	for _, c := range st.casts {
		all = append(all, c.drawable())
	}
	return all
}

// SetRates takes the spawners' rates from a changed copy of the stage's scene.
func (st *Stage) SetRates(s *scenefile.Scene) {
	for k, src := range st.sources {
		_ = src.SetRate(s.Spawners[k].Options.Rate) // a scene's limit is the lower one
	}
	st.Scene = s
}

// Throw throws a burst of objects from a point of the ground.
func (st *Stage) Throw(x, z float32) {
	c := st.casts[0]
	if st.game != nil {
		c = st.cast(sparksPool)
	}
	burst(c, st.click, math32.Vector3{X: x, Y: 2, Z: z}, 20)
}

func (st *Stage) newBurst(stream int, extent, sideways, up float32) *spawner.Emitter {
	emitter, _ := spawner.NewEmitter(spawner.Options{ // the options are constants, and valid
		Shape: spawner.Sphere, Extent: math32.Vector3{X: extent, Y: extent, Z: extent}, Spin: spawner.Spread(6), Seed: st.seed(stream),
		Velocity: spawner.Range{Min: math32.Vector3{X: -sideways, Y: up / 3, Z: -sideways}, Max: math32.Vector3{X: sideways, Y: up, Z: sideways}},
	})
	return emitter
}

func burst(c cast, from *spawner.Emitter, at math32.Vector3, n int) {
	for range n {
		offset, motion := from.Next()
		c.spawn(*offset.Add(&at), motion)
	}
}

// Close destroys the pools and stops the threads. If the stage has been drawn, it calls GL.
func (st *Stage) Close() {
	st.Pools.Close()
	if st.world != nil {
		st.world.Close()
	}
}
