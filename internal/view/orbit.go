package view

import (
	"image"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene"
)

// Orbit is a camera that circles a target. g3n's OrbitControl works only in g3n's own window.
type Orbit struct {
	camera         *camera.Camera
	target         math32.Vector3
	yaw, pitch     float32
	distance, home float32
	depth          float32 // of the scene behind the target
}

func newOrbit(eye, target math32.Vector3, fov, depth float32) Orbit {
	eye.Sub(&target)
	distance := max(eye.Length(), 0.01)
	return Orbit{
		camera: camera.NewPerspective(1, 1, 2, fov, camera.Vertical), target: target, depth: depth,
		yaw: math32.Atan2(eye.X, eye.Z), pitch: math32.Asin(eye.Y / distance), distance: distance, home: distance,
	}
}

// Turn moves round the target by angles in radians, and stays above the ground.
func (o *Orbit) Turn(yaw, pitch float32) {
	o.yaw += yaw
	o.pitch = math32.Clamp(o.pitch+pitch, min(o.pitch, 0), 1.55)
}

// Zoom moves closer by notches of the wheel.
func (o *Orbit) Zoom(notches float32) {
	o.distance = math32.Clamp(o.distance*math32.Pow(0.9, notches), o.home/200, o.home*20)
}

func (o *Orbit) aim(aspect float32) {
	level := o.distance * math32.Cos(o.pitch)
	c := o.camera
	c.SetPosition(o.target.X+level*math32.Sin(o.yaw), o.target.Y+o.distance*math32.Sin(o.pitch), o.target.Z+level*math32.Cos(o.yaw))
	c.SetRotation(0, o.yaw, 0)
	c.RotateX(-o.pitch)
	c.SetAspect(aspect)
	c.SetNear(o.distance / 50)
	c.SetFar(o.distance + o.depth)
}

// RayAt returns the ray through a point of a window.
func (o *Orbit) RayAt(x, y float64, window image.Point) scene.Ray {
	return scene.PixelRay(o.camera, float32(x), float32(y), float32(window.X), float32(window.Y))
}

// Around returns the square that a sphere fills in a picture, or none if it is behind the camera.
func (o *Orbit) Around(centre math32.Vector3, radius float32, picture image.Point) image.Rectangle {
	eye, turn := o.camera.Position(), o.camera.Quaternion()
	if centre.Sub(&eye).ApplyQuaternion(turn.Conjugate()); centre.Z > -o.camera.Near() {
		return image.Rectangle{}
	}
	perUnit := float32(picture.Y) / (2 * math32.Tan(math32.DegToRad(o.camera.Fov())/2) * -centre.Z)
	at := picture.Div(2).Add(image.Pt(int(centre.X*perUnit), -int(centre.Y*perUnit)))
	return image.Rectangle{at, at}.Inset(-1 - int(radius*perUnit))
}
