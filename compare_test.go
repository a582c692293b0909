package main_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/measure"
)

type comparison struct {
	Modes     map[string]measure.Result
	Runs      int
	SameState bool `json:"same_state"`
	Verdict   string
	Ladder    *struct {
		Gain, Measured string
		Rungs          []struct {
			Name            string
			Live, Triangles int
			DrawCalls       int     `json:"draw_calls"`
			Allocs          float64 `json:"allocs_per_frame"`
		}
	}
	BreakEven *struct{ Model string } `json:"break_even"`
}

func compared(t *testing.T, flags string, more ...string) (c comparison) {
	t.Helper()
	stdout, stderr, status := respawn(t, append(strings.Fields("-compare -json "+flags), more...)...)
	if err := json.Unmarshal([]byte(stdout), &c); err != nil || status != 0 || stderr != "" {
		t.Fatalf("%s: status %d, %v\n%s%s", flags, status, err, stdout, stderr)
	}
	return c
}

func TestAComparisonRunsTheScenesOwnModelInEveryModeAndWritesEveryOutput(t *testing.T) {
	dir := t.TempDir()
	const model = "Bob's ship & é.obj"
	writeFile(t, filepath.Join(dir, model), "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
	fountain, _, _ := respawn(t, "-print-scene", "fountain")
	scene := writeFile(t, filepath.Join(dir, "it's mine.toml"), strings.Replace(fountain, "[[pool]]", fmt.Sprintf("[[pool]]\nmodel = %q", model), 1))
	page, frames, bench := filepath.Join(dir, "r.html"), filepath.Join(dir, "r.csv"), filepath.Join(dir, "r.txt")

	const flags = "-headless -n 500 -seed 7 -frames 30 -window 160x90"
	c := compared(t, flags+" -runs 1", "-scene", scene, "-report", page, "-csv", frames, "-bench", bench)
	want := measured(t, flags, "-scene", scene)
	for _, mode := range []string{"pooled", "unpooled", "ecs"} {
		if got := c.Modes[mode]; got.StateHash != want.StateHash || got.Mode != mode || got.Frames != 30 || (got.Created > 0) != (mode == "unpooled") {
			t.Errorf("%s: %+v", mode, got)
		}
	}
	if !c.SameState || c.Runs != 1 || !strings.Contains(c.Verdict, "too few runs") || c.BreakEven.Model != model {
		t.Errorf("%+v", c)
	}

	rows, err := csv.NewReader(bytes.NewReader(readFile(t, frames))).ReadAll()
	if err != nil || len(rows) != 1+3*30 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	worst := 0.0
	for _, row := range rows[1:31] {
		ms, _ := strconv.ParseFloat(row[3], 64)
		worst = max(worst, ms)
	}
	if worst != c.Modes["pooled"].MsMax {
		t.Errorf("the worst frame is %v in the CSV and %v in the JSON", worst, c.Modes["pooled"].MsMax)
	}
	if lines := bytes.Count(readFile(t, bench), []byte("\nBenchmarkFrame/")); lines != 3 {
		t.Errorf("%d lines for benchstat", lines)
	}
	text := html.UnescapeString(string(readFile(t, page)))
	for _, want := range []string{c.Verdict, model, `it'\''s mine.toml'`, "data:image/png;base64,iVBORw0KGgo"} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}

func TestAModeCanBeComparedWithItselfInAWindow(t *testing.T) {
	c := compared(t, "-modes pooled,pooled -runs 1 -frames 2 -n 20 -window 160x90")
	if !c.SameState || c.Modes["pooled"].DrawCalls == 0 || c.Modes["pooled#2"].DrawCalls == 0 || c.BreakEven != nil || c.Ladder != nil {
		t.Errorf("%+v", c)
	}
}

func TestEachRungOfTheLadderDrawsWhatARunWithItsFlagsDoes(t *testing.T) {
	const flags = "-scene fountain -model torus -n 60 -window 160x90 -frames 3"
	page := filepath.Join(t.TempDir(), "r.html")
	l := compared(t, flags+" -runs 1", "-report", page).Ladder
	rungs := [][2]string{
		{"plain", "-mode unpooled -instancing=false -detail 0"}, {"pooled", "-instancing=false -detail 0"},
		{"instanced", "-detail 0"}, {"levels", ""}, {"entities", "-mode ecs"},
	}
	if len(l.Rungs) != len(rungs) || !strings.Contains(html.UnescapeString(string(readFile(t, page))), l.Gain) {
		t.Fatalf("%+v", l)
	}
	for k, rung := range rungs {
		got, want := l.Rungs[k], measured(t, flags+" "+rung[1])
		if got.Name != rung[0] || got.Live != want.Live || got.Triangles != want.Triangles || got.DrawCalls != want.DrawCalls || (got.Allocs > 0) != (k < 2) {
			t.Errorf("%+v, and with %q %+v", got, rung[1], want)
		}
	}
}

func TestAComparisonFailsAsItsRunWould(t *testing.T) {
	broken := writeFile(t, filepath.Join(t.TempDir(), "broken.glb"), "glTF")
	for _, model := range []string{broken, "absent.obj", "sphear"} {
		_, want, wantStatus := respawn(t, "-headless", "-model", model)
		stdout, got, status := respawn(t, "-headless", "-model", model, "-compare")
		if got != want || status != wantStatus || status == 0 || stdout != "" {
			t.Errorf("status %d and %q, want %d and %q", status, got, wantStatus, want)
		}
	}
}

func TestAStoppedComparisonLeavesNothingBehind(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("finds the child process through /proc")
	}
	for _, stop := range []struct {
		child  bool
		signal syscall.Signal
		want   string
	}{
		{false, syscall.SIGINT, "interrupted"},
		{false, syscall.SIGTERM, "interrupted"},
		{true, syscall.SIGINT, "respawn: a run "}, // was stopped or, if it had barely started, died
		{true, syscall.SIGKILL, "a run died (signal: killed)"},
	} {
		dir := t.TempDir()
		page := writeFile(t, filepath.Join(dir, "r.html"), "earlier")
		var stdout, stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), binary, "-headless", "-frames", "200000", "-report", page)
		cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "TMPDIR="+dir), &stdout, &stderr
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		child, target := awaitChild(t, cmd.Process.Pid), cmd.Process
		if stop.child {
			target = child
		}
		if err := target.Signal(stop.signal); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 || stdout.Len() > 0 || strings.Count(stderr.String(), "\n") != 1 || !strings.Contains(stderr.String(), stop.want) {
			t.Errorf("%+v: %v\n%s%s", stop, err, &stdout, &stderr)
		}
		if child.Kill() == nil {
			t.Errorf("%+v: the run was still going", stop)
		}
		if left, _ := os.ReadDir(dir); len(left) != 1 || string(readFile(t, page)) != "earlier" {
			t.Errorf("%+v: the folder holds %v, and the report %.20q", stop, left, readFile(t, page))
		}
	}
}

// awaitChild returns the run that a comparison has started.
func awaitChild(t *testing.T, parent int) *os.Process {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		statuses, _ := filepath.Glob("/proc/[0-9]*/status")
		for _, path := range statuses {
			status, _ := os.ReadFile(path)
			if !bytes.Contains(status, fmt.Appendf(nil, "\nPPid:\t%d\n", parent)) {
				continue
			}
			if args, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline")); bytes.Contains(args, []byte("\x00-compare\x00")) {
				pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
				child, _ := os.FindProcess(pid)
				return child
			}
		}
	}
	t.Fatal("no run was started")
	return nil
}
