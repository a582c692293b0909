package stage

import (
	"fmt"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/scenefile"
)

// A game is rules that drive some pools of a scene, which it finds by name.
type game interface {
	// step runs after the pools' tasks.
	step()
	steer(by int)
	appendScore(text []byte) []byte
}

const sparksPool = "sparks"

func gamePools(game string) []string {
	switch game {
	case "runner":
		return []string{"coins", "barriers", "chunks", "player", sparksPool}
	case "bullets":
		return []string{"bullets", "drones", "flashes", "turret", sparksPool}
	}
	return nil
}

// pool returns nil if the scene has no pool of that name.
func (st *Stage) pool(name string) *objectPool {
	if k := slices.IndexFunc(st.Scene.Pools, func(p scenefile.Pool) bool { return p.Name == name }); k >= 0 {
		return st.pools[k]
	}
	return nil
}

func (st *Stage) startGame() error {
	s := st.Scene
	for _, name := range gamePools(s.Game) {
		if st.pool(name) == nil {
			return fmt.Errorf("%s: the game needs a pool named %q; see -print-scene %s", s.Name, name, s.Game)
		}
	}
	switch s.Game {
	case "runner":
		st.game = newRunner(st)
	case "bullets":
		st.game = newBullets(st)
	}
	return nil
}

// Steer passes an arrow key to the game: -1 for left, 1 for right, 0 for another.
func (st *Stage) Steer(by int) {
	if st.game != nil {
		st.game.steer(by)
	}
}

// AppendScore appends the game's line of text, if there is a game.
func (st *Stage) AppendScore(text []byte) []byte {
	if st.game == nil {
		return text
	}
	return st.game.appendScore(text)
}

func turnedAbout(axis math32.Vector3, angle float32) (q math32.Quaternion) {
	q.SetFromAxisAngle(&axis, angle)
	return q
}
