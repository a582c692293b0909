package measure

import "fmt"

// Result is the outcome of one run. Times are in milliseconds. Counts cover the timed frames and
// are summed over the pools, except Live.
type Result struct {
	Format     int     `json:"format"`
	Scene      string  `json:"scene"`
	Mode       string  `json:"mode"`
	Model      string  `json:"model"`
	N          int     `json:"n"`
	Rate       float64 `json:"rate"`
	Frames     int     `json:"frames"`
	Warmup     int     `json:"warmup"`
	Renderer   string  `json:"renderer"` // GL's name for it, or "headless"
	Instancing bool    `json:"instancing"`
	Width      int     `json:"width"` // of the framebuffer that was drawn; 0 if headless
	Height     int     `json:"height"`
	Detail     float32 `json:"detail"` // in pixels; 0 for the full mesh, and if headless

	MsP50      float64 `json:"ms_p50"`
	MsP99      float64 `json:"ms_p99"`
	MsMax      float64 `json:"ms_max"`
	MsMean     float64 `json:"ms_mean"`
	FPSLow     float64 `json:"fps_1_percent_low"`  // over the slowest hundredth of the frames
	OverBudget int     `json:"frames_over_budget"` // longer than 1/60 s

	// Where the mean frame goes.
	MsSpawn   float64 `json:"ms_spawn"`
	MsRelease float64 `json:"ms_release"`
	MsTasks   float64 `json:"ms_tasks"`
	MsPhysics float64 `json:"ms_physics"`
	MsDraw    float64 `json:"ms_draw"`

	AllocsPerFrame float64 `json:"allocs_per_frame"`
	BytesPerFrame  float64 `json:"bytes_per_frame"`
	GCCycles       int     `json:"gc_cycles"`
	GCPauseMs      float64 `json:"gc_pause_ms"`
	GCCPUMs        float64 `json:"gc_cpu_ms"`      // without marking on idle cores
	HeapBytes      uint64  `json:"heap_bytes"`     // live, when the timing starts
	PeakRSSBytes   uint64  `json:"peak_rss_bytes"` // 0 where the system does not tell
	StartupMs      float64 `json:"startup_ms"`     // until the window and the pools are ready

	DrawCalls int    `json:"draw_calls"` // of the last frame
	Triangles int    `json:"triangles"`  // of the last frame, in all passes
	Live      int    `json:"live"`
	Spawned   int    `json:"spawned"`
	Recycled  int    `json:"recycled"`
	Refused   int    `json:"refused"`
	Created   int    `json:"created"`
	StateHash string `json:"state_hash"`

	Pools []PoolResult `json:"pools"`
}

// Headless is the renderer of a run that draws nothing.
const Headless = "headless"

// Description is the part of a [Result] that a game gives of itself. The public one converts to it.
type Description struct {
	Scene, Model         string
	N                    int
	Rate                 float64
	Warnings             []string
	Renderer             string
	Width, Height        int
	Detail               float32
	Instancing           bool
	DrawCalls, Triangles int
}

// Describe takes over all of d but its warnings.
func (r *Result) Describe(d Description) {
	r.Scene, r.Model, r.N, r.Rate = d.Scene, d.Model, d.N, d.Rate
	r.Renderer, r.Width, r.Height, r.Detail = d.Renderer, d.Width, d.Height, d.Detail
	r.Instancing, r.DrawCalls, r.Triangles = d.Instancing, d.DrawCalls, d.Triangles
}

// Display names the renderer, and the size and the detail that it drew.
func (r *Result) Display() string {
	if r.Width == 0 {
		return r.Renderer
	}
	return fmt.Sprintf("%dx%d on %s, at -detail %v", r.Width, r.Height, r.Renderer, r.Detail)
}

// PoolResult is one pool at the end of a run.
type PoolResult struct {
	Name        string `json:"name"`
	Size        int    `json:"size"` // as configured
	Total       int    `json:"total"`
	Peak        int    `json:"peak"`
	Recommended int    `json:"recommended"`
}
