package app

import (
	"bytes"
	"errors"
	"image/png"
	"io"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/internal/overlay"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/internal/view"
	"github.com/respawn/respawn/pool"
)

// watchedFrames is how many frame times a run that follows the clock keeps: an hour at 60 Hz.
const watchedFrames = 60 * 60 * 60

// A run is one scene being played, with or without a screen.
type run struct {
	*program
	models   *stage.Models
	stage    *stage.Stage
	screen   *screen // nil if headless
	recorder *measure.Recorder
	before   pool.Stats // the stage's totals when the timing began
	warmed   int
	film     view.Animation
}

// newRun builds the stage before the window, so that a bad model is reported without one flashing up.
func (p *program) newRun(s *scenefile.Scene) (_ *run, err error) {
	r := &run{program: p, models: stage.NewModels()}
	if r.stage, err = stage.New(s, p.stage, r.models); err != nil {
		return nil, err
	}
	p.warn(r.stage.Warnings)
	if p.headless {
		return r, nil
	}
	if r.screen, err = openScreen(p.options); err == nil {
		r.screen.overlay.Panel = p.overlay || !p.has("overlay") && (s.Studio || !p.measuring())
		r.screen.overlay.Help = r.screen.overlay.Panel && !p.measuring()
		err = r.screen.show(r.stage)
	}
	if err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (p *program) play(s *scenefile.Scene) error {
	r, err := p.newRun(s)
	if err != nil {
		return err
	}
	defer r.close()
	startup := time.Since(p.started)

	warmup := p.warmup
	if p.measuring() && !p.has("warmup") {
		warmup = s.SettleSteps()
	}
	for ; r.warmed < warmup && p.ctx.Err() == nil; r.warmed++ {
		r.stage.Step()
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
		err = newSession(r).watch()
	}
	if err != nil {
		return err
	}
	result := r.recorder.Stop()
	pprof.StopCPUProfile()
	result.StartupMs = measure.Ms(startup)
	r.describe(&result)
	return errors.Join(r.save(&cpu), r.print(result)) // the files first: a closed pipe on stdout ends the program
}

func (r *run) close() {
	r.stage.Close() // first, while there is a GL context in which to free its buffers
	if r.screen != nil {
		r.screen.close()
	}
}

// startTiming may be called again, for a new stage: a summary is of one mode and one scene.
func (r *run) startTiming(frames int) {
	r.before = r.stage.Totals()
	r.recorder = measure.Start(r.stage.Watch, frames)
}

// measure runs a set number of frames of one step each, as fast as they go.
func (r *run) measure() error {
	if r.screen != nil {
		if err := r.screen.prepare(4); err != nil { // drivers go on compiling in the first few
			return err
		}
	}
	r.startTiming(r.frames)
	for frame := 0; frame < r.frames && r.ctx.Err() == nil; frame++ {
		if r.screen == nil {
			r.stage.Step()
			r.recorder.EndFrame()
			continue
		}
		step := timed(r.stage.Step)
		if err := r.screen.draw(1); err != nil {
			return err
		}
		if r.animation != "" && frame%3 == 0 {
			r.film.Add(r.screen.window.Capture(), 5) // three steps are five hundredths of a second
			r.recorder.Skip()
		}
		r.screen.finish()
		r.endFrame(step)
		if r.screen.window.ShouldClose() {
			break
		}
	}
	return nil
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func (r *run) endFrame(step time.Duration) {
	frame, allocs := r.recorder.EndFrame()
	r.screen.overlay.Record(overlay.Sample{Mode: r.stage.Options.Mode, Frame: frame.Time, Step: step, Allocs: allocs, Collections: frame.Collections})
}

func (r *run) save(cpuProfile *bytes.Buffer) error {
	err := writeAll(
		output{r.screenshot, r.writeScreenshot},
		output{r.animation, r.film.Encode},
		output{r.dump, r.stage.Dump},
		output{r.csv, r.recorder.WriteCSV},
		output{r.cpuProfile, func(w io.Writer) error { _, err := cpuProfile.WriteTo(w); return err }},
		output{r.memProfile, func(w io.Writer) error { runtime.GC(); return pprof.Lookup("allocs").WriteTo(w, 0) }},
	)
	if r.screen != nil {
		err = errors.Join(err, r.screen.window.Err())
	}
	return err
}

// writeScreenshot draws the frame again, since the swap has left the buffer undefined.
func (r *run) writeScreenshot(w io.Writer) error {
	if r.screen.window.Hidden() {
		return errors.New("the window is minimised")
	}
	if err := r.screen.draw(1); err != nil {
		return err
	}
	return png.Encode(w, r.screen.window.Capture())
}
