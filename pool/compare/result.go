package compare

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/respawn/respawn/internal/compare"
	"github.com/respawn/respawn/internal/compare/report"
)

// Result is the outcome of a comparison. Its writers give every figure.
type Result struct {
	Verdict     string         // whether pooling alone helps, in a sentence
	Gain        string         // what the ladder found; empty unless Pooled and Unpooled were compared
	Sizes       map[string]int // for each pool, what would have met the demand with a tenth to spare
	StillPooled []string       // the pools that could not be unpooled
	Warnings    []string       // of [Description], each once

	all *compare.Comparison
}

func newResult(c *compare.Comparison) *Result {
	r := &Result{Verdict: c.Verdict(), Sizes: map[string]int{}, StillPooled: c.StillPooled, Warnings: c.Warnings, all: c}
	if c.Ladder != nil {
		r.Gain = c.Ladder.Gain
	}
	for _, p := range c.Subject.Pools {
		r.Sizes[p.Name] = p.Recommended
	}
	return r
}

// WriteText writes the figures, the verdict, the sizes and the ladder, for a terminal of 100 columns.
func (r *Result) WriteText(w io.Writer) error { return r.all.WriteText(w) }

// WriteHTML writes a report with charts, as one page that needs no script and no other file. It
// shows the program's command line.
func (r *Result) WriteHTML(w io.Writer) error { return report.Write(w, r.all, commandLine()) }

// WriteJSON writes one object on a line.
func (r *Result) WriteJSON(w io.Writer) error { return r.all.WriteJSON(w) }

// WriteCSV writes a row for each frame of each mode's runs.
func (r *Result) WriteCSV(w io.Writer) error { return r.all.WriteCSV(w) }

// WriteBench writes a line for each of those runs, for benchstat.
func (r *Result) WriteBench(w io.Writer) error { return r.all.WriteBench(w) }

func programName() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

// commandLine returns the program and each flag with its value, in a form that is safe to paste into
// a POSIX shell.
func commandLine() []string {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,/+:="
	parts := []string{programName()}
	for _, arg := range os.Args[1:] {
		if arg == "" || strings.Trim(arg, harmless) != "" {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		if strings.HasPrefix(arg, "-") {
			parts = append(parts, arg)
		} else {
			parts[len(parts)-1] += " " + arg
		}
	}
	return parts
}
