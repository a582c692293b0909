package compare

import "github.com/respawn/respawn/internal/measure"

// Group is a part of the table.
type Group string

// The groups.
const (
	FrameTime Group = "Frame time"
	Phases    Group = "Where the mean frame goes"
	Garbage   Group = "Garbage"
	Cost      Group = "Cost"
)

// Metric is a figure of a run that is compared between the modes.
type Metric struct {
	Key        string // in JSON
	Group      Group
	Name, Unit string
	per        float64 // of the JSON's units in one Unit
	brief      bool    // in the terminal's table too
	of         func(*measure.Result) float64
}

// Shown converts a value from the JSON's unit to the table's.
func (m Metric) Shown(value float64) float64 { return value / m.per }

// Metrics returns the metrics in the order of the table.
func Metrics() []Metric {
	type result = *measure.Result
	return []Metric{
		{"ms_p50", FrameTime, "median frame", "ms", 1, true, func(r result) float64 { return r.MsP50 }},
		{"ms_p99", FrameTime, "p99 frame", "ms", 1, true, func(r result) float64 { return r.MsP99 }},
		{"ms_max", FrameTime, "worst frame", "ms", 1, true, func(r result) float64 { return r.MsMax }},
		{"fps_1_percent_low", FrameTime, "1% low", "fps", 1, true, func(r result) float64 { return r.FPSLow }},
		{"frames_over_budget", FrameTime, "frames over 16.7 ms", "", 1, true, func(r result) float64 { return float64(r.OverBudget) }},
		{"ms_mean", FrameTime, "mean frame", "ms", 1, true, func(r result) float64 { return r.MsMean }},

		{"ms_spawn", Phases, "spawning", "ms", 1, true, func(r result) float64 { return r.MsSpawn }},
		{"ms_release", Phases, "releasing", "ms", 1, true, func(r result) float64 { return r.MsRelease }},
		{"ms_tasks", Phases, "tasks", "ms", 1, true, func(r result) float64 { return r.MsTasks }},
		{"ms_physics", Phases, "physics", "ms", 1, true, func(r result) float64 { return r.MsPhysics }},
		{"ms_engine", Phases, "engine in all", "ms", 1, false, func(r result) float64 { return r.MsSpawn + r.MsRelease + r.MsTasks + r.MsPhysics }},
		{"ms_draw", Phases, "drawing", "ms", 1, true, func(r result) float64 { return r.MsDraw }},

		{"allocs_per_frame", Garbage, "allocations a frame", "", 1, true, func(r result) float64 { return r.AllocsPerFrame }},
		{"bytes_per_frame", Garbage, "garbage a frame", "kB", 1e3, true, func(r result) float64 { return r.BytesPerFrame }},
		{"gc_cycles", Garbage, "collections", "", 1, true, func(r result) float64 { return float64(r.GCCycles) }},
		{"gc_pause_ms", Garbage, "their pauses", "ms", 1, true, func(r result) float64 { return r.GCPauseMs }},
		{"gc_cpu_ms", Garbage, "their CPU time", "ms", 1, true, func(r result) float64 { return r.GCCPUMs }},

		{"heap_bytes", Cost, "live heap", "MB", 1e6, false, func(r result) float64 { return float64(r.HeapBytes) }},
		{"peak_rss_bytes", Cost, "peak memory", "MB", 1e6, true, func(r result) float64 { return float64(r.PeakRSSBytes) }},
		{"startup_ms", Cost, "start-up", "ms", 1, true, func(r result) float64 { return r.StartupMs }},
	}
}

// Metrics returns those that mean something in this comparison.
func (c *Comparison) Metrics() (shown []Metric) {
	first := c.Baseline.Runs[0]
	for _, m := range Metrics() {
		absent := m.Key == "ms_physics" || m.Key == "peak_rss_bytes" // 0 means that there is none, or no way to tell
		for _, mode := range c.Modes {
			absent = absent && mode.Figures[m.Key].Median == 0
		}
		switch {
		case absent, m.Key == "ms_draw" && !c.Windowed():
		case first.Switched && (m.Key == "peak_rss_bytes" || m.Key == "startup_ms"): // they include building the pools
		case first.Phased || m.Group != Phases || m.Key == "ms_draw":
			shown = append(shown, m)
		case m.Key == "ms_tasks":
			m.Name = "stepping"
			shown = append(shown, m)
		}
	}
	return shown
}
