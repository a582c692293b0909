package compare_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/respawn/respawn/internal/compare"
)

type byMode = map[string]float64

func TestTheVerdictSaysWherePoolingHelps(t *testing.T) {
	for want, s := range map[string]simulation{
		"Pooling helps both on average and in the spikes: the median frame takes 1 ms instead of 3, and the p99 frame takes 2 ms instead of 9.": {
			p50: byMode{"unpooled": 3}, p99: byMode{"unpooled": 9},
		},
		"Pooling helps only in the spikes: the p99 frame takes 2 ms instead of 9.":                                    {p99: byMode{"unpooled": 9}},
		"Pooling hurts on average, though not measurably in the spikes: the median frame takes 1.50 ms instead of 1.": {p50: byMode{"pooled": 1.5}},
		"Pooling hurts on average but helps in the spikes: the median frame takes 1.50 ms instead of 1, and the p99 frame takes 2 ms instead of 9.": {
			p50: byMode{"pooled": 1.5}, p99: byMode{"unpooled": 9},
		},
		"Pooling helps on average, though not measurably in the spikes: the median frame takes 1 ms instead of 1.01, which is too little to matter at 60 Hz.": {
			p50: byMode{"unpooled": 1.01},
		},
		"Pooling helps on average, though not measurably in the spikes: the median frame takes 0.007 ms, a change of -4.2%, which is too little to matter at 60 Hz.": {
			p50: byMode{"pooled": 0.0069, "unpooled": 0.0072},
		},
		"Pooling makes no measurable difference on average or in the spikes.": {p50: byMode{"ecs": 0.1}},
		"Pooling makes no measurable difference on average or in the spikes: even unpooled, spawning and releasing take only 0.002 ms of a 1 ms frame.": {
			tamper: func(_ compare.Job, r *compare.Run) { r.MsSpawn, r.MsPhysics = 0.002, 0.998 },
		},
		"Pooling helps only in the spikes: a frame of the slowest 1% takes 2 ms instead of 8.": {
			tamper: func(job compare.Job, r *compare.Run) { r.FPSLow = byMode{"pooled": 500, "unpooled": 125}[job.Mode] },
		},
	} {
		if got := s.compare(t, compare.Options{}).Verdict(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestWhereDrawingDrownsTheRestTheVerdictGivesTheEnginesShare(t *testing.T) {
	s := simulation{p50: byMode{"pooled": 0.25, "unpooled": 1}, drawMs: 49, noise: 0.03}
	c := s.compare(t, compare.Options{})
	for _, want := range []string{"no measurable difference", "drawing drowns the rest", "the engine is only 2", "where pooled takes 0.2"} {
		if !strings.Contains(c.Verdict(), want) {
			t.Errorf("no %q in: %s", want, c.Verdict())
		}
	}
	if share := c.EngineShare(); share < 0.019 || share > 0.021 {
		t.Errorf("the engine's share is %v, want 0.02", share)
	}
}

func TestNoiseIsRarelyTakenForADifferenceAndADifferenceRarelyForNoise(t *testing.T) {
	const tries = 200
	var alarms, misses int
	for seed := range uint64(tries) {
		same := simulation{noise: 0.3, seed: seed}
		if !strings.Contains(same.compare(t, compare.Options{Modes: []string{"pooled", "pooled"}}).Verdict(), "no measurable difference") {
			alarms++
		}
		twice := simulation{noise: 0.3, seed: seed, p50: byMode{"pooled": 2}}
		if !strings.Contains(twice.compare(t, compare.Options{Modes: []string{"pooled", "ecs"}}).Verdict(), "Using ecs in place of pooled helps") {
			misses++
		}
	}
	if alarms > tries/40 || misses > tries/40 {
		t.Errorf("%d false alarms and %d misses in %d tries", alarms, misses, tries)
	}
}

func TestTooFewRunsAreNotCalledNoDifference(t *testing.T) {
	for runs := 1; runs <= compare.MinRuns; runs++ {
		s := simulation{p50: byMode{"unpooled": 10}, noise: 0.01}
		c := s.compare(t, compare.Options{Runs: runs})
		want, change := "too few runs", "?"
		if runs == compare.MinRuns {
			want, change = "Pooling helps", "-90%"
		}
		if got := c.Subject.Figures["ms_p50"].Change(); !strings.Contains(c.Verdict(), want) || got != change {
			t.Errorf("%d runs: %s, %s", runs, got, c.Verdict())
		}
	}
}

func TestOneRunWithAnotherStateVoidsTheComparison(t *testing.T) {
	ecsRuns := 0
	s := simulation{tamper: func(job compare.Job, r *compare.Run) {
		if job.Mode == "ecs" {
			if ecsRuns++; ecsRuns == 4 {
				r.StateHash = "odd"
			}
		}
	}}
	c := s.compare(t, compare.Options{Frames: 100})
	if c.SameState || !strings.Contains(c.Verdict(), "cannot be compared") || !strings.Contains(note(c, "Same work"), "run 4 of ecs in odd") {
		t.Errorf("%s\n%s", c.Verdict(), note(c, "Same work"))
	}
}

func TestTheNotesGiveTheCostTheSizesAndWhatShortRunsMiss(t *testing.T) {
	s := simulation{tamper: func(job compare.Job, r *compare.Run) {
		if job.Mode == "pooled" {
			r.HeapBytes, r.StartupMs, r.PeakRSSBytes = 20e6, 35, 30e6
		} else {
			r.HeapBytes, r.PeakRSSBytes, r.BytesPerFrame = 6e6, 50e6, 10e3
		}
	}}
	c := s.compare(t, compare.Options{Frames: 200})
	for topic, want := range map[string]string{
		"Cost":       "Pooling costs 14 MB of live heap and 30 ms of start-up, and saves 20 MB of peak memory.",
		"Pool size":  `Use 110 for "cubes" (now 150, peak 100).`,
		"Same work":  "All 36 runs ended in state abc.",
		"Short runs": "The runs miss the collection that unpooled has about every 10 s at 60 Hz. Longer runs would show more.",
	} {
		if got := note(c, topic); got != want {
			t.Errorf("%s: %s", topic, got)
		}
	}
}

func TestAModesNumbersAreMediansOverItsRuns(t *testing.T) {
	values, next := []int{9, 1, 70, 3, 5, 2, 4}, 0
	s := simulation{tamper: func(job compare.Job, r *compare.Run) {
		if job.Mode == "ecs" {
			v := values[next]
			next, r.MsMax, r.GCCycles, r.PeakRSSBytes = next+1, float64(v), v, uint64(v)
		}
	}}
	ecs := s.compare(t, compare.Options{Frames: 10, Runs: len(values)}).Modes[2]
	worst := ecs.Figures["ms_max"]
	if ecs.MsMax != 4 || ecs.GCCycles != 4 || ecs.PeakRSSBytes != 4 || worst.Values[2] != 70 || worst.Interval[0] > 2 || worst.Interval[1] < 9 {
		t.Errorf("%+v\n%+v", ecs.Result, worst)
	}
}

func TestAGameThatDoesNotRepeatItselfIsJudgedByItsCounts(t *testing.T) {
	for want, c := range map[string]struct {
		counted      bool
		chance, more int // spawns that vary from run to run, and that unpooled adds
	}{
		"Nearly":                {true, 50, 0},
		"The mode changes what": {true, 50, 200},
		"(1,001 spawned":        {true, 1, 1},
		"does not repeat":       {false, 50, 0},
	} {
		s := simulation{p50: byMode{"unpooled": 3}}
		s.tamper = func(job compare.Job, r *compare.Run) {
			if r.Counted, r.Spawned = c.counted, 1000+s.random.IntN(c.chance); job.Mode == "unpooled" {
				r.Spawned += c.more
			}
			r.StateHash = strconv.Itoa(r.Spawned)
		}
		got := s.compare(t, compare.Options{})
		judged := strings.HasPrefix(got.Verdict(), "Pooling helps") && got.Ladder.Rungs[1].Step.Outcome == compare.Faster
		if got.SameState || judged != (want == "Nearly") || !strings.Contains(note(got, "Same work"), want) {
			t.Errorf("%+v: %s\n%s", c, got.Verdict(), note(got, "Same work"))
		}
	}
}

func TestFramesThatWaitForTheDisplayAreCalledOut(t *testing.T) {
	for drawMs, want := range map[float64]bool{15.67: true, 5.95: true, 14: false} {
		s := simulation{drawMs: drawMs}
		if got := note(s.compare(t, compare.Options{}), "Vsync"); (got != "") != want {
			t.Errorf("%v ms: %q", drawMs+1, got)
		}
	}
}
