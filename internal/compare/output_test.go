package compare_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/perf/benchfmt"

	"github.com/respawn/respawn/internal/compare"
	"github.com/respawn/respawn/internal/measure"
)

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheTextFitsAHundredColumns(t *testing.T) {
	for _, modes := range []string{"pooled unpooled ecs", "unpooled unpooled unpooled pooled ecs ecs"} {
		s := simulation{p50: byMode{"unpooled": 12345}, drawing: costs(50, 1, 1), noise: 1, tamper: func(_ compare.Job, r *compare.Run) {
			r.AllocsPerFrame, r.DrawCalls, r.Triangles = 25e6, 4e6, 999e6
		}}
		text := written(t, s.compare(t, compare.Options{Modes: strings.Fields(modes)}).WriteText)
		for line := range strings.SplitSeq(text, "\n") {
			if utf8.RuneCountInString(line) > 100 {
				t.Errorf("too long: %s", line)
			}
		}
		if !strings.Contains(text, "25,000,000") {
			t.Error(text)
		}
	}
}

func TestJSONKeepsRepeatedModesApartAndSurvivesZeroTimes(t *testing.T) {
	for _, runs := range []int{1, 6} {
		s := simulation{tamper: func(job compare.Job, r *compare.Run) { r.Result = measure.Result{Mode: job.Mode, Frames: job.Frames} }}
		text := written(t, s.compare(t, compare.Options{Modes: []string{"pooled", "pooled", "unpooled"}, Runs: runs}).WriteJSON)
		var got struct {
			Modes map[string]measure.Result
			Runs  int
		}
		if err := json.Unmarshal([]byte(text), &got); err != nil || got.Runs != runs || len(got.Modes) != 3 || got.Modes["pooled#2"].Mode != "pooled" {
			t.Errorf("%v: %s", err, text)
		}
	}
}

func TestNamesCannotAddLinesForBenchstatOrSteerTheTerminal(t *testing.T) {
	const name = "ship\x1b[2J\nBenchmarkForged 1 1 ns/op\r\n"
	s := simulation{tamper: func(_ compare.Job, r *compare.Run) { r.Scene, r.Model, r.Pools[0].Name = name, name, name }}
	c := s.compare(t, compare.Options{Modes: []string{"pooled", "pooled", "unpooled"}, Runs: 6})
	if text := written(t, c.WriteText); strings.ContainsAny(text, "\x1b\r") {
		t.Errorf("%q", text)
	}

	lines := map[string]int{}
	for in := benchfmt.NewReader(strings.NewReader(written(t, c.WriteBench)), "bench"); in.Scan(); {
		result, ok := in.Result().(*benchfmt.Result)
		if !ok {
			t.Fatal(in.Result())
		}
		if p99, _ := result.Value("p99-sec"); p99 < 0.00199 || p99 > 0.00201 {
			t.Errorf("%s: %v", result.Name, result.Values)
		}
		lines[result.Name.String()]++
	}
	if len(lines) != 3 || lines["Frame/n=150/rate=50/mode=pooled#2"] != 6 {
		t.Error(lines)
	}
}

func TestNumbersHaveAboutThreeDigits(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0", 0.0004: "<0.001", 0.0123: "0.012", 0.9996: "1.00", 9.996: "10.0", 34.5: "34.5", 99.96: "100", 7: "7", 1234567.8: "1,234,568", -123456: "-123,456",
	} {
		if got := compare.Number(value); got != want {
			t.Errorf("%v is %s, want %s", value, got, want)
		}
	}
}
