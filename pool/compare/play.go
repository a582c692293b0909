package compare

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"image/png"
	"runtime"
	"strings"
	"time"

	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/internal/compare"
	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/pool"
)

const (
	defaultWarmup = 600
	untimedFrames = 4 // drivers go on compiling in the first few
	fewestFrames  = 3 // that a budget leaves, so that one slow frame is not the median
)

// A modelPool is a node pool or an entity pool, which this package cannot name without cgo.
type modelPool interface {
	SetInstancing(on bool)
	SetDetail(pixels float32)
	Drawn() int
	DrawnTriangles() int
}

// A player does one job, in a process of its own.
type player struct {
	Game
	job    compare.Job
	finish func(compare.Run, error) // ends the process
	pools  *pool.Registry
	run    compare.Run
}

func play(build func(Setup) (Game, error), job compare.Job, finish func(compare.Run, error)) (_ compare.Run, err error) {
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("the game panicked in mode %s, at %s: %v", job.Mode, panicSite(), bug)
		}
	}()
	p := &player{job: job, finish: finish, pools: new(pool.Registry)}
	if job.Mode == compare.Unpooled {
		p.pools.Unpool()
	}
	start := clock.Now()
	p.Game, err = build(Setup{
		Pools: p.pools, Mode: Mode(job.Mode), Frames: job.Frames, NodeByNode: job.NodeByNode, FullMeshes: job.FullMeshes,
		Share: job.Share, Rate: job.Rate, Picture: job.Screenshot,
	})
	startup := clock.Now() - start
	switch {
	case err != nil:
		return p.run, err
	case p.Step == nil:
		return p.run, errors.New("compare: the game has no Step")
	case job.Rate > 0:
		p.Draw = nil
	}
	if p.Warmup = max(cmp.Or(p.Warmup, defaultWarmup), 0); p.Stopwatch == nil {
		p.Stopwatch = new(Stopwatch)
	} else {
		p.run.Phased = true
	}
	for _, part := range []func() error{p.warmUp, p.prepare, p.measure, p.describe, p.takePicture} {
		if err := part(); err != nil {
			return p.run, err
		}
	}
	p.run.StartupMs = measure.Ms(startup)
	return p.run, nil
}

// panicSite returns the place of the panic that is being recovered, outside Go's runtime.
func panicSite() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		if f, more := frames.Next(); !more || !strings.HasPrefix(f.Function, "runtime.") && !strings.HasPrefix(f.Function, "internal/runtime/") {
			return fmt.Sprintf("%s:%d", f.File, f.Line)
		}
	}
}

// poll waits while the window is minimised, and reports whether it was.
func (p *player) poll() (waited bool, err error) {
	for p.Poll != nil {
		minimised, err := p.Poll()
		if err != nil || !minimised {
			return waited, err
		}
		waited = true
	}
	return false, nil
}

func (p *player) warmUp() error {
	for range p.Warmup {
		if _, err := p.poll(); err != nil {
			return err
		}
		if err := p.Step(); err != nil {
			return err
		}
	}
	total := measure.Total(p.pools)
	p.run.Start, p.run.Counted = compare.Work{State: p.state(), Spawned: total.Spawned, Live: total.Active}, p.State == nil
	return nil
}

func (p *player) state() string {
	if p.State != nil {
		return p.State()
	}
	digest := fnv.New64a()
	for name, pool := range p.pools.All() {
		s := pool.Stats()
		fmt.Fprintln(digest, name, s.Active, s.Spawned, s.Recycled, s.Refused)
	}
	return fmt.Sprintf("%016x", digest.Sum64())
}

func (p *player) modelPools() (all []modelPool) {
	for _, managed := range p.pools.All() {
		if m, is := managed.(modelPool); is {
			all = append(all, m)
		}
	}
	return all
}

// prepare goes down to the job's rung, and draws the frames that build shaders and upload models.
func (p *player) prepare() error {
	if p.Draw == nil {
		return nil
	}
	for _, m := range p.modelPools() {
		if p.job.NodeByNode {
			m.SetInstancing(false)
		}
		if p.job.FullMeshes {
			m.SetDetail(0)
		}
	}
	for frame := range untimedFrames {
		start := clock.Now()
		if err := p.draw(); err != nil {
			return err
		}
		if took := clock.Now() - start; frame == 0 {
			p.run.FirstDraw = took
		} else if p.job.Budget > 0 && took > p.job.Budget/8 {
			break // beside frames so long, what the driver has left to do is little
		}
	}
	p.run.FirstTriangles, _ = p.drawn()
	return nil
}

func (p *player) drawn() (triangles int, instanced bool) {
	for _, m := range p.modelPools() {
		triangles, instanced = triangles+m.DrawnTriangles(), instanced || m.Drawn() > 0
	}
	return triangles, instanced
}

func (p *player) draw() error {
	if limit := p.job.FrameLimit; limit > 0 {
		return p.drawWithin(limit)
	}
	return p.Draw()
}

// drawWithin ends the process if the frame is late, since nothing else stops a call into GL.
func (p *player) drawWithin(limit time.Duration) error {
	late := compare.Run{Start: p.run.Start, TooSlow: true}
	defer time.AfterFunc(limit, func() { p.finish(late, nil) }).Stop()
	return p.Draw()
}

func (p *player) measure() error {
	before := measure.Total(p.pools)
	recorder := measure.Start(p.Stopwatch, p.job.Frames)
	var spent time.Duration
	for frame := 0; frame < p.job.Frames && (p.job.Budget == 0 || spent < p.job.Budget || frame < fewestFrames); frame++ {
		waited, err := p.poll()
		if waited {
			recorder.Skip()
		}
		if err == nil {
			p.Stopwatch.Enter(Tasks)
			err = p.Step()
			p.Stopwatch.Enter(measure.Drawing)
		}
		if err == nil && p.Draw != nil {
			err = p.draw()
		}
		if err != nil {
			return err
		}
		f, _ := recorder.EndFrame()
		spent += f.Time
	}
	p.run.Result, p.run.Trace = recorder.Stop(), recorder.Frames()
	p.run.Count(p.pools, before)
	return nil
}

func (p *player) describe() error {
	r := &p.run
	if len(r.Pools) == 0 {
		return errors.New("compare: the game added no pool to Setup.Pools, so its modes would not differ")
	}
	d := Description{Scene: programName(), N: r.Pools[0].Size, Renderer: measure.Headless}
	if p.Draw != nil {
		d.Renderer = "drawn by the game"
		d.Triangles, d.Instancing = p.drawn()
	}
	if p.Describe != nil {
		p.Describe(&d)
	}
	r.Describe(measure.Description(d))
	r.Mode, r.Warmup, r.StateHash = p.job.Mode, p.Warmup, p.state()
	r.Warnings, r.CanShow = d.Warnings, p.Picture != nil
	if p.job.Mode == compare.Unpooled {
		p.describeUnpooling()
	}
	return nil
}

func (p *player) describeUnpooling() {
	p.run.StillPooled = p.pools.Unpool()
	var madePooled int
	for _, managed := range p.pools.All() {
		if opts, known := measure.OptionsOf(managed); !known || !opts.Unpooled {
			madePooled++
		}
	}
	p.run.Switched = madePooled > len(p.run.StillPooled)
}

func (p *player) takePicture() error {
	if !p.job.Screenshot || p.Picture == nil {
		return nil
	}
	picture, err := p.Picture()
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, picture)
	p.run.PNG = encoded.Bytes()
	return err
}
