package stage

import "github.com/g3n/engine/math32"

// Camera returns where the view starts.
func (st *Stage) Camera() (eye, target math32.Vector3) {
	eye, target = st.framing()
	if st.Scene.FindSite { // look down over the walls
		distance := eye.DistanceTo(&target)
		eye.Sub(&target).Y = 0
		eye.SetLength(0.7 * distance).Add(&target).Y += 0.95 * distance
	}
	return *eye.Add(&st.site), *target.Add(&st.site)
}

// framing is relative to the site. A model with its file's origin and units may be of any size
// and lie anywhere, so a camera that was not set for it is moved to show it.
func (st *Stage) framing() (eye, target math32.Vector3) {
	s := st.Scene
	eye, target = s.Eye(), s.Camera.Target
	if s.Game != "" || s.Camera.Placed && s.Pools[0].WrittenSize == 0 {
		return eye, target
	}
	seen, kept := st.spawned()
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
func (st *Stage) spawned() (all math32.Box3, kept bool) {
	all.MakeEmpty()
	for _, sp := range st.Scene.Spawners {
		const gravity = 9.81
		box, opts := st.Models[sp.Pool].Bounds(), sp.Options
		height, up := box.Max.Y-box.Min.Y, max(opts.Velocity.Max.Y, 0)
		box.Translate(&opts.Place).ExpandByVector(&opts.Extent)
		box.Min.Y, box.Max.Y = 0, max(box.Max.Y, height)+up*up/(2*gravity)
		all.Union(&box)
		kept = kept || st.Scene.Pools[sp.Pool].Model.KeepOrigin
	}
	return all, kept
}
