// Package compare measures what pooling, instancing, levels of detail and entities give a game, and
// how large its pools should be.
//
// The game adds its pools to the registry that it is given, and says how to take a step and draw a
// frame. [Run] does the rest:
//
//	result, err := compare.Run(ctx, func(s compare.Setup) (compare.Game, error) {
//		g, err := newGame(s.Pools)
//		return compare.Game{Step: g.step, Draw: g.draw}, err
//	}, compare.Options{})
//
// Each run is a fresh process of the same program, which goes from main to Run again. So no mode is
// charged for another's garbage, and each may open g3n's one window, on the main thread.
package compare

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"slices"
	"strings"

	"github.com/respawn/respawn/internal/compare"
)

// Mode says what a game's objects are.
type Mode string

// The modes.
const (
	Pooled   Mode = compare.Pooled   // as the game makes its pools
	Unpooled Mode = compare.Unpooled // built for each spawn, which [Setup.Pools] sees to
	ECS      Mode = compare.ECS      // entities in place of nodes, which the game has to see to
)

// Options configures a comparison. The zero value sets Pooled against Unpooled, within about a minute.
type Options struct {
	// Modes are two to six. A repeat shows the machine's noise. The ladder needs Pooled and Unpooled.
	Modes []Mode
	// Runs of each mode, and timed Frames in each. 0 chooses by the time that they take. In under six
	// runs no difference can be told from noise.
	Runs, Frames int
	// Args are the arguments with which the program gets to this call of Run. Nil means its own.
	Args []string
	// BreakEven also finds the spawn rate from which pooling pays. The game must follow [Setup.Rate].
	BreakEven bool
	// NoPicture spares the run that [Game.Picture] would take.
	NoPicture bool
	// Progress is called before each run.
	Progress func(task string, done, total int)
}

// Run plays the game that build returns in each mode, several times over, and says whether the
// differences are more than noise. It ends early, with an error, if ctx does or a run fails.
//
// Run starts the program again for each run. There, Run calls build on its own goroutine, plays the
// game and exits. So call it early in main: what comes before is done in every run, and should not
// open a window or make a pool. What a run prints is dropped.
func Run(ctx context.Context, build func(Setup) (Game, error), opts Options) (*Result, error) {
	if build == nil {
		return nil, errors.New("compare: there is no function that builds the game")
	}
	compare.Serve(func(job compare.Job, finish func(compare.Run, error)) (compare.Run, error) {
		return play(build, job, finish)
	})

	modes, err := opts.modes()
	if err != nil {
		return nil, err
	}
	if opts.Runs < 0 || opts.Frames < 0 {
		return nil, fmt.Errorf("compare: Runs is %d and Frames is %d; neither may be negative", opts.Runs, opts.Frames)
	}
	if opts.Args == nil {
		opts.Args = os.Args[1:]
	}
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find the program to start its runs: %w", err)
	}
	if err := claim(opts.Args); err != nil {
		return nil, err
	}
	c, err := compare.Compare(ctx, compare.Options{
		Runner: compare.Child(program, opts.Args), Modes: modes, Runs: opts.Runs, Frames: opts.Frames,
		BreakEven: opts.BreakEven, Screenshot: !opts.NoPicture, Progress: opts.Progress,
	})
	if errors.Is(err, compare.ErrInterrupted) {
		return nil, interruption{err, context.Cause(ctx)}
	}
	if err != nil {
		return nil, err
	}
	return newResult(c), nil
}

// An interruption lets errors.Is find the context's error, which would add nothing to the message.
type interruption struct {
	error
	cause error
}

func (e interruption) Unwrap() error { return e.cause }

func (o *Options) modes() (names []string, err error) {
	if len(o.Modes) == 0 {
		return []string{compare.Pooled, compare.Unpooled}, nil
	}
	if len(o.Modes) < 2 || len(o.Modes) > 6 {
		return nil, fmt.Errorf("compare: %d modes were given; give from two to six", len(o.Modes))
	}
	for _, m := range o.Modes {
		if !slices.Contains([]Mode{Pooled, Unpooled, ECS}, m) {
			return nil, fmt.Errorf("compare: there is no mode %q; use Pooled, Unpooled or ECS", m)
		}
		names = append(names, string(m))
	}
	return names, nil
}

// claimsVariable lists the arguments that this process has compared with. It is the process that
// they are a fact of, so they are kept in its environment.
const claimsVariable = "RESPAWN_COMPARED"

// claim refuses a second comparison with the same arguments. Its runs would stop at the first call
// of Run, and measure that one's game.
func claim(args []string) error {
	digest := fnv.New64a()
	fmt.Fprintf(digest, "%d %q", os.Getpid(), args)
	mine, earlier := fmt.Sprintf("%016x;", digest.Sum64()), os.Getenv(claimsVariable)
	if strings.Contains(earlier, mine) {
		return errors.New("compare: these arguments already lead to another call of Run; give this one Options.Args that lead to it alone")
	}
	return os.Setenv(claimsVariable, earlier+mine)
}
