package compare

import (
	"context"
	"time"

	"github.com/respawn/respawn/internal/measure"
)

// The modes.
const (
	Pooled   = "pooled"
	Unpooled = "unpooled"
	ECS      = "ecs"
)

// Variant is one way to play a game.
type Variant struct {
	Mode                   string
	NodeByNode, FullMeshes bool
	Share                  float64 // of the game's objects, up to 1
}

// whole returns a mode with all the objects, drawn as the game draws them.
func whole(mode string) Variant { return Variant{Mode: mode, Share: 1} }

// Job asks for one measured run.
type Job struct {
	Variant
	Frames     int
	Rate       float64 // of a run for the break-even, or else 0
	Screenshot bool

	// Budget ends the timed frames early, though not before the third, and slow untimed ones after the second.
	Budget time.Duration
	// FrameLimit gives up the run in the middle of a frame that takes longer.
	FrameLimit time.Duration
}

// Run is a finished job.
type Run struct {
	measure.Result
	Trace    []measure.Frame
	PNG      []byte
	Warnings []string
	Took     time.Duration // from the start of the process to its end

	Start          Work          // when the warm-up ended
	FirstTriangles int           // that the pools drew before the timing began
	FirstDraw      time.Duration // which builds shaders and uploads models
	TooSlow        bool          // a frame passed the job's limit, so the run has only its Start

	StillPooled []string // in an unpooled run
	Switched    bool     // a pool was built whole, and then unpooled
	Counted     bool     // the game names no state, so its pools' counts stand for one
	Phased      bool     // the game tells the parts of a step apart
	CanShow     bool     // the game can take a screenshot
}

// Runner carries out a job.
type Runner func(context.Context, Job) (Run, error)
