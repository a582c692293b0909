package scenefile

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/g3n/engine/core"

	spec "github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
	"github.com/respawn/respawn/spawner/rigid"
)

// Build is the second half of [Load]. It is exported for the respawn program, which applies its flags to
// a file before building it, and times the steps.
func Build(plan spec.Plan, opts Options) (*Scene, error) {
	file := plan.Scene
	s := &Scene{Root: core.NewNode(), Pools: new(pool.Registry), FOV: file.Camera.FOV, Game: file.Game, file: file, opts: opts, watch: plan.Watch}
	s.Warnings = plan.Models.Warnings()
	if err := s.build(plan.Models); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Scene) build(models spec.Models) error {
	if err := s.addLevel(models); err != nil {
		return err
	}
	shapes := map[spec.Model]*rigid.Shape{}
	for k := range s.file.Pools {
		if err := s.addPool(k, models[k], shapes); err != nil {
			return err
		}
	}
	for k, sp := range s.file.Spawners {
		opts := sp.Emitter(spec.Stream(s.opts.Seed, k))
		opts.Place.Add(&s.site)
		e, err := spawner.NewEmitter(opts)
		if err != nil {
			return err
		}
		s.Spawners = append(s.Spawners, &Spawner{e, s.pools[sp.Pool], s.pools[sp.Pool].Spawn})
	}
	s.Eye, s.Target = viewpoint(s.file, models)
	s.Eye.Add(&s.site)
	s.Target.Add(&s.site)
	return s.addLook(!s.opts.NoLights)
}

// addPool takes the collision shapes of the pools before it, and adds its own.
func (s *Scene) addPool(k int, model *scene.Model, shapes map[spec.Model]*rigid.Shape) (err error) {
	def, seed := s.file.Pools[k], spec.Stream(s.opts.Seed, k)
	b := behavior{
		colors: palette(def.Colors, model), flash: s.file.Studio && s.file.Game == "", watch: s.watch,
		failed: func(err error) {
			if s.err == nil {
				s.err = fmt.Errorf("%s: pool %q cannot spawn: %w", s.file.Name, def.Name, err)
			}
		},
	}
	b.headings, b.clipStarts = rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))
	box, size := model.Bounds(), cmp.Or(def.Model.Size, model.FileSize())
	b.keepsOrigin, b.centre, b.standing = def.Model.KeepOrigin, *box.Center(nil), s.site.Y-box.Min.Y
	b.spinShare = min(1, cmp.Or(def.WrittenSize, size)/size)
	switch {
	case def.Still:
		b.movement = still
	case def.Walks:
		b.movement, b.speed = walking, def.WalkSpeed
	case def.Collide:
		if shapes[def.Model] == nil {
			if shapes[def.Model], err = rigid.Fit(model.Vertices()); err != nil {
				return fmt.Errorf("%s: %w", def.Model.Name, err)
			}
		}
		if err := s.needWorld(); err != nil {
			return err
		}
		mass := min(max(size*size*size, 1e-6), 1e9) // the range that a world takes
		b.movement, b.world = dynamic, s.World
		b.body = rigid.Body{Shape: shapes[def.Model], Mass: mass, Friction: def.Friction, Restitution: def.Restitution}
	default:
		b.movement, b.ground = ballistic, spawner.Ground{Height: s.site.Y + model.Extent().Y/2, Restitution: def.Restitution}
	}
	opts, entities := s.file.PoolOptions(k), s.opts.Entities || def.Entities
	opts.Unpooled = s.opts.Unpooled && !entities
	p, err := newPool(entities, model, opts, b)
	if err != nil {
		return err
	}
	if p.SetDetail(s.file.Detail); s.opts.Workers != nil {
		p.SetWorkers(s.opts.Workers)
	}
	s.pools = append(s.pools, p)
	s.Root.Add(p.Drawable)
	if err := s.Pools.Add(def.Name, p.Drawable.(pool.Managed)); err != nil {
		return err
	}
	if err := p.SetClip(def.Clip); err != nil {
		return fmt.Errorf("%s: %w", def.Model.Name, err)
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

func (s *Scene) needWorld() (err error) {
	if s.World != nil {
		return nil
	}
	bodies := 0
	for _, p := range s.file.Pools {
		if p.Collide {
			bodies += p.Options.Size
		}
	}
	s.World, err = rigid.NewWorld(rigid.Options{Workers: s.opts.Workers, Size: bodies + 1, NoGround: s.Level != nil})
	if err != nil || s.Level == nil {
		return err
	}
	return s.addLevelBody()
}
