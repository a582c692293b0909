package measure

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/spawner"
)

// Frame is one timed frame.
type Frame struct {
	Time        time.Duration
	Collections int // that ended during it
}

// Recorder times the frames of one run.
type Recorder struct {
	watch  *Stopwatch
	heap   Heap
	recent []Frame // a ring, so that a window left open for days needs no more memory
	frames int
	last   time.Duration

	first, latest HeapCounts
	before, after runtime.MemStats
}

// Start collects garbage, so that every run starts alike, and begins timing. The recorder keeps
// the times of the last keep frames.
func Start(watch *Stopwatch, keep int) *Recorder {
	r := &Recorder{watch: watch, recent: make([]Frame, keep)}
	r.heap.Read()
	allocs.Settle()
	runtime.ReadMemStats(&r.before) // first, as it brings the other counters up to date
	r.first = r.heap.Read()
	r.latest = r.first
	watch.reset()
	r.last = clock.Now()
	return r
}

// EndFrame ends one frame and begins the next. It also returns the allocations counted meanwhile.
func (r *Recorder) EndFrame() (f Frame, allocated int) {
	counts, now := r.heap.Read(), clock.Now()
	f = Frame{now - r.last, int(counts.Collections - r.latest.Collections)}
	allocated = int(counts.Allocs - r.latest.Allocs)
	r.recent[r.frames%len(r.recent)] = f
	r.frames, r.last, r.latest = r.frames+1, now, counts
	return f, allocated
}

// Skip leaves the time since the last frame out of the next one.
func (r *Recorder) Skip() {
	r.last = clock.Now()
	r.watch.since = r.last
}

// Exclude does work in the middle of a frame, and leaves its time, allocations and collections out
// of the figures. It stops the world twice.
func (r *Recorder) Exclude(work func()) {
	start := clock.Now()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	from := r.heap.Read()
	work()
	runtime.ReadMemStats(&after)
	to := r.heap.Read()

	r.before.Mallocs += after.Mallocs - before.Mallocs
	r.before.TotalAlloc += after.TotalAlloc - before.TotalAlloc
	r.before.NumGC += after.NumGC - before.NumGC
	r.before.PauseTotalNs += after.PauseTotalNs - before.PauseTotalNs
	for _, counts := range [...]*HeapCounts{&r.first, &r.latest} {
		counts.Allocs += to.Allocs - from.Allocs
		counts.Collections += to.Collections - from.Collections
		counts.MarkSeconds += to.MarkSeconds - from.MarkSeconds
	}
	took := clock.Now() - start
	r.last += took
	r.watch.since += took
}

// Stop ends the timing and returns a Result with the times and the memory figures filled in.
func (r *Recorder) Stop() Result {
	r.watch.charge()
	runtime.ReadMemStats(&r.after)
	res := Result{
		Format: 1, Frames: r.frames, HeapBytes: r.before.HeapAlloc, PeakRSSBytes: peakRSS(),
		GCCycles:  int(r.after.NumGC - r.before.NumGC),
		GCPauseMs: Ms(time.Duration(r.after.PauseTotalNs - r.before.PauseTotalNs)),
	}
	// The runtime would count a pause once for each core.
	res.GCCPUMs = 1000*(r.latest.MarkSeconds-r.first.MarkSeconds) + res.GCPauseMs
	if r.frames == 0 {
		return res
	}
	frames := float64(r.frames)
	res.AllocsPerFrame = float64(r.after.Mallocs-r.before.Mallocs) / frames
	res.BytesPerFrame = float64(r.after.TotalAlloc-r.before.TotalAlloc) / frames
	for phase, mean := range [...]*float64{Drawing: &res.MsDraw, Spawning: &res.MsSpawn, Releasing: &res.MsRelease, Tasks: &res.MsTasks, Physics: &res.MsPhysics} {
		*mean = Ms(r.watch.spent[phase]) / frames
	}

	var ms []float64
	for _, f := range r.Frames() {
		ms = append(ms, Ms(f.Time))
		if f.Time > spawner.Step {
			res.OverBudget++
		}
	}
	slices.Sort(ms)
	rank := func(share float64) int { return int(math.Ceil(share*float64(len(ms)))) - 1 }
	res.MsP50, res.MsP99, res.MsMax, res.MsMean = ms[rank(0.5)], ms[rank(0.99)], ms[len(ms)-1], mean(ms)
	if slowest := mean(ms[len(ms)-1-rank(0.01):]); slowest > 0 {
		res.FPSLow = 1000 / slowest
	}
	return res
}

// Frames returns those that it has kept, oldest first.
func (r *Recorder) Frames() []Frame {
	if r.frames <= len(r.recent) {
		return r.recent[:r.frames]
	}
	oldest := r.frames % len(r.recent)
	return slices.Concat(r.recent[oldest:], r.recent[:oldest])
}

// WriteCSV writes a header and a row for each frame: frame, ms, collections.
func (r *Recorder) WriteCSV(w io.Writer) error {
	if r.frames == 0 {
		return errors.New("no frame was timed")
	}
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "frame,ms,collections")
	kept := r.Frames()
	for i, f := range kept {
		fmt.Fprintf(out, "%d,%.6f,%d\n", r.frames-len(kept)+i+1, Ms(f.Time), f.Collections)
	}
	return out.Flush()
}

// Ms returns a duration in milliseconds.
func Ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func mean(values []float64) (m float64) {
	for _, v := range values {
		m += v
	}
	return m / float64(len(values))
}
