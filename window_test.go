package main_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/internal/testgl"
)

func needX11(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("this test needs X11 and Mesa")
	}
}

// A window is the real program, driven with xdotool as a user would drive it.
type window struct {
	*testing.T
	cmd            *exec.Cmd
	id             string
	stdout, stderr output
	shots          int
}

// An output can be read while the program writes it.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (o *output) Len() int { return len(o.String()) }

// open waits until the window shows its scene.
func open(t *testing.T, flags string) *window {
	t.Helper()
	return openTitled(t, "^respawn: ", flags)
}

func openTitled(t *testing.T, pattern, flags string) *window {
	t.Helper()
	needX11(t)
	w := &window{T: t, cmd: exec.CommandContext(t.Context(), binary, strings.Fields("-json -window 640x360 "+flags)...)}
	w.cmd.Dir, w.cmd.Stdout, w.cmd.Stderr = t.TempDir(), &w.stdout, &w.stderr
	if err := w.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	w.until("the window opens", func() bool {
		found, _ := exec.Command("xdotool", "search", "--onlyvisible", "--all", "--pid", strconv.Itoa(w.cmd.Process.Pid), "--name", pattern).Output()
		w.id = strings.TrimSpace(string(found))
		return w.id != ""
	})
	w.xdotool("windowfocus", "--sync", w.id)
	return w
}

func (w *window) xdotool(args ...string) string {
	w.Helper()
	out, err := exec.Command("xdotool", args...).CombinedOutput()
	if err != nil {
		w.Fatalf("xdotool %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// press leaves time between keys, since GLFW takes a release and a press in one instant for a repeat.
func (w *window) press(keys ...string) {
	w.Helper()
	w.xdotool(append([]string{"sleep", "0.05", "key", "--delay", "60"}, keys...)...)
}

func (w *window) until(what string, done func() bool) {
	w.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (w *window) titled(title string) {
	w.Helper()
	w.until("the title is "+title, func() bool { return w.xdotool("getwindowname", w.id) == "respawn: "+title })
}

func (w *window) screenshot() image.Image {
	w.Helper()
	w.press("p")
	w.shots++
	path := filepath.Join(w.cmd.Dir, fmt.Sprintf("respawn-%d.png", w.shots))
	w.until("the screenshot is saved", func() bool { _, err := os.Stat(path); return err == nil })
	return readPNG(w.T, path)
}

func (w *window) summary() (result measure.Result) {
	w.Helper()
	if err := w.cmd.Wait(); err != nil {
		w.Fatalf("%v\n%s", err, &w.stderr)
	}
	if err := json.Unmarshal([]byte(w.stdout.String()), &result); err != nil {
		w.Fatalf("%v\n%s", err, &w.stdout)
	}
	return result
}

func differ(a, b image.Image, within image.Rectangle) bool {
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x := within.Min.X; x < within.Max.X; x++ {
			if a.At(x, y) != b.At(x, y) {
				return true
			}
		}
	}
	return false
}

func TestKeysAndMouseDriveTheWindow(t *testing.T) {
	w := open(t, "-warmup 200")
	panel, help, middle := image.Rect(0, 0, 300, 60), image.Rect(560, 0, 640, 100), image.Rect(200, 170, 480, 320)
	w.press("space")
	last := w.screenshot()
	changes := func(what string, within image.Rectangle, want bool) {
		t.Helper()
		now := w.screenshot()
		if differ(last, now, within) != want {
			t.Errorf("%s: the picture changed is %v, want %v", what, !want, want)
		}
		last = now
	}
	changes("paused", middle, false)
	w.press("F3")
	changes("F3", panel, true)
	w.press("h")
	changes("help", help, true)
	w.press("period")
	changes("single step", middle, true)
	changes("paused again", middle, false)
	w.xdotool("mousemove", "--window", w.id, "320", "250", "click", "4")
	changes("zoom", middle, true)
	w.xdotool("mousedown", "1", "mousemove", "--window", w.id, "400", "260", "mouseup", "1")
	changes("orbit", middle, true)

	w.xdotool("windowsize", "--sync", w.id, "500", "400")
	w.until("the picture has the new size", func() bool { return w.screenshot().Bounds().Size() == image.Pt(500, 400) })

	w.press("m")
	w.titled("cubes, unpooled")
	w.press("r", "plus", "i")
	w.xdotool("mousemove", "--window", w.id, "250", "300", "click", "1")
	w.press("Escape")
	if got := w.summary(); got.Mode != "unpooled" || got.Live != 20 || got.Rate != 100 || got.Instancing {
		t.Errorf("want the 20 objects of one click, at twice the rate, unpooled and node by node: %+v", got)
	}
}

func TestSceneAndModelKeysAndCtrlC(t *testing.T) {
	w := open(t, "")
	w.press("o", "s")
	w.titled("runner, pooled")
	w.press("Left")
	if err := w.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if got := w.summary(); got.Scene != "runner" || got.Model != "sphere" {
		t.Errorf("%+v", got)
	}
}

func TestEscapeEndsAMeasuredRunWithItsSummary(t *testing.T) {
	w := open(t, "-frames 1000000 -scene fountain -n 150") // whose warm-up is over at once
	w.press("Escape")
	if got := w.summary(); got.Frames >= 1000000 || got.Live != 150 {
		t.Errorf("%+v", got)
	}
}

// ownDisplay gives the test an X server of its own, whose settings it may change.
func ownDisplay(t *testing.T) {
	t.Helper()
	needX11(t)
	t.Setenv("DISPLAY", os.Getenv("DISPLAY")) // to have it restored
	stop, err := testgl.Display()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
}

// windowManager starts one that minimises windows and fits them to the screen.
func windowManager(t *testing.T) {
	t.Helper()
	ownDisplay(t)
	manager := exec.CommandContext(t.Context(), "openbox", "--sm-disable", "--startup", "echo ready")
	manager.Env = append(os.Environ(), "HOME="+t.TempDir())
	out, err := manager.StdoutPipe()
	if err == nil {
		err = manager.Start()
	}
	if err != nil {
		t.Fatalf("starting openbox, which `make test` installs: %v", err)
	}
	t.Cleanup(func() { _ = manager.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan() && lines.Text() != "ready"; {
		t.Log(lines.Text())
	}
}

func TestTheKeysWorkInAnyLayout(t *testing.T) {
	ownDisplay(t)
	// X's codes for the keys that are M, I and = in the US. 47 is the French M, and 86 the keypad's +.
	for layout, keys := range map[string][]string{
		"ru": {"58", "31", "21"}, "gr": {"58", "31", "21"}, "il": {"58", "31", "21"}, "ara": {"58", "31", "21"},
		"th": {"58", "31", "21"}, "in": {"58", "31", "21"}, "tr": {"58", "31", "86"}, "fr": {"58", "47", "31", "21"},
	} {
		if out, err := exec.Command("setxkbmap", layout).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		w := open(t, "-scene fountain -n 25")
		w.press(keys...)
		w.titled("fountain, unpooled")
		w.press("Escape")
		if got := w.summary(); got.Mode != "unpooled" || got.Instancing || got.Rate != 20 {
			t.Errorf("%s: %+v", layout, got)
		}
	}
}

func TestAMinimisedRunWaitsAndCountsOnlyWhatItDraws(t *testing.T) {
	windowManager(t)
	const hidden = 2 * time.Second
	w := open(t, "-scene fountain -n 3000 -frames 10000000 -csv frames -screenshot last.png")
	w.xdotool("sleep", "0.5", "windowminimize", "--sync", w.id)
	time.Sleep(hidden)
	w.xdotool("windowactivate", "--sync", w.id, "sleep", "0.3", "windowminimize", "--sync", w.id, "sleep", "0.2")
	if err := w.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	got := w.summary()
	// A frame that draws nothing is a step alone, and drawing is nine tenths of a frame or more.
	if step := got.MsMean - got.MsDraw; got.MsP50 < 5*step || got.MsMax >= measure.Ms(hidden) || got.Spawned != 20*got.Frames {
		t.Errorf("%+v", got)
	}
	if last := readPNG(t, filepath.Join(w.cmd.Dir, "last.png")); !differ(last, image.NewUniform(last.At(0, 0)), last.Bounds()) {
		t.Error("the screenshot of a minimised window is empty")
	}
}

func TestAMeasuredRunDrawsTheSizeAskedForAndALiveOneSaysItsOwn(t *testing.T) {
	windowManager(t)
	if got := measured(t, "-scene fountain -n 100 -frames 1 -window 2000x1300"); got.Width != 2000 || got.Height != 1300 {
		t.Errorf("on a smaller screen: %+v", got)
	}
	w := open(t, "-scene fountain -n 100 -window 2000x1300")
	size := w.screenshot().Bounds().Size()
	w.press("Escape")
	if got := w.summary(); image.Pt(got.Width, got.Height) != size || size.X > 1920 {
		t.Errorf("a live window of %v: %+v", size, got)
	}
}

func TestAMeasuredPictureKeepsItsSizeInAWindowOfAnother(t *testing.T) {
	const flags = "-scene fountain -n 150 -window 640x360 -screenshot "
	w := open(t, flags+"last.png -frames 10000000")
	w.xdotool("windowsize", "--sync", w.id, "200", "300", "sleep", "0.5")
	w.press("Escape")
	got, shot := w.summary(), filepath.Join(t.TempDir(), "want.png")
	measured(t, fmt.Sprintf("%s%s -frames 1 -warmup %d", flags, shot, got.Warmup+got.Frames-1))
	last, want := readPNG(t, filepath.Join(w.cmd.Dir, "last.png")), readPNG(t, shot)
	if got.Width != 640 || got.Height != 360 || last.Bounds() != want.Bounds() || differ(last, want, want.Bounds()) {
		t.Errorf("%v: %+v", last.Bounds(), got)
	}
}

func TestTheRateKeysNeverGoTheWrongWay(t *testing.T) {
	for rate, want := range map[string]float64{"0 minus": 0, "0.1 minus": 0.1, "0.1 plus": 0.2, "0 plus": 0.5, "3 minus": 1.5} {
		rate, key, _ := strings.Cut(rate, " ")
		w := open(t, "-scene fountain -n 25 -rate "+rate)
		w.press(key, "Escape")
		if got := w.summary().Rate; got != want {
			t.Errorf("%s after %s: %v", key, rate, got)
		}
	}
}
