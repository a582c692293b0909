package app

import (
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/respawn/respawn/internal/outfile"
	"github.com/respawn/respawn/internal/scenefile"
)

// checkOutputs finds out before the run that a file cannot be written, or would replace an input or
// another output.
func (p *program) checkOutputs(s *scenefile.Scene) error {
	taken := []string{s.Name}
	for _, pool := range s.Pools {
		taken = append(taken, pool.Model.Name)
	}
	taken = slices.DeleteFunc(taken, func(name string) bool { return filepath.Ext(name) == "" }) // built in
	for _, path := range []string{p.screenshot, p.animation, p.dump, p.csv, p.report, p.bench, p.cpuProfile, p.memProfile} {
		if path == "" {
			continue
		}
		if slices.ContainsFunc(taken, func(other string) bool { return outfile.Replaces(path, other) }) {
			return usagef("%s is named twice, and writing it would replace the other; choose another output file", path)
		}
		if err := outfile.Check(path); err != nil {
			return err
		}
		taken = append(taken, path)
	}
	return nil
}

type output struct {
	path string // empty if it was not asked for
	fill func(io.Writer) error
}

// writeAll writes every file that was asked for, even if another fails.
func writeAll(outputs ...output) (err error) {
	for _, o := range outputs {
		if o.path != "" {
			err = errors.Join(err, outfile.Write(o.path, o.fill))
		}
	}
	return err
}
