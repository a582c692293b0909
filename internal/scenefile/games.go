package scenefile

import (
	"fmt"
	"slices"
)

// Builtins returns the names of the built-in scenes, which are files in assets/scenes.
func Builtins() []string {
	return []string{"cubes", "runner", "bullets", "fountain", "heap", "herd", "horde"}
}

// Sparks is the pool of a game whose objects are thrown, as in a scene without one.
const Sparks = "sparks"

// games returns the pools that each game needs, by the words of the key game.
func games() map[string][]string {
	return map[string][]string{
		"runner":  {"coins", "barriers", "chunks", "player", Sparks},
		"bullets": {"bullets", "drones", "flashes", "turret", Sparks},
		"horde":   {"enemies"},
	}
}

// leavePoolsToGame has the game's pools stand still, for its rules to move.
func (s *Scene) leavePoolsToGame() error {
	for _, name := range games()[s.Game] {
		k := slices.IndexFunc(s.Pools, func(p Pool) bool { return p.Name == name })
		if k < 0 {
			return fmt.Errorf("the game needs a pool named %q; see -print-scene %s", name, s.Game)
		}
		s.Pools[k].Still = s.Pools[k].Still || name != Sparks
	}
	return nil
}
