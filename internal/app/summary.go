package app

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/respawn/respawn/internal/measure"
)

// describe adds what ran to the recorder's figures.
func (r *run) describe(res *measure.Result) {
	st := r.stage
	main, after := st.Scene.Pools[0], st.Totals()
	res.Scene, res.Mode, res.Model = st.Scene.Name, st.Options.Mode.String(), filepath.Base(main.Model.Name)
	res.N, res.Rate, res.Warmup, res.Renderer = main.Options.Size, st.Scene.Rate(0), r.warmed, "headless"
	if r.screen != nil {
		res.Renderer, res.Instancing, res.DrawCalls = r.screen.window.Renderer, r.screen.view.Instanced(), r.screen.view.DrawCalls()
		res.Width, res.Height = r.screen.window.Picture.X, r.screen.window.Picture.Y
		res.Detail, res.Triangles = st.Scene.Detail, r.screen.view.Triangles()
	}
	res.Live, res.StateHash = after.Active, st.Hash()
	res.Spawned, res.Recycled = after.Spawned-r.before.Spawned, after.Recycled-r.before.Recycled
	res.Refused, res.Created = after.Refused-r.before.Refused, after.Created-r.before.Created
	for name, p := range st.Pools.All() {
		s, size := p.Stats(), st.Size(name)
		res.Pools = append(res.Pools, measure.PoolResult{Name: name, Size: size, Total: s.Total, Peak: s.Peak, Recommended: s.Recommended})
	}
}

func (r *run) print(res measure.Result) error {
	if r.json {
		return json.NewEncoder(r.summaryOutput()).Encode(res)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s, %s, %d frames, %s\n", res.Scene, res.Mode, res.Frames, res.Display())
	if res.Frames > 0 {
		fmt.Fprintf(&out, "  frame    median %.3f ms, p99 %.3f ms, worst %.3f ms; %d draw calls, %d triangles\n",
			res.MsP50, res.MsP99, res.MsMax, res.DrawCalls, res.Triangles)
		fmt.Fprintf(&out, "  of which spawning %.3f, releasing %.3f, tasks %.3f, physics %.3f, drawing %.3f ms (means)\n",
			res.MsSpawn, res.MsRelease, res.MsTasks, res.MsPhysics, res.MsDraw)
		fmt.Fprintf(&out, "  memory   %.4g allocations and %.0f bytes a frame, %d collections\n", res.AllocsPerFrame, res.BytesPerFrame, res.GCCycles)
	}
	fmt.Fprintf(&out, "  objects  %d live, %d spawned, %d recycled, %d refused, %d created\n", res.Live, res.Spawned, res.Recycled, res.Refused, res.Created)
	const listed = 8
	for _, p := range res.Pools[:min(len(res.Pools), listed)] {
		fmt.Fprintf(&out, "  pool     %q: size %d, peak %d, recommended %d\n", p.Name, p.Size, p.Peak, p.Recommended)
	}
	if more := len(res.Pools) - listed; more > 0 {
		fmt.Fprintf(&out, "  pool     and %d more, which -json lists\n", more)
	}
	fmt.Fprintf(&out, "  state    %s\n", res.StateHash)
	_, err := fmt.Fprint(r.summaryOutput(), out.String())
	return err
}
