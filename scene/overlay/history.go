package overlay

import (
	"slices"
	"time"

	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/scene"
)

const (
	graphFrames  = 200
	recentFrames = 30
	maxLabels    = 4 // that fit in a line
)

// A sample is one frame.
type sample struct {
	label
	frame, step         millis
	allocs, collections int
}

type label struct {
	name  string
	color scene.Color
}

// A labelMean is the recent mean of the steps of a label, when it was last in use.
type labelMean struct {
	label
	step millis
}

type history struct {
	samples [graphFrames]sample
	next    int
	now     sample // the frame under way
	means   []labelMean

	heap    measure.Heap
	counts  measure.HeapCounts
	began   time.Duration
	skipped bool
}

// Step tells how long the game's own work, such as an update of its pools, took in this frame. That
// gets a graph of its own, since vsync or a slow rasteriser flattens the frame's.
func (o *Overlay) Step(took time.Duration) { o.now.step = millis(measure.Ms(took)) }

// SetLabel gives the frames from now on a name and a colour, to set one way of running a game beside
// another. The graph of the steps lists the recent mean of each of the last four labels.
func (o *Overlay) SetLabel(name string, c scene.Color) { o.now.label = label{name, c} }

// ForgetLabels drops those means, which no longer compare when the work has changed.
func (o *Overlay) ForgetLabels() { o.means = o.means[:0] }

// Skip leaves the time and the allocations before the next Draw out of the graphs, as after a pause or a load.
func (o *Overlay) Skip() { o.skipped = true }

func (h *history) record() {
	counts, now := h.heap.Read(), clock.Now()
	if !h.skipped {
		h.now.frame = millis(measure.Ms(now - h.began))
		h.now.allocs, h.now.collections = int(counts.Allocs-h.counts.Allocs), int(counts.Collections-h.counts.Collections)
		h.samples[h.next] = h.now // a frame without a Step keeps the last one's: the display is faster than the steps
		h.next = (h.next + 1) % graphFrames
		h.noteMean(h.recent())
	}
	h.counts, h.began, h.skipped = counts, now, false
}

func (h *history) noteMean(recent sample) {
	if recent.step == 0 {
		return
	}
	k := slices.IndexFunc(h.means, func(m labelMean) bool { return m.label == recent.label })
	if k < 0 {
		if len(h.means) == maxLabels {
			h.means = slices.Delete(h.means, 0, 1)
		}
		k, h.means = len(h.means), append(h.means, labelMean{})
	}
	h.means[k] = labelMean{recent.label, recent.step}
}

func (h *history) ago(frames int) *sample {
	return &h.samples[(h.next+graphFrames-1-frames)%graphFrames]
}

// recent returns the mean of the latest label's last frames. Its allocs are rounded up, so that 0 means none at all.
func (h *history) recent() sample {
	sum, n := sample{label: h.ago(0).label}, 0
	for ; n < recentFrames && h.ago(n).label == sum.label && h.ago(n).frame > 0; n++ {
		s := h.ago(n)
		sum.frame, sum.step, sum.allocs = sum.frame+s.frame, sum.step+s.step, sum.allocs+s.allocs
	}
	if n > 0 {
		sum.frame, sum.step, sum.allocs = sum.frame/millis(n), sum.step/millis(n), (sum.allocs+n-1)/n
	}
	return sum
}
