package measure

import "runtime/metrics"

// Heap reads the collector's counters without stopping the world, so it can be read every frame.
type Heap struct{ samples [5]metrics.Sample }

// HeapCounts are totals since the program started. Allocs lags by up to a span of each size of
// object, which the runtime counts only when it is full.
type HeapCounts struct {
	Allocs, Collections uint64
	// MarkSeconds is the processor time that marking took from the program. It leaves out marking on
	// idle cores, for which the runtime counts all the time that such a core was free.
	MarkSeconds float64
}

// Read returns the counters.
func (h *Heap) Read() HeapCounts {
	if h.samples[0].Name == "" {
		h.samples = [...]metrics.Sample{
			{Name: "/gc/heap/allocs:objects"}, {Name: "/gc/heap/tiny/allocs:objects"},
			{Name: "/gc/cycles/total:gc-cycles"},
			{Name: "/cpu/classes/gc/mark/assist:cpu-seconds"}, {Name: "/cpu/classes/gc/mark/dedicated:cpu-seconds"},
		}
	}
	s := h.samples[:]
	metrics.Read(s)
	return HeapCounts{s[0].Value.Uint64() + s[1].Value.Uint64(), s[2].Value.Uint64(), s[3].Value.Float64() + s[4].Value.Float64()}
}
