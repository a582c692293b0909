package scenefile

import "github.com/respawn/respawn/internal/measure"

// A Plan is a scene that is ready to be built.
type Plan struct {
	Scene  *Scene
	Models Models
	Watch  *measure.Stopwatch // is told the phases of each step
}

// Stream returns a seed of its own for each user of a scene's random numbers. Pools and spawners count from 0.
func Stream(seed uint64, user int) uint64 { return seed + uint64(user)*0xd1342543de82ef95 }
