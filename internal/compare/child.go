package compare

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/respawn/respawn/internal/measure"
)

// Job asks for one measured run.
type Job struct {
	Mode              string
	Frames            int
	Flags             []string // the rest of its command line
	Trace, Screenshot bool
}

// Run is a finished job.
type Run struct {
	measure.Result
	Trace    []measure.Frame
	PNG      []byte
	Warnings []string
	Took     time.Duration // from the start of the process to its end
}

// Runner carries out a job.
type Runner func(context.Context, Job) (Run, error)

// Refusal is the line with which a child process gave up.
type Refusal struct {
	Message string
	Usage   bool // a flag was wrong
}

func (r *Refusal) Error() string { return r.Message }

// Child returns a Runner that gives each job a fresh process of the program at executable, so that
// no run inherits another's heap.
func Child(executable string) Runner {
	return func(ctx context.Context, job Job) (Run, error) {
		args := slices.Concat(job.Flags, []string{"-json", "-mode=" + job.Mode, "-frames=" + strconv.Itoa(job.Frames)})
		if !job.Trace && !job.Screenshot {
			return execute(ctx, executable, args)
		}
		dir, err := os.MkdirTemp("", "respawn-")
		if err != nil {
			return Run{}, fmt.Errorf("cannot make a temporary folder: %w; set TMPDIR to one that can be written", err)
		}
		defer os.RemoveAll(dir)

		file := filepath.Join(dir, "output")
		flag := "-csv="
		if job.Screenshot {
			flag = "-screenshot="
		}
		run, err := execute(ctx, executable, append(args, flag+file))
		switch {
		case err != nil:
		case job.Screenshot:
			run.PNG, err = os.ReadFile(file)
		default:
			run.Trace, err = readTrace(file)
		}
		return run, err
	}
}

func execute(ctx context.Context, executable string, args []string) (run Run, err error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, executable, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	err = cmd.Run()
	run.Took = time.Since(start)

	var refusal string
	var foreign []string // from the driver or Go's runtime
	for line := range strings.Lines(stderr.String()) {
		line = strings.TrimSpace(line)
		if warning, ok := strings.CutPrefix(line, "respawn: warning: "); ok {
			run.Warnings = append(run.Warnings, warning)
		} else if message, ok := strings.CutPrefix(line, "respawn: "); ok {
			refusal = message
		} else if line != "" {
			foreign = append(foreign, line)
		}
	}

	var exit *exec.ExitError
	switch {
	case err == nil:
		if err := json.Unmarshal(stdout.Bytes(), &run.Result); err != nil {
			return Run{}, fmt.Errorf("a run printed no result (%w); try the same flags without -compare", err)
		}
		return run, nil
	case !errors.As(err, &exit):
		return Run{}, fmt.Errorf("cannot start a run: %w", err)
	case refusal != "":
		return Run{}, &Refusal{refusal, exit.ExitCode() == 2}
	case len(foreign) > 0:
		err = fmt.Errorf("%w, %.200s", err, foreign[0])
	}
	return Run{}, fmt.Errorf("a run died (%w); if memory ran out, lower -n", err)
}

// readTrace reads what [measure.Recorder.WriteCSV] wrote.
func readTrace(path string) (trace []measure.Frame, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	rows := bufio.NewScanner(f)
	rows.Scan() // the header
	for rows.Scan() {
		var number, collections int
		var ms float64
		if _, err := fmt.Sscanf(rows.Text(), "%d,%f,%d", &number, &ms, &collections); err != nil {
			return nil, fmt.Errorf("a run's frame times are damaged: %w", err)
		}
		trace = append(trace, measure.Frame{Time: time.Duration(ms*float64(time.Millisecond) + 0.5), Collections: collections})
	}
	return trace, rows.Err()
}
