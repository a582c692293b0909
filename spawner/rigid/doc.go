// Package rigid simulates pooled rigid bodies that tumble, collide and pile up.
//
// A [World] holds bodies, a ground plane and obstacles. Units are metres, kilograms, seconds
// and radians, and y is up. A warm world allocates nothing, and its results depend only on the
// order of the calls made to it, never on the number of threads.
//
//   - Make a shape: [Box], [Sphere], [Fit] for a model's vertices, or [Mesh] for a level's triangles.
//   - Give every object of a pool a body: [Bind].
//   - Add and remove single bodies: [World.Spawn], [World.Release].
//   - Advance time and read the result: [World.Step], [World.State], [World.Stats].
//   - Act: [World.Push], [World.PushAt], [World.SetVelocity], [World.SetPose], [World.MoveTo].
//   - React: [World.OnContact], [World.OnVisit].
//   - Ask what is where: [World.Raycast], [World.AppendInSphere], [World.AppendInBox], [World.Nearest].
//
// To follow the solver, start at step.go.
package rigid
