package scene

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/internal/gpu"
)

// Effects change how the objects of a pool look. What is set for one object ends with its life.
type Effects interface {
	// Opacity and SetOpacity read and change that of one object.
	Opacity(pool.Handle) float32
	SetOpacity(h pool.Handle, opacity float32) error
	// SetFrame chooses one sprite's frame of the atlas.
	SetFrame(h pool.Handle, frame int) error
	// SetOverLife has every object change as it ages.
	SetOverLife(OverLife) error
}

// OverLife says how an object's look changes from its spawn to its end. Each list has values at even
// intervals over the life, which multiply the object's own. An empty list changes nothing.
type OverLife struct {
	Size    []float32
	Color   []Color // a glow is added to the object's
	Opacity []float32
	Frames  int // how many frames of its atlas a sprite goes through, from its own on
}

const maxOverLifeSize = 1e6

// effects is what a pool keeps once it uses any.
type effects struct {
	looks *pool.Component[look]
	curve *[curveSteps + 1]curvePoint // nil unless there is an OverLife
}

// A look's zero value is opaque, at the first frame.
type look struct{ transparency, frame uint16 }

const curveSteps = 1024

type curvePoint struct {
	size    float32
	color   Color
	opacity uint16
	frames  uint16
}

func (p *modelPool[T]) startEffects() {
	if p.edits++; p.effects.looks == nil {
		p.effects.looks = pool.Attach[look](p.objects)
		p.batch.use(gpu.Features{Fading: true})
		p.batch.widen(p.batch.reach)
	}
}

// Opacity returns an object's own opacity, or 0 if h is stale.
func (p *modelPool[T]) Opacity(h pool.Handle) float32 {
	switch {
	case p.objects.Get(h) == nil:
		return 0
	case p.effects.looks == nil:
		return 1
	}
	return 1 - float32(p.effects.looks.Of(h).transparency)/math.MaxUint16
}

// SetOpacity has one object blended over what lies behind it, from 0, unseen, to 1, as its model is. Its
// shadow fades with it. A pool's first call changes its shaders: to have that done while loading, call SetOverLife.
func (p *modelPool[T]) SetOpacity(h pool.Handle, opacity float32) error {
	if p.objects.Get(h) == nil {
		return pool.ErrStale
	}
	if math32.IsNaN(opacity) {
		return errors.New("scene: the opacity is NaN; it must lie between 0 and 1")
	}
	p.startEffects()
	p.effects.looks.Of(h).transparency = math.MaxUint16 - share16(opacity)
	return nil
}

func share16(v float32) uint16 { return uint16(min(max(v, 0), 1)*math.MaxUint16 + 0.5) }

// SetFrame chooses a sprite's frame of its atlas. Frames count from 0, along each row from the top left.
func (p *modelPool[T]) SetFrame(h pool.Handle, frame int) error {
	if p.objects.Get(h) == nil {
		return pool.ErrStale
	}
	if frames := p.Model().asset.sprite().Frames(); frame < 0 || frame >= frames {
		return fmt.Errorf("scene: there is no frame %d; the model's atlas has %d", frame, frames)
	}
	p.effects.looks.Of(h).frame = uint16(frame)
	p.edits++
	return nil
}

// SetOverLife has each object's size, colour, opacity and frame follow its age, with no task. Only the picture
// changes, and not the object. A life's length is the pool's Lifetime, or that of a ReleaseAfter at its spawn; without
// either it keeps the first values.
//
// Any call, even with the zero value, has the next frame build the shaders that SetOpacity needs too.
func (p *modelPool[T]) SetOverLife(o OverLife) error {
	outside := func(most float32) func(float32) bool { return func(v float32) bool { return !(v >= 0 && v <= most) } }
	switch frames := p.Model().asset.sprite().Frames(); {
	case slices.ContainsFunc(o.Size, outside(maxOverLifeSize)):
		return fmt.Errorf("scene: each Size over a life must lie between 0 and %v", maxOverLifeSize)
	case slices.ContainsFunc(o.Opacity, outside(1)):
		return errors.New("scene: each Opacity over a life must lie between 0 and 1")
	case o.Frames < 0 || o.Frames > frames:
		return fmt.Errorf("scene: a life cannot go through %d frames; the model's atlas has %d", o.Frames, frames)
	}
	p.startEffects()
	p.effects.curve, p.batch.growth = o.curve(), slices.Max(append(slices.Clip(o.Size), 1))
	p.batch.widen(p.batch.reach)
	return nil
}

func (o *OverLife) curve() *[curveSteps + 1]curvePoint {
	if len(o.Size)+len(o.Color)+len(o.Opacity)+o.Frames == 0 {
		return nil
	}
	curve := new([curveSteps + 1]curvePoint)
	for step := range curve {
		t := float32(step) / curveSteps
		curve[step] = curvePoint{
			size: valueAt(o.Size, t, 1, mix), color: valueAt(o.Color, t, White, mixColors), opacity: share16(valueAt(o.Opacity, t, 1, mix)),
			frames: uint16(max(min(int(t*float32(o.Frames)), o.Frames-1), 0)),
		}
	}
	return curve
}

func valueAt[V any](values []V, t float32, otherwise V, mix func(a, b V, t float32) V) V {
	if len(values) == 0 {
		return otherwise
	}
	at := t * float32(len(values)-1)
	k := int(at)
	return mix(values[k], values[min(k+1, len(values)-1)], at-float32(k))
}

func mix(a, b, t float32) float32 { return a + (b-a)*t }

func mixColors(a, b Color, t float32) (c Color) {
	for shift := 0; shift < 32; shift += 8 {
		c |= Color(mix(float32(uint8(a>>shift)), float32(uint8(b>>shift)), t)+0.5) << shift
	}
	return c
}

// times multiplies two colours, and adds their glows.
func (c Color) times(d Color) Color {
	channel := func(shift int) Color { return ((c>>shift&0xff)*(d>>shift&0xff) + 0xff) >> 8 << shift }
	return channel(0) | channel(8) | channel(16) | min(c>>24+d>>24, 0xff)<<24
}

// applyEffects changes the rows and the extras of a span as they are to be drawn.
func (p *modelPool[T]) applyEffects(s pool.Span, rows []Entity, extras []cull.Extra) {
	looks, curve, frames := p.effects.looks.Rows(s), p.effects.curve, uint32(p.Model().asset.sprite().Frames())
	rows, extras = rows[:len(looks)], extras[:len(looks)]
	var progress [pool.MaxSpan]float32
	if curve != nil {
		p.objects.Progress(s, p.drawnTime(), progress[:])
	}
	for i, l := range looks {
		row, frame := &rows[i], uint32(l.frame)
		if curve != nil {
			at := &curve[int(progress[uint8(i)]*curveSteps+0.5)]
			row.Scale.MultiplyScalar(at.size)
			row.Color, frame = row.Color.times(at.color), frame+uint32(at.frames)
			l.transparency = ^uint16((uint32(^l.transparency)*uint32(at.opacity) + math.MaxUint16) >> 16)
		}
		if extras[i].Transparency = l.transparency; l.transparency == math.MaxUint16 {
			row.Scale = cull.Hidden()
		}
		if frame >= frames { // round to the first
			frame -= frames
		}
		extras[i].Frames[0] += frame
	}
}
