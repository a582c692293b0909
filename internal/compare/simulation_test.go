package compare_test

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/compare"
	"github.com/respawn/respawn/internal/measure"
)

// A simulation stands in for the child processes, with known answers and a clock of its own.
type simulation struct {
	p50, p99          map[string]float64            // ms by mode; 1 and 2 if absent
	drawMs            float64                       // added to each frame of a windowed run
	spawnMs           float64                       // that an unpooled spawn costs more in the sweep
	drawing           func(compare.Variant) float64 // in place of drawMs, for a game with a node pool
	noLevels, oneSize bool                          // the game's model has no levels; it pays no heed to a share
	loadTime          time.Duration
	noise             float64
	seed              uint64
	tamper            func(compare.Job, *compare.Run)

	random *rand.Rand
	jobs   []compare.Job
	clock  time.Duration
}

func (s *simulation) run(_ context.Context, job compare.Job) (compare.Run, error) {
	noisy := func(ms float64) float64 { return ms * math.Exp(s.noise*s.random.NormFloat64()) }
	engine, draw, renderer := cmp.Or(s.p50[job.Mode], 1), s.drawMs, "llvmpipe"
	if s.oneSize {
		job.Share = 1
	}
	if s.drawing != nil {
		draw = s.drawing(job.Variant)
	}
	if job.Budget > 0 {
		job.Frames = min(job.Frames, max(3, int(measure.Ms(job.Budget)/(engine+draw))))
	}
	if rate := job.Rate; rate > 0 {
		if engine, draw = 0.2, 0; job.Mode == "unpooled" {
			engine += s.spawnMs * rate / 60
		}
	}
	if draw == 0 {
		renderer = "headless"
	}
	r := measure.Result{
		Format: 1, Scene: "cubes", Model: "cube", Mode: job.Mode, N: 150, Rate: 50, Frames: job.Frames, Renderer: renderer, StateHash: "abc",
		MsP50: noisy(engine + draw), MsMean: noisy(engine + draw), MsP99: noisy(cmp.Or(s.p99[job.Mode], 2) + draw),
		MsSpawn: noisy(engine), MsDraw: noisy(draw), HeapBytes: 8e6, StartupMs: noisy(5),
		Pools: []measure.PoolResult{{Name: "cubes", Size: 150, Peak: 100, Recommended: 110}},
	}
	r.MsMax, r.FPSLow = r.MsP99, 1000/r.MsP99
	run := compare.Run{Result: r, Phased: true, CanShow: true, Start: compare.Work{State: "start", Live: int(math.Ceil(150 * job.Share))}}
	run.Trace = slices.Repeat([]measure.Frame{{Time: time.Duration(r.MsP50 * 1e6)}}, job.Frames)
	run.Took = s.loadTime + time.Duration(r.MsMean*float64(job.Frames)*1e6)
	if s.drawing != nil {
		if run.Instancing, run.FirstTriangles = !job.NodeByNode, run.Start.Live; job.FullMeshes && !s.noLevels {
			run.FirstTriangles *= 100
		}
		if job.FrameLimit > 0 && draw > measure.Ms(job.FrameLimit) {
			run = compare.Run{Start: run.Start, TooSlow: true, Took: s.loadTime + job.FrameLimit}
		}
	}
	if s.tamper != nil {
		s.tamper(job, &run)
	}
	s.jobs, s.clock = append(s.jobs, job), s.clock+run.Took
	return run, nil
}

func (s *simulation) try(ctx context.Context, opts compare.Options) (*compare.Comparison, error) {
	s.random = rand.New(rand.NewPCG(s.seed, 1))
	opts.Runner, opts.BreakEven = s.run, true
	if opts.Modes == nil {
		opts.Modes = []string{"pooled", "unpooled", "ecs"}
	}
	return compare.Compare(ctx, opts)
}

func (s *simulation) compare(t *testing.T, opts compare.Options) *compare.Comparison {
	t.Helper()
	c, err := s.try(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func note(c *compare.Comparison, topic string) string {
	notes := c.Notes()
	if k := slices.IndexFunc(notes, func(n compare.Note) bool { return n.Topic == topic }); k >= 0 {
		return notes[k].Text
	}
	return ""
}
