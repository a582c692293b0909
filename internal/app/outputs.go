package app

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/respawn/respawn/internal/outfile"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/scene"
)

// An outputFlag is a flag that names a file to write.
type outputFlag struct {
	name, path string
	lines      bool // it is lines of text, which other lines may follow
}

// outputFlags returns those that were given.
func (o *options) outputFlags() []outputFlag {
	return slices.DeleteFunc([]outputFlag{
		{"screenshot", o.screenshot, false}, {"animation", o.animation, false}, {"report", o.report, false},
		{"cpuprofile", o.cpuProfile, false}, {"memprofile", o.memProfile, false},
		{"dump", o.dump, true}, {"csv", o.csv, true}, {"bench", o.bench, true},
	}, func(f outputFlag) bool { return f.path == "" })
}

// checkOutputs finds out before the run that a file cannot be written, or would spoil another output.
func (p *program) checkOutputs() error {
	flags := p.outputFlags()
	for k, f := range flags {
		stream := p.files.Stream(f.path)
		for _, other := range flags[:k] {
			clash := outfile.Same(f.path, other.path)
			if otherStream := p.files.Stream(other.path); stream != nil || otherStream != nil {
				clash = stream == otherStream && (!f.lines || !other.lines)
			}
			if clash {
				return usagef("%s is named twice, by -%s and -%s; choose another output file", f.path, other.name, f.name)
			}
		}
		if err := p.files.Check(f.path); err != nil {
			return err
		}
	}
	return nil
}

// readInputs loads a scene's models, and refuses an output that would replace any file that was read.
func (p *program) readInputs(ctx context.Context, s *scenefile.Scene, loader *scenefile.Loader, opts scene.LoadOptions) (scenefile.Models, error) {
	models, err := loader.Load(ctx, s, opts)
	if err != nil {
		return nil, err
	}
	inputs := models.Files()
	if s.File != "" {
		inputs = append(inputs, s.File)
	}
	for _, f := range p.outputFlags() {
		if f.path != outfile.Stdout && slices.ContainsFunc(inputs, func(input string) bool { return outfile.Same(f.path, input) }) {
			return nil, usagef("%s is named twice: the scene is read from it, and -%s would replace it; choose another output file", f.path, f.name)
		}
	}
	return models, nil
}

// summaryOutput returns stdout, unless a file goes there that a summary would damage.
func (p *program) summaryOutput() io.Writer {
	if slices.ContainsFunc(p.outputFlags(), func(f outputFlag) bool { return !f.lines && p.files.Stream(f.path) == p.files.Stdout }) {
		return p.stderr
	}
	return p.stdout
}

type output struct {
	path string // empty if it was not asked for
	fill func(io.Writer) error
}

// writeAll writes every file that was asked for, even if another fails. Those for stdout or stderr
// come last, since a closed pipe there ends the program.
func (p *program) writeAll(outputs ...output) (err error) {
	for _, streams := range []bool{false, true} {
		for _, o := range outputs {
			if o.path != "" && (p.files.Stream(o.path) != nil) == streams {
				err = errors.Join(err, p.files.Write(o.path, o.fill))
			}
		}
	}
	return err
}
