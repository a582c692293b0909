package app

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/respawn/respawn/internal/compare"
)

var errInterrupted = errors.New(compare.Interrupted + " before the result was written")

const (
	repeatDelay = 300 * time.Millisecond // `timeout` signals a process and then its group, which is one request
	frameGrace  = 3 * time.Second        // for the frame under way to end
)

// A stopper decides what a signal does. While frames are being timed, or runs compared, it asks the
// loop to end. At any other time there is nothing to save, and no loop that would hear, so it exits.
type stopper struct {
	ctx     context.Context // done when the loop should end
	looping atomic.Bool
}

// handleSignals calls exit, on another goroutine, when the process has to end at once.
func handleSignals(exit func()) *stopper {
	ctx, cancel := context.WithCancelCause(context.Background())
	s := &stopper{ctx: ctx}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	compare.WhenOrphaned(exit)
	go func() {
		defer exit()
		var cause error
		if <-signals == syscall.SIGHUP {
			cause = errInterrupted
		}
		if !s.looping.Load() {
			return
		}
		cancel(cause)
		time.Sleep(repeatDelay)
		if len(signals) > 0 {
			<-signals
		}
		select {
		case <-signals:
		case <-time.After(frameGrace):
			if !s.looping.Load() { // the result is being written
				<-signals
			}
		}
	}()
	return s
}

// finish is for when all has been said, and only closing is left.
func (s *stopper) finish() { signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP) }

func (s *stopper) requested() bool { return s.ctx.Err() != nil }

// hungUp reports that the terminal has gone, so that nobody has asked for a partial result.
func (s *stopper) hungUp() bool { return errors.Is(context.Cause(s.ctx), errInterrupted) }
