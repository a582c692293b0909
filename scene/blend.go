package scene

import (
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
)

// Remember notes where the objects are. To draw between fixed steps, call it before the last step of
// a frame, and SetBlend before drawing.
func (p *poolNode[T]) Remember() {
	if p.earlier == nil {
		// A component, so that a new life has no earlier transform, and is never drawn on its way from
		// where the last one ended.
		p.earlier = pool.Attach[Transform](p.objects)
		p.remember = func(_, lo, hi int) {
			for span := range p.objects.SpansIn(slotsOf(lo, hi)) {
				p.access.read(span, p.earlier.Rows(span))
			}
		}
	}
	p.edits++
	p.rememberedAt = p.objects.Now()
	p.forPages(p.remember)
}

// SetBlend has the pool drawn at share t, from 0 to 1, of the way from the transforms that Remember
// saw to the present ones. The objects themselves do not move.
func (p *poolNode[T]) SetBlend(t float32) {
	if t != p.blend {
		p.edits++
	}
	p.blend = min(max(t, 0), 1)
}

func (p *poolNode[T]) blending() bool { return p.earlier != nil && p.blend < 1 }

// drawnTime returns the time on the pool's clock that is to be drawn.
func (p *poolNode[T]) drawnTime() time.Duration {
	if !p.blending() {
		return p.objects.Now()
	}
	return p.rememberedAt + time.Duration(float64(p.blend)*float64(p.objects.Now()-p.rememberedAt))
}

func (p *poolNode[T]) forget(slot int) {
	if p.earlier != nil {
		p.earlier.Rows(spanOf(slot))[0] = Transform{}
	}
}

// blendSlot moves an object to where it is to be drawn, and reports whether that is somewhere else.
func (p *poolNode[T]) blendSlot(slot int) bool {
	if !p.blending() {
		return false
	}
	earlier, t := p.earlier.Rows(spanOf(slot)), p.transformAt(slot)
	if earlier[0].unset() || earlier[0] == *t {
		return false
	}
	row := [1]Entity{{Pose: t.Pose, Scale: t.Scale}}
	blendRows(row[:], earlier, row[:], p.blend)
	*t = Transform{row[0].Pose, row[0].Scale}
	p.access.write(slot, t)
	return true
}

// blendRows sets out to share t, under 1, of the way from earlier to now, which may be out itself.
func blendRows(out []Entity, earlier []Transform, now []Entity, t float32) {
	out, earlier = out[:len(now)], earlier[:len(now)]
	back := 1 - t
	for i := range now {
		from, to, between := &earlier[i], &now[i], &out[i]
		e, q := &from.Rotation, &to.Rotation
		cosine := (q.X*e.X + q.Y*e.Y) + (q.Z*e.Z + q.W*e.W)
		if cosine == 0 && from.unset() {
			*between = *to
			continue
		}
		between.Position = lerp(&to.Position, &from.Position, back)
		between.Color = to.Color
		if from.Scale == to.Scale {
			between.Scale = to.Scale
		} else {
			between.Scale = blendScale(&to.Scale, &from.Scale, back)
		}
		share := back
		if cosine < 0 { // q and -q are one rotation: take the short way
			share = -back
		}
		x, y, z, w := q.X*t+e.X*share, q.Y*t+e.Y*share, q.Z*t+e.Z*share, q.W*t+e.W*share
		k := 1 / math32.Sqrt((x*x+y*y)+(z*z+w*w))
		between.Rotation = math32.Quaternion{X: x * k, Y: y * k, Z: z * k, W: w * k}
	}
}

func lerp(a, b *math32.Vector3, t float32) math32.Vector3 {
	return math32.Vector3{X: a.X + (b.X-a.X)*t, Y: a.Y + (b.Y-a.Y)*t, Z: a.Z + (b.Z-a.Z)*t}
}

// blendScale hides and mirrors at once, as neither is a change of size.
func blendScale(now, earlier *math32.Vector3, back float32) math32.Vector3 {
	if *now == (math32.Vector3{}) {
		return *now
	}
	axis := func(now, earlier float32) float32 {
		if now*earlier < 0 {
			return -earlier
		}
		return earlier
	}
	return lerp(now, &math32.Vector3{X: axis(now.X, earlier.X), Y: axis(now.Y, earlier.Y), Z: axis(now.Z, earlier.Z)}, back)
}
