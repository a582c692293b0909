package compare

import (
	"image"

	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/pool"
)

// Setup says which run a game is built for. Most games need only Pools.
type Setup struct {
	// Pools is where the game adds each pool, before that spawns. In an Unpooled run it unpools them.
	Pools  *pool.Registry
	Mode   Mode
	Frames int // the most that will be timed

	// NodeByNode and FullMeshes take instancing and levels of detail away, for the ladder's lower
	// rungs. Run does that to the pools in Pools. With FullMeshes a game need not build its levels.
	NodeByNode, FullMeshes bool
	// Share is 1, unless a rung's frames are too slow to repeat. It then asks for this share of the
	// game's objects. The rungs of a game that pays no heed are run once, or not at all.
	Share float64
	// Rate is 0, unless the run is for [Options.BreakEven]. It then asks for so many spawns a second.
	// Nothing is drawn.
	Rate float64
	// Picture is set in the run that [Game.Picture] is called in, which is not timed.
	Picture bool
}

// Game is what a run plays. Only Step is needed. An error or a panic in any function ends the comparison.
type Game struct {
	// Step moves the game on by one step of fixed length, such as 1/60 s, and updates its pools.
	Step func() error
	// Draw draws and shows a frame, without vsync. A frame lasts from Step until Draw returns.
	Draw func() error
	// Warmup is the steps that are taken first, untimed and undrawn, to fill the pools. 0 means 600, and
	// a negative number none.
	Warmup int
	// State sums up the game, as a score or a hash of positions would. If two runs end in different
	// states there is no verdict. Without it the pools' counts are compared, and may vary by chance.
	State func() string

	// Picture returns a screenshot for the report.
	Picture func() (image.Image, error)
	// Poll is called before each step. While it reports that the window is minimised it is called
	// again, and that wait is in no figure.
	Poll func() (minimised bool, err error)
	// Describe corrects or adds to what the report says was run. It is called after the last frame.
	Describe func(*Description)
	// Stopwatch is for a Step that tells its parts apart, by calling Enter as each begins.
	Stopwatch *Stopwatch
}

// Description is what a report says was run. Run fills in what it can see from the pools.
type Description struct {
	Scene, Model string
	N            int     // the size of the main pool
	Rate         float64 // its spawns a second
	Warnings     []string

	Renderer             string
	Width, Height        int
	Detail               float32
	Instancing           bool
	DrawCalls, Triangles int // of the last frame
}

// Stopwatch shares out the time of a step among its parts. Its one method, Enter, takes the part that
// begins. The zero value is ready.
type Stopwatch = measure.Stopwatch

// The parts of a step. It begins in Tasks.
const (
	Spawning  = measure.Spawning
	Releasing = measure.Releasing
	Tasks     = measure.Tasks
	Physics   = measure.Physics
)
