// Package compare runs a game in several modes and says whether the difference is more than noise.
// The public package pool/compare plays the runs that this one asks for.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// The defaults are cut to fit these, which leave some of a minute for a machine that slows down.
const (
	modesBudget = 36 * time.Second // the pilot included
	drawnBudget = 24 * time.Second // in its place, where the ladder has rungs of its own to run
	totalBudget = 48 * time.Second

	pilotFrames          = 4
	minFrames, maxFrames = 10, 600
	plannedRuns, maxRuns = 7, 12
)

// ErrInterrupted is returned when the context ends first.
var ErrInterrupted = errors.New("the comparison was interrupted, and nothing was written")

// Options describe a comparison.
type Options struct {
	Runner       Runner
	Modes        []string // two or more; a mode may be repeated
	Runs, Frames int      // 0 chooses what fits a minute

	BreakEven  bool                               // the game can spawn at a job's rate
	Screenshot bool                               // take one, if the game can
	Progress   func(task string, done, total int) // called before each run; may be nil
}

// A schedule decides what runs next. It looks only at the time spent, never at which mode is
// ahead, since stopping on a lead would make noise look significant.
type schedule struct {
	Options
	ctx      context.Context
	spent    time.Duration
	ladder   *ladderPlan // nil unless pooled and unpooled are compared, and until they have run once
	warnings []string
}

// Compare measures the modes and, if pooled and unpooled are among them, the ladder and the break-even.
func Compare(ctx context.Context, opts Options) (_ *Comparison, err error) {
	s := &schedule{Options: opts, ctx: ctx}
	if s.Frames == 0 {
		if s.Frames, err = s.pilot(); err != nil {
			return nil, err
		}
	}
	runs, err := s.interleave()
	if err != nil {
		return nil, err
	}
	c := summarise(runs)
	if s.ladder != nil {
		c.Ladder = c.newLadder(s.ladder)
	}
	if s.BreakEven && s.aboutPooling() {
		if c.Sweep, err = s.sweep(); err != nil {
			return nil, err
		}
	}
	if s.Screenshot && c.Subject.Runs[0].CanShow {
		run, err := s.run(Job{Variant: whole(c.Subject.Mode), Frames: 1, Screenshot: true}, "screenshot", 0, 1)
		if errors.Is(err, ErrInterrupted) {
			return nil, err
		}
		c.Screenshot, c.NoScreenshot = run.PNG, err
	}
	c.Warnings = s.warnings
	return c, nil
}

func (s *schedule) aboutPooling() bool {
	return slices.Contains(s.Modes, Pooled) && slices.Contains(s.Modes, Unpooled)
}

// budget returns the time for the modes of the game that a run has played.
func (s *schedule) budget(run Run) time.Duration {
	if s.aboutPooling() && run.FirstTriangles > 0 {
		return drawnBudget
	}
	return modesBudget
}

// pilot tries each mode and returns the length of run that fits the budget.
func (s *schedule) pilot() (frames int, err error) {
	var frameSeconds float64 // of one frame in every mode; the median, as the first is often slow
	var run Run
	for k, mode := range s.Modes {
		if run, err = s.run(Job{Variant: whole(mode), Frames: pilotFrames}, "pilot", k, len(s.Modes)); err != nil {
			return 0, err
		}
		frameSeconds += run.MsP50 / 1000
	}
	overhead := s.spent.Seconds() - pilotFrames*frameSeconds
	round := (s.budget(run) - s.spent).Seconds() / plannedRuns
	fitting := (round - overhead) / max(frameSeconds, 1e-9)
	return int(min(max(fitting, minFrames), maxFrames)), nil
}

// interleave runs the modes in rounds, each starting with the next mode, so that a machine that
// warms up or gets busy weighs on all alike. The ladder's rungs follow in each. It returns the runs
// of each mode.
func (s *schedule) interleave() (runs [][]Run, err error) {
	modes := len(s.Modes)
	runs = make([][]Run, modes)
	start, took := s.spent, time.Duration(0)
	rounds := cmp.Or(s.Runs, maxRuns)
	for round := 0; round < rounds; round++ {
		for turn := range modes {
			k := (round + turn) % modes
			run, err := s.run(Job{Variant: whole(s.Modes[k]), Frames: s.Frames}, "comparing", round*modes+turn, rounds*modes)
			if err != nil {
				return nil, err
			}
			runs[k], took = append(runs[k], run), took+run.Took
		}
		each := took / time.Duration(round+1)
		if s.Runs == 0 {
			rounds = min(max(int((s.budget(runs[0][0])-start)/max(each, 1)), MinRuns), maxRuns)
		}
		if !s.aboutPooling() {
			continue
		}
		if round == 0 {
			if s.ladder, err = s.planLadder(runs[slices.Index(s.Modes, Pooled)][0]); err != nil {
				return nil, err
			}
		}
		if err := s.runRungs(round, each, (round+1)*modes-1, rounds*modes); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

func (s *schedule) run(job Job, task string, done, total int) (Run, error) {
	if s.Progress != nil {
		s.Progress(task, done, total)
	}
	run, err := s.Runner(s.ctx, job)
	switch {
	case s.ctx.Err() != nil:
		return Run{}, ErrInterrupted
	case err != nil:
		return Run{}, err
	case run.Frames != job.Frames && job.Budget == 0:
		return Run{}, fmt.Errorf("a run was stopped after %d of %d frames, so there is no comparison", run.Frames, job.Frames)
	}
	s.spent += run.Took
	for _, warning := range run.Warnings {
		if !slices.Contains(s.warnings, warning) {
			s.warnings = append(s.warnings, warning)
		}
	}
	return run, nil
}
