package scene

import (
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
)

// history lets a pool be drawn between two fixed steps. The earlier poses are a component, so a
// new life has none, and is never drawn on its way from where the last one ended.
type history struct {
	earlier  *pool.Component[Pose] // nil until the first Remember
	remember workers.Job
	blend    float32
}

// SetBlend has the pool drawn at share t, from 0 to 1, of the way from the poses that Remember saw
// to the present ones. The objects themselves do not move.
func (h *history) SetBlend(t float32) { h.blend = min(max(t, 0), 1) }

func (h *history) blending() bool { return h.earlier != nil && h.blend < 1 }

// earlierPose returns nil if the object is to be drawn where it is.
func (h *history) earlierPose(slot int) *Pose {
	if !h.blending() {
		return nil
	}
	return &h.earlier.Rows(pool.Span{From: slot, To: slot + 1})[0]
}

// A poser writes the present poses of a span's objects.
type poser interface{ poses(pool.Span, []Pose) }

// remembering returns the loop that notes the poses in a range of p's pages.
func remembering[T any](h *history, p *pool.Pool[T], objects poser) workers.Job {
	if h.earlier == nil {
		h.earlier = pool.Attach[Pose](p)
		h.remember = func(_, lo, hi int) {
			for span := range p.SpansIn(slotsOf(lo, hi)) {
				objects.poses(span, h.earlier.Rows(span))
			}
		}
	}
	return h.remember
}
