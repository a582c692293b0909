package app

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/pool/compare"
)

// describe adds what ran to the recorder's figures.
func (r *run) describe(res *measure.Result) {
	var d compare.Description
	r.describeGame(&d)
	res.Describe(measure.Description(d))
	res.Mode, res.Warmup, res.StateHash = r.stage.Options.Mode.String(), r.warmed, r.stage.Hash()
	res.Count(r.stage.Pools, r.before)
}

func (r *run) describeGame(d *compare.Description) {
	s := r.stage.Scene
	*d = compare.Description{
		Scene: s.Name, Model: filepath.Base(s.Pools[0].Model.Name), N: s.Pools[0].Options.Size, Rate: s.Rate(0),
		Warnings: r.stage.Models.Warnings(), Renderer: measure.Headless,
	}
	if r.screen != nil {
		d.Renderer, d.Instancing, d.DrawCalls = r.screen.window.Renderer, r.screen.view.Instanced(), r.screen.view.DrawCalls()
		d.Width, d.Height = r.screen.window.Picture.X, r.screen.window.Picture.Y
		d.Detail, d.Triangles = s.Detail, r.screen.view.Triangles()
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
