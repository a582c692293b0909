// Package app is the respawn program: it reads the flags and runs what they ask for.
package app

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/respawn/respawn/internal/scenefile"
)

const version = "0.1.0"

// Main runs the program on the main thread and returns its exit status.
func Main(args []string, stdout, stderr io.Writer) (status int) {
	started := time.Now()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once

	fail := func(err error) int {
		fmt.Fprintln(stderr, "respawn:", strings.Join(strings.FieldsFunc(err.Error(), func(r rune) bool { return r < ' ' }), " "))
		if errors.As(err, new(usageError)) {
			return 2
		}
		return 1
	}
	defer func() {
		if bug := recover(); bug != nil {
			status = fail(fmt.Errorf("internal error: %v; please report it with the command line", bug))
		}
	}()

	o, err := parseFlags(args)
	if errors.Is(err, flag.ErrHelp) {
		printHelp(stdout)
		return 0
	}
	if err == nil {
		err = (&program{ctx: ctx, options: o, stdout: stdout, stderr: stderr, started: started}).run()
	}
	if err != nil {
		return fail(err)
	}
	return 0
}

type program struct {
	*options
	ctx            context.Context // done after Ctrl-C
	stdout, stderr io.Writer
	started        time.Time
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
	if err := p.checkOutputs(s); err != nil {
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
