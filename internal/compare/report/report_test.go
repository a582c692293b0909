package report_test

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/compare"
	"github.com/respawn/respawn/internal/compare/report"
	"github.com/respawn/respawn/internal/measure"
)

// page reports on runs whose frames all take the same time, with a collection in unpooled's last.
func page(t *testing.T, name string, frames int, each time.Duration, noWindow error) string {
	t.Helper()
	runner := func(_ context.Context, job compare.Job) (compare.Run, error) {
		ms := measure.Ms(each)
		run := compare.Run{CanShow: true, Phased: true, StillPooled: []string{name}, Warnings: []string{name}, Trace: make([]measure.Frame, job.Frames), Result: measure.Result{
			Scene: name, Model: name, Renderer: name, Mode: job.Mode, Frames: job.Frames, MsP50: ms, MsMean: ms, MsMax: ms, MsTasks: ms,
			Pools: []measure.PoolResult{{Name: name}},
		}}
		for k := range run.Trace {
			run.Trace[k].Time = each
		}
		if job.Mode == "unpooled" {
			run.Trace[job.Frames-1].Collections = 1
		}
		if job.Screenshot {
			return compare.Run{Result: run.Result, PNG: []byte("png")}, noWindow
		}
		return run, nil
	}
	c, err := compare.Compare(t.Context(), compare.Options{Runner: runner, Modes: []string{"pooled", "unpooled"}, Runs: 6, Frames: frames, BreakEven: true, Screenshot: true})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := report.Write(&out, c, []string{"respawn", "-model " + name}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestNamesStayText(t *testing.T) {
	const name = `"></title><script>alert(1)</script>`
	html := page(t, name, 10, time.Millisecond, errors.New(name))
	if strings.Contains(html, "<script") || strings.Count(html, "&lt;script&gt;") < 7 {
		t.Error(html)
	}
}

func TestThePageNeedsNothingElse(t *testing.T) {
	html := page(t, "cube", 10, time.Millisecond, nil)
	for _, link := range regexp.MustCompile(`(src=|href=|url\(|@import).{6}`).FindAllString(html, -1) {
		if !strings.HasSuffix(link, `"data:`) {
			t.Error(link)
		}
	}
	if !strings.Contains(html, `src="data:image/png;base64,cG5n"`) {
		t.Error("no screenshot")
	}
}

func TestAMissingScreenshotIsSaidToBeMissing(t *testing.T) {
	if html := page(t, "cube", 10, time.Millisecond, errors.New("no display")); strings.Contains(html, "<img") || !strings.Contains(html, "There is none") {
		t.Error(html)
	}
}

func TestChartsStayFiniteAndSmallAndKeepTheirCollections(t *testing.T) {
	for _, frames := range []int{1, 600, 50_001} {
		for _, each := range []time.Duration{0, time.Microsecond, time.Minute} {
			html := page(t, "cube", frames, each, nil)
			broken := regexp.MustCompile(`NaN|Inf|ZgotmplZ`).FindString(html)
			if marks := strings.Count(html, `<circle class="collection"`); broken != "" || marks != 1 || len(html) > 200_000 {
				t.Errorf("%d frames of %v: %q, %d marks, %d bytes", frames, each, broken, marks, len(html))
			}
		}
	}
}
