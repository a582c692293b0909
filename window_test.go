package main_test

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/measure"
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
	stdout, stderr strings.Builder
	shots          int
}

func open(t *testing.T, flags string) *window {
	t.Helper()
	needX11(t)
	w := &window{T: t, cmd: exec.CommandContext(t.Context(), binary, strings.Fields("-json -window 640x360 "+flags)...)}
	w.cmd.Dir, w.cmd.Stdout, w.cmd.Stderr = t.TempDir(), &w.stdout, &w.stderr
	if err := w.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	w.until("the window opens", func() bool {
		found, _ := exec.Command("xdotool", "search", "--onlyvisible", "--all", "--pid", strconv.Itoa(w.cmd.Process.Pid), "--name", "^respawn: ").Output()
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
	w := open(t, "-frames 1000000")
	w.press("Escape")
	if got := w.summary(); got.Frames >= 1000000 || got.Live != 150 {
		t.Errorf("%+v", got)
	}
}
