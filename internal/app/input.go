package app

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/g3n/engine/window"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/scene/model"
)

type pointer struct {
	x, y    float64
	pressed bool
	dragged float64 // since it was pressed
}

type keyEvent struct {
	key       glfw.Key // named after its place on a US keyboard
	repeating bool     // it is held down
	taken     bool     // by the game
}

// command returns the character that a key stands for. That is the one typed, so that the keys are
// where the help says. A layout of another script has no Latin letters, so there it is the US one.
func (e keyEvent) command(typed rune) rune {
	if typed > unicode.MaxASCII && !unicode.Is(unicode.Latin, typed) && e.key >= glfw.KeySpace && e.key <= glfw.KeyGraveAccent {
		typed = rune(e.key) // GLFW numbers these keys as ASCII does
	}
	return unicode.ToLower(unicode.ToUpper(typed)) // both ways, for Turkish ı and İ
}

func (s *session) listen() {
	w := s.screen.window
	w.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		s.key(key, action)
	})
	w.SetCharCallback(func(_ *glfw.Window, char rune) { s.typed(s.lastKey.command(char)) })
	w.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { s.move(x, y) })
	w.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		if action == glfw.Release && s.pressed && s.dragged < 4 && button == glfw.MouseButtonLeft {
			s.click()
		}
		s.pressed, s.dragged = action == glfw.Press, 0
	})
	w.SetScrollCallback(func(_ *glfw.Window, _, notches float64) {
		s.screen.view.Orbit.Zoom(float32(notches))
		s.changed = true
	})
	w.SetDropCallback(func(_ *glfw.Window, paths []string) {
		if len(paths) > 0 {
			s.drop(paths)
		}
	})
	w.SetRefreshCallback(func(*glfw.Window) { s.changed = true })
	s.x, s.y = w.GetCursorPos()
}

func (s *session) key(key glfw.Key, action glfw.Action) {
	if action == glfw.Repeat {
		s.lastKey = keyEvent{key, true, s.lastKey.key == key && s.lastKey.taken}
		return
	}
	taken := s.stage.Key(window.Key(key), action == glfw.Press) // g3n numbers them as GLFW does
	if s.changed = true; action == glfw.Press {
		if s.lastKey = (keyEvent{key, false, taken}); !taken || key == glfw.KeyEscape {
			s.press(key)
		}
	}
}

func (s *session) press(key glfw.Key) {
	switch key {
	case glfw.KeyEscape:
		s.screen.window.SetShouldClose(true)
	case glfw.KeyF1:
		s.screen.state.help = !s.screen.state.help
	case glfw.KeyF3:
		s.screen.overlay.Panel = !s.screen.overlay.Panel
	}
}

func (s *session) typed(char rune) {
	if s.lastKey.taken || s.lastKey.repeating && char != '.' {
		return
	}
	s.changed = true
	switch v, want := s.screen.view, &s.wanted; char {
	case 'm':
		want.options.Mode = (want.options.Mode + 1) % stage.Mode(len(stage.Modes()))
	case 's':
		s.choose(after(scenefile.Builtins(), strings.ToLower(want.scene)))
	case 'o':
		current := cmp.Or(want.overrides.Model, s.stage.Scene.Pools[0].Model.Name)
		want.setModel(after(model.Shapes(), strings.ToLower(current)))
		want.overrides.ZUp, want.overrides.KeepOrigin = false, false
	case 'c':
		s.nextClip()
	case 'i':
		v.SetInstancing(!v.Instanced())
	case 'l':
		v.ShowLevels(!v.ShowsLevels())
	case '+', '=':
		s.scaleRate(2)
	case '-':
		s.scaleRate(0.5)
	case ' ':
		s.paused = !s.paused
	case '.':
		s.paused = true
		s.singleSteps++
	case 'r':
		s.stage.Pools.ReleaseAll()
	case 'p':
		s.saveScreenshot()
	case 'h', '?':
		s.screen.state.help = !s.screen.state.help
	}
	s.screen.state.paused = s.paused
	s.load()
}

// after returns the word that follows current, or the first.
func after(words []string, current string) string {
	return words[(slices.Index(words, current)+1)%len(words)]
}

// choose keeps the user's model, level and detail, and drops the numbers that were meant for the other scene.
func (s *session) choose(scene string) {
	o := s.wanted.overrides
	s.wanted.scene, s.wanted.overrides = scene, scenefile.Overrides{Model: o.Model, ZUp: o.ZUp, Level: o.Level, Detail: o.Detail}
	if next := &s.wanted.overrides; o.Model != "" {
		next.KeepOrigin, next.Only, next.Without, next.Clip = o.KeepOrigin, o.Only, o.Without, o.Clip
	}
}

// nextClip changes the stage that plays, and so the setup that stands for it.
func (s *session) nextClip() {
	name, text, err := s.stage.NextClip()
	if err != nil {
		s.report(err)
		return
	}
	if s.wanted.sameWork(s.playing) {
		s.wanted.overrides.Clip = name
	}
	s.playing.overrides.Clip = name
	s.showMessage(text, false)
}

func (s *session) scaleRate(factor float64) {
	const slowest = 0.5 // that halving reaches, and that doubling starts from after 0
	current := s.stage.Scene.Rate(0)
	rate := max(current*factor, min(current, slowest))
	if current == 0 && factor > 1 {
		rate = slowest
	}
	changed, err := s.stage.Scene.With(scenefile.Overrides{Rate: &rate})
	if err != nil {
		s.showMessage(err.Error(), true)
		return
	}
	s.stage.SetRates(changed)
	if s.wanted.scene == s.playing.scene {
		s.wanted.overrides.Rate = &rate
	}
	s.playing.overrides.Rate = &rate
	s.screen.overlay.ForgetLabels()
}

// drop takes the model among files that were dropped along with their materials and textures.
func (s *session) drop(paths []string) {
	is := func(path string, extensions ...string) bool {
		return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
	}
	path := paths[max(0, slices.IndexFunc(paths, func(p string) bool { return is(p, ".glb", ".gltf", ".obj", ".stl", ".ply") }))]
	if is(path, ".toml") {
		s.wanted.scene, s.wanted.overrides = path, scenefile.Overrides{Detail: s.wanted.overrides.Detail}
	} else {
		s.wanted.setModel(path)
	}
	s.wanted.drops++
	s.load()
}

func (s *session) move(x, y float64) {
	if s.pressed {
		const radiansPerPoint = 0.006
		s.screen.view.Orbit.Turn(float32(s.x-x)*radiansPerPoint, float32(y-s.y)*radiansPerPoint)
		s.dragged += math.Hypot(x-s.x, y-s.y)
		s.changed = true
	}
	s.x, s.y = x, y
}

func (s *session) click() {
	s.stage.Click(s.screen.view.RayAt(s.x, s.y))
	s.changed = true
}

func (s *session) saveScreenshot() {
	for k := 1; ; k++ {
		name := fmt.Sprintf("respawn-%d.png", k)
		if _, err := os.Lstat(name); err == nil {
			continue
		}
		s.recorder.Exclude(func() {
			if err := s.files.Write(name, s.writeScreenshot); err != nil {
				s.report(err)
			} else {
				s.showMessage("saved "+name, false)
			}
		})
		return
	}
}
