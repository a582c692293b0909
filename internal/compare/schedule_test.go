package compare_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/compare"
)

func TestTheDefaultsFitAMinuteWithEnoughRuns(t *testing.T) {
	for name, s := range map[string]simulation{
		"headless":          {loadTime: 100 * time.Millisecond},
		"heavy, headless":   {p50: byMode{"pooled": 30, "unpooled": 90, "ecs": 10}, loadTime: 500 * time.Millisecond},
		"software renderer": {drawMs: 80, loadTime: 600 * time.Millisecond},
		"slow model":        {drawMs: 30, loadTime: 1800 * time.Millisecond},
	} {
		s.spawnMs, s.noise = 0.0008, 0.1
		c := s.compare(t, compare.Options{Screenshot: true})
		if s.clock > time.Minute || c.Runs < compare.MinRuns || c.Subject.Frames < 10 || !c.Sweep.Reached {
			t.Errorf("%s: %v for %d runs of %d frames; %s", name, s.clock, c.Runs, c.Subject.Frames, c.Sweep)
		}
	}
}

func TestAHugeSceneStillGetsEnoughRuns(t *testing.T) {
	s := simulation{drawMs: 2000}
	if c := s.compare(t, compare.Options{}); c.Runs != compare.MinRuns || c.Subject.Frames != 10 {
		t.Errorf("%d runs of %d frames", c.Runs, c.Subject.Frames)
	}
}

func TestEachRoundStartsWithTheNextMode(t *testing.T) {
	var s simulation
	s.compare(t, compare.Options{Runs: 3, Frames: 7})
	var order string
	for _, job := range s.jobs {
		if job.Frames == 7 {
			order += job.Mode[:1]
		}
	}
	if order != "pue"+"uep"+"epu" {
		t.Error(order)
	}
}

func TestTheBreakEvenIsWhereAFrameSavesOneMillisecond(t *testing.T) {
	for spawnMs, want := range map[float64]float64{0.03: 2000, 0.001: 60_000, 0.0007: 86_000, 0.00015: 400_000} {
		s := simulation{spawnMs: spawnMs}
		c := s.compare(t, compare.Options{})
		if !c.Sweep.Reached || c.Sweep.Rough || c.Sweep.BreakEven != want || !strings.Contains(note(c, "Break-even"), "from about "+compare.Number(want)) {
			t.Errorf("want %v: %s", want, c.Sweep)
		}
	}
}

func TestABreakEvenThatIsNotReachedIsReportedAsSuch(t *testing.T) {
	stray := true
	s := simulation{spawnMs: 0.00006, tamper: func(job compare.Job, r *compare.Run) {
		if stray && job.Mode == "unpooled" && job.Rate == 32_000 {
			stray, r.MsMean = false, 9
		}
	}}
	c := s.compare(t, compare.Options{Runs: 1})
	if c.Sweep.Reached || !strings.HasPrefix(c.Sweep.String(), "Not reached: at 512,000 spawns a second pooling saves 0.512 ms") {
		t.Error(c.Sweep)
	}
}

func TestABreakEvenFromFewOrNoisyRunsIsCalledRough(t *testing.T) {
	for runs, noise := range map[int]float64{2: 0, 6: 1} {
		s := simulation{spawnMs: 0.001, noise: noise}
		if sweep := s.compare(t, compare.Options{Runs: runs}).Sweep; !strings.Contains(sweep.String(), "This is rough") {
			t.Errorf("%d runs: %s", runs, sweep)
		}
	}
}

func TestARunThatEndsEarlyIsNotCounted(t *testing.T) {
	s := simulation{tamper: func(job compare.Job, r *compare.Run) {
		if job.Mode == "ecs" {
			r.Frames = 12
		}
	}}
	if _, err := s.try(t.Context(), compare.Options{Frames: 50}); err == nil || !strings.Contains(err.Error(), "after 12 of 50 frames") {
		t.Error(err)
	}
}

func TestAnInterruptStopsTheComparisonInAnyRun(t *testing.T) {
	opts := compare.Options{Runs: 1, Screenshot: true}
	var whole simulation
	whole.compare(t, opts)
	for at := range whole.jobs {
		ctx, cancel := context.WithCancel(t.Context())
		var s simulation
		s.tamper = func(compare.Job, *compare.Run) {
			if len(s.jobs) == at {
				cancel()
			}
		}
		if _, err := s.try(ctx, opts); !errors.Is(err, compare.ErrInterrupted) || len(s.jobs) != at+1 {
			t.Errorf("in run %d: %v after %d runs", at+1, err, len(s.jobs))
		}
		cancel()
	}
}

func TestAWarningOfEveryRunIsGivenOnce(t *testing.T) {
	s := simulation{tamper: func(_ compare.Job, r *compare.Run) { r.Warnings = []string{"no texture"} }}
	if got := s.compare(t, compare.Options{}).Warnings; !slices.Equal(got, []string{"no texture"}) {
		t.Error(got)
	}
}
