package scene

import (
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"

	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/internal/gpu"
	"github.com/respawn/respawn/scene/internal/graph"
)

// A transparency draws the transparent objects of all the pools of one scene, in one order.
//
// A renderer hands a graphic one material at a time. So it is told that all of a batch's are opaque, and the
// batch notes each one's program, which keeps the frame's lights. The first batch that is then called among the
// transparent graphics draws for all.
type transparency struct {
	batches []*batch
	order   cull.Order
}

// deferred is what a batch keeps for that.
type deferred struct {
	transparency *graph.Shared[transparency] // nil until it first has something to draw there
	programs     []*gls.Program              // by material
	sorted       gpu.Instances
}

func (b *batch) defers() bool { return b.model.asset.transparent != 0 || b.features.Fading }

func (b *batch) enqueue() {
	b.transparency = graph.Join(b.group.GetNode(), b.transparency)
	t := &b.transparency.Value
	t.batches = append(t.batches, b)
	t.order.Add(&b.culler, &b.picture.view, b.model.asset.sprite().Additive)
}

func (t *transparency) clear() {
	clear(t.batches)
	t.batches = t.batches[:0]
	t.order.Clear()
}

func (b *batch) drawTransparent(gs *gls.GLS, info *core.RenderInfo) (calls int) {
	drawn := b.model.asset.drawn
	if b.transparency != nil && len(b.transparency.Value.batches) > 0 {
		bound := *graph.BoundProgram(gs)
		calls = b.transparency.Value.draw(gs, info)
		gs.UseProgram(bound)
		b.setUpMaterial(gs, info, 0) // as the renderer had it, for the empty draw that it adds
	}
	drawn.Prepare(gs, 0, &b.picture.placement, &b.picture.instances)
	drawn.End(gs, 0)
	return calls
}

func (t *transparency) draw(gs *gls.GLS, info *core.RenderInfo) (calls int) {
	defer t.clear()
	runs := t.order.Sort()
	for k, b := range t.batches {
		for material := range b.programs { // the specks, which have no order
			if b.isTransparent(material) && len(b.picture.lists) > 0 {
				b.setUpMaterial(gs, info, material)
				calls += b.count(b.drawLists(gs, &b.picture, material))
			}
		}
		state, threads := b.state()
		if n := t.order.Len(k); n > 0 && !b.sorted.Fill(n, state.slots, b.features, func(out cull.Objects) { t.order.CopyTo(out, k, threads) }) {
			return calls
		}
	}
	for _, run := range runs {
		calls += t.batches[run.Source].drawRun(gs, info, run.List)
	}
	return calls
}

func (b *batch) setUpMaterial(gs *gls.GLS, info *core.RenderInfo, material int) {
	gs.UseProgram(b.programs[material])
	b.shape.Materials[material].RenderSetup(gs)
	b.setUp(gs, info, &b.picture, material)
}

// drawRun draws the opaque parts of faded objects before their transparent ones.
func (b *batch) drawRun(gs *gls.GLS, info *core.RenderInfo, run cull.List) (calls int) {
	drawn := b.model.asset.drawn
	for _, transparent := range [...]bool{false, true} {
		for material := range b.programs {
			if b.isTransparent(material) == transparent && (transparent || run.Faded()) && drawn.Uses(run.Level(), material) {
				b.setUpMaterial(gs, info, material)
				calls += b.count(drawn.Draw(gs, material, &b.picture.placement, &b.sorted, run))
			}
		}
	}
	return calls
}
