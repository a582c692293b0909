package scenefile

import (
	"fmt"
	"slices"

	"github.com/g3n/engine/math32"

	spec "github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner/rigid"
)

// addLevel shows the scene's level, if it has one. Call it before the pools are added.
func (s *Scene) addLevel(models spec.Models) (err error) {
	if s.file.Level.Name == "" {
		return nil
	}
	m := models[len(s.file.Pools)]
	if s.Level, err = scene.NewEntityPool(m, pool.Options{Size: 1}); err != nil {
		return err
	}
	s.Root.Add(s.Level)
	if _, _, err = s.Level.Spawn(scene.Pose{}); err == nil && s.file.FindSite {
		s.site = s.findSite(models)
	}
	return err
}

// addLevelBody has the world's bodies collide with the level.
func (s *Scene) addLevelBody() error {
	shape, err := rigid.Mesh(s.Level.Model().Mesh())
	if err == nil {
		_, err = s.World.Spawn(rigid.Body{Shape: shape, Static: true, Friction: 0.6})
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.file.Level.Name, err)
	}
	return nil
}

// findSite returns the point of the level's floors at which a scene that was written for open
// ground has the most room, and can be seen.
func (s *Scene) findSite(models spec.Models) math32.Vector3 {
	box := s.Level.Model().Bounds()
	centre, size := *box.Center(nil), box.Max.DistanceTo(&box.Min)
	best, most := centre, -math32.Infinity
	best.Y = box.Max.Y
	eye, _ := viewpoint(s.file, models)
	for _, at := range floorSamples(s.Level.Model().Mesh()) {
		height := (at.Y - box.Min.Y) / (box.Max.Y - box.Min.Y + 1) // a roof has room too, and is not the place
		if score := s.room(at, eye) - at.DistanceTo(&centre)/size - 2*height; score > most {
			best, most = at, score
		}
	}
	return best
}

// room scores a point of the floor from 0 to 4, by the shares of free space above it, round it and
// towards the camera, and of floor round it.
func (s *Scene) room(at, eye math32.Vector3) float32 {
	const headroom, lift, bearings = 14, 1, 8
	free := func(from, along math32.Vector3) float32 {
		if hit, blocked := s.Level.Raycast(scene.Ray{Origin: from, Direction: along, Length: along.Length()}); blocked {
			return hit.Distance / along.Length()
		}
		return 1
	}
	at.Y += lift
	score := free(at, math32.Vector3{Y: headroom}) + free(at, eye)
	for k := range bearings {
		out := bearing(2*math32.Pi*float32(k)/bearings, s.file.Reach()+3)
		score += free(at, out) / bearings
		if free(*out.Add(&at), math32.Vector3{Y: -3 * lift}) < 1 {
			score += 1.0 / bearings
		}
	}
	return score
}

// floorSamples returns some hundred points, spread evenly over the triangles that face up.
func floorSamples(positions []math32.Vector3, indices []uint32) (samples []math32.Vector3) {
	const count = 400
	floorArea := func(t []uint32) float32 {
		n := positions[t[1]].Clone().Sub(&positions[t[0]]).Cross(positions[t[2]].Clone().Sub(&positions[t[0]]))
		if n.Y < 0.85*n.Length() {
			return 0
		}
		return n.Y
	}
	total, passed := 0.0, 0.0
	for t := range slices.Chunk(indices, 3) {
		total += float64(floorArea(t))
	}
	for t := range slices.Chunk(indices, 3) {
		for passed += float64(floorArea(t)); float64(len(samples))*total < passed*count; {
			// Steps of irrational lengths cover a large triangle evenly.
			u, v := math32.Mod(0.7548777*float32(len(samples)+1), 1), math32.Mod(0.5698403*float32(len(samples)+1), 1)
			edge := positions[t[1]].Clone().Lerp(&positions[t[2]], v)
			samples = append(samples, *positions[t[0]].Clone().Lerp(edge, math32.Sqrt(u)))
		}
	}
	return samples
}
