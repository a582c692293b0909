package app

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/respawn/respawn/internal/compare"
	"github.com/respawn/respawn/internal/compare/report"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/scene"
)

func (p *program) compareModes(s *scenefile.Scene) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot find the program to start its runs: %w", err)
	}
	if len(p.outputFlags()) > 0 {
		if _, err := p.readInputs(p.stop.ctx, s, scenefile.NewLoader(), scene.LoadOptions{NoLevels: true}); err != nil {
			return err
		}
		debug.FreeOSMemory() // for the runs
	}
	forRuns := maps.Clone(p.given)
	for _, own := range []string{"compare", "modes", "runs", "frames", "json", "report", "bench", "csv"} {
		delete(forRuns, own)
	}
	bar := progress{out: p.stderr}
	p.stop.looping.Store(true)
	c, err := compare.Compare(p.stop.ctx, compare.Options{
		Runner: compare.Child(self), Modes: p.modes, Runs: p.runs, Frames: p.frames,
		Flags: arguments(forRuns), SweepFlags: p.sweepFlags(s.Pools[0].Model),
		Traces: p.report != "" || p.csv != "", Screenshot: p.report != "", Progress: bar.show,
	})
	p.stop.looping.Store(false)
	bar.clear()
	if refusal := (*compare.Refusal)(nil); errors.As(err, &refusal) && refusal.Usage {
		return usageError{err}
	}
	if err != nil {
		return err
	}
	p.warn(c.Warnings)

	// The files come first, since a closed pipe on stdout ends the program.
	err = p.writeAll(
		output{p.report, func(w io.Writer) error { return report.Write(w, c, p.commandLine()) }},
		output{p.bench, c.WriteBench},
		output{p.csv, c.WriteCSV},
	)
	if p.json {
		return errors.Join(err, c.WriteJSON(p.summaryOutput()))
	}
	return errors.Join(err, c.WriteText(p.summaryOutput()))
}

// sweepFlags put the scene's main model, which a scene file may have named, on the fountain.
func (p *program) sweepFlags(model scenefile.Model) []string {
	flags := map[string][]string{
		"model": {model.Name}, "z-up": {fmt.Sprint(model.ZUp)}, "keep-origin": {fmt.Sprint(model.KeepOrigin)},
		"only": model.Only.List(), "without": model.Without.List(), "threads": p.given["threads"],
	}
	if model.Size != 0 {
		flags["model-size"] = []string{fmt.Sprint(model.Size)}
	}
	return arguments(flags)
}

func arguments(flags map[string][]string) (args []string) {
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		for _, value := range flags[name] {
			args = append(args, "-"+name+"="+value)
		}
	}
	return args
}

// commandLine returns the program and its flags, in a form that is safe to paste into a POSIX shell.
func (p *program) commandLine() []string {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,/+:"
	words := []string{"respawn"}
	for _, group := range p.groups() {
		for _, f := range group.flags {
			for _, value := range p.given[f.name] {
				switch {
				case f.argument == "":
					words = append(words, strings.TrimSuffix("-"+f.name+"="+value, "=true"))
				case strings.Trim(value, harmless) == "":
					words = append(words, "-"+f.name+" "+value)
				default:
					words = append(words, "-"+f.name+" '"+strings.ReplaceAll(value, "'", `'\''`)+"'")
				}
			}
		}
	}
	return words
}

// progress shows a bar for each task of a comparison, if out is a terminal. The bar is drawn only
// between runs, so that it takes no time from one.
type progress struct {
	out  io.Writer
	task string
	bar  *progressbar.ProgressBar
}

func (p *progress) show(task string, done, total int) {
	if f, isFile := p.out.(*os.File); !isFile || !term.IsTerminal(int(f.Fd())) {
		return
	}
	if task != p.task {
		p.clear()
		p.task = task
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(task),
			progressbar.OptionSetWidth(30), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	}
	p.bar.ChangeMax(total)
	_ = p.bar.Set(done) // a bar that cannot be drawn is no reason to stop
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
