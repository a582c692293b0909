package main_test

import (
	"bufio"
	"bytes"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheGameIsShortAndUsesThePublicAPIAlone(t *testing.T) {
	lines := 0
	check(t, filepath.WalkDir(".", func(path string, _ os.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := os.ReadFile(path)
		check(t, err)
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
		check(t, err)
		for _, spec := range file.Imports {
			for _, barred := range []string{"/internal", "engine/app", "engine/audio", "unsafe"} {
				if strings.Contains(spec.Path.Value, barred) {
					t.Errorf("%s imports %s", path, spec.Path.Value)
				}
			}
		}
		lines += bytes.Count(text, []byte("\n"))
		return nil
	}))
	if lines == 0 || lines >= 400 {
		t.Errorf("the game has %d lines, with blank ones and comments", lines)
	}
}

// display starts an Xvfb that keeps its screen in a file.
func display(t *testing.T) (screen func() []byte) {
	folder := t.TempDir()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "480x270x24", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir", folder)
	out, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	t.Cleanup(func() { _, _ = server.Process.Signal(syscall.SIGTERM), server.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	return func() []byte {
		pixels, err := os.ReadFile(filepath.Join(folder, "Xvfb_screen0"))
		check(t, err)
		return pixels
	}
}

func TestPauseClickKeyAndRestartInTheWindow(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this test needs X11 and Mesa")
	}
	screen, binary := display(t), filepath.Join(t.TempDir(), "horde")
	run := func(name string, args ...string) {
		t.Helper()
		if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
			t.Fatalf("%s %v: %v\n%s", name, args, err, out)
		}
	}
	run("go", "build", "-o", binary, ".")
	game := exec.CommandContext(t.Context(), binary)
	game.Stderr = os.Stderr
	check(t, game.Start())

	until := func(what string, done func() bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("gave up waiting until %s", what)
			}
		}
	}
	// changes does something with xdotool, and waits for it to show.
	changes := func(what string, args ...string) {
		t.Helper()
		before := screen()
		run("xdotool", args...)
		until(what, func() bool { return !bytes.Equal(screen(), before) })
	}
	still := func() bool { before := screen(); time.Sleep(time.Second); return bytes.Equal(screen(), before) }

	run("xdotool", "search", "--sync", "--onlyvisible", "--name", "^horde$", "windowmove", "0", "0", "windowsize", "480", "270", "windowfocus", "--sync")
	for range 4 {
		changes("it plays itself", "sleep", "0")
	}
	changes("the overlay is hidden", "key", "F3", "space")
	until("it is paused", still)
	clicks := []string{"mousemove", "240", "45", "click", "1"}
	until("a click selects an enemy", func() bool { // they fill the middle valley, with gaps
		before := screen()
		run("xdotool", append(clicks, "sleep", "0.4")...)
		clicks = []string{"mousemove_relative", "1", "1", "click", "1"}
		return !bytes.Equal(screen(), before)
	})
	until("the mark is drawn", still)
	changes("a key shows the player's health", "key", "w")
	until("it is still paused", still)
	changes("R brings a new horde", "key", "r")
	until("it is still paused", still)
	changes("it plays on", "key", "space")
	run("xdotool", "key", "Escape")
	check(t, game.Wait())
}
