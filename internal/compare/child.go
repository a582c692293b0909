package compare

import (
	"bufio"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/respawn/respawn/internal/clock"
)

// Interrupted starts the message of a run that was stopped before it had a result.
const Interrupted = "interrupted"

const (
	// jobVariable holds the job of a process that is a run of a comparison. Its standard input is
	// then a pipe from that comparison.
	jobVariable = "RESPAWN_JOB"

	// A run's own lines on stdout, among whatever the game prints. An answer follows the second.
	begunLine, answerLine = "\x00respawn: begun\n", "\x00respawn: answer\n"

	beginLimit = time.Minute // for a program to get from its start to the comparison
	exitLimit  = time.Second // for processes that a run has started to let go of its pipes
)

type answer struct {
	Run     Run
	Failure string
}

// Child returns a Runner that gives each job a fresh process of a program, so that no run inherits
// another's heap or window. All comes back through pipes, so a killed comparison leaves no files.
func Child(executable string, args []string) Runner {
	return func(ctx context.Context, job Job) (Run, error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		astray := time.AfterFunc(beginLimit, func() { cancel(errAstray) })
		defer astray.Stop()

		encoded, err := json.Marshal(job)
		if err != nil {
			return Run{}, err
		}
		stdout, sink := io.Pipe()
		var stderr lastWords
		cmd := exec.CommandContext(ctx, executable, args...)
		cmd.Stdout, cmd.Stderr, cmd.WaitDelay = sink, &stderr, exitLimit
		// The last two keep Mesa's and NVIDIA's drivers from waiting for the display.
		cmd.Env = append(os.Environ(), jobVariable+"="+string(encoded), "vblank_mode=0", "__GL_SYNC_TO_VBLANK=0")
		start := clock.Now()
		if _, err = cmd.StdinPipe(); err == nil {
			err = cmd.Start()
		}
		if err != nil {
			return Run{}, fmt.Errorf("cannot start a run: %w", err)
		}
		go func() { sink.CloseWithError(cmd.Wait()) }()

		got, err := listen(stdout, func() { astray.Stop() })
		switch {
		case got != nil && got.Failure != "":
			return Run{}, errors.New(got.Failure)
		case got != nil:
			got.Run.Took = clock.Now() - start
			return got.Run, nil
		case astray.Stop() && err == nil, errors.Is(context.Cause(ctx), errAstray):
			return Run{}, errAstray
		case err == nil:
			return Run{}, errors.New("a run exited before its frames were timed; the game must not end the program")
		}
		return Run{}, fmt.Errorf("a run died (%w)%s", err, stderr.cause())
	}
}

var errAstray = errors.New("a run did not get to the comparison; started again with the same arguments, the program must reach compare.Run by itself")

// listen reads a run's stdout to its end. The error is that of the process.
func listen(stdout io.Reader, begun func()) (got *answer, err error) {
	in := bufio.NewReader(stdout)
	for {
		line, err := in.ReadSlice('\n')
		switch {
		case errors.Is(err, io.EOF):
			return got, nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return got, err
		case string(line) == begunLine:
			begun()
		case string(line) == answerLine:
			if got = new(answer); gob.NewDecoder(in).Decode(got) != nil {
				got = nil
			}
		}
	}
}

// lastWords keeps the line of a run's stderr that best says why it died: that with which Go's runtime
// begins a crash, or else the last.
type lastWords struct {
	line    string
	next    []byte // the start of a line that has not ended; the runtime writes word by word
	crashed bool
}

func (w *lastWords) Write(text []byte) (int, error) {
	const longest = 300
	for _, b := range text {
		if b == '\n' {
			w.endLine()
		} else if len(w.next) < longest {
			w.next = append(w.next, b)
		}
	}
	return len(text), nil
}

func (w *lastWords) endLine() {
	line := strings.TrimSpace(string(w.next))
	if w.next = w.next[:0]; line == "" || w.crashed {
		return
	}
	w.line = line
	for _, start := range [...]string{"panic:", "fatal error:", "runtime:", "SIG"} {
		w.crashed = w.crashed || strings.HasPrefix(line, start)
	}
}

func (w *lastWords) cause() string {
	if w.endLine(); w.line == "" {
		return "; if memory ran out, use fewer objects"
	}
	return ": " + plain(w.line)
}

// Serve returns at once, unless this process is a run of a comparison. It then does its job by play,
// sends the outcome and exits. play may call finish, on any goroutine, to do so sooner.
func Serve(play func(job Job, finish func(Run, error)) (Run, error)) {
	encoded := os.Getenv(jobVariable)
	if encoded == "" {
		return
	}
	WhenOrphaned(func() { os.Exit(1) })
	_ = os.Unsetenv(jobVariable) // a process that the game starts is no run
	stdout := os.Stdout          // whatever the game makes of the variable
	_, _ = stdout.WriteString("\n" + begunLine)

	var first sync.Mutex
	finish := func(run Run, err error) {
		first.Lock()
		a := answer{Run: run}
		if err != nil {
			a = answer{Failure: err.Error()}
		}
		// In one write, so that nothing that another goroutine prints gets in between.
		var message strings.Builder
		message.WriteString("\n" + answerLine)
		if err = gob.NewEncoder(&message).Encode(a); err == nil {
			_, err = stdout.WriteString(message.String())
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(1) // not 0, which a test binary would take for a test that has cut the others short
	}
	var job Job
	if err := json.Unmarshal([]byte(encoded), &job); err != nil {
		finish(Run{}, fmt.Errorf("%s is set, but not by a comparison: %w", jobVariable, err))
	}
	finish(play(job, finish))
}

// WhenOrphaned calls end on another goroutine if this process is a run of a comparison, and that
// has died. However it dies, the system closes its end of the pipe.
func WhenOrphaned(end func()) {
	if os.Getenv(jobVariable) == "" {
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		end()
	}()
}
