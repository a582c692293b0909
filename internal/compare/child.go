package compare

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/respawn/respawn/internal/clock"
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

// Interrupted starts the message of a run that was stopped before it had a result.
const Interrupted = "interrupted"

// childVariable is set in the environment of a run whose standard input is a pipe from a comparison.
const childVariable = "RESPAWN_CHILD"

// Child returns a Runner that gives each job a fresh process of the program at executable, so that
// no run inherits another's heap. All comes back through pipes, so a killed comparison leaves no files.
func Child(executable string) Runner {
	return func(ctx context.Context, job Job) (run Run, err error) {
		args := slices.Concat(job.Flags, []string{"-json", "-mode=" + job.Mode, "-frames=" + strconv.Itoa(job.Frames)})
		if job.Screenshot {
			args = append(args, "-screenshot=-")
		} else if job.Trace {
			args = append(args, "-csv=-")
		}
		run, output, err := execute(ctx, executable, args)
		switch {
		case err != nil:
		case job.Screenshot:
			run.PNG = output
		case job.Trace:
			run.Trace, err = readTrace(output)
		}
		return run, err
	}
}

// WhenOrphaned calls end on another goroutine if this process is a run of a comparison, and that
// has died. However it dies, the system closes its end of the pipe.
func WhenOrphaned(end func()) {
	if os.Getenv(childVariable) == "" {
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		end()
	}()
}

// execute also returns what the run wrote to stdout besides its result.
func execute(ctx context.Context, executable string, args []string) (run Run, output []byte, err error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, executable, args...)
	cmd.Stdout, cmd.Stderr, cmd.Env = &stdout, &stderr, append(os.Environ(), childVariable+"=1")
	start := clock.Now()
	if _, err = cmd.StdinPipe(); err == nil {
		err = cmd.Run()
	}
	run.Took = clock.Now() - start

	// The result is the last line of stdout, or on stderr if stdout is a picture.
	output = stdout.Bytes()
	last := bytes.LastIndexByte(bytes.TrimSpace(output), '\n') + 1
	result := output[last:]
	var refusal string
	var foreign []string // from the driver or Go's runtime
	for line := range strings.Lines(stderr.String()) {
		line = strings.TrimSpace(line)
		if warning, ok := strings.CutPrefix(line, "respawn: warning: "); ok {
			run.Warnings = append(run.Warnings, warning)
		} else if message, ok := strings.CutPrefix(line, "respawn: "); ok {
			refusal = message
		} else if strings.HasPrefix(line, `{"format":`) {
			result, last = []byte(line), len(output)
		} else if line != "" {
			foreign = append(foreign, line)
		}
	}

	var exit *exec.ExitError
	switch {
	case err == nil:
		if err := json.Unmarshal(result, &run.Result); err != nil {
			return Run{}, nil, fmt.Errorf("a run printed no result (%w); try the same flags without -compare", err)
		}
		return run, output[:last], nil
	case !errors.As(err, &exit):
		return Run{}, nil, fmt.Errorf("cannot start a run: %w", err)
	case strings.HasPrefix(refusal, Interrupted):
		return Run{}, nil, errors.New("a run was " + refusal)
	case refusal != "":
		return Run{}, nil, &Refusal{refusal, exit.ExitCode() == 2}
	case len(foreign) > 0:
		err = fmt.Errorf("%w, %.200s", err, foreign[0])
	}
	return Run{}, nil, fmt.Errorf("a run died (%w); if memory ran out, lower -n", err)
}

// readTrace reads what [measure.Recorder.WriteCSV] wrote.
func readTrace(csv []byte) (trace []measure.Frame, err error) {
	rows := bufio.NewScanner(bytes.NewReader(csv))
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
