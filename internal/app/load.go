package app

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
)

const (
	quickLoad   = 300 * time.Millisecond // a load that fails within it shows no window
	loadingPoll = 50 * time.Millisecond  // between frames that show progress alone
)

// A load is slow work on another goroutine, which leaves the main one free for the window.
type load struct {
	name     string
	progress atomic.Uint32 // the bits of a float32 from 0 to 1
	cancel   context.CancelFunc
	ended    chan struct{}
	err      error // read it, and whatever the work wrote, only once it has ended
}

// A loadWork may report its progress from any goroutine.
type loadWork func(ctx context.Context, progress func(done float32)) error

func startLoad(ctx context.Context, name string, work loadWork) *load {
	ctx, cancel := context.WithCancel(ctx)
	l := &load{name: filepath.Base(name), cancel: cancel, ended: make(chan struct{})}
	go func() {
		defer close(l.ended)
		defer cancel()
		defer func() {
			if bug := recover(); bug != nil {
				l.err = internalError(bug)
			}
		}()
		l.err = work(ctx, func(done float32) { l.progress.Store(math.Float32bits(done)) })
	}()
	return l
}

func (l *load) done() bool {
	select {
	case <-l.ended:
		return true
	default:
		return false
	}
}

func (l *load) endsWithin(d time.Duration) bool {
	select {
	case <-l.ended:
		return true
	case <-time.After(d):
		return false
	}
}

func (l *load) status() loading {
	return loading{name: l.name, done: math.Float32frombits(l.progress.Load())}
}

// await does work at start-up. A run that follows the clock shows its progress meanwhile, in a window
// that it opens unless the work is quick.
func (r *run) await(name string, work loadWork) error {
	if r.measuring() {
		return work(r.stop.ctx, nil)
	}
	l := startLoad(r.stop.ctx, name, work)
	defer l.cancel()
	if r.screen == nil && l.endsWithin(quickLoad) {
		return l.err
	}
	if err := r.needScreen(); err != nil {
		return err
	}
	for !l.endsWithin(loadingPoll) {
		if glfw.PollEvents(); r.stopped() {
			return errInterrupted
		}
		status := l.status()
		r.screen.window.SetTitle(fmt.Sprintf("respawn, loading %s: %d%%", status.name, int(100*status.done)))
		r.screen.showLoading(status)
	}
	return l.err
}
