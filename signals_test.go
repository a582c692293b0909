//go:build linux

package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// procStat returns the fields of /proc/PID/stat from the state on, or nil if there is no such process.
func procStat(pid int) []string {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, rest, _ := strings.Cut(string(stat), ") ")
	return strings.Fields(rest)
}

// awaitWork waits until a process has used so many hundredths of a second, however busy the machine is.
func awaitWork(t *testing.T, pid, ticks int) {
	t.Helper()
	eventually(t, "it is at work", func() bool {
		used, _ := strconv.Atoi(procStat(pid)[11])
		return used >= ticks
	})
}

// A process is the real program, in a folder that holds one earlier result.
type process struct {
	*exec.Cmd
	stdout, stderr strings.Builder
}

func start(t *testing.T, flags string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), binary, strings.Fields(flags)...)}
	p.Dir, p.Stdout, p.Stderr = t.TempDir(), &p.stdout, &p.stderr
	p.Env = append(os.Environ(), "TMPDIR="+p.Dir)
	writeFile(t, filepath.Join(p.Dir, "result"), "earlier")
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *process) end(t *testing.T, signal syscall.Signal) (status int) {
	t.Helper()
	if err := p.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(20*time.Second, func() { _ = p.Process.Kill() }).Stop()
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

func (p *process) untouched(t *testing.T) bool {
	files, _ := os.ReadDir(p.Dir)
	return len(files) == 1 && string(readFile(t, filepath.Join(p.Dir, "result"))) == "earlier" && p.stdout.Len() == 0
}

func TestASignalBeforeThereIsAResultEndsTheProgramAndWritesNothing(t *testing.T) {
	for _, c := range []struct {
		phase, flags string
		signal       syscall.Signal
		ticks        int
	}{
		{"warm-up", "-headless -warmup 10000000 -csv result", syscall.SIGINT, 10},
		{"warm-up", "-headless -warmup 10000000 -dump result", syscall.SIGTERM, 10},
		{"warm-up", "-headless -warmup 10000000 -cpuprofile result", syscall.SIGHUP, 10},
		{"warm-up of a live window", "-warmup 10000000 -screenshot result", syscall.SIGINT, 50},
		{"building", "-headless -scene fountain -n 500000 -memprofile result", syscall.SIGTERM, 5},
		{"untimed frames", "-scene fountain -model torus -n 100000 -instancing=false -mode ecs -rate 5000000 -warmup 2 -frames 9 -csv result", syscall.SIGTERM, 100},
		{"timed frames", "-headless -frames 10000000 -csv result", syscall.SIGHUP, 50},
	} {
		if c.signal == syscall.SIGHUP && signal.Ignored(c.signal) {
			continue // under nohup, which the program inherits
		}
		p := start(t, c.flags)
		awaitWork(t, p.Process.Pid, c.ticks)
		if status := p.end(t, c.signal); status != 1 || !p.untouched(t) || p.stderr.String() != "respawn: interrupted before the result was written\n" {
			t.Errorf("%+v: status %d\n%s%s", c, status, &p.stdout, &p.stderr)
		}
	}
}

func TestASignalDuringTheTimedFramesKeepsThem(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		p := start(t, "-headless -warmup 0 -frames 1000000 -csv result")
		awaitWork(t, p.Process.Pid, 20)
		status := p.end(t, signal)
		frames := strings.Count(string(readFile(t, filepath.Join(p.Dir, "result"))), "\n") - 1
		if status != 0 || frames < 1 || !strings.Contains(p.stdout.String(), fmt.Sprintf(" %d frames", frames)) {
			t.Errorf("%v: status %d, %d rows\n%s%s", signal, status, frames, &p.stdout, &p.stderr)
		}
	}
}

func TestASignalWhileAFileIsWrittenLeavesTheEarlierOne(t *testing.T) {
	p := start(t, "-headless -scene fountain -mode ecs -n 2000000 -rate 5000000 -warmup 24 -frames 1 -dump result")
	eventually(t, "it writes", func() bool {
		temps, _ := filepath.Glob(filepath.Join(p.Dir, ".respawn-*"))
		return slices.ContainsFunc(temps, func(temp string) bool { info, err := os.Stat(temp); return err == nil && info.Size() > 0 })
	})
	if status := p.end(t, syscall.SIGTERM); status != 1 || !p.untouched(t) {
		t.Errorf("status %d\n%s%s", status, &p.stdout, &p.stderr)
	}
}

func TestNoRunOutlivesItsComparison(t *testing.T) {
	for _, ending := range []syscall.Signal{syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGKILL} {
		if signal.Ignored(ending) {
			continue
		}
		p := start(t, "-headless -frames 10000000 -report result")
		child := awaitChild(t, p.Process.Pid)
		t.Cleanup(func() { _ = child.Kill() })
		awaitWork(t, child.Pid, 10)
		if status := p.end(t, ending); status == 0 || !p.untouched(t) {
			t.Errorf("%v: status %d\n%s", ending, status, &p.stdout)
		}
		eventually(t, "the run ends", func() bool { stat := procStat(child.Pid); return len(stat) == 0 || stat[0] == "Z" })
	}
}

func TestEscapeInTheWarmUpWritesNothing(t *testing.T) {
	w := open(t, "-frames 5 -warmup 10000000 -csv result")
	w.press("Escape")
	_ = w.cmd.Wait()
	if files, _ := os.ReadDir(w.cmd.Dir); w.cmd.ProcessState.ExitCode() != 1 || len(files) > 0 || w.stdout.Len() > 0 {
		t.Errorf("%v, %v\n%s%s", w.cmd.ProcessState, files, &w.stdout, &w.stderr)
	}
}
