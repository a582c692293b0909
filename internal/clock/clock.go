// Package clock reads a monotonic clock that resolves microseconds on every
// system. The clock of package time ticks every 0.5 to 15.6 ms on Windows,
// which is longer than most frames.
package clock

import "time"

// Now returns the time since an arbitrary moment, which is the same throughout
// a process. It never goes back, and allocates nothing.
func Now() time.Duration { return now() }
