// Package rigid simulates pooled rigid bodies that tumble, collide and pile up.
//
// A [World] holds bodies, a ground plane and static obstacles. Units are metres, kilograms, seconds
// and radians, and y is up. A warm world allocates nothing, and its results depend only on the
// order of the calls made to it, never on the number of threads.
//
//   - Make a shape: [Box], [Sphere], or [Fit] for a model's vertices.
//   - Add and remove bodies: [World.Spawn], [World.Release].
//   - Advance time and read the result: [World.Step], [World.State], [World.Stats].
//   - Act and react: [World.Push], [World.PushAt], [World.OnContact].
//
// To follow the solver, start at step.go.
package rigid
