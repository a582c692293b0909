// Package stage is what the program plays, in one mode: a scene file, with or without the rules of a
// game, or a [Game] that builds its own nodes.
package stage

import (
	"github.com/respawn/respawn/internal/measure"
	spec "github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene"
)

// Mode says what an object is. It is the only difference between the runs that are compared.
type Mode uint8

// The modes.
const (
	Pooled   Mode = iota // a g3n node, built at the start, then shown and hidden
	Unpooled             // the same node, built for each spawn and dropped on release
	ECS                  // a row in flat arrays
)

// Modes returns the names of the modes, in the order of their values.
func Modes() []string { return []string{Pooled.String(), Unpooled.String(), ECS.String()} }

func (m Mode) String() string { return [...]string{"pooled", "unpooled", "ecs"}[m] }

// Options are what a stage needs besides its scene.
type Options struct {
	Mode    Mode
	Seed    uint64
	Workers workers.Runner // shared by the pools and the world, and with other stages
}

// Stage is a scene being played.
type Stage struct {
	Game
	Scene   *spec.Scene
	Options Options
	Models  spec.Models
	Watch   *measure.Stopwatch

	file *fileGame // nil if the game builds its own nodes
}

// New builds a scene. It may run on any goroutine.
func New(s *spec.Scene, opts Options, models spec.Models) (_ *Stage, err error) {
	st := &Stage{Scene: s, Options: opts, Models: models, Watch: new(measure.Stopwatch)}
	if st.Game, err = st.start(); err != nil {
		return nil, err
	}
	st.fillIn()
	return st, nil
}

// Step moves the game on by 1/60 s.
func (st *Stage) Step() {
	st.Watch.Enter(measure.Tasks)
	st.Game.Step()
	st.Watch.Enter(measure.Drawing)
}

// Drawables returns the pools that show a model.
func (st *Stage) Drawables() []scene.Drawable { return PoolsOf[scene.Drawable](st) }

// PoolsOf returns the stage's pools that are a T, in their order.
func PoolsOf[T any](st *Stage) (all []T) {
	for _, p := range st.Pools.All() {
		if p, is := p.(T); is {
			all = append(all, p)
		}
	}
	return all
}
