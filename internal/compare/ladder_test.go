package compare_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/compare"
)

// costs returns drawing that takes so long with all the objects, and so many times longer node by
// node and with full meshes. A millisecond of it is there however few they are.
func costs(ms, nodeByNode, fullMeshes float64) func(compare.Variant) float64 {
	return func(v compare.Variant) float64 {
		cost := ms * v.Share
		if v.NodeByNode {
			cost *= nodeByNode
		}
		if v.FullMeshes {
			cost *= fullMeshes
		}
		return 1 + cost
	}
}

func outline(l *compare.Ladder) string {
	var rungs []string
	for _, r := range l.Rungs {
		rung := fmt.Sprint(r.Name, " ", r.Live)
		if r.Step != nil {
			rung += " " + r.Step.String()
		}
		rungs = append(rungs, strings.ReplaceAll(rung, string(compare.NoDifference), "~"))
	}
	return strings.Join(rungs, ", ")
}

func TestTheLadderCreditsEachGainToItsOwnStepWithinAMinute(t *testing.T) {
	for name, c := range map[string]struct {
		simulation
		modes, rungs, said string
	}{
		"all rungs": {
			simulation{drawing: costs(8, 5, 4), p50: byMode{"ecs": 3}}, "",
			"plain 150, pooled 150 ~, instanced 150 4.8× as fast, levels 150 3.4× as fast, entities 150 20% more time",
			"Against plain g3n, the median frame takes 12 ms instead of 162 (14× as fast).",
		},
		"no levels": {
			simulation{drawing: costs(8, 5, 1), noLevels: true}, "pooled unpooled",
			"plain 150, pooled 150 ~, instanced 150 4.2× as fast", "Levels of detail change no triangle",
		},
		"no gain": {
			simulation{drawing: costs(80, 1, 1), noLevels: true, noise: 0.05}, "",
			"plain 150, pooled 150 ~, instanced 150 ~, entities 150 ~", "the median frame is not measurably faster. This renderer is software",
		},
		"headless": {
			simulation{p50: byMode{"unpooled": 4, "ecs": 0.5}}, "",
			"plain 150, pooled 150 4.0× as fast, entities 150 2.0× as fast", "Against unpooled and without drawing",
		},
		"slow frames": {
			simulation{drawing: costs(30, 1, 30)}, "",
			"plain 30, pooled 30 ~, instanced 30 ~, levels 30 23× as fast, levels 150, entities 150 ~",
			"with 30 of the 150 objects, the median frame takes 7.99 ms instead of 182 (23× as fast). With all of them it takes 32 ms, where a trial of plain g3n took 902 ms.",
		},
		"a minute a frame": {
			simulation{drawing: costs(60, 10, 100), noLevels: false}, "",
			"plain 1, pooled 1 ~, instanced 1 9.3× as fast, levels 1 11× as fast, levels 150, entities 150 ~", "a trial of plain g3n took over 2,000 ms",
		},
		"a minute a frame, whatever is asked": {
			simulation{drawing: costs(60, 10, 100), oneSize: true}, "",
			"plain 150, pooled 150 ~, entities 150 ~", "instancing and levels of detail are in every rung",
		},
		"a second a frame, whatever is asked": {
			simulation{drawing: costs(10, 1, 120), oneSize: true}, "",
			"plain 150, pooled 150 too few runs to tell, instanced 150 too few runs to tell, levels 150 too few runs to tell, entities 150 too few runs to tell",
			"Each rung is 1 run of 3 frames",
		},
	} {
		c.loadTime = 300 * time.Millisecond
		var opts compare.Options
		if c.modes != "" {
			opts.Modes = strings.Fields(c.modes)
		}
		l := c.compare(t, opts).Ladder
		if got := outline(l); got != c.rungs || !strings.Contains(l.Gain+l.Measured, c.said) || c.clock > time.Minute {
			t.Errorf("%s, in %v:\ngot  %s\nwant %s\n%s\n%s", name, c.clock, got, c.rungs, l.Gain, l.Measured)
		}
	}
}

func TestRungsAreSetAgainstEachOtherOnTheSameFrames(t *testing.T) {
	s := simulation{drawing: costs(100, 1, 1), tamper: func(_ compare.Job, r *compare.Run) {
		for k := range r.Trace { // a game that gets heavier
			r.Trace[k].Time += time.Duration(k) * time.Millisecond
		}
		r.MsP50 += float64((r.Frames - 1) / 2)
	}}
	l := s.compare(t, compare.Options{Frames: 200}).Ladder
	if got := outline(l); strings.Count(got, "~") != 4 || l.Rungs[4].Frames != 6 {
		t.Errorf("%s\n%s", got, l.Measured)
	}
}

func TestARungThatStartsFromAnotherStateHasNoGain(t *testing.T) {
	s := simulation{drawing: costs(8, 9, 1), noLevels: true, tamper: func(job compare.Job, r *compare.Run) {
		if job.NodeByNode {
			r.Start.State = "other"
		}
	}}
	l := s.compare(t, compare.Options{}).Ladder
	if l.Rungs[2].Step.Outcome != compare.OtherWork || l.Total.Speedup != 0 || !strings.Contains(l.Gain, "not known") {
		t.Errorf("%s\n%s", outline(l), l.Gain)
	}
}
