package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/internal/watch"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
)

// A session is a run that follows the clock and the user's keys.
type session struct {
	*run
	pointer
	steps       spawner.Clock
	paused      bool
	singleSteps int // asked for since the last frame
	lastFrame   time.Duration
	changed     bool // something has happened that a paused window should show
	lastKey     keyEvent
	messageEnd  time.Duration

	playing, wanted setup
	next            *nextStage     // nil unless one is being built
	watcher         *watch.Watcher // nil until there is a file to watch
	broken          string         // why the files as they were last saved cannot be played
}

// A setup is all that a stage is built from. The keys change one, and a new stage takes over.
type setup struct {
	scene     string
	overrides scenefile.Overrides
	options   stage.Options
	drops     int // so that a file dropped again, perhaps saved since, is read again
	saves     int // likewise, for files that are saved while they play
}

// sameWork reports whether two setups differ in their mode at most.
func (a setup) sameWork(b setup) bool {
	a.options.Mode = b.options.Mode
	return a == b
}

// sameModel reports whether two setups show the same main model, as far as their names tell.
func (a setup) sameModel(b setup) bool {
	return a.drops == b.drops && a.saves == b.saves && a.overrides.Model == b.overrides.Model && (a.overrides.Model != "" || a.scene == b.scene)
}

// setModel forgets the nodes and the clip that were chosen, unless they are those of the same file.
func (a *setup) setModel(name string) {
	before, _ := os.Stat(a.overrides.Model) // nil is no file's
	if now, _ := os.Stat(name); !os.SameFile(before, now) {
		a.overrides.Only, a.overrides.Without, a.overrides.Clip = "", "", ""
	}
	a.overrides.Model = name
}

// A nextStage is one that is being built while another plays.
type nextStage struct {
	*load
	setup  setup
	stage  *stage.Stage
	inputs inputs // none if it reads no file
}

func newSession(r *run) *session {
	s := &session{run: r, playing: setup{scene: r.scene, overrides: r.overrides, options: r.options.stage}}
	s.wanted = s.playing
	s.listen()
	s.watch(r.inputs)
	return s
}

func (s *session) loop() error {
	defer s.end()
	err := s.begin()
	for err == nil && !s.stopped() {
		err = s.frame()
	}
	return err
}

func (s *session) end() {
	if s.next != nil {
		s.next.cancel()
	}
	if s.watcher != nil {
		s.watcher.Close()
	}
}

func (s *session) frame() error {
	if err := s.swapStage(); err != nil {
		return err
	}
	s.reloadSaved()
	s.showProgress()
	now := clock.Now()
	elapsed := now - s.lastFrame
	s.lastFrame = now
	if s.screen.state.message != "" && now > s.messageEnd {
		s.showMessage(s.broken, true)
	}

	if s.screen.window.Hidden() || s.paused && !s.changed {
		s.screen.wait()
		s.recorder.Skip()
		s.lastFrame, s.changed = clock.Now(), s.changed || s.screen.window.Hidden()
		return nil
	}
	steps, blend, running := s.singleSteps, float32(1), !s.paused
	if running {
		steps, blend = s.steps.Advance(elapsed), s.steps.Blend()
	}
	s.changed, s.singleSteps = false, 0
	s.stage.Aim(s.screen.view.RayAt(s.x, s.y))
	if steps > 0 {
		s.screen.overlay.Step(s.step(steps))
	} else if !running {
		s.screen.overlay.Skip()
	}
	if err := s.stage.Err(); err != nil {
		s.report(err)
	}
	if err := s.screen.draw(blend, false); err != nil {
		return err
	}
	if s.screen.present(false); steps > 0 || running {
		s.endFrame()
	} else {
		s.recorder.Skip()
	}
	return nil
}

// begin starts the timing of a stage, after a frame that builds its shaders.
func (s *session) begin() error {
	s.screen.view.Remember()
	err := s.screen.prepare(1, false)
	s.startTiming(liveFrames)
	s.changed, s.lastFrame = true, clock.Now()
	return err
}

// step takes n steps and returns the mean time of one.
func (s *session) step(n int) (mean time.Duration) {
	for k := range n {
		if k == n-1 {
			s.screen.view.Remember()
		}
		mean += timed(s.stage.Step) / time.Duration(n)
	}
	return mean
}

func (s *session) showMessage(message string, failure bool) {
	shown := 4 * time.Second
	if failure {
		shown = 12 * time.Second
	}
	s.screen.state.message, s.screen.state.failure, s.messageEnd, s.changed = message, failure, clock.Now()+shown, true
}

// report shows a failure that the session outlives, and prints it unless it is being shown already.
func (s *session) report(err error) {
	if s.screen.state.message != err.Error() {
		s.warn([]string{err.Error()})
	}
	s.showMessage(err.Error(), true)
}

// load builds the wanted stage off the frame loop. One is built at a time, so that an old stage is
// never closed while a new one is taking its models from the cache.
func (s *session) load() {
	want := s.wanted
	if s.next != nil && !want.sameModel(s.next.setup) {
		s.next.cancel() // its levels of detail would never be drawn
	}
	if s.next != nil || want == s.playing {
		return
	}
	name := want.scene + ", " + want.options.Mode.String()
	if !want.sameModel(s.playing) {
		name = cmp.Or(want.overrides.Model, name)
	}
	// A change of mode reads no file, so the modes are compared on the same work whatever is saved meanwhile.
	file, models, err := s.stage.Scene, s.stage.Models, error(nil)
	next, loader := &nextStage{setup: want}, s.loader
	if !want.sameWork(s.playing) {
		models, next.inputs = nil, inputs{read: time.Now()}
		file, err = loadScene(want.scene, want.overrides)
	}
	if err == nil {
		err = s.checkMemory(file, want.options.Mode, !s.screen.view.Instanced()) // here, since it needs the heap to itself
	}
	if err != nil {
		s.wanted = s.playing
		s.loadFailed(want, next.inputs, err)
		return
	}
	next.load = startLoad(s.stop.ctx, name, func(ctx context.Context, progress func(float32)) (err error) {
		if models == nil {
			models, err = s.readInputs(ctx, file, loader, scene.LoadOptions{Progress: progress})
			next.inputs.files = file.Inputs(models, err)
		}
		if err == nil {
			next.stage, err = newRunningStage(file, want.options, models)
		}
		return err
	})
	s.next = next
	s.showProgress()
}

// newRunningStage returns a stage that is under way already, so that the graph compares like with
// like, unless that would be a wait.
func newRunningStage(file *scenefile.Scene, options stage.Options, models scenefile.Models) (*stage.Stage, error) {
	st, err := stage.New(file, options, models)
	if err != nil {
		return nil, err
	}
	deadline := clock.Now() + 400*time.Millisecond
	for k := file.SettleSteps(); k > 0 && file.Game == "" && clock.Now() < deadline; k-- {
		st.Step()
	}
	return st, nil
}

func (s *session) showProgress() {
	var now loading
	if s.next != nil {
		now = s.next.status()
	}
	if shown := &s.screen.state.loading; now != *shown {
		*shown, s.changed = now, true
	}
}

// swapStage lets the next stage take over, once it is built.
func (s *session) swapStage() error {
	next := s.next
	if next == nil || !next.done() {
		return nil
	}
	s.next = nil
	s.showProgress()
	switch {
	case next.err == nil:
		if err := s.replace(next); err != nil {
			return err
		}
	case !errors.Is(next.err, context.Canceled):
		s.loadFailed(next.setup, next.inputs, next.err)
		if s.wanted.sameWork(next.setup) {
			s.wanted = s.playing
		}
	}
	s.loader.Prune()
	s.load()
	return nil
}

func (s *session) replace(next *nextStage) error {
	s.stage.Close()
	reloaded := next.setup.saves != s.playing.saves
	if !next.setup.sameWork(s.playing) {
		s.screen.overlay.ForgetLabels()
		s.inputs, s.broken = next.inputs, ""
		s.watch(s.inputs)
	}
	if s.showMessage(s.broken, true); reloaded {
		s.showMessage("reloaded", false)
	}
	warnings := next.stage.Models.Warnings()
	if next.setup.drops == s.playing.drops && !reloaded { // a model that stays has given its own already
		given := s.stage.Models.Warnings()
		warnings = slices.DeleteFunc(warnings, func(w string) bool { return slices.Contains(given, w) })
	}
	if s.warn(warnings); len(warnings) > 0 {
		s.showMessage(warnings[0], true)
	}
	s.stage, s.playing, s.warmed = next.stage, next.setup, 0
	s.screen.show(s.stage, reloaded)
	return s.begin()
}
