package stage

import (
	"cmp"
	"fmt"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/window"

	spec "github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/overlay"
	"github.com/respawn/respawn/scene/scenefile"
	"github.com/respawn/respawn/spawner"
)

// rules drive some pools of a scene file, which they find by name.
type rules interface {
	step()
	// steer takes an arrow key: -1 for left, 1 for right, 0 for another.
	steer(by int)
	appendScore(text []byte) []byte
}

// A fileGame is a scene file with what the program adds to it: rules, picking and throwing.
type fileGame struct {
	*scenefile.Scene
	pools  []spec.Pool
	rules  rules // nil if there are none
	score  []byte
	thrown *scenefile.Pool
	throws *spawner.Emitter

	picked     pool.Handle
	pickedPool *spec.Pool
}

func (st *Stage) playFile(newRules func(s *scenefile.Scene, seed uint64) rules) (Game, error) {
	o := st.Options
	s, err := scenefile.Build(spec.Plan{Scene: st.Scene, Models: st.Models, Watch: st.Watch},
		scenefile.Options{Seed: o.Seed, Workers: o.Workers, Unpooled: o.Mode == Unpooled, Entities: o.Mode == ECS})
	if err != nil {
		return Game{}, err
	}
	g := &fileGame{Scene: s, pools: st.Scene.Pools, thrown: s.Pool(st.Scene.Pools[0].Name), throws: newBurst(spec.Stream(o.Seed, -1), 1, 4, 9)}
	if st.file = g; newRules != nil {
		g.rules, g.thrown, g.score = newRules(s, o.Seed), s.Pool(spec.Sparks), make([]byte, 0, 128)
		s.Rules = g.rules.step
	}
	return Game{
		Root: s.Root, Pools: s.Pools, Step: s.Step, Close: s.Close, Err: s.Err,
		Background: s.Background, Shadows: s.Shadows, Eye: s.Eye, Target: s.Target,
		Overlay: g.overlay, Key: g.key, Click: g.click, Speed: g.speed,
	}, nil
}

func (g *fileGame) key(key window.Key, down bool) bool {
	by, arrow := map[window.Key]int{window.KeyLeft: -1, window.KeyRight: 1, window.KeyUp: 0, window.KeyDown: 0}[key]
	if arrow && down && g.rules != nil {
		g.rules.steer(by)
	}
	return arrow
}

// click picks the first object on a ray. If the ray meets the level or the ground first, it throws a
// burst from there.
func (g *fileGame) click(ray scene.Ray) {
	g.picked = pool.Handle{}
	floor, onFloor := g.floorOn(ray)
	if onFloor {
		ray.Length = floor.Distance
	}
	for k, p := range g.pools {
		if hit, ok := g.Pool(p.Name).Raycast(ray); ok {
			g.picked, g.pickedPool, ray.Length = hit.Handle, &g.pools[k], hit.Distance
		}
	}
	if onFloor && !g.picked.Alive() {
		burst(g.thrown, g.throws, *floor.Point.Add(floor.Normal.MultiplyScalar(2)), 20)
	}
}

func (g *fileGame) floorOn(ray scene.Ray) (scene.Hit, bool) {
	if g.Level != nil {
		return g.Level.Raycast(ray)
	}
	along := -ray.Origin.Y / ray.Direction.Y
	at := *ray.Direction.MultiplyScalar(along).Add(&ray.Origin)
	return scene.Hit{Point: at, Normal: math32.Vector3{Y: 1}, Distance: along}, along > 0 && along < ray.Length
}

func (g *fileGame) overlay(hud *overlay.Overlay, cam camera.ICamera) {
	if g.rules != nil && hud.Panel {
		g.score = g.rules.appendScore(g.score[:0])
		hud.Print(g.score)
	}
	h := g.picked
	if !h.Alive() {
		return
	}
	name, p := g.pickedPool.Name, g.Pool(g.pickedPool.Name)
	hud.Mark(cam, p.Drawable, h)
	if lifetime := g.pickedPool.Options.Lifetime; lifetime > 0 {
		hud.Print(name, "   slot ", h.Slot(), "   life ", h.Life(), "   age ", p.Age(h), " of ", lifetime)
	} else {
		hud.Print(name, "   slot ", h.Slot(), "   life ", h.Life(), "   age ", p.Age(h))
	}
}

func (g *fileGame) speed(name string, h pool.Handle) float32 {
	velocity := g.Pool(name).Motion(h).Velocity
	return velocity.Length()
}

// SetRates takes the spawners' rates from a changed copy of the stage's scene.
func (st *Stage) SetRates(s *spec.Scene) {
	if st.Scene = s; st.file != nil {
		for k, sp := range st.file.Spawners {
			_ = sp.SetRate(s.Spawners[k].Options.Rate) // a scene's limit is the lower one
		}
	}
}

// NextClip has the main pool play the clip after its present one, or none after the last. It returns
// the clip's name for a scene, and a line that says what plays.
func (st *Stage) NextClip() (name, text string, err error) {
	main, model := st.Scene.Pools[0], st.Models[0]
	clips := model.Clips()
	switch {
	case st.file == nil:
		return main.Clip, "this game chooses its clips itself", nil
	case len(clips) == 0:
		return main.Clip, "the model has no clips; try -scene herd", nil
	}
	next := 0
	if now, _ := spec.ChooseClip(model, main.Clip); now != (spec.Clip{}) { // it plays, so it is found
		next = now.Number + 1
	}
	name, text = spec.NoClip, "no clip"
	if next < len(clips) {
		name, text = spec.ClipAt(model, next).Name, fmt.Sprintf("clip %d: %s", next, cmp.Or(clips[next].Name, "unnamed"))
	}
	if err = st.file.Pool(main.Name).SetClip(name); err == nil {
		st.Scene, err = st.Scene.With(spec.Overrides{Clip: name})
	}
	return name, text, err
}
