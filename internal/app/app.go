// Package app is the respawn program: it reads the flags and runs what they ask for.
package app

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/internal/outfile"
	"github.com/respawn/respawn/internal/scenefile"
)

const version = "0.1.0"

// Main runs the program on the main thread and returns its exit status. After a signal it may end
// the process instead.
func Main(args []string, stdout, stderr *os.File) (status int) {
	p := &program{stdout: stdout, stderr: stderr, files: &outfile.Writer{Stdout: stdout, Stderr: stderr}, started: clock.Now()}
	p.stop = handleSignals(func() {
		p.files.Abandon()
		os.Exit(p.fail(errInterrupted))
	})
	defer func() {
		if bug := recover(); bug != nil {
			status = p.fail(internalError(bug))
		}
	}()

	var err error
	if p.options, err = parseFlags(args); errors.Is(err, flag.ErrHelp) {
		_, err = io.WriteString(stdout, help())
	} else if err == nil {
		err = p.run()
	}
	if err != nil {
		return p.fail(err)
	}
	return 0
}

func internalError(panicked any) error {
	return fmt.Errorf("internal error: %v; please report it with the command line", panicked)
}

type program struct {
	*options
	stop           *stopper
	stdout, stderr io.Writer
	files          *outfile.Writer
	started        time.Duration
}

// fail prints an error on one line, and returns the exit status for it.
func (p *program) fail(err error) int {
	fmt.Fprintln(p.stderr, "respawn:", strings.Join(strings.FieldsFunc(err.Error(), func(r rune) bool { return r < ' ' }), " "))
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

func (p *program) run() error {
	switch {
	case p.version:
		_, err := fmt.Fprintf(p.stdout, "respawn %s (%s %s/%s)\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return err
	case p.printScene != "":
		source, err := scenefile.Source(p.printScene)
		if err != nil {
			return usagef("-print-scene: %w", err)
		}
		_, err = p.stdout.Write(source)
		return err
	case p.inspect != "":
		return p.inspectModel()
	}

	s, err := loadScene(p.scene, p.overrides)
	if err != nil {
		return err
	}
	if err := p.checkOutputs(); err != nil {
		return err
	}
	if p.compare {
		return p.compareModes(s)
	}
	return p.play(s)
}

func loadScene(name string, overrides scenefile.Overrides) (*scenefile.Scene, error) {
	s, err := scenefile.Load(name)
	if errors.Is(err, scenefile.ErrUnknown) {
		return nil, usageError{err}
	}
	if err != nil {
		return nil, err
	}
	if s, err = s.With(overrides); err != nil {
		return nil, usageError{err}
	}
	return s, nil
}
