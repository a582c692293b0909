package overlay

import (
	"image"
	"strconv"
	"time"

	"github.com/respawn/respawn/internal/stage"
)

// drawFrame marks the corners of a rectangle.
func (o *Overlay) drawFrame(r image.Rectangle) {
	if r.Empty() {
		return
	}
	r = r.Inset(-o.pad / 2)
	thick, arm := max(o.pad/4, 1), max(r.Dx()/4, 3)
	for _, right := range [...]int{0, 1} {
		for _, low := range [...]int{0, 1} {
			o.box(r.Min.X+right*(r.Dx()-arm), r.Min.Y+low*(r.Dy()-thick), arm, thick, rgb(bright))
			o.box(r.Min.X+right*(r.Dx()-thick), r.Min.Y+low*(r.Dy()-arm), thick, arm, rgb(bright))
		}
	}
}

func (o *Overlay) describe(p stage.Picked) []byte {
	o.start(p.Pool).clip(24).add("   slot ")
	o.line = strconv.AppendInt(o.line, int64(p.Handle.Slot()), 10)
	o.line = strconv.AppendUint(o.add("   life ").line, p.Handle.Life(), 10)
	if o.add("   age ").seconds(p.Age); p.Lifetime > 0 {
		o.add(" of ").seconds(p.Lifetime)
	}
	return o.add(" s").line
}

func (o *Overlay) seconds(d time.Duration) {
	o.line = strconv.AppendFloat(o.line, d.Seconds(), 'f', 2, 64)
}
