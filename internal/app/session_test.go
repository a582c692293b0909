package app

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/outfile"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/internal/testgl"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

// These tests call the window's handlers themselves, since xdotool cannot drop a file, nor count
// what a process holds.

var endure = flag.Bool("endure", false, "press random keys for ten minutes")

func TestMain(m *testing.M) {
	stop, err := testgl.Display()
	if err != nil {
		log.Fatal(err)
	}
	defer stop()
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startSession(t *testing.T) *session {
	if runtime.GOOS == "darwin" {
		t.Skip("a test does not run on the first thread")
	}
	runtime.LockOSThread()
	o, err := parseFlags([]string{"-window", "320x200", "-n", "60"})
	check(t, err)
	file, err := loadScene(o.scene, o.overrides)
	check(t, err)
	r, err := (&program{options: o, stop: &stopper{ctx: t.Context()}, files: new(outfile.Writer), stderr: new(strings.Builder)}).newRun(file)
	check(t, err)
	t.Cleanup(r.close)
	s := newSession(r)
	t.Cleanup(s.end)
	check(t, s.begin())
	return s
}

func settle(t *testing.T, s *session) {
	t.Helper()
	for check(t, s.frame()); s.next != nil; {
		check(t, s.frame())
	}
	check(t, s.screen.window.Err())
}

func TestADroppedFileSwapsTheModelAndABadOneLeavesTheSceneRunning(t *testing.T) {
	s := startSession(t)
	rock := filepath.Join(t.TempDir(), "Rock.OBJ")
	check(t, os.WriteFile(rock, []byte("v 0 0 0\nv 1 0 0\nf 1 2 9\n"), 0o666))
	before := s.stage
	s.drop([]string{rock})
	if loading := s.screen.state.loading; loading.name != "Rock.OBJ" {
		t.Errorf("while loading: %+v", loading)
	}
	settle(t, s)
	if state := s.screen.state; s.stage != before || !state.failure || !strings.Contains(state.message, "Rock.OBJ") {
		t.Errorf("after a bad file: %+v", state)
	}

	for faces := 1; faces <= 2; faces++ { // the second time, saved again under the same name
		check(t, os.WriteFile(rock, []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\n"+strings.Repeat("f 1 2 3\n", faces)), 0o666))
		s.drop([]string{"rock.mtl", rock})
		s.typed('m') // while it loads
		settle(t, s)
		quiet := s.screen.state.message == "" || s.screen.state.message == "reloaded" // the save may be noticed too
		if got := s.stage.Drawables()[0].Model().Triangles(); got != faces || s.stage.Options.Mode != stage.Mode(faces) || !quiet {
			t.Errorf("%d triangles, %v, %q", got, s.stage.Options.Mode, s.screen.state.message)
		}
	}
}

func TestChosenNodesLastAsLongAsTheirFile(t *testing.T) {
	s := startSession(t)
	kit, other := filepath.Join(t.TempDir(), "kit.obj"), filepath.Join(t.TempDir(), "other.obj")
	const corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
	check(t, os.WriteFile(kit, []byte(corners+"o a\nf 1 2 3\no b\nf 1 2 3\n"), 0o666))
	check(t, os.WriteFile(other, []byte(corners+strings.Repeat("f 1 2 3\n", 3)), 0o666))
	s.wanted.overrides.Model = kit
	check(t, nodeNames(&s.wanted.overrides.Only)("a"))
	for _, step := range []struct {
		do        func()
		triangles int
	}{{func() { s.drop([]string{kit}) }, 1}, {func() { s.typed('s') }, 1}, {func() { s.drop([]string{other}) }, 3}} {
		step.do()
		settle(t, s)
		if got := s.stage.Models[0].Triangles(); got != step.triangles || s.screen.state.message != "" {
			t.Errorf("%d triangles, want %d; %q", got, step.triangles, s.screen.state.message)
		}
	}
}

func TestTheBreakEvenIsMeasuredWithTheSameChoiceOfTheModel(t *testing.T) {
	mainModel := func(args ...string) (*program, scenefile.Model) {
		o, err := parseFlags(args)
		check(t, err)
		s, err := loadScene(o.scene, o.overrides)
		check(t, err)
		return &program{options: o}, s.Pools[0].Model
	}
	for _, size := range []string{"-z-up", "-model-size=2"} {
		p, want := mainModel("-model=kit.glb", "-keep-origin", "-only=a, b", "-only=c", "-without=-d", size)
		if _, got := mainModel(append(p.sweepFlags(want), "-scene=fountain")...); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAskingForAnotherModelCancelsTheBuildOfTheFirst(t *testing.T) {
	s := startSession(t)
	const side = 150
	var obj strings.Builder
	for k := range side * side {
		fmt.Fprintln(&obj, "v", k/side, k*k%7, k%side)
		if k > side && k%side > 0 {
			fmt.Fprintln(&obj, "f", k+1, k, k-side, k+1-side)
		}
	}
	hills := filepath.Join(t.TempDir(), "hills.obj")
	check(t, os.WriteFile(hills, []byte(obj.String()), 0o666))
	s.drop([]string{hills})
	first := s.next
	s.typed('o')
	settle(t, s)
	if got := s.stage.Scene.Pools[0].Model.Name; !errors.Is(first.err, context.Canceled) || got != "cube" || s.screen.state.message != "" {
		t.Errorf("the first load ended with %v, and %s is shown with %q", first.err, got, s.screen.state.message)
	}
}

func TestASpawnThatFailsIsShown(t *testing.T) {
	s := startSession(t)
	s.stage.Click(scene.Ray{Origin: math32.Vector3{X: 2e6, Y: 1}, Direction: math32.Vector3{Y: -1}, Length: 2})
	settle(t, s)
	if state := s.screen.state; !state.failure || !strings.Contains(state.message, "of the origin") || s.stage.Err() != nil {
		t.Errorf("%+v", state)
	}
}

func TestADroppedFileThatAnOutputWouldReplaceIsRefused(t *testing.T) {
	s := startSession(t)
	s.dump = filepath.Join(t.TempDir(), "rock.obj")
	check(t, os.WriteFile(s.dump, []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), 0o666))
	before := s.stage
	s.drop([]string{s.dump})
	settle(t, s)
	if message := s.screen.state.message; s.stage != before || !strings.Contains(message, "-dump would replace it") {
		t.Error(message)
	}
}

func TestAFrameThatFollowsTheClockAllocatesNothing(t *testing.T) {
	s := startSession(t)
	s.typed('l')
	for range 300 {
		s.stage.Step()
	}
	settle(t, s)
	s.startTiming(100)
	for range 100 {
		check(t, s.frame())
	}
	if got := s.recorder.Stop(); got.AllocsPerFrame != 0 || got.Frames != 100 {
		t.Errorf("%+v", got)
	}
}

func TestEnduranceOfRandomKeysResizesAndMinimising(t *testing.T) {
	s, random := startSession(t), rand.New(rand.NewPCG(1, 1))
	home, w := s.playing, s.screen.window
	mash := func(enough func(events int) bool) (events, objects, heap, goroutines int) {
		for ; !enough(events); events++ {
			switch keys := "msoil+- .rh"; random.IntN(8) {
			case 0:
				w.SetSize(16+random.IntN(600), 16+random.IntN(400))
			case 1:
				w.Minimised = random.IntN(4) == 0 // as the callback would: Xvfb has no window manager
			case 2:
				s.key([]glfw.Key{glfw.KeyF3, glfw.KeyLeft, glfw.KeyRight}[random.IntN(3)], glfw.Press)
				s.lastKey = keyEvent{}
				s.x, s.y = random.Float64()*320, random.Float64()*200
				s.click()
			default:
				s.typed(rune(keys[random.IntN(len(keys))]))
			}
			s.changed = true
			check(t, s.frame())
		}
		home.drops++
		s.wanted, s.paused, w.Minimised = home, true, false
		s.load()
		// Drawn both ways, since a cached model keeps the vertex array of each way once it has it.
		for _, instanced := range []bool{false, true} {
			s.screen.view.SetInstancing(instanced)
			s.changed = true
			settle(t, s)
		}
		time.Sleep(50 * time.Millisecond) // for the old stages' threads to end
		return events, testgl.Objects(), testgl.LiveHeap(), runtime.NumGoroutine()
	}
	short := func(events int) bool { return events == 120 }
	first, second := short, short
	if start := time.Now(); *endure {
		first = func(int) bool { return time.Since(start) > time.Minute }
		second = func(int) bool { return time.Since(start) > 10*time.Minute }
	}
	_, objects, heap, goroutines := mash(first)
	events, laterObjects, laterHeap, laterGoroutines := mash(second)
	t.Logf("after %d more events: GL objects %d to %d, heap %d to %d bytes, goroutines %d to %d",
		events, objects, laterObjects, heap, laterHeap, goroutines, laterGoroutines)
	if laterObjects != objects || laterHeap > heap+1<<20 || laterGoroutines > goroutines {
		t.Fail()
	}
}

func TestAKeyGoesThroughTheClipsAndTheChoiceOutlastsAChangeOfMode(t *testing.T) {
	s := startSession(t)
	if s.typed('c'); !strings.Contains(s.screen.state.message, "no clips") {
		t.Errorf("with the cube: %q", s.screen.state.message)
	}
	s.choose("herd")
	s.load()
	settle(t, s)
	for _, step := range []struct{ keys, clip string }{{"", "Walk"}, {"c", "Run"}, {"m", "Run"}, {"cccc", scene.Rest}, {"m", scene.Rest}, {"c", "Walk"}} {
		for _, key := range step.keys {
			s.typed(key)
		}
		settle(t, s)
		herd := s.stage.Drawables()[0]
		h, _, _ := herd.Nearest(math32.Vector3{}, math32.Infinity, pool.Handle{})
		if clip, _ := herd.Playing(h); clip != step.clip || !h.Alive() {
			t.Errorf("after %q it plays %q, want %q", step.keys, clip, step.clip)
		}
	}
}
