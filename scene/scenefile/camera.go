package scenefile

import (
	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/math32"

	spec "github.com/respawn/respawn/internal/scenefile"
)

// NewCamera returns a camera at the scene's Eye, for a picture of that width over height.
func (s *Scene) NewCamera(aspect float32) *camera.Camera {
	distance := s.Eye.DistanceTo(&s.Target)
	cam := camera.NewPerspective(aspect, distance/50, 9*distance+200, s.FOV, camera.Vertical)
	cam.SetPositionVec(&s.Eye)
	cam.LookAt(&s.Target, &math32.Vector3{Y: 1})
	return cam
}

// viewpoint returns where the view starts, relative to the site.
func viewpoint(s *spec.Scene, models spec.Models) (eye, target math32.Vector3) {
	eye, target = framing(s, models)
	if s.FindSite { // look down over the walls
		distance := eye.DistanceTo(&target)
		eye.Sub(&target).Y = 0
		eye.SetLength(0.7 * distance).Add(&target).Y += 0.95 * distance
	}
	return eye, target
}

// framing is the file's camera. A model with its file's origin and units may be of any size
// and lie anywhere, so a camera that was not set for it is moved to show it.
func framing(s *spec.Scene, models spec.Models) (eye, target math32.Vector3) {
	eye, target = s.Eye(), s.Camera.Target
	if s.Game != "" || s.Camera.Placed && s.Pools[0].WrittenSize == 0 {
		return eye, target
	}
	seen, kept := spawned(s, models)
	if !kept {
		return eye, target
	}
	centre := *seen.Center(nil)
	radius := seen.Max.DistanceTo(&seen.Min) / 2
	distance := radius / math32.Sin(math32.DegToRad(s.Camera.FOV)/2)
	if s.Camera.Placed && distance <= eye.DistanceTo(&target) && seen.ContainsPoint(&target) {
		return eye, target
	}
	const leastPitch = 0.4 // from which a level shows its floor
	back := *eye.Sub(&target).Normalize()
	back.Y = max(back.Y, leastPitch)
	return *back.SetLength(distance).Add(&centre), centre
}

// spawned returns the box in which objects start, rise and fall, and whether any keeps its origin.
func spawned(s *spec.Scene, models spec.Models) (all math32.Box3, kept bool) {
	all.MakeEmpty()
	for _, sp := range s.Spawners {
		const gravity = 9.81
		box, opts := models[sp.Pool].Bounds(), sp.Options
		height, up := box.Max.Y-box.Min.Y, max(opts.Velocity.Max.Y, 0)
		box.Translate(&opts.Place).ExpandByVector(&opts.Extent)
		box.Min.Y, box.Max.Y = 0, max(box.Max.Y, height)+up*up/(2*gravity)
		all.Union(&box)
		kept = kept || s.Pools[sp.Pool].Model.KeepOrigin
	}
	return all, kept
}
