// Package compare runs a scene in several modes and says whether the difference is more than noise.
package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// The defaults are cut to fit these, which leave some of a minute for a machine that slows down.
const (
	modesBudget = 36 * time.Second // the pilot included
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
	Flags        []string // for every run of the modes
	SweepFlags   []string // the part of them that also applies to the fountain: model, seed, threads
	Runs, Frames int      // 0 chooses what fits a minute

	Traces     bool                               // keep the time of every frame
	Screenshot bool                               // take one, if a window can be opened
	Progress   func(task string, done, total int) // called before each run; may be nil
}

// A schedule decides what runs next. It looks only at the time spent, never at which mode is
// ahead, since stopping on a lead would make noise look significant.
type schedule struct {
	Options
	ctx      context.Context
	spent    time.Duration
	warnings []string
}

// Compare measures the modes and, if pooled and unpooled are among them, the break-even.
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
	if c.aboutPooling() {
		if c.Sweep, err = s.sweep(); err != nil {
			return nil, err
		}
	}
	if s.Screenshot {
		job := Job{Mode: c.Subject.Mode, Frames: 1, Flags: slices.Concat(s.Flags, []string{"-headless=false", "-overlay=false"}), Screenshot: true}
		run, err := s.run(job, "screenshot", 0, 1)
		if errors.Is(err, ErrInterrupted) {
			return nil, err
		}
		c.Screenshot, c.NoScreenshot = run.PNG, err
	}
	c.Warnings = s.warnings
	return c, nil
}

// pilot tries each mode and returns the length of run that fits the budget.
func (s *schedule) pilot() (frames int, err error) {
	var frameSeconds float64 // of one frame in every mode; the median, as the first is often slow
	for k, mode := range s.Modes {
		run, err := s.run(Job{Mode: mode, Frames: pilotFrames, Flags: s.Flags}, "pilot", k, len(s.Modes))
		if err != nil {
			return 0, err
		}
		frameSeconds += run.MsP50 / 1000
	}
	overhead := s.spent.Seconds() - pilotFrames*frameSeconds
	round := (modesBudget - s.spent).Seconds() / plannedRuns
	fitting := (round - overhead) / max(frameSeconds, 1e-9)
	return int(min(max(fitting, minFrames), maxFrames)), nil
}

// interleave runs the modes in rounds, each starting with the next mode, so that a machine that
// warms up or gets busy weighs on all alike. It returns the runs of each mode.
func (s *schedule) interleave() ([][]Run, error) {
	modes := len(s.Modes)
	runs := make([][]Run, modes)
	start := s.spent
	rounds := s.Runs
	if rounds == 0 {
		rounds = maxRuns
	}
	for round := 0; round < rounds; round++ {
		for turn := range modes {
			k := (round + turn) % modes
			run, err := s.run(Job{Mode: s.Modes[k], Frames: s.Frames, Flags: s.Flags, Trace: s.Traces}, "comparing", round*modes+turn, rounds*modes)
			if err != nil {
				return nil, err
			}
			runs[k] = append(runs[k], run)
		}
		if s.Runs == 0 {
			each := (s.spent - start) / time.Duration(round+1)
			rounds = min(max(int((modesBudget-start)/max(each, 1)), MinRuns), maxRuns)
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
	case run.Frames != job.Frames:
		return Run{}, fmt.Errorf("a run was stopped after %d of %d frames, so there is no comparison; let its windows close by themselves, or use -headless", run.Frames, job.Frames)
	}
	s.spent += run.Took
	for _, warning := range run.Warnings {
		if !slices.Contains(s.warnings, warning) {
			s.warnings = append(s.warnings, warning)
		}
	}
	return run, nil
}
