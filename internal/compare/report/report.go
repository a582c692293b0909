// Package report writes a comparison as one HTML page that needs no script and no other file.
package report

import (
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"time"

	"github.com/respawn/respawn/internal/compare"
)

//go:embed page.html chart.html style.css
var files embed.FS

type page struct {
	*compare.Comparison
	Command []string
	Date    string
	Machine compare.Machine
	Picture template.URL
	Alpha   float64

	Remarks               []compare.Note
	Rungs                 []rung
	Sections              []section
	Timelines             []timeline
	Percentiles, RunByRun chart
	Bars                  []bar
	Savings               chart
}

type section struct {
	Group compare.Group
	Rows  []row
}

type row struct {
	compare.Metric
	Cells []cell
}

type cell struct {
	compare.Figure
	Value, Class string
	Compared     bool
}

// Write writes the page. command is the parts of the command line, which the page does not break.
func Write(w io.Writer, c *compare.Comparison, command []string) error {
	layout, err := template.New("page.html").Funcs(template.FuncMap{
		"number":  compare.Number[float64],
		"whole":   compare.Number[int],
		"flip":    func(at float64) float32 { return float32(100 - at) },
		"percent": func(share float64) float64 { return 100 * share },
	}).ParseFS(files, "*")
	if err != nil {
		return err
	}
	p := page{
		Comparison: c, Command: command, Date: time.Now().Format("2006-01-02 15:04 MST"), Machine: compare.ThisMachine(), Alpha: compare.Alpha,
		Sections: sections(c), Timelines: timelines(c.Modes), Percentiles: percentiles(c.Modes), RunByRun: runByRun(c.Modes, "ms_p50"),
		// The break-even has a section of its own.
		Remarks: slices.DeleteFunc(c.Notes(), func(n compare.Note) bool { return n.Topic == compare.BreakEvenTopic }),
	}
	if c.Ladder != nil {
		p.Rungs = rungs(c.Ladder)
	}
	if c.Baseline.Runs[0].Phased {
		p.Bars = bars(c.Modes)
	}
	if c.Sweep != nil {
		p.Savings = sweepChart(c.Sweep)
	}
	if c.Screenshot != nil {
		p.Picture = template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(c.Screenshot))
	}
	return layout.Execute(w, p)
}

func sections(c *compare.Comparison) (all []section) {
	for _, metric := range c.Metrics() {
		if len(all) == 0 || all[len(all)-1].Group != metric.Group {
			all = append(all, section{Group: metric.Group})
		}
		r := row{Metric: metric}
		for _, m := range c.Modes {
			f := m.Figures[metric.Key]
			next := cell{Figure: f, Value: compare.Number(metric.Shown(f.Median)), Compared: m != c.Baseline}
			if f.Differs {
				next.Class = "worse"
				if f.Rose() == (metric.Unit == "fps") {
					next.Class = "better"
				}
			}
			r.Cells = append(r.Cells, next)
		}
		last := &all[len(all)-1]
		last.Rows = append(last.Rows, r)
	}
	return all
}
