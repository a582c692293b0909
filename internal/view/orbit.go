package view

import (
	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/math32"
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

func (o *Orbit) aim() {
	level := o.distance * math32.Cos(o.pitch)
	c := o.camera
	c.SetPosition(o.target.X+level*math32.Sin(o.yaw), o.target.Y+o.distance*math32.Sin(o.pitch), o.target.Z+level*math32.Cos(o.yaw))
	c.SetRotation(0, o.yaw, 0)
	c.RotateX(-o.pitch)
	c.SetNear(o.distance / 50)
	c.SetFar(o.distance + o.depth)
}
