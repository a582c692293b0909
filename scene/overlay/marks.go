package overlay

import (
	"image"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

// A mark is a rectangle of the picture, which runs from -1 to 1 both ways.
type mark struct{ centre, reach math32.Vector2 }

// Mark frames an object of a pool, as cam sees it. It does nothing once the object's life is over.
func (o *Overlay) Mark(cam camera.ICamera, objects scene.Drawable, h pool.Handle) {
	t, live := objects.Transform(h)
	if !live {
		return
	}
	var local math32.Matrix4
	box, world := objects.Model().Bounds(), objects.GetNode().MatrixWorld()
	world.Multiply(local.Compose(&t.Position, &t.Rotation, &t.Scale))
	box.Min.ApplyMatrix4(&world)
	box.Max.ApplyMatrix4(&world)
	radius := box.Max.DistanceTo(&box.Min) / 2
	o.MarkSphere(cam, *box.Min.Lerp(&box.Max, 0.5), radius)
}

// MarkSphere frames a sphere of the world, unless it is behind cam.
func (o *Overlay) MarkSphere(cam camera.ICamera, centre math32.Vector3, radius float32) {
	cam.ViewMatrix(&o.view)
	cam.ProjMatrix(&o.projection)
	at := math32.Vector4{X: centre.X, Y: centre.Y, Z: centre.Z, W: 1}
	if at.ApplyMatrix4(&o.view).ApplyMatrix4(&o.projection); at.Z > -at.W && len(o.marks) < maxLines {
		o.marks = append(o.marks, mark{
			centre: math32.Vector2{X: at.X / at.W, Y: at.Y / at.W},
			reach:  math32.Vector2{X: radius * o.projection[0] / at.W, Y: radius * o.projection[5] / at.W},
		})
	}
}

// drawMarks draws the corners of each.
func (o *Overlay) drawMarks() {
	pixel := func(x, y float32) image.Point { // clamped, as a quad's numbers are short
		return image.Pt(int((1+math32.Clamp(x, -2, 2))*float32(o.screen.X)/2), int((1-math32.Clamp(y, -2, 2))*float32(o.screen.Y)/2))
	}
	for _, m := range o.marks {
		r := image.Rectangle{pixel(m.centre.X-m.reach.X, m.centre.Y+m.reach.Y), pixel(m.centre.X+m.reach.X, m.centre.Y-m.reach.Y)}.Inset(-o.pad / 2)
		thick, arm := max(o.pad/4, 1), max(r.Dx()/4, 3)
		for right := range 2 {
			for low := range 2 {
				o.box(r.Min.X+right*(r.Dx()-arm), r.Min.Y+low*(r.Dy()-thick), arm, thick, rgb(Bright))
				o.box(r.Min.X+right*(r.Dx()-thick), r.Min.Y+low*(r.Dy()-arm), thick, arm, rgb(Bright))
			}
		}
	}
}
