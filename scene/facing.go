package scene

import "github.com/g3n/engine/math32"

// Facing returns the pose at a point whose +y is up, such as the normal of the ground, and whose +z is as
// near to ahead as that allows. A glTF model faces +z. Neither direction needs a length of 1. With a
// zero up, +z is exactly ahead and the object does not roll, as suits a missile.
func Facing(at, ahead, up math32.Vector3) Pose {
	var side math32.Vector3
	if up == (math32.Vector3{}) {
		if side = (math32.Vector3{X: ahead.Z, Z: -ahead.X}); side.LengthSq() == 0 {
			side.X = 1
		}
		if up.CrossVectors(&ahead, &side); up.LengthSq() == 0 {
			up.Y = 1
		}
	}
	up.Normalize()
	// Where ahead says nothing, one of the axes stands in: up cannot lie along both.
	for _, towards := range [...]math32.Vector3{ahead, {Z: 1}, {Y: -up.Z}} {
		if side.CrossVectors(&up, &towards); side.LengthSq() > 1e-10*towards.LengthSq() {
			break
		}
	}
	ahead.CrossVectors(side.Normalize(), &up)
	pose := Pose{Position: at}
	pose.Rotation.SetFromRotationMatrix(&math32.Matrix4{side.X, side.Y, side.Z, 0, up.X, up.Y, up.Z, 0, ahead.X, ahead.Y, ahead.Z, 0, 0, 0, 0, 1})
	return pose
}

// Scaled returns the pose with one scale along all axes.
func (p Pose) Scaled(scale float32) Transform {
	return Transform{p, math32.Vector3{X: scale, Y: scale, Z: scale}}
}
