package app

import (
	"cmp"
	"time"

	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/internal/stage"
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
	loading         bool
	loaded          chan loaded
}

// A setup is all that a stage is built from. The keys change one, and a new stage takes over.
type setup struct {
	scene     string
	overrides scenefile.Overrides
	options   stage.Options
	drops     int // so that a file dropped again, perhaps saved since, is read again
}

type loaded struct {
	setup setup
	stage *stage.Stage
	err   error
}

func newSession(r *run) *session {
	s := &session{run: r, loaded: make(chan loaded, 1), playing: setup{scene: r.scene, overrides: r.overrides, options: r.options.stage}}
	s.wanted = s.playing
	s.listen()
	return s
}

func (s *session) loop() error {
	err := s.begin()
	for err == nil && !s.stopped() {
		err = s.frame()
	}
	return err
}

func (s *session) frame() error {
	if err := s.swapStage(); err != nil {
		return err
	}
	now := clock.Now()
	elapsed := now - s.lastFrame
	s.lastFrame = now
	if s.screen.state.Message != "" && !s.loading && now > s.messageEnd {
		s.showMessage("", false)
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
	step := s.step(steps)
	if err := s.stage.Err(); err != nil {
		s.report(err)
	}
	if err := s.screen.draw(blend, false); err != nil {
		return err
	}
	if s.screen.present(false); steps > 0 || running {
		s.endFrame(step)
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
	s.screen.state.Message, s.screen.state.Failure, s.messageEnd, s.changed = message, failure, clock.Now()+shown, true
}

// report shows a failure that the session outlives, and prints it unless it is being shown already.
func (s *session) report(err error) {
	if s.screen.state.Message != err.Error() {
		s.warn([]string{err.Error()})
	}
	s.showMessage(err.Error(), true)
}

// load builds the wanted stage off the frame loop. One is built at a time, so that an old stage is
// never closed while a new one is taking its models from the cache.
func (s *session) load() {
	if s.loading || s.wanted == s.playing {
		return
	}
	s.loading = true
	want := s.wanted
	name := want.scene + ", " + want.options.Mode.String()
	if want.overrides.Model != s.playing.overrides.Model {
		name = cmp.Or(want.overrides.Model, name)
	}
	s.showMessage("loading "+name+" ...", false)
	scene, err := loadScene(want.scene, want.overrides)
	if err == nil {
		err = s.checkMemory(scene, want.options.Mode, !s.screen.view.Instanced()) // here, since it needs the heap to itself
	}
	if err != nil {
		s.loaded <- loaded{want, nil, err}
		return
	}
	go func() {
		st, err := s.build(scene, want.options)
		s.loaded <- loaded{want, st, err}
	}()
}

func (s *session) build(file *scenefile.Scene, options stage.Options) (*stage.Stage, error) {
	models, err := s.readInputs(s.stop.ctx, file, s.loader, scene.LoadOptions{})
	if err != nil {
		return nil, err
	}
	st, err := stage.New(file, options, models)
	if err != nil {
		return nil, err
	}
	// Under way already, so that the graph compares like with like, unless that would be a wait.
	deadline := clock.Now() + 400*time.Millisecond
	for k := file.SettleSteps(); k > 0 && file.Game == "" && clock.Now() < deadline; k-- {
		st.Step()
	}
	return st, nil
}

func (s *session) swapStage() error {
	if len(s.loaded) == 0 {
		return nil
	}
	next := <-s.loaded
	s.loading = false
	if next.err != nil {
		s.loader.Prune()
		s.report(next.err)
		if s.wanted == next.setup {
			s.wanted = s.playing
		}
	} else if err := s.replace(next); err != nil {
		return err
	}
	s.load()
	return nil
}

func (s *session) replace(next loaded) error {
	s.stage.Close()
	s.showMessage("", false)
	sameWork := s.playing
	if sameWork.options = next.setup.options; sameWork != next.setup {
		s.screen.overlay.ForgetModes()
		if warnings := next.stage.Models.Warnings(); len(warnings) > 0 {
			s.warn(warnings)
			s.showMessage(warnings[0], true)
		}
	}
	s.stage, s.playing, s.warmed = next.stage, next.setup, 0
	if err := s.screen.show(s.stage); err != nil {
		return err
	}
	return s.begin()
}
