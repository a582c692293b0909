package app

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"io"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/internal/view"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
)

const (
	// liveFrames is how many frame times a run that follows the clock keeps: an hour at 60 Hz.
	liveFrames = 60 * 60 * 60

	// An animation shows every third step, whose length is a whole number of a GIF's hundredths of a second.
	animationStride = 3
	animationDelay  = 100 * animationStride / spawner.StepsPerSecond

	warmupPoll = 250 * time.Millisecond // between looks at the window's events
)

// A run is one scene being played, with or without a screen.
type run struct {
	*program
	loader   *scenefile.Loader
	workers  *workers.Group // of every stage
	stage    *stage.Stage
	screen   *screen // nil if headless
	recorder *measure.Recorder
	before   pool.Stats // the stage's totals when the timing began
	warmed   int
	inputs   inputs // of the stage; none in a measured run
	gif      view.Animation
}

func (p *program) newRun(s *scenefile.Scene) (*run, error) {
	r := &run{program: p, loader: scenefile.NewLoader(), workers: workers.New(p.threads)}
	p.stage.Workers = r.workers
	if err := r.start(s); err != nil {
		r.close()
		return nil, err
	}
	p.warn(r.stage.Models.Warnings())
	return r, nil
}

// start reads the models first, so that a bad one is reported without a window flashing up. It builds
// the pools last, when the driver has taken its share of the memory.
func (r *run) start(s *scenefile.Scene) error {
	var models scenefile.Models
	r.inputs.read = time.Now().Add(r.started - clock.Now()) // before the scene file was
	if err := r.await(s.Pools[0].Model.Name, func(ctx context.Context, progress func(float32)) (err error) {
		models, err = r.readInputs(ctx, s, r.loader, scene.LoadOptions{NoLevels: r.headless, Progress: progress})
		if err == nil && !r.measuring() {
			r.inputs.files = s.Inputs(models, nil)
		}
		return err
	}); err != nil {
		return err
	}
	if err := r.needScreen(); err != nil {
		return err
	}
	var st *stage.Stage
	if err := r.await(s.Name, func(context.Context, func(float32)) (err error) {
		if err = r.checkMemory(s, r.options.stage.Mode, !r.headless && !r.instancing); err == nil {
			st, err = stage.New(s, r.options.stage, models)
		}
		return err
	}); err != nil {
		return err
	}
	if r.stage = st; r.headless {
		return nil
	}
	r.screen.overlay.Panel = r.overlay || !r.has("overlay") && (s.Studio || !r.measuring())
	r.screen.state.help = r.screen.overlay.Panel && !r.measuring()
	r.screen.show(st, false)
	return nil
}

// needScreen opens the window, unless it is open or the run has none.
func (r *run) needScreen() (err error) {
	if r.screen == nil && !r.headless {
		r.screen, err = openScreen(r.options)
	}
	return err
}

func (p *program) play(s *scenefile.Scene) error {
	r, err := p.newRun(s)
	if err != nil {
		return err
	}
	defer r.close()
	defer p.stop.finish()
	startup := clock.Now() - p.started
	if err := r.warmUp(p.warmupSteps(s)); err != nil {
		return err
	}

	var cpu bytes.Buffer
	if p.cpuProfile != "" {
		if err := pprof.StartCPUProfile(&cpu); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	if p.measuring() {
		err = r.measure()
	} else {
		err = newSession(r).loop()
	}
	if p.stop.looping.Store(false); err != nil {
		return err
	}
	result := r.recorder.Stop()
	pprof.StopCPUProfile()
	if p.stop.hungUp() || p.measuring() && result.Frames == 0 {
		return errInterrupted
	}
	if r.screen != nil {
		if err := r.screen.window.Err(); err != nil {
			return err
		}
	}
	result.StartupMs = measure.Ms(startup)
	r.describe(&result)
	return errors.Join(r.save(&cpu), r.print(result)) // the files first: a closed pipe on stdout ends the program
}

func (o *options) warmupSteps(s *scenefile.Scene) int {
	if o.measuring() && !o.has("warmup") {
		return s.SettleSteps()
	}
	return o.warmup
}

func (r *run) warmUp(steps int) error {
	for polled := clock.Now(); r.warmed < steps; r.warmed++ {
		r.stage.Step()
		if err := r.stage.Err(); err != nil {
			return err
		}
		if r.screen != nil && clock.Now()-polled > warmupPoll {
			if glfw.PollEvents(); r.stopped() {
				return errInterrupted
			}
			polled = clock.Now()
		}
	}
	return nil
}

// stopped reports a signal, Esc or a closed window.
func (r *run) stopped() bool {
	return r.stop.requested() || r.screen != nil && r.screen.window.ShouldClose()
}

func (r *run) close() {
	if r.stage != nil {
		r.stage.Close() // first, while there is a GL context in which to free its buffers
	}
	if r.screen != nil {
		r.screen.close()
	}
	r.workers.Close()
}

// startTiming may be called again, for a new stage: a summary is of one mode and one scene.
func (r *run) startTiming(frames int) {
	r.before = measure.Total(r.stage.Pools)
	r.recorder = measure.Start(r.stage.Watch, frames)
	if r.screen != nil {
		r.screen.overlay.Skip()
	}
}

// measure runs a set number of frames of one step each, as fast as they go.
func (r *run) measure() error {
	if r.screen != nil {
		if err := r.screen.prepare(4, r.animation != ""); err != nil { // drivers go on compiling in the first few
			return err
		}
	}
	r.startTiming(r.frames)
	for frame := 0; frame < r.frames && r.awaitWindow(); frame++ {
		step := timed(r.stage.Step)
		if err := r.stage.Err(); err != nil {
			return err
		}
		if r.screen != nil {
			if err := r.drawMeasured(frame, step); err != nil {
				return err
			}
		}
		r.endFrame()
	}
	return nil
}

// awaitWindow waits while the window is minimised, and reports whether the run goes on.
func (r *run) awaitWindow() bool {
	for r.screen != nil && r.screen.window.Hidden() && !r.stopped() {
		r.recorder.Exclude(r.screen.wait)
	}
	return !r.stopped()
}

func (r *run) drawMeasured(frame int, step time.Duration) error {
	r.screen.overlay.Step(step)
	if err := r.screen.draw(1, r.animation != ""); err != nil {
		return err
	}
	if r.animation != "" && frame%animationStride == 0 {
		gl.Finish() // the drawing counts
		r.recorder.Exclude(func() { r.gif.Add(r.screen.view.Capture(), animationDelay) })
		r.screen.overlay.Skip()
	}
	r.screen.present(true)
	return nil
}

func timed(work func()) time.Duration {
	start := clock.Now()
	work()
	return clock.Now() - start
}

func (r *run) endFrame() {
	r.recorder.EndFrame()
	r.stop.looping.Store(true) // now that there is a result
}

func (r *run) save(cpuProfile *bytes.Buffer) error {
	return r.writeAll(
		output{r.screenshot, r.writeScreenshot},
		output{r.animation, r.gif.Encode},
		output{r.dump, r.stage.Dump},
		output{r.csv, r.recorder.WriteCSV},
		output{r.cpuProfile, func(w io.Writer) error { _, err := cpuProfile.WriteTo(w); return err }},
		output{r.memProfile, func(w io.Writer) error { runtime.GC(); return pprof.Lookup("allocs").WriteTo(w, 0) }},
	)
}

// writeScreenshot draws the frame again, off the screen and without a message or a bar of progress.
func (r *run) writeScreenshot(w io.Writer) error {
	state := &r.screen.state
	defer func(shown screenState) { *state = shown }(*state)
	state.message, state.loading = "", loading{}
	r.screen.overlay.Skip()
	defer r.screen.overlay.Skip()
	if err := r.screen.draw(1, true); err != nil {
		return err
	}
	picture := r.screen.view.Capture()
	if err := r.screen.window.Err(); err != nil {
		return err
	}
	return png.Encode(w, picture)
}
