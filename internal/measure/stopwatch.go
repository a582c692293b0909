// Package measure times frames and counts what they allocate, without allocating.
package measure

import (
	"time"

	"github.com/respawn/respawn/internal/clock"
)

// Phase is a part of a frame.
type Phase uint8

// The phases. Drawing takes in the overlay, waiting for GL, the swap and the window's events.
const (
	Drawing Phase = iota
	Spawning
	Releasing
	Tasks
	Physics
	phases
)

// Stopwatch shares out time among the phases. The zero value is ready, and in Drawing.
type Stopwatch struct {
	spent [phases]time.Duration
	phase Phase
	since time.Duration
}

// Enter charges the time from now on to a phase. It is nearly free if that is the current one.
func (w *Stopwatch) Enter(phase Phase) {
	if phase != w.phase {
		w.charge()
		w.phase = phase
	}
}

func (w *Stopwatch) charge() {
	now := clock.Now()
	w.spent[w.phase] += now - w.since
	w.since = now
}

func (w *Stopwatch) reset() { *w = Stopwatch{since: clock.Now()} }
