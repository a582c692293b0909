package compare

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"runtime"

	"github.com/respawn/respawn/internal/measure"
)

// WriteJSON writes the comparison as one object.
func (c *Comparison) WriteJSON(w io.Writer) error {
	modes := map[string]*Mode{}
	for _, m := range c.Modes {
		modes[m.Label] = m
	}
	return json.NewEncoder(w).Encode(struct {
		Format      int                  `json:"format"`
		Verdict     string               `json:"verdict"`
		Notes       []Note               `json:"notes"`
		Subject     string               `json:"subject"`
		Baseline    string               `json:"baseline"`
		Runs        int                  `json:"runs"`
		SameState   bool                 `json:"same_state"`
		EngineShare float64              `json:"engine_share"`
		Pools       []measure.PoolResult `json:"pools"`
		BreakEven   *Sweep               `json:"break_even"`
		Ladder      *Ladder              `json:"ladder"`
		StillPooled []string             `json:"still_pooled"`
		Machine     Machine              `json:"machine"`
		Modes       map[string]*Mode     `json:"modes"`
	}{
		1, c.Verdict(), c.Notes(), c.Subject.Label, c.Baseline.Label, c.Runs, c.SameState, c.EngineShare(), c.Subject.Pools, c.Sweep,
		c.Ladder, append([]string{}, c.StillPooled...), ThisMachine(), modes,
	})
}

// WriteCSV writes a row for each frame of each run.
func (c *Comparison) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "mode,run,frame,ms,collections")
	for _, m := range c.Modes {
		for k, run := range m.Runs {
			for i, f := range run.Trace {
				fmt.Fprintf(out, "%s,%d,%d,%.6f,%d\n", m.Label, k+1, i+1, measure.Ms(f.Time), f.Collections)
			}
		}
	}
	return out.Flush()
}

// WriteBench writes a line for each run in Go's benchmark format, where an operation is a frame.
func (c *Comparison) WriteBench(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "goos: %s\ngoarch: %s\n", runtime.GOOS, runtime.GOARCH)
	if cpu := ThisMachine().CPU; cpu != "" {
		fmt.Fprintf(out, "cpu: %s\n", cpu)
	}
	base := c.Baseline
	fmt.Fprintf(out, "renderer: %s\nscene: %s\nmodel: %s\ndetail: %v\n", plain(base.Renderer), plain(base.Scene), plain(base.Model), base.Detail)
	for _, m := range c.Modes {
		for _, r := range m.Runs {
			fmt.Fprintf(out, "BenchmarkFrame/n=%d/rate=%.10g/mode=%s %d %.0f ns/op %.0f p50-ns %.0f p99-ns %.0f B/op %.2f allocs/op %.0f startup-ns %d peak-B\n",
				r.N, r.Rate, m.Label, r.Frames, r.MsMean*1e6, r.MsP50*1e6, r.MsP99*1e6, r.BytesPerFrame, r.AllocsPerFrame, r.StartupMs*1e6, r.PeakRSSBytes)
		}
	}
	return out.Flush()
}
