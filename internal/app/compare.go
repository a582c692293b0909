package app

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool/compare"
	"github.com/respawn/respawn/scene"
)

var errWindowClosed = errors.New("a run was stopped, so there is no comparison; let its windows close by themselves, or use -headless")

// compareModes is also what each run of the comparison gets to.
func (p *program) compareModes(s *scenefile.Scene) error {
	if len(p.outputFlags()) > 0 {
		if _, err := p.readInputs(p.stop.ctx, s, scenefile.NewLoader(), scene.LoadOptions{NoLevels: true}); err != nil {
			return err
		}
		debug.FreeOSMemory() // for the runs
	}
	bar := progress{out: p.stderr}
	opts := compare.Options{Runs: p.runs, Frames: p.frames, Args: p.runArguments(), BreakEven: true, NoPicture: p.report == "", Progress: bar.show}
	for _, mode := range p.modes {
		opts.Modes = append(opts.Modes, compare.Mode(mode))
	}
	p.stop.looping.Store(true)
	result, err := compare.Run(p.stop.ctx, func(setup compare.Setup) (compare.Game, error) { return p.newGame(s, setup) }, opts)
	p.stop.looping.Store(false)
	if bar.clear(); err != nil {
		return err
	}
	p.warn(result.Warnings)

	// The files come first, since a closed pipe on stdout ends the program.
	err = p.writeAll(output{p.report, result.WriteHTML}, output{p.bench, result.WriteBench}, output{p.csv, result.WriteCSV})
	if p.json {
		return errors.Join(err, result.WriteJSON(p.summaryOutput()))
	}
	return errors.Join(err, result.WriteText(p.summaryOutput()))
}

// runArguments leave out the files, which a run has no reason to look at.
func (p *program) runArguments() []string {
	flags := maps.Clone(p.given)
	for _, own := range []string{"compare", "report", "bench", "csv"} {
		delete(flags, own)
	}
	return append(arguments(flags), "-compare")
}

// sweepFlags put the scene's main model, which a scene file may have named, on the fountain.
func (p *program) sweepFlags(model scenefile.Model) []string {
	flags := map[string][]string{
		"model": {model.Name}, "z-up": {fmt.Sprint(model.ZUp)}, "keep-origin": {fmt.Sprint(model.KeepOrigin)},
		"only": model.Only.List(), "without": model.Without.List(), "threads": p.given["threads"],
	}
	if model.Size != 0 {
		flags["model-size"] = []string{fmt.Sprint(model.Size)}
	}
	return arguments(flags)
}

func arguments(flags map[string][]string) (args []string) {
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		for _, value := range flags[name] {
			args = append(args, "-"+name+"="+value)
		}
	}
	return args
}

// newGame builds one run of a comparison. Its process ends with it, so nothing is closed.
func (p *program) newGame(s *scenefile.Scene, setup compare.Setup) (game compare.Game, err error) {
	p.stop.looping.Store(false) // a signal ends a run at once
	if s, err = p.setUp(s, setup); err != nil {
		return game, err
	}
	r, err := p.newRun(s)
	if err != nil {
		return game, err
	}
	st := r.stage
	var stepped time.Duration
	game = compare.Game{
		Step:   func() error { st.Step(); return st.Err() },
		Warmup: cmp.Or(p.warmupSteps(s), -1), State: st.Hash, Stopwatch: st.Watch, Describe: r.describeGame, Picture: r.picture,
	}
	if r.screen != nil {
		game.Step = func() error { stepped = timed(st.Step); return st.Err() }
		game.Draw = func() error { return cmp.Or(r.drawMeasured(0, stepped), r.screen.window.Err()) }
		game.Poll = r.poller()
	}
	for name, objects := range st.Pools.All() {
		err = errors.Join(err, setup.Pools.Add(name, objects))
	}
	return game, err
}

// setUp changes the options as a run asks, and returns its scene.
func (p *program) setUp(s *scenefile.Scene, setup compare.Setup) (_ *scenefile.Scene, err error) {
	var less scenefile.Overrides
	if setup.FullMeshes {
		less.Detail = new(0.0)
	}
	if setup.Share < 1 {
		less.N = int(math.Ceil(setup.Share * float64(s.Pools[0].Options.Size)))
	}
	switch {
	case setup.Rate > 0:
		flags := append(p.sweepFlags(s.Pools[0].Model), "-headless", "-scene=fountain", fmt.Sprint("-rate=", setup.Rate))
		if p.options, err = parseFlags(flags); err == nil {
			s, err = loadScene(p.scene, p.overrides)
		}
	case setup.Picture:
		p.headless, p.overlay, p.given["overlay"] = false, false, []string{"false"}
	case less != scenefile.Overrides{}:
		s, err = s.With(less)
	}
	if err != nil {
		return nil, err
	}
	p.frames, p.instancing = setup.Frames, p.instancing && !setup.NodeByNode
	return s, p.setMode(string(setup.Mode))
}

func (r *run) picture() (image.Image, error) {
	var encoded bytes.Buffer
	if err := r.writeScreenshot(&encoded); err != nil {
		return nil, err
	}
	return png.Decode(&encoded)
}

// poller also looks at the window's events in the warm-up, where no frame does.
func (r *run) poller() func() (minimised bool, err error) {
	polled := clock.Now()
	return func() (bool, error) {
		hidden := r.screen.window.Hidden()
		if hidden {
			r.screen.wait()
		} else if now := clock.Now(); now-polled > warmupPoll {
			glfw.PollEvents()
			polled = now
		}
		if r.stopped() {
			return false, errWindowClosed
		}
		return hidden, nil
	}
}

// progress shows a bar for each task of a comparison, if out is a terminal. The bar is drawn only
// between runs, so that it takes no time from one.
type progress struct {
	out  io.Writer
	task string
	bar  *progressbar.ProgressBar
}

func (p *progress) show(task string, done, total int) {
	if f, isFile := p.out.(*os.File); !isFile || !term.IsTerminal(int(f.Fd())) {
		return
	}
	if task != p.task {
		p.clear()
		p.task = task
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(task),
			progressbar.OptionSetWidth(30), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	}
	p.bar.ChangeMax(total)
	_ = p.bar.Set(done) // a bar that cannot be drawn is no reason to stop
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
